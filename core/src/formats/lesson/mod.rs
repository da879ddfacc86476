//! A lesson's file, cut into its parts. `docs/writing-lessons.md` describes the format, and whatever followed an earlier
//! release's description must keep playing.
//!
//! Reading never fails: a lesson that is being written is shown as far as it goes, and lists its mistakes.

mod cue;
mod editing;
mod outline;
mod reading;
mod student_copy;

pub(crate) use cue::Clauses;
pub use cue::{Cue, Pane, View};

use super::link::{self, Link, take};
use super::{Bookmark, Program, parse_pipeline};
use crate::diagnostic::did_you_mean;
use crate::limits;
use crate::source::Language;
use outline::{Fence, Piece, Section};
use pulldown_cmark::{Event, Parser, Tag};
use serde::{Deserialize, Serialize};
use serde_json::Value;

const LINK_FIELD: &str = "lesson";

#[derive(Clone, Debug, Default)]
pub struct Lesson {
    /// The whole file, with plain line breaks.
    pub text: String,
    pub title: String,
    pub summary: String,
    pub minutes: Option<u32>,
    /// Slugs of lessons, or any words.
    pub assumes: Vec<String>,
    /// It has no solution, but the outputs that its goals ask for.
    pub is_student_copy: bool,
    /// These five are Markdown.
    pub body: String,
    pub task: String,
    pub hint: String,
    pub solution: String,
    pub further_reading: String,
    /// Those that a learner sees, and then the further tests.
    pub goals: Vec<Goal>,
    pub listings: Vec<Listing>,
    /// Those that show without a compiler.
    pub(crate) mistakes: Vec<Mistake>,
    pieces: Vec<(Section, Piece)>,
}

#[derive(Clone, Debug)]
pub struct Goal {
    pub label: String,
    /// Only grading checks it, and a student's copy lacks it.
    pub is_further_test: bool,
    pub(crate) line: u32,
    pub(crate) conditions: String,
    /// What to say while it is not met, in place of what the compiler found.
    pub(crate) feedback: Option<String>,
}

#[derive(Clone, Debug)]
pub struct Listing {
    /// What follows the opening fence: `listing NAME` and clauses.
    pub clauses: String,
    pub query: String,
    pub(crate) line: u32,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct LessonLink {
    pub line: u32,
    pub destination: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Mistake {
    /// From 1.
    pub line: u32,
    pub message: String,
}

/// What a program is to its lesson.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Example,
    Exercise,
    Solution,
}

impl Lesson {
    pub const MOST_BYTES: usize = limits::LESSON_BYTES;

    pub fn has_exercise(&self) -> bool {
        self.exercise_line().is_some()
    }

    pub(crate) fn exercise_line(&self) -> Option<u32> {
        self.pieces.iter().find(|(section, _)| *section == Section::Exercise).map(|(_, piece)| piece.line())
    }

    pub fn has_program(&self, role: Role) -> bool {
        self.program_fence(self.name_of(role)).is_ok()
    }

    pub fn shown_goals(&self) -> &[Goal] {
        &self.goals[..self.goals.partition_point(|goal| !goal.is_further_test)]
    }

    /// The program of that role, as its own fence says to show it. The example is the lesson's first program.
    pub fn opening(&self, role: Role) -> Result<Cue, String> {
        self.opening_of(self.name_of(role))
    }

    fn name_of(&self, role: Role) -> &str {
        match role {
            Role::Example => self.programs().next().map_or("", |(name, _)| name),
            Role::Exercise => "exercise",
            Role::Solution => "solution",
        }
    }

    pub(crate) fn opening_of(&self, name: &str) -> Result<Cue, String> {
        self.cue(&self.own_clauses(name)?)
    }

    /// A solution says only what differs from the exercise.
    fn own_clauses(&self, name: &str) -> Result<String, String> {
        let own = &self.program_fence(name)?.info;
        let exercise = self.program_fence("exercise").ok().filter(|_| name == "solution");
        let inherited = exercise.and_then(|fence| fence.info.split_once(';')).map_or("", |(_, clauses)| clauses);
        Ok(format!("{own};{inherited}"))
    }

    /// Where a link leads, or what a listing is about.
    pub fn cue(&self, clauses: &str) -> Result<Cue, String> {
        let clauses = Clauses(clauses);
        Cue::new(self.program(clauses.subject())?, clauses)
    }

