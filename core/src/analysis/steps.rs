//! How many steps the interpreter will need at least, as far as the loops' bounds tell.

use super::nests;
use crate::dialects::{affine, scf};
use crate::interpret::Semantics;
use crate::ir::{Block, Ir, Op, element_count};

/// For a run through the block that meets no trap. Calls, conditionals and loops of unknown length count as one step.
pub(crate) fn least_steps(ir: &Ir, block: Block) -> u64 {
    let inside = |op| Some(turns(ir, op)?.saturating_mul(least_steps(ir, ir.body(op)?)));
    let steps = |op| inside(op).unwrap_or(0).saturating_add(1 + lanes(ir, op).unwrap_or(0));
    ir.block_ops(block).map(steps).fold(0, u64::saturating_add)
}

/// Arithmetic on a vector takes a step for each lane.
fn lanes(ir: &Ir, op: Op) -> Option<u64> {
    let ty = matches!(ir.def(op).semantics, Semantics::Lanewise(_)).then(|| ir.result_type(op))?;
    element_count(ir.shape(ty).filter(|_| ir.is_vector(ty))?)?.try_into().ok()
}

fn turns(ir: &Ir, op: Op) -> Option<u64> {
    if ir.is(op, &affine::FOR) {
        return nests::turns(ir, op)?.try_into().ok();
    }
    if ir.is(op, &scf::FOR) {
        let bound = |slot| u64::try_from(ir.constant_int(ir.operand(op, slot))?).ok();
        return bound(1)?.checked_sub(bound(0)?)?.checked_div(bound(2)?);
    }
    let structure = ir.structure(op)?;
    let extent = |counter| u64::try_from(structure.static_extent(ir, op, counter)?).ok();
    (0..structure.depth()).try_fold(1_u64, |points, counter| Some(points.saturating_mul(extent(counter)?)))
}
