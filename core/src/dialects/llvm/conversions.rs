//! Comparing, choosing, and converting between types.

use super::arithmetic::{OVERFLOW, OVERFLOW_NAME, fold_like, like, parse_overflow, print_overflow};
use super::attributes::unit;
use super::{FLOATS, INTEGER, INTEGERS, POINTER, VALUE, is_pointer};
use crate::dialects::arith::{self, LLVM_FASTMATH, bool_like};
use crate::interpret::{Cast, FloatPredicate, IntPredicate, ScalarOp, Semantics};
use crate::ir::signature::{BOOL_LIKE, Constraint, one, required};
use crate::ir::{NewOp, Op, OpDef, Type, TypeKind};
use crate::text::{Parsed, Parser, Printer, Syntax};

const COMPARABLE: Constraint<Type> = Constraint::new("an integer, a pointer or a vector of integers", |cx, ty| {
    INTEGERS.holds(cx, ty) || is_pointer(cx, ty)
});

const COMPARISON: OpDef = OpDef {
    results: &[one("result", BOOL_LIKE)],
    syntax: Syntax::Custom { parse: parse_comparison, print: print_comparison },
    ..OpDef::DEFAULT
};

const INTEGER_COMPARISON: OpDef = OpDef {
    operands: &[one("first operand", COMPARABLE), one("second operand", COMPARABLE)],
    attrs: arith::CMPI.attrs,
    verify: arith::CMPI.verify,
    ..COMPARISON
};

const FLOAT_COMPARISON: OpDef = OpDef {
    operands: &[one("first operand", FLOATS), one("second operand", FLOATS)],
    attrs: &[
        required(
            "predicate",
            Constraint::new("an i64 from 0 to 15", |cx, attr| (0..=15).any(|number| attr == cx.i64_attr(number))),
        ),
        LLVM_FASTMATH,
    ],
    verify: arith::CMPF.verify,
    ..COMPARISON
};

pub(crate) static ICMP: OpDef = like!(
    "llvm.icmp",
    arith::CMPI,
    INTEGER_COMPARISON,
    "Compares two integers. LLVM's integers have no sign, so the predicate says how to read them.",
    "%less = llvm.icmp \"slt\" %n, %n : i32"
);

pub(crate) static FCMP: OpDef = like!(
    "llvm.fcmp",
    arith::CMPF,
    FLOAT_COMPARISON,
    "Compares two floats. `uno`, for unordered, holds if either is NaN.",
    "%is_nan = llvm.fcmp \"uno\" %x, %x : f64"
);

const COMPARISON_FORMAT: &str = " {0}, {1}{attrs} : {type 0}";

fn parse_comparison(p: &mut Parser, new: &mut NewOp) -> Parsed<()> {
    let mut of_floats = FloatPredicate::WORDS.to_vec();
    of_floats[0] = "_false";
    of_floats[15] = "_true";
    let predicate = p.choice(if p.info(new) == &ICMP { IntPredicate::WORDS } else { &of_floats })?;
    new.attrs.push(("predicate", p.cx.i64_attr(predicate as i64)));
    p.format(new, COMPARISON_FORMAT)?;
    new.results.push(bool_like(p.cx, p.ir.ty(new.operands[0])));
    Ok(())
}

fn print_comparison(p: &mut Printer, op: Op) {
    let predicate = arith::predicate_word(p.ir, op);
    p.text(if matches!(predicate, "true" | "false") { " \"_" } else { " \"" }).text(predicate).text("\"");
    p.format(op, COMPARISON_FORMAT, &["predicate"]);
}

pub(crate) static SELECT: OpDef = OpDef {
    name: "llvm.select",
    summary: "Yields its second operand if the condition holds, and else its third. Nothing branches.",
    example: "%chosen = llvm.select %flag, %x, %y : i1, f64",
    operands: &[one("condition", BOOL_LIKE), one("first choice", VALUE), one("second choice", VALUE)],
    results: &[one("result", VALUE)],
    attrs: &[LLVM_FASTMATH],
    syntax: Syntax::Format(" {0}, {1}, {2}{attrs} : {type 0}, {result}"),
    verify: arith::SELECT.verify,
    fold: Some(|ir, op| fold_like(&arith::SELECT, ir, op)),
    semantics: Semantics::Scalar(ScalarOp::Select),
    ..OpDef::DEFAULT
};

