//! Vectors: values of fixed shape, whose lanes a processor works on all at once.

mod access;
mod arithmetic;
mod build;
mod contraction;
mod elements;
mod lanes;
mod masks;
mod position;
mod print;
mod rearrange;
mod slices;
mod tracing;
mod transfer;

pub(crate) use access::*;
pub(crate) use arithmetic::*;
pub(crate) use build::*;
pub(crate) use contraction::*;
pub(crate) use elements::*;
pub(crate) use lanes::*;
pub(crate) use masks::*;
pub(crate) use position::*;
pub(crate) use print::*;
pub(crate) use rearrange::*;
pub(crate) use transfer::*;

use super::arith;
use crate::interpret::{Array, Datum, Machine, Trap};
use crate::ir::signature::Constraint;
use crate::ir::{Context, Dialect, Folded, Ir, List, Op, Scalar, Type, element_count};

pub(crate) static DIALECT: Dialect = Dialect {
    ops: &[
        &TRANSFER_READ,
        &TRANSFER_WRITE,
        &TYPE_CAST,
        &BROADCAST,
        &EXTRACT,
        &INSERT,
        &TRANSPOSE,
        &SHAPE_CAST,
        &FMA,
        &REDUCTION,
        &CREATE_MASK,
        &CONSTANT_MASK,
        &PRINT,
        &LOAD,
        &STORE,
        &MASKED_LOAD,
        &MASKED_STORE,
        &CONTRACT,
        &OUTER_PRODUCT,
        &MULTI_REDUCTION,
        &SHUFFLE,
        &STEP,
        &slices::EXTRACT_STRIDED_SLICE,
        &slices::INSERT_STRIDED_SLICE,
        &FROM_ELEMENTS,
        &TO_ELEMENTS,
    ],
    types: &[],
};

pub(super) const VECTOR: Constraint<Type> = Constraint::new("a vector", Context::is_vector);
const SCALAR: Constraint<Type> = Constraint::new("a number", Context::is_scalar);
const SCALAR_OR_VECTOR: Constraint<Type> =
    Constraint::new("a number or a vector", |cx, ty| cx.is_scalar(ty) || cx.is_vector(ty));
const MASK: Constraint<Type> =
    Constraint::new("a vector of i1", |cx, ty| cx.is_vector(ty) && cx.integer_bits(cx.element(ty)) == Some(1));

/// A constant with more lanes than this, unless all are equal, is longer than the op that makes it.
const MOST_FOLDED_LANES: usize = 256;
/// Folding writes out every lane, and has no limit on its steps as a run has.
const MOST_EXAMINED_LANES: usize = 1 << 14;

/// The result's lanes in row-major order, given each operand's. The interpreter and the folder share it.
type LaneFunction = fn(&Ir, Op, &[&[Scalar]]) -> Result<Vec<Scalar>, Trap>;

/// A scalar has the shape of a vector of rank 0.
fn shape(cx: &Context, ty: Type) -> &[i64] {
    cx.shape(ty).unwrap_or_default()
}

fn lane_count(shape: &[i64]) -> usize {
    element_count(shape).unwrap_or(0) as usize
}

fn run_lanes(machine: &mut Machine, op: Op, function: LaneFunction) -> Result<Datum, Trap> {
    let ir = machine.ir;
    let ty = machine.ir.result_type(op);
    machine.reserve(shape(ir, ty))?;
    let operands: List<_> = ir.operands(op).iter().map(|&operand| machine.get(operand).elements()).collect();
    let elements = function(ir, op, &operands)?;
    Ok(if ir.is_scalar(ty) {
        Datum::Scalar(elements[0])
    } else {
        Array { shape: shape(ir, ty).into(), elements }.into()
    })
}

/// Runs an op whose operands are all constants. What would trap or be poison is left for run time.
fn fold_lanes(ir: &Ir, op: Op, function: LaneFunction) -> Option<Folded> {
    let attrs: List<_> = ir.operands(op).iter().map(|&operand| ir.constant(operand)).collect::<Option<_>>()?;
    let mut types = ir.types(ir.operands(op)).into_iter().chain([ir.result_type(op)]);
    if types.any(|ty| lane_count(shape(ir, ty)) > MOST_EXAMINED_LANES) {
        return None;
    }
    let data: List<_> = attrs.into_iter().map(|attr| Datum::from_attr(ir, attr)).collect();
    let lanes = function(ir, op, &data.iter().map(Datum::elements).collect::<List<_>>()).ok()?;
    let is_short = lanes.len() <= MOST_FOLDED_LANES || lanes.iter().all(|lane| lane.to_bits() == lanes[0].to_bits());
    (is_short && !lanes.contains(&Scalar::Undefined)).then(|| {
        let ty = ir.result_type(op);
        let attr = if ir.is_scalar(ty) { ir.number_attr(lanes[0], ty) } else { ir.dense_attr(lanes, ty) };
        Folded::Constant(&arith::CONSTANT, attr)
    })
}

/// The first operand, if the op gives it no other type.
fn fold_unchanged(ir: &Ir, op: Op) -> Option<Folded> {
    (ir.operand_type(op, 0) == ir.result_type(op)).then(|| Folded::value(ir.operand(op, 0)))
}
