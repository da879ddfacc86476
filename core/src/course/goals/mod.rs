//! Checks an exercise's goals on an answer. `docs/writing-lessons.md` lists the conditions.

pub(crate) mod condition;
mod live;
mod measures;
mod outputs;
mod words;

pub(crate) use measures::ops_named;

use crate::diagnostic::{Severity, as_sentence};
use crate::formats::{Goal, Lesson, Program, format_pipeline};
use crate::ir::Ir;
use crate::ir::affine::AffineExpr;
use crate::load;
use crate::passes::road::{self, Fate};
use crate::session::{Problem, Session, StageRecord, StageStatus};
use crate::tablegen::check;
use crate::views::views;
use condition::{Condition, Part};
use words::Words;

views! {
    pub struct Findings {
        /// Why no goal could be checked.
        pub fault: Option<String>,
        /// For each goal, what it still lacks. `None` if it is met.
        pub missing: Vec<Option<String>>,
    }
}

impl Findings {
    pub fn of_fault(why: impl Into<String>) -> Findings {
        Findings { fault: Some(why.into()), missing: Vec::new() }
    }

    pub fn meets(&self, goal: usize) -> bool {
        self.missing.get(goal) == Some(&None)
    }

    pub fn is_solved(&self) -> bool {
        !self.missing.is_empty() && self.missing.iter().all(Option::is_none)
    }
}

/// What is still missing, as a sentence for the learner.
type Verdict = Result<(), String>;

/// What answers are compared with.
pub(crate) struct Exercise<'a> {
    lesson: &'a Lesson,
    pub start: Program,
    /// A student's copy has none.
    pub solution: Option<Program>,
}

/// An answer, compiled.
struct Attempt<'a> {
    program: Program,
    session: Session,
    /// The program of the lesson whose source stands in for the answer's.
    on: Option<&'a str>,
}

impl<'a> Exercise<'a> {
    pub fn of(lesson: &'a Lesson) -> Result<Self, String> {
        let program = |name| lesson.opening_of(name).map(|cue| cue.program);
        Ok(Exercise { lesson, start: program("exercise")?, solution: program("solution").ok() })
    }

    /// For the claims that a lesson makes about one of its own programs.
    pub fn about(lesson: &'a Lesson, program: &Program) -> Self {
        Exercise { lesson, start: program.clone(), solution: Some(program.clone()) }
    }

    pub fn findings(&self, answer: &Program, goals: &[Goal]) -> Findings {
        let attempt = match self.attempt(answer) {
            Ok(attempt) => attempt,
            Err(why) => return Findings::of_fault(why),
        };
        let missing = |goal: &Goal| {
            let found = self.check(&attempt, &goal.conditions).err()?;
            // A goal's own words are about what was counted, and would hide that there was nothing to count.
            Some(goal.feedback.clone().filter(|_| attempt.stage("end").is_ok()).unwrap_or(found))
        };
        Findings { fault: None, missing: goals.iter().map(missing).collect() }
    }

    pub fn claim(&self, conditions: &str) -> Verdict {
        self.check(&self.attempt(&self.start)?, conditions)
    }

