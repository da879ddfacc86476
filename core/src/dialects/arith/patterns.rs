//! The patterns that DRR cannot say, as they compute a predicate or choose an op by widths.

use super::laws::is_constant;
use super::{CMPI, EXTUI, ROUNDING, compare_integers, convert, int_predicate, negated};
use crate::interpret::{Cast, ScalarOp};
use crate::ir::Scalar::Int;
use crate::ir::{NewOp, Op, TypeKind};
use crate::rewrite::{Match, Pattern, Rewriter, Term, require};

pub(super) static SWAP_COMPARISON: Pattern = Pattern::new(
    "SwapComparison",
    "Puts the constant operand of a comparison last, and turns the predicate round.",
    |rw, op| {
        let (left, right) = (rw.operand(op, 0), rw.operand(op, 1));
        require(
            rw.constant(left).is_some() && rw.constant(right).is_none(),
            "its constant is not its first operand alone",
        )?;
        let predicate = int_predicate(rw, op).swapped();
        rw.explain(
            "The constant {} moves to the right, so the predicate becomes `{}`.",
            &[left.into(), Term::Text(rw.name(predicate.word()))],
        );
        rw.set_operands(op, &[right, left]);
        rw.set_attr(op, "predicate", rw.i64_attr(predicate as i64));
        Ok(())
    },
)
.routine();

pub(super) static INVERT_COMPARISON: Pattern =
    Pattern::new("InvertComparison", "Turns a negated comparison into the opposite comparison.", |rw, op| {
        let comparison =
            rw.defining_op(rw.operand(op, 0), &CMPI).ok_or("its first operand is no comparison of integers")?;
        require(is_constant(rw, rw.operand(op, 1), Int(-1)), "its second operand is not `true`")?;
        let predicate = int_predicate(rw, comparison).opposite();
        let opposite = compare_integers(rw, predicate, rw.operand(comparison, 0), rw.operand(comparison, 1));
        let terms = [rw.result(op).into(), rw.result(comparison).into(), Term::Text(rw.name(predicate.word()))];
        rw.explain("{} is the opposite of {}, which `{}` gives at once.", &terms);
        rw.replace_op(op, &[opposite]);
        Ok(())
    });

pub(super) static COMBINE_CASTS: Pattern =
    Pattern::new("CombineCasts", "Does two conversions in a row as one, where that gives the same.", combine_casts);

fn combine_casts(rw: &mut Rewriter, op: Op) -> Match {
    let first = rw.producer(rw.operand(op, 0)).filter(|&first| rw.info(first).dialect() == "arith");
    let casts = first.and_then(|first| Some((first, rw.scalar_op(first)?, rw.scalar_op(op)?)));
    let Some((first, ScalarOp::Cast(there), ScalarOp::Cast(on))) = casts else {
        return Err("its operand is no conversion".into());
    };
    let source = rw.operand(first, 0);
    let [from, to] = [rw.ty(source), rw.result_type(op)].map(|ty| rw.type_kind(rw.element(ty)).bits());
    let (first_kind, own_kind) = (rw.kind(first), rw.kind(op));
    let kind = match (there, on) {
        (Cast::SignExtend, Cast::SignExtend) | (Cast::ZeroExtend, Cast::SignExtend | Cast::ZeroExtend) => first_kind,
        (Cast::SignExtend | Cast::ZeroExtend, Cast::Truncate) | (Cast::FloatExtend, Cast::FloatTruncate(_))
            if from < to =>
        {
            first_kind
        }
        (Cast::SignExtend | Cast::ZeroExtend, Cast::Truncate) | (Cast::FloatExtend, Cast::FloatTruncate(_))
            if from > to =>
        {
            own_kind
        }
        (Cast::Truncate, Cast::Truncate) | (Cast::Bits, Cast::Bits) | (Cast::FloatExtend, Cast::FloatExtend) => {
            own_kind
        }
        (Cast::SignExtend, Cast::Index) | (Cast::ZeroExtend, Cast::UnsignedIndex) => own_kind,
        _ => return Err("the two together are no single conversion".into()),
    };
    let mut new = NewOp::new(kind).operands(&[source]).result(rw.result_type(op));
    new.attrs.extend(rw.attr(op, ROUNDING).filter(|_| kind == own_kind).map(|mode| (ROUNDING, mode)));
    let combined = rw.create(new);
    rw.explain("One {} takes {} to {} at once.", &[combined.into(), source.into(), Term::Type(rw.result_type(op))]);
    rw.replace_op(op, &[rw.result(combined)]);
    Ok(())
}

pub(super) static CHOICE_TO_ARITHMETIC: Pattern = Pattern::new(
    "ChoiceToArithmetic",
    "Turns a choice between 1 and 0 into the condition itself, widened or negated.",
    |rw, op| {
        let [condition, first, second] = [0, 1, 2].map(|slot| rw.operand(op, slot));
        let ty = rw.result_type(op);
        require(matches!(rw.type_kind(ty), TypeKind::Integer(_)), "it chooses no integer")?;
        let is_pair = |one, zero| is_constant(rw, one, Int(1)) && is_constant(rw, zero, Int(0));
        let is_negated = is_pair(second, first);
        require(is_negated || is_pair(first, second), "its choices are not 1 and 0")?;
        let flag = if is_negated { negated(rw, condition) } else { condition };
        let number = if rw.ty(flag) == ty { flag } else { convert(rw, &EXTUI, flag, ty) };
        rw.explain(
            "A flag is 1 or 0 already, so {} follows from {} with no choice.",
            &[rw.result(op).into(), condition.into()],
        );
        rw.replace_op(op, &[number]);
        Ok(())
    },
);
