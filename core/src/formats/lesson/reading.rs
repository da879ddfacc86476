//! From a lesson's text to its parts, with the mistakes that show without a compiler.

use super::outline::{self, Fence, Piece, Section};
use super::{Goal, Lesson, Listing, Mistake};
use crate::limits;
use crate::sort::SharedSort;

impl Lesson {
    pub fn new(text: &str) -> Lesson {
        let mut lesson = Lesson { text: text.replace("\r\n", "\n").replace('\r', "\n"), ..Lesson::default() };
        if text.len() > Lesson::MOST_BYTES {
            lesson.note(1, format!("the lesson is past the limit of {} bytes", Lesson::MOST_BYTES));
            return lesson;
        }
        let pieces = outline::pieces(&lesson.text);
        for (section, piece) in &pieces {
            match piece {
                Piece::Heading { .. } => {}
                Piece::Line { number, text } => lesson.read_line(*section, *number, text),
                Piece::Fence(fence) => lesson.read_fence(*section, fence),
            }
        }
        lesson.pieces = pieces;
        lesson.goals.shared_sort_by_key(|goal| goal.is_further_test);
        lesson.check_parts();
        lesson
    }

    fn read_line(&mut self, section: Section, number: u32, text: &str) {
        match section {
            Section::Head => self.read_head(number, text),
            _ if is_stray_fence(text) => {
                self.note(number, "this fence must be three backticks at the very start of its line");
            }
            Section::Body => {}
            // A misspelt `## Solution` would go out with every student's copy.
            _ if text.starts_with("## ") => {
                let known = "`## Hint`, `## Solution`, `## Further reading` and `## Programs`";
                self.note(number, format!("only {known} may follow the exercise; use `###` within a part"));
            }
            _ => {}
        }
        self.show(section, text);
        self.show(section, "\n");
    }

    fn read_head(&mut self, number: u32, text: &str) {
        if let Some(title) = text.strip_prefix("# ") {
            self.title = title.trim().into();
        }
        let Some(quoted) = text.strip_prefix("> ").map(str::trim) else { return };
        match outline::field(text) {
            Some(("minutes", minutes)) => match minutes.parse() {
                Ok(minutes) => self.minutes = Some(minutes),
                Err(_) => self.note(number, format!("`{minutes}` is no number of minutes")),
            },
            Some(("assumes", list)) => {
                self.assumes = list.split(',').map(str::trim).filter(|it| !it.is_empty()).map(String::from).collect();
            }
            Some(_) => self.is_student_copy = true,
            None => self.summary = quoted.into(),
        }
    }

    fn read_fence(&mut self, section: Section, fence: &Fence) {
        if !fence.is_closed {
            self.note(fence.line, "this fence is never closed");
        }
        match fence.kind() {
            "goals" if section != Section::Exercise => self.note(fence.line, "goals belong under `## Exercise`"),
            kind @ ("goals" | "tests") => {
                let lines = fence.text.lines().zip(fence.line + 1..).filter(|(text, _)| !text.trim().is_empty());
                self.goals.extend(lines.map(|(text, line)| Goal::new(text, line, kind == "tests")));
            }
            "toy" | "mlir" | "tablegen" | "output" if section == Section::Programs => {}
            kind if section == Section::Programs => {
                self.note(fence.line, format!("a program's fence is `toy`, `mlir` or `tablegen`, and not `{kind}`"));
            }
            kind => {
                let has_goals =
                    !fence.text.is_empty() && fence.text.lines().all(|line| line.is_empty() || line.contains(" | "));
                if has_goals && section == Section::Exercise && !matches!(kind, "toy" | "mlir" | "tablegen" | "text") {
                    self.note(
                        fence.line,
                        "this looks like goals: call the fence `goals` or `tests`, or `text` to show it as it is",
                    );
                }
                if kind == "listing" {
                    self.listings.push(Listing {
                        clauses: fence.info.clone(),
                        query: fence.text.clone(),
                        line: fence.line,
                    });
                }
                let written = self.text[fence.range.clone()].to_owned();
                self.show(section, &written);
            }
        }
    }

    fn show(&mut self, section: Section, text: &str) {
        let part = match section {
            Section::Body => &mut self.body,
            Section::Exercise => &mut self.task,
            Section::Hint => &mut self.hint,
            Section::Solution => &mut self.solution,
            Section::FurtherReading => &mut self.further_reading,
            Section::Head | Section::Programs => return,
        };
        part.push_str(text);
    }

    fn check_parts(&mut self) {
        if self.title.is_empty() {
            self.note(1, "a lesson starts with its title, as in `# Dead code`");
        }
        let programs: Vec<_> =
            self.fences().map(|fence| (fence.line, fence.kind().to_owned(), fence.name().to_owned())).collect();
        let counts = [(self.goals.len(), "goals"), (self.listings.len(), "listings"), (programs.len(), "programs")];
        if let Some((_, what)) = counts.into_iter().find(|&(count, _)| count > limits::LESSON_PARTS) {
            self.note(1, format!("the lesson is past the limit of {} {what}", limits::LESSON_PARTS));
            (self.goals, self.listings, self.pieces) = Default::default();
            return;
        }
        if let Ok(start) = self.program_fence("exercise")
            && !self.has_exercise()
        {
            self.note(
                start.line,
                "this exercise has no task: add `## Exercise` with a fence `goals`, above `## Programs`",
            );
        }
        for (line, kind, name) in programs.into_iter().filter(|(_, kind, _)| kind != "output") {
            let first = if kind == "tablegen" { self.tablegen(&name) } else { self.program_fence(&name).ok() };
            if name.is_empty() {
                self.note(line, format!("this program needs a name, as in `{kind} example`"));
            } else if first.is_some_and(|first| first.line != line) {
                self.note(line, format!("there is such a fence for `{name}` already"));
            } else if let Err(why) = self.program_fence(&name) {
                self.note(line, why);
            }
        }
    }

    fn note(&mut self, line: u32, message: impl Into<String>) {
        self.mistakes.push(Mistake { line, message: message.into() });
    }
}

/// Markdown would show its goals as code, and a student's copy would keep them.
fn is_stray_fence(line: &str) -> bool {
    let info = ["```", "~~~"].iter().find_map(|signs| line.trim_start().strip_prefix(signs));
    info.is_some_and(|info| matches!(outline::kind(info.trim()), "goals" | "tests"))
}

impl Goal {
    fn new(text: &str, line: u32, is_further_test: bool) -> Goal {
        let mut parts = text.split(" | ").map(|part| part.trim().to_owned());
        let label = parts.next().unwrap_or_default();
        let conditions = parts.next().unwrap_or_default();
        Goal { label, is_further_test, line, conditions, feedback: parts.next() }
    }
}
