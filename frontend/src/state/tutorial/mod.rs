//! The tutorial's state: the page on show, what its links and its exercise do, and the learner's progress.
//!
//! Every edit is in a draft before anything replaces it, so no link can lose text. The attempt at an exercise is simply
//! the newest draft that started with that exercise's title.

mod jobs;

use super::{Action, Document, Edit, Notice, Origin, State, Watch, WatchDependences, WatchLanes};
use crate::shared::Shared;
use crate::state::WatchMemory;
use crate::storage::{Draft, Progress};
use crate::tutorial::{Cue, LESSONS, Lesson, Role, Tab};
use toyground_core::playground::*;

const FRAGMENT: &str = "#lesson";

#[derive(Clone, Default)]
pub struct Tutorial {
    /// `None` while the panel is closed.
    pub page: Option<Page>,
    /// The last lesson that was on show.
    lesson: Option<Shared<Lesson>>,
    /// The first of its listings. The rest are still to come.
    pub listings: Shared<Vec<Vec<Line>>>,
    /// The link that was followed last.
    pub followed: String,
    /// On a narrow screen, the panel has made way for the playground.
    pub is_tucked: bool,
    /// What Reset or the solution replaced.
    set_aside: Option<(Document, Bookmark)>,
    /// `None` for a visitor who has neither taken nor declined the tutorial.
    pub progress: Option<Progress>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Page {
    Contents,
    /// An index into [`LESSONS`].
    Lesson(usize),
}

#[derive(Clone, Debug, PartialEq)]
pub enum Learn {
    Show(Option<Page>),
    DeclineOffer,
    Follow(String),
    /// Opens the learner's attempt at the exercise, or else its starting point.
    Attempt,
    /// Sets the attempt aside for the starting point or the solution.
    Replace(Role),
    Undo,
    Tuck(bool),
}

impl Page {
    pub fn of_slug(slug: &str) -> Option<Page> {
        LESSONS.iter().position(|file| file.slug == slug).map(Page::Lesson)
    }

    pub fn of_fragment(fragment: &str) -> Option<Page> {
        match fragment.strip_prefix(FRAGMENT)? {
            "s" => Some(Page::Contents),
            rest => Page::of_slug(rest.strip_prefix('/')?),
        }
    }

    pub fn fragment(self) -> String {
        match self {
            Page::Contents => format!("{FRAGMENT}s"),
            Page::Lesson(index) => format!("{FRAGMENT}/{}", LESSONS[index].slug),
        }
    }
}

impl Tutorial {
    pub fn lesson(&self) -> Option<&Shared<Lesson>> {
        self.lesson.as_ref().filter(|_| matches!(self.page, Some(Page::Lesson(_))))
    }

    /// What the address bar shows when it holds no link.
    pub fn fragment(&self) -> String {
        self.page.map(Page::fragment).unwrap_or_default()
    }

    pub fn is_solved(&self, slug: &str) -> bool {
        self.progress.iter().flat_map(|progress| &progress.solved).any(|solved| solved == slug)
    }

    pub fn can_undo(&self) -> bool {
        self.set_aside.is_some()
    }
}

impl State {
    pub(super) fn learn(&mut self, action: Learn) {
        let lesson = self.tutorial.lesson().cloned();
        match (action, lesson) {
            (Learn::Show(page), _) => self.show_page(page),
            (Learn::DeclineOffer, _) => _ = self.tutorial.progress.get_or_insert_default(),
            (Learn::Tuck(is_tucked), _) => self.tutorial.is_tucked = is_tucked,
            (_, None) => {}
            (Learn::Follow(link), Some(lesson)) => {
                self.take_cue(lesson.cue(&link));
                self.tutorial.followed = link;
                self.tutorial.is_tucked = true;
            }
            (Learn::Attempt, Some(lesson)) => {
                let start = lesson.opening(Role::Exercise);
                let attempt = self.attempt().map(Draft::open);
                self.take_cue(start.map(|cue| Cue { document: attempt.unwrap_or(cue.document), ..cue }));
                self.tutorial.set_aside = None;
                self.tutorial.is_tucked = true;
            }
            (Learn::Replace(role), Some(lesson)) => {
                // Untouched text is not worth an undo, and must not push the learner's own out of it.
                if self.role() == Some(Role::Exercise) && self.document.origin != Origin::Provided {
                    self.tutorial.set_aside = Some((self.document.clone(), self.bookmark.clone()));
                }
                self.take_cue(lesson.opening(role));
            }
            (Learn::Undo, Some(lesson)) => {
                if let Some((document, bookmark)) = self.tutorial.set_aside.take() {
                    self.take_cue(lesson.opening(Role::Exercise).map(|cue| Cue { document, bookmark, ..cue }));
                }
            }
        }
    }