    fn attempt(&self, answer: &Program) -> Result<Attempt<'static>, String> {
        // A pattern of the learner's could rewrite the program into anything.
        let may_have_tablegen = self.start.has_td() || self.reference().has_td();
        require(may_have_tablegen || !answer.has_td(), "This exercise is to be done without TableGen.")?;
        Attempt::new(answer.clone(), None)
    }

    /// The parts that are not the learner's to change are the same in both.
    fn reference(&self) -> &Program {
        self.solution.as_ref().unwrap_or(&self.start)
    }

    fn check(&self, answer: &Attempt, conditions: &str) -> Verdict {
        let mut further: Option<Attempt> = None;
        for condition in condition::parse(conditions).map_err(|why| format!("The lesson has a mistake: {why}."))? {
            let on =
                if let Condition::On(name) = condition { Some(name) } else { further.as_ref().and_then(|it| it.on) };
            let verdict = match condition {
                Condition::On(name) => {
                    let program = self.transplanted(&answer.program, name);
                    program.and_then(|program| Attempt::new(program, on)).map(|attempt| further = Some(attempt))
                }
                _ => self.condition(further.as_ref().unwrap_or(answer), &condition),
            };
            verdict.map_err(|why| on.map_or(why.clone(), |name| format!("With the program `{name}`: {why}")))?;
        }
        Ok(())
    }

    /// A program of the lesson, with all of an answer but its payload.
    fn transplanted(&self, answer: &Program, name: &str) -> Result<Program, String> {
        let other = self.lesson.program(name).map_err(|why| format!("The lesson has a mistake: {why}."))?;
        let script = &answer.source[load::before_script(&answer.source).len()..];
        let source =
            if script.is_empty() { other.source } else { format!("{}\n{script}", load::before_script(&other.source)) };
        Ok(Program { source, language: other.language, chunk: None, ..answer.clone() })
    }

    fn condition(&self, attempt: &Attempt, condition: &Condition) -> Verdict {
        let Attempt { program, session, .. } = attempt;
        match condition {
            Condition::On(_) => Ok(()),
            Condition::SameOutput(changes) => self.same_output(attempt, changes),
            Condition::Same(part) => same(*part, program, self.reference()),
            &Condition::SameSourceExcept(first, last) => {
                let lines: Vec<_> = self.start.source.split_inclusive('\n').collect();
                let above = lines[..(first - 1).min(lines.len())].concat();
                let below = lines[last.min(lines.len())..].concat();
                let free = if first == last { format!("line {first}") } else { format!("lines {first} to {last}") };
                require(
                    Words::of(program).lies_between(&above, &below),
                    format!("Only {free} of the start may change."),
                )
            }
            Condition::Keeps(text) => {
                require(Words::of(program).contains(text), format!("The program lacks `{text}`."))
            }
            Condition::Lacks(pass) => {
                let is_there = session.stages.iter().any(|stage| stage.name == *pass);
                require(!is_there, format!("This is to be done without `{pass}`."))
            }
            Condition::Runs(pass) => {
                require(attempt.stage(pass)?.status != StageStatus::Unchanged, format!("`{pass}` changes nothing."))
            }
            Condition::Lowered => {
                let ir = &attempt.stage("end")?.ir;
                let left = ir.all_ops().into_iter().find(|&op| road::fate(ir, op) != Fate::Arrived);
                left.map_or(Ok(()), |op| Err(format!("At the end there is still a `{}`.", ir.op_name(op))))
            }
            Condition::PatternsHold => patterns_hold(session.input()),
            Condition::IteratorsFit => iterators_fit(session.input()),
            Condition::Count(count) => {
                let (number, found) = measures::measure(count, session, attempt.stage(count.stage)?)?;
                require(count.orderings.contains(&number.cmp(&count.bound)), found)
            }
        }
    }

    /// The attempt's last stage against the solution before any pass.
    fn same_output(&self, attempt: &Attempt, changes: &[(&str, &str)]) -> Verdict {
        let wanted = self.wanted_output(attempt.on, changes)?;
        let check = |attempt: &Attempt| outputs::compare(&wanted, &outputs::output(&attempt.stage("end")?.ir)?);
        if changes.is_empty() {
            return check(attempt);
        }
        let varied = Attempt::new(outputs::varied(&attempt.program, changes)?, None);
        varied.and_then(|varied| check(&varied)).map_err(|_| {
            let changes: Vec<_> = changes.iter().map(|(old, new)| format!("`{new}` in place of `{old}`")).collect();
            format!("It is not right for other inputs, such as {}.", changes.join(" and "))
        })
    }

    fn wanted_output(&self, on: Option<&str>, changes: &[(&str, &str)]) -> Result<String, String> {
        let Some(solution) = &self.solution else {
            let noted = self.lesson.output(&output_heading(on, changes));
            return noted.map(outputs::trimmed).ok_or("The lesson has no solution to compare the output with.".into());
        };
        let run = || {
            let program = on.map_or(Ok(solution.clone()), |name| self.transplanted(solution, name))?;
            let program = Program { passes: Vec::new(), ..outputs::varied(&program, changes)? };
            outputs::output(Attempt::new(program, None)?.session.input())
        };
        run().map_err(|why| format!("The lesson's solution gives no output to compare with. {why}"))
    }

    /// All that these goals need to know of the solution, each under its heading.
    pub fn wanted_outputs(&self, goals: &[Goal]) -> Result<Vec<(String, String)>, String> {
        let mut outputs = Vec::<(String, String)>::new();
        for goal in goals {
            let mut on = None;
            for condition in condition::parse(&goal.conditions)? {
                match condition {
                    Condition::On(name) => on = Some(name),
                    Condition::SameOutput(changes) => {
                        let heading = output_heading(on, &changes);
                        if outputs.iter().all(|(other, _)| *other != heading) {
                            outputs.push((heading, self.wanted_output(on, &changes)?));
                        }
                    }
                    _ => {}
                }
            }
        }
        Ok(outputs)
    }
}

