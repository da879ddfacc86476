//! Arithmetic. Each op computes and folds as its counterpart in `arith` does, so the two cannot differ.

use super::attributes::unit;
use super::{CONSTANT, FLOATS, INTEGERS};
use crate::dialects::arith::{self, LLVM_FASTMATH};
use crate::dialects::{math, vector};
use crate::interpret::ScalarOp;
use crate::interpret::Semantics;
use crate::ir::signature::{AttrSpec, Constraint, EXACT, Slot, defaulted, one};
use crate::ir::{Attr, Context, Folded, Ir, NewOp, Op, OpDef, OpInfo, Registry, Scalar, Traits};
use crate::text::{Parsed, Parser, Printer, Syntax};

/// An op that is `$like` under another name.
macro_rules! like {
    ($name:literal, $like:expr, $family:expr, $summary:literal, $example:literal) => {
        OpDef {
            name: $name,
            summary: $summary,
            example: $example,
            traits: $like.traits,
            fold: Some(|ir, op| $crate::dialects::llvm::arithmetic::fold_like(&$like, ir, op)),
            semantics: $like.semantics,
            ..$family
        }
    };
}
pub(super) use like;

pub(super) fn fold_like(counterpart: &OpDef, ir: &Ir, op: Op) -> Option<Folded> {
    Some(match counterpart.fold.unwrap_or(arith::fold_constants)(ir, op)? {
        Folded::Constant(_, attr) => Folded::Constant(&CONSTANT, attr),
        values => values,
    })
}

pub(super) const OVERFLOW_NAME: &str = "overflowFlags";
/// The promises that a result does not wrap, as bits. They are kept and printed, but never exploited.
pub(super) const OVERFLOW: AttrSpec = defaulted(
    OVERFLOW_NAME,
    Constraint::new("an i32 from 0 to 3", |cx, attr| (1..4).any(|bits| attr == i32_attr(cx, bits))),
    "0 : i32",
);
const PROMISES: [&str; 3] = ["none", "nsw", "nuw"];

/// `overflow<nsw, nuw>`, if it is there.
pub(super) fn parse_overflow(p: &mut Parser, new: &mut NewOp) -> Parsed<()> {
    let promises = if p.eat("overflow") { p.bracketed("<>", |p| p.choice(&PROMISES))? } else { Default::default() };
    let bits = promises.into_iter().fold(0, |bits, promise| bits | promise as i64);
    new.attrs.push((OVERFLOW_NAME, i32_attr(p.cx, bits)));
    Ok(())
}

pub(super) fn print_overflow(p: &mut Printer, op: Op) {
    let bits = p.ir.attr(op, OVERFLOW_NAME).and_then(|attr| p.ir.as_integer(attr)).unwrap_or(0);
    p.text(["", " overflow<nsw>", " overflow<nuw>", " overflow<nsw, nuw>"][bits as usize]);
}

pub(super) fn i32_attr(cx: &Context, value: i64) -> Attr {
    cx.number_attr(Scalar::Int(value), cx.integer_type(32))
}

const TWO_INTEGERS: &[Slot] = &[one("first operand", INTEGERS), one("second operand", INTEGERS)];
const TWO_FLOATS: &[Slot] = &[one("first operand", FLOATS), one("second operand", FLOATS)];
const BINARY: Syntax = Syntax::Format(" {0}, {1}{attrs} : {result}");

const INTEGER_OP: OpDef = OpDef {
    operands: TWO_INTEGERS,
    results: &[one("result", INTEGERS)],
    traits: Traits::SAME_TYPES,
    syntax: BINARY,
    ..OpDef::DEFAULT
};

const DISJOINT_OP: OpDef = OpDef { attrs: &[unit("isDisjoint")], ..INTEGER_OP };

const EXACT_OP: OpDef =
    OpDef { attrs: &[EXACT], syntax: Syntax::Format("{flags} {0}, {1}{attrs} : {result}"), ..INTEGER_OP };

