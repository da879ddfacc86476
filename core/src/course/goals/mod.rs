//! Checks an exercise's goals on the learner's compilation. `docs/lessons.md` lists the conditions.

mod words;

use crate::diagnostic::counted;
use crate::dialects::toy;
use crate::formats::{Program, format_pipeline};
use crate::interpret::{self, CacheShape, Meter, Run};
use crate::interpret::{HeapMeter, HeapUse};
use crate::ir::affine::AffineExpr;
use crate::ir::{Ir, Op};
use crate::limits;
use crate::load;
use crate::passes::road::{self, Fate};
use crate::session::stop::Stop;
use crate::session::{Session, StageRecord, StageStatus, equal_up_to_rounding};
use crate::tablegen::check;
use crate::views::views;
use rustc_hash::FxHashSet;
use words::Words;

views! {
    pub struct Findings {
        /// For each goal of an exercise, what it still lacks. `None` if it is met.
        pub missing: Vec<Option<String>>,
    }
}

/// What is still missing, as a sentence for the learner.
type Verdict = Result<(), String>;

/// A goal is conditions between semicolons. Some compare the attempt with the solution.
pub(crate) fn findings(attempt: &Session, solution: &Program, goals: &[String]) -> Findings {
    let judge = Judge { attempt, solution };
    let missing = |goal: &String| goal.split(';').find_map(|condition| judge.condition(condition.trim()).err());
    Findings { missing: goals.iter().map(missing).collect() }
}

struct Judge<'a> {
    attempt: &'a Session,
    solution: &'a Program,
}

