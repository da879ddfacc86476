//! Looks for a counterexample to a pattern: builds small functions that it matches, and runs each before and after the
//! rewrite. Finding none proves nothing. The choices are seeded, so the same pattern always gets the same verdict.

mod compare;
mod draft;
mod inputs;
mod instance;
mod program;

use super::drr::Rule;
use crate::diagnostic::counted;
use crate::interpret::Datum;
use crate::ir::Context;
use crate::rewrite::Pattern;
use compare::Comparison;
use fastrand::Rng;
use instance::Instance;
use rustc_hash::FxHashSet;
use std::collections::BTreeMap;
use std::rc::Rc;

/// At building a function that matches, in all and since the last new one.
const MOST_ATTEMPTS: usize = 3_000;
const PATIENCE: usize = 400;
const MOST_INSTANCES: usize = 200;
/// Tries are shared out among the instances.
const TRIES: usize = 4_000;
/// Ops that are built or run, so that a large pattern or a slow meaning gets fewer tries and no more time.
const WORK: u64 = 3_000_000;
/// The simplest counterexample is chosen from so many.
const ENOUGH: usize = 12;

pub(crate) enum Verdict {
    Counterexample(Counterexample),
    Passed {
        tries: usize,
        /// Tries whose results differ in a way that is no fault of the rule itself.
        notes: Vec<(Note, Counterexample)>,
    },
    /// It completes "it is not tested, because …".
    Untested(String),
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Note {
    /// In the last digits.
    Rounding,
    /// Rounding again, but to infinity or to zero.
    Range,
    /// A flag that it passes on makes poison. No run shows that, so there is no program to open.
    Flags,
}

impl Note {
    fn lead(self) -> &'static str {
        match self {
            Note::Flags => "It must not pass on every flag, though.",
            Note::Rounding => "It does change rounding.",
            Note::Range => "It does change where floats overflow or vanish.",
        }
    }
}

pub(crate) struct Counterexample {
    /// The pattern's names, and what each stands for.
    pub inputs: Vec<(String, String)>,
    /// What the ops give before the rewrite, and after it. Each completes "it …".
    pub before: String,
    pub after: String,
    /// MLIR whose `main` runs the ops on those inputs.
    pub program: String,
}

pub(crate) fn check(cx: &Rc<Context>, pattern: &Pattern) -> Verdict {
    let Some(rule) = Rule::of(pattern) else { return Verdict::Untested("it is not written in TableGen".into()) };
    let mut search = Search {
        dice: Rng::with_seed(1),
        work_left: WORK,
        tries: 0,
        failures: Vec::new(),
        notes: BTreeMap::new(),
        why_skipped: None,
    };
    let instances = match search.instances(cx, rule, pattern) {
        Ok(instances) => instances,
        Err(why) => return Verdict::Untested(why),
    };
    for instance in &instances {
        if search.failures.len() < ENOUGH {
            search.try_out(instance, TRIES / instances.len());
        }
    }
    let simplest = search
        .failures
        .into_iter()
        .min_by_key(|(instance, inputs)| (instance.after.is_err(), instance.cost() + inputs::cost(inputs)));
    match (simplest, search.why_skipped) {
        (Some((instance, inputs)), _) => Verdict::Counterexample(program::counterexample(instance, &inputs)),
        (None, Some(why)) if search.tries == 0 => Verdict::Untested(why),
        (None, _) => {
            if search.notes.contains_key(&Note::Rounding) {
                search.notes.remove(&Note::Range);
            }
            let told =
                |(note, (instance, inputs)): (_, (_, Vec<_>))| (note, program::counterexample(instance, &inputs));
            Verdict::Passed { tries: search.tries, notes: search.notes.into_iter().map(told).collect() }
        }
    }
}