const WRAPPING_OP: OpDef = OpDef {
    attrs: &[OVERFLOW],
    syntax: Syntax::Custom {
        parse: |p, new| {
            p.format(new, " {0}, {1}")?;
            parse_overflow(p, new)?;
            p.format(new, "{attrs} : {result}")
        },
        print: |p, op| {
            print_overflow(p.format(op, " {0}, {1}", &[]), op);
            p.format(op, "{attrs} : {result}", &[OVERFLOW_NAME]);
        },
    },
    ..INTEGER_OP
};

const FLOAT_OP: OpDef =
    OpDef { operands: TWO_FLOATS, results: &[one("result", FLOATS)], attrs: &[LLVM_FASTMATH], ..INTEGER_OP };
const FLOAT_UNARY_OP: OpDef =
    OpDef { operands: &[one("operand", FLOATS)], syntax: Syntax::Format(" {0}{attrs} : {result}"), ..FLOAT_OP };

const TWO_ARGUMENTS: Syntax = Syntax::Format("({0}, {1}){attrs} : {signature}");
const INTEGER_INTRINSIC: OpDef = OpDef { syntax: TWO_ARGUMENTS, ..INTEGER_OP };
const FLOAT_INTRINSIC: OpDef = OpDef { syntax: TWO_ARGUMENTS, ..FLOAT_OP };
const UNARY_INTRINSIC: OpDef = OpDef { syntax: Syntax::Format("({0}){attrs} : {signature}"), ..FLOAT_UNARY_OP };
const TERNARY_INTRINSIC: OpDef = OpDef {
    operands: &[one("first factor", FLOATS), one("second factor", FLOATS), one("addend", FLOATS)],
    syntax: Syntax::Format("({0}, {1}, {2}){attrs} : {signature}"),
    ..FLOAT_OP
};

pub(crate) static ADD: OpDef =
    like!("llvm.add", arith::ADDI, WRAPPING_OP, "Adds two integers.", "%sum = llvm.add %n, %n : i32");
pub(crate) static SUB: OpDef =
    like!("llvm.sub", arith::SUBI, WRAPPING_OP, "Subtracts two integers.", "%rest = llvm.sub %n, %n : i32");
pub(crate) static MUL: OpDef =
    like!("llvm.mul", arith::MULI, WRAPPING_OP, "Multiplies two integers.", "%square = llvm.mul %n, %n : i32");
pub(crate) static SDIV: OpDef = like!(
    "llvm.sdiv",
    arith::DIVSI,
    EXACT_OP,
    "Divides two signed integers, rounding toward zero.",
    "%quotient = llvm.sdiv %n, %n : i32"
);
pub(crate) static SREM: OpDef = like!(
    "llvm.srem",
    arith::REMSI,
    INTEGER_OP,
    "What `llvm.sdiv` leaves over. It has the sign of the first operand.",
    "%rest = llvm.srem %n, %n : i32"
);
pub(crate) static UDIV: OpDef =
    like!("llvm.udiv", arith::DIVUI, EXACT_OP, "Divides two unsigned integers.", "%quotient = llvm.udiv %n, %n : i32");
pub(crate) static UREM: OpDef =
    like!("llvm.urem", arith::REMUI, INTEGER_OP, "What `llvm.udiv` leaves over.", "%rest = llvm.urem %n, %n : i32");
pub(crate) static SHL: OpDef =
    like!("llvm.shl", arith::SHLI, WRAPPING_OP, "Moves bits to the left.", "%moved = llvm.shl %n, %n : i32");
pub(crate) static ASHR: OpDef = like!(
    "llvm.ashr",
    arith::SHRSI,
    EXACT_OP,
    "Moves bits to the right, and fills up with the sign.",
    "%moved = llvm.ashr %n, %n : i32"
);
pub(crate) static LSHR: OpDef = like!(
    "llvm.lshr",
    arith::SHRUI,
    EXACT_OP,
    "Moves bits to the right, and fills up with zeros.",
    "%moved = llvm.lshr %n, %n : i32"
);
pub(crate) static AND: OpDef = like!(
    "llvm.and",
    arith::ANDI,
    INTEGER_OP,
    "The bits that are set in both integers.",
    "%both = llvm.and %n, %n : i32"
);
pub(crate) static OR: OpDef = like!(
    "llvm.or",
    arith::ORI,
    DISJOINT_OP,
    "The bits that are set in either integer.",
    "%either = llvm.or %n, %n : i32"
);
pub(crate) static XOR: OpDef = like!(
    "llvm.xor",
    arith::XORI,
    INTEGER_OP,
    "The bits in which two integers differ.",
    "%differing = llvm.xor %n, %n : i32"
);
pub(crate) static FADD: OpDef =
    like!("llvm.fadd", arith::ADDF, FLOAT_OP, "Adds two floats.", "%sum = llvm.fadd %x, %y : f64");
