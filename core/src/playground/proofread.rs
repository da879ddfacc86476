//! Checks a lesson against the compiler, by asking what the page would ask: its programs compile, its links lead exactly
//! where they say, its solution meets the goals, and neither its start nor an empty program does.

use super::{Playground, Request, Response};
use crate::course::goals::Exercise;
use crate::course::goals::condition::{self, Condition};
use crate::diagnostic::Severity;
use crate::formats::lesson::Clauses;
use crate::formats::{
    Bookmark, Cue, Lesson, LessonLink, Mistake, PrintOptions, Program, SavedPosition, View, parse_pipeline,
};
use crate::limits;
use crate::session::{Position, Session};
use crate::sort::SharedSort;
use crate::source::Language;
use crate::views::{Compiled, LanePlayhead, Playhead, TextKind, Timeline, views};

views! {
    pub struct Proofs {
        /// In the order of their lines.
        pub mistakes: Vec<Mistake>,
        /// Why answers cannot be marked, if they cannot. It is one of the mistakes.
        pub obstacle: Option<Mistake>,
        /// The lesson with no solution in it, or why there is none. `None` while there are mistakes.
        pub student_copy: Option<Result<String, Mistake>>,
    }
}

impl Proofs {
    pub fn of_obstacle(mistake: Mistake) -> Proofs {
        Proofs { mistakes: vec![mistake.clone()], obstacle: Some(mistake), student_copy: None }
    }
}

pub(super) fn proofread(lesson: &Lesson, links: &[LessonLink]) -> Proofs {
    let mut reader = Reader { lesson, playground: Playground::default(), mistakes: lesson.mistakes.clone() };
    for (name, line) in lesson.programs() {
        reader.check_program(name, line);
    }
    if links.iter().filter(|link| link.destination.starts_with("show ")).count() > limits::LESSON_PARTS {
        reader.note(1, Err(format!("the lesson is past the limit of {} links", limits::LESSON_PARTS)));
    } else {
        for link in links {
            let outcome = reader.check_link(&link.destination);
            reader.note(link.line, outcome);
        }
    }
    for listing in &lesson.listings {
        let outcome = reader.check_listing(&listing.clauses, &listing.query);
        reader.note(listing.line, outcome);
    }
    let obstacle = reader.check_exercise().err();
    let mut mistakes = reader.mistakes;
    mistakes.extend(obstacle.clone().filter(|_| lesson.has_exercise()));
    mistakes.shared_sort_by_key(|mistake| mistake.line);
    mistakes.dedup();
    let student_copy = mistakes.is_empty().then(|| student_copy(lesson, links));
    Proofs { mistakes, obstacle, student_copy }
}

struct Reader<'a> {
    lesson: &'a Lesson,
    playground: Playground,
    mistakes: Vec<Mistake>,
}

/// An error is a clause.
type Outcome = Result<(), String>;

