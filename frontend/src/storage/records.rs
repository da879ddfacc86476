//! The stored formats. Whatever an earlier release wrote must keep opening; a record of a later one is left alone.

use crate::state::{Document, Layout, Origin};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use toyground_core::playground::{Bookmark, Program};

#[derive(Serialize, Deserialize)]
enum Versioned<T> {
    #[serde(rename = "v1")]
    V1(T),
}

/// Both ways lead through a `Value`, as links do. Serde would otherwise make each type's code once more, for text.
pub fn encode<T: Serialize>(record: &T) -> String {
    serde_json::to_value(Versioned::V1(record)).unwrap_or_default().to_string()
}

pub fn decode<T: DeserializeOwned>(text: &str) -> Option<T> {
    serde_json::from_value(serde_json::from_str(text).ok()?).ok().map(|Versioned::V1(record)| record)
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Draft {
    pub id: u64,
    /// Milliseconds since 1970.
    pub saved_at: u64,
    pub title: String,
    pub program: Program,
}

/// One draft, as it was saved at one time.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct DraftVersion {
    pub id: u64,
    pub saved_at: u64,
}

impl Draft {
    pub fn version(&self) -> DraftVersion {
        DraftVersion { id: self.id, saved_at: self.saved_at }
    }

    pub fn open(&self) -> Document {
        Document::new(&self.title, self.program.clone(), Origin::Own(Some(self.version())))
    }
}

#[derive(Serialize, Deserialize)]
pub struct TabRecord {
    title: String,
    program: Program,
    draft: Option<DraftVersion>,
    bookmark: Bookmark,
    layout: Value,
}

impl TabRecord {
    pub fn new(document: &Document, bookmark: &Bookmark, layout: &Layout) -> Self {
        TabRecord {
            title: document.title.clone(),
            program: (*document.program).clone(),
            draft: if let Origin::Own(draft) = document.origin { draft } else { None },
            bookmark: bookmark.clone(),
            layout: layout.to_json(),
        }
    }

    pub fn open(self) -> (Document, Bookmark, Layout) {
        let origin = if self.draft.is_some() { Origin::Own(self.draft) } else { Origin::Provided };
        (Document::new(self.title, self.program, origin), self.bookmark, Layout::from_json(self.layout))
    }
}
