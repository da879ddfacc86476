//! Where one tab stands in a lecture, kept for a reload.

use super::records::{decode, encode};
use super::{KeyValueStore, SavedDeck, Storage};
use crate::shared::Shared;
use crate::state::{EditableDeck, Origin, State};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use toyground_core::playground::{Deck, Position};

const KEY: &str = "toyground.lecture";

#[derive(Serialize, Deserialize)]
pub struct LectureRecord {
    /// The id of a saved deck, or a whole deck that is not the visitor's own.
    deck: Value,
    /// The deck as it is in this tab, if the browser refused it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub unsaved: Option<SavedDeck>,
    pub slide: usize,
    pub playing: bool,
    pub presenting: bool,
    pub size: usize,
    #[serde(default)]
    pub predict: bool,
    #[serde(default)]
    pub by_pass: bool,
    /// The step that the audience is to guess.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub question: Option<Position>,
}

impl<S: KeyValueStore> Storage<S> {
    pub fn remember_lecture(&mut self, state: &State) {
        let State { slides, presentation, .. } = state;
        let version = slides.origin.version();
        let refused = version.filter(|version| self.is_refused::<SavedDeck>(version.id));
        let record = LectureRecord {
            deck: version.map_or_else(|| slides.deck.to_value(), |version| version.id.into()),
            unsaved: refused.map(|version| SavedDeck { version, deck: slides.deck.clone() }),
            slide: slides.current,
            playing: slides.is_playing,
            presenting: presentation.is_on,
            size: presentation.size,
            predict: presentation.predicts,
            by_pass: presentation.steps_by_pass,
            question: state.question().or(presentation.interrupted.as_ref()).cloned(),
        };
        self.remember(KEY, &encode(&record));
    }

    pub fn lecture(&self) -> Option<LectureRecord> {
        decode(&self.of_this_tab.get(KEY)?)
    }

    pub fn deck_of(&self, lecture: &LectureRecord) -> Option<(Shared<EditableDeck>, Origin)> {
        let Some(id) = lecture.deck.as_u64() else {
            let deck = Deck::from_value(lecture.deck.clone()).ok()?;
            return Some((Shared::new(deck.into()), Origin::Provided));
        };
        let saved = lecture.unsaved.clone().or_else(|| self.get(id))?;
        Some((saved.deck, Origin::Own(Some(saved.version))))
    }
}
