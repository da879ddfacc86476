//! How many steps the interpreter will need at least, as far as the loops' bounds tell.

use super::loops::trip_count;
use crate::dialects::vector;
use crate::interpret::{self, Run, ScalarOp};
use crate::ir::symbols::SymbolTable;
use crate::ir::{Block, Ir, Op, Traits, element_count};
use rustc_hash::FxHashMap;

/// Enough to meet what goes wrong, or is printed, at the start of a program.
const HOPELESS_STEPS: u64 = 20_000;

/// As [`interpret::run`], but a program whose loops are sure to pass the limit reaches it after only a few steps.
pub(crate) fn run_unless_hopeless(ir: &Ir, max_steps: u64) -> Run {
    let symbols = SymbolTable::new(ir);
    let mut functions = FxHashMap::default();
    for function in symbols.used_first(ir, ir.entry_function().as_slice()).into_iter().flatten() {
        let of_call = |call| functions.get(&symbols.target(ir, call).filter(|_| ir.has(call, Traits::CALL))?).copied();
        let steps = ir.body(function).map_or(0, |body| least_steps(ir, body, &of_call));
        functions.insert(function, steps);
    }
    let least = ir.entry_function().map_or(0, |main| functions[&main]);
    let budget = |_| if least > max_steps { HOPELESS_STEPS.min(max_steps) } else { max_steps };
    interpret::run_with(ir, max_steps, budget, None)
}

/// For a run through the block that meets no trap. Recursions, conditionals and loops of unknown length count as one step.
fn least_steps(ir: &Ir, block: Block, of_call: &dyn Fn(Op) -> Option<u64>) -> u64 {
    let inside = |op| Some(trip_count(ir, op)?.saturating_mul(least_steps(ir, ir.body(op)?, of_call)));
    let steps = |op| inside(op).or_else(|| of_call(op)).unwrap_or(0).saturating_add(1 + lanes(ir, op).unwrap_or(0));
    ir.block_ops(block).map(steps).fold(0, u64::saturating_add)
}

/// Arithmetic on a vector takes a step for each lane, and a contraction one for each product.
fn lanes(ir: &Ir, op: Op) -> Option<u64> {
    if ir.is(op, &vector::CONTRACT) {
        return element_count(&vector::Contraction::of(ir, op).extents)?.try_into().ok();
    }
    let ty = ir.scalar_op(op).filter(|&scalar_op| scalar_op != ScalarOp::Select).map(|_| ir.result_type(op))?;
    element_count(ir.shape(ty).filter(|_| ir.is_vector(ty))?)?.try_into().ok()
}
