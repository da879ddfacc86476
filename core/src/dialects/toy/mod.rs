//! Toy's own ops: whole tensors as immutable values, in functions that are generic over shapes.

mod arithmetic;
mod control;
mod control_patterns;
mod functions;
mod numbers;
mod structs;
mod tensors;

pub(crate) use arithmetic::*;
pub(crate) use control::*;
pub(crate) use functions::*;
pub(crate) use numbers::*;
pub(crate) use structs::*;
pub(crate) use tensors::*;

use crate::interpret::{Array, Machine, Trap};
use crate::ir::signature::{Constraint, one};
use crate::ir::{Context, DYNAMIC, Dialect, Ir, List, Op, OpDef, Type, element_count, format_shape};
use crate::limits::{RANK, TENSOR_ELEMENTS};
use crate::text::Syntax;
use std::rc::Rc;

pub(crate) static DIALECT: Dialect = Dialect {
    ops: &[
        &FUNC,
        &RETURN,
        &GENERIC_CALL,
        &CONSTANT,
        &RANGE,
        &ADD,
        &SUB,
        &MUL,
        &DIV,
        &NEG,
        &MATMUL,
        &SUM,
        &TRANSPOSE,
        &RESHAPE,
        &CAST,
        &PRINT,
        &STRUCT_CONSTANT,
        &STRUCT_ACCESS,
        &STRUCT_OF,
        &IF,
        &WHILE,
        &FOR,
        &CONDITION,
        &YIELD,
        &PLACEHOLDER,
        &TO_NUMBER,
        &FROM_NUMBER,
    ],
    types: &[&STRUCT_TYPE],
};

/// With no shape, it is unranked.
pub(crate) fn tensor_type(cx: &Context, shape: Option<&[i64]>) -> Type {
    cx.tensor_type(shape, cx.f64_type())
}

pub(crate) fn is_toy_tensor(cx: &Context, ty: Type) -> bool {
    cx.is_tensor(ty) && cx.element(ty) == cx.f64_type() && !cx.shape(ty).is_some_and(|shape| shape.contains(&DYNAMIC))
}

const TENSOR: Constraint<Type> = Constraint::new("a tensor of f64 whose shape is fixed or unranked", is_toy_tensor);
const RANKED_TENSOR: Constraint<Type> =
    Constraint::new("a tensor of f64 whose shape is fixed", |cx, ty| is_toy_tensor(cx, ty) && !cx.is_unranked(ty));
const TENSOR_OR_STRUCT: Constraint<Type> =
    Constraint::new("a tensor of f64 or a struct", |cx, ty| is_toy_tensor(cx, ty) || struct_members(cx, ty).is_some());

/// An unranked tensor may stand for any other, and any other for it.
fn fits(cx: &Context, given: Type, wanted: Type) -> bool {
    given == wanted
        || is_toy_tensor(cx, given) && is_toy_tensor(cx, wanted) && (cx.is_unranked(given) || cx.is_unranked(wanted))
}

/// The family of ops from tensors to a tensor. Each has one rule for shapes, which verifier, inference, interpreter
/// and the check of the source all use.
const TENSOR_OP: OpDef = OpDef {
    operands: &[one("operand", TENSOR)],
    results: &[one("result", TENSOR)],
    syntax: Syntax::Format("({0} : {type 0}){attrs} to {result}"),
    verify: Some(verify_shapes),
    ..OpDef::DEFAULT
};

pub(crate) fn verify_shapes(ir: &Ir, op: Op) -> Result<(), String> {
    let shapes: Option<List<_>> = ir.operands(op).iter().map(|&operand| ir.shape(ir.ty(operand))).collect();
    let (Some(infer), Some(shapes)) = (ir.interfaces(op).infer_shape, shapes) else { return Ok(()) };
    match (infer(ir, op, &shapes)?, ir.shape(ir.result_type(op))) {
        (actual, Some(declared)) if actual != declared => {
            Err(format!("yields shape {}, but its type says {}", format_shape(&actual), format_shape(declared)))
        }
        _ => Ok(()),
    }
}

/// The operands of a running op, and the shape that its result must have.
fn inputs(machine: &mut Machine, op: Op) -> Result<(List<Rc<Array>>, Vec<i64>), Trap> {
    let ir = machine.ir;
    let arrays: List<_> = ir.operands(op).iter().map(|&operand| machine.array(operand)).collect::<Result<_, _>>()?;
    let shapes: List<_> = arrays.iter().map(|array| &array.shape[..]).collect();
    let shape = ir.interfaces(op).infer_shape.map_or(Ok(Vec::new()), |infer| infer(ir, op, &shapes));
    let shape = shape.map_err(|why| format!("`{}` {why}", ir.op_name(op)))?;
    machine.reserve(&shape)?;
    drop(shapes);
    Ok((arrays, shape))
}

/// For the rules that can make a tensor larger than their operands.
fn within_limit(shape: &[i64]) -> Result<Vec<i64>, String> {
    match element_count(shape) {
        _ if shape.len() > RANK => Err(format!("makes a tensor past the limit of {RANK} dimensions")),
        Some(..=TENSOR_ELEMENTS) => Ok(shape.into()),
        _ => Err(format!(
            "makes a tensor of shape {}, past the limit of {TENSOR_ELEMENTS} elements",
            format_shape(shape)
        )),
    }
}
