//! The stored forms of drafts and decks. Whatever an earlier release wrote must keep opening; a record of a later one is
//! left alone.

use crate::shared::Shared;
use crate::state::{Action, Document, EditSlides, EditableDeck, Origin, SlideId};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use toyground_core::playground::{Deck, LinkError, Program};

#[derive(Serialize, Deserialize)]
enum Versioned<T> {
    #[serde(rename = "v1")]
    V1(T),
}

pub fn encode<T: Serialize>(record: &T) -> String {
    serde_json::to_string(&Versioned::V1(record)).unwrap_or_default()
}

pub fn decode<T: DeserializeOwned>(text: &str) -> Option<T> {
    serde_json::from_str(text).ok().map(|Versioned::V1(record)| record)
}

/// What is stored under a key of its own.
pub trait Record: Serialize + DeserializeOwned {
    const PREFIX: &str;

    fn version(&self) -> Version;
    fn set_version(&mut self, version: Version);

    fn key(id: u64) -> String {
        format!("{}{id}", Self::PREFIX)
    }
}

/// One record, as it was saved at one time.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Version {
    pub id: u64,
    /// Milliseconds since 1970.
    pub saved_at: u64,
}

impl Version {
    /// That of a new record, whose id is the time at which it was made.
    pub fn new(now: u64) -> Self {
        Version { id: now, saved_at: now }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Draft {
    pub id: u64,
    pub saved_at: u64,
    pub title: String,
    /// See [`Document::first_title`].
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub renamed_from: Option<String>,
    pub program: Program,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub pinned: Option<Program>,
}

impl Draft {
    pub fn new(document: &Document, Version { id, saved_at }: Version) -> Self {
        let Document { title, renamed_from, .. } = document.clone();
        Draft {
            id,
            saved_at,
            title,
            renamed_from,
            program: (*document.program).clone(),
            pinned: document.pinned_program(),
        }
    }

    pub fn open(&self) -> Document {
        let document = Document::new(&self.title, self.program.clone(), Origin::Own(Some(self.version())));
        Document { renamed_from: self.renamed_from.clone(), ..document.with_pinned(self.pinned.clone()) }
    }

    /// Whether it has the document's program, and its pinned schedule.
    pub fn holds(&self, document: &Document) -> bool {
        self.program == *document.program && self.pinned.as_ref() == document.pinned.as_deref()
    }

    pub fn first_title(&self) -> &str {
        self.renamed_from.as_ref().unwrap_or(&self.title)
    }

    /// Tells it from the draft that it is a copy of.
    pub fn add_to_title(&mut self, suffix: &str) {
        self.renamed_from = Some(self.first_title().into());
        self.title.push_str(suffix);
    }
}

impl Record for Draft {
    const PREFIX: &str = "toyground.draft.";

    fn version(&self) -> Version {
        Version { id: self.id, saved_at: self.saved_at }
    }

    fn set_version(&mut self, version: Version) {
        self.id = version.id;
        self.saved_at = version.saved_at;
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "DeckFields", into = "DeckFields")]
pub struct SavedDeck {
    pub version: Version,
    pub deck: Shared<EditableDeck>,
}

impl SavedDeck {
    pub fn open(&self) -> Action {
        Action::Slides(EditSlides::Open(self.deck.clone(), Origin::Own(Some(self.version))))
    }
}

impl Record for SavedDeck {
    const PREFIX: &str = "toyground.deck.";

    fn version(&self) -> Version {
        self.version
    }

    fn set_version(&mut self, version: Version) {
        self.version = version;
    }
}

#[derive(Serialize, Deserialize)]
struct DeckFields {
    id: u64,
    saved_at: u64,
    deck: Value,
    #[serde(default)]
    slide_ids: Vec<SlideId>,
    #[serde(default)]
    last_slide_id: SlideId,
}

impl From<SavedDeck> for DeckFields {
    fn from(SavedDeck { version, deck }: SavedDeck) -> Self {
        DeckFields {
            id: version.id,
            saved_at: version.saved_at,
            deck: deck.to_value(),
            slide_ids: deck.ids().to_vec(),
            last_slide_id: deck.last_id(),
        }
    }
}

impl TryFrom<DeckFields> for SavedDeck {
    type Error = LinkError;

    fn try_from(fields: DeckFields) -> Result<Self, LinkError> {
        let deck = EditableDeck::with_ids(Deck::from_value(fields.deck)?, fields.slide_ids, fields.last_slide_id);
        Ok(SavedDeck { version: Version { id: fields.id, saved_at: fields.saved_at }, deck: Shared::new(deck) })
    }
}
