//! Arithmetic on scalars, and lane by lane on vectors and tensors.

mod casts;
mod compare;
mod flags;
mod float;
mod integer;
pub(crate) mod laws;
mod patterns;

pub(crate) use casts::*;
pub(crate) use compare::*;
pub use flags::flag_meaning;
pub(crate) use flags::*;
pub(crate) use float::*;
pub(crate) use integer::*;

use std::borrow::Cow;

use super::llvm;
use crate::interpret::{ScalarOp, Semantics};
use crate::ir::signature::{ANY, Constraint, one, required};
use crate::ir::{
    Attr, Context, Dialect, Folded, Ir, KindRef, List, NewOp, Op, OpDef, Scalar, Traits, Type, TypeKind, Value,
    element_count,
};
use crate::limits;
use crate::rewrite::Rewriter;
use crate::text::Syntax;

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
        &MAXNUMF,
        &MINNUMF,
        &REMF,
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
        &CEILDIVUI,
        &FLOORDIVSI,
        &MAXSI,
        &MINSI,
        &MAXUI,
        &MINUI,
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
        &INDEX_CASTUI,
        &UITOFP,
        &FPTOUI,
        &EXTF,
        &TRUNCF,
        &BITCAST,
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
    interfaces: super::tensor::READING,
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

/// An op of one operand, whose result has the same shape and this element type.
pub(crate) fn convert(rw: &mut Rewriter, def: &'static OpDef, value: Value, element: Type) -> Value {
    rw.value(NewOp::new(def).operands(&[value]).result(rw.with_element(rw.ty(value), element)))
}

/// The op of this dialect that does this, on operands of one type.
pub(crate) fn compute(rw: &mut Rewriter, scalar_op: ScalarOp, operands: &[Value]) -> Value {
    apply(rw, scalar_op.op_in(rw, "arith").expect("`arith` has an op for each way of combining"), operands)
}

pub(crate) fn splat_attr(cx: &Context, value: Scalar, ty: Type) -> Attr {
    if cx.is_scalar(ty) {
        cx.number_attr(value, ty)
    } else {
        cx.dense_attr([value.fit(cx.type_kind(cx.element(ty)))], ty)
    }
}

/// `dense<…>` needs a fixed shape.
pub(crate) fn can_be_constant(cx: &Context, ty: Type) -> bool {
    let is_small = |shape| element_count(shape).is_some_and(|count| (1..=limits::TENSOR_ELEMENTS).contains(&count));
    cx.is_scalar(ty) || !cx.is_memref(ty) && cx.shape(ty).is_some_and(is_small)
}

fn splat_result(ir: &Ir, op: Op, value: Scalar) -> Option<Folded> {
    let ty = ir.result_type(op);
    can_be_constant(ir, ty).then(|| folded_constant(ir, op, splat_attr(ir, value, ty)))
}

/// The LLVM dialect shares these folds, and has constants of its own.
fn folded_constant(ir: &Ir, op: Op, value: Attr) -> Folded {
    Folded::Constant(if llvm::is_llvm(ir, op) { &llvm::CONSTANT } else { &CONSTANT }, value)
}

/// Runs a lanewise op whose operands are all constants. What would trap is left for run time.
pub(crate) fn fold_constants(ir: &Ir, op: Op) -> Option<Folded> {
    ir.constant(*ir.operands(op).first()?)?;
    let function = ir.scalar_op(op)?;
    let attrs: List<_> = ir.operands(op).iter().map(|&operand| ir.constant(operand)).collect::<Option<_>>()?;
    let elements = |&attr: &Attr| ir.as_splat(attr).map(|only| vec![only]).or_else(|| ir.as_dense(attr));
    let operands: List<_> = attrs.iter().map(elements).collect::<Option<_>>()?;
    let ty = Some(ir.result_type(op)).filter(|&ty| can_be_constant(ir, ty))?;
    let lanes = function.map(ir, op, &operands.iter().map(Vec::as_slice).collect::<List<_>>()).ok()?;
    match lanes[..] {
        _ if lanes.contains(&Scalar::Undefined) => None,
        [only] => splat_result(ir, op, only),
        _ => Some(folded_constant(ir, op, ir.dense_attr(lanes, ty))),
    }
}

const BINARY_SYNTAX: Syntax = Syntax::Format(" {0}, {1}{flags}{attrs} : {result}");
const COMMUTATIVE: Traits = Traits::SAME_TYPES.union(Traits::COMMUTATIVE);
