//! Tensors: arrays that are values. No op changes one; an op that seems to yields another.

use crate::ir::signature::Constraint;
use crate::ir::{Context, Dialect, Interfaces, Ir, TensorUse, Type, Value};

mod creation;
mod elements;
mod joining;
mod reshape;
mod shape;
mod slice_patterns;
mod slices;

pub(crate) use creation::*;
pub(crate) use elements::*;
pub(crate) use joining::*;
pub(crate) use reshape::*;
pub(crate) use shape::*;
pub(crate) use slices::*;

pub(crate) static DIALECT: Dialect = Dialect {
    ops: &[
        &EMPTY,
        &FROM_ELEMENTS,
        &SPLAT,
        &GENERATE,
        &YIELD,
        &EXTRACT,
        &INSERT,
        &EXTRACT_SLICE,
        &INSERT_SLICE,
        &PARALLEL_INSERT_SLICE,
        &CAST,
        &DIM,
        &RANK,
        &PAD,
        &CONCAT,
        &COLLAPSE_SHAPE,
        &EXPAND_SHAPE,
    ],
    types: &[],
};

pub(super) const RANKED: Constraint<Type> = Constraint::new("a ranked tensor", Context::is_ranked_tensor);
pub(super) const ANY_TENSOR: Constraint<Type> = Constraint::new("a tensor", Context::is_tensor);

/// For an op that at most reads its tensors.
pub(super) const READING: Interfaces = Interfaces { bufferizable: Some(|_, _, _| TensorUse::Read), ..Interfaces::NONE };
const VIEWING: Interfaces = Interfaces { bufferizable: Some(|_, _, _| TensorUse::View), ..Interfaces::NONE };
/// For one whose second operand is its destination.
const INSERTING: Interfaces = Interfaces {
    destinations: Some(1),
    bufferizable: Some(|_, _, operand| if operand == 1 { TensorUse::Update } else { TensorUse::Read }),
    ..Interfaces::NONE
};

fn shape_of(ir: &Ir, value: Value) -> &[i64] {
    ir.shape(ir.ty(value)).unwrap_or_default()
}
