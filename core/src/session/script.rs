//! A transform script in a compilation: its lines as steps, and what its handles hold at a position.

use super::problem::{Problem, problem};
use super::scene::Scene;
use super::{Session, StageRecord};
use crate::diagnostic::{Diagnostic, Severity};
use crate::dialects::transform::is_handle;
use crate::ir::{Ir, Op, Traits, Value};
use crate::passes::transform;
use crate::passes::transform::{Binding, Consumption, Handles};
use crate::rewrite::Step;
use rustc_hash::FxHashSet;

/// For a line, its first rewrite, if it has any. Any other step stands for itself.
pub(crate) fn first_step(steps: &[Step], step: usize) -> usize {
    match steps[step].pattern.is_script_line {
        true => steps[..step].iter().rposition(|earlier| earlier.pattern.is_script_line).map_or(0, |line| line + 1),
        false => step,
    }
}

/// The step. For a line, that has done all that its rewrites have; one without any points at the ops that it has found.
pub(super) fn with_rewrites(stage: &StageRecord, step: usize, before: &Ir, after: &Ir) -> Step {
    let mut line = stage.steps[step].clone();
    let rewrites = &stage.steps[first_step(&stage.steps, step)..step];
    // As for any step, it is the net effect that counts.
    let net = |list: fn(&Step) -> &[Op], is_live: [bool; 2]| {
        let mut seen = FxHashSet::default();
        let ops = rewrites.iter().flat_map(list).copied();
        ops.filter(|&op| [before.is_live(op), after.is_live(op)] == is_live && seen.insert(op)).collect()
    };
    if !rewrites.is_empty() {
        line.created = net(|step| &step.created, [false, true]);
        line.erased = net(|step| &step.erased, [true, false]);
        line.modified = net(|step| &step.modified, [true, true]);
        line.moved = net(|step| &step.moved, [true, true]);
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

/// A script does nothing by itself, which is easy to miss.
pub(super) fn idle_script(session: &Session) -> Option<Problem> {
    let ir = session.input();
    let is_run = session.stages.iter().any(|stage| stage.name == transform::INTERPRETER.name);
    let is_entry = |&op: &Op| ir.has(op, Traits::SCRIPT) && ir.symbol_text(op) == transform::MAIN;
    let entry = ir.preorder(ir.module(), |op| !is_run && ir.has(op, Traits::SYMBOL_TABLE)).find(is_entry)?;
    let place = if session.input_stage > 0 { ", after `toy-to-linalg`" } else { "" };
    let message = format!("this script does not run. Under Edit passes, add `transform-interpreter`{place}");
    let warning = Diagnostic { severity: Severity::Warning, ..Diagnostic::error(ir.span(entry), message) };
    Some(problem(ir, &session.utf16, &warning, None))
}
