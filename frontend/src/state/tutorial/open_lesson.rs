//! The lesson that is open, and what the worker has made of it.

use super::LessonId;
use super::grading::Grading;
use super::writing::Writing;
use crate::shared::Shared;
use crate::state::{Document, Origin};
use toyground_core::playground::{Bookmark, Lesson, Line, Listing, Program, Proofs, Request, Role};

#[derive(Clone)]
pub struct OpenLesson {
    pub id: LessonId,
    pub lesson: Shared<Lesson>,
    /// One for each of the lesson's listings.
    pub excerpts: Shared<Vec<Excerpt>>,
    /// The link that was followed last.
    pub followed: String,
    /// The term whose meaning is on show.
    pub defined: Option<String>,
    /// What Reset or the solution replaced.
    pub(super) set_aside: Option<(Document, Bookmark)>,
    /// Only writing and grading ask for them.
    pub proofs: Option<Shared<Proofs>>,
    pub writing: Writing,
    pub grading: Grading,
}

#[derive(Clone)]
pub struct Excerpt {
    /// `None` if the listing's clauses have a mistake.
    pub(super) request: Option<Request>,
    /// `None` until the worker has answered, and empty if it could not.
    pub lines: Option<Vec<Line>>,
}

impl OpenLesson {
    pub(super) fn new(id: LessonId, lesson: Shared<Lesson>) -> Self {
        OpenLesson {
            id,
            excerpts: excerpts(&lesson, &[]),
            lesson,
            followed: String::new(),
            defined: None,
            set_aside: None,
            proofs: None,
            writing: Writing::default(),
            grading: Grading::default(),
        }
    }

    /// Its text has changed.
    pub(super) fn revise(&mut self, lesson: Shared<Lesson>) {
        self.excerpts = excerpts(&lesson, &self.excerpts);
        self.lesson = lesson;
        self.proofs = None;
        self.grading.start_over();
    }

    pub(super) fn ask_again(&mut self) {
        self.excerpts = Shared::default();
        self.revise(self.lesson.clone());
    }

    pub fn can_undo(&self) -> bool {
        self.set_aside.is_some()
    }

    pub(super) fn document(&self, role: Role, program: Program) -> Document {
        let (title, first_title) = (self.title(role), self.first_title(role));
        let renamed_from = (first_title != title).then_some(first_title);
        Document { renamed_from, ..Document::new(title, program, Origin::Provided) }
    }

    fn title(&self, role: Role) -> String {
        let kind = match role {
            Role::Example => "Lesson",
            Role::Exercise => "Exercise",
            Role::Solution => "Solution",
        };
        format!("{kind}: {}", self.lesson.title)
    }

    /// A stranger's lesson may have the title of one of ours, and must not get the attempts at that.
    pub(super) fn first_title(&self, role: Role) -> String {
        let mark = if matches!(self.id, LessonId::Kept(_)) { "\n(kept)" } else { "" };
        self.title(role) + mark
    }
}

/// An edit of the prose leaves the listings as they are.
fn excerpts(lesson: &Lesson, known: &[Excerpt]) -> Shared<Vec<Excerpt>> {
    let excerpt = |listing: &Listing| {
        let Ok(cue) = lesson.cue(&listing.clauses) else { return Excerpt { request: None, lines: Some(Vec::new()) } };
        let query = listing.query.clone();
        let request = Some(Request::Excerpt { program: cue.program, bookmark: cue.bookmark, query });
        known.iter().find(|known| known.request == request).cloned().unwrap_or(Excerpt { request, lines: None })
    };
    Shared::new(lesson.listings.iter().map(excerpt).collect())
}
