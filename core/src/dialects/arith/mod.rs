//! Arithmetic on scalars, and lane by lane on vectors and tensors.

mod casts;
mod compare;
mod flags;
mod float;
mod integer;

pub(crate) use casts::*;
pub(crate) use compare::*;
pub(crate) use flags::*;
pub(crate) use float::*;
pub(crate) use integer::*;

use crate::interpret::Semantics;
use crate::ir::signature::{ANY, Constraint, one, required};
use crate::ir::{
    Attr, Context, Dialect, Folded, Ir, KindRef, List, NewOp, Op, OpDef, Scalar, Traits, Type, TypeKind, Value,
};
use crate::rewrite::Rewriter;
use crate::text::Syntax;
use std::borrow::Cow;

pub(crate) static DIALECT: Dialect = Dialect {
    ops: &[
        &CONSTANT,
        &ADDF,
        &SUBF,
        &MULF,
        &DIVF,
        &NEGF,
        &MAXIMUMF,
        &MINIMUMF,
        &CMPF,
        &ADDI,
        &SUBI,
        &MULI,
        &DIVSI,
        &REMSI,
        &DIVUI,
        &REMUI,
        &SHLI,
        &SHRSI,
        &SHRUI,
        &CEILDIVSI,
        &FLOORDIVSI,
        &MAXSI,
        &MINSI,
        &ANDI,
        &ORI,
        &XORI,
        &CMPI,
        &SELECT,
        &INDEX_CAST,
        &SITOFP,
        &FPTOSI,
        &EXTSI,
        &EXTUI,
        &TRUNCI,
    ],
    types: &[],
};

pub(crate) static CONSTANT: OpDef = OpDef {
    name: "arith.constant",
    summary: "A number, or a vector of numbers, that is known at compile time.",
    example: "%cst = arith.constant 2.5 : f64",
    results: &[one("result", ANY)],
    attrs: &[required("value", Constraint::new("a number or `dense<…>`", |cx, attr| cx.attr_type(attr).is_some()))],
    traits: Traits::CONSTANT,
    syntax: Syntax::Custom {
        parse: |p, new| {
            p.attrs(new)?;
            let value = p.attr()?;
            new.attrs.push(("value", value));
            new.results.push(p.cx.attr_type(value).unwrap_or(p.cx.index_type()));
            Ok(())
        },
        print: |p, op| {
            let value = p.ir.required(op, "value", |_, attr| Some(attr));
            p.attrs(op, &["value"]).text(" ").attr(value);
        },
    },
    name_hint: Some(|ir, _, result| Some(constant_name(ir, result))),
    verify: Some(|ir, op| match ir.required(op, "value", Context::attr_type) {
        ty if ty == ir.result_type(op) => Ok(()),
        ty => Err(format!("holds a `{}`, so its result must be one", ir.format_type(ty))),
    }),
    semantics: Semantics::Constant,
    ..OpDef::DEFAULT
};

fn constant_name(ir: &Ir, result: Value) -> Cow<'static, str> {
    match (ir.type_kind(ir.ty(result)), ir.constant_int(result)) {
        (TypeKind::Integer(1), Some(value)) => if value == 0 { "false" } else { "true" }.into(),
        (TypeKind::Integer(bits), Some(value)) => format!("c{value}_i{bits}").into(),
        (TypeKind::Index, Some(value)) => format!("c{value}").into(),
        _ => "cst".into(),
    }
}

/// A scalar, or a vector that holds it in every lane.
pub(crate) fn constant(rw: &mut Rewriter, value: Scalar, ty: Type) -> Value {
    let attr = splat_attr(rw, value, ty);
    rw.value(NewOp::new(&CONSTANT).attr("value", attr).result(ty))
}

pub(crate) fn index(rw: &mut Rewriter, value: i64) -> Value {
    constant(rw, Scalar::Int(value), rw.index_type())
}

/// An op whose result has the type of its first operand.
pub(crate) fn apply(rw: &mut Rewriter, kind: impl Into<KindRef>, operands: &[Value]) -> Value {
    rw.value(NewOp::new(kind).operands(operands).result(rw.ty(operands[0])))
}

fn splat_attr(cx: &Context, value: Scalar, ty: Type) -> Attr {
    if cx.is_scalar(ty) {
        cx.number_attr(value, ty)
    } else {
        cx.dense_attr([value.fit(cx.type_kind(cx.element(ty)))], ty)
    }
}

/// `dense<…>` needs a fixed shape.
fn can_be_constant(cx: &Context, ty: Type) -> bool {
    cx.is_scalar(ty) || cx.shape(ty).is_some_and(|shape| !cx.is_memref(ty) && shape.iter().all(|&size| size > 0))
}

fn splat_result(ir: &Ir, op: Op, value: Scalar) -> Option<Folded> {
    let ty = ir.result_type(op);
    can_be_constant(ir, ty).then(|| Folded::Constant(&CONSTANT, splat_attr(ir, value, ty)))
}

/// Runs a lanewise op whose operands are all constants. What would trap is left for run time.
pub(crate) fn fold_constants(ir: &Ir, op: Op) -> Option<Folded> {
    let function = ir.scalar_op(op)?;
    let attrs: List<_> = ir.operands(op).iter().map(|&operand| ir.constant(operand)).collect::<Option<_>>()?;
    let elements = |&attr: &Attr| ir.as_splat(attr).map(|only| vec![only]).or_else(|| ir.as_dense(attr));
    let operands: List<_> = attrs.iter().map(elements).collect::<Option<_>>()?;
    let ty = Some(ir.result_type(op)).filter(|&ty| can_be_constant(ir, ty))?;
    let lanes = function.map(ir, op, &operands.iter().map(Vec::as_slice).collect::<List<_>>()).ok()?;
    match lanes[..] {
        _ if lanes.contains(&Scalar::Undefined) => None,
        [only] => splat_result(ir, op, only),
        _ => Some(Folded::Constant(&CONSTANT, ir.dense_attr(lanes, ty))),
    }
}

/// What a binary op's operands may show about its result.
#[derive(Clone, Copy)]
enum Law {
    /// `x op c` is `x`.
    Neutral(Scalar),
    /// `x op c` is this constant.
    Absorbing(Scalar, Scalar),
    /// `x op x` is `x`.
    Idempotent,
    /// `x op x` is 0.
    SelfInverse,
}

fn fold_binary(ir: &Ir, op: Op, laws: &[Law]) -> Option<Folded> {
    let left = ir.operand(op, 0);
    let right = ir.operand(op, 1);
    // Bits are compared, as 0.0 and -0.0 obey different laws.
    let right_bits = ir.constant(right).and_then(|attr| ir.as_splat(attr)).map(Scalar::to_bits);
    let by_law = |law: &Law| match *law {
        Law::Neutral(constant) if right_bits == Some(constant.to_bits()) => Some(Folded::value(left)),
        Law::Absorbing(constant, result) if right_bits == Some(constant.to_bits()) => splat_result(ir, op, result),
        Law::Idempotent if left == right => Some(Folded::value(left)),
        Law::SelfInverse if left == right => splat_result(ir, op, Scalar::Int(0)),
        _ => None,
    };
    laws.iter().find_map(by_law).or_else(|| fold_constants(ir, op))
}

const BINARY_SYNTAX: Syntax = Syntax::Format(" {0}, {1}{flags}{attrs} : {result}");
const COMMUTATIVE: Traits = Traits::SAME_TYPES.union(Traits::COMMUTATIVE);
