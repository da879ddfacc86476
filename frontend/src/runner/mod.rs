//! The page's end of the worker that runs compiled code. It is a second copy of the compiler's worker, which lives only
//! while it has work: ending it is the one way to stop a program, and gives its memory back.

// It is the worker's, which has no tests of its own.
#[cfg(test)]
mod sampling;
pub mod tasks;

use crate::browser::download;
use crate::browser::thread::{Report, Thread};
use crate::state::{Action, CHECK_SECONDS, Execute, Task};
use crate::wire;
use gloo::timers::callback::Timeout;
use std::cell::{Cell, RefCell};
use std::rc::{Rc, Weak};
use tasks::{Answer, ToWorker, Work};
use yew::Callback;

#[derive(Default)]
pub struct Runner {
    connection: Option<Rc<Connection>>,
}

struct Connection {
    thread: Option<Thread>,
    dispatch: Callback<Action>,
    is_ready: Cell<bool>,
    /// What the worker is at, or will be once it is ready.
    task: RefCell<Option<Task>>,
    deadline: RefCell<Option<Timeout>>,
}

impl Runner {
    /// Has the worker do this task, and nothing else.
    pub fn follow(&mut self, wanted: Option<Task>, dispatch: &Callback<Action>) {
        let current = self.connection.as_ref().and_then(|connection| connection.task.borrow().clone());
        if current.is_some() && current == wanted {
            return;
        }
        self.connection.take_if(|_| current.is_some() || wanted.is_none());
        let Some(task) = wanted else { return };
        self.connection = self.connection.take().or_else(|| connect(dispatch));
        match &self.connection {
            Some(connection) => {
                connection.task.replace(Some(task));
                connection.send();
            }
            None => dispatch.emit(answered(task, Answer::failure("the browser would not start a worker"))),
        }
    }
}

fn answered(task: Task, answer: Answer) -> Action {
    Action::Execute(Execute::Answered(task, Box::new(answer)))
}

fn connect(dispatch: &Callback<Action>) -> Option<Rc<Connection>> {
    let connection = Rc::new_cyclic(|own: &Weak<Connection>| {
        let own = own.clone();
        let thread = Thread::spawn(move |report| {
            if let Some(connection) = own.upgrade() {
                connection.handle(report);
            }
        });
        let (is_ready, task, deadline) = Default::default();
        Connection { thread, dispatch: dispatch.clone(), is_ready, task, deadline }
    });
    connection.thread.is_some().then_some(connection)
}

impl Connection {
    fn handle(&self, report: Report) {
        match report {
            Report::Loading(_) => {}
            Report::Ready => {
                self.is_ready.set(true);
                self.send();
            }
            Report::Answer(bytes) => self.receive(&bytes),
            Report::Error => self.fail(),
        }
    }

    fn send(&self) {
        let Some(task) = self.task.borrow().clone().filter(|_| self.is_ready.get()) else { return };
        let order = ToWorker::Order(task.order());
        if !self.thread.as_ref().is_some_and(|thread| thread.send(&order)) {
            return self.fail();
        }
        let dispatch = self.dispatch.clone();
        let give_up = move || dispatch.emit(Action::Execute(Execute::GiveUpChecks));
        self.deadline.replace((task.work == Work::Check).then(|| Timeout::new(CHECK_SECONDS * 1000, give_up)));
    }

    /// The task stays, so that the worker counts as busy and is ended.
    fn fail(&self) {
        let Some(task) = self.task.borrow().clone() else { return };
        let failure = Answer::failure("the worker that runs compiled code crashed, or could not be loaded");
        self.dispatch.emit(answered(task, failure));
    }

    fn receive(&self, bytes: &[u8]) {
        self.deadline.take();
        let Some(task) = self.task.take() else { return };
        let answer = wire::unpack(bytes).unwrap_or_else(|| Answer::failure("the worker's answer could not be read"));
        if let Answer::Module(bytes) = &answer {
            download::save("program.wasm", "application/wasm", bytes, &self.dispatch);
        }
        self.dispatch.emit(answered(task, answer));
    }
}
