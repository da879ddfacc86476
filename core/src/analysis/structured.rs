//! Which turns of a structured op may be reordered, as far as its maps tell.

use crate::ir::affine::{AffineExpr, AffineMap};
use crate::ir::{Ir, Op};

/// The loops that an output's subscripts do not pin down. Turns that differ only in those may write one element.
pub(crate) fn revisiting_loops(map: &AffineMap) -> Vec<usize> {
    let pins = |subscript: &AffineExpr, counter: usize| {
        subscript
            .as_linear(map.dims)
            .is_some_and(|(factors, _)| (0..map.dims).all(|other| (factors[other] != 0) == (other == counter)))
    };
    (0..map.dims).filter(|&counter| !map.results.iter().any(|subscript| pins(subscript, counter))).collect()
}

/// Operands that are not the same value do not overlap. One that is also an output is safe only element by element.
pub(crate) fn check_shared_operands(ir: &Ir, op: Op, maps: &[AffineMap]) -> Result<(), String> {
    let operands = ir.operands(op);
    for output in ir.segment_range(op, 1) {
        let is_tangled = |other: usize| maps[other] != maps[output] || !revisiting_loops(&maps[output]).is_empty();
        if (0..operands.len()).any(|other| other != output && operands[other] == operands[output] && is_tangled(other))
        {
            return Err(
                "an output is also another of its operands, so one turn may read what another has written".into()
            );
        }
    }
    Ok(())
}