impl Judge<'_> {
    fn condition(&self, condition: &str) -> Verdict {
        let unreadable = || format!("The lesson's condition `{condition}` cannot be read.");
        require(self.attempt.undominated.is_none(), "The IR does not verify. The Output pane says why.")?;
        let source = self.source();
        match condition.split_whitespace().collect::<Vec<_>>()[..] {
            ["same", "output"] => self.same_output(),
            ["same", "output", "if", ..] => {
                let change = condition.split_once(" if ").and_then(|(_, change)| change.split_once(" becomes "));
                let (old, new) = change.ok_or_else(unreadable)?;
                self.same_output_with(old, new)
            }
            ["same", "source"] => {
                require(source.is_same_as(&self.solution.source), "The program has changed. Only the passes may.")
            }
            ["same", "payload"] => {
                let payload = |text| Words::new(load::before_script(text), self.solution.language);
                let is_same =
                    payload(&self.attempt.input().source.text).is_same_as(load::before_script(&self.solution.source));
                require(is_same, "The program has changed. Only its script may.")
            }
            ["patterns", "hold"] => patterns_hold(self.attempt.input()),
            ["iterators", "fit"] => iterators_fit(self.attempt.input()),
            ["same", "passes"] => require(
                format_pipeline(&self.attempt.passes) == format_pipeline(&self.solution.passes),
                "The passes have changed. Only the program may.",
            ),
            ["keeps", _, ..] => {
                let text = condition["keeps".len()..].trim();
                require(source.contains(text), format!("The program lacks `{text}`."))
            }
            ["lacks", pass] => {
                let is_there = self.attempt.stages.iter().any(|stage| stage.name == pass);
                require(!is_there, format!("This is to be done without `{pass}`."))
            }
            ["lowered"] => {
                let ir = &self.stage("end")?.ir;
                let left = ir.all_ops().into_iter().find(|&op| road::fate(ir, op) != Fate::Arrived);
                left.map_or(Ok(()), |op| Err(format!("At the end there is still a `{}`.", ir.op_name(op))))
            }
            ["runs", pass] => {
                let is_idle = self.stage(pass)?.status == StageStatus::Unchanged;
                require(!is_idle, format!("`{pass}` changes nothing. Click its chip to see why."))
            }
            [ref measure @ .., comparison, bound] => {
                let (measure, stage) = match measure {
                    [measure @ .., "at", stage] => (measure, *stage),
                    _ => (measure, "end"),
                };
                let (count, found) = self.measure(measure, self.stage(stage)?)?.ok_or_else(unreadable)?;
                let bound: usize = bound.parse().map_err(|_| unreadable())?;
                let holds = match comparison {
                    "<" => count < bound,
                    "=" => count == bound,
                    ">=" => count >= bound,
                    _ => return Err(unreadable()),
                };
                require(holds, found)
            }
            _ => Err(unreadable()),
        }
    }

    /// A number, and a sentence that tells it. `None` if there is no such measure.
    fn measure(&self, measure: &[&str], stage: &StageRecord) -> Result<Option<(usize, String)>, String> {
        let ir = &*stage.ir;
        let after = format!("After {}", stage.name);
        let some = |count: usize| if count == 0 { "no".into() } else { count.to_string() };
        Ok(Some(match *measure {
            ["ops", name] => {
                let count = ops_named(ir, name).count();
                (count, format!("{after}, the IR has {} `{name}`.", some(count)))
            }
            ["values", ref words @ ..] => {
                let ty = words.join(" ");
                let values = ir.all_ops().into_iter().flat_map(|op| ir.owned_values(op));
                let count = values.filter(|&value| ir.format_type(ir.ty(value)) == ty).count();
                (count, format!("{after}, the IR has {} of type `{ty}`.", counted(count, "value")))
            }
            ["uses", name] => {
                let results = ops_named(ir, name).flat_map(|op| ir.results(op));
                let count = results.map(|result| ir.users(result).count()).max().unwrap_or(0);
                (count, format!("{after}, no result of a `{name}` has more than {}.", counted(count, "use")))
            }
            ["feeds", producer, user] => {
                let is_fed = |&op: &Op| {
                    let mut producers = ir.operands(op).iter().filter_map(|&operand| ir.producer(operand));
                    producers.any(|op| is_named(ir, op, producer))
                };
                let count = ops_named(ir, user).filter(is_fed).count();
                (count, format!("{after}, the IR has {} `{user}` that reads a `{producer}`.", some(count)))
            }
            ["arguments"] => {
                let joins =
                    ir.all_ops().into_iter().flat_map(|op| ir.blocks_in(op)).filter(|&block| ir.entrances(block) > 0);
                let count =
                    joins.flat_map(|block| ir.arguments(block)).filter(|&argument| ir.is_used(argument)).count();
                (
                    count,
                    format!(
                        "{after}, branches pass {} in use.",
                        if count == 1 {
                            "1 argument that is".into()
                        } else {
                            format!("{} arguments that are", some(count))
                        }
                    ),
                )
            }
            ["passes"] => {
                let count = self.attempt.stages.len() - self.attempt.input_stage - 1;
                (count, format!("The pipeline has {count} passes."))
            }
            ["members"] => {
                let used = needed_ops(ir).into_iter().filter(|&op| ir.is(op, &toy::STRUCT_ACCESS));
                let members = used.map(|access| (ir.operand_type(access, 0), toy::member_index(ir, access)));
                let count = members.collect::<FxHashSet<_>>().len();
                (count, format!("{after}, the IR uses {} of a struct.", counted(count, "different member")))
            }
            ["fires", pattern] => {
                let steps = self.attempt.stages.iter().flat_map(|stage| &stage.steps);
                let count = steps.filter(|step| step.pattern.name == pattern).count();
                let often = ["never fires", "fires once"]
                    .get(count)
                    .map_or(format!("fires {count} times"), |it| it.to_string());
                (count, format!("`{pattern}` {often}."))
            }
            [what @ ("peak" | "copied")] => {
                let mut meter = HeapMeter::default();
                finished(ir, interpret::run(ir, limits::PAGE_RUN_STEPS, Some(&mut meter)))?;
                match (what, meter.totals) {
                    ("peak", HeapUse { peak_bytes, .. }) => {
                        (peak_bytes as usize, format!("{after}, the peak is {peak_bytes} bytes."))
                    }
                    (_, HeapUse { copied_bytes, .. }) => {
                        (copied_bytes as usize, format!("{after}, a run copies {copied_bytes} bytes."))
                    }
                }
            }
            [what @ ("loads" | "stores" | "misses")] => {
                let mut meter = Meter::new(ir, CacheShape::default());
                finished(ir, interpret::run(ir, limits::PAGE_RUN_STEPS, Some(&mut meter)))?;
                let count = match what {
                    "loads" => meter.traffic.loads,
                    "stores" => meter.traffic.stores,
                    _ => meter.traffic.misses,
                };
                (count as usize, format!("{after}, the count of {what} is {count}."))
            }
            _ => return Ok(None),
        }))
    }

    fn source(&self) -> Words<'_> {
        Words::new(&self.attempt.input().source.text, self.solution.language)
    }

    /// `input`, `end`, or the last pass of that name.
    fn stage(&self, name: &str) -> Result<&StageRecord, String> {
        let stages = &self.attempt.stages;
        let index = match name {
            "input" => self.attempt.input_stage,
            "end" => stages.len() - 1,
            _ => stages
                .iter()
                .rposition(|stage| stage.name == name)
                .ok_or(format!("`{name}` is not among the passes."))?,
        };
        match stages[..=index].iter().find(|stage| stage.status == StageStatus::Failed) {
            Some(failed) => Err(format!("`{}` fails. Click its chip to see why.", failed.name)),
            None => Ok(&stages[index]),
        }
    }

    /// The attempt's last stage against the solution before any pass.
    fn same_output(&self) -> Verdict {
        let solution = Session::compile(&Program { passes: Vec::new(), ..self.solution.clone() });
        let solution = solution.map_err(|_| "The lesson's solution does not compile.")?;
        let wanted = output(solution.input())?;
        let got = output(&self.stage("end")?.ir)?;
        if equal_up_to_rounding(&wanted, &got) {
            return Ok(());
        }
        let [wanted, got] = [&wanted, &got].map(|output| numbers(output));
        Err(match wanted.iter().zip(&got).enumerate().find(|(_, (a, b))| !equal_up_to_rounding(a, b)) {
            _ if wanted.len() != got.len() => {
                format!("It prints {}, and should print {}.", counted(got.len(), "number"), wanted.len())
            }
            Some((index, (wanted, got))) => {
                format!("Number {} of the output is {got}, and should be {wanted}.", index + 1)
            }
            None => "The numbers are right, but their shape is not.".into(),
        })
    }

    /// Other inputs tell a program that computes its output from one that has the numbers written in.
    fn same_output_with(&self, old: &str, new: &str) -> Verdict {
        let language = self.solution.language;
        require(self.source().contains(old), format!("The program lacks `{old}`."))?;
        let source = Words::new(&self.solution.source, language).replace(old, new);
        let solution = Program { source, ..self.solution.clone() };
        let attempt = Program {
            chunk: None,
            has_slots: self.attempt.has_slots,
            source: self.source().replace(old, new),
            language,
            passes: self.attempt.passes.clone(),
            td: self.attempt.td.clone(),
        };
        let is_same = Session::compile(&attempt)
            .is_ok_and(|attempt| Judge { attempt: &attempt, solution: &solution }.same_output().is_ok());
        require(is_same, format!("It is right only for these numbers, and not with `{new}` in place of `{old}`."))
    }
}