struct Search<'i> {
    dice: Rng,
    work_left: u64,
    tries: usize,
    failures: Vec<(&'i Instance, Vec<Datum>)>,
    notes: BTreeMap<Note, (&'i Instance, Vec<Datum>)>,
    why_skipped: Option<String>,
}

impl<'i> Search<'i> {
    fn instances(&mut self, cx: &Rc<Context>, rule: &Rule, pattern: &Pattern) -> Result<Vec<Instance>, String> {
        let choices = draft::Choices::new(cx, rule);
        let mut instances = Vec::new();
        let mut seen = FxHashSet::default();
        let mut closest = None;
        let mut last_success = 0;
        for attempt in 0..MOST_ATTEMPTS {
            let has_enough =
                instances.len() == MOST_INSTANCES || !instances.is_empty() && attempt > last_success + PATIENCE;
            if has_enough || self.work_left < WORK / 2 {
                break;
            }
            let Some(draft) =
                choices.draft(&mut self.dice, &mut self.work_left).filter(|draft| seen.insert(draft.key()))
            else {
                continue;
            };
            match rule.miss(&draft.ir, draft.root) {
                Some(miss) => {
                    closest = closest.into_iter().chain([miss]).max_by_key(|miss: &super::drr::Miss| miss.progress)
                }
                None => {
                    instances.push(Instance::new(draft, pattern));
                    last_success = attempt;
                }
            }
        }
        match closest {
            _ if !instances.is_empty() => Ok(instances),
            Some(miss) => Err(format!("no program that was tried matches it. In the closest, {}", miss.why)),
            None => Err("no valid program could be built of the ops that it matches".into()),
        }
    }

    fn try_out(&mut self, instance: &'i Instance, tries: usize) {
        if instance.after.is_err() {
            return self.failures.push((instance, inputs::plain(instance)));
        }
        if let Some(why) = instance.why_it_cannot_run() {
            self.why_skipped = Some(why);
            return;
        }
        for inputs in inputs::samples(instance, tries, &mut self.dice) {
            match compare::compare(instance, &inputs, &mut self.work_left) {
                Comparison::Undefined(why) => {
                    self.why_skipped.get_or_insert_with(|| format!("what it matches never ran to its end: {why}"));
                    continue;
                }
                Comparison::Same => {}
                Comparison::Rounding if instance.has_unasked_flags => {}
                Comparison::Rounding => _ = self.notes.entry(Note::Rounding).or_insert((instance, inputs)),
                Comparison::Different => {
                    let still_fails = |inputs: &[Datum]| {
                        compare::compare(instance, inputs, &mut self.work_left) == Comparison::Different
                    };
                    let inputs = inputs::shrink(instance, inputs, still_fails);
                    return match instance.has_unasked_flags {
                        true => _ = self.notes.entry(Note::Flags).or_insert((instance, inputs)),
                        false => self.failures.push((instance, inputs)),
                    };
                }
            }
            self.tries += 1;
        }
        for inputs in inputs::extremes(instance).into_iter().filter(|_| !instance.has_unasked_flags) {
            if compare::compare(instance, &inputs, &mut self.work_left) == Comparison::Different {
                self.notes.entry(Note::Range).or_insert((instance, inputs));
            }
        }
    }
}

impl Verdict {
    /// One or two sentences, which follow the pattern's name.
    pub fn sentence(&self) -> String {
        match self {
            Verdict::Counterexample(example) => format!("has a counterexample. {}", example.sentence()),
            Verdict::Passed { tries, notes } => {
                let tries = if *tries == 1 { counted(1, "try") } else { format!("{tries} tries") };
                let notes = notes.iter().map(|(note, example)| format!(" {} {}", note.lead(), example.sentence()));
                format!("has no counterexample in {tries}.{}", notes.collect::<String>())
            }
            Verdict::Untested(why) => format!("is not tested, because {why}."),
        }
    }
}

impl Counterexample {
    pub fn sentence(&self) -> String {
        let inputs: Vec<_> = self.inputs.iter().map(|(name, value)| format!("`{name}` = `{value}`")).collect();
        let lead = if inputs.is_empty() {
            "The program".into()
        } else {
            format!("With {}, the program", inputs.join(" and "))
        };
        format!("{lead} {} before the rewrite, and after it {}.", self.before, self.after)
    }
}
