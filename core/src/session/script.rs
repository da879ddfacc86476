//! A transform script in a compilation: its lines as steps, and what its handles hold at a position.

use super::scene::Scene;
use super::{Session, StageRecord};
use crate::dialects::transform::is_handle;
use crate::ir::{Ir, Op, Value};
use crate::passes::transform::{Binding, Consumption, Handles};
use crate::rewrite::Step;

/// For a line, its first rewrite, if it has any. Any other step stands for itself.
pub(crate) fn first_step(steps: &[Step], step: usize) -> usize {
    match steps[step].pattern.is_script_line {
        true => steps[..step].iter().rposition(|earlier| earlier.pattern.is_script_line).map_or(0, |line| line + 1),
        false => step,
    }
}

/// The step. For a line, that has done all that its rewrites have; one without any points at the ops that it has found.
pub(super) fn with_rewrites(stage: &StageRecord, step: usize, after: &Ir) -> Step {
    let mut line = stage.steps[step].clone();
    let rewrites = &stage.steps[first_step(&stage.steps, step)..step];
    for rewrite in rewrites {
        let is_live = |op: &&Op| after.is_live(**op);
        line.created.extend(rewrite.created.iter().filter(is_live).copied());
        line.modified.extend(rewrite.modified.iter().filter(is_live).copied());
        line.moved.extend(rewrite.moved.iter().filter(is_live).copied());
        line.erased.extend_from_slice(&rewrite.erased);
    }
    if let Some(handles) = stage.handles.as_ref().filter(|_| rewrites.is_empty() && line.pattern.is_script_line) {
        let is_result = |binding: &&Binding| binding.step == step && after.producer(binding.handle) == Some(line.op);
        line.modified.extend(handles.bindings.iter().filter(is_result).flat_map(|binding| handles.ops(after, binding)));
    }
    line
}

/// A handle, as it is at a position.
pub(crate) struct Held<'a> {
    /// The stage whose script it belongs to.
    pub stage: usize,
    pub binding: &'a Binding,
    /// Its line is still to come.
    pub is_ahead: bool,
    pub consumption: Option<Consumption>,
    handles: &'a Handles,
}

impl<'a> Held<'a> {
    /// `None` if the value is no handle, or if no script gets as far as its line.
    pub fn of(session: &'a Session, scene: &Scene, handle: Value) -> Option<Held<'a>> {
        let ir = session.last();
        ((handle.as_u32() as usize) < ir.value_slots().len() && is_handle(ir, ir.ty(handle))).then_some(())?;
        let all = || Held::all(session, scene).filter(|held| held.binding.handle == handle);
        all().take_while(|held| !held.is_ahead).last().or_else(|| all().next())
    }

    /// Each binding of each script, in order of time.
    pub fn all(session: &'a Session, scene: &Scene) -> impl Iterator<Item = Held<'a>> {
        let now = (scene.position.stage, scene.position.step.unwrap_or(usize::MAX));
        let scripts =
            session.stages.iter().enumerate().filter_map(|(stage, record)| Some((stage, record.handles.as_ref()?)));
        scripts.flat_map(move |(stage, handles)| {
            handles.bindings.iter().map(move |binding| Held {
                stage,
                binding,
                is_ahead: (stage, binding.step) > now,
                consumption: binding.consumption.filter(|consumption| (stage, consumption.step) <= now),
                handles,
            })
        })
    }

    /// After the script, those that it held at its end; and before its line, those that it is going to hold.
    pub fn ops(&self, session: &Session, scene: &Scene) -> Vec<Op> {
        match self.consumption {
            _ if self.is_ahead => self.binding.ops.clone(),
            Some(_) => Vec::new(),
            None if scene.position.stage == self.stage => self.handles.ops(&scene.now.ir, self.binding),
            None => self.handles.ops(&session.stages[self.stage].ir, self.binding),
        }
    }
}
