//! Saving the open deck. Tabs share it: each follows what the others save, and makes its own edits on top of that.

use super::earlier_text::{LEAST_REPLACED, is_mostly_replaced};
use super::{Browser, Tab};
use crate::shared::Shared;
use crate::state::{EditSlides, Effect, Origin, Present, SlideChange, SlideId};
use crate::storage::{Item, KeyValueStore, SavedDeck, SlidePart, Version};

impl<S: KeyValueStore, B: Browser> Tab<S, B> {
    pub(super) fn edit_slides(&mut self, edit: EditSlides) -> Option<Effect> {
        if let EditSlides::Change(id, SlideChange::Notes(notes)) = edit {
            return self.edit_notes(id, notes);
        }
        self.follow_deck();
        let is_opening = matches!(edit, EditSlides::Open(..));
        let effect = self.state.make_mut().apply(edit);
        if is_opening {
            self.follow_deck();
        }
        effect
    }

    /// Notes come whole, so they must not overwrite any that their writer has not seen.
    fn edit_notes(&mut self, id: SlideId, notes: String) -> Option<Effect> {
        let mut seen = self.state.slides.deck.only(self.state.slides.deck.index_of(id)?);
        self.follow_deck();
        let slides = &mut self.state.make_mut().slides;
        let seen_notes = &seen.slides[0].notes;
        if slides.deck.slide(id).is_none_or(|slide| slide.notes != *seen_notes) {
            seen.slide_mut(0).notes = notes;
            slides.taken = Some((SlidePart::Notes, Shared::new(seen)));
            let text = "Another tab has changed or deleted this slide. Your notes are under Deleted and replaced.";
            self.warning = Some(text.into());
            return None;
        }
        if is_mostly_replaced(seen_notes, &notes, LEAST_REPLACED) {
            slides.taken = Some((SlidePart::Notes, Shared::new(seen)));
        }
        self.state.make_mut().apply(EditSlides::Change(id, SlideChange::Notes(notes)))
    }

    pub(super) fn follow_deck(&mut self) {
        let Some(seen) = self.state.slides.origin.version() else { return };
        if !self.storage.is_overwritten::<SavedDeck>(seen) {
            return;
        }
        let state = self.state.make_mut();
        match self.storage.get::<SavedDeck>(seen.id).filter(|latest| latest.version != seen) {
            Some(latest) if !state.slides.has_unsaved_changes => {
                state.apply(EditSlides::Follow(latest));
            }
            // The browser refused this tab's edits, or what it holds now cannot be read.
            _ => {
                let mut own = SavedDeck { version: seen, deck: state.slides.deck.clone() };
                self.storage.fork(&mut own, self.browser.now());
                state.slides.origin = Origin::Own(Some(own.version));
                let text = "Another tab has changed this deck, and the changes cannot be joined. The slides here are \
                            now a second deck: download them if the browser's storage is full.";
                self.warning = Some(text.into());
            }
        }
    }

    pub(super) fn keep_deck(&mut self) {
        if self.state.slides.has_unsaved_changes {
            let now = self.browser.now();
            let slides = &mut self.state.make_mut().slides;
            let seen = slides.origin.version();
            let mut saved = SavedDeck { version: seen.unwrap_or(Version::new(now)), deck: slides.deck.clone() };
            match seen {
                Some(_) => self.storage.update(&mut saved, now),
                None => self.storage.add(&mut saved),
            }
            slides.origin = Origin::Own(Some(saved.version));
            slides.has_unsaved_changes = false;
            self.has_saved_work = true;
            self.list();
        }
        if let Some(version) = self.state.slides.origin.version()
            && let Some((part, deck)) = self.state.make_mut().slides.taken.take()
        {
            let done = match part {
                SlidePart::Whole { .. } => Some("Slide deleted."),
                SlidePart::View => Some("The slide has this view now."),
                SlidePart::Notes => None,
            };
            let id = self.trash(Item::Slide { part, from: SavedDeck { version, deck } });
            if let Some(done) = done {
                self.offer_undo(done, id);
            }
            self.list();
        }
    }

    /// Returns to what this tab had before a reload, or else opens the newest deck.
    pub(super) fn resume_lecture(&mut self) {
        let state = self.state.make_mut();
        let Some(record) = self.storage.lecture() else {
            if let Some(newest) = self.storage.decks().first() {
                state.apply(newest.open());
                state.slides.current = newest.deck.slides.len().saturating_sub(1);
            }
            return;
        };
        if let Some((deck, origin)) = self.storage.deck_of(&record) {
            state.apply(EditSlides::Open(deck, origin));
            state.slides.has_unsaved_changes = record.unsaved.is_some();
        }
        state.apply(Present::SetSize(record.size));
        let count = state.slides.deck.slides.len();
        state.slides.current = record.slide.min(count.saturating_sub(1));
        state.slides.is_playing = record.playing && count > 0;
        state.presentation.is_on = record.presenting;
        state.presentation.predicts = record.predict;
        state.presentation.steps_by_pass = record.by_pass;
        state.presentation.interrupted = record.question;
        // The tab's own record may stand just before the answer, with no question to lead there.
        let asks = state.slides.is_playing && state.slides.slide().is_some_and(|slide| slide.asks_first);
        if asks && state.document.origin == Origin::Provided {
            state.apply(EditSlides::Show(state.slides.current));
        }
        self.follow_deck();
    }
}
