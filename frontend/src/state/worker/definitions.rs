//! What the worker says of the TableGen by itself: its ops, and a test of each pattern.

use crate::shared::Shared;
use crate::state::State;
use toyground_core::playground::{Definitions, PatternCheck, Request, Response};

#[derive(Clone, Default)]
pub struct OwnDefinitions {
    /// Of the last text that had no error, so that a half-typed line takes nothing away.
    pub view: Shared<Definitions>,
    /// The text that was last asked about, and whether it had errors.
    asked: Option<(String, bool)>,
    /// Those of an earlier text stay on show until each is replaced.
    checks: Vec<Option<Shared<PatternCheck>>>,
    /// So many of them are of the text that was last asked about.
    checked: usize,
}

impl State {
    pub(in crate::state) fn definitions_request(&self) -> Option<Request> {
        let td = &self.document.program.td;
        let is_known = self.definitions.asked.as_ref().map_or(td.is_empty(), |(asked, _)| asked == td);
        (!is_known).then(|| Request::Definitions { td: td.clone() })
    }

    pub(in crate::state) fn check_request(&self) -> Option<Request> {
        let index = self.definitions.checked;
        let is_due =
            self.has_valid_tablegen() && !self.tablegen.is_typing && index < self.definitions.view.patterns.len();
        is_due.then(|| Request::CheckPattern { td: self.document.program.td.clone(), index })
    }

    /// The definitions on hand are those of the text in the editor.
    pub fn has_valid_tablegen(&self) -> bool {
        self.definitions
            .asked
            .as_ref()
            .is_some_and(|(asked, has_errors)| *asked == self.document.program.td && !has_errors)
    }

    /// With whether it is of the text in the editor.
    pub fn check_of(&self, index: usize) -> Option<(&PatternCheck, bool)> {
        let definitions = &self.definitions;
        let check =
            definitions.checks.get(index)?.as_ref().filter(|check| check.name == definitions.view.patterns[index])?;
        Some((check, index < definitions.checked && self.has_valid_tablegen()))
    }

    pub(in crate::state) fn accept_definitions(&mut self, request: Request, response: Response) {
        let is_awaited = self.check_request().as_ref() == Some(&request);
        let definitions = &mut self.definitions;
        match (request, response) {
            (Request::Definitions { td }, Response::Definitions(view)) if !view.has_errors => {
                definitions.checks.resize(view.patterns.len(), None);
                definitions.view = Shared::new(view);
                definitions.asked = Some((td, false));
                definitions.checked = 0;
            }
            (Request::Definitions { td }, _) => definitions.asked = Some((td, true)),
            (Request::CheckPattern { index, .. }, response) if is_awaited => {
                let check = if let Response::PatternCheck(check) = response { Some(Shared::new(check)) } else { None };
                definitions.checks[index] = check;
                definitions.checked += 1;
            }
            _ => {}
        }
    }
}
