//! The tutorial's state: the page on show, what its links and its exercise do, and the learner's progress.
//!
//! Every edit is in a draft before anything replaces it, so no link can lose text. The attempt at an exercise is simply
//! the newest draft that started with that exercise's title.

mod cue;
pub(super) mod grading;
mod jobs;
pub(super) mod library;
pub(super) mod open_lesson;
pub(super) mod page;
pub(super) mod writing;

use super::{Document, Notice, Origin, State};
use crate::shared::Shared;
use crate::storage::{Draft, Progress};
use library::{Fetched, KeptLesson, Library};
use open_lesson::OpenLesson;
use page::{LessonId, Page};
use toyground_core::playground::{Bookmark, Cue, Role};

#[derive(Clone, Default)]
pub struct Tutorial {
    /// `None` while the panel is closed.
    pub page: Option<Page>,
    pub library: Shared<Library>,
    /// The last lesson that was on show.
    open: Option<OpenLesson>,
    /// The last one that has had its turn to put its first program into the editor.
    played: Option<LessonId>,
    /// The panel has made way for the playground, where the two did not fit side by side.
    pub is_tucked: bool,
    /// `None` for a visitor who has neither taken nor declined the tutorial.
    pub progress: Option<Progress>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Learn {
    Show(Option<Page>),
    DeclineOffer,
    /// Files of the course have arrived, or failed to.
    Fetched(Vec<Fetched>),
    FetchAgain,
    Follow(String),
    /// Shows what this term means.
    Define(Option<String>),
    /// Opens the learner's attempt at the exercise, or else its starting point.
    Attempt,
    /// Sets the attempt aside for the starting point or the solution.
    Replace(Role),
    Undo,
    Tuck(bool),
}

impl Tutorial {
    /// The one that the page on show is about, once it has arrived.
    pub fn lesson(&self) -> Option<&OpenLesson> {
        let id = self.page.as_ref()?.lesson()?;
        self.open.as_ref().filter(|open| open.id == id)
    }

    /// What the address bar shows when it holds no link.
    pub fn fragment(&self) -> String {
        self.page.as_ref().map(Page::fragment).unwrap_or_default()
    }

    pub fn is_solved(&self, id: &LessonId) -> bool {
        self.progress.as_ref().is_some_and(|progress| progress.solved.contains(&self.library.key(id)))
    }

    fn note_solved(&mut self) {
        let unsolved = self.lesson().filter(|open| !self.is_solved(&open.id)).map(|open| self.library.key(&open.id));
        self.progress.get_or_insert_default().solved.extend(unsolved);
    }

    pub(super) fn ask_again(&mut self) {
        self.open.iter_mut().for_each(OpenLesson::ask_again);
    }
}

impl State {
    pub(super) fn learn(&mut self, action: Learn) {
        match (action, self.tutorial.lesson().cloned()) {
            (Learn::Show(page), _) => self.show_page(page),
            (Learn::DeclineOffer, _) => _ = self.tutorial.progress.get_or_insert_default(),
            (Learn::Fetched(files), _) => {
                files.into_iter().for_each(|file| self.tutorial.library.make_mut().add_file(file));
                self.find_lesson();
            }
            (Learn::FetchAgain, _) => self.tutorial.library.make_mut().forget_failures(),
            (Learn::Tuck(is_tucked), _) => self.tutorial.is_tucked = is_tucked,
            (_, None) => {}
            (Learn::Define(defined), Some(open)) => self.tutorial.open = Some(OpenLesson { defined, ..open }),
            (Learn::Follow(link), Some(open)) => {
                self.open_program_of_lesson(Role::Example, open.lesson.cue(&link), None);
                self.tutorial.open = Some(OpenLesson { followed: link, defined: None, ..open });
                self.tutorial.is_tucked = true;
            }
            (Learn::Attempt, Some(open)) => {
                let start = open.lesson.opening(Role::Exercise);
                let bookmark = start.as_ref().map(|cue| cue.bookmark.clone()).unwrap_or_default();
                let attempt = self.attempt().map(Draft::open).map(|document| (document, bookmark));
                self.tutorial.open = Some(OpenLesson { set_aside: None, ..open });
                self.open_program_of_lesson(Role::Exercise, start, attempt);
                self.tutorial.is_tucked = true;
            }
            (Learn::Replace(role), Some(open)) => {
                let cue = open.lesson.opening(role);
                // Untouched text is not worth an undo, and must not push the learner's own out of it.
                if self.role() == Some(Role::Exercise) && self.document.origin != Origin::Provided {
                    let set_aside = Some((self.document.clone(), self.bookmark.clone()));
                    self.tutorial.open = Some(OpenLesson { set_aside, ..open });
                }
                self.open_program_of_lesson(role, cue, None);
            }
            (Learn::Undo, Some(mut open)) => {
                if let Some(attempt) = open.set_aside.take() {
                    let start = open.lesson.opening(Role::Exercise);
                    self.tutorial.open = Some(open);
                    self.open_program_of_lesson(Role::Exercise, start, Some(attempt));
                }
            }
        }
    }

