//! The folds that an op's own operands show. Those that look at a second op are written in DRR, in `arith.td`.
//!
//! None relies on a flag such as `nsw` or `nnan`, so each holds for every input.

use super::{int_predicate, splat_result};
use crate::dialects::{llvm, ub};
use crate::interpret::{Cast, IntPredicate, ScalarOp};
use crate::ir::Scalar::{self, Float, Int};
use crate::ir::{Folded, Ir, Op, Value};
use crate::rewrite::Pattern;

macro_rules! laws {
    ($($item:ident $name:literal $law:literal $find:expr;)*) => {
        $(pub(crate) static $item: Pattern = Pattern::fold($name, $law, $find);)*
    };
}

laws! {
    ADD_ZERO "FoldAddZero" "`x + 0` is `x`." |ir, op| neutral(ir, op, Int(0));
    SUBTRACT_ZERO "FoldSubtractZero" "`x - 0` is `x`." |ir, op| neutral(ir, op, Int(0));
    SUBTRACT_SELF "FoldSubtractSelf" "`x - x` is 0." |ir, op| with_itself(ir, op, Int(0));
    TIMES_ZERO "FoldTimesZero" "`x * 0` is 0." |ir, op| absorbing(ir, op, Int(0), Int(0));
    TIMES_ONE "FoldTimesOne" "`x * 1` is `x`." |ir, op| neutral(ir, op, Int(1));
    DIVIDE_BY_ONE "FoldDivideByOne" "`x / 1` is `x`." |ir, op| is_wide(ir, op).then(|| neutral(ir, op, Int(1)))?;
    REMAINDER_BY_ONE "FoldRemainderByOne" "Dividing by 1 leaves nothing over." |ir, op| absorbing(ir, op, Int(1), Int(0));
    SHIFT_BY_ZERO "FoldShiftByZero" "A shift by 0 moves no bit." |ir, op| neutral(ir, op, Int(0));
    AND_ZERO "FoldAndZero" "`x & 0` is 0." |ir, op| absorbing(ir, op, Int(0), Int(0));
    AND_ONES "FoldAndOnes" "`x & -1` is `x`, as -1 has every bit set." |ir, op| neutral(ir, op, Int(-1));
    OR_ZERO "FoldOrZero" "`x | 0` is `x`." |ir, op| neutral(ir, op, Int(0));
    OR_ONES "FoldOrOnes" "`x | -1` is -1, which has every bit set." |ir, op| absorbing(ir, op, Int(-1), Int(-1));
    XOR_ZERO "FoldXorZero" "`x ^ 0` is `x`." |ir, op| neutral(ir, op, Int(0));
    XOR_SELF "FoldXorSelf" "`x ^ x` is 0." |ir, op| with_itself(ir, op, Int(0));
    SAME_OPERANDS "FoldSameOperands" "Given one value twice, this op yields that value." same_operands;
    EXTREME_BOUND "FoldExtremeBound" "Against the least or the greatest number, the winner is known." extreme_bound;

    ADD_NEGATIVE_ZERO "FoldAddNegativeZero" "`x + -0.0` is `x`. Adding 0.0 would turn -0.0 into 0.0."
        |ir, op| neutral(ir, op, Float(-0.0));
    SUBTRACT_FLOAT_ZERO "FoldSubtractZero" "`x - 0.0` is `x`." |ir, op| neutral(ir, op, Float(0.0));
    TIMES_FLOAT_ONE "FoldTimesOne" "`x * 1.0` is `x`." |ir, op| neutral(ir, op, Float(1.0));
    DIVIDE_BY_FLOAT_ONE "FoldDivideByOne" "`x / 1.0` is `x`." |ir, op| neutral(ir, op, Float(1.0));
    MAXIMUM_OF_INFINITY "FoldExtremeBound" "Nothing is less than minus infinity."
        |ir, op| neutral(ir, op, Float(f64::NEG_INFINITY));
    MINIMUM_OF_INFINITY "FoldExtremeBound" "Nothing is greater than infinity."
        |ir, op| neutral(ir, op, Float(f64::INFINITY));
    SKIP_NAN "FoldSkipNan" "This op passes over a NaN."
        |ir, op| is_nan(ir, ir.operand(op, 1)).then(|| Folded::value(ir.operand(op, 0)));
    NEGATE_TWICE "FoldNegateTwice" "`-(-x)` is `x`." |ir, op| Some(Folded::value(ir.operand(inner(ir, op, ScalarOp::NegF)?, 0)));

    COMPARE_SELF "FoldCompareSelf" "Every integer equals itself."
        |ir, op| with_itself(ir, op, Scalar::from_bool(int_predicate(ir, op).holds(0, 0)));
    COMPARE_NAN "FoldCompareNan" "With a NaN, the other operand does not matter to a comparison." compare_nan;
    COMPARE_FLAG "FoldCompareFlag" "A flag differs from 0 just when it is set." compare_flag;
    KNOWN_CONDITION "FoldKnownCondition" "A constant condition always makes the same choice."
        |ir, op| Some(Folded::value(ir.operand(op, if ir.constant_int(ir.operand(op, 0))? == 0 { 2 } else { 1 })));
    SAME_CHOICES "FoldSameChoices" "Both choices are one value."
        |ir, op| (ir.operand(op, 1) == ir.operand(op, 2)).then(|| Folded::value(ir.operand(op, 1)));
    POISON_CHOICE "FoldPoisonChoice" "Poison may be taken for any value, so also for the other choice." poison_choice;
    CHOOSE_FLAG "FoldChooseFlag" "Choosing between `true` and `false` gives the condition back." choose_flag;
    CHOOSE_EQUAL "FoldChooseEqual" "Where two integers are equal, either will do." choose_equal;

    CAST_BACK "FoldCastBack" "A conversion that loses nothing is undone by the one back." cast_back;
    SPREAD_POISON "FoldPoison" "Arithmetic on poison gives poison." spread_poison;
}

