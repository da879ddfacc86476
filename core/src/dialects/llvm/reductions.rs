//! The intrinsics that combine all lanes of a vector.

use super::types::{VALUE, VECTOR};
use crate::dialects::arith::LLVM_FASTMATH;
use crate::dialects::vector::Reduction;
use crate::interpret::{ScalarOp, Semantics};
use crate::ir::signature::{Constraint, one};
use crate::ir::{Context, Ir, Op, OpDef, OpInfo, Registry, Traits, Value};
use crate::text::Syntax;

/// Each with what it yields, and how it combines two lanes.
const KINDS: [(&str, &str, ScalarOp); 15] = [
    ("add", "sum", ScalarOp::AddI),
    ("mul", "product", ScalarOp::MulI),
    ("and", "common bits", ScalarOp::And),
    ("or", "joined bits", ScalarOp::Or),
    ("xor", "exclusive or", ScalarOp::Xor),
    ("smax", "signed maximum", ScalarOp::MaxSI),
    ("smin", "signed minimum", ScalarOp::MinSI),
    ("umax", "unsigned maximum", ScalarOp::MaxUI),
    ("umin", "unsigned minimum", ScalarOp::MinUI),
    ("fadd", "sum, from first to last and after a first operand,", ScalarOp::AddF),
    ("fmul", "product, from first to last and after a first operand,", ScalarOp::MulF),
    ("fmax", "maximum, NaNs aside,", ScalarOp::MaxNumF),
    ("fmin", "minimum, NaNs aside,", ScalarOp::MinNumF),
    ("fmaximum", "maximum", ScalarOp::MaximumF),
    ("fminimum", "minimum", ScalarOp::MinimumF),
];
const PREFIX: &str = "llvm.intr.vector.reduce.";

const OF_INTEGERS: OpDef = OpDef {
    operands: &[one("vector", VECTOR)],
    results: &[one("result", VALUE)],
    traits: Traits::SPECULATABLE,
    syntax: Syntax::Generic,
    verify: Some(|ir, op| {
        let ty = ir.result_type(op);
        let is_lane = |&operand: &Value| ir.element(ir.ty(operand)) == ty;
        match ir.operands(op).iter().all(is_lane) && ir.is_float(ty) == ir.op_name(op)[PREFIX.len()..].starts_with('f')
        {
            true => Ok(()),
            false => Err("needs lanes of the kind that its name says, and a result of their type".into()),
        }
    }),
    semantics: Semantics::Compute(|machine, op| reduction(machine.ir, op).ok_or("this reduces nothing")?.run(machine)),
    ..OpDef::DEFAULT
};
const OF_FLOATS: OpDef =
    OpDef { attrs: &[LLVM_FASTMATH], syntax: Syntax::Format("({0}){attrs} : {signature}"), ..OF_INTEGERS };
const FROM_START: OpDef = OpDef {
    operands: &[one("start", Constraint::new("a float", Context::is_float)), one("vector", VECTOR)],
    syntax: Syntax::Generic,
    ..OF_FLOATS
};

pub(crate) fn add_reductions(registry: &Registry) -> Result<(), String> {
    for (kind, noun, combiner) in KINDS {
        let (family, operands) = match () {
            () if combiner.rounds() => (&FROM_START, "(%x, %v) : (f64, vector<4xf64>) -> f64"),
            () if kind.starts_with('f') => (&OF_FLOATS, "(%v) : (vector<4xf64>) -> f64"),
            () => (&OF_INTEGERS, "(%mask) : (vector<4xi1>) -> i1"),
        };
        registry.add_op(OpInfo {
            name: format!("{PREFIX}{kind}").into(),
            summary: format!("The {noun} of a vector's lanes.").into(),
            example: format!("%total = \"{PREFIX}{kind}\"{operands}").into(),
            ..OpInfo::like(family)
        })?;
    }
    Ok(())
}

/// `None` for any other op.
pub(crate) fn reduction(ir: &Ir, op: Op) -> Option<Reduction> {
    let name = ir.op_name(op).strip_prefix(PREFIX)?;
    let &(.., combiner) = KINDS.iter().find(|&&(kind, ..)| kind == name)?;
    let (&vector, start) = ir.operands(op).split_last()?;
    Some(Reduction { combiner, vector, start: start.first().copied() })
}
