//! Integer arithmetic. It wraps on overflow, except in a division.

use super::{BINARY_SYNTAX, COMMUTATIVE, OVERFLOW, apply, constant, fold_constants, laws, patterns};
use crate::interpret::{Division, ScalarOp, Semantics, Shift};
use crate::ir::signature::{EXACT, INTEGER_LIKE, one};
use crate::ir::{OpDef, Scalar, Traits, Value};
use crate::rewrite::{Pattern, Rewriter};

const INTEGER_BINARY_OP: OpDef = OpDef {
    operands: &[one("first operand", INTEGER_LIKE), one("second operand", INTEGER_LIKE)],
    results: &[one("result", INTEGER_LIKE)],
    traits: Traits::SAME_TYPES,
    syntax: BINARY_SYNTAX,
    fold: Some(fold_constants),
    patterns: &[&laws::DIVIDE_BY_ONE, &laws::SPREAD_POISON],
    ..OpDef::DEFAULT
};

pub(crate) const fn integer_binary(scalar_op: ScalarOp) -> OpDef {
    OpDef { semantics: Semantics::Scalar(scalar_op), ..INTEGER_BINARY_OP }
}

pub(crate) static ADDI: OpDef = OpDef {
    name: "arith.addi",
    summary: "Adds two integers.",
    example: "%sum = arith.addi %i, %j : index",
    attrs: &[OVERFLOW],
    traits: COMMUTATIVE,
    patterns: &[&laws::ADD_ZERO, &laws::SPREAD_POISON],
    ..integer_binary(ScalarOp::AddI)
};

pub(crate) static SUBI: OpDef = OpDef {
    name: "arith.subi",
    summary: "Subtracts the second integer from the first.",
    example: "%difference = arith.subi %i, %j : index",
    attrs: &[OVERFLOW],
    patterns: &[&laws::SUBTRACT_SELF, &laws::SUBTRACT_ZERO, &laws::SPREAD_POISON],
    ..integer_binary(ScalarOp::SubI)
};

pub(crate) static MULI: OpDef = OpDef {
    name: "arith.muli",
    summary: "Multiplies two integers.",
    example: "%product = arith.muli %i, %j : index",
    attrs: &[OVERFLOW],
    traits: COMMUTATIVE,
    patterns: &[&laws::TIMES_ZERO, &laws::TIMES_ONE, &laws::SPREAD_POISON],
    ..integer_binary(ScalarOp::MulI)
};

pub(crate) static DIVSI: OpDef = OpDef {
    name: "arith.divsi",
    summary: "Divides two signed integers, rounding toward zero.",
    example: "%quotient = arith.divsi %i, %j : index",
    attrs: &[EXACT],
    ..integer_binary(ScalarOp::Divide(Division::TowardZero))
};

pub(crate) static REMSI: OpDef = OpDef {
    name: "arith.remsi",
    summary: "What `arith.divsi` leaves over. It has the sign of the first operand.",
    example: "%rest = arith.remsi %i, %j : index",
    patterns: &[&laws::REMAINDER_BY_ONE, &laws::SPREAD_POISON],
    ..integer_binary(ScalarOp::Divide(Division::Remainder))
};

pub(crate) static CEILDIVSI: OpDef = OpDef {
    name: "arith.ceildivsi",
    summary: "Divides two signed integers, rounding up.",
    example: "%quotient = arith.ceildivsi %i, %j : index",
    ..integer_binary(ScalarOp::Divide(Division::Ceiling))
};

pub(crate) static FLOORDIVSI: OpDef = OpDef {
    name: "arith.floordivsi",
    summary: "Divides two signed integers, rounding down.",
    example: "%quotient = arith.floordivsi %i, %j : index",
    ..integer_binary(ScalarOp::Divide(Division::Floor))
};

pub(crate) static MAXSI: OpDef = OpDef {
    name: "arith.maxsi",
    summary: "The larger of two signed integers.",
    example: "%larger = arith.maxsi %i, %j : index",
    traits: COMMUTATIVE,
    patterns: EXTREME,
    ..integer_binary(ScalarOp::MaxSI)
};

pub(crate) static MINSI: OpDef = OpDef {
    name: "arith.minsi",
    summary: "The smaller of two signed integers.",
    example: "%smaller = arith.minsi %i, %j : index",
    traits: COMMUTATIVE,
    patterns: EXTREME,
    ..integer_binary(ScalarOp::MinSI)
};