fn output_heading(on: Option<&str>, changes: &[(&str, &str)]) -> String {
    let on = on.map(|name| format!(" on {name}")).unwrap_or_default();
    let changes: Vec<_> = changes.iter().map(|(old, new)| format!("{old} becomes {new}")).collect();
    if changes.is_empty() { format!("output{on}") } else { format!("output{on} if {}", changes.join(" and ")) }
}

impl<'a> Attempt<'a> {
    fn new(program: Program, on: Option<&'a str>) -> Result<Self, String> {
        let session = Session::compile(&program).map_err(|problems| {
            let error = problems.into_iter().find(|problem| problem.severity == Severity::Error).unwrap_or_default();
            let Problem { is_in_td, line, message, .. } = error;
            as_sentence(&format!(
                "the {} has an error on line {line}: {message}",
                if is_in_td { "TableGen" } else { "program" }
            ))
        })?;
        Ok(Attempt { program, session, on })
    }

    /// `input`, `end`, or the last pass of that name.
    fn stage(&self, name: &str) -> Result<&StageRecord, String> {
        let stages = &self.session.stages;
        let index = match name {
            "input" => self.session.input_stage,
            "end" => stages.len() - 1,
            _ => stages
                .iter()
                .rposition(|stage| stage.name == name)
                .ok_or(format!("`{name}` is not among the passes."))?,
        };
        match stages[..=index].iter().find(|stage| stage.status == StageStatus::Failed) {
            Some(failed) => {
                Err(as_sentence(&format!("`{}` fails: {}", failed.name, failed.message.as_deref().unwrap_or_default())))
            }
            None => Ok(&stages[index]),
        }
    }
}

fn same(part: Part, answer: &Program, reference: &Program) -> Verdict {
    match part {
        Part::Source => require(Words::of(answer) == Words::of(reference), "The program has changed, and must not."),
        Part::Payload => {
            let [answer, reference] = [answer, reference].map(|it| Words::of(it).before_script());
            require(answer == reference, "The program has changed. Only its script may.")
        }
        Part::Passes => {
            let [answer, reference] = [answer, reference].map(|it| (format_pipeline(&it.passes), it.has_slots));
            require(answer == reference, "The passes have changed, and must not.")
        }
        Part::TableGen => {
            let is_same = answer.td.split_whitespace().eq(reference.td.split_whitespace());
            require(is_same, "The TableGen has changed, and must not.")
        }
    }
}

/// Each of the learner's patterns could be tested, and has no counterexample.
fn patterns_hold(ir: &Ir) -> Verdict {
    require(!ir.registry.own_patterns.is_empty(), "There is no pattern yet.")?;
    ir.registry.own_patterns.iter().try_for_each(|pattern| match check::check(&ir.context(), pattern) {
        check::Verdict::Passed { .. } => Ok(()),
        check::Verdict::Counterexample(_) => Err(format!("`{}` has a counterexample.", pattern.name)),
        untested => Err(format!("`{}` {}", pattern.name, untested.sentence())),
    })
}

/// A loop is a reduction if an output's map leaves it out. Neither our verifier nor MLIR's asks for that.
fn iterators_fit(ir: &Ir) -> Verdict {
    for op in ir.structured_ops() {
        let Some(structure) = ir.structure(op) else { continue };
        let outputs = &structure.maps[structure.maps.len() - ir.outputs(op).len()..];
        for (dim, &is_called_reduction) in structure.is_reduction.iter().enumerate() {
            let has_dim = |subscript: &AffineExpr| subscript.any(&|part| part.as_dim() == Some(dim));
            let is_reduction = outputs.iter().any(|map| !map.results.iter().any(has_dim));
            let fact = if is_reduction { "leaves out" } else { "has" };
            let advice = format!("The output's map {fact} loop {}, `d{dim}`, and its type does not fit that.", dim + 1);
            require(is_called_reduction == is_reduction, advice)?;
        }
    }
    Ok(())
}

fn require(holds: bool, otherwise: impl Into<String>) -> Verdict {
    if holds { Ok(()) } else { Err(otherwise.into()) }
}
