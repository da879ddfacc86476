//! The lessons that the visitor has opened or written.

use super::{Record, Version};
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SavedLesson {
    pub id: u64,
    pub saved_at: u64,
    /// That of its file.
    pub text: String,
}

impl SavedLesson {
    pub fn new(text: String, Version { id, saved_at }: Version) -> Self {
        SavedLesson { id, saved_at, text }
    }

    pub fn title(&self) -> &str {
        self.text.lines().find_map(|line| line.strip_prefix("# ")).unwrap_or("Untitled")
    }
}

impl Record for SavedLesson {
    const PREFIX: &str = "toyground.lesson.";

    fn version(&self) -> Version {
        Version { id: self.id, saved_at: self.saved_at }
    }

    fn set_version(&mut self, version: Version) {
        self.id = version.id;
        self.saved_at = version.saved_at;
    }
}