    /// Shows the page that a fragment names. Any other fragment closes the panel, and gives `false`.
    pub(super) fn open_lesson_fragment(&mut self, fragment: &str) -> bool {
        let mut page = Page::of_fragment(fragment);
        if page.is_none() && fragment.strip_prefix(FRAGMENT).is_some_and(|rest| rest.starts_with('/')) {
            self.notice = Some(Notice::warning("There is no such lesson. Here are those that there are."));
            page = Some(Page::Contents);
        }
        self.show_page(page);
        page.is_some()
    }

    fn show_page(&mut self, page: Option<Page>) {
        // A new tab may have opened this lesson's exercise already, as the newest draft.
        if let Some(lesson) = self.set_page(page)
            && self.role().is_none()
        {
            self.take_cue(lesson.opening(Role::Example));
        }
    }

    /// Shows a page and leaves the program as it is. Gives its lesson, unless that was the last one on show.
    pub fn set_page(&mut self, page: Option<Page>) -> Option<Shared<Lesson>> {
        self.tutorial.page = page;
        self.tutorial.is_tucked = false;
        self.layout.set_beside_lesson(page.is_some());
        let page = page?;
        self.document = self.document.clone().off_the_address_bar();
        let progress = self.tutorial.progress.get_or_insert_default();
        let Page::Lesson(index) = page else { return None };
        progress.last = LESSONS[index].slug.into();
        if self.tutorial.lesson.as_ref().is_some_and(|lesson| lesson.file == LESSONS[index]) {
            return None;
        }
        let lesson = Shared::new(Lesson::new(LESSONS[index]));
        let progress = self.tutorial.progress.take();
        self.tutorial = Tutorial { page: Some(page), lesson: Some(lesson.clone()), progress, ..Tutorial::default() };
        Some(lesson)
    }

    fn take_cue(&mut self, cue: Result<Cue, String>) {
        let cue = match cue {
            Ok(cue) => cue,
            Err(why) => return self.notice = Some(Notice::warning(format!("The lesson has a mistake: {why}."))),
        };
        // An exercise has its own way back, and at start-up nothing was on show.
        let is_exercise = self.document.first_title().starts_with("Exercise: ");
        let is_own = matches!(self.document.origin, Origin::Own(_)) && !is_exercise && self.views.check.is_some();
        let back = is_own.then(|| Action::Edit(Edit::Open(self.document.clone(), self.bookmark.clone())));
        self.open(cue.document, cue.bookmark);
        match cue.tab {
            Tab::Code => {}
            Tab::Iterations => self.watch(Watch::Show(true)),
            Tab::Dependences => self.watch_dependences(WatchDependences::Show),
            Tab::Memory => self.watch_memory(WatchMemory::Show),
            Tab::Lanes { transfer, run } => {
                self.watch_lanes(WatchLanes::ChooseTransfer(transfer));
                self.watch_lanes(WatchLanes::ChooseRun(run));
            }
        }
        self.layout.print_options = cue.print_options;
        self.layout.ir_mode = cue.ir_mode;
        self.layout.maximized = None;
        self.layout.graph = cue.graph;
        self.layout.show_tablegen(cue.shows_tablegen);
        self.panel = cue.panel;
        self.log.query = cue.query;
        self.layout.text = cue.text;
        self.execution.tab = cue.output;
        self.front_pane = cue.pane;
        self.notice = back.map(|back| Notice::info("What you wrote is kept in your drafts.").offering("Go back", back));
        self.tutorial.followed.clear();
    }
}
