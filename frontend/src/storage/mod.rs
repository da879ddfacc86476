//! What the browser keeps between visits, as `docs/page.md` describes it.
//!
//! Each draft has a key of its own, and a tab overwrites only the version that it last saw. So neither a link nor a
//! second tab can destroy typed text.

mod decks;
mod progress;
mod records;
#[cfg(test)]
mod tests;

pub use decks::SavedDeck;
pub use progress::Progress;
pub use records::{Draft, DraftVersion};

use crate::state::{Document, Layout, Origin, Theme};
use records::{TabRecord, decode, encode};
use toyground_core::playground::Bookmark;

const DRAFT_PREFIX: &str = "toyground.draft.";
const THEME_KEY: &str = "toyground.theme";
const TAB_KEY: &str = "toyground.tab";

/// `localStorage` or `sessionStorage`.
pub trait Shelf {
    fn keys(&self) -> Vec<String>;
    fn get(&self, key: &str) -> Option<String>;
    /// False if the shelf is blocked or full.
    fn set(&mut self, key: &str, value: &str) -> bool;
    fn remove(&mut self, key: &str);
}

pub struct Storage<S> {
    lasting: S,
    of_this_tab: S,
    /// Drafts that the browser refused. They last as long as the page.
    refused: Vec<Draft>,
    refused_decks: Vec<SavedDeck>,
}

impl<S: Shelf> Storage<S> {
    pub fn new(lasting: S, of_this_tab: S) -> Self {
        Storage { lasting, of_this_tab, refused: Vec::new(), refused_decks: Vec::new() }
    }

    /// The newest first.
    pub fn drafts(&self) -> Vec<Draft> {
        let stored = self.lasting.keys().into_iter().filter_map(|key| key.strip_prefix(DRAFT_PREFIX)?.parse().ok());
        let mut ids: Vec<u64> = stored.chain(self.refused.iter().map(|draft| draft.id)).collect();
        ids.sort_unstable();
        ids.dedup();
        let mut drafts: Vec<_> = ids.into_iter().filter_map(|id| self.draft(id)).collect();
        drafts.sort_by_key(|draft| std::cmp::Reverse(draft.saved_at));
        drafts
    }

    fn draft(&self, id: u64) -> Option<Draft> {
        let refused = self.refused.iter().find(|draft| draft.id == id).cloned();
        refused.or_else(|| decode(&self.lasting.get(&draft_key(id))?))
    }

    /// Saves the visitor's own work, and notes in `document` which draft holds it. `now` is in milliseconds.
    pub fn keep(&mut self, document: &mut Document, now: u64) {
        let Origin::Own(seen) = document.origin else { return };
        // Clearing the editor leaves the draft as it was.
        if document.program.source.trim().is_empty() {
            return;
        }
        let (id, saved_at) = match seen.filter(|seen| !self.is_overwritten(*seen)) {
            Some(seen) => (seen.id, now.max(seen.saved_at + 1)),
            None => ((now..).find(|&id| self.draft(id).is_none()).unwrap_or(now), now),
        };
        let draft = Draft { id, saved_at, title: document.title.clone(), program: (*document.program).clone() };
        document.origin = Origin::Own(Some(draft.version()));
        document.has_unsaved_changes = false;
        self.put(draft);
    }

    /// Another tab has since saved something else as that draft.
    pub fn is_overwritten(&self, seen: DraftVersion) -> bool {
        self.draft(seen.id).is_some_and(|draft| draft.version() != seen)
    }

    pub fn put(&mut self, draft: Draft) {
        self.refused.retain(|refused| refused.id != draft.id);
        if !self.lasting.set(&draft_key(draft.id), &encode(&draft)) {
            self.refused.push(draft);
        }
    }

    pub fn delete(&mut self, draft: &Draft) {
        self.refused.retain(|refused| refused.id != draft.id);
        self.lasting.remove(&draft_key(draft.id));
    }

    pub fn has_refused_drafts(&self) -> bool {
        !self.refused.is_empty()
    }

    /// Remembers what this tab shows, for a reload. An untouched link is left out: the address bar holds it.
    pub fn remember_tab(&mut self, document: &Document, bookmark: &Bookmark, layout: &Layout) {
        if document.origin == Origin::Link {
            return;
        }
        if !self.of_this_tab.set(TAB_KEY, &encode(&TabRecord::new(document, bookmark, layout))) {
            // An older record would hide the newer draft.
            self.of_this_tab.remove(TAB_KEY);
        }
    }

    /// What this tab showed before a reload, or else the newest draft.
    pub fn resume(&self) -> Option<(Document, Bookmark, Layout)> {
        let tab = self.of_this_tab.get(TAB_KEY).and_then(|text| decode(&text)).map(TabRecord::open);
        tab.or_else(|| Some((self.drafts().first()?.open(), Bookmark::default(), Layout::default())))
    }

    pub fn theme(&self) -> Option<Theme> {
        serde_json::from_value(serde_json::from_str(&self.lasting.get(THEME_KEY)?).ok()?).ok()
    }

    pub fn set_theme(&mut self, theme: Theme) {
        self.lasting.set(THEME_KEY, &serde_json::json!(theme).to_string());
    }
}

fn draft_key(id: u64) -> String {
    format!("{DRAFT_PREFIX}{id}")
}
