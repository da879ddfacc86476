//! Which values an affine map may take. A symbol is fixed throughout its function's loops; a dimension may also be
//! the counter of an `affine.for`, or an affine function of those.

use super::{APPLY, FOR};
use crate::dialects::memref;
use crate::ir::{Definition, Effects, Ir, List, Traits, Value};
use rustc_hash::FxHashSet;

pub(crate) fn is_valid_symbol(ir: &Ir, value: Value) -> bool {
    holds_throughout(value, |value| match ir.producer(value) {
        _ if is_top_level(ir, value) => Some(List::new()),
        Some(op)
            if ir.is(op, &memref::DIM)
                && let Some(size) = memref::queried_size(ir, op) =>
        {
            Some(size.as_value().into_iter().collect())
        }
        Some(op) if matches!(ir.def(op).effects, Effects::None) && ir.regions(op).is_empty() => {
            // A buffer may be looked at, for its size, only if it is itself fixed.
            let is_fit = |&operand: &Value| {
                ir.is_index(ir.ty(operand)) || is_top_level(ir, operand) && ir.is_memref(ir.ty(operand))
            };
            ir.operands(op).iter().all(is_fit).then(|| ir.operands(op).into())
        }
        _ => None,
    })
}

pub(crate) fn is_valid_dim(ir: &Ir, value: Value) -> bool {
    holds_throughout(value, |value| match (ir.definition(value), ir.owner(value)) {
        (Definition::Argument(block), Some(owner)) if ir.is(owner, &FOR) => {
            (ir.arguments(block)[0] == value).then(List::new)
        }
        (Definition::Result(op), _) if ir.is(op, &APPLY) && !is_top_level(ir, value) => Some(ir.operands(op).into()),
        _ => is_valid_symbol(ir, value).then(List::new),
    })
}

fn is_top_level(ir: &Ir, value: Value) -> bool {
    ir.defining_block(value)
        .and_then(|block| ir.block_owner(block))
        .is_some_and(|owner| ir.has(owner, Traits::ISOLATED))
}

/// `rests_on` gives the values that must pass for one to pass, or `None` if it fails.
fn holds_throughout(value: Value, rests_on: impl Fn(Value) -> Option<List<Value>>) -> bool {
    let (mut pending, mut seen, mut next) = (Vec::new(), FxHashSet::default(), Some(value));
    while let Some(value) = next {
        let Some(others) = rests_on(value) else { return false };
        pending.extend(others.iter().copied().filter(|&other| seen.insert(other)));
        next = pending.pop();
    }
    true
}
