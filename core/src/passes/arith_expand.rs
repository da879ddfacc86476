//! `arith-expand`: writes the ops that some processors lack in terms of simpler ones.

use super::to_llvm::by_dialect;
use crate::dialects::arith::{self, apply, compare_floats, compare_integers, select};
use crate::interpret::{Division, FloatPredicate, IntPredicate, ScalarOp};
use crate::ir::{Ir, Op, Scalar, Value};
use crate::rewrite::apply_each;
use crate::rewrite::{Pass, Pattern, Rewriter, require};

pub(crate) static PASS: Pass = Pass {
    name: "arith-expand",
    group: by_dialect::GROUP,
    summary: "Writes rounding divisions, minima and maxima in terms of plain division, comparisons and `arith.select`.",
    run: |rw, _| apply_each(rw, pattern_for),
    patterns_for: |ir, op| pattern_for(ir, op).into_iter().collect(),
    why_idle: |_| "There is no rounding division, minimum or maximum of `arith`.".into(),
    ..Pass::DEFAULT
};

/// LLVM has instructions for all else that this pass expands.
pub(super) fn is_rounded_division(ir: &Ir, op: Op) -> bool {
    pattern_for(ir, op).is_some_and(|pattern| std::ptr::eq(pattern, &EXPAND_ROUNDED_DIVISION))
}

fn pattern_for(ir: &Ir, op: Op) -> Option<&'static Pattern> {
    use crate::interpret::ScalarOp::*;
    match ir.scalar_op(op).filter(|_| ir.info(op).dialect() == "arith")? {
        Divide(Division::Floor | Division::Ceiling) | CeilDivUI => Some(&EXPAND_ROUNDED_DIVISION),
        MaxSI | MinSI | MaxUI | MinUI | MaximumF | MinimumF | MaxNumF | MinNumF => Some(&EXPAND_EXTREME),
        _ => None,
    }
}

pub(super) static EXPAND_ROUNDED_DIVISION: Pattern = Pattern::new(
    "LowerRoundedDivision",
    "Turns a division that rounds up or down into one that rounds toward zero, and a correction.",
    |rw, op| {
        let (a, b) = (rw.operand(op, 0), rw.operand(op, 1));
        let ty = rw.ty(a);
        require(arith::can_be_constant(rw, ty), "its shape is not fixed, so there can be no constant of it")?;
        let is_signed = !rw.is(op, &arith::CEILDIVUI);
        let is_up = !rw.is(op, &arith::FLOORDIVSI);
        let quotient = apply(rw, if is_signed { &arith::DIVSI } else { &arith::DIVUI }, &[a, b]);
        let product = apply(rw, &arith::MULI, &[quotient, b]);
        let mut must_move = compare_integers(rw, IntPredicate::Ne, product, a);
        if is_signed {
            let zero = arith::constant(rw, Scalar::Int(0), ty);
            let signs = apply(rw, &arith::XORI, &[a, b]);
            let went_the_other_way =
                compare_integers(rw, if is_up { IntPredicate::Sge } else { IntPredicate::Slt }, signs, zero);
            must_move = apply(rw, &arith::ANDI, &[must_move, went_the_other_way]);
        }
        let step = arith::constant(rw, Scalar::Int(if is_up { 1 } else { -1 }), ty);
        let moved = apply(rw, &arith::ADDI, &[quotient, step]);
        let result = select(rw, must_move, moved, quotient);
        rw.explain(
            "A processor divides toward zero, so {} is that quotient, moved by one where the remainder calls for it.",
            &[result.into()],
        );
        rw.replace_op(op, &[result]);
        Ok(())
    },
);

static EXPAND_EXTREME: Pattern =
    Pattern::new("ExpandExtreme", "Turns a minimum or a maximum into a comparison and a choice.", |rw, op| {
        let (a, b) = (rw.operand(op, 0), rw.operand(op, 1));
        let scalar_op = rw.scalar_op(op).ok_or("it is no arithmetic")?;
        let result = match scalar_op.choosing_predicate() {
            Some(predicate) => {
                let is_first = compare_integers(rw, predicate, a, b);
                select(rw, is_first, a, b)
            }
            None => extreme_of_floats(rw, scalar_op, a, b),
        };
        rw.explain("A comparison of {} and {} now picks what this {} yielded.", &[a.into(), b.into(), op.into()]);
        rw.replace_op(op, &[result]);
        Ok(())
    });

fn extreme_of_floats(rw: &mut Rewriter, scalar_op: ScalarOp, a: Value, b: Value) -> Value {
    let is_maximum = matches!(scalar_op, ScalarOp::MaximumF | ScalarOp::MaxNumF);
    let is_first = compare_floats(rw, if is_maximum { FloatPredicate::Ogt } else { FloatPredicate::Olt }, a, b);
    let ordered = select(rw, is_first, a, b);

    // 0.0 and -0.0 compare as equal, and differ in their sign bit alone.
    let float = rw.element(rw.ty(a));
    let bits = [a, b].map(|it| arith::convert(rw, &arith::BITCAST, it, rw.integer_type(rw.type_kind(float).bits())));
    let joined = apply(rw, if is_maximum { &arith::ANDI } else { &arith::ORI }, &bits);
    let tied = arith::convert(rw, &arith::BITCAST, joined, float);
    let is_tie = compare_floats(rw, FloatPredicate::Oeq, a, b);
    let chosen = select(rw, is_tie, tied, ordered);

    // With a NaN on either side, that was the second operand.
    let keeps_nan = matches!(scalar_op, ScalarOp::MaximumF | ScalarOp::MinimumF);
    let tested = if keeps_nan { a } else { b };
    let is_nan = compare_floats(rw, FloatPredicate::Uno, tested, tested);
    select(rw, is_nan, a, chosen)
}
