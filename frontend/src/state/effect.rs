//! What the reducer cannot do itself, and hands to the code around it.

use crate::files::Opened;

#[derive(Clone, Debug, PartialEq)]
pub enum Effect {
    /// The tab does these.
    Storage(StorageEffect),
    /// The root component does these.
    Browser(BrowserEffect),
}

#[derive(Clone, Debug, PartialEq)]
pub enum StorageEffect {
    OpenFile(Opened),
    /// Moves the draft with this id to the trash.
    DeleteDraft(u64),
    DeleteDeck(u64),
    /// Keeps a new lesson with this text, and opens it to be edited.
    StartLesson(String),
    /// The whole text of the lesson that is being written.
    SaveLesson(String),
    DeleteLesson(u64),
    /// Takes the item with this id out of the trash.
    Restore(u64),
    /// Deletes these items of the trash for good.
    Purge(Vec<u64>),
}

#[derive(Clone, Debug, PartialEq)]
pub enum BrowserEffect {
    /// Copies the address with this fragment, which the address bar shows too.
    Share(String),
    /// These two leave the address bar alone.
    SharePart(String),
    ShareDeck(String),
    Copy {
        what: &'static str,
        text: String,
    },
    Download {
        name: String,
        text: String,
    },
    BackUp,
}
