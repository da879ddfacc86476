//! Runs: like ops in a row that differ only in their constants, such as the stores that fill a buffer.
//!
//! Lowering turns one literal into dozens of ops. As a box that starts folded, they are one node again.

use super::outline::Thing;
use crate::ir::OpKind;
use crate::ir::{Ir, Op, Traits, Value};
use crate::views::graph::overlay::Overlay;
use crate::views::graph::{Fold, Mark};
use rustc_hash::FxHashSet;

const SHORTEST: usize = 4;

pub enum Part {
    Single(Thing),
    Run(Run),
}

pub struct Run {
    pub ops: Vec<Op>,

    pub mark: Mark,
    pub folded: bool,
}

/// What opens a run, besides a rewrite of a part of it.
pub struct Policy<'a> {
    pub folds: &'a [Fold],
    /// The very op that the learner picked.
    pub picked: Option<Op>,
}

pub fn is_scalar_constant(ir: &Ir, op: Op) -> bool {
    ir.has(op, Traits::CONSTANT) && ir.is_scalar(ir.result_type(op))
}

/// The ops of one block, with runs in place of their members.
pub fn group(overlay: &Overlay, ops: &[Op], policy: &Policy) -> Vec<Part> {
    let others: Vec<Op> = ops.iter().copied().filter(|&op| !is_scalar_constant(overlay.ir_of(op), op)).collect();
    let alike =
        |a: &Op, b: &Op| likeness(overlay, *a).is_some_and(|likeness_a| Some(likeness_a) == likeness(overlay, *b));
    let runs: Vec<Run> =
        others.chunk_by(alike).filter(|ops| ops.len() >= SHORTEST).map(|ops| new_run(overlay, ops, policy)).collect();
    let members: FxHashSet<Op> = runs.iter().flat_map(|run| run.ops.iter().copied()).collect();

    let mut runs = runs.into_iter().peekable();
    let part = |op: &Op| match runs.next_if(|run| run.ops[0] == *op) {
        Some(run) => Some(Part::Run(run)),
        None => (!members.contains(op)).then_some(Part::Single(Thing::Op(*op))),
    };
    ops.iter().filter_map(part).collect()
}

/// What must be equal throughout a run, if the op can be in one.
fn likeness(overlay: &Overlay, op: Op) -> Option<(OpKind, Vec<Value>)> {
    let ir = overlay.ir_of(op);
    let stands_alone = !ir.results(op).is_empty() || !ir.regions(op).is_empty() || ir.has(op, Traits::TERMINATOR);
    if stands_alone {
        return None;
    }
    let variables: Vec<Value> = variable_operands(ir, op).collect();
    (variables.len() < ir.operands(op).len()).then_some((ir.kind(op), variables))
}

pub fn variable_operands(ir: &Ir, op: Op) -> impl Iterator<Item = Value> {
    ir.operands(op).iter().copied().filter(|&value| !ir.producer(value).is_some_and(|op| is_scalar_constant(ir, op)))
}

fn new_run(overlay: &Overlay, ops: &[Op], policy: &Policy) -> Run {
    let first = overlay.mark(ops[0]);
    let mark = if ops.iter().all(|&op| overlay.mark(op) == first) { first } else { Mark::Changed };

    let holds = |picked: Op| {
        let feeds = |op: Op| {
            let ir = overlay.ir_of(op);
            ir.operands(op).iter().any(|&value| ir.producer(value) == Some(picked) && is_scalar_constant(ir, picked))
        };
        ops.iter().any(|&op| op == picked || feeds(op))
    };
    let matters = policy.picked.is_some_and(holds) || (overlay.is_rewrite && mark == Mark::Changed);
    let chosen = policy.folds.iter().find(|fold| fold.node == Thing::Run(ops[0]).key());
    Run { ops: ops.to_vec(), mark, folded: chosen.map_or(!matters, |fold| fold.folded) }
}
