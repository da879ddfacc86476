//! Float arithmetic.

use super::{BINARY_SYNTAX, COMMUTATIVE, FASTMATH, fold_constants, laws};
use crate::interpret::{Compute, MathFunction, ScalarOp, Semantics};
use crate::ir::signature::{FLOAT_LIKE, one};
use crate::ir::{OpDef, Traits};
use crate::text::Syntax;

const FLOAT_OP: OpDef = OpDef {
    operands: &[one("operand", FLOAT_LIKE)],
    results: &[one("result", FLOAT_LIKE)],
    attrs: &[FASTMATH],
    traits: Traits::SAME_TYPES,
    syntax: Syntax::Format(" {0}{flags}{attrs} : {result}"),
    fold: Some(fold_constants),
    patterns: &[&laws::SPREAD_POISON],
    ..OpDef::DEFAULT
};

const FLOAT_BINARY_OP: OpDef = OpDef {
    operands: &[one("first operand", FLOAT_LIKE), one("second operand", FLOAT_LIKE)],
    syntax: BINARY_SYNTAX,
    ..FLOAT_OP
};

pub(crate) const fn float_unary(scalar_op: ScalarOp) -> OpDef {
    OpDef { semantics: Semantics::Scalar(scalar_op), ..FLOAT_OP }
}

pub(crate) const fn float_binary(scalar_op: ScalarOp) -> OpDef {
    OpDef { semantics: Semantics::Scalar(scalar_op), ..FLOAT_BINARY_OP }
}

pub(crate) static ADDF: OpDef = OpDef {
    name: "arith.addf",
    summary: "Adds two floats.",
    example: "%sum = arith.addf %x, %y : f64",
    traits: COMMUTATIVE,
    patterns: &[&laws::ADD_NEGATIVE_ZERO, &laws::SPREAD_POISON],
    ..float_binary(ScalarOp::AddF)
};

pub(crate) static SUBF: OpDef = OpDef {
    name: "arith.subf",
    summary: "Subtracts the second float from the first.",
    example: "%difference = arith.subf %x, %y : f64",
    patterns: &[&laws::SUBTRACT_FLOAT_ZERO, &laws::SPREAD_POISON],
    ..float_binary(ScalarOp::SubF)
};

pub(crate) static MULF: OpDef = OpDef {
    name: "arith.mulf",
    summary: "Multiplies two floats.",
    example: "%product = arith.mulf %x, %y : f64",
    traits: COMMUTATIVE,
    patterns: &[&laws::TIMES_FLOAT_ONE, &laws::SPREAD_POISON],
    ..float_binary(ScalarOp::MulF)
};

pub(crate) static DIVF: OpDef = OpDef {
    name: "arith.divf",
    summary: "Divides the first float by the second. Dividing by zero gives an infinity or a NaN.",
    example: "%quotient = arith.divf %x, %y : f64",
    patterns: &[&laws::DIVIDE_BY_FLOAT_ONE, &laws::SPREAD_POISON],
    ..float_binary(ScalarOp::DivF)
};

pub(crate) static NEGF: OpDef = OpDef {
    name: "arith.negf",
    summary: "Flips the sign of a float.",
    example: "%minus = arith.negf %x : f64",
    patterns: &[&laws::NEGATE_TWICE, &laws::SPREAD_POISON],
    ..float_unary(ScalarOp::NegF)
};

pub(crate) static MAXIMUMF: OpDef = OpDef {
    name: "arith.maximumf",
    summary: "The larger of two floats, or NaN if either is. It takes 0.0 to be larger than -0.0.",
    example: "%larger = arith.maximumf %x, %y : f64",
    traits: COMMUTATIVE,
    patterns: &[&laws::SAME_OPERANDS, &laws::MAXIMUM_OF_INFINITY, &laws::SPREAD_POISON],
    ..float_binary(ScalarOp::MaximumF)
};

pub(crate) static MINIMUMF: OpDef = OpDef {
    name: "arith.minimumf",
    summary: "The smaller of two floats, or NaN if either is. It takes -0.0 to be smaller than 0.0.",
    example: "%smaller = arith.minimumf %x, %y : f64",
    traits: COMMUTATIVE,
    patterns: &[&laws::SAME_OPERANDS, &laws::MINIMUM_OF_INFINITY, &laws::SPREAD_POISON],
    ..float_binary(ScalarOp::MinimumF)
};

pub(crate) static MAXNUMF: OpDef = OpDef {
    name: "arith.maxnumf",
    summary: "The larger of two floats. If one is NaN, it is the other.",
    example: "%larger = arith.maxnumf %x, %y : f64",
    traits: COMMUTATIVE,
    patterns: &[&laws::SAME_OPERANDS, &laws::SKIP_NAN, &laws::SPREAD_POISON],
    ..float_binary(ScalarOp::MaxNumF)
};

pub(crate) static MINNUMF: OpDef = OpDef {
    name: "arith.minnumf",
    summary: "The smaller of two floats. If one is NaN, it is the other.",
    example: "%smaller = arith.minnumf %x, %y : f64",
    traits: COMMUTATIVE,
    patterns: MAXNUMF.patterns,
    ..float_binary(ScalarOp::MinNumF)
};

pub(crate) static REMF: OpDef = OpDef {
    name: "arith.remf",
    summary: "What is left of the first float once the second has been taken from it a whole number of times. \
              It has the sign of the first.",
    example: "%rest = arith.remf %x, %y : f64",
    ..float_binary(ScalarOp::Math(MathFunction { name: "fmod", compute: Compute::Binary(libm::fmod) }))
};
