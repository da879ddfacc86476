//! Conversions between number types.

use super::flags::OPTIONAL_FASTMATH;
use super::{OVERFLOW, fold_constants, laws, patterns};
use crate::interpret::{Cast, ScalarOp, Semantics};
use crate::ir::signature::{ANY, Constraint, I32, maybe, one};
use crate::ir::{Attr, Context, Ir, NewOp, Op, OpDef, Rounding, Scalar, Type};
use crate::text::{Parsed, Parser, Printer, Syntax};

const CAST: OpDef = OpDef {
    operands: &[one("operand", ANY)],
    results: &[one("result", ANY)],
    syntax: Syntax::Format(" {0}{flags}{attrs} : {type 0} to {result}"),
    fold: Some(fold_constants),
    patterns: &[&laws::CAST_BACK, &laws::SPREAD_POISON, &patterns::COMBINE_CASTS],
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

pub(crate) static INDEX_CASTUI: OpDef = OpDef {
    name: "arith.index_castui",
    summary: "Converts between an index and an unsigned integer of fixed width.",
    example: "%position = arith.index_castui %n : i32 to index",
    verify: INDEX_CAST.verify,
    semantics: Semantics::Scalar(ScalarOp::Cast(Cast::UnsignedIndex)),
    ..CAST
};

pub(crate) static UITOFP: OpDef = OpDef {
    name: "arith.uitofp",
    summary: "Converts an unsigned integer to the nearest float.",
    example: "%real = arith.uitofp %n : i32 to f64",
    verify: SITOFP.verify,
    semantics: Semantics::Scalar(ScalarOp::Cast(Cast::UnsignedToFloat)),
    ..CAST
};

pub(crate) static FPTOUI: OpDef = OpDef {
    name: "arith.fptoui",
    summary: "Converts a float to an unsigned integer, rounding toward zero. One that does not fit gives poison.",
    example: "%whole = arith.fptoui %x : f64 to i32",
    verify: FPTOSI.verify,
    semantics: Semantics::Scalar(ScalarOp::Cast(Cast::FloatToUnsigned)),
    ..CAST
};

pub(crate) static BITCAST: OpDef = OpDef {
    name: "arith.bitcast",
    summary: "The same bits, read as a number of another type of the same width.",
    example: "%bits = arith.bitcast %x : f64 to i64",
    verify: Some(|ir, op| {
        verify_cast(ir, op, "between integers and floats of one width", |cx, from, to| {
            let [from, to] =
                [from, to].map(|ty| (cx.is_scalar(ty) && !cx.is_index(ty)).then(|| cx.type_kind(ty).bits()));
            from.is_some() && from == to
        })
    }),
    semantics: Semantics::Scalar(ScalarOp::Cast(Cast::Bits)),
    ..CAST
};

pub(crate) const ROUNDING: &str = "roundingmode";
pub(crate) const ROUNDING_MODE: Constraint<Attr> = Constraint::new("a rounding mode", |cx, attr| {
    I32.holds(cx, attr) && cx.as_integer(attr).is_some_and(|mode| (0..5).contains(&mode))
});
const ROUNDING_WORDS: [&str; 5] = ["to_nearest_even", "downward", "upward", "toward_zero", "to_nearest_away"];

const FLOAT_CAST: OpDef = OpDef { syntax: Syntax::Custom { parse: parse_float_cast, print: print_float_cast }, ..CAST };

pub(crate) static EXTF: OpDef = OpDef {
    name: "arith.extf",
    summary: "Widens a float, which is exact.",
    example: "%single = arith.sitofp %n : i32 to f32\n%double = arith.extf %single : f32 to f64",
    attrs: &[OPTIONAL_FASTMATH],
    verify: Some(|ir, op| verify_cast(ir, op, "a float to a wider one", is_widening_floats)),
    semantics: Semantics::Scalar(ScalarOp::Cast(Cast::FloatExtend)),
    ..FLOAT_CAST
};

pub(crate) static TRUNCF: OpDef = OpDef {
    name: "arith.truncf",
    summary: "Narrows a float. It takes the nearest, unless a word such as `toward_zero` asks for another.",
    example: "%half = arith.truncf %x : f64 to f16",
    attrs: &[maybe(ROUNDING, ROUNDING_MODE), OPTIONAL_FASTMATH],
    verify: Some(|ir, op| {
        verify_cast(ir, op, "a float to a narrower one", |cx, from, to| is_widening_floats(cx, to, from))
    }),
    semantics: Semantics::ScalarBy(|ir, op| {
        let mode = ir.attr(op, ROUNDING).and_then(|attr| ir.as_integer(attr)).unwrap_or(0);
        ScalarOp::Cast(Cast::FloatTruncate(Rounding::ALL[mode as usize]))
    }),
    ..FLOAT_CAST
};

/// `%x toward_zero fastmath<fast> : f32 to f16`
fn parse_float_cast(p: &mut Parser, new: &mut NewOp) -> Parsed<()> {
    let operand = p.operand()?;
    new.operands.push(operand.value);
    let may_round = p.info(new) == &TRUNCF;
    if let Some(mode) = ROUNDING_WORDS.iter().position(|word| may_round && p.eat(word)) {
        new.attrs.push((ROUNDING, p.cx.number_attr(Scalar::Int(mode as i64), p.cx.integer_type(32))));
    }
    if p.eat("fastmath") {
        new.attrs.push(("fastmath", p.dialect_attr("arith.fastmath")?));
    }
    p.attrs_and_types(new, operand, "to")
}

fn print_float_cast(p: &mut Printer, op: Op) {
    let ir = p.ir;
    p.format(op, " {0}", &[]);
    let mode = ir.attr(op, ROUNDING).filter(|_| ir.is(op, &TRUNCF));
    if let Some(mode) = mode.and_then(|attr| ir.as_integer(attr)) {
        p.text(" ").text(ROUNDING_WORDS[mode as usize]);
    }
    if let Some(flags) = ir.attr(op, "fastmath").and_then(|attr| ir.as_keyword(attr, "arith.fastmath")) {
        p.text(" fastmath<").text(flags).text(">");
    }
    p.format(op, "{attrs} : {type 0} to {result}", &["fastmath", mode.map_or("", |_| ROUNDING)]);
}

fn is_widening_floats(cx: &Context, from: Type, to: Type) -> bool {
    cx.is_float(from) && cx.is_float(to) && cx.type_kind(from).bits() < cx.type_kind(to).bits()
}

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
    if ir.is_any_memref(from) && [&INDEX_CAST, &INDEX_CASTUI, &BITCAST].iter().any(|def| ir.is(op, def)) {
        return Err("of a memref is unsupported".into());
    }
    if !ir.is_any_memref(from)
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
