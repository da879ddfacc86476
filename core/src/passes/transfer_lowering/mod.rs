//! The two lowerings of vector transfers, and what they share.

mod peel;
mod print;
mod scalarize;

pub(super) use peel::PASS as CONVERT_VECTOR_TO_SCF;
pub(crate) use scalarize::LOWER_TRANSFER;
pub(super) use scalarize::PASS as LOWER_VECTOR_TRANSFERS;

use crate::dialects::mixed::IndexConstants;
use crate::dialects::vector::{self, Axis, Transfer};
use crate::dialects::{arith, memref, scf};
use crate::interpret::IntPredicate;
use crate::ir::{InsertionPoint, Ir, Mixed, NewOp, Op, Traits, Value};
use crate::rewrite::Rewriter;

/// One on a tensor does not count, until it is bufferized.
pub(crate) fn is_transfer(ir: &Ir, op: Op) -> bool {
    ir.interfaces(op).block_access.is_some() && !ir.is_on_tensors(op)
}

/// Whether `convert-vector-to-scf` takes the op, as `convert-vector-to-llvm` does not.
pub(crate) fn needs_loops(ir: &Ir, op: Op) -> bool {
    let prints_vector = ir.is(op, &vector::PRINT) && ir.operands(op).iter().any(|&value| ir.is_vector(ir.ty(value)));
    prints_vector || is_transfer(ir, op) && Transfer::of(ir, op).axes.len() > 1
}

/// Stack memory lasts until its function returns, so in a loop it would pile up. It goes before all loops.
fn create_temporary(rw: &mut Rewriter, transfer: Op, allocation: NewOp, name: &str) -> Value {
    let entry = rw.enclosing(transfer, Traits::ISOLATED).and_then(|function| rw.body(function));
    let buffer = rw.at(entry.map_or(rw.insertion_point(), InsertionPoint::Start), |rw| rw.value(allocation));
    rw.suggest_name(buffer, name);
    buffer
}

/// A loop along one axis of a transfer, with all that it needs from outside itself.
struct AxisLoop {
    bounds: [Value; 3],
    axis: Axis,
    /// The size of the buffer's dimension, if the axis may leave it.
    limit: Option<Value>,
}

impl AxisLoop {
    fn prepare(rw: &mut Rewriter, constants: &mut IndexConstants, transfer: &Transfer, axis: Axis) -> AxisLoop {
        let bounds = [0, axis.size, 1].map(|number| constants.value(rw, Mixed::Static(number)));
        let limit = axis.along.filter(|_| !axis.is_in_bounds).map(|dim| {
            let size = memref::size(rw, transfer.buffer, dim);
            constants.value(rw, size)
        });
        AxisLoop { bounds, axis, limit }
    }

    /// Goes into a new loop, where it moves `cell` along the axis and adds to `guard` that the cell is in the buffer.
    /// Returns the induction variable.
    fn enter(&self, rw: &mut Rewriter, name: &str, cell: &mut [Value], guard: &mut Option<Value>) -> Value {
        let (iv, body) = scf::build_for(rw, self.bounds[0], self.bounds[1], self.bounds[2]);
        rw.suggest_name(iv, name);
        rw.set_insertion_point(body);
        if let Some(dim) = self.axis.along {
            cell[dim] = arith::apply(rw, &arith::ADDI, &[cell[dim], iv]);
            // Read as unsigned, a negative index is huge, so one comparison checks both ends.
            if let Some(limit) = self.limit {
                let is_inside = arith::compare_integers(rw, IntPredicate::Ult, cell[dim], limit);
                add_condition(rw, guard, is_inside);
            }
        }
        iv
    }
}

fn add_condition(rw: &mut Rewriter, guard: &mut Option<Value>, condition: Value) {
    *guard = Some(guard.map_or(condition, |earlier| arith::apply(rw, &arith::ANDI, &[earlier, condition])));
}

/// What `read` gives if the guard holds or there is none, and else the padding.
fn read_if(rw: &mut Rewriter, guard: Option<Value>, padding: Value, read: impl Fn(&mut Rewriter) -> Value) -> Value {
    let Some(guard) = guard else { return read(rw) };
    let fill = |rw: &mut Rewriter, branch| [if branch == 0 { read(rw) } else { padding }].into_iter().collect();
    scf::build_if(rw, guard, &[rw.ty(padding)], true, fill)[0]
}

fn write_if(rw: &mut Rewriter, guard: Option<Value>, write: impl Fn(&mut Rewriter)) {
    let Some(guard) = guard else { return write(rw) };
    scf::build_if(rw, guard, &[], false, |rw, _| {
        write(rw);
        Default::default()
    });
}
