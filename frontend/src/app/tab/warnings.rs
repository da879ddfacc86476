//! Telling the visitor when storage has not done what they would take for granted.

use super::{Browser, Tab};
use crate::state::Notice;
use crate::state::{Document, Overlay, Panel};
use crate::storage::{Draft, KeyValueStore, SavedDeck, SavedLesson, Trashed};
use toyground_core::playground::Link;

/// The kinds of record that the browser has refused. Each is spoken of once, when it starts.
#[derive(Clone, Copy, Default)]
pub struct Refusals {
    draft: bool,
    deck: bool,
    lesson: bool,
    trash: bool,
}

impl<S: KeyValueStore, B: Browser> Tab<S, B> {
    pub(super) fn refusals(&self) -> Refusals {
        Refusals {
            draft: self.storage.has_refused::<Draft>(),
            deck: self.storage.has_refused::<SavedDeck>(),
            lesson: self.storage.has_refused::<SavedLesson>(),
            trash: self.storage.has_refused::<Trashed>(),
        }
    }

    pub(super) fn warn(&mut self, before: Refusals) {
        let has_made_room = std::mem::take(&mut self.storage.has_made_room);
        let Some(text) = self.warning.take().or_else(|| self.storage_warning(before, has_made_room)) else { return };
        self.state.make_mut().notice = Some(Notice::warning(text));
    }

    /// It is said once, at the first edit that is not saved.
    pub(super) fn warn_if_too_large(&mut self, before: &Document) {
        let is_at_risk = |it: &Document| it.has_unsaved_changes && it.is_too_large() && !it.is_log;
        if is_at_risk(&self.state.document) && !is_at_risk(before) {
            let megabytes = Link::MOST_BYTES >> 20;
            let text = format!(
                "This text is past the limit of {megabytes} MB for a draft, so your edits go when this page closes. \
                 Export can download it."
            );
            let offer = Overlay::ShowPanel(Some(Panel::TooLarge));
            self.state.make_mut().notice = Some(Notice::warning(text).offering("Share a part", offer));
        }
    }

    pub(super) fn say_what_was_not_kept(&mut self, title: &str) {
        let text = format!("`{title}` was too large for the browser to keep. To go on with it, open its file again.");
        self.state.make_mut().notice.get_or_insert(Notice::warning(text));
    }

    fn storage_warning(&self, before: Refusals, has_made_room: bool) -> Option<String> {
        let now = self.refusals();
        let outcome = if now.draft && !before.draft {
            "your text may be lost when this page closes. Share gives a link that holds it"
        } else if now.deck && !before.deck {
            "download your slides before this page closes"
        } else if now.lesson && !before.lesson {
            "this lesson goes when the page closes or reloads. Keep its file or its link"
        } else if now.trash && !before.trash {
            "what you delete or replace can be restored only until this page closes or reloads"
        } else if has_made_room {
            return Some(
                "The browser's storage is full, so the oldest of what you deleted or replaced is gone.".into(),
            );
        } else {
            return None;
        };
        Some(format!("The browser's storage is blocked or full, so {outcome}."))
    }
}
