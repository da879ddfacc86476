//! Peeling: the partial last step of a loop, or its first iteration, gets a loop of its own.

use super::*;
use crate::analysis::index::Index;
use crate::dialects::affine;
use crate::ir::affine::AffineMap;
use crate::passes::scf_loops::affine::AppliedMap;
use crate::rewrite::{Pattern, require};
use std::borrow::Cow;

static PEEL: Pattern =
    Pattern::of_script("PeelLoop", "Gives the last, partial step of a loop or its first iteration a loop of its own.");

/// Returns the loop for the partial step.
pub(crate) fn peel_last(rw: &mut Rewriter, op: Op) -> Result<Op, Cow<'static, str>> {
    check_copyable(rw, op)?;
    let [lower, upper, step] = constant_range(rw, op);
    require(step.is_none_or(|step| step > 1), "its step is 1, so none is partial")?;
    if let (Some(lower), Some(upper), Some(step)) = (lower, upper, step) {
        require((upper - lower) % step != 0, "its step divides its range, so none is partial")?;
    }
    let end = rw.operand(op, 1);
    rw.step_making(&PEEL, op, |rw| {
        let split = end_of_whole_strides(rw, op, rw.operand(op, 2));
        let rest = split_at(rw, op, split);
        settle_minima(rw, op, end, true);
        settle_minima(rw, rest, end, false);
        rw.explain(
            "The loop over {} now ends at {}, so each of its steps is whole. A second loop takes the partial one.",
            &[rw.induction_variables(op)[0].into(), split.into()],
        );
        rest
    })
}

/// Returns the loop for the first iteration.
pub(crate) fn peel_first(rw: &mut Rewriter, op: Op) -> Result<Op, Cow<'static, str>> {
    check_copyable(rw, op)?;
    if let [Some(lower), Some(upper), Some(step)] = constant_range(rw, op) {
        require(upper - lower > step, "it has no second iteration")?;
    }
    rw.step_making(&PEEL, op, |rw| {
        let split = match constant_range(rw, op) {
            [Some(lower), Some(_), Some(step)] => constant(rw, op, (lower + step) as i64),
            _ => {
                let length = length(rw, op);
                let first = arith::compute(rw, ScalarOp::MinUI, &[length, rw.operand(op, 2)]);
                arith::compute(rw, ScalarOp::AddI, &[rw.operand(op, 0), first])
            }
        };
        let first = rw.clone_op(op, &mut FxHashMap::default(), &|_, loc| loc);
        rw.set_operand(first, 1, split);
        rw.set_operands(op, &[&[split, rw.operand(op, 1), rw.operand(op, 2)], &rw.results(first)[..]].concat());
        rw.explain(
            "The loop over {} now starts at {}. A copy of it runs the first iteration.",
            &[rw.induction_variables(op)[0].into(), split.into()],
        );
        first
    })
}

/// `min(step, end - iv)` is `step` where each step is whole, and `end - iv` in the partial one.
fn settle_minima(rw: &mut Rewriter, op: Op, end: Value, is_whole: bool) {
    let step = Index::of(rw, rw.operand(op, 2));
    let Some(left) = Index::of(rw, end).plus(&Index::of(rw, rw.induction_variables(op)[0]), -1) else { return };
    let (least, most) = if is_whole { (step, left) } else { (left, step) };
    for inner in rw.walk(op) {
        let Some((IndexMap::Min, applied)) = rw.index_map(inner) else { continue };
        let results = Index::of_map(rw, &applied);
        let excess = |at: usize, over: &Index| results[at].as_ref()?.plus(over, -1)?.as_constant();
        let wins = |a: usize| excess(a, &least).zip(excess(1 - a, &most)).is_some_and(|(a, b)| a <= b);
        if let Some(winner) = (0..2).find(|&at| results.len() == 2 && wins(at)) {
            let map = AffineMap { results: vec![applied.map.results[winner].clone()], ..applied.map };
            let settled = rw.at(InsertionPoint::Before(inner), |rw| {
                affine::apply_each(rw, &AppliedMap::new(map, &applied.operands))
            });
            rw.replace_op(inner, &settled);
        }
    }
}