/// The one number that a constant holds.
pub(super) fn splat(ir: &Ir, value: Value) -> Option<Scalar> {
    ir.as_splat(ir.constant(value)?)
}

/// Bits are compared, as 0.0 and -0.0 obey different laws.
pub(super) fn is_constant(ir: &Ir, value: Value, wanted: Scalar) -> bool {
    splat(ir, value)
        .is_some_and(|found| found.to_bits() == wanted.fit(ir.type_kind(ir.element(ir.ty(value)))).to_bits())
}

/// The op that makes the first operand, if it does this.
fn inner(ir: &Ir, op: Op, wanted: ScalarOp) -> Option<Op> {
    ir.producer(ir.operand(op, 0)).filter(|&inner| ir.scalar_op(inner) == Some(wanted))
}

/// As a signed `i1`, 1 is -1.
fn is_wide(ir: &Ir, op: Op) -> bool {
    ir.integer_bits(ir.element(ir.result_type(op))) != Some(1)
}

fn neutral(ir: &Ir, op: Op, constant: Scalar) -> Option<Folded> {
    is_constant(ir, ir.operand(op, 1), constant).then(|| Folded::value(ir.operand(op, 0)))
}

fn absorbing(ir: &Ir, op: Op, constant: Scalar, result: Scalar) -> Option<Folded> {
    let right = ir.operand(op, 1);
    is_constant(ir, right, constant)
        .then(|| if constant == result { Some(Folded::value(right)) } else { splat_result(ir, op, result) })?
}

fn with_itself(ir: &Ir, op: Op, result: Scalar) -> Option<Folded> {
    (ir.operand(op, 0) == ir.operand(op, 1)).then(|| splat_result(ir, op, result))?
}

fn same_operands(ir: &Ir, op: Op) -> Option<Folded> {
    (ir.operand(op, 0) == ir.operand(op, 1)).then(|| Folded::value(ir.operand(op, 0)))
}

fn extreme_bound(ir: &Ir, op: Op) -> Option<Folded> {
    let least = i64::MIN >> (64 - ir.integer_bits(ir.element(ir.result_type(op)))?);
    let [loser, winner] = match ir.scalar_op(op)? {
        ScalarOp::MaxSI => [least, !least],
        ScalarOp::MinSI => [!least, least],
        ScalarOp::MaxUI => [0, -1],
        _ => [-1, 0],
    };
    neutral(ir, op, Int(loser)).or_else(|| absorbing(ir, op, Int(winner), Int(winner)))
}

