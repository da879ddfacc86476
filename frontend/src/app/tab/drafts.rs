//! Saving the program on show as a draft, with no harm to another tab's text.

use super::{Browser, Tab};
use crate::state::Origin;
use crate::storage::{Draft, KeyValueStore, Record, Version};

impl<S: KeyValueStore, B: Browser> Tab<S, B> {
    pub(super) fn keep_draft(&mut self) {
        let document = &self.state.document;
        // Clearing the editor leaves the draft as it was.
        if !document.has_unsaved_changes
            || document.program.is_blank()
            || self.state.is_embedded
            || document.is_too_large()
        {
            return;
        }
        let now = self.browser.now();
        let seen = document.origin.version();
        let stored = seen.and_then(|seen| self.storage.get::<Draft>(seen.id));
        let mut draft = Draft::new(document, seen.unwrap_or(Version::new(now)));
        match seen {
            Some(_) => self.storage.update(&mut draft, now),
            None => self.storage.add(&mut draft),
        }
        self.note_saved_as(&draft);
        if let Some(stored) = stored {
            self.keep_earlier_text(stored, &draft);
        }
    }

    fn note_saved_as(&mut self, draft: &Draft) {
        let document = &mut self.state.make_mut().document;
        document.origin = Origin::Own(Some(draft.version()));
        document.has_unsaved_changes = false;
        self.has_saved_work = true;
    }

    /// A list, an offer to go back or the language switch may hold a draft as it was some time ago.
    pub(super) fn open_latest_version(&mut self) {
        if let Some(seen) = self.state.document.origin.version()
            && let Some(latest) = self.storage.get::<Draft>(seen.id)
            && latest.version() != seen
        {
            self.state.make_mut().document = latest.open();
        }
        self.fork_overwritten_draft();
    }

    /// When another tab writes over the draft on show here, this tab's text becomes a draft of its own.
    pub(super) fn fork_overwritten_draft(&mut self) {
        let Some(seen) = self.state.document.origin.version() else { return };
        if !self.storage.is_overwritten::<Draft>(seen) {
            return;
        }
        let document = &mut self.state.make_mut().document;
        let latest = self.storage.get::<Draft>(seen.id).filter(|latest| latest.version() != seen);
        if let Some(renamed) = latest.filter(|latest| latest.holds(document)) {
            document.origin = Origin::Own(Some(renamed.version()));
            document.title = renamed.title;
            document.renamed_from = renamed.renamed_from;
        } else if document.program.is_blank() {
            document.origin = Origin::Own(None);
        } else {
            // It keeps its time, or the older text would pass for the newest draft and the latest attempt.
            let mut draft = Draft::new(document, seen);
            draft.add_to_title(" (copy)");
            document.title.clone_from(&draft.title);
            document.renamed_from.clone_from(&draft.renamed_from);
            self.storage.fork(&mut draft, seen.saved_at);
            self.note_saved_as(&draft);
            self.warning = Some("Another tab has changed this draft. The text here is kept as a second one.".into());
        }
    }
}
