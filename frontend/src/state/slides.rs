//! The deck that is open: making its slides, and playing them.

use super::{Action, Document, Layout, Notice, Origin, Panel, State};
use crate::shared::Shared;
use crate::storage::SavedDeck;
use toyground_core::playground::*;

#[derive(Clone, Default)]
pub struct Slides {
    pub deck: Shared<Deck>,
    /// Like a program, a deck from a link or a file becomes the visitor's own with the first edit.
    pub origin: Origin,
    pub has_unsaved_changes: bool,
    pub current: usize,
    pub is_playing: bool,
    /// The visitor's decks, as of the last time that they were on show.
    pub saved: Shared<Vec<SavedDeck>>,
    /// It waits for the bookmark of the view on show.
    capture: Option<Capture>,
    /// The slide in this document asks its question once it has compiled.
    asks_in: Option<u32>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Capture {
    NewSlide,
    Replace(usize),
}

#[derive(Clone, Debug, PartialEq)]
pub enum EditSlides {
    Open(Shared<Deck>, Origin),
    Rename(String),
    Capture(Capture),
    Put(usize, Box<Slide>),
    Insert(usize, Box<Slide>),
    Delete(usize),
    /// Exchanges this slide and the next.
    Swap(usize),
    Show(usize),
    Play(usize),
}

impl Slides {
    pub fn slide(&self) -> Option<&Slide> {
        self.deck.slides.get(self.current)
    }
}

impl State {
    pub(super) fn edit_slides(&mut self, change: EditSlides) {
        let count = self.slides.deck.slides.len();
        match change {
            EditSlides::Open(deck, origin) => self.open_deck(deck, origin),
            EditSlides::Rename(title) => self.own_deck().title = title,
            EditSlides::Capture(capture) => self.slides.capture = Some(capture),
            EditSlides::Put(index, slide) if index < count => {
                let layout = slide.view.layout.clone();
                let old = std::mem::replace(&mut self.own_deck().slides[index], *slide);
                if self.presentation.is_on && old.view.layout != layout {
                    self.show_slide(index);
                }
            }
            EditSlides::Insert(..) if count >= Deck::MOST_SLIDES => {
                self.notice = Some(Notice::warning(format!("A deck has a limit of {} slides.", Deck::MOST_SLIDES)));
            }
            EditSlides::Insert(index, slide) => {
                self.slides.current = index.min(count);
                self.own_deck().slides.insert(index.min(count), *slide);
            }
            EditSlides::Delete(index) if index < count => {
                let undo = EditSlides::Insert(index, Box::new(self.own_deck().slides.remove(index)));
                self.slides.current = index.min(count.saturating_sub(2));
                self.slides.is_playing &= count > 1;
                self.notice = Some(Notice::info("Slide deleted.").offering("Undo", Action::Slides(undo)));
            }
            EditSlides::Swap(index) if index + 1 < count => {
                self.own_deck().slides.swap(index, index + 1);
                if (index..=index + 1).contains(&self.slides.current) {
                    self.slides.current = 2 * index + 1 - self.slides.current;
                }
            }
            EditSlides::Show(index) => self.show_slide(index),
            EditSlides::Play(index) if index < count => self.play(index),
            EditSlides::Put(..) | EditSlides::Delete(_) | EditSlides::Swap(_) | EditSlides::Play(_) => {}
        }
    }

    fn open_deck(&mut self, deck: Shared<Deck>, origin: Origin) {
        self.leave_linked_deck();
        self.slides = Slides { deck, origin, saved: self.slides.saved.clone(), ..Slides::default() };
        // An offer to undo was about the deck before.
        self.notice = None;
    }

    /// False if the fragment holds no deck that can be played.
    pub(super) fn open_deck_fragment(&mut self, fragment: &str) -> bool {
        match Deck::from_fragment(fragment) {
            Some(Ok(deck)) if !deck.slides.is_empty() => {
                // A reload stays on its slide.
                let index = if deck == *self.slides.deck { self.slides.current } else { 0 };
                self.open_deck(Shared::new(deck), Origin::Link);
                self.document.origin = Origin::Link;
                self.play(index);
            }
            Some(Err(why)) => {
                self.open_fragment(fragment);
                self.notice = Some(Notice::warning(format!("This link opens with no slides: {why}.")));
            }
            _ => return false,
        }
        true
    }