const CAST: OpDef = OpDef {
    operands: &[one("operand", VALUE)],
    results: &[one("result", VALUE)],
    syntax: Syntax::Format(" {0}{attrs} : {type 0} to {result}"),
    fold: Some(|ir, op| fold_like(&arith::EXTSI, ir, op)),
    ..OpDef::DEFAULT
};

pub(crate) static SEXT: OpDef = OpDef {
    name: "llvm.sext",
    summary: "Widens an integer, keeping its sign.",
    example: "%wide = llvm.sext %n : i32 to i64",
    verify: arith::EXTSI.verify,
    semantics: Semantics::Scalar(ScalarOp::Cast(Cast::SignExtend)),
    ..CAST
};

pub(crate) static ZEXT: OpDef = OpDef {
    name: "llvm.zext",
    summary: "Widens an integer with zeros, so that `true` becomes 1.",
    example: "%bit = llvm.zext %flag : i1 to i32",
    attrs: &[unit("nonNeg")],
    verify: arith::EXTSI.verify,
    semantics: Semantics::Scalar(ScalarOp::Cast(Cast::ZeroExtend)),
    ..CAST
};

pub(crate) static TRUNC: OpDef = OpDef {
    name: "llvm.trunc",
    summary: "Narrows an integer, dropping its high bits.",
    example: "%low = llvm.trunc %n : i32 to i1",
    attrs: &[OVERFLOW],
    syntax: Syntax::Custom {
        parse: |p, new| {
            let operand = p.operand()?;
            new.operands.push(operand.value);
            parse_overflow(p, new)?;
            p.attrs_and_types(new, operand, "to")
        },
        print: |p, op| {
            print_overflow(p.format(op, " {0}", &[]), op);
            p.format(op, "{attrs} : {type 0} to {result}", &[OVERFLOW_NAME]);
        },
    },
    verify: arith::TRUNCI.verify,
    semantics: Semantics::Scalar(ScalarOp::Cast(Cast::Truncate)),
    ..CAST
};

pub(crate) static SITOFP: OpDef = like!(
    "llvm.sitofp",
    arith::SITOFP,
    OpDef { verify: arith::SITOFP.verify, ..CAST },
    "Converts a signed integer to the nearest float.",
    "%real = llvm.sitofp %n : i32 to f64"
);

pub(crate) static FPTOSI: OpDef = like!(
    "llvm.fptosi",
    arith::FPTOSI,
    OpDef { verify: arith::FPTOSI.verify, ..CAST },
    "Converts a float to a signed integer, rounding toward zero. One that does not fit gives poison.",
    "%whole = llvm.fptosi %x : f64 to i32"
);

pub(crate) static FPEXT: OpDef = OpDef {
    name: "llvm.fpext",
    summary: "Widens a float, which is exact. `printf` takes every float as an `f64`.",
    example: "%single = llvm.sitofp %n : i32 to f32\n%double = llvm.fpext %single : f32 to f64",
    verify: Some(|ir, op| {
        arith::verify_cast(ir, op, "an `f32` to an `f64`", |cx, from, to| {
            *cx.type_kind(from) == TypeKind::F32 && to == cx.f64_type()
        })
    }),
    semantics: Semantics::Scalar(ScalarOp::Cast(Cast::FloatExtend)),
    ..CAST
};

pub(crate) static PTRTOINT: OpDef = OpDef {
    name: "llvm.ptrtoint",
    summary: "The address in a pointer, as an integer.",
    example: "%address = llvm.ptrtoint %p : !llvm.ptr to i64",
    operands: &[one("operand", POINTER)],
    results: &[one("result", INTEGER)],
    semantics: Semantics::Scalar(ScalarOp::Cast(Cast::PointerToInt)),
    ..CAST
};
