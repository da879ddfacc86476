//! Keeping the lessons that the visitor opens or writes. Tabs share them: each follows what the others save.

use super::earlier_text::{LEAST_REPLACED, is_mostly_replaced};
use super::{Browser, Tab};
use crate::shared::Shared;
use crate::state::{KeptLesson, Learn, LessonId, Page, Present};
use crate::storage::{Item, KeyValueStore, Record, SavedLesson, Version};
use toyground_core::playground::Lesson;

impl<S: KeyValueStore, B: Browser> Tab<S, B> {
    pub(super) fn list_lessons(&mut self) {
        let known = &self.state.tutorial.library.kept;
        let read = |saved: SavedLesson| {
            let same = known.iter().find(|kept| kept.version == saved.version() && kept.lesson.text == saved.text);
            same.cloned().unwrap_or_else(|| kept(&saved))
        };
        let lessons = self.storage.list().into_iter().map(read).collect();
        self.state.make_mut().set_kept_lessons(lessons, false);
    }

    /// A text that is kept already keeps its id, and so its progress.
    pub(super) fn keep_lesson(&mut self, text: &str) -> LessonId {
        let text = Lesson::new(text).text;
        let known = self.storage.list::<SavedLesson>().into_iter().find(|saved| saved.text == text);
        let id = known.map(|saved| saved.id).unwrap_or_else(|| self.add_lesson(text));
        self.list_lessons();
        LessonId::Kept(id)
    }

    fn add_lesson(&mut self, text: String) -> u64 {
        let mut saved = SavedLesson::new(text, Version::new(self.browser.now()));
        self.storage.add(&mut saved);
        self.has_saved_work = true;
        saved.id
    }

    pub(super) fn open_lesson(&mut self, text: &str) {
        let page = Page::Lesson(self.keep_lesson(text));
        let state = self.state.make_mut();
        if state.presentation.is_on {
            state.apply(Present::Stop);
        }
        state.apply(Learn::Show(Some(page)));
    }

    pub(super) fn start_lesson(&mut self, text: String) {
        let id = self.add_lesson(text);
        self.list_lessons();
        self.state.make_mut().apply(Learn::Show(Some(Page::Writing(id))));
    }

    pub(super) fn save_lesson(&mut self, text: String) {
        let Some(Page::Writing(id)) = self.state.tutorial.page else { return };
        let mut lessons = self.state.tutorial.library.kept.clone();
        let Some(index) = lessons.iter().position(|kept| kept.version.id == id && kept.lesson.text != text) else {
            return;
        };
        let old = lessons.remove(index);
        let mut saved = SavedLesson::new(text, old.version);
        self.storage.update(&mut saved, self.browser.now());
        self.has_saved_work = true;
        if is_mostly_replaced(&old.lesson.text, &saved.text, LEAST_REPLACED) {
            self.trash(Item::Lesson(SavedLesson::new(old.lesson.text.clone(), old.version)));
        }
        lessons.insert(0, kept(&saved));
        self.state.make_mut().set_kept_lessons(lessons, true);
        if saved.id != id {
            self.list_lessons();
            self.state.make_mut().apply(Learn::Show(Some(Page::Writing(saved.id))));
            self.warning = Some("Another tab has changed this lesson. The text here is kept as a second one.".into());
        }
    }

    pub(super) fn delete_lesson(&mut self, id: u64) {
        let Some(saved) = self.storage.get::<SavedLesson>(id) else { return };
        self.storage.remove::<SavedLesson>(id);
        self.list_lessons();
        let id = self.trash(Item::Lesson(saved));
        self.offer_undo("Lesson deleted.", id);
    }
}

fn kept(saved: &SavedLesson) -> KeptLesson {
    KeptLesson { version: saved.version(), lesson: Shared::new(Lesson::new(&saved.text)) }
}