pub(crate) static FSUB: OpDef =
    like!("llvm.fsub", arith::SUBF, FLOAT_OP, "Subtracts two floats.", "%rest = llvm.fsub %x, %y : f64");
pub(crate) static FMUL: OpDef =
    like!("llvm.fmul", arith::MULF, FLOAT_OP, "Multiplies two floats.", "%product = llvm.fmul %x, %y : f64");
pub(crate) static FDIV: OpDef =
    like!("llvm.fdiv", arith::DIVF, FLOAT_OP, "Divides two floats.", "%quotient = llvm.fdiv %x, %y : f64");
pub(crate) static FNEG: OpDef =
    like!("llvm.fneg", arith::NEGF, FLOAT_UNARY_OP, "Flips the sign of a float.", "%minus = llvm.fneg %x : f64");
pub(crate) static SMAX: OpDef = like!(
    "llvm.intr.smax",
    arith::MAXSI,
    INTEGER_INTRINSIC,
    "The larger of two signed integers. An intrinsic is a function that LLVM knows, and turns into a few instructions.",
    "%larger = llvm.intr.smax(%n, %n) : (i32, i32) -> i32"
);
pub(crate) static SMIN: OpDef = like!(
    "llvm.intr.smin",
    arith::MINSI,
    INTEGER_INTRINSIC,
    "The smaller of two signed integers.",
    "%smaller = llvm.intr.smin(%n, %n) : (i32, i32) -> i32"
);
pub(crate) static MAXIMUM: OpDef = like!(
    "llvm.intr.maximum",
    arith::MAXIMUMF,
    FLOAT_INTRINSIC,
    "The larger of two floats, or NaN if either is.",
    "%larger = llvm.intr.maximum(%x, %y) : (f64, f64) -> f64"
);
pub(crate) static MINIMUM: OpDef = like!(
    "llvm.intr.minimum",
    arith::MINIMUMF,
    FLOAT_INTRINSIC,
    "The smaller of two floats, or NaN if either is.",
    "%smaller = llvm.intr.minimum(%x, %y) : (f64, f64) -> f64"
);
pub(crate) static FABS: OpDef = like!(
    "llvm.intr.fabs",
    math::ABSF,
    UNARY_INTRINSIC,
    "A float without its sign.",
    "%magnitude = llvm.intr.fabs(%x) : (f64) -> f64"
);
pub(crate) static SQRT: OpDef = like!(
    "llvm.intr.sqrt",
    math::SQRT,
    UNARY_INTRINSIC,
    "The square root of a float, or NaN if it is negative.",
    "%root = llvm.intr.sqrt(%x) : (f64) -> f64"
);
pub(crate) static FMA: OpDef = like!(
    "llvm.intr.fma",
    vector::FMA,
    TERNARY_INTRINSIC,
    "Fused multiply-add: `a * b + c`, rounded once and not twice.",
    "%sum = llvm.intr.fma(%x, %y, %x) : (f64, f64, f64) -> f64"
);

/// LLVM has an intrinsic for each function of C's library that an op names.
pub(crate) fn add_math_intrinsics(registry: &Registry) -> Result<(), String> {
    for (_, like) in registry.ops().collect::<Vec<_>>() {
        let Semantics::Scalar(ScalarOp::Math(function)) = like.semantics else { continue };
        let name = format!("llvm.intr.{}", function.name);
        registry.add_op(OpInfo {
            example: format!("%result = {name}(%x) : (f64) -> f64").into(),
            name: name.into(),
            summary: like.summary.clone(),
            fold: Some(|ir, op| fold_like(&OpDef::DEFAULT, ir, op)),
            semantics: like.semantics,
            ..OpInfo::like(&UNARY_INTRINSIC)
        })?;
    }
    Ok(())
}