fn output(ir: &Ir) -> Result<String, String> {
    finished(ir, interpret::run(ir, limits::PAGE_RUN_STEPS, None)).map(|run| run.output)
}

/// What a run that was cut short has printed or counted proves nothing.
fn finished(ir: &Ir, run: Run) -> Result<Run, String> {
    match Stop::of(ir, &run) {
        None => Ok(run),
        Some(Stop::Limit { message, .. }) => Err(format!("It is too large to check: {message}.")),
        Some(stop) => Err(stop.note()),
    }
}

/// Those that lead to an op with no result, such as a print or a return. In Toy, every use follows its definition.
fn needed_ops(ir: &Ir) -> FxHashSet<Op> {
    let mut needed = FxHashSet::default();
    for op in ir.all_ops().into_iter().rev() {
        let results = ir.results(op);
        if results.is_empty() || results.iter().flat_map(|&it| ir.users(it)).any(|user| needed.contains(&user)) {
            needed.insert(op);
        }
    }
    needed
}

/// Each of the learner's patterns could be tested, and has no counterexample.
fn patterns_hold(ir: &Ir) -> Verdict {
    require(!ir.registry.own_patterns.is_empty(), "There is no pattern yet.")?;
    ir.registry.own_patterns.iter().try_for_each(|pattern| match check::check(&ir.context(), pattern) {
        check::Verdict::Passed { .. } => Ok(()),
        check::Verdict::Counterexample(_) => {
            Err(format!("`{}` has a counterexample. The Output pane shows it.", pattern.name))
        }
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
            let (fact, kind) = if is_reduction { ("leaves out", "reduction") } else { ("has", "parallel") };
            let advice =
                format!("The output's map {fact} loop {}, `d{dim}`, so its type must be `\"{kind}\"`.", dim + 1);
            require(is_called_reduction == is_reduction, advice)?;
        }
    }
    Ok(())
}

fn numbers(output: &str) -> Vec<&str> {
    output.split_whitespace().map(|number| number.trim_end_matches(".000000")).collect()
}

fn require(holds: bool, otherwise: impl Into<String>) -> Verdict {
    if holds { Ok(()) } else { Err(otherwise.into()) }
}

/// `toy.*` names every op of that dialect.
fn is_named(ir: &Ir, op: Op, name: &str) -> bool {
    let own = ir.op_name(op);
    name.strip_suffix('*').map_or(own == name, |prefix| own.starts_with(prefix))
}

pub(crate) fn ops_named(ir: &Ir, name: &str) -> impl Iterator<Item = Op> {
    ir.all_ops().into_iter().filter(move |&op| is_named(ir, op, name))
}
