//! The arithmetic that only vectors have. All of `arith` works on them too.

use super::{SCALAR, VECTOR, shape};
use crate::dialects::arith::{FASTMATH, maximum};
use crate::interpret::{Datum, Lanewise, Machine, Semantics, Trap};
use crate::ir::Scalar::{self, Float, Int, Undefined};
use crate::ir::signature::{Constraint, one, optional, required};
use crate::ir::{Attr, Context, Ir, NewOp, Op, OpDef, Traits, Type, TypeKind};
use crate::text::{Parsed, Parser, Printer, Syntax};

const FLOATS: Constraint<Type> =
    Constraint("a vector of floats", |cx, ty| cx.is_vector(ty) && cx.is_float(cx.element(ty)));

pub(crate) static FMA: OpDef = OpDef {
    name: "vector.fma",
    summary: "Fused multiply-add: `a * b + c` in each lane, rounded once and not twice.",
    example: "%sum = vector.fma %v, %v, %v : vector<4xf64>",
    operands: &[one("first factor", FLOATS), one("second factor", FLOATS), one("addend", FLOATS)],
    results: &[one("result", FLOATS)],
    traits: Traits::SAME_TYPES,
    syntax: Syntax::Format(" {0}, {1}, {2}{attrs} : {result}"),
    semantics: Semantics::Lanewise(Lanewise::General(|ir, op, inputs| {
        match (inputs, ir.type_kind(ir.element(ir.result_type(op)))) {
            // Going by way of f64 would round twice.
            (&[Float(a), Float(b), Float(c)], TypeKind::F32) => Float((a as f32).mul_add(b as f32, c as f32).into()),
            (&[Float(a), Float(b), Float(c)], _) => Float(a.mul_add(b, c)),
            _ => Undefined,
        }
    })),
    ..OpDef::DEFAULT
};

pub(crate) static REDUCTION: OpDef = OpDef {
    name: "vector.reduction",
    summary: "Combines all lanes of a vector into one number, from first to last. A second operand is where it starts.",
    example: "%total = vector.reduction <add>, %v : vector<4xf64> into f64",
    operands: &[one("source", VECTOR), optional("accumulator", SCALAR)],
    results: &[one("result", SCALAR)],
    attrs: &[
        required(
            "kind",
            Constraint("a kind such as `<add>`, `<maxsi>` or `<minimumf>`", |cx, attr| as_kind(cx, attr).is_some()),
        ),
        FASTMATH,
    ],
    syntax: Syntax::Custom { parse, print },
    verify: Some(verify),
    semantics: Semantics::Compute(reduce),
    ..OpDef::DEFAULT
};

/// A way to combine two lanes, for integers, for floats or for both.
struct Kind {
    name: &'static str,
    integers: Option<fn(i64, i64) -> i64>,
    floats: Option<fn(f64, f64) -> f64>,
}

const fn of_integers(name: &'static str, combine: fn(i64, i64) -> i64) -> Kind {
    Kind { name, integers: Some(combine), floats: None }
}

const fn of_floats(name: &'static str, combine: fn(f64, f64) -> f64) -> Kind {
    Kind { name, integers: None, floats: Some(combine) }
}

static KINDS: [Kind; 13] = [
    Kind { name: "add", integers: Some(i64::wrapping_add), floats: Some(|a, b| a + b) },
    Kind { name: "mul", integers: Some(i64::wrapping_mul), floats: Some(|a, b| a * b) },
    of_integers("minsi", i64::min),
    of_integers("maxsi", i64::max),
    // Sign extension keeps the unsigned order of narrower integers.
    of_integers("minui", |a, b| (a as u64).min(b as u64) as i64),
    of_integers("maxui", |a, b| (a as u64).max(b as u64) as i64),
    of_integers("and", |a, b| a & b),
    of_integers("or", |a, b| a | b),
    of_integers("xor", |a, b| a ^ b),
    of_floats("minimumf", |a, b| -maximum(-a, -b)),
    of_floats("maximumf", maximum),
    of_floats("minnumf", |a, b| -maximum_number(-a, -b)),
    of_floats("maxnumf", maximum_number),
];

/// It passes over a NaN. `f64::max` would do, but that leaves the sign of a zero to the platform.
fn maximum_number(a: f64, b: f64) -> f64 {
    if a.is_nan() || b > a { b } else { a }
}

fn as_kind(cx: &Context, attr: Attr) -> Option<&'static Kind> {
    let word = cx.as_keyword(attr, "vector.kind")?;
    KINDS.iter().find(|kind| kind.name == word)
}

fn kind(ir: &Ir, op: Op) -> &'static Kind {
    ir.required(op, "kind", as_kind)
}

fn verify(ir: &Ir, op: Op) -> Result<(), String> {
    let (source, kind) = (ir.operand_type(op, 0), kind(ir, op));
    let element = ir.element(source);
    if ir.rank(source) > 1 {
        return Err(format!("needs a vector of at most one dimension, not `{}`", ir.format_type(source)));
    }
    if ir.result_type(op) != element || ir.segment(op, 1).iter().any(|&start| ir.ty(start) != element) {
        return Err(format!(
            "needs its result and its accumulator to be `{}`, as the lanes are",
            ir.format_type(element)
        ));
    }
    match if ir.is_float(element) { kind.floats.is_some() } else { kind.integers.is_some() } {
        true => Ok(()),
        false => Err(format!("cannot combine lanes of `{}` by `{}`", ir.format_type(element), kind.name)),
    }
}

fn reduce(machine: &mut Machine, op: Op) -> Result<Datum, Trap> {
    let (ir, kind, ty) = (machine.ir, kind(machine.ir, op), machine.ir.result_type(op));
    machine.reserve(shape(ir, ir.operand_type(op, 0)))?;
    let combine = |a: Scalar, b: Scalar| {
        let exact = match (a, b) {
            (Int(a), Int(b)) => kind.integers.map(|combine| Int(combine(a, b))),
            (Float(a), Float(b)) => kind.floats.map(|combine| Float(combine(a, b))),
            _ => None,
        };
        exact.unwrap_or(Undefined).fit(ir.type_kind(ty))
    };
    // Compiled code starts a float sum from 0.0, which shows if all lanes are -0.0.
    let zero = (kind.name == "add" && ir.is_float(ty)).then_some(Float(0.0));
    let start = ir.segment(op, 1).first().map(|&start| machine.scalar(start)).or(zero);
    let lanes = machine.get(ir.operand(op, 0)).elements().iter().copied();
    Ok(Datum::Scalar(start.into_iter().chain(lanes).reduce(combine).unwrap_or(Undefined)))
}

/// `<add>, %v, %start fastmath<fast> : vector<4xf32> into f32`
fn parse(p: &mut Parser, new: &mut NewOp) -> Parsed<()> {
    p.eat("#vector.kind");
    new.attrs.push(("kind", p.dialect_attr("vector.kind")?));
    p.expect(",")?;
    let operands = p.separated(Parser::operand)?;
    new.operands.extend(operands.iter().map(|operand| operand.value));
    p.format(new, "{flags}")?;
    p.attrs_and_types(new, operands[0], "into")
}

fn print(p: &mut Printer, op: Op) {
    let ir = p.ir;
    p.text(" <").text(kind(ir, op).name).text(">, ").values(ir.operands(op));
    p.format(op, "{flags}{attrs} : {type 0} into {result}", &["kind"]);
}
