//! Float arithmetic.

use super::Law::{Idempotent, Neutral};
use super::{BINARY_SYNTAX, COMMUTATIVE, FASTMATH, fold_binary, fold_constants};
use crate::interpret::{ScalarOp, Semantics};
use crate::ir::Scalar::Float;
use crate::ir::signature::{FLOAT_LIKE, one};
use crate::ir::{Folded, OpDef, Traits};
use crate::text::Syntax;

const FLOAT_OP: OpDef = OpDef {
    operands: &[one("operand", FLOAT_LIKE)],
    results: &[one("result", FLOAT_LIKE)],
    attrs: &[FASTMATH],
    traits: Traits::SAME_TYPES,
    syntax: Syntax::Format(" {0}{flags}{attrs} : {result}"),
    fold: Some(fold_constants),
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

const fn float_binary(scalar_op: ScalarOp) -> OpDef {
    OpDef { semantics: Semantics::Scalar(scalar_op), ..FLOAT_BINARY_OP }
}

pub(crate) static ADDF: OpDef = OpDef {
    name: "arith.addf",
    summary: "Adds two floats.",
    example: "%sum = arith.addf %x, %y : f64",
    traits: COMMUTATIVE,
    fold: Some(|ir, op| fold_binary(ir, op, &[Neutral(Float(-0.0))])),
    ..float_binary(ScalarOp::AddF)
};

pub(crate) static SUBF: OpDef = OpDef {
    name: "arith.subf",
    summary: "Subtracts the second float from the first.",
    example: "%difference = arith.subf %x, %y : f64",
    fold: Some(|ir, op| fold_binary(ir, op, &[Neutral(Float(0.0))])),
    ..float_binary(ScalarOp::SubF)
};

pub(crate) static MULF: OpDef = OpDef {
    name: "arith.mulf",
    summary: "Multiplies two floats.",
    example: "%product = arith.mulf %x, %y : f64",
    traits: COMMUTATIVE,
    fold: Some(|ir, op| fold_binary(ir, op, &[Neutral(Float(1.0))])),
    ..float_binary(ScalarOp::MulF)
};

pub(crate) static DIVF: OpDef = OpDef {
    name: "arith.divf",
    summary: "Divides the first float by the second. Dividing by zero gives an infinity or a NaN.",
    example: "%quotient = arith.divf %x, %y : f64",
    fold: Some(|ir, op| fold_binary(ir, op, &[Neutral(Float(1.0))])),
    ..float_binary(ScalarOp::DivF)
};

pub(crate) static NEGF: OpDef = OpDef {
    name: "arith.negf",
    summary: "Flips the sign of a float.",
    example: "%minus = arith.negf %x : f64",
    fold: Some(|ir, op| match ir.defining_op(ir.operand(op, 0), &NEGF) {
        Some(inner) => Some(Folded::value(ir.operand(inner, 0))),
        None => fold_constants(ir, op),
    }),
    ..float_unary(ScalarOp::NegF)
};

pub(crate) static MAXIMUMF: OpDef = OpDef {
    name: "arith.maximumf",
    summary: "The larger of two floats, or NaN if either is. It takes 0.0 to be larger than -0.0.",
    example: "%larger = arith.maximumf %x, %y : f64",
    traits: COMMUTATIVE,
    fold: Some(|ir, op| fold_binary(ir, op, &[Idempotent, Neutral(Float(f64::NEG_INFINITY))])),
    ..float_binary(ScalarOp::MaximumF)
};

pub(crate) static MINIMUMF: OpDef = OpDef {
    name: "arith.minimumf",
    summary: "The smaller of two floats, or NaN if either is. It takes -0.0 to be smaller than 0.0.",
    example: "%smaller = arith.minimumf %x, %y : f64",
    traits: COMMUTATIVE,
    fold: Some(|ir, op| fold_binary(ir, op, &[Idempotent, Neutral(Float(f64::INFINITY))])),
    ..float_binary(ScalarOp::MinimumF)
};
