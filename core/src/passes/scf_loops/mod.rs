//! Reshaping an `scf.for`, for transform scripts.

pub(crate) mod hoist;
pub(crate) mod peel;
mod subset;
pub(crate) mod unroll;

use crate::dialects::{arith, scf};
use crate::interpret::{IntPredicate, ScalarOp};
use crate::ir::*;
use crate::rewrite::{Match, Rewriter};
use rustc_hash::FxHashMap;

fn constant(rw: &mut Rewriter, op: Op, number: i64) -> Value {
    arith::constant(rw, Scalar::Int(number), rw.operand_type(op, 0))
}

/// The lower bound, the upper bound and the step, where they are constants.
fn constant_range(ir: &Ir, op: Op) -> [Option<i128>; 3] {
    [0, 1, 2].map(|slot| ir.constant_int(ir.operand(op, slot)).map(|number| scf::magnitude(ir, op, number)))
}

fn check_copyable(ir: &Ir, op: Op) -> Match {
    match ir.preorder(op, |_| true).find(|&inner| ir.is_opaque(inner)) {
        Some(opaque) => Err(format!("it holds the opaque `{}`, which may not be copied", ir.op_name(opaque)).into()),
        None => Ok(()),
    }
}

/// `upper - lower`, or 0 if the loop never runs. It is exact as an unsigned number.
fn length(rw: &mut Rewriter, op: Op) -> Value {
    let [lower, upper] = [0, 1].map(|slot| rw.operand(op, slot));
    let predicate = if scf::is_unsigned(rw, op) { IntPredicate::Ult } else { IntPredicate::Slt };
    let is_entered = arith::compare_integers(rw, predicate, lower, upper);
    let length = arith::compute(rw, ScalarOp::SubI, &[upper, lower]);
    let zero = constant(rw, op, 0);
    rw.value(NewOp::new(&arith::SELECT).operands(&[is_entered, length, zero]).result(rw.ty(zero)))
}

/// The lower bound, plus as many whole strides as fit below the upper one.
fn end_of_whole_strides(rw: &mut Rewriter, op: Op, stride: Value) -> Value {
    if let ([Some(lower), Some(upper), _], Some(stride @ 1..)) = (constant_range(rw, op), rw.constant_int(stride)) {
        let length = (upper - lower).max(0);
        return constant(rw, op, (lower + length - length % i128::from(stride)) as i64);
    }
    let length = length(rw, op);
    let rest = arith::compute(rw, ScalarOp::RemUI, &[length, stride]);
    let whole = arith::compute(rw, ScalarOp::SubI, &[length, rest]);
    arith::compute(rw, ScalarOp::AddI, &[rw.operand(op, 0), whole])
}

/// Ends the loop at `split`, and returns a copy that follows it and goes on from there.
fn split_at(rw: &mut Rewriter, op: Op, split: Value) -> Op {
    let results = rw.results(op);
    let rest = rw.at(rw.point_after(op), |rw| rw.clone_op(op, &mut FxHashMap::default(), &|_, loc| loc));
    results.iter().zip(rw.results(rest)).for_each(|(&old, new)| rw.replace_all_uses(old, new));
    rw.set_operands(rest, &[&[split, rw.operand(op, 1), rw.operand(op, 2)], &results[..]].concat());
    rw.set_operand(op, 1, split);
    rest
}
