//! A deck whose slides have identities, so that an edit or an undo finds its slide wherever that has moved.

use serde::{Deserialize, Serialize};
use std::ops::Deref;
use toyground_core::playground::{Deck, Slide};

/// Unique within its deck, and never used again. Links and files of slides have no ids.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct SlideId(pub u32);

#[derive(Clone, Debug, Default, PartialEq)]
pub struct EditableDeck {
    deck: Deck,
    /// One for each slide, in the same order.
    ids: Vec<SlideId>,
    last_id: SlideId,
}

impl Deref for EditableDeck {
    type Target = Deck;

    fn deref(&self) -> &Deck {
        &self.deck
    }
}

/// Numbers the slides by their places, so two tabs that read one deck agree.
impl From<Deck> for EditableDeck {
    fn from(deck: Deck) -> Self {
        let count = deck.slides.len() as u32;
        EditableDeck { deck, ids: (1..=count).map(SlideId).collect(), last_id: SlideId(count) }
    }
}

impl EditableDeck {
    /// Ids that do not fit the slides are replaced.
    pub fn with_ids(deck: Deck, ids: Vec<SlideId>, last_id: SlideId) -> Self {
        let is_valid = |(index, id): (usize, &SlideId)| *id <= last_id && !ids[..index].contains(id);
        let fits = ids.len() == deck.slides.len() && ids.iter().enumerate().all(is_valid) && last_id.0 < u32::MAX / 2;
        if fits { EditableDeck { deck, ids, last_id } } else { deck.into() }
    }

    pub fn ids(&self) -> &[SlideId] {
        &self.ids
    }

    pub fn last_id(&self) -> SlideId {
        self.last_id
    }

    pub fn name(&self) -> &str {
        if self.title.is_empty() { "Untitled deck" } else { &self.title }
    }

    pub fn is_blank(&self) -> bool {
        self.title.is_empty() && self.slides.is_empty()
    }

    pub fn index_of(&self, id: SlideId) -> Option<usize> {
        self.ids.iter().position(|&other| other == id)
    }

    pub fn slide(&self, id: SlideId) -> Option<&Slide> {
        self.deck.slides.get(self.index_of(id)?)
    }

    /// This deck with no other slide than that one.
    pub fn only(&self, index: usize) -> EditableDeck {
        let mut only = EditableDeck { last_id: self.last_id, ..EditableDeck::default() };
        only.deck.title = self.title.clone();
        only.insert(0, self.slides[index].clone(), Some(self.ids[index]));
        only
    }

    pub fn rename(&mut self, title: String) {
        self.deck.title = title;
    }

    pub fn slide_mut(&mut self, index: usize) -> &mut Slide {
        &mut self.deck.slides[index]
    }

    /// A slide that comes back gets the `id` that it had, unless that is taken.
    pub fn insert(&mut self, index: usize, slide: Slide, id: Option<SlideId>) {
        let id = id.filter(|id| !self.ids.contains(id)).unwrap_or(SlideId(self.last_id.0 + 1));
        self.last_id = self.last_id.max(id);
        self.deck.slides.insert(index, slide);
        self.ids.insert(index, id);
    }

    pub fn remove(&mut self, index: usize) {
        self.deck.slides.remove(index);
        self.ids.remove(index);
    }

    pub fn swap(&mut self, index: usize, other: usize) {
        self.deck.slides.swap(index, other);
        self.ids.swap(index, other);
    }
}
