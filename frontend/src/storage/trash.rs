//! Whatever was deleted or replaced, and can still be restored.

use super::{Draft, KeyValueStore, Record, SavedDeck, SavedLesson, Storage, Version};
use crate::state::SlideId;
use serde::{Deserialize, Serialize};

pub const TRASH_DAYS: u64 = 30;
const TRASH_MILLISECONDS: u64 = TRASH_DAYS * 24 * 60 * 60 * 1000;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Trashed {
    pub id: u64,
    /// When it was deleted or replaced.
    pub saved_at: u64,
    pub item: Item,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Item {
    Draft(Draft),
    /// A draft as it was before most of its text was replaced.
    EarlierText(Draft),
    Deck(SavedDeck),
    /// Deleted, or as it was before most of its text was replaced.
    Lesson(SavedLesson),
    /// `from` has the deck's id and title, and only that slide.
    Slide {
        part: SlidePart,
        from: SavedDeck,
    },
}

/// What a slide lost.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum SlidePart {
    /// All of it. `after` has the slides that came before it.
    Whole {
        after: Vec<SlideId>,
    },
    View,
    Notes,
}

impl Record for Trashed {
    const PREFIX: &str = "toyground.trash.";

    fn version(&self) -> Version {
        Version { id: self.id, saved_at: self.saved_at }
    }

    fn set_version(&mut self, version: Version) {
        self.id = version.id;
        self.saved_at = version.saved_at;
    }
}

impl<S: KeyValueStore> Storage<S> {
    /// Gives the id to restore it by.
    pub fn trash(&mut self, item: Item, now: u64) -> u64 {
        let mut trashed = Trashed { id: now, saved_at: now, item };
        self.add(&mut trashed);
        trashed.id
    }

    /// An earlier text stays, since nobody chose to delete it.
    pub fn drop_old_trash(&mut self, now: u64) {
        for id in self.ids(Trashed::PREFIX) {
            let is_old = now.saturating_sub(id) > TRASH_MILLISECONDS;
            if is_old && self.get::<Trashed>(id).is_some_and(|it| !matches!(it.item, Item::EarlierText(_))) {
                self.remove::<Trashed>(id);
            }
        }
    }

    /// When storage is full, the oldest trash gives way, but only if that makes room enough.
    pub(super) fn write_in_place_of_trash(&mut self, key: &str, text: &str) -> bool {
        let size_at = |key: &str| self.lasting.get(key).map_or(0, |stored| size(key, &stored));
        let mut wanted = size(key, text).saturating_sub(size_at(key));
        let mut oldest = Vec::new();
        for key in self.ids(Trashed::PREFIX).into_iter().map(Trashed::key) {
            if wanted == 0 {
                break;
            }
            wanted = wanted.saturating_sub(size_at(&key));
            oldest.push(key);
        }
        if wanted > 0 {
            return false;
        }
        for old in oldest {
            self.lasting.remove(&old);
            self.has_made_room = true;
            if self.lasting.set(key, text) {
                return true;
            }
        }
        false
    }
}

/// As a browser's quota counts it.
fn size(key: &str, text: &str) -> usize {
    key.len() + text.encode_utf16().count()
}
