//! Which values an affine map may take. A symbol is fixed throughout its function's loops; a dimension may also be
//! the induction variable of an `affine.for`, or an affine function of those.

use rustc_hash::FxHashSet;

use super::{APPLY, DELINEARIZE_INDEX, FOR, LINEARIZE_INDEX, PARALLEL};
use crate::dialects::memref;
use crate::interpret::{Division, ScalarOp};
use crate::ir::{Definition, Ir, List, Op, Value};

pub(crate) fn is_valid_symbol(ir: &Ir, value: Value) -> bool {
    holds_throughout(value, |value| match ir.producer(value) {
        _ if is_top_level(ir, value) => Some(List::new()),
        Some(op) if ir.is(op, &memref::DIM) => size_rests_on(ir, op),
        Some(op) if is_pure(ir, op) && ir.operands(op).iter().all(|&operand| ir.is_index(ir.ty(operand))) => {
            Some(ir.operands(op).into())
        }
        _ => None,
    })
}

/// MLIR knows the size of a buffer from outside all loops, and of one that `memref.alloc` or `memref.subview` made.
fn size_rests_on(ir: &Ir, dim: Op) -> Option<List<Value>> {
    let buffer = ir.operand(dim, 0);
    if is_top_level(ir, buffer) {
        return Some(List::from_slice(&[ir.operand(dim, 1)]));
    }
    let maker = ir.producer(memref::before_casts(ir, buffer).last()?)?;
    let size =
        memref::queried_size(ir, dim).filter(|_| ir.is(maker, &memref::ALLOC) || ir.is(maker, &memref::SUBVIEW))?;
    Some(size.as_value().into_iter().collect())
}

/// As MLIR 22 has it, which counts two of the four divisions as able to fail.
fn is_pure(ir: &Ir, op: Op) -> bool {
    let may_fail = matches!(ir.scalar_op(op), Some(ScalarOp::Divide(Division::TowardZero | Division::Ceiling)))
        && ir.may_trap_dividing(op);
    ir.is_pure(op) && !may_fail
}

pub(crate) fn is_valid_dim(ir: &Ir, value: Value) -> bool {
    holds_throughout(value, |value| match (ir.definition(value), ir.owner(value)) {
        (Definition::Argument(block), Some(owner)) if ir.is(owner, &FOR) => {
            (ir.arguments(block)[0] == value).then(List::new)
        }
        (Definition::Argument(_), Some(owner)) if ir.is(owner, &PARALLEL) => Some(List::new()),
        (Definition::Result(op), _)
            if [&APPLY, &DELINEARIZE_INDEX, &LINEARIZE_INDEX].iter().any(|def| ir.is(op, def))
                && !is_top_level(ir, value) =>
        {
            Some(ir.operands(op).into())
        }
        _ => is_valid_symbol(ir, value).then(List::new),
    })
}

fn is_top_level(ir: &Ir, value: Value) -> bool {
    ir.defining_block(value).and_then(|block| ir.block_owner(block)).is_some_and(|owner| ir.is_scope(owner))
}

/// `rests_on` gives the values that must pass for one to pass, or `None` if it fails.
fn holds_throughout(value: Value, rests_on: impl Fn(Value) -> Option<List<Value>>) -> bool {
    let mut pending = Vec::new();
    let mut seen = FxHashSet::default();
    let mut next = Some(value);
    while let Some(value) = next {
        let Some(others) = rests_on(value) else { return false };
        pending.extend(others.iter().copied().filter(|&other| seen.insert(other)));
        next = pending.pop();
    }
    true
}
