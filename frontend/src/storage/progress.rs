//! How far the learner has come in the tutorial.

use super::records::{decode, encode};
use super::{KeyValueStore, Storage};
use crate::state::Page;
use serde::{Deserialize, Serialize};

const KEY: &str = "toyground.tutorial";

/// Lessons go by their slugs, so that new ones can come between them.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Progress {
    pub solved: Vec<String>,
    /// The lesson that was open last, or empty.
    pub last: String,
}

impl Progress {
    /// Gives the number of solved lessons that it gains.
    pub fn merge(&mut self, other: Progress) -> usize {
        let count = self.solved.len();
        // A file may name anything.
        for slug in other.solved.into_iter().filter(|slug| Page::of_slug(slug).is_some()) {
            if !self.solved.contains(&slug) {
                self.solved.push(slug);
            }
        }
        if self.last.is_empty() && Page::of_slug(&other.last).is_some() {
            self.last = other.last;
        }
        self.solved.len() - count
    }
}

impl<S: KeyValueStore> Storage<S> {
    pub fn progress(&self) -> Option<Progress> {
        self.lasting.get(KEY).map(|text| decode(&text).unwrap_or_default())
    }

    /// Adds what other tabs have solved meanwhile. A record that a later release wrote is left alone.
    pub fn keep_progress(&mut self, progress: &mut Progress) {
        let Some(stored) = self.lasting.get(KEY).map_or(Some(Progress::default()), |text| decode(&text)) else {
            return;
        };
        progress.solved.retain(|slug| !stored.solved.contains(slug));
        progress.solved.splice(..0, stored.solved);
        self.lasting.set(KEY, &encode(progress));
    }
}
