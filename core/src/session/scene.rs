//! The IR at one position, and just before it. Inside a pass, both come from replaying that pass.

use super::lineage::{Lineage, Moment};
use super::script;
use super::{Position, Session, StageStatus, trial};
use crate::formats::PrintOptions;
use crate::ir::{Definition, Ir, Op, Value};
use crate::rewrite::{Step, replay};
use crate::text::Names;
use std::borrow::Cow;
use std::cell::OnceCell;
use std::rc::Rc;

pub(crate) struct Scene {
    pub position: Position,
    pub now: Snapshot,
    /// Before the last trial, the step, or else the whole pass. The input has nothing before it.
    pub before: Option<Snapshot>,
    /// The trial or step that leads from `before` to `now`.
    pub step: Option<Step>,
    /// The trials that applied, in order.
    pub trials: Vec<Step>,
    /// With trials: the session's lineage and theirs.
    lineage: Option<Lineage>,
}

/// An IR with its names, which are worked out when they are first needed.
pub(crate) struct Snapshot {
    pub ir: Rc<Ir>,
    /// Readable, exact, and exact in generic form.
    names: [OnceCell<Names>; 3],
}

impl Snapshot {
    pub fn new(ir: Rc<Ir>) -> Snapshot {
        Snapshot { ir, names: Default::default() }
    }

    pub fn names(&self, print_options: PrintOptions) -> &Names {
        match print_options.exact {
            false => self.names[0].get_or_init(|| Names::readable(&self.ir)),
            true => self.names[1 + usize::from(print_options.generic)]
                .get_or_init(|| Names::exact(&self.ir, print_options.generic)),
        }
    }

    /// The names for showing this snapshot's lines amid those of a later one. Exact text keeps its own.
    pub fn names_amid(&self, later: &Snapshot, print_options: PrintOptions) -> Cow<'_, Names> {
        let own = self.names(print_options);
        match print_options.exact || Rc::ptr_eq(&self.ir, &later.ir) {
            true => Cow::Borrowed(own),
            false => Cow::Owned(own.with_later_blocks(&self.ir, &later.ir, later.names(print_options))),
        }
    }

    pub fn format(&self, value: Value, print_options: PrintOptions) -> String {
        self.names(print_options).format(&self.ir, value)
    }

    pub fn has_value(&self, value: Value) -> bool {
        let is_born = (value.as_u32() as usize) < self.ir.value_slots().len();
        // A block outlives arguments that were replaced.
        let is_in_place = || match self.ir.definition(value) {
            Definition::Argument(block) => self.ir.arguments(block).contains(&value),
            _ => true,
        };
        is_born && self.ir.owner(value).is_some_and(|owner| self.ir.is_live(owner)) && is_in_place()
    }
}

impl Scene {
    /// The position must exist.
    pub fn new(session: &Session, position: Position) -> Scene {
        let stage = &session.stages[position.stage];
        let previous =
            position.stage.checked_sub(1).filter(|_| stage.has_own_ir() && stage.status != StageStatus::Input);
        let mut before = previous.map(|previous| Rc::clone(&session.stages[previous].ir));
        let mut now = Rc::clone(&stage.ir);
        if let (Some(step), Some(pass), Some(start)) = (position.step, &stage.pass, &before) {
            let [earlier, later] = replay(pass, start, script::first_step(&stage.steps, step)..=step);
            before = Some(earlier);
            now = later;
        }
        let mut trials = Vec::new();
        for trial in &position.trials {
            let mut ir = Ir::clone(&now);
            ir.skip_handles_of(session.last());
            let Some(step) = trial::apply(&mut ir, trial) else { break };
            trials.push(step);
            before = Some(std::mem::replace(&mut now, Rc::new(ir)));
        }
        let step = trials
            .last()
            .cloned()
            .or_else(|| Some(script::with_rewrites(stage, position.step?, before.as_ref()?, &now)));
        let mut scene =
            Scene { position, now: Snapshot::new(now), before: before.map(Snapshot::new), step, trials, lineage: None };
        if !scene.trials.is_empty() {
            let mut lineage = session.lineage().until(scene.moment());
            scene.trials.iter().enumerate().for_each(|(index, step)| lineage.record((TRIALS, index), step));
            scene.lineage = Some(lineage);
        }
        scene
    }

    /// The last moment that has passed.
    pub fn moment(&self) -> Moment {
        match self.lineage {
            Some(_) => (TRIALS, usize::MAX),
            None => (self.position.stage, self.position.step.unwrap_or(usize::MAX)),
        }
    }

    pub fn lineage<'a>(&'a self, session: &'a Session) -> &'a Lineage {
        self.lineage.as_ref().unwrap_or_else(|| session.lineage())
    }

    pub fn step_at<'a>(&'a self, session: &'a Session, (stage, step): Moment) -> &'a Step {
        if stage == TRIALS { &self.trials[step] } else { &session.stages[stage].steps[step] }
    }

    /// An IR that holds the op's record, even if it is erased or still to come.
    pub fn record_of<'a>(&'a self, session: &'a Session, op: Op) -> Option<&'a Ir> {
        [session.last(), &self.now.ir].into_iter().find(|ir| (op.as_u32() as usize) < ir.op_slots())
    }

    /// What the listing calls a value. One that has just been erased goes by the name on its removed line.
    pub fn name_on_show(&self, value: Value, print_options: PrintOptions) -> Option<String> {
        let snapshot = [&self.now].into_iter().chain(&self.before).find(|snapshot| snapshot.has_value(value))?;
        Some(snapshot.format(value, print_options))
    }

    /// The sentence of any step, past or future, in the names of this scene.
    pub fn sentence(&self, session: &Session, step: &Step, print_options: PrintOptions) -> String {
        let name = |value: Value| {
            let is_by_hand = value.as_u32() as usize >= session.last().value_slots().len();
            let record = if is_by_hand { &*self.now.ir } else { session.last() };
            if print_options.exact && !self.now.has_value(value) {
                return stand_in_name(record, value);
            }
            self.name_on_show(value, print_options).unwrap_or_else(|| match is_by_hand {
                true => self.now.format(value, print_options),
                false => session.readable_name(value),
            })
        };
        // A trial starts from all the handles of the session, but only the session has the records of those to come.
        let is_trial = self.trials.iter().chain(&self.step).any(|own| std::ptr::eq(own, step));
        step.sentence.format(if is_trial { &self.now.ir } else { session.last() }, print_options.exact, &name)
    }
}

/// MLIR numbers values afresh at every step, so the name that one had at another time would point at the wrong line.
fn stand_in_name(ir: &Ir, value: Value) -> String {
    let Some(owner) = ir.owner(value) else { return "‹a value›".into() };
    let part = if ir.producer(value).is_some() { "" } else { "argument of " };
    format!("‹{part}{}, line {}›", ir.op_name(owner), ir.source.line(ir.span(owner).start))
}

/// Stands for the stage in the moment of a trial, which comes after everything that has happened.
pub(crate) const TRIALS: usize = usize::MAX;

/// Whether an op that is live in both snapshots reads differently, whatever its values are called.
pub(crate) fn is_modified(before: &Ir, after: &Ir, op: Op) -> bool {
    let types = |ir: &Ir| (ir.types(ir.operands(op)), ir.types(&ir.results(op)));
    before.operands(op) != after.operands(op)
        || before.successors(op) != after.successors(op)
        || before.attr_dictionary(op) != after.attr_dictionary(op)
        || types(before) != types(after)
}
