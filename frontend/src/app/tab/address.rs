//! The address bar and the browser's history.

use super::{Browser, Tab};
use crate::state::{Document, Edit, Effect, Origin, Page, State};
use crate::storage::{Draft, KeyValueStore, TabRecord};
use toyground_core::playground::Lesson;

/// A link that this tab made, and what the link leaves out.
pub struct SharedLink {
    fragment: String,
    document: Document,
    page: Option<Page>,
}

impl<S: KeyValueStore, B: Browser> Tab<S, B> {
    pub(super) fn show_shared_link(&mut self, fragment: &str) {
        self.browser.set_fragment(fragment);
        self.note_shared_link(fragment);
        self.remember_tab();
    }

    fn note_shared_link(&mut self, fragment: &str) {
        let document = self.state.document.clone();
        self.last_shared =
            Some(SharedLink { fragment: fragment.into(), document, page: self.state.tutorial.page.clone() });
    }

    pub(super) fn remember_tab(&mut self) {
        let address = if self.shows_shared_link() { self.browser.fragment() } else { self.state.tutorial.fragment() };
        self.storage.remember_tab(&self.state, &address);
    }

    /// True if the page itself put `fragment` in the address bar. The tab's record then knows more than it does.
    pub(super) fn resume_address(&mut self, record: &TabRecord, fragment: &str) -> bool {
        if fragment.is_empty() || record.address != fragment {
            return false;
        }
        self.state.make_mut().set_page(record.page());
        if fragment != self.state.tutorial.fragment() {
            self.note_shared_link(fragment);
        }
        true
    }

    /// Going back to the link that this tab shared returns to its draft and its lesson, if the draft is unchanged.
    pub(super) fn open_fragment(&mut self, mut fragment: String) -> Option<Effect> {
        if let Some(text) = Lesson::text_in_fragment(&fragment).filter(|_| !self.state.is_embedded) {
            // In the link's own history entry, or Back would open the link again and lead straight here.
            fragment = Page::Lesson(self.keep_lesson(&text)).fragment();
            self.browser.set_fragment(&fragment);
        }
        if self.last_shared.as_ref().is_some_and(|link| link.fragment == fragment && !self.is_latest(&link.document)) {
            // From now on it is a link like any other, for a reload too.
            self.last_shared = None;
            self.remember_tab();
        }
        let own = self.last_shared.as_ref().filter(|link| link.fragment == fragment);
        let state = self.state.make_mut();
        let effect = state.apply(Edit::OpenFragment(fragment));
        if let Some(link) = own {
            state.document = link.document.clone();
            state.set_page(link.page.clone());
            self.browser.set_fragment(&state.tutorial.fragment());
            self.remember_tab();
        }
        effect
    }

    fn is_latest(&self, document: &Document) -> bool {
        let Some(seen) = document.origin.version() else { return true };
        self.storage.get::<Draft>(seen.id).is_some_and(|draft| draft.holds(document))
    }

    pub(super) fn update_address(&mut self, before: &State) {
        if self.state.tutorial.page != before.tutorial.page && self.lags_behind_tutorial(before) {
            self.browser.push_history();
            self.browser.set_fragment(&self.state.tutorial.fragment());
        }
        // Once the address no longer describes the page, a reload must not bring the link back. An iframe's address
        // stays, since it is all that the frame has to start from.
        let document = &self.state.document;
        let is_changed = document.program != before.document.program || document.pinned != before.document.pinned;
        let has_left_link = before.document.origin == Origin::Link && !self.shows_shared_link();
        let is_outdated = (is_changed || has_left_link) && document.origin != Origin::Link;
        if is_outdated && !self.state.is_embedded && self.browser.fragment() != self.state.tutorial.fragment() {
            self.browser.set_fragment(&self.state.tutorial.fragment());
        }
    }

    fn shows_shared_link(&self) -> bool {
        self.last_shared.as_ref().is_some_and(|link| link.fragment == self.browser.fragment())
    }

    /// When it was the address that changed the page, history has its entry already.
    fn lags_behind_tutorial(&self, before: &State) -> bool {
        let shown = self.browser.fragment();
        let shows_page_before = before.tutorial.page.as_ref().is_some_and(|page| page.fragment() == shown);
        match &self.state.tutorial.page {
            Some(page) => shown != page.fragment() && (shows_page_before || !shown.starts_with("#lesson")),
            None => shows_page_before,
        }
    }
}
