//! What the browser keeps between visits, as `docs/page.md` describes it.
//!
//! Each draft, deck, lesson and item in the trash has a key of its own, and a tab overwrites only the version that it last saw.
//! So neither a link nor a second tab can destroy typed text.

mod backup;
mod lecture;
mod lessons;
#[cfg(test)]
pub mod memory;
mod progress;
mod records;
mod tab;
#[cfg(test)]
mod tests;
mod timings;
mod trash;

pub use backup::{Backup, Merged};
pub use lessons::SavedLesson;
pub use progress::Progress;
pub use records::{Draft, Record, SavedDeck, Version};
pub use tab::TabRecord;
pub use trash::{Item, SlidePart, TRASH_DAYS, Trashed};

use crate::state::Theme;
use records::{decode, encode};
use std::collections::{BTreeMap, BTreeSet};
use toyground_core::playground::SharedSort;

const THEME_KEY: &str = "toyground.theme";

/// `localStorage` or `sessionStorage`.
pub trait KeyValueStore {
    fn keys(&self) -> Vec<String>;
    fn get(&self, key: &str) -> Option<String>;
    /// False if the shelf is blocked or full.
    fn set(&mut self, key: &str, value: &str) -> bool;
    fn remove(&mut self, key: &str);
}

pub struct Storage<S> {
    lasting: S,
    of_this_tab: S,
    /// The records that the browser refused, by key. They last as long as the page.
    refused: BTreeMap<String, String>,
    last_id: u64,
    /// Some of the trash was given up for room, and the visitor has not been told yet.
    pub has_made_room: bool,
}

impl<S: KeyValueStore> Storage<S> {
    pub fn new(lasting: S, of_this_tab: S) -> Self {
        Storage { lasting, of_this_tab, refused: BTreeMap::new(), last_id: 0, has_made_room: false }
    }

    /// The newest first.
    pub fn list<R: Record>(&self) -> Vec<R> {
        let mut records: Vec<R> = self.ids(R::PREFIX).into_iter().rev().filter_map(|id| self.get(id)).collect();
        records.shared_sort_by_key(|record| std::cmp::Reverse(record.version().saved_at));
        records
    }

    /// A deck with neither a title nor a slide is stored for the tabs that have it open, but is not worth listing.
    pub fn decks(&self) -> Vec<SavedDeck> {
        let mut decks = self.list::<SavedDeck>();
        decks.retain(|saved| !saved.deck.is_blank());
        decks
    }

    fn ids(&self, prefix: &str) -> BTreeSet<u64> {
        let stored = self.lasting.keys();
        stored.iter().chain(self.refused.keys()).filter_map(|key| key.strip_prefix(prefix)?.parse().ok()).collect()
    }

    pub fn get<R: Record>(&self, id: u64) -> Option<R> {
        decode(&self.text(&R::key(id))?)
    }

    fn text(&self, key: &str) -> Option<String> {
        self.refused.get(key).cloned().or_else(|| self.lasting.get(key))
    }

    /// Saves the next version of a record, or a new record if another tab has overwritten this one.
    /// `now` is in milliseconds.
    pub fn update<R: Record>(&mut self, record: &mut R, now: u64) {
        let seen = record.version();
        if self.is_overwritten::<R>(seen) {
            return self.fork(record, now);
        }
        record.set_version(Version { id: seen.id, saved_at: now.max(seen.saved_at.saturating_add(1)) });
        if !self.write(&R::key(seen.id), &encode(record)) {
            // It keeps the version that is stored, which is the one that tells whether another tab has written since.
            record.set_version(seen);
            self.refused.insert(R::key(seen.id), encode(record));
        }
    }

    /// Gives the record a new id, and leaves the old one to the other tab.
    pub fn fork<R: Record>(&mut self, record: &mut R, saved_at: u64) {
        self.refused.remove(&R::key(record.version().id));
        record.set_version(Version::new(saved_at));
        self.add(record);
    }

    /// Overwrites nothing: if the record's id is taken, it gets another.
    pub fn add<R: Record>(&mut self, record: &mut R) {
        let key = self.give_free_id(record);
        let text = encode(record);
        if !self.write(&key, &text) {
            self.refused.insert(key, text);
        }
    }

    fn give_free_id<R: Record>(&mut self, record: &mut R) -> String {
        let mut version = record.version();
        while self.text(&R::key(version.id)).is_some() {
            self.last_id = self.last_id.max(version.saved_at) + 1;
            version.id = self.last_id;
        }
        record.set_version(version);
        R::key(version.id)
    }

    fn write(&mut self, key: &str, text: &str) -> bool {
        let is_written = self.lasting.set(key, text) || self.write_in_place_of_trash(key, text);
        if is_written {
            self.refused.remove(key);
        }
        is_written
    }

    pub fn remove<R: Record>(&mut self, id: u64) {
        self.refused.remove(&R::key(id));
        self.lasting.remove(&R::key(id));
    }

    /// The stored record is no longer the one that was seen.
    pub fn is_overwritten<R: Record>(&self, seen: Version) -> bool {
        let stored = self.lasting.get(&R::key(seen.id));
        stored.is_some_and(|text| decode(&text) != Some(seen))
    }

    pub fn is_refused<R: Record>(&self, id: u64) -> bool {
        self.refused.contains_key(&R::key(id))
    }

    pub fn has_refused<R: Record>(&self) -> bool {
        self.refused.keys().any(|key| key.starts_with(R::PREFIX))
    }

    /// Writes one of this tab's own records.
    fn remember(&mut self, key: &str, text: &str) {
        if !self.of_this_tab.set(key, text) {
            // An older record would hide the newer work.
            self.of_this_tab.remove(key);
        }
    }

    pub fn theme(&self) -> Option<Theme> {
        serde_json::from_str(&self.lasting.get(THEME_KEY)?).ok()
    }

    pub fn set_theme(&mut self, theme: Theme) {
        self.lasting.set(THEME_KEY, &serde_json::json!(theme).to_string());
    }
}