    pub(crate) fn program(&self, name: &str) -> Result<Program, String> {
        let fence = self.program_fence(name)?;
        let source = if fence.text.is_empty() { &self.program_fence("exercise")?.text } else { &fence.text };
        let language = if fence.kind() == "mlir" { Language::Mlir } else { Language::Toy };
        let clauses = self.own_clauses(name)?;
        let passes = parse_pipeline(Clauses(&clauses).get("passes").unwrap_or_default())?;
        let tablegen = self.tablegen(name).or_else(|| self.tablegen("exercise").filter(|_| name == "solution"));
        Ok(Program {
            td: tablegen.map(|fence| fence.text.clone()).unwrap_or_default(),
            has_slots: Clauses(&clauses).get("slots").is_some(),
            ..Program::new(source, language, passes)
        })
    }

    /// The name of each, and the line of its fence.
    pub(crate) fn programs(&self) -> impl Iterator<Item = (&str, u32)> {
        self.fences().filter(|fence| fence.is_program()).map(|fence| (fence.name(), fence.line))
    }

    /// The line of the fence that holds the source of that program, or its TableGen.
    pub(crate) fn line_of_text(&self, name: &str, is_tablegen: bool) -> Option<u32> {
        let fence_of = |name| if is_tablegen { self.tablegen(name) } else { self.program_fence(name).ok() };
        fence_of(name).filter(|fence| !fence.text.is_empty()).or_else(|| fence_of("exercise")).map(|fence| fence.line)
    }

    /// What a student's copy has noted under this heading.
    pub(crate) fn output(&self, heading: &str) -> Option<&str> {
        self.fences().find(|fence| fence.info == heading).map(|fence| &*fence.text)
    }

    fn fences(&self) -> impl Iterator<Item = &Fence> {
        self.pieces.iter().filter_map(|piece| match piece {
            (Section::Programs, Piece::Fence(fence)) if !matches!(fence.kind(), "goals" | "tests") => Some(fence),
            _ => None,
        })
    }

    fn tablegen(&self, name: &str) -> Option<&Fence> {
        self.fences().find(|fence| fence.kind() == "tablegen" && fence.name() == name)
    }

    fn program_fence(&self, name: &str) -> Result<&Fence, String> {
        self.fences().find(|fence| fence.is_program() && fence.name() == name).ok_or_else(|| {
            let guess = did_you_mean(name, self.programs().map(|(name, _)| name));
            format!("there is no program `{name}` under `## Programs`{guess}")
        })
    }

    fn section_at(&self, line: u32) -> Section {
        let after = self.pieces.partition_point(|(_, piece)| piece.line() <= line);
        self.pieces[..after].last().map_or(Section::Head, |(section, _)| *section)
    }

    /// All in its prose. One that Markdown cannot read, and shows as text, has an empty destination.
    pub fn links(&self) -> Vec<LessonLink> {
        let breaks: Vec<_> = self.text.match_indices('\n').map(|(offset, _)| offset).collect();
        let mut links = Vec::new();
        let mut is_in_code = false;
        for (event, range) in Parser::new(&self.text).into_offset_iter().filter(|_| !self.pieces.is_empty()) {
            let destination = match event {
                Event::Start(Tag::Link { dest_url, .. }) => Some(dest_url.to_string()),
                Event::Start(Tag::CodeBlock(_)) | Event::End(_) => {
                    is_in_code = matches!(event, Event::Start(_));
                    None
                }
                Event::Text(text) if !is_in_code && text.starts_with(']') => {
                    let rest = &self.text[range.start..];
                    ["](<show ", "](show "].iter().any(|start| rest.starts_with(start)).then(String::new)
                }
                _ => None,
            };
            let line = breaks.partition_point(|&offset| offset < range.start) as u32 + 1;
            let destination = destination.filter(|_| self.section_at(line) != Section::Programs);
            links.extend(destination.map(|destination| LessonLink { line, destination }));
        }
        links
    }

    /// An ordinary link to its first program, with the lesson in a further field. `None` if it would not open.
    pub fn to_fragment(&self) -> Option<String> {
        let program = self.opening(Role::Example).map(|cue| cue.program).unwrap_or_default();
        let mut fields = Link::new(program, Bookmark::default(), Value::Null).to_fields();
        fields.insert(LINK_FIELD.into(), self.text.as_str().into());
        let json = Value::Object(fields).to_string();
        (self.text.len() <= Lesson::MOST_BYTES && json.len() < limits::LINK_BYTES).then(|| link::deflated(&json))
    }

    /// The text of the lesson that a link holds, if it holds one.
    pub fn text_in_fragment(fragment: &str) -> Option<String> {
        let mut fields = link::inflated_fields(fragment.trim_start_matches('#').strip_prefix("v1/")?).ok()?;
        take(&mut fields, LINK_FIELD)
    }
}
