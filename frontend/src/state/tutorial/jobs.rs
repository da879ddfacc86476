//! What a lesson asks of the worker: its listings, and the findings on its exercise.

use crate::state::State;
use crate::storage::Draft;
use crate::tutorial::Role;
use toyground_core::playground::{Request, Response};

impl State {
    /// What the program in the editor is to the lesson on show.
    pub fn role(&self) -> Option<Role> {
        self.tutorial.lesson()?.role_of(self.document.first_title())
    }

    pub fn attempt(&self) -> Option<&Draft> {
        let title = self.tutorial.lesson()?.title_for(Role::Exercise);
        self.drafts.iter().find(|draft| draft.first_title() == title)
    }

    fn is_judged(&self) -> bool {
        matches!(self.role(), Some(Role::Exercise | Role::Solution)) && self.shows_this_document() && !self.is_stale()
    }

    /// For each goal, what it lacks.
    pub fn findings(&self) -> Option<&[Option<String>]> {
        Some(&self.views.findings.view().filter(|_| self.is_judged())?.missing)
    }

    pub(in crate::state) fn findings_request(&self) -> Option<Request> {
        self.tutorial.lesson().filter(|_| self.is_judged())?.findings_request()
    }

    pub(in crate::state) fn accept_findings(&mut self, request: Request, response: Response) {
        self.views.store(request, response);
        let is_met = self.findings().is_some_and(|findings| findings.iter().all(Option::is_none));
        let Some(slug) = self.tutorial.lesson().map(|lesson| lesson.file.slug) else { return };
        if is_met && self.role() == Some(Role::Exercise) && !self.tutorial.is_solved(slug) {
            self.tutorial.progress.get_or_insert_default().solved.push(slug.into());
        }
    }

    pub(in crate::state) fn listing_request(&self) -> Option<Request> {
        self.tutorial.lesson()?.listing_request(self.tutorial.listings.len())
    }

    pub(in crate::state) fn accept_listing(&mut self, request: Request, response: Response) {
        if self.listing_request() == Some(request) {
            let lines = if let Response::Excerpt(lines) = response { lines } else { Vec::new() };
            self.tutorial.listings.make_mut().push(lines);
        }
    }
}
