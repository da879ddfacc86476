//! The name that the editor wants explained, and the worker's answer.

use super::State;
use crate::shared::Shared;
use toyground_core::playground::{Explanation, Request, Response};

#[derive(Clone, Default)]
pub struct Hover {
    pub(super) asked_at: Option<u32>,
    /// Each answer is a new `Shared`, so that the editor hears the same one twice.
    pub answer: Shared<Option<Explanation>>,
}

impl State {
    pub(super) fn explain_request(&self) -> Option<Request> {
        let (offset, program) = (self.hover.asked_at?, &self.document.program);
        Some(Request::Explain { source: program.source.clone(), language: program.language, offset })
    }

    pub(super) fn accept_explanation(&mut self, request: Request, response: Response) {
        if self.explain_request() == Some(request) {
            let answer = if let Response::Explanation(explanation) = response { Some(explanation) } else { None };
            self.hover = Hover { asked_at: None, answer: Shared::new(answer) };
        }
    }
}