impl Reader<'_> {
    fn note(&mut self, line: u32, outcome: Outcome) {
        self.mistakes.extend(outcome.err().map(|message| Mistake { line, message }));
    }

    fn check_program(&mut self, name: &str, line: u32) {
        let cue = match self.lesson.opening_of(name) {
            Ok(cue) => cue,
            Err(why) => return self.note(line, Err(why)),
        };
        let outcome = cue.program.passes.iter().try_for_each(|pass| pass.configure().map(drop));
        self.note(line, outcome);
        match self.compile(&cue) {
            Compiled { timeline: Some(timeline), .. } => {
                let outcome = self.check_place(&cue, timeline);
                self.note(line, outcome);
            }
            // Mending the error may be the exercise.
            _ if name == "exercise" && cue.bookmark.selection.is_none() => {}
            // It may need the ops of an answer. The check of the solution shows whether it compiles with those.
            _ if self.lesson.goals.iter().any(|goal| Clauses(&goal.conditions).iter().any(|it| it == ("on", name))) => {
            }
            Compiled { problems, .. } => {
                let error =
                    problems.into_iter().find(|problem| problem.severity == Severity::Error).unwrap_or_default();
                let fence = self.lesson.line_of_text(name, error.is_in_td).unwrap_or(line);
                self.note(fence + error.line, Err(error.message));
            }
        }
    }

    fn check_link(&mut self, destination: &str) -> Outcome {
        let lowered = destination.to_ascii_lowercase();
        match destination.split(' ').next() {
            Some("show") => {}
            Some("term" | "lesson") => return Ok(()),
            _ if lowered.starts_with("https://") || lowered.starts_with("http://") => return Ok(()),
            Some("") => {
                return Err("this link cannot be read: write `[words](<show …>)` on one line, with `\\` before any other `<` or `>`".into());
            }
            _ => {
                return Err(format!(
                    "the link `{destination}` leads nowhere: it must start with `show`, `term`, `lesson` or `https://`"
                ));
            }
        }
        let cue = self.check_cue(destination)?;
        let exercise = Exercise::about(self.lesson, &cue.program);
        let mut claims = Clauses(destination).iter().filter(|(keyword, _)| *keyword == "expect");
        claims.try_for_each(|(_, claim)| {
            exercise.claim(claim).map_err(|why| format!("`expect {claim}` does not hold. {why}"))
        })
    }

    fn check_listing(&mut self, clauses: &str, query: &str) -> Outcome {
        let Cue { program, bookmark, .. } = self.check_cue(clauses)?;
        match self.playground.answer(Request::Excerpt { program, bookmark, query: query.into() }) {
            Response::Excerpt(lines) if !lines.is_empty() => Ok(()),
            _ => Err(format!("the listing is empty: the query `{}` is unknown, or finds nothing there", query.trim())),
        }
    }

    fn check_cue(&mut self, clauses: &str) -> Result<Cue, String> {
        let cue = self.lesson.cue(clauses)?;
        cue.program.passes.iter().try_for_each(|pass| pass.configure().map(drop))?;
        // A program's error is told at its own line.
        if let Some(timeline) = self.compile(&cue).timeline {
            self.check_place(&cue, timeline)?;
        }
        Ok(cue)
    }

    fn compile(&mut self, Cue { program, bookmark, .. }: &Cue) -> Compiled {
        match self.playground.answer(Request::Compile { program: program.clone(), bookmark: bookmark.clone() }) {
            Response::Compiled(compiled) => compiled,
            _ => Compiled::default(),
        }
    }

    /// A bookmark falls back to the nearest thing that exists, so it was exact if saving the place gives it again.
    fn check_place(&mut self, cue: &Cue, timeline: Timeline) -> Outcome {
        let Timeline { position, selection, text_stages, .. } = timeline;
        let print_options = PrintOptions::default();
        let reached =
            match self.playground.answer(Request::Inspect { position: position.clone(), selection, print_options }) {
                Response::Inspection(inspection) => inspection.bookmark,
                _ => Bookmark::default(),
            };
        match &cue.bookmark.position {
            wanted if *wanted == reached.position || *wanted == Some(SavedPosition::End) => {}
            Some(SavedPosition::Pass { step: Some(step), .. }) if step.occurrence == 0 => {
                return Err(format!("`{}` does not fire in that pass", step.pattern));
            }
            Some(SavedPosition::Pass { step: Some(step), .. }) => {
                return Err(format!("`{}` does not fire {} times in that pass", step.pattern, step.occurrence + 1));
            }
            _ => return Err("the program has no such stage".into()),
        }
        if reached.selection != cue.bookmark.selection {
            return Err("what is to be selected is not a whole expression or op, or no such op stems from it".into());
        }
        for view in &cue.views {
            let position = position.clone();
            let has_text =
                |kind| text_stages.iter().any(|it| it.kind == kind && Position::new(it.from, None) == position);
            let (name, request) = match *view {
                View::Llvm if has_text(TextKind::Llvm) => ("LLVM IR", Request::Text(TextKind::Llvm)),
                View::Wasm if has_text(TextKind::Wasm) => ("WebAssembly", Request::Text(TextKind::Wasm)),
                View::Llvm | View::Wasm => return Err("that text is not written from the stage that `at` names".into()),
                View::Iterations => (
                    "Iterations",
                    Request::Iterations { position, selection, playhead: Playhead::default(), print_options },
                ),
                View::Lanes { transfer, run } => {
                    let playhead = LanePlayhead { transfer: Some(transfer), run, step: 0 };
                    ("Lanes", Request::Lanes { position, selection, playhead, print_options })
                }
                View::Dependences => ("Dependences", Request::Dependences { position, choice: None, print_options }),
                View::Memory => ("Memory", Request::Memory { stage: position.stage }),
                _ => continue,
            };
            let shows_it = match self.playground.answer(request) {
                Response::Text(text) => !text.lines.is_empty(),
                Response::Iterations(nest) => nest.iteration_count > 0,
                Response::Lanes(lanes) => {
                    lanes.picture.is_some() && *view == View::Lanes { transfer: lanes.transfer, run: lanes.run }
                }
                Response::Dependences(nest) => !nest.dependences.is_empty(),
                Response::Memory(heap) => !heap.buffers.is_empty(),
                _ => false,
            };
            if !shows_it {
                return Err(format!("{name} has nothing to show there"));
            }
        }
        Ok(())
    }

    /// No answer has an op or a pass whose name is misspelt, so a goal that forbids one would always be met.
    fn check_names(&mut self, done: &Program) {
        let Ok(session) = Session::compile(done) else { return };
        let registry = &session.input().registry;
        let lesson = self.lesson;
        let programs: Vec<_> = lesson.programs().filter_map(|(name, _)| lesson.program(name).ok()).collect();
        let is_op = |name: &str| {
            // The ops of a student's own TableGen are yet to be written.
            let may_come = lesson.is_student_copy && done.has_td();
            may_come
                || name.ends_with('*')
                || registry.find(name).is_some()
                || programs.iter().any(|it| it.source.contains(name))
        };
        for goal in &lesson.goals {
            for condition in condition::parse(&goal.conditions).unwrap_or_default() {
                let outcome = match condition {
                    Condition::Lacks(pass) => parse_pipeline(pass)
                        .and_then(|passes| passes.iter().try_for_each(|pass| pass.configure().map(drop))),
                    Condition::Count(count) => match count.measure.op_names().find(|name| !is_op(name)) {
                        Some(name) => Err(format!("there is no op `{name}`")),
                        None => Ok(()),
                    },
                    _ => Ok(()),
                };
                self.note(goal.line, outcome);
            }
        }
    }

    /// An error is a mistake that would make marks wrong.
    fn check_exercise(&mut self) -> Result<(), Mistake> {
        let lesson = self.lesson;
        let at = |line| move |message: String| Mistake { line, message };
        let Some(heading) = lesson.exercise_line() else {
            return Err(lesson.mistakes.first().cloned().unwrap_or(at(1)("the lesson has no `## Exercise`".into())));
        };
        let exercise = Exercise::of(lesson).map_err(at(heading))?;
        let first =
            lesson.shown_goals().first().ok_or_else(|| at(heading)("the exercise has no fence `goals`".into()))?;
        for goal in &lesson.goals {
            condition::parse(&goal.conditions).map_err(at(goal.line))?;
        }
        match &exercise.solution {
            Some(solution) => check_solution(&exercise, solution, lesson, "the solution")?,
            None if lesson.is_student_copy => _ = exercise.wanted_outputs(&lesson.goals).map_err(at(first.line))?,
            None => return Err(at(heading)("there is no program `solution` under `## Programs`".into())),
        }
        let done = exercise.solution.as_ref().unwrap_or(&exercise.start);
        self.check_names(done);
        let empty = if done.language == Language::Toy { "def main() {}" } else { "func.func @main() { return }" };
        let idle = [
            ("the start of the exercise", exercise.start.clone()),
            ("the start without its passes", Program { passes: Vec::new(), ..exercise.start.clone() }),
            ("an empty program", Program { source: empty.into(), ..done.clone() }),
        ];
        if let Some((what, _)) =
            idle.iter().find(|(_, program)| exercise.findings(program, lesson.shown_goals()).is_solved())
        {
            self.note(first.line, Err(format!("{what} meets all the goals")));
        }
        Ok(())
    }
}