    fn own_deck(&mut self) -> &mut Deck {
        self.leave_linked_deck();
        if !matches!(self.slides.origin, Origin::Own(_)) {
            self.slides.origin = Origin::Own(None);
        }
        self.slides.has_unsaved_changes = true;
        self.slides.deck.make_mut()
    }

    /// The deck's link leaves the address bar, where a reload would bring it back.
    fn leave_linked_deck(&mut self) {
        if self.slides.origin == Origin::Link {
            self.slides.origin = Origin::Provided;
            self.document = self.document.clone().off_the_address_bar();
        }
    }

    fn play(&mut self, index: usize) {
        if !self.is_embedded {
            self.start_presenting();
        }
        self.slides.is_playing = true;
        self.show_slide(index);
    }

    /// Going back shows the answers, as any slides do.
    pub(super) fn turn_slide(&mut self, is_forward: bool) {
        if let Some(index) = self.slides.current.checked_add_signed(if is_forward { 1 } else { -1 }) {
            self.show_slide(index);
            self.slides.asks_in.take_if(|_| !is_forward);
        }
    }

    fn show_slide(&mut self, index: usize) {
        let Some(Slide { view, asks_first, .. }) = self.slides.deck.slides.get(index).cloned() else { return };
        let is_linked = self.slides.origin == Origin::Link && self.document.origin == Origin::Link;
        let title = Some(self.slides.deck.title.as_str()).filter(|title| !title.is_empty()).unwrap_or("From a slide");
        let mut document = Document::new(title, view.program, if is_linked { Origin::Link } else { Origin::Provided });
        // A slide that was made from the draft on show leaves the teacher in that draft.
        if matches!(self.document.origin, Origin::Own(_)) && *self.document.program == *document.program {
            document = Document { program: document.program, ..self.document.clone() };
        }
        let loses_edit = self.is_embedded && self.document.has_unsaved_changes && !document.has_unsaved_changes;
        let back = loses_edit.then(|| Action::Open(self.document.clone(), self.bookmark.clone()));
        let panel = self.panel.take().filter(|panel| *panel == Panel::Slides);
        self.open(document, view.bookmark);
        (self.layout, self.panel, self.caret_request) = (Layout::from_json(view.layout), panel, None);
        self.layout.set_beside_lesson(self.tutorial.page.is_some());
        self.notice = view.warning.map(Notice::warning);
        if let Some(back) = back {
            self.notice = Some(Notice::warning("This frame keeps no drafts.").offering("Back to your edit", back));
        }
        self.slides.current = index;
        self.slides.asks_in = (asks_first && self.slides.is_playing).then_some(self.opening);
    }

    /// Does what had to wait for the worker.
    pub(super) fn catch_up_slides(&mut self) {
        if self.shows_this_document() && self.slides.asks_in.take() == Some(self.opening) && self.text_stage().is_none()
        {
            self.ask(self.position.clone());
        }
        let Some(capture) = self.slides.capture.filter(|_| !self.awaits_bookmark()) else { return };
        self.slides.capture = None;
        match capture {
            Capture::NewSlide => {
                let mut slide = Slide::default();
                (slide.title, slide.view) = (self.name_of_view(), self.link());
                self.edit_slides(EditSlides::Insert(self.slides.current + 1, Box::new(slide)));
            }
            Capture::Replace(index) if index < self.slides.deck.slides.len() => {
                let undo = EditSlides::Put(index, Box::new(self.slides.deck.slides[index].clone()));
                self.own_deck().slides[index].view = self.link();
                self.notice = Some(Notice::info("The slide has this view now.").offering("Undo", Action::Slides(undo)));
            }
            Capture::Replace(_) => {}
        }
    }

    /// It names no pattern, which would answer the slide's question.
    fn name_of_view(&self) -> String {
        match (self.stage(), self.position.step) {
            _ if let Some(kind) = self.text_stage() => kind.name().into(),
            (Some(stage), Some(step)) => format!("{}, rewrite {}", stage.name, step + 1),
            (Some(stage), None) => stage.name.clone(),
            (None, _) => self.document.title.clone(),
        }
    }
}
