//! Tabs over storage in memory, used as a visitor uses them. A tab hears of another's saves only when a test says so.

mod backup;
mod decks;
mod drafts;
mod lessons;
mod nothing_lost;
mod version_1;

use super::{Browser, Tab};
use crate::files;
use crate::state::*;
use crate::state::{Action, Edit, Export, Overlay, StorageEffect, Worker};
use crate::storage::memory::Memory;
use crate::storage::{Draft, Item, KeyValueStore, SavedDeck, Storage, Trashed};
use std::cell::{Cell, RefCell};
use std::rc::Rc;
use toyground_core::playground::*;

const DAY: u64 = 24 * 60 * 60 * 1000;

/// What the tabs of one browser share.
#[derive(Clone, Default)]
struct Profile {
    lasting: Memory,
    clock: Rc<Cell<u64>>,
}

impl Profile {
    fn new_tab(&self) -> Visit {
        Visit::load(Window { profile: self.clone(), ..Window::default() })
    }

    /// What is really stored, and so outlasts every tab.
    fn stored(&self) -> Storage<Memory> {
        Storage::new(self.lasting.clone(), Memory::default())
    }

    fn sources(&self) -> Vec<String> {
        self.stored().list::<Draft>().into_iter().map(|draft| draft.program.source).collect()
    }

    fn trash(&self) -> Vec<Trashed> {
        self.stored().list()
    }

    fn wait(&self, milliseconds: u64) {
        self.clock.set(self.clock.get() + milliseconds);
    }
}

/// What outlasts a reload.
#[derive(Clone, Default)]
struct Window {
    profile: Profile,
    of_this_tab: Memory,
    fragment: Rc<RefCell<String>>,
}

impl Browser for Window {
    fn now(&self) -> u64 {
        self.profile.clock.get()
    }

    fn fragment(&self) -> String {
        self.fragment.borrow().clone()
    }

    fn set_fragment(&mut self, fragment: &str) {
        self.fragment.replace(fragment.into());
    }

    fn push_history(&mut self) {}
}

struct Visit {
    tab: Tab<Memory, Window>,
    compiler: Playground,
}

impl std::ops::Deref for Visit {
    type Target = State;

    fn deref(&self) -> &State {
        &self.tab.state
    }
}

impl Visit {
    fn load(window: Window) -> Visit {
        let storage = Storage::new(window.profile.lasting.clone(), window.of_this_tab.clone());
        let mut visit = Visit { tab: Tab::load(storage, window, false), compiler: Playground::default() };
        visit.fetch_course();
        visit
    }

    fn reload(&mut self) {
        *self = Visit::load(self.tab.browser.clone());
    }

    fn act(&mut self, action: Action) {
        self.tab.browser.profile.wait(10);
        self.tab.apply(action);
        self.fetch_course();
    }

    fn fetch_course(&mut self) {
        let folder = std::path::Path::new(concat!(env!("CARGO_MANIFEST_DIR"), "/../course"));
        let read = |name: String| (name.clone(), Ok(std::fs::read_to_string(folder.join(name)).unwrap()));
        while !self.missing_course_files().is_empty() {
            self.tab.apply(Learn::Fetched(self.missing_course_files().into_iter().map(read).collect()));
        }
    }

    /// Lets the compiler answer one request. False if there is none.
    fn answer(&mut self) -> bool {
        let Some(job) = self.next_job() else { return false };
        let response = self.compiler.answer(job.request().unwrap());
        self.act(Action::Worker(Worker::Answered(job, Box::new(response))));
        true
    }

    fn settle(&mut self) {
        while self.answer() {}
    }

    fn perform(&mut self, effect: StorageEffect) {
        self.act(effect.into());
    }

    fn navigate(&mut self, fragment: &str) {
        self.tab.browser.set_fragment(fragment);
        self.act(Action::Edit(Edit::OpenFragment(fragment.into())));
    }

    fn source(&self) -> &str {
        &self.document.program.source
    }

    fn write(&mut self, text: &str) {
        self.act(Action::Edit(Edit::Text(text.into())));
    }

    fn append(&mut self, text: &str) {
        self.write(&format!("{}{text}", self.source()));
    }

    fn start_draft(&mut self, text: &str) {
        self.act(Action::Edit(Edit::NewProgram));
        self.write(text);
    }

    fn share(&mut self) -> String {
        self.act(Action::Export(Export::Start(ExportRequest::Share)));
        self.tab.browser.fragment()
    }

    fn open_file(&mut self, name: &str, text: &str) {
        self.perform(StorageEffect::OpenFile(files::interpret(name, text.into()).unwrap()));
    }

    fn notice_text(&self) -> &str {
        self.notice.as_ref().map_or("", |notice| &notice.text)
    }

    fn offer(&self) -> Option<Action> {
        self.notice.as_ref()?.offer.as_ref().map(|(_, action)| (**action).clone())
    }

    fn take_offer(&mut self) {
        let Some(offer) = self.offer() else { return };
        self.act(Action::Overlay(Overlay::Notify(None)));
        self.act(offer);
    }

    fn edit_slides(&mut self, edit: EditSlides) {
        self.act(Action::Slides(edit));
    }

    fn add_slide(&mut self, title: &str) -> SlideId {
        self.edit_slides(EditSlides::Capture(Capture::NewSlide));
        let id = self.slides.current_id().unwrap();
        self.change(id, SlideChange::Title(title.into()));
        id
    }

    fn change(&mut self, id: SlideId, change: SlideChange) {
        self.edit_slides(EditSlides::Change(id, change));
    }

    fn slide_titles(&self) -> Vec<&str> {
        self.slides.deck.slides.iter().map(|slide| slide.title.as_str()).collect()
    }
}
