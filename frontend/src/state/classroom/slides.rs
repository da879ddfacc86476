//! The deck that is open: making its slides, and playing them.

use crate::shared::Shared;
use crate::state::{Action, Document, Edit, EditableDeck, Layout, Notice, Origin, PaneId, Panel, SlideId, State};
use crate::storage::{SavedDeck, SlidePart};
use toyground_core::playground::*;

#[derive(Clone, Default)]
pub struct Slides {
    pub deck: Shared<EditableDeck>,
    /// Like a program, a deck from a link or a file becomes the visitor's own with the first edit.
    pub origin: Origin,
    pub has_unsaved_changes: bool,
    /// What the last edit took from a slide, and the deck with only that slide as it was. It is bound for the trash.
    pub taken: Option<(SlidePart, Shared<EditableDeck>)>,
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
    Replace(SlideId),
}

/// Each edit names its slide and holds only what it changes, so it still applies after another tab's edits.
#[derive(Clone, Debug, PartialEq)]
pub enum EditSlides {
    Open(Shared<EditableDeck>, Origin),
    /// Takes the open deck as another tab has saved it.
    Follow(SavedDeck),
    Rename(String),
    Capture(Capture),
    Change(SlideId, SlideChange),
    /// Gives back what [`Slides::taken`] held.
    Restore(SlidePart, Shared<EditableDeck>),
    Show(usize),
    Play(usize),
}

#[derive(Clone, Debug, PartialEq)]
pub enum SlideChange {
    Title(String),
    Notes(String),
    AskFirst(bool),
    SwitchPane(PaneId),
    MoveUp,
    MoveDown,
    Delete,
}

impl Slides {
    pub fn slide(&self) -> Option<&Slide> {
        self.deck.slides.get(self.current)
    }

    pub fn current_id(&self) -> Option<SlideId> {
        self.deck.ids().get(self.current).copied()
    }

    /// Any answer of the worker may now change the deck.
    pub fn awaits_capture(&self) -> bool {
        self.capture.is_some()
    }

    /// Whether [`EditSlides::Restore`] can do its work.
    pub fn has_room_for(&self, part: &SlidePart, from: &EditableDeck) -> bool {
        let is_here = from.ids().iter().all(|&id| self.deck.index_of(id).is_some());
        self.deck.slides.len() < Deck::MOST_SLIDES || is_here && !matches!(part, SlidePart::Whole { .. })
    }

    /// Stays on that slide wherever it is now, or else in its place.
    fn stay_on(&mut self, id: Option<SlideId>) {
        let count = self.deck.slides.len();
        self.current = id.and_then(|id| self.deck.index_of(id)).unwrap_or(self.current.min(count.saturating_sub(1)));
        self.is_playing &= count > 0;
    }

    fn take_from(&mut self, index: usize, part: SlidePart) {
        self.taken = Some((part, Shared::new(self.deck.only(index))));
    }
}

impl State {
    pub(in crate::state) fn edit_slides(&mut self, change: EditSlides) {
        let view = |slides: &Slides| slides.slide().filter(|_| slides.is_playing).map(|slide| slide.view.clone());
        let is_edit = matches!(change, EditSlides::Follow(_) | EditSlides::Change(..) | EditSlides::Restore(..));
        let played = view(&self.slides);
        match change {
            EditSlides::Open(deck, origin) => self.open_deck(deck, origin),
            EditSlides::Follow(saved) => self.follow_deck(saved),
            EditSlides::Rename(title) => self.own_deck().rename(title),
            EditSlides::Capture(_) if self.document.is_too_large() => {
                let text = "This is too large for a slide. Edit from here, under Export, makes a program of the stage on show.";
                self.notice = Some(Notice::warning(text));
            }
            EditSlides::Capture(capture) => self.slides.capture = Some(capture),
            EditSlides::Change(id, change) => {
                if let Some(index) = self.slides.deck.index_of(id) {
                    self.change_slide(index, change);
                }
            }
            EditSlides::Restore(part, from) => self.restore_slide(part, &from),
            EditSlides::Show(index) => self.show_slide(index),
            EditSlides::Play(index) if index < self.slides.deck.slides.len() => self.play(index),
            EditSlides::Play(_) => {}
        }
        // A slide's words must not stand over the view of another.
        if is_edit && self.slides.is_playing && view(&self.slides) != played {
            self.show_slide(self.slides.current);
        }
    }

