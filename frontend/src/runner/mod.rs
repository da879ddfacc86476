//! The page's end of the worker that runs compiled code. It is a second copy of the compiler's worker, which lives only
//! while it has work: ending it is the one way to stop a program, and gives its memory back.

pub mod tasks;

use crate::browser::{download, worker};
use crate::state::{Action, CHECK_SECONDS, Execute, Task};
use gloo::events::{EventListener, EventListenerOptions};
use gloo::timers::callback::Timeout;
use std::cell::{Cell, RefCell};
use std::rc::Rc;
use tasks::{Answer, ORDER_PREFIX, Order, Work};
use wasm_bindgen::JsCast;
use web_sys::{MessageEvent, Worker};
use yew::Callback;

#[derive(Default)]
pub struct Runner {
    connection: Option<(Rc<Connection>, [EventListener; 2])>,
}

struct Connection {
    worker: Worker,
    dispatch: Callback<Action>,
    is_ready: Cell<bool>,
    /// What the worker is at, or will be once it is ready.
    task: RefCell<Option<Task>>,
    deadline: RefCell<Option<Timeout>>,
}

impl Runner {
    /// Has the worker do this task, and nothing else.
    pub fn follow(&mut self, wanted: Option<Task>, dispatch: &Callback<Action>) {
        let current = self.connection.as_ref().and_then(|(connection, _)| connection.task.borrow().clone());
        if current.is_some() && current == wanted {
            return;
        }
        if let Some((connection, _)) = self.connection.take_if(|_| current.is_some() || wanted.is_none()) {
            connection.worker.terminate();
        }
        let Some(task) = wanted else { return };
        self.connection = self.connection.take().or_else(|| connect(dispatch));
        match &self.connection {
            Some((connection, _)) => {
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

fn connect(dispatch: &Callback<Action>) -> Option<(Rc<Connection>, [EventListener; 2])> {
    let (is_ready, task, deadline) = Default::default();
    let connection =
        Rc::new(Connection { worker: worker::spawn().ok()?, dispatch: dispatch.clone(), is_ready, task, deadline });
    let (listening, failing) = (Rc::clone(&connection), Rc::clone(&connection));
    let on_message = EventListener::new(&connection.worker, "message", move |event| {
        listening.receive(&event.unchecked_ref::<MessageEvent>().data().as_string().unwrap_or_default());
    });
    let options = EventListenerOptions::enable_prevent_default();
    let on_error = EventListener::new_with_options(&connection.worker, "error", options, move |event| {
        event.prevent_default();
        // The task stays, so that the worker counts as busy and is ended.
        let task = failing.task.borrow().clone();
        let failure = Answer::failure("the worker that runs compiled code crashed, or could not be loaded");
        task.into_iter().for_each(|task| failing.dispatch.emit(answered(task, failure.clone())));
    });
    Some((connection, [on_message, on_error]))
}

impl Connection {
    fn send(&self) {
        let Some(task) = self.task.borrow().clone().filter(|_| self.is_ready.get()) else { return };
        let order: Order = ((*task.program).clone(), task.stage, task.work);
        let order = serde_json::to_string(&order).unwrap_or_default();
        _ = self.worker.post_message(&format!("{ORDER_PREFIX}{order}").into());
        let dispatch = self.dispatch.clone();
        let give_up = move || dispatch.emit(Action::Execute(Execute::GiveUpChecks));
        self.deadline.replace((task.work == Work::Check).then(|| Timeout::new(CHECK_SECONDS * 1000, give_up)));
    }

    fn receive(&self, text: &str) {
        if !self.is_ready.replace(true) {
            return self.send();
        }
        self.deadline.take();
        let Some(task) = self.task.take() else { return };
        let answer =
            serde_json::from_str(text).unwrap_or_else(|_| Answer::failure("the worker's answer could not be read"));
        if let Answer::Module(bytes) = &answer {
            download::save("program.wasm", "application/wasm", bytes, &self.dispatch);
        }
        self.dispatch.emit(answered(task, answer));
    }
}