fn is_nan(ir: &Ir, value: Value) -> bool {
    matches!(splat(ir, value), Some(Float(number)) if number.is_nan())
}

fn compare_nan(ir: &Ir, op: Op) -> Option<Folded> {
    let ScalarOp::CmpF(predicate) = ir.scalar_op(op)? else { return None };
    let has_nan = ir.operands(op).iter().any(|&operand| is_nan(ir, operand));
    has_nan.then(|| splat_result(ir, op, Scalar::from_bool(predicate.holds(f64::NAN, f64::NAN))))?
}

/// `flag != 0`, where the flag may have been widened; or `flag == true`.
fn compare_flag(ir: &Ir, op: Op) -> Option<Folded> {
    let widened = [Cast::SignExtend, Cast::ZeroExtend].into_iter().find_map(|cast| inner(ir, op, ScalarOp::Cast(cast)));
    let flag = ir.operand(widened.unwrap_or(op), 0);
    let asks_if_set = match int_predicate(ir, op) {
        IntPredicate::Ne => is_constant(ir, ir.operand(op, 1), Int(0)),
        IntPredicate::Eq => widened.is_none() && is_constant(ir, ir.operand(op, 1), Int(-1)),
        _ => false,
    };
    (asks_if_set && ir.ty(flag) == ir.result_type(op)).then(|| Folded::value(flag))
}

pub(crate) fn is_poison(ir: &Ir, value: Value) -> bool {
    ir.defining_op(value, &ub::POISON).is_some()
}

fn poison_choice(ir: &Ir, op: Op) -> Option<Folded> {
    let poisoned = [1, 2].into_iter().find(|&choice| is_poison(ir, ir.operand(op, choice)))?;
    Some(Folded::value(ir.operand(op, 3 - poisoned)))
}

fn choose_flag(ir: &Ir, op: Op) -> Option<Folded> {
    let &[condition, first, second] = ir.operands(op) else { return None };
    let is_copy =
        ir.ty(condition) == ir.ty(first) && is_constant(ir, first, Int(-1)) && is_constant(ir, second, Int(0));
    is_copy.then(|| Folded::value(condition))
}

/// `a == b ? a : b` is `b`.
fn choose_equal(ir: &Ir, op: Op) -> Option<Folded> {
    let &[_, first, second] = ir.operands(op) else { return None };
    let compares_them = |predicate| {
        inner(ir, op, ScalarOp::CmpI(predicate))
            .is_some_and(|it| ir.operands(it) == [first, second] || ir.operands(it) == [second, first])
    };
    let choices = [(IntPredicate::Eq, second), (IntPredicate::Ne, first)];
    choices.into_iter().find(|&(predicate, _)| compares_them(predicate)).map(|(_, chosen)| Folded::value(chosen))
}

fn cast_back(ir: &Ir, op: Op) -> Option<Folded> {
    let source = ir.operand(op, 0);
    if ir.ty(source) == ir.result_type(op) {
        return Some(Folded::value(source));
    }
    let first = ir.producer(source).filter(|&first| ir.operands(first).len() == 1)?;
    let (ScalarOp::Cast(there), ScalarOp::Cast(back)) = (ir.scalar_op(first)?, ir.scalar_op(op)?) else { return None };
    let is_undone = match (there, back) {
        (Cast::SignExtend | Cast::ZeroExtend, Cast::Truncate) => true,
        (Cast::FloatExtend, Cast::FloatTruncate(_)) | (Cast::Bits, Cast::Bits) => true,
        (Cast::Index | Cast::UnsignedIndex, Cast::Index | Cast::UnsignedIndex) => {
            ir.integer_bits(ir.element(ir.ty(source))) == Some(64)
        }
        _ => false,
    };
    (is_undone && ir.operand_type(first, 0) == ir.result_type(op)).then(|| Folded::value(ir.operand(first, 0)))
}

fn spread_poison(ir: &Ir, op: Op) -> Option<Folded> {
    let is_poisoned = ir.operands(op).iter().any(|&operand| is_poison(ir, operand));
    (is_poisoned && !llvm::is_llvm(ir, op) && !ir.may_trap_dividing(op)).then_some(Folded::Poison(&ub::POISON))
}
