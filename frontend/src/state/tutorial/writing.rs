//! Writing a lesson. The editor owns the text, and the tab saves each change of it.

use crate::shared::Shared;
use crate::state::{Notice, State};
use toyground_core::playground::{Lesson, Role, TextRange};

#[derive(Clone, Default)]
pub struct Writing {
    /// Counts the edits. The worker checks the lesson only after a pause in them.
    pub edits: u32,
    paused_at: u32,
    /// It waits for the worker to say where the playground stands.
    insertion: Option<(Insertion, TextRange)>,
    /// A text that the editor is to take over, and what to select in it.
    pub replacement: Option<Shared<(String, Option<TextRange>)>>,
}

/// What the playground's view becomes in the lesson.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Insertion {
    Link,
    Listing,
    Program(Role),
}

#[derive(Clone, Debug, PartialEq)]
pub enum Write {
    /// No edit has followed the one of this number for a while.
    Pause(u32),
    /// With the editor's selection.
    Insert(Insertion, TextRange),
}

impl Writing {
    pub(super) fn is_under_way(&self) -> bool {
        self.edits != self.paused_at
    }
}

impl State {
    pub(in crate::state) fn write(&mut self, action: Write) {
        let Some(open) = &mut self.tutorial.open else { return };
        match action {
            Write::Pause(edit) if edit == open.writing.edits => open.writing.paused_at = edit,
            Write::Pause(_) => {}
            Write::Insert(insertion, selected) => open.writing.insertion = Some((insertion, selected)),
        }
    }

    pub(in crate::state) fn insert_when_ready(&mut self) {
        let is_wanted = self.tutorial.open.as_ref().is_some_and(|open| open.writing.insertion.is_some());
        if !is_wanted || self.awaits_bookmark() {
            return;
        }
        let cue = self.cue();
        let Some(open) = &mut self.tutorial.open else { return };
        let (text, selected) = match open.writing.insertion.take() {
            Some((Insertion::Link, selected)) => open.lesson.with_link(selected, &cue),
            Some((Insertion::Listing, selected)) => open.lesson.with_listing(selected, &cue),
            Some((Insertion::Program(role), _)) => open.lesson.with_program(role, &cue),
            None => return,
        };
        if text.len() > Lesson::MOST_BYTES || self.document.log_file.is_some() {
            let megabytes = Lesson::MOST_BYTES >> 20;
            let why = format!("With this program, the lesson would be past the limit of {megabytes} MB.");
            self.notice = Some(Notice::warning(why));
        } else {
            open.writing.replacement = Some(Shared::new((text, Some(selected))));
        }
    }
}
