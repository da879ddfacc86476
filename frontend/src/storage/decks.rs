//! The visitor's decks, and where this tab stands in a lecture. As with drafts, each deck has a key of its own, and a
//! tab overwrites only the version that it last saw.

use super::records::{decode, encode};
use super::{DraftVersion, Shelf, Storage};
use crate::shared::Shared;
use crate::state::{Action, EditSlides, Origin, Present, Slides, State};
use serde_json::{Value, json};
use toyground_core::playground::Deck;

const DECK_PREFIX: &str = "toyground.deck.";
const LECTURE_KEY: &str = "toyground.lecture";

#[derive(Clone, Debug, PartialEq)]
pub struct SavedDeck {
    pub version: DraftVersion,
    pub deck: Shared<Deck>,
}

impl SavedDeck {
    pub fn open(&self) -> Action {
        Action::Slides(EditSlides::Open(self.deck.clone(), Origin::Own(Some(self.version))))
    }

    fn read(mut record: Value) -> Option<SavedDeck> {
        let version = DraftVersion { id: record["id"].as_u64()?, saved_at: record["saved_at"].as_u64()? };
        Some(SavedDeck { version, deck: Shared::new(Deck::from_value(record.get_mut("deck")?.take()).ok()?) })
    }
}

impl<S: Shelf> Storage<S> {
    /// The newest first.
    pub fn decks(&self) -> Vec<SavedDeck> {
        let stored = self.lasting.keys().into_iter().filter_map(|key| key.strip_prefix(DECK_PREFIX)?.parse().ok());
        let mut decks: Vec<SavedDeck> = Vec::new();
        for deck in stored.chain(self.refused_decks.iter().map(|it| it.version.id)).filter_map(|id| self.deck(id)) {
            if decks.iter().all(|other| other.version != deck.version) {
                decks.insert(decks.partition_point(|other| other.version.saved_at > deck.version.saved_at), deck);
            }
        }
        decks
    }

    fn deck(&self, id: u64) -> Option<SavedDeck> {
        let refused = self.refused_decks.iter().find(|deck| deck.version.id == id).cloned();
        refused.or_else(|| SavedDeck::read(decode(&self.lasting.get(&deck_key(id))?)?))
    }

    /// Saves the visitor's own deck, and notes in `slides` which version that is. `now` is in milliseconds.
    pub fn keep_deck(&mut self, slides: &mut Slides, now: u64) {
        let Origin::Own(seen) = slides.origin else { return };
        let version = match seen.filter(|seen| self.deck(seen.id).is_none_or(|deck| deck.version == *seen)) {
            Some(seen) => DraftVersion { id: seen.id, saved_at: now.max(seen.saved_at + 1) },
            None => DraftVersion { id: (now..).find(|&id| self.deck(id).is_none()).unwrap_or(now), saved_at: now },
        };
        (slides.origin, slides.has_unsaved_changes) = (Origin::Own(Some(version)), false);
        match slides.deck.slides.is_empty() {
            true => self.delete_deck(version.id),
            false => self.put_deck(SavedDeck { version, deck: slides.deck.clone() }),
        }
    }

    pub fn put_deck(&mut self, saved: SavedDeck) {
        let DraftVersion { id, saved_at } = saved.version;
        self.refused_decks.retain(|refused| refused.version.id != id);
        let record = json!({ "id": id, "saved_at": saved_at, "deck": saved.deck.to_value() });
        if !self.lasting.set(&deck_key(id), &encode(&record)) {
            self.refused_decks.push(saved);
        }
    }

    pub fn delete_deck(&mut self, id: u64) {
        self.refused_decks.retain(|refused| refused.version.id != id);
        self.lasting.remove(&deck_key(id));
    }

    pub fn has_refused_decks(&self) -> bool {
        !self.refused_decks.is_empty()
    }

    /// Remembers, for a reload, the deck that is open and whether it is being presented.
    pub fn remember_lecture(&mut self, State { slides, presentation, .. }: &State) {
        let deck = match slides.origin {
            Origin::Own(Some(version)) if !self.has_refused_decks() => json!(version.id),
            _ => slides.deck.to_value(),
        };
        let record = json!({
            "deck": deck,
            "slide": slides.current,
            "playing": slides.is_playing,
            "presenting": presentation.is_on,
            "size": presentation.size,
        });
        if !self.of_this_tab.set(LECTURE_KEY, &encode(&record)) {
            self.of_this_tab.remove(LECTURE_KEY);
        }
    }

    /// Returns to what this tab had before a reload, or else opens the newest deck.
    pub fn resume_lecture(&self, state: &mut State) {
        let record: Value = self.of_this_tab.get(LECTURE_KEY).and_then(|text| decode(&text)).unwrap_or_default();
        let open = match &record["deck"] {
            Value::Null => self.decks().first().map(SavedDeck::open),
            Value::Number(id) => id.as_u64().and_then(|id| self.deck(id)).map(|deck| deck.open()),
            deck => Deck::from_value(deck.clone())
                .ok()
                .map(|deck| Action::Slides(EditSlides::Open(Shared::new(deck), Origin::Provided))),
        };
        let number = |name: &str| record[name].as_u64().map(|number| number as usize);
        let size = number("size").map(|size| Action::Present(Present::SetSize(size)));
        for action in open.into_iter().chain(size) {
            state.apply(action);
        }
        let count = state.slides.deck.slides.len();
        state.slides.current = number("slide").unwrap_or(usize::MAX).min(count.saturating_sub(1));
        state.slides.is_playing = record["playing"] == true && count > 0;
        state.presentation.is_on = record["presenting"] == true;
        // The tab's own record may stand just before the answer, with no question to lead there.
        let asks = state.slides.is_playing && state.slides.slide().is_some_and(|slide| slide.asks_first);
        if asks && state.document.origin == Origin::Provided {
            state.apply(Action::Slides(EditSlides::Show(state.slides.current)));
        }
    }
}

fn deck_key(id: u64) -> String {
    format!("{DECK_PREFIX}{id}")
}