pub(crate) static ANDI: OpDef = OpDef {
    name: "arith.andi",
    summary: "The bits that are set in both integers.",
    example: "%both = arith.andi %i, %j : index",
    traits: COMMUTATIVE,
    patterns: &[&laws::AND_ZERO, &laws::AND_ONES, &laws::SAME_OPERANDS, &laws::SPREAD_POISON],
    ..integer_binary(ScalarOp::And)
};

pub(crate) static ORI: OpDef = OpDef {
    name: "arith.ori",
    summary: "The bits that are set in either integer.",
    example: "%either = arith.ori %i, %j : index",
    traits: COMMUTATIVE,
    patterns: &[&laws::OR_ZERO, &laws::OR_ONES, &laws::SAME_OPERANDS, &laws::SPREAD_POISON],
    ..integer_binary(ScalarOp::Or)
};

pub(crate) static XORI: OpDef = OpDef {
    name: "arith.xori",
    summary: "The bits in which two integers differ.",
    example: "%differing = arith.xori %i, %j : index",
    traits: COMMUTATIVE,
    patterns: &[&laws::XOR_ZERO, &laws::XOR_SELF, &patterns::INVERT_COMPARISON, &laws::SPREAD_POISON],
    ..integer_binary(ScalarOp::Xor)
};

pub(crate) static DIVUI: OpDef = OpDef {
    name: "arith.divui",
    summary: "Divides two unsigned integers, rounding down.",
    example: "%quotient = arith.divui %i, %j : index",
    attrs: &[EXACT],
    ..integer_binary(ScalarOp::DivUI)
};

pub(crate) static REMUI: OpDef = OpDef {
    name: "arith.remui",
    summary: "What `arith.divui` leaves over.",
    example: "%rest = arith.remui %i, %j : index",
    patterns: &[&laws::REMAINDER_BY_ONE, &laws::SPREAD_POISON],
    ..integer_binary(ScalarOp::RemUI)
};

const SHIFT: &[&Pattern] = &[&laws::SHIFT_BY_ZERO, &laws::SPREAD_POISON];
const EXTREME: &[&Pattern] = &[&laws::SAME_OPERANDS, &laws::EXTREME_BOUND, &laws::SPREAD_POISON];

pub(crate) static SHLI: OpDef = OpDef {
    name: "arith.shli",
    summary: "Moves an integer's bits to the left. By as many as it has, or more, that gives poison.",
    example: "%doubled = arith.shli %i, %j : index",
    attrs: &[OVERFLOW],
    patterns: SHIFT,
    ..integer_binary(ScalarOp::Shift(Shift::Left))
};

pub(crate) static SHRSI: OpDef = OpDef {
    name: "arith.shrsi",
    summary: "Moves a signed integer's bits to the right, and fills up with its sign. So it rounds down.",
    example: "%halved = arith.shrsi %i, %j : index",
    attrs: &[EXACT],
    patterns: SHIFT,
    ..integer_binary(ScalarOp::Shift(Shift::RightSigned))
};

pub(crate) static SHRUI: OpDef = OpDef {
    name: "arith.shrui",
    summary: "Moves an unsigned integer's bits to the right, and fills up with zeros.",
    example: "%halved = arith.shrui %i, %j : index",
    attrs: &[EXACT],
    patterns: SHIFT,
    ..integer_binary(ScalarOp::Shift(Shift::RightUnsigned))
};

pub(crate) static CEILDIVUI: OpDef = OpDef {
    name: "arith.ceildivui",
    summary: "Divides two unsigned integers, rounding up.",
    example: "%quotient = arith.ceildivui %i, %j : index",
    ..integer_binary(ScalarOp::CeilDivUI)
};

pub(crate) static MAXUI: OpDef = OpDef {
    name: "arith.maxui",
    summary: "The larger of two unsigned integers.",
    example: "%larger = arith.maxui %i, %j : index",
    traits: COMMUTATIVE,
    patterns: EXTREME,
    ..integer_binary(ScalarOp::MaxUI)
};

pub(crate) static MINUI: OpDef = OpDef {
    name: "arith.minui",
    summary: "The smaller of two unsigned integers.",
    example: "%smaller = arith.minui %i, %j : index",
    traits: COMMUTATIVE,
    patterns: EXTREME,
    ..integer_binary(ScalarOp::MinUI)
};

/// The opposite of a flag.
pub(crate) fn negated(rw: &mut Rewriter, flag: Value) -> Value {
    let yes = constant(rw, Scalar::from_bool(true), rw.ty(flag));
    apply(rw, &XORI, &[flag, yes])
}
