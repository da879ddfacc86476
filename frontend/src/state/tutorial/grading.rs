//! Marking a table of answers. The worker takes them one by one, so that a crash or a hang fails only its own row.

use super::Page;
use crate::shared::Shared;
use crate::state::{Document, Notice, Origin, State};
use toyground_core::playground::{Answer, Findings, Marked, Program, Role};

#[derive(Clone, Default)]
pub struct Grading {
    pub answers: Shared<Vec<Answer>>,
    /// Those of the first answers. The rest are still to come.
    pub marks: Shared<Vec<Shared<Findings>>>,
    /// The program of the first that has no mark.
    pub(super) next: Option<Shared<Program>>,
    /// The row whose answer was opened last.
    pub opened: Option<usize>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Grade {
    Add(Vec<Answer>),
    Clear,
    /// Shows the answer of this row in the playground.
    Open(usize),
}

impl Grading {
    pub fn marked(&self) -> Vec<Marked<'_>> {
        self.answers.iter().zip(self.marks.iter()).map(|(answer, findings)| (&*answer.name, &**findings)).collect()
    }

    pub fn is_done(&self) -> bool {
        self.next.is_none()
    }

    pub(super) fn add_mark(&mut self, findings: Findings) {
        self.marks.make_mut().push(Shared::new(findings));
        self.find_next();
    }

    pub(super) fn start_over(&mut self) {
        self.marks = Shared::default();
        self.find_next();
    }

    /// A link that does not open needs no worker.
    fn find_next(&mut self) {
        self.next = None;
        for answer in &self.answers[self.marks.len()..] {
            match answer.open() {
                Ok((program, _)) => return self.next = Some(Shared::new(program)),
                Err(why) => self.marks.make_mut().push(Shared::new(Findings::of_fault(why))),
            }
        }
    }

    fn add(&mut self, answers: Vec<Answer>) -> Result<(), String> {
        if self.answers.len() + answers.len() > Answer::MOST {
            return Err(format!("With these, the table would be past the limit of {} answers.", Answer::MOST));
        }
        self.answers.make_mut().extend(answers);
        self.find_next();
        Ok(())
    }
}

impl State {
    pub(in crate::state) fn grade(&mut self, action: Grade) {
        let is_on_show = self.tutorial.lesson().is_some();
        let Some(open) = self.tutorial.open.as_mut().filter(|_| is_on_show) else {
            let text = "These are answers to be marked. Open their lesson first, and then this table again.";
            return self.notice = Some(Notice::warning(text));
        };
        match action {
            Grade::Add(answers) => {
                self.notice = open.grading.add(answers).err().map(Notice::warning);
                let page = Page::Grading(open.id.clone());
                self.show_page(Some(page));
            }
            Grade::Clear => open.grading = Grading::default(),
            Grade::Open(row) => {
                let Some(answer) = open.grading.answers.get(row) else { return };
                // The playground must not go on showing another student's program beside the marks of a broken link.
                let (program, bookmark) = answer.open().unwrap_or_default();
                let document = Document::new(format!("Answer: {}", answer.name), program, Origin::Provided);
                open.grading.opened = Some(row);
                let views = open.lesson.opening(Role::Exercise).map(|cue| cue.views);
                self.take_cue(document, bookmark, &views.unwrap_or_default());
                self.tutorial.is_tucked = true;
            }
        }
    }
}
