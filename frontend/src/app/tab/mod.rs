//! One tab of the browser: the reducer, and all that keeps storage and the address bar in line with its state.
//!
//! It calls no browser API itself, so the tests run it natively, two tabs at a time.

mod address;
mod decks;
mod drafts;
mod earlier_text;
mod lessons;
mod opening;
#[cfg(test)]
mod tests;
mod trash;
mod warnings;

use crate::examples;
use crate::shared::Shared;
use crate::state::{Action, BrowserEffect, Edit, Effect, OutputTab, Page, Panel, State, StorageEffect};
use crate::storage::{Backup, Draft, KeyValueStore, Storage, Trashed};
use address::SharedLink;
use earlier_text::Checkpoints;
use toyground_core::playground::{Bookmark, Language};
use warnings::Refusals;

/// What a tab needs of the browser, apart from storage.
pub trait Browser {
    /// Milliseconds since 1970.
    fn now(&self) -> u64;
    fn fragment(&self) -> String;
    /// Replaces the fragment, with no `hashchange` and no new history entry.
    fn set_fragment(&mut self, fragment: &str);
    /// Adds a history entry with the current address.
    fn push_history(&mut self);
}

pub struct Tab<S, B> {
    pub state: Shared<State>,
    /// Something has been saved that the visitor would miss. Whoever reads this may reset it.
    pub has_saved_work: bool,
    storage: Storage<S>,
    browser: B,
    last_shared: Option<SharedLink>,
    checkpoints: Option<Checkpoints>,
    /// It is shown once the action is done, over any notice that the action gave.
    warning: Option<String>,
}

impl<S: KeyValueStore, B: Browser> Tab<S, B> {
    /// Returns to what the tab had before a reload, or else to the newest work, and then follows the address.
    pub fn load(mut storage: Storage<S>, browser: B, is_embedded: bool) -> Self {
        storage.drop_old_trash(browser.now());
        let (record, unkept) = (storage.tab(), storage.unkept_title());
        let mut state = State::default();
        if let Some(record) = &record {
            state.apply(Edit::Open(record.document(), record.bookmark.clone()));
            state.layout = record.layout();
            if record.measures {
                state.execution.tab = if record.races { OutputTab::Race } else { OutputTab::Measure };
            }
        } else {
            let newest = storage.list::<Draft>().first().map(Draft::open);
            state.apply(Edit::Open(newest.unwrap_or_else(|| examples::first(Language::Toy)), Bookmark::default()));
        }
        state.theme = storage.theme();
        state.is_embedded = is_embedded;
        state.tutorial.progress = storage.progress();
        storage.resume_timings(&mut state);

        let state = Shared::new(state);
        let mut tab =
            Tab { state, has_saved_work: false, storage, browser, last_shared: None, checkpoints: None, warning: None };
        tab.list_lessons();
        tab.resume_lecture();
        let fragment = tab.browser.fragment();
        let is_own_address = record.is_some_and(|record| tab.resume_address(&record, &fragment));
        // Behind a link, the draft was not on show, and this tab has no claim to the text that it had then.
        if !is_own_address && !fragment.is_empty() && !tab.state.document.has_unsaved_changes {
            tab.open_latest_version();
        }
        tab.save_what_was_resumed();
        if !is_own_address {
            tab.apply(Edit::OpenFragment(fragment));
        }
        if let Some(title) = unkept {
            tab.say_what_was_not_kept(&title);
        }
        tab
    }

    /// The browser may have refused it before the reload, and other tabs may have written since.
    fn save_what_was_resumed(&mut self) {
        self.fork_overwritten_draft();
        self.keep_draft();
        self.keep_deck();
        self.remember_tab();
        self.storage.remember_lecture(&self.state);
        self.list();
        self.warn(Refusals::default());
    }

    /// Gives what is left for the browser to do.
    pub fn apply(&mut self, action: impl Into<Action>) -> Option<BrowserEffect> {
        let before = self.state.clone();
        let refusals = self.refusals();
        let effect = match self.reduce(action.into()) {
            Some(Effect::Storage(effect)) => {
                self.perform(effect);
                None
            }
            Some(Effect::Browser(effect)) => Some(effect),
            None => None,
        };
        if let Some(BrowserEffect::Share(fragment)) = &effect {
            self.show_shared_link(fragment);
        }
        self.save_changes_since(&before);
        self.warn(refusals);
        effect
    }

