//! What a lesson asks of the worker: its listings, the findings on its exercise, its proofs, and the marks of a class.

use super::{OpenLesson, Page};
use crate::shared::Shared;
use crate::state::State;
use crate::storage::Draft;
use toyground_core::playground::{Findings, Mistake, Proofs, Request, Response, Role};

impl State {
    /// What the program in the editor is to the lesson on show.
    pub fn role(&self) -> Option<Role> {
        let open = self.tutorial.lesson()?;
        let roles = [Role::Example, Role::Exercise, Role::Solution];
        roles.into_iter().find(|&role| open.first_title(role) == self.document.first_title())
    }

    pub fn attempt(&self) -> Option<&Draft> {
        let title = self.tutorial.lesson()?.first_title(Role::Exercise);
        self.drafts.iter().find(|draft| draft.first_title() == title)
    }

    fn is_judged(&self) -> bool {
        matches!(self.role(), Some(Role::Exercise | Role::Solution)) && self.shows_this_document() && !self.is_stale()
    }

    pub fn findings(&self) -> Option<&Findings> {
        self.views.findings.view().filter(|_| self.is_judged()).map(|findings| &**findings)
    }

    /// Half a sentence is not worth the worker's time.
    fn lesson_at_rest(&self) -> Option<&OpenLesson> {
        self.tutorial.lesson().filter(|open| !open.writing.is_under_way())
    }

    pub(in crate::state) fn findings_request(&self) -> Option<Request> {
        let lesson = self.lesson_at_rest().filter(|_| self.is_judged())?.lesson.text.clone();
        Some(Request::Findings { lesson, answer: (*self.document.program).clone() })
    }

    pub(in crate::state) fn accept_findings(&mut self, request: Request, response: Response) {
        let is_of_attempt = self.role() == Some(Role::Exercise) && self.findings_request().as_ref() == Some(&request);
        self.views.store(request, response);
        if is_of_attempt && self.findings().is_some_and(Findings::is_solved) {
            self.tutorial.note_solved();
        }
    }

    pub(in crate::state) fn listing_request(&self) -> Option<Request> {
        self.lesson_at_rest()?.excerpts.iter().find(|excerpt| excerpt.lines.is_none())?.request.clone()
    }

    pub(in crate::state) fn accept_listing(&mut self, request: Request, response: Response) {
        let lines = if let Response::Excerpt(lines) = response { lines } else { Vec::new() };
        let excerpts = self.tutorial.open.iter_mut().flat_map(|open| open.excerpts.make_mut());
        for excerpt in excerpts.filter(|excerpt| excerpt.request.as_ref() == Some(&request)) {
            excerpt.lines = Some(lines.clone());
        }
    }

    /// The proofs come first, since a lesson with a mistake would give wrong marks.
    pub(in crate::state) fn teacher_request(&self) -> Option<Request> {
        let open = self.lesson_at_rest()?;
        let lesson = || open.lesson.text.clone();
        match (self.tutorial.page.as_ref()?, &open.proofs) {
            (Page::Writing(_) | Page::Grading(_), None) => {
                Some(Request::Proofread { lesson: lesson(), links: open.lesson.links() })
            }
            (Page::Grading(_), Some(proofs)) if proofs.obstacle.is_none() => {
                open.grading.next.as_deref().map(|answer| Request::Mark { lesson: lesson(), answer: answer.clone() })
            }
            _ => None,
        }
    }

    /// An error is the sentence about the worker's end.
    pub(in crate::state) fn accept_for_teacher(&mut self, request: &Request, outcome: Result<Response, String>) {
        let Some(open) = &mut self.tutorial.open else { return };

        match (request, outcome) {
            (Request::Proofread { lesson, .. } | Request::Mark { lesson, .. }, _) if *lesson != open.lesson.text => {}
            (Request::Mark { answer, .. }, _) if open.grading.next.as_deref() != Some(answer) => {}
            (_, Ok(Response::Proofs(proofs))) => open.proofs = Some(Shared::new(proofs)),
            (_, Ok(Response::Findings(findings))) => open.grading.add_mark(findings),
            (Request::Mark { .. }, outcome) => {
                open.grading.add_mark(Findings::of_fault(outcome.err().unwrap_or_default()))
            }
            (_, outcome) => {
                let message = format!("the lesson could not be checked. {}", outcome.err().unwrap_or_default());
                open.proofs = Some(Shared::new(Proofs::of_obstacle(Mistake { line: 1, message })));
            }
        }
    }
}
