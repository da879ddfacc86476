//! Arithmetic. Each op computes and folds as its counterpart in `arith` does, so the two cannot differ.

use super::attributes::unit;
use super::types::INTEGER;
use super::{FLOATS, INTEGERS};
use crate::dialects::arith::{self, LLVM_FASTMATH};
use crate::dialects::{math, vector};
use crate::interpret::{Compute, ScalarOp, Semantics};
use crate::ir::signature::{AttrSpec, Constraint, EXACT, FLAG, Slot, defaulted, one, required};
use crate::ir::{Attr, Context, NewOp, Op, OpDef, OpInfo, Registry, Scalar, Traits};
use crate::rewrite::Pattern;
use crate::text::{Parsed, Parser, Printer, Syntax};

/// An op that is `$like` under another name.
macro_rules! like {
    ($name:literal, $like:expr, $family:expr, $summary:literal, $example:literal) => {
        OpDef {
            name: $name,
            summary: $summary,
            example: $example,
            traits: $like.traits,
            fold: Some(arith::fold_constants),
            patterns: $crate::dialects::llvm::arithmetic::folds_of(&$like),
            semantics: $like.semantics,
            ..$family
        }
    };
}
pub(super) use like;

/// The folds that an op lists first. Its other patterns would create ops of `arith`.
pub(super) const fn folds_of(counterpart: &OpDef) -> &'static [&'static Pattern] {
    let mut count = 0;
    while count < counterpart.patterns.len() && counterpart.patterns[count].is_fold {
        count += 1;
    }
    counterpart.patterns.split_at(count).0
}

pub(crate) const OVERFLOW_NAME: &str = "overflowFlags";
/// The promises that a result does not wrap, as bits. Only LLVM itself relies on them.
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

pub(crate) fn i32_attr(cx: &Context, value: i64) -> Attr {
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

pub(crate) static FREM: OpDef = like!(
    "llvm.frem",
    arith::REMF,
    FLOAT_OP,
    "What is left of a float after division. It has the sign of the first operand.",
    "%rest = llvm.frem %x, %y : f64"
);

pub(crate) static UMAX: OpDef = like!(
    "llvm.intr.umax",
    arith::MAXUI,
    INTEGER_INTRINSIC,
    "The larger of two unsigned integers.",
    "%larger = llvm.intr.umax(%n, %n) : (i32, i32) -> i32"
);

pub(crate) static UMIN: OpDef = like!(
    "llvm.intr.umin",
    arith::MINUI,
    INTEGER_INTRINSIC,
    "The smaller of two unsigned integers.",
    "%smaller = llvm.intr.umin(%n, %n) : (i32, i32) -> i32"
);

pub(crate) static MAXNUM: OpDef = like!(
    "llvm.intr.maxnum",
    arith::MAXNUMF,
    FLOAT_INTRINSIC,
    "The larger of two floats. If one is NaN, it is the other.",
    "%larger = llvm.intr.maxnum(%x, %y) : (f64, f64) -> f64"
);

pub(crate) static MINNUM: OpDef = like!(
    "llvm.intr.minnum",
    arith::MINNUMF,
    FLOAT_INTRINSIC,
    "The smaller of two floats. If one is NaN, it is the other.",
    "%smaller = llvm.intr.minnum(%x, %y) : (f64, f64) -> f64"
);

pub(crate) static FMULADD: OpDef = like!(
    "llvm.intr.fmuladd",
    vector::FMA,
    TERNARY_INTRINSIC,
    "`a * b + c`, which LLVM fuses if the processor can. Toyground always does.",
    "%sum = llvm.intr.fmuladd(%x, %y, %x) : (f64, f64, f64) -> f64"
);

const POWER_INTRINSIC: OpDef = OpDef {
    operands: &[one("base", FLOATS), one("exponent", INTEGER)],
    verify: Some(|ir, op| match ir.operand_type(op, 0) == ir.result_type(op) {
        true => Ok(()),
        false => Err("needs its result to have its base's type".into()),
    }),
    ..FLOAT_INTRINSIC
};

pub(crate) static POWI: OpDef = like!(
    "llvm.intr.powi",
    math::FPOWI,
    POWER_INTRINSIC,
    "A float, or each lane of a vector, to the power of one integer.",
    "%power = llvm.intr.powi(%x, %n) : (f64, i32) -> f64"
);

const BIT_COUNT: OpDef =
    OpDef { operands: &[one("operand", INTEGERS)], syntax: Syntax::Format("({0}){attrs} : {signature}"), ..INTEGER_OP };
const ZERO_COUNT: OpDef = OpDef { attrs: &[required("is_zero_poison", FLAG)], syntax: Syntax::Generic, ..BIT_COUNT };
const MAGNITUDE: OpDef = OpDef { attrs: &[required("is_int_min_poison", FLAG)], syntax: Syntax::Generic, ..BIT_COUNT };

pub(crate) static CTPOP: OpDef = like!(
    "llvm.intr.ctpop",
    math::CTPOP,
    BIT_COUNT,
    "Counts the bits that are set.",
    "%ones = llvm.intr.ctpop(%n) : (i32) -> i32"
);

pub(crate) static CTLZ: OpDef = like!(
    "llvm.intr.ctlz",
    math::CTLZ,
    ZERO_COUNT,
    "Counts the zeros before the highest bit that is set.",
    "%zeros = \"llvm.intr.ctlz\"(%n) <{is_zero_poison = false}> : (i32) -> i32"
);

pub(crate) static CTTZ: OpDef = like!(
    "llvm.intr.cttz",
    math::CTTZ,
    ZERO_COUNT,
    "Counts the zeros after the lowest bit that is set.",
    "%zeros = \"llvm.intr.cttz\"(%n) <{is_zero_poison = false}> : (i32) -> i32"
);

pub(crate) static ABS: OpDef = like!(
    "llvm.intr.abs",
    math::ABSI,
    MAGNITUDE,
    "An integer without its sign.",
    "%distance = \"llvm.intr.abs\"(%n) <{is_int_min_poison = false}> : (i32) -> i32"
);

/// LLVM has an intrinsic for most functions of C's library that an op of `math` names.
pub(crate) fn add_math_intrinsics(registry: &Registry) -> Result<(), String> {
    for (_, like) in registry.ops().filter(|(_, info)| info.name.starts_with("math.")).collect::<Vec<_>>() {
        let Semantics::Scalar(ScalarOp::Math(function)) = like.semantics else { continue };
        if matches!(function.name, "erf" | "expm1" | "log1p") {
            continue;
        }
        let name = format!("llvm.intr.{}", function.name);
        let (family, operands) = match function.compute {
            Compute::Unary(_) => (&UNARY_INTRINSIC, "(%x) : (f64)"),
            Compute::Binary(_) => (&FLOAT_INTRINSIC, "(%x, %y) : (f64, f64)"),
        };
        registry.add_op(OpInfo {
            example: format!("%result = {name}{operands} -> f64").into(),
            name: name.into(),
            summary: like.summary.clone(),
            fold: Some(arith::fold_constants),
            semantics: like.semantics,
            ..OpInfo::like(family)
        })?;
    }
    Ok(())
}
