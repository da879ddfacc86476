//! Comparing, choosing, and converting between types.

use super::arithmetic::{OVERFLOW, OVERFLOW_NAME, folds_of, like, parse_overflow, print_overflow};
use super::attributes::unit;
use super::{FLOATS, INTEGER, INTEGERS, POINTER, VALUE, is_pointer};
use crate::dialects::arith::{self, LLVM_FASTMATH, bool_like};
use crate::interpret::{Cast, FloatPredicate, IntPredicate, ScalarOp, Semantics};
use crate::ir::signature::{BOOL_LIKE, Constraint, one, required};
use crate::ir::{Context, Ir, NewOp, Op, OpDef, Rounding, Type};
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
    fold: Some(arith::fold_constants),
    patterns: folds_of(&arith::SELECT),
    semantics: Semantics::Scalar(ScalarOp::Select),
    ..OpDef::DEFAULT
};

const CAST: OpDef = OpDef {
    operands: &[one("operand", VALUE)],
    results: &[one("result", VALUE)],
    syntax: Syntax::Format(" {0}{attrs} : {type 0} to {result}"),
    fold: Some(arith::fold_constants),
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
    verify: arith::EXTF.verify,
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

pub(crate) static UITOFP: OpDef = like!(
    "llvm.uitofp",
    arith::UITOFP,
    OpDef { verify: arith::UITOFP.verify, ..CAST },
    "Converts an unsigned integer to the nearest float.",
    "%real = llvm.uitofp %n : i32 to f64"
);

pub(crate) static FPTOUI: OpDef = like!(
    "llvm.fptoui",
    arith::FPTOUI,
    OpDef { verify: arith::FPTOUI.verify, ..CAST },
    "Converts a float to an unsigned integer, rounding toward zero. One that does not fit gives poison.",
    "%whole = llvm.fptoui %x : f64 to i32"
);

pub(crate) static FPTRUNC: OpDef = OpDef {
    name: "llvm.fptrunc",
    summary: "Narrows a float to the nearest.",
    example: "%single = llvm.fptrunc %x : f64 to f32",
    verify: arith::TRUNCF.verify,
    semantics: Semantics::Scalar(ScalarOp::Cast(Cast::FloatTruncate(Rounding::NearestEven))),
    ..CAST
};

/// LLVM's word and number for each of [`Rounding::ALL`].
pub(crate) const ROUNDINGS: [(&str, i64); 5] =
    [("tonearest", 1), ("downward", 3), ("upward", 2), ("towardzero", 0), ("tonearestaway", 4)];
pub(crate) const EXCEPTIONS: &str = "fpExceptionBehavior";

pub(crate) static CONSTRAINED_FPTRUNC: OpDef = OpDef {
    name: "llvm.intr.experimental.constrained.fptrunc",
    summary: "Narrows a float, and says which way it is rounded.",
    example: "%single = llvm.intr.experimental.constrained.fptrunc %x towardzero ignore : f64 to f32",
    attrs: &[
        required(
            arith::ROUNDING,
            Constraint::new("fixed, as any other is unsupported", |cx, attr| {
                (0..5).any(|mode| attr == cx.i64_attr(mode))
            }),
        ),
        required(
            EXCEPTIONS,
            Constraint::new("`ignore`, as any other is unsupported", |cx, attr| attr == cx.i64_attr(0)),
        ),
    ],
    syntax: Syntax::Custom {
        parse: |p, new| {
            let operand = p.operand()?;
            let mode = p.choice(&ROUNDINGS.map(|(word, _)| word)).and_then(|mode| p.expect("ignore").map(|()| mode));
            let mode = mode.map_err(|error| p.unsupported(error.span, "this way of rounding or of reporting"))?;
            new.operands.push(operand.value);
            new.attrs.extend([(arith::ROUNDING, p.cx.i64_attr(ROUNDINGS[mode].1)), (EXCEPTIONS, p.cx.i64_attr(0))]);
            p.attrs_and_types(new, operand, "to")
        },
        print: |p, op| {
            let word = ROUNDINGS[rounding(p.ir, op) as usize].0;
            p.format(op, " {0} ", &[]).text(word).format(
                op,
                " ignore{attrs} : {type 0} to {result}",
                &[arith::ROUNDING, EXCEPTIONS],
            );
        },
    },
    verify: arith::TRUNCF.verify,
    semantics: Semantics::ScalarBy(|ir, op| ScalarOp::Cast(Cast::FloatTruncate(rounding(ir, op)))),
    ..CAST
};

fn rounding(ir: &Ir, op: Op) -> Rounding {
    let number = ir.required(op, arith::ROUNDING, Context::as_integer);
    Rounding::ALL[ROUNDINGS.iter().position(|&(_, known)| known == number).unwrap_or(0)]
}

pub(crate) static BITCAST: OpDef = OpDef {
    name: "llvm.bitcast",
    summary: "The same bits, read as a number of another type of the same width.",
    example: "%bits = llvm.bitcast %x : f64 to i64",
    verify: Some(|ir, op| {
        let is_lanewise = arith::BITCAST.verify.is_some_and(|verify| verify(ir, op).is_ok());
        is_lanewise.then_some(()).ok_or("other than between numbers of one width, lane by lane, is unsupported".into())
    }),
    semantics: arith::BITCAST.semantics,
    ..CAST
};

pub(crate) static INTTOPTR: OpDef = OpDef {
    name: "llvm.inttoptr",
    summary: "The pointer that holds this address.",
    example: "%pointer = llvm.inttoptr %n : i32 to !llvm.ptr",
    operands: &[one("operand", INTEGER)],
    results: &[one("result", POINTER)],
    fold: None,
    semantics: Semantics::Scalar(ScalarOp::Cast(Cast::IntToPointer)),
    ..CAST
};

pub(crate) static ADDRSPACECAST: OpDef = OpDef {
    name: "llvm.addrspacecast",
    summary: "The same address, as a pointer into another memory space.",
    example: "%shared = llvm.addrspacecast %p : !llvm.ptr to !llvm.ptr<3>",
    operands: &[one("operand", POINTER)],
    results: &[one("result", POINTER)],
    fold: None,
    semantics: Semantics::Scalar(ScalarOp::Cast(Cast::AddressSpace)),
    ..CAST
};
