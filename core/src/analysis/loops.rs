//! How many iterations a loop of any dialect runs.

use super::nests;
use crate::dialects::affine;
use crate::ir::affine::AppliedMap;
use crate::ir::{Ir, List, LoopBounds, Op, Value};

/// In all its dimensions, if that is the same every time. It saturates.
pub(crate) fn trip_count(ir: &Ir, op: Op) -> Option<u64> {
    let counts: Vec<_> = match ir.structure(op) {
        Some(structure) => (0..structure.depth()).map(|dim| structure.static_extent(ir, op, dim)).collect(),
        None if ir.is(op, &affine::FOR) => vec![nests::trip_count(ir, op)],
        None if ir.induction_variables(op).is_empty() => return None,
        None => ir.induction_variables(op).into_iter().map(|variable| constant_trip_count(ir, variable)).collect(),
    };
    counts.into_iter().try_fold(1_u64, |product, count| Some(product.saturating_mul(count?.try_into().ok()?)))
}

/// Whether its body is sure to run, whatever its steps are.
pub(crate) fn is_entered(ir: &Ir, op: Op) -> bool {
    let variables = ir.induction_variables(op);
    let has_length = |&variable: &Value| {
        ir.loop_bounds(variable).and_then(|bounds| constant_length(ir, &bounds)).is_some_and(|length| length > 0)
    };
    trip_count(ir, op).map_or_else(|| !variables.is_empty() && variables.iter().all(has_length), |count| count > 0)
}

pub(crate) fn constant_trip_count(ir: &Ir, variable: Value) -> Option<i64> {
    let bounds = ir.loop_bounds(variable)?;
    let step = u64::try_from(bounds.step.folded(ir).number()).ok().filter(|&step| step > 0)?;
    Some(constant_length(ir, &bounds)?.unsigned_abs().div_ceil(step) as i64)
}

/// Arithmetic outside affine maps may wrap, so only constants count. Those below zero would depend on signedness.
fn constant_length(ir: &Ir, bounds: &LoopBounds) -> Option<i64> {
    let results = |bound: &AppliedMap| {
        let inputs: List<_> = bound.operands.iter().map(|&input| ir.constant_int(input)).collect::<Option<_>>()?;
        bound.map.evaluate(&inputs).ok().filter(|results| results.iter().all(|&result| result >= 0))
    };
    let lower = results(&bounds.lower)?.into_iter().max()?;
    let upper = results(&bounds.upper)?.into_iter().min()?;
    Some((upper - lower).max(0))
}