    /// Takes in what other tabs have saved.
    pub fn catch_up(&mut self) {
        let before = self.state.clone();
        let refusals = self.refusals();
        self.fork_overwritten_draft();
        self.follow_deck();
        self.list_lessons();
        self.heed_deletions(&before);
        self.save_changes_since(&before);
        self.list();
        self.warn(refusals);
    }

    pub fn backup(&self) -> Backup {
        self.storage.backup(self.state.tutorial.progress.clone())
    }

    /// Word of another tab's save may come late, so an edit first looks for itself.
    fn reduce(&mut self, action: Action) -> Option<Effect> {
        if self.state.slides.awaits_capture() && !matches!(action, Action::Slides(_)) {
            self.follow_deck();
        }
        match action {
            Action::Edit(Edit::Text(_) | Edit::Rename(_) | Edit::SetPasses { .. } | Edit::SwitchLanguage(_))
            | Action::EditTableGen(_)
            | Action::Race(_) => {
                self.fork_overwritten_draft();
                self.state.make_mut().apply(action)
            }
            Action::Slides(edit) => self.edit_slides(edit),
            Action::Edit(Edit::OpenFragment(fragment)) => self.open_fragment(fragment),
            _ => self.state.make_mut().apply(action),
        }
    }

    fn perform(&mut self, effect: StorageEffect) {
        match effect {
            StorageEffect::OpenFile(opened) => self.open_file(opened),
            StorageEffect::DeleteDraft(id) => self.delete_draft(id),
            StorageEffect::DeleteDeck(id) => self.delete_deck(id),
            StorageEffect::StartLesson(text) => self.start_lesson(text),
            // It comes with every key, and changes no list.
            StorageEffect::SaveLesson(text) => return self.save_lesson(text),
            StorageEffect::DeleteLesson(id) => self.delete_lesson(id),
            StorageEffect::Restore(id) => self.restore(id),
            StorageEffect::Purge(ids) => ids.into_iter().for_each(|id| self.storage.remove::<Trashed>(id)),
        }
        self.list();
    }

    fn save_changes_since(&mut self, before: &State) {
        if self.state.tutorial.progress != before.tutorial.progress {
            let tutorial = &mut self.state.make_mut().tutorial;
            if let Some(progress) = &mut tutorial.progress {
                self.storage.keep_progress(progress);
                self.has_saved_work |=
                    progress.solved.len() > before.tutorial.progress.as_ref().map_or(0, |it| it.solved.len());
            }
        }
        if let Some(theme) = self.state.theme.filter(|_| self.state.theme != before.theme) {
            self.storage.set_theme(theme);
        }
        self.update_address(before);
        if self.state.opening != before.opening {
            self.open_latest_version();
        }
        if self.state.document != before.document {
            self.keep_draft();
            self.warn_if_too_large(&before.document);
        }
        self.keep_deck();
        self.remember_changes_since(before);

        let on_show = |state: &State| {
            let named = (state.document.title.clone(), state.slides.origin);
            (state.panel.clone(), state.tutorial.page.clone(), state.opening, named)
        };
        if on_show(&self.state) != on_show(before) {
            self.list();
        }
    }

    /// Writes what a reload returns to.
    fn remember_changes_since(&mut self, before: &State) {
        let state = &self.state;
        self.storage.remember_timings(state, before);
        let is_same_view = state.document == before.document
            && state.bookmark == before.bookmark
            && state.layout == before.layout
            && state.execution.tab == before.execution.tab
            && state.tutorial.page == before.tutorial.page;
        if !is_same_view {
            self.remember_tab();
        }
        let lecture = |State { slides, presentation, .. }: &State| {
            let settings = (presentation.is_on, presentation.size, presentation.predicts, presentation.steps_by_pass);
            (slides.deck.clone(), slides.origin, slides.current, slides.is_playing, settings)
        };
        if lecture(&self.state) != lecture(before) || self.state.question() != before.question() {
            self.storage.remember_lecture(&self.state);
        }
    }

    /// Reads the lists that are on show.
    fn list(&mut self) {
        let state = self.state.make_mut();
        // The attempt at an exercise is among the drafts.
        if state.panel == Some(Panel::Programs) || state.tutorial.page.is_some() {
            state.drafts = Shared::new(self.storage.list());
        }
        if state.panel == Some(Panel::Slides) {
            state.slides.saved = Shared::new(self.storage.decks());
        }
        if matches!(state.panel, Some(Panel::Programs | Panel::Slides)) || state.tutorial.page == Some(Page::Contents) {
            state.trash = Shared::new(self.storage.list());
        }
    }
}