/// `exercise` may be that of another copy of the lesson, with the same goals or the first of them.
fn check_solution(exercise: &Exercise, solution: &Program, lesson: &Lesson, what: &str) -> Result<(), Mistake> {
    let goals = if exercise.solution.is_some() { &lesson.goals } else { lesson.shown_goals() };
    let findings = exercise.findings(solution, goals);
    if let Some(why) = findings.fault {
        let line = lesson.line_of_text("solution", false).unwrap_or(1);
        return Err(Mistake { line, message: format!("{what} cannot be checked. {why}") });
    }
    let missed = goals.iter().zip(findings.missing).find_map(|(goal, missing)| Some((goal.line, missing?)));
    missed.map_or(Ok(()), |(line, why)| Err(Mistake { line, message: format!("{what} misses this goal. {why}") }))
}

fn student_copy(lesson: &Lesson, links: &[LessonLink]) -> Result<String, Mistake> {
    if lesson.is_student_copy {
        return Ok(lesson.text.clone());
    }
    let Ok(exercise) = Exercise::of(lesson) else { return lesson.for_students(links, &[]) };
    let whole = |message| Mistake { line: lesson.exercise_line().unwrap_or(1), message };
    let copy =
        Lesson::new(&lesson.for_students(links, &exercise.wanted_outputs(lesson.shown_goals()).map_err(whole)?)?);
    if let Some(mistake) = copy.mistakes.first() {
        return Err(whole(format!("with the outputs that its goals ask for, {}", mistake.message)));
    }
    if let Some(solution) = exercise.solution.as_ref().filter(|_| lesson.has_exercise()) {
        let what = "a student's copy compares with the start, and there the solution";
        check_solution(&Exercise::of(&copy).map_err(whole)?, solution, lesson, what)?;
    }
    Ok(copy.text)
}
