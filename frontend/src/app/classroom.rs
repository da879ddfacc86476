//! The browser's part in sharing, in opening files and in keeping decks.

use super::App;
use crate::browser::{address, clipboard};
use crate::examples::EXAMPLES;
use crate::files::Opened;
use crate::shared::Shared;
use crate::state::{Action, Document, EditSlides, Effect, Notice, Origin, Panel, Sharing, State};
use crate::storage::SavedDeck;

impl App {
    pub(super) fn share(&self, fragment: String, is_deck: bool) {
        let dispatch = self.dispatch.clone();
        let link = format!("{}{fragment}", address::for_others().unwrap_or_else(address::page));
        wasm_bindgen_futures::spawn_local(async move {
            let is_copied = clipboard::copy(&link).await;
            dispatch.emit(Action::ShowPanel(Some(Panel::Share(Sharing { fragment, is_deck, is_copied }))));
        });
    }

    pub(super) fn open_file(&mut self, opened: Opened) {
        match opened {
            Opened::Slides(deck) => {
                let state = self.state.make_mut();
                state.apply(Action::Slides(EditSlides::Open(Shared::new(deck), Origin::Provided)));
                state.apply(Action::ShowPanel(Some(Panel::Slides)));
            }
            Opened::Program(document) => {
                let (left, bookmark) = (self.set_aside(), self.state.bookmark.clone());
                let is_draft = matches!(left.origin, Origin::Own(Some(_))) && !self.state.is_embedded;
                let fate = if is_draft { " The text before is in your drafts." } else { "" };
                let notice = Notice::info(format!("Opened `{}`.{fate}", document.title));
                let state = self.state.make_mut();
                state.apply(Action::Open(document, Default::default()));
                (state.layout.maximized, state.slides.is_playing) = (None, false);
                state.notice = Some(notice.offering("Go back", Action::Open(left, bookmark)));
            }
        }
    }

    /// The document on show, as a draft unless the menu has it anyway.
    fn set_aside(&mut self) -> Document {
        let mut document = self.state.document.clone();
        let is_example = EXAMPLES.iter().any(|example| *example.open().program == *document.program);
        if matches!(document.origin, Origin::Own(_)) || is_example {
            return document.off_the_address_bar();
        }
        if let Some(draft) = self.storage.drafts().iter().find(|draft| draft.program == *document.program) {
            return draft.open();
        }
        document.origin = Origin::Own(None);
        self.storage.keep(&mut document, js_sys::Date::now() as u64);
        document
    }

    pub(super) fn delete_deck(&mut self, saved: SavedDeck) {
        self.storage.delete_deck(saved.version.id);
        self.list_decks();
        let undo = Action::Perform(Effect::RestoreDeck(saved.clone()));
        let state = self.state.make_mut();
        if matches!(state.slides.origin, Origin::Own(Some(open)) if open.id == saved.version.id) {
            state.apply(Action::Slides(EditSlides::Open(Shared::default(), Origin::Provided)));
        }
        state.notice = Some(Notice::info("Deck deleted.").offering("Undo", undo));
    }

    pub(super) fn restore_deck(&mut self, saved: SavedDeck) {
        if self.state.slides.deck.slides.is_empty() {
            self.state.make_mut().apply(saved.open());
        }
        self.storage.put_deck(saved);
        self.list_decks();
    }

    pub(super) fn save_lecture_since(&mut self, before: &State) {
        let is_edited = self.state.slides.has_unsaved_changes;
        if is_edited {
            let was_refused = self.storage.has_refused_decks();
            let state = self.state.make_mut();
            self.storage.keep_deck(&mut state.slides, js_sys::Date::now() as u64);
            if self.storage.has_refused_decks() && !was_refused {
                let text = "The browser's storage is blocked or full, so download your slides before this page closes.";
                state.notice = Some(Notice::warning(text));
            }
        }
        if self.state.panel == Some(Panel::Slides) && (is_edited || before.panel != self.state.panel) {
            self.list_decks();
        }
        let place = |State { slides, presentation, .. }: &State| {
            (slides.deck.clone(), slides.current, slides.is_playing, presentation.is_on, presentation.size)
        };
        if place(&self.state) != place(before) {
            self.storage.remember_lecture(&self.state);
        }
    }

    fn list_decks(&mut self) {
        self.state.make_mut().slides.saved = Shared::new(self.storage.decks());
    }
}