    fn change_slide(&mut self, index: usize, change: SlideChange) {
        let current = self.slides.current_id();
        match change {
            SlideChange::Title(title) => self.own_deck().slide_mut(index).title = title,
            SlideChange::Notes(notes) => self.own_deck().slide_mut(index).notes = notes,
            SlideChange::AskFirst(asks_first) => self.own_deck().slide_mut(index).asks_first = asks_first,
            SlideChange::SwitchPane(pane) => {
                let view = &mut self.own_deck().slide_mut(index).view;
                let mut layout = Layout::from_json(view.layout.take());
                layout.switch_pane(pane);
                view.layout = layout.to_json();
                if self.presentation.is_on && !self.slides.is_playing {
                    self.show_slide(index);
                }
            }
            SlideChange::MoveUp if index > 0 => self.own_deck().swap(index - 1, index),
            SlideChange::MoveDown if index + 1 < self.slides.deck.slides.len() => {
                self.own_deck().swap(index, index + 1)
            }
            SlideChange::MoveUp | SlideChange::MoveDown => {}
            SlideChange::Delete => {
                self.slides.take_from(index, SlidePart::Whole { after: self.slides.deck.ids()[..index].to_vec() });
                self.own_deck().remove(index);
            }
        }
        self.slides.stay_on(current);
    }

    fn insert_slide(&mut self, index: usize, slide: Slide, id: Option<SlideId>) {
        let count = self.slides.deck.slides.len();
        if count >= Deck::MOST_SLIDES {
            self.notice = Some(Notice::warning(format!("A deck has a limit of {} slides.", Deck::MOST_SLIDES)));
            return;
        }
        self.slides.current = index.min(count);
        self.own_deck().insert(index.min(count), slide, id);
    }

    fn replace_view(&mut self, index: usize, view: Link) {
        if self.slides.deck.slides[index].view != view {
            self.slides.take_from(index, SlidePart::View);
            self.own_deck().slide_mut(index).view = view;
        }
    }

    /// What makes way is taken in its turn. A slide that has since gone comes back whole.
    fn restore_slide(&mut self, part: SlidePart, from: &EditableDeck) {
        let Some((&id, slide)) = from.ids().first().zip(from.slides.first().cloned()) else { return };
        let deck = &self.slides.deck;
        match (part, deck.index_of(id)) {
            (SlidePart::Whole { after }, _) => {
                let nearest = after.iter().rev().find_map(|&before| deck.index_of(before));
                self.insert_slide(nearest.map_or(0, |index| index + 1), slide, Some(id));
            }
            (_, None) => self.insert_slide(usize::MAX, slide, Some(id)),
            (SlidePart::View, Some(index)) => {
                self.replace_view(index, slide.view);
                self.slides.current = index;
            }
            (SlidePart::Notes, Some(index)) => {
                if !slide.notes.contains(deck.slides[index].notes.trim()) {
                    self.slides.take_from(index, SlidePart::Notes);
                }
                self.own_deck().slide_mut(index).notes = slide.notes;
                self.slides.current = index;
            }
        }
    }

    fn open_deck(&mut self, deck: Shared<EditableDeck>, origin: Origin) {
        self.leave_linked_deck();
        self.slides = Slides { deck, origin, saved: self.slides.saved.clone(), ..Slides::default() };
        self.notice = None;
    }

