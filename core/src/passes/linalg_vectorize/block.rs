//! Works out how each value in an op's block differs from lane to lane.

use crate::dialects::{affine, arith, linalg};
use crate::exec::{Lanewise, Semantics};
use crate::ir::{Effects, Ir, List, Op, Value};
use rustc_hash::FxHashMap;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Spread {
    /// It grows by this much from one lane to the next, so the first lane's scalar says all. 0 is a uniform value.
    Stepping(i64),
    /// It takes a whole vector.
    Varying,
}

pub(super) const UNIFORM: Spread = Spread::Stepping(0);

/// The spread of every value that the block defines, or why the block cannot run in lanes.
pub(super) fn spreads(ir: &Ir, op: Op, counter: usize) -> Result<FxHashMap<Value, Spread>, String> {
    let body = ir.body(op).ok_or("it has no block")?;
    let of_argument = |operand: &Value| if ir.is_memref(ir.ty(*operand)) { Spread::Varying } else { UNIFORM };
    let mut spreads: FxHashMap<_, _> =
        ir.arguments(body).into_iter().zip(ir.operands(op).iter().map(of_argument)).collect();
    for inner in ir.block_ops(body).filter(|&inner| ir.next_op(inner).is_some()) {
        let operands: List<_> =
            ir.operands(inner).iter().map(|operand| spreads.get(operand).copied().unwrap_or(UNIFORM)).collect();
        let spread = spread_of(ir, inner, &operands, counter);
        let spread = spread.map_err(|why| format!("the `{}` in its block {why}", ir.def(inner).name))?;
        spreads.extend(ir.results(inner).into_iter().map(|result| (result, spread)));
    }
    Ok(spreads)
}

fn spread_of(ir: &Ir, op: Op, operands: &[Spread], counter: usize) -> Result<Spread, &'static str> {
    let def = ir.def(op);
    if !matches!(def.effects, Effects::None) || !ir.regions(op).is_empty() {
        return Err("touches memory, prints or branches, which lanes cannot do each on their own");
    }
    if def == &linalg::INDEX {
        return Ok(Spread::Stepping(i64::from(linalg::counter_of(ir, op) == counter)));
    }
    if operands.iter().all(|&spread| spread == UNIFORM) {
        return Ok(UNIFORM);
    }
    if def == &affine::APPLY {
        return step_of_apply(ir, op, operands).map(Spread::Stepping).ok_or("is not linear in the loop's counter");
    }
    let is_on_scalars =
        ir.owned_values(op).chain(ir.operands(op).iter().copied()).all(|value| ir.is_scalar(ir.ty(value)));
    match def.semantics {
        Semantics::Lanewise(_) if is_on_scalars => Ok(Spread::Varying),
        _ if def == &arith::SELECT && is_on_scalars => Ok(Spread::Varying),
        _ => Err("has no form that works on vectors"),
    }
}

/// Whether the op traps if its second operand is zero, as it may be in a padded lane.
pub(super) fn is_integer_division(ir: &Ir, op: Op) -> bool {
    matches!(ir.def(op).semantics, Semantics::Lanewise(Lanewise::IntBinary(function)) if function(1, 0).is_none())
}

fn step_of_apply(ir: &Ir, op: Op, operands: &[Spread]) -> Option<i64> {
    let (factors, _) = affine::map_of(ir, op).with_symbols_as_dims().results[0].as_linear(operands.len())?;
    factors.into_iter().zip(operands).try_fold(0_i64, |sum, (factor, spread)| match spread {
        Spread::Stepping(step) => Some(sum.wrapping_add(factor.wrapping_mul(*step))),
        Spread::Varying => None,
    })
}
