//! Which iterations of a structured op may be reordered, as far as its maps tell.

use super::alias::Aliases;
use super::windows::{Sharing, sharing};
use crate::ir::affine::{AffineExpr, AffineMap};
use crate::ir::{Ir, Op, Traits};
use rustc_hash::FxHashSet;

/// The loops that an output's subscripts do not pin down. Iterations that differ only in those may write one element.
pub(crate) fn revisiting_loops(map: &AffineMap) -> Vec<usize> {
    let pins = |subscript: &AffineExpr, loop_dim: usize| {
        subscript
            .as_linear(map.dims)
            .is_some_and(|(factors, _)| (0..map.dims).all(|other| (factors[other] != 0) == (other == loop_dim)))
    };
    (0..map.dims).filter(|&loop_dim| !map.results.iter().any(|subscript| pins(subscript, loop_dim))).collect()
}

/// An output may share memory with another operand only element by element, so that each iteration keeps to its own.
pub(crate) fn check_shared_operands(ir: &Ir, aliases: &Aliases, op: Op, maps: &[AffineMap]) -> Result<(), String> {
    const HAZARD: &str = "so one iteration may read what another has written";
    let operands = ir.operands(op);
    // A tensor is a value, which no other operand can change.
    for output in ir.output_range(op).filter(|_| !ir.is_on_tensors(op)) {
        if aliases.may_overlap_itself(ir, operands[output]) {
            return Err(format!("two subscripts of an output may mean one element, {HAZARD}"));
        }
        for other in (0..operands.len()).filter(|&other| other != output && ir.is_memref(ir.ty(operands[other]))) {
            match sharing(ir, aliases, operands[output], operands[other]) {
                Sharing::None => {}
                Sharing::Same if maps[other] == maps[output] && revisiting_loops(&maps[output]).is_empty() => {}
                Sharing::Same => return Err(format!("an output is also another of its operands, {HAZARD}")),
                Sharing::Unknown => return Err(format!("an output may overlap another of its operands, {HAZARD}")),
            }
        }
    }
    Ok(())
}

/// The affine ops in the block that are valid only while a `linalg.index` counts as a symbol, in the order of the text.
pub(crate) fn affine_users_of_indices(ir: &Ir, op: Op) -> Vec<Op> {
    let mut derived = FxHashSet::default();
    let mut users = Vec::new();
    for inner in ir.walk(op) {
        let is_index = ir.has(inner, Traits::READS_PARENT) && ir.parent(inner) == Some(op);
        if is_index || ir.operands(inner).iter().any(|operand| derived.contains(operand)) {
            derived.extend(ir.owned_values(inner));
            // An `affine.apply` takes any index as a dimension.
            users.extend(
                (ir.has(inner, Traits::SCOPED_OPERANDS) && ir.interfaces(inner).index_map.is_none()).then_some(inner),
            );
        }
    }
    users
}
