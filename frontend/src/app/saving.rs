//! Bringing storage and the address bar into line with the state.

use super::{App, show_theme};
use crate::browser::address;
use crate::shared::Shared;
use crate::state::{Notice, Origin, Panel, State};

impl App {
    pub(super) fn save_changes_since(&mut self, before: &State) {
        crate::tutorial::keep_in_step(&mut self.state, before, &mut self.storage);
        self.save_lecture_since(before);
        let (now, then) = (&self.state.document, &before.document);
        let is_changed = now.program != then.program;
        // Once the address no longer describes the page, a reload must not bring the link back. An iframe's address
        // stays, since it is all that the frame has to start from.
        let is_outdated = (is_changed || then.origin == Origin::Link) && now.origin != Origin::Link;
        if is_outdated && !self.state.is_embedded && address::fragment() != self.state.tutorial.fragment() {
            address::set_fragment(&self.state.tutorial.fragment());
        }
        if is_changed && now.has_unsaved_changes && !self.state.is_embedded {
            self.keep_draft();
        }
        let state = &self.state;
        if (&state.document, &state.bookmark, &state.layout) != (&before.document, &before.bookmark, &before.layout) {
            self.storage.remember_tab(&state.document, &state.bookmark, &state.layout);
        }
        if let Some(theme) = state.theme.filter(|_| state.theme != before.theme) {
            self.storage.set_theme(theme);
            show_theme(state.theme);
        }
        if state.panel == Some(Panel::Programs) && before.panel != state.panel {
            self.list_drafts();
        }
    }

    fn keep_draft(&mut self) {
        let was_refused = self.storage.has_refused_drafts();
        let state = self.state.make_mut();
        self.storage.keep(&mut state.document, js_sys::Date::now() as u64);
        if self.storage.has_refused_drafts() && !was_refused {
            let text = "The browser's storage is blocked or full, so your text may be lost when this page closes. \
                        Share gives a link that holds it.";
            state.notice = Some(Notice::warning(text));
        }
    }

    /// When another tab writes over the draft on show here, this tab's text becomes a draft of its own.
    pub(super) fn rescue_draft(&mut self) {
        if matches!(self.state.document.origin, Origin::Own(Some(seen)) if self.storage.is_overwritten(seen)) {
            let text = "Another tab has changed this draft. The text here is kept as a second one.";
            self.state.make_mut().notice = Some(Notice::warning(text));
            self.keep_draft();
            self.storage.remember_tab(&self.state.document, &self.state.bookmark, &self.state.layout);
        }
    }

    pub(super) fn list_drafts(&mut self) {
        self.state.make_mut().drafts = Shared::new(self.storage.drafts());
    }
}
