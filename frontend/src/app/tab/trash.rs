//! Deleting and restoring. Undo is a restore from the trash, so it works alike at once, after a reload and in another tab.

use super::{Browser, Tab};
use crate::shared::Shared;
use crate::state::{Edit, EditSlides, Notice, Origin, Panel, State, StorageEffect};
use crate::storage::{Draft, Item, KeyValueStore, Record, SavedDeck, SlidePart, Trashed, Version};
use toyground_core::playground::Bookmark;

impl<S: KeyValueStore, B: Browser> Tab<S, B> {
    pub(super) fn trash(&mut self, item: Item) -> u64 {
        self.storage.trash(item, self.browser.now())
    }

    pub(super) fn offer_undo(&mut self, done: &str, id: u64) {
        self.state.make_mut().notice = Some(Notice::info(done).offering("Undo", StorageEffect::Restore(id)));
    }

    fn say(&mut self, text: &str) {
        self.state.make_mut().notice = Some(Notice::info(text));
    }

    /// If it is on show, its text stays in the editor, but no longer as a draft.
    pub(super) fn delete_draft(&mut self, id: u64) {
        let Some(draft) = self.storage.get::<Draft>(id) else { return };
        self.storage.remove::<Draft>(id);
        if self.state.document.origin.version().is_some_and(|open| open.id == id) {
            let document = &mut self.state.make_mut().document;
            document.origin = Origin::Provided;
            document.has_unsaved_changes = false;
        }
        let id = self.trash(Item::Draft(draft));
        self.offer_undo("Draft deleted.", id);
    }

    pub(super) fn delete_deck(&mut self, id: u64) {
        let Some(saved) = self.storage.get::<SavedDeck>(id) else { return };
        self.storage.remove::<SavedDeck>(id);
        if self.has_deck_open(id) {
            self.state.make_mut().apply(EditSlides::Open(Shared::default(), Origin::Provided));
        }
        let id = self.trash(Item::Deck(saved));
        self.offer_undo("Deck deleted.", id);
    }

    /// What another tab has deleted stays on show here, but must not pass for saved.
    pub(super) fn heed_deletions(&mut self, before: &State) {
        let draft = self.state.document.origin.version();
        let deck = self.state.slides.origin.version();
        let draft = draft.filter(|open| self.storage.get::<Draft>(open.id).is_none());
        let deck = deck.filter(|open| self.storage.get::<SavedDeck>(open.id).is_none());
        let trash = if draft.or(deck).is_some() { self.storage.list::<Trashed>() } else { Vec::new() };
        let state = self.state.make_mut();
        let is_slide_gone = before.slides.current_id().is_some_and(|id| state.slides.deck.index_of(id).is_none());
        let mut gone = (is_slide_gone && state.panel == Some(Panel::Slides)).then_some("the slide that was open here");
        for trashed in trash {
            match trashed.item {
                Item::Draft(deleted) if Some(deleted.version()) == draft => {
                    state.document.origin = Origin::Provided;
                    gone = Some("this draft");
                }
                Item::Deck(deleted) if Some(deleted.version) == deck => {
                    state.slides.origin = Origin::Provided;
                    gone = Some("this deck");
                }
                _ => {}
            }
        }
        if let Some(gone) = gone {
            self.warning = Some(format!("Another tab has deleted {gone}. It is under Deleted and replaced."));
        }
    }

    fn has_deck_open(&self, id: u64) -> bool {
        self.state.slides.origin.version().is_some_and(|open| open.id == id)
    }

    pub(super) fn restore(&mut self, id: u64) {
        let Some(trashed) = self.storage.get::<Trashed>(id) else {
            return self.say("That has been restored already, or deleted for good.");
        };
        // This leaves room for it, should storage be full.
        self.storage.remove::<Trashed>(id);
        match trashed.item.clone() {
            Item::Draft(mut draft) => {
                self.put_back(&mut draft, "draft");
                let shown = &self.state.document;
                if shown.origin == Origin::Provided && shown.title == draft.title && *shown.program == draft.program {
                    self.state.make_mut().document.origin = Origin::Own(Some(draft.version()));
                }
            }
            Item::EarlierText(draft) => self.open_earlier_text(draft),
            Item::Deck(mut saved) => {
                self.put_back(&mut saved, "deck");
                if self.state.slides.deck.is_blank() {
                    let notice = self.state.notice.clone();
                    let state = self.state.make_mut();
                    state.apply(saved.open());
                    state.notice = notice;
                }
            }
            Item::Lesson(mut saved) => {
                self.put_back(&mut saved, "lesson");
                self.list_lessons();
            }
            Item::Slide { part, from } => {
                if !self.restore_slide(part, from) {
                    self.storage.add(&mut { trashed });
                }
            }
        }
    }

    fn put_back<R: Record>(&mut self, record: &mut R, noun: &str) {
        let id = record.version().id;
        self.storage.add(record);
        if record.version().id == id {
            self.say(&format!("The {noun} is back."));
        } else {
            self.warning = Some(format!("That {noun} has been edited since, so it is back as a second one."));
        }
    }

    fn open_earlier_text(&mut self, mut draft: Draft) {
        draft.add_to_title(" (earlier)");
        draft.set_version(Version::new(self.browser.now()));
        self.storage.add(&mut draft);
        self.state.make_mut().apply(Edit::Open(draft.open(), Bookmark::default()));
        self.say("The earlier text is now a draft of its own.");
    }

    /// False if its deck has no room for it.
    fn restore_slide(&mut self, part: SlidePart, from: SavedDeck) -> bool {
        if !self.has_deck_open(from.version.id) {
            let home = self.home_of(&from);
            self.state.make_mut().apply(home.open());
        }
        self.follow_deck();
        let done = match part {
            SlidePart::Whole { .. } => "The slide is back.",
            SlidePart::View => "The slide has its earlier view again.",
            SlidePart::Notes => "The slide has those notes again.",
        };
        if !self.state.slides.has_room_for(&part, &from.deck) {
            self.warning = Some(format!("`{}` has no room for another slide.", self.state.slides.deck.name()));
            return false;
        }
        self.state.make_mut().apply(EditSlides::Restore(part, from.deck));
        self.keep_deck();
        self.say(done);
        true
    }

    /// The deck that a slide came from. If that is gone too, it comes back: from the trash, or else with no other slides.
    fn home_of(&mut self, from: &SavedDeck) -> SavedDeck {
        let id = from.version.id;
        if let Some(saved) = self.storage.get(id) {
            return saved;
        }
        for trashed in self.storage.list::<Trashed>() {
            if let Item::Deck(mut saved) = trashed.item
                && saved.version.id == id
            {
                self.storage.remove::<Trashed>(trashed.id);
                self.storage.add(&mut saved);
                return saved;
            }
        }
        let mut emptied = from.clone();
        while !emptied.deck.slides.is_empty() {
            emptied.deck.make_mut().remove(0);
        }
        emptied
    }
}