    /// `own` stands in for the cue's program and place.
    fn open_program_of_lesson(&mut self, role: Role, cue: Result<Cue, String>, own: Option<(Document, Bookmark)>) {
        let Some(open) = &mut self.tutorial.open else { return };
        open.followed.clear();
        match cue {
            Ok(Cue { program, bookmark, views }) => {
                let (document, bookmark) = own.unwrap_or_else(|| (open.document(role, program), bookmark));
                self.take_cue(document, bookmark, &views);
            }
            Err(why) => self.notice = Some(Notice::warning(format!("The lesson has a mistake: {why}."))),
        }
    }

    /// Shows the page that a fragment names. Any other fragment closes the panel, and gives `false`.
    pub(super) fn open_lesson_fragment(&mut self, fragment: &str) -> bool {
        self.show_page(Page::of_fragment(fragment));
        self.tutorial.page.is_some()
    }

    /// Shows a page and leaves the program as it is.
    pub fn set_page(&mut self, page: Option<Page>) {
        self.tutorial.played = page.as_ref().and_then(Page::lesson).or(self.tutorial.played.take());
        self.show_page(page);
    }

    fn show_page(&mut self, page: Option<Page>) {
        self.layout.set_beside_lesson(page.is_some());
        if page.is_some() {
            self.document = self.document.clone().off_the_address_bar();
            self.tutorial.progress.get_or_insert_default();
        }
        self.tutorial.page = page;
        self.tutorial.is_tucked = false;
        self.find_lesson();
    }

    /// The tab gives them whenever storage has changed. `is_typed` says that the lesson's editor has the change already.
    pub fn set_kept_lessons(&mut self, kept: Vec<KeptLesson>, is_typed: bool) {
        self.tutorial.library.make_mut().kept = kept;
        let Some(open) = &mut self.tutorial.open else { return };
        match self.tutorial.library.get(&open.id) {
            Some(lesson) if *lesson == open.lesson => {}
            Some(lesson) => {
                open.revise(lesson.clone());
                match is_typed {
                    true => open.writing.edits += 1,
                    false => open.writing.replacement = Some(Shared::new((lesson.text.clone(), None))),
                }
            }
            None => self.tutorial.open = None,
        }
    }

    /// Opens the lesson of the page on show, if it is to be had by now.
    fn find_lesson(&mut self) {
        let tutorial = &mut self.tutorial;
        let Some(id) = tutorial.page.as_ref().and_then(Page::lesson) else { return };
        let Some(lesson) = tutorial.library.get(&id).cloned() else {
            self.notice = tutorial.library.why_absent(&id).map(Notice::warning).or(self.notice.take());
            return;
        };
        if tutorial.lesson().is_none() {
            tutorial.open = Some(OpenLesson::new(id.clone(), lesson.clone()));
        }
        tutorial.progress.get_or_insert_default().last = tutorial.library.key(&id);
        let is_new = matches!(tutorial.page, Some(Page::Lesson(_))) && tutorial.played.replace(id.clone()) != Some(id);
        // A new tab may have opened this lesson's exercise already, as the newest draft.
        if is_new && self.role().is_none() && lesson.has_program(Role::Example) {
            self.open_program_of_lesson(Role::Example, lesson.opening(Role::Example), None);
        }
    }

    /// Those of the course's folder that are to be fetched now.
    pub fn missing_course_files(&self) -> Vec<String> {
        let is_on_show = self.tutorial.page.is_some();
        if self.is_embedded && !is_on_show { Vec::new() } else { self.tutorial.library.missing_files(is_on_show) }
    }
}
