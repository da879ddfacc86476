//! How far the learner has come in the tutorial.

use super::records::{decode, encode};
use super::{KeyValueStore, Storage};
use serde::{Deserialize, Serialize};

const KEY: &str = "toyground.tutorial";
/// A backup may name anything, and must not fill the storage with it.
const MOST_SOLVED: usize = 2_000;
const LONGEST_KEY: usize = 300;

/// Lessons go by keys, mostly their slugs, so that new ones can come between them.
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
        for key in other.solved.into_iter().filter(|key| key.len() <= LONGEST_KEY) {
            if self.solved.len() < MOST_SOLVED && !self.solved.contains(&key) {
                self.solved.push(key);
            }
        }
        if self.last.is_empty() && other.last.len() <= LONGEST_KEY {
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
