//! The page's end of the worker that parses Markdown. It is started when the first text is to be shown.

use super::tree::Node;
use crate::browser::thread::{Module, Thread};
use crate::shared::Shared;
use crate::wire;
use std::cell::RefCell;
use std::collections::VecDeque;
use yew::prelude::*;

/// The tree of the text. Until that has come, it is the tree of the last text, or empty.
#[hook]
pub fn use_markdown(text: AttrValue) -> Shared<Vec<Node>> {
    let tree = use_state(Shared::<Vec<Node>>::default);
    let setter = tree.setter();
    use_effect_with(text, move |text| ask(Question { text: text.clone(), setter }));
    (*tree).clone()
}

#[derive(Clone)]
struct Question {
    text: AttrValue,
    setter: UseStateSetter<Shared<Vec<Node>>>,
}

#[derive(Default)]
struct Reader {
    thread: Option<Thread>,
    is_ready: bool,
    /// The worker answers them in order.
    questions: VecDeque<Question>,
}

thread_local!(static READER: RefCell<Reader> = RefCell::default());

fn ask(question: Question) {
    READER.with_borrow_mut(|reader| {
        reader.send(&question);
        reader.questions.push_back(question);
    });
    connect();
}

/// Starts the worker, if texts wait for one.
pub fn connect() {
    let has_failed = READER.with_borrow_mut(|reader| {
        if reader.thread.is_some() || reader.questions.is_empty() {
            return false;
        }
        reader.thread = Thread::spawn(Module::Markdown, receive, give_up);
        reader.thread.is_none()
    });
    if has_failed {
        give_up();
    }
}

impl Reader {
    fn send(&self, question: &Question) {
        if let Some(thread) = self.thread.as_ref().filter(|_| self.is_ready) {
            thread.send(&question.text.as_str());
        }
    }
}

fn receive(bytes: Vec<u8>) {
    let answered = READER.with_borrow_mut(|reader| {
        if std::mem::replace(&mut reader.is_ready, true) {
            return reader.questions.pop_front();
        }
        reader.questions.iter().for_each(|question| reader.send(question));
        None
    });
    answered.inspect(|question| question.setter.set(Shared::new(wire::unpack(&bytes).unwrap_or_default())));
}

/// The texts that wait are shown as they were written, and go on waiting for the next worker.
fn give_up() {
    let questions = READER.take().questions;
    READER.with_borrow_mut(|reader| reader.questions = questions.clone());
    for Question { text, setter } in questions {
        let excuse = Node::Text("This text is shown unformatted, as a part of Toyground could not be loaded.".into());
        let plain = Node::CodeBlock { info: String::new(), text: text.trim().into() };
        setter.set(Shared::new(vec![Node::Element("p".into(), vec![excuse]), plain]));
    }
}
