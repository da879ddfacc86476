//! What a pass or a rewrite did to a listing, and where to look.

mod align;
mod comparison;
mod emphasis;
mod kinship;

pub(super) use align::{Aligner, Hunk, Side};
pub(super) use comparison::{Comparison, compare};
pub(super) use kinship::Kinship;

use super::{Line, views};
use crate::ir::{Effect, Ir, Op, Traits};
use crate::rewrite::Step;
use crate::session::lineage::Lineage;
use crate::session::scene::{Scene, is_modified};
use rustc_hash::FxHashSet;
use std::ops::Range;

views! {
    /// The places in a listing that are worth a look.
    pub struct Changes {
        /// In order. Each is an old op with what it became, or some other run of rows that changed.
        pub rows: Vec<Range<usize>>,
        /// The one to open on.
        pub first: usize,
    }
}

/// Constants, allocations and signatures change in most passes, and are seldom what the pass is about.
fn matters(ir: &Ir, op: Op) -> bool {
    !ir.has(op, Traits::CONSTANT) && !ir.has(op, Traits::SYMBOL) && !matches!(ir.effects(op)[..], [Effect::Allocate])
}

/// The op that a rewrite is about. If that is a whole function, it is what the rewrite made or erased.
pub(super) fn heart(scene: &Scene, step: &Step) -> Op {
    let edited = step.modified.first().filter(|_| !step.modified.contains(&step.op));
    let inner =
        step.created.first().or(step.erased.first()).or(edited).filter(|_| scene.now.ir.has(step.op, Traits::FUNCTION));
    inner.copied().unwrap_or(step.op)
}

/// The ops of the present IR that stand for what the scene's rewrite did, with any loop that an op has left. If
/// it only erased, that is a neighbour.
pub(super) fn touched_ops(scene: &Scene) -> Vec<Op> {
    let Some((step, before)) = scene.step.as_ref().zip(scene.before.as_ref()) else { return Vec::new() };
    let is_live = |op: &Op| scene.now.ir.is_live(*op);
    let left =
        step.moved.iter().filter_map(|&op| before.ir.parent(op)).filter(|op| is_live(op) && before.ir.is_loop(*op));
    let ops: Vec<Op> =
        [&step.created, &step.modified, &step.moved].into_iter().flatten().copied().chain(left).collect();
    if !ops.is_empty() || !before.ir.is_live(step.op) {
        return ops;
    }
    let later = std::iter::successors(Some(step.op), |&op| before.ir.next_op(op));
    let earlier = std::iter::successors(Some(step.op), |&op| before.ir.previous_op(op));
    let is_listed = |op: &Op| {
        !before.ir.has(*op, Traits::TERMINATOR)
            || before.ir.has(*op, Traits::RETURN)
            || step.pattern.is_analysis && !(before.ir.successors(*op).is_empty() && before.ir.operands(*op).is_empty())
    };
    later.filter(is_listed).chain(earlier).chain(before.ir.ancestors(step.op)).find(is_live).into_iter().collect()
}

/// The first op that matters among those that a pass made, among those that it erased, and among those that it edited.
pub(super) fn first_ops_of_pass(lineage: &Lineage, before: &Ir, now: &Ir) -> Vec<Op> {
    let computes = |ir: &Ir, op: Op| matters(ir, op) && (!ir.operands(op).is_empty() || !ir.regions(op).is_empty());
    let ops = now.all_ops();
    let mut made = ops.iter().filter(|&&op| !before.is_live(op) && computes(now, op));
    let fallback = made.clone().next();
    // Not so the stores that stand for a constant.
    let origin = |op: Op| lineage.origins(op).take(kinship::FARTHEST_SEARCH).find(|&origin| before.is_live(origin));
    let made = made.find(|&&op| origin(op).is_some_and(|origin| matters(before, origin))).or(fallback);
    let erased = before.all_ops().into_iter().find(|&op| !now.is_live(op) && matters(before, op));
    let edited = ops.iter().find(|&&op| before.is_live(op) && is_modified(before, now, op));
    [made.copied(), erased, edited.copied()].into_iter().flatten().collect()
}

/// Where some ops are, in a listing that marks no changes.
pub(super) fn rows_of(lines: &[Line], ir: &Ir, ops: impl IntoIterator<Item = Op>) -> Changes {
    let ops: FxHashSet<Op> = ops.into_iter().collect();
    let mut rows: Vec<Range<usize>> = Vec::new();
    for row in (0..lines.len()).filter(|&row| lines[row].begun_op().is_some_and(|op| ops.contains(&op))) {
        match rows.last_mut() {
            Some(last) if last.end == row => last.end += 1,
            _ => rows.push(row..row + 1),
        }
    }
    let weight =
        |run: &Range<usize>| lines[run.clone()].iter().filter_map(Line::begun_op).filter(|&op| matters(ir, op)).count();
    let first = (0..rows.len()).rev().max_by_key(|&index| weight(&rows[index])).unwrap_or(0);
    Changes { rows, first }
}
