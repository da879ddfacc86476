//! Conversions between number types.

use super::{OVERFLOW, fold_constants};
use crate::interpret::{Cast, ScalarOp, Semantics};
use crate::ir::signature::{ANY, one};
use crate::ir::{Context, Ir, Op, OpDef, Type};
use crate::text::Syntax;

const CAST: OpDef = OpDef {
    operands: &[one("operand", ANY)],
    results: &[one("result", ANY)],
    syntax: Syntax::Format(" {0}{flags}{attrs} : {type 0} to {result}"),
    fold: Some(fold_constants),
    ..OpDef::DEFAULT
};

pub(crate) static INDEX_CAST: OpDef = OpDef {
    name: "arith.index_cast",
    summary: "Converts between an index and a signed integer of fixed width.",
    example: "%number = arith.index_cast %i : index to i64",
    verify: Some(|ir, op| {
        verify_cast(ir, op, "between an index and an integer", |cx, from, to| {
            cx.is_index(from) && width(cx, to).is_some() || width(cx, from).is_some() && cx.is_index(to)
        })
    }),
    semantics: Semantics::Scalar(ScalarOp::Cast(Cast::Index)),
    ..CAST
};

pub(crate) static EXTSI: OpDef = OpDef {
    name: "arith.extsi",
    summary: "Widens an integer, keeping its sign.",
    example: "%wide = arith.extsi %n : i32 to i64",
    verify: Some(|ir, op| verify_cast(ir, op, "an integer to a wider one", is_widening)),
    semantics: Semantics::Scalar(ScalarOp::Cast(Cast::SignExtend)),
    ..CAST
};

pub(crate) static EXTUI: OpDef = OpDef {
    name: "arith.extui",
    summary: "Widens an integer, filling up with zeros.",
    example: "%wide = arith.extui %n : i32 to i64",
    verify: Some(|ir, op| verify_cast(ir, op, "an integer to a wider one", is_widening)),
    semantics: Semantics::Scalar(ScalarOp::Cast(Cast::ZeroExtend)),
    ..CAST
};

pub(crate) static TRUNCI: OpDef = OpDef {
    name: "arith.trunci",
    summary: "Narrows an integer, dropping its high bits.",
    example: "%low = arith.trunci %n : i32 to i1",
    attrs: &[OVERFLOW],
    verify: Some(|ir, op| {
        verify_cast(ir, op, "an integer to a narrower one", |cx, from, to| is_widening(cx, to, from))
    }),
    semantics: Semantics::Scalar(ScalarOp::Cast(Cast::Truncate)),
    ..CAST
};

pub(crate) static SITOFP: OpDef = OpDef {
    name: "arith.sitofp",
    summary: "Converts a signed integer to the nearest float.",
    example: "%real = arith.sitofp %n : i32 to f64",
    verify: Some(|ir, op| {
        verify_cast(ir, op, "an integer to a float", |cx, from, to| width(cx, from).is_some() && cx.is_float(to))
    }),
    semantics: Semantics::Scalar(ScalarOp::Cast(Cast::IntToFloat)),
    ..CAST
};

pub(crate) static FPTOSI: OpDef = OpDef {
    name: "arith.fptosi",
    summary: "Converts a float to a signed integer, rounding toward zero. One that does not fit gives poison.",
    example: "%whole = arith.fptosi %x : f64 to i32",
    verify: Some(|ir, op| {
        verify_cast(ir, op, "a float to an integer", |cx, from, to| cx.is_float(from) && width(cx, to).is_some())
    }),
    semantics: Semantics::Scalar(ScalarOp::Cast(Cast::FloatToInt)),
    ..CAST
};

/// The width of an integer that is not an index.
fn width(cx: &Context, ty: Type) -> Option<u32> {
    cx.integer_bits(ty).filter(|_| !cx.is_index(ty))
}

fn is_widening(cx: &Context, from: Type, to: Type) -> bool {
    width(cx, from).zip(width(cx, to)).is_some_and(|(from, to)| from < to)
}

pub(crate) fn verify_cast(
    ir: &Ir,
    op: Op,
    purpose: &str,
    converts: fn(&Context, Type, Type) -> bool,
) -> Result<(), String> {
    let from = ir.operand_type(op, 0);
    let to = ir.result_type(op);
    if !ir.is_memref(from)
        && !ir.is_unranked(from)
        && ir.with_element(from, ir.element(to)) == to
        && converts(ir, ir.element(from), ir.element(to))
    {
        return Ok(());
    }
    Err(format!(
        "converts {purpose} and keeps the shape, so not `{}` to `{}`",
        ir.format_type(from),
        ir.format_type(to)
    ))
}
