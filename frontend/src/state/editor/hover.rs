//! The name that the editor wants explained, and the worker's answer.

use crate::shared::Shared;
use crate::state::State;
use toyground_core::playground::{Explanation, Request, Response};
use toyground_core::playground::{Language, Program};

#[derive(Clone, Default)]
pub struct Hover {
    pub(in crate::state) asked_at: Option<u32>,
    /// Each answer is a new `Shared`, so that the editor hears the same one twice.
    pub answer: Shared<Option<Explanation>>,
}

impl State {
    pub(in crate::state) fn explain_request(&self) -> Option<Request> {
        let offset = self.hover.asked_at?;
        let program = match self.dump() {
            Some(dump) => Program::new(&dump.text, Language::Mlir, Vec::new()),
            None => (*self.document.program).clone(),
        };
        Some(Request::Explain { program, offset })
    }

    pub(in crate::state) fn accept_explanation(&mut self, request: Request, response: Response) {
        if self.explain_request() == Some(request) {
            let answer = if let Response::Explanation(explanation) = response { Some(explanation) } else { None };
            self.hover = Hover { asked_at: None, answer: Shared::new(answer) };
        }
    }
}
