//! What one tab shows, kept for a reload.

use super::records::{decode, encode};
use super::{Draft, KeyValueStore, Storage, Version};
use crate::state::{Document, Layout, Origin, OutputTab, Page, State};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use toyground_core::playground::{Bookmark, Program};

const KEY: &str = "toyground.tab";
const UNKEPT_KEY: &str = "toyground.unkept";

#[derive(Serialize, Deserialize)]
pub struct TabRecord {
    title: String,
    #[serde(default)]
    renamed_from: Option<String>,
    program: Program,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pinned: Option<Program>,
    draft: Option<Version>,
    /// The browser refused the draft, so this is the only copy.
    #[serde(default)]
    unsaved: bool,
    pub bookmark: Bookmark,
    layout: Value,
    /// The fragment that the page itself put in the address bar: a lesson's, or the link that Share made.
    #[serde(default)]
    pub address: String,
    /// The fragment of the tutorial's page on show.
    #[serde(default)]
    lesson: String,
    /// The Output pane is on its Measure tab.
    #[serde(default)]
    pub measures: bool,
    /// That tab shows the race.
    #[serde(default)]
    pub races: bool,
}

impl TabRecord {
    pub fn document(&self) -> Document {
        let origin = if self.draft.is_some() { Origin::Own(self.draft) } else { Origin::Provided };
        let document = Document::new(&self.title, self.program.clone(), origin).with_pinned(self.pinned.clone());
        Document { renamed_from: self.renamed_from.clone(), has_unsaved_changes: self.unsaved, ..document }
    }

    pub fn layout(&self) -> Layout {
        Layout::from_json(self.layout.clone())
    }

    pub fn page(&self) -> Option<Page> {
        Page::of_fragment(&self.lesson)
    }
}

impl<S: KeyValueStore> Storage<S> {
    /// An untouched link is left out: the address bar holds it. So is what would push all else out of storage.
    pub fn remember_tab(&mut self, state: &State, address: &str) {
        let document = &state.document;
        let unkept = if document.is_too_large() { document.title.as_str() } else { "" };
        if unkept != self.unkept_title().unwrap_or_default() {
            self.remember(UNKEPT_KEY, unkept);
        }
        if document.origin == Origin::Link || document.is_too_large() {
            return;
        }
        let draft = document.origin.version();
        let record = TabRecord {
            title: document.title.clone(),
            renamed_from: document.renamed_from.clone(),
            program: (*document.program).clone(),
            pinned: document.pinned_program(),
            draft,
            unsaved: draft.is_some_and(|draft| self.is_refused::<Draft>(draft.id)),
            bookmark: state.bookmark.clone(),
            layout: state.layout.to_json(),
            address: address.into(),
            lesson: state.tutorial.fragment(),
            measures: state.execution.tab.is_of_measure(),
            races: state.execution.tab == OutputTab::Race,
        };
        self.remember(KEY, &encode(&record));
    }

    /// Of what the tab showed last, if that was too large to keep.
    pub fn unkept_title(&self) -> Option<String> {
        self.of_this_tab.get(UNKEPT_KEY).filter(|title| !title.is_empty())
    }

    pub fn tab(&self) -> Option<TabRecord> {
        decode(&self.of_this_tab.get(KEY)?)
    }
}