    fn follow_deck(&mut self, saved: SavedDeck) {
        let current = self.slides.current_id();
        self.slides.deck = saved.deck;
        self.slides.origin = Origin::Own(Some(saved.version));
        self.slides.stay_on(current);
    }

    /// False if the fragment holds no deck that can be played.
    pub(in crate::state) fn open_deck_fragment(&mut self, fragment: &str) -> bool {
        match Deck::from_fragment(fragment) {
            Some(Ok(deck)) if !deck.slides.is_empty() => {
                // A reload stays on its slide.
                let index = if deck == **self.slides.deck { self.slides.current } else { 0 };
                self.open_deck(Shared::new(deck.into()), Origin::Link);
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

    fn own_deck(&mut self) -> &mut EditableDeck {
        self.leave_linked_deck();
        if !matches!(self.slides.origin, Origin::Own(_)) {
            self.slides.origin = Origin::Own(None);
        }
        self.slides.has_unsaved_changes = true;
        self.slides.deck.make_mut()
    }

    /// The deck's link leaves the address bar, where a reload would bring it back.
    pub(in crate::state) fn leave_linked_deck(&mut self) {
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
    pub(in crate::state) fn advance_slide(&mut self, is_forward: bool) {
        if let Some(index) = self.slides.current.checked_add_signed(if is_forward { 1 } else { -1 }) {
            self.show_slide(index);
            self.slides.asks_in.take_if(|_| !is_forward);
        }
    }

    fn show_slide(&mut self, index: usize) {
        let Some(Slide { view, asks_first, .. }) = self.slides.deck.slides.get(index).cloned() else { return };
        let is_linked = self.slides.origin == Origin::Link && self.document.origin == Origin::Link;
        let title = Some(self.slides.deck.title.as_str()).filter(|title| !title.is_empty()).unwrap_or("From a slide");
        let origin = if is_linked { Origin::Link } else { Origin::Provided };
        let mut document = Document::new(title, view.program, origin).with_pinned(view.pinned);
        // A slide that was made from the draft on show leaves the teacher in that draft.
        if matches!(self.document.origin, Origin::Own(_))
            && *self.document.program == *document.program
            && self.document.pinned.as_deref() == document.pinned.as_deref()
        {
            document = Document { program: document.program, ..self.document.clone() };
        }
        let loses_edit = self.is_embedded && self.document.has_unsaved_changes && !document.has_unsaved_changes;
        let back = loses_edit.then(|| Action::Edit(Edit::Open(self.document.clone(), self.bookmark.clone())));
        let panel = self.panel.take().filter(|panel| *panel == Panel::Slides);
        self.open(document, view.bookmark);
        self.show_any_race();
        self.layout = Layout::from_json(view.layout);
        self.panel = panel;
        self.caret_request = None;
        self.layout.set_beside_lesson(self.tutorial.page.is_some());
        self.notice = view.warning.map(Notice::warning);
        if let Some(back) = back {
            self.notice = Some(Notice::warning("This frame keeps no drafts.").offering("Back to your edit", back));
        }
        self.slides.current = index;
        self.slides.asks_in = (asks_first && self.slides.is_playing).then_some(self.opening);
    }

    /// Does what had to wait for the worker.
    pub(in crate::state) fn catch_up_slides(&mut self) {
        if self.shows_this_document() && self.slides.asks_in.take() == Some(self.opening) && self.text_stage().is_none()
        {
            self.ask(self.position.clone());
        }
        let Some(capture) = self.slides.capture.filter(|_| !self.awaits_bookmark()) else { return };
        self.slides.capture = None;
        match capture {
            Capture::NewSlide => {
                let mut slide = Slide::default();
                slide.title = self.name_of_view();
                slide.view = self.link();
                self.insert_slide(self.slides.current + 1, slide, None);
            }
            Capture::Replace(id) => {
                if let Some(index) = self.slides.deck.index_of(id) {
                    self.notice = Some(Notice::info("The slide has this view already."));
                    self.replace_view(index, self.link());
                }
            }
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
