//! Views that join dimensions or split them.

use std::ops::Range;

use super::may_agree;
use crate::dialects::reshape;
use crate::interpret::{Datum, Machine, Semantics, Trap, View};
use crate::ir::signature::{INDEX, STRIDED_MEMREF, many, one};
use crate::ir::{Context, DYNAMIC, Ir, Layout, List, Op, OpDef, Type, WrittenLayout, static_product};

pub(crate) const NOT_CONTIGUOUS: &str = "the dimensions that this joins do not lie one inside the other without gaps";

pub(crate) static COLLAPSE_SHAPE: OpDef = OpDef {
    name: "memref.collapse_shape",
    summary: "A view in which each group of dimensions is one. It copies nothing, so a group must have no gaps.",
    example: "%flat = memref.collapse_shape %A [[0, 1]] : memref<4x4xf32> into memref<16xf32>",
    operands: &[one("source", STRIDED_MEMREF)],
    results: &[one("result", STRIDED_MEMREF)],
    name_hint: Some(|_, _, _| Some("collapse_shape".into())),
    verify: Some(verify),
    semantics: Semantics::Compute(collapse),
    ..reshape::COLLAPSE
};

pub(crate) static EXPAND_SHAPE: OpDef = OpDef {
    name: "memref.expand_shape",
    summary: "A view in which each dimension is split into a group of them. It copies nothing.",
    example: "%square = memref.expand_shape %X [[0, 1]] output_shape [2, 2] : memref<4xf32> into memref<2x2xf32>",
    operands: &[one("source", STRIDED_MEMREF), many("sizes", INDEX)],
    results: &[one("result", STRIDED_MEMREF)],
    name_hint: Some(|_, _, _| Some("expand_shape".into())),
    verify: Some(verify),
    semantics: Semantics::Compute(|machine, op| {
        let source = machine.view(machine.ir.operand(op, 0))?;
        let shape = reshape::run_shape(machine, op, &source.shape)?;
        let groups = reshape::groups(machine.ir, op);
        let strides =
            expanded_strides(&groups, &source.layout.strides, &shape, source.lanes() as i64, i64::wrapping_mul);
        Ok(View { shape, layout: Layout { strides, offset: source.layout.offset }, ..View::clone(&source) }.into())
    }),
    ..reshape::EXPAND
};

/// The last dimension of a group keeps the stride, and each before it steps over all that follow. `T` is a number of
/// whatever kind the caller computes with.
pub(crate) fn expanded_strides<T: Clone>(
    groups: &[Range<usize>],
    source_strides: &[T],
    sizes: &[T],
    one: T,
    mut times: impl FnMut(T, T) -> T,
) -> Vec<T> {
    let mut strides = vec![one; sizes.len()];
    for (group, stride) in groups.iter().zip(source_strides) {
        strides[group.end - 1] = stride.clone();
        for dim in (group.start + 1..group.end).rev() {
            strides[dim - 1] = times(strides[dim].clone(), sizes[dim].clone());
        }
    }
    strides
}

/// The dimension whose stride a group takes: its last, leaving aside those that the type gives size 1.
pub(crate) fn stride_source(shape: &[i64], group: &Range<usize>) -> usize {
    group.clone().rfind(|&dim| shape[dim] != 1).unwrap_or(group.start)
}

/// `None` if the type shows a gap.
fn collapsed_strides(ir: &Context, source: Type, groups: &[Range<usize>]) -> Option<Vec<i64>> {
    let (shape, strides) = (ir.shape(source)?, ir.layout(source).strides);
    let stride_of = |group: Range<usize>| {
        let last = stride_source(shape, &group);
        // A dynamic size may turn out to be 1, and then its stride says nothing.
        let stride = if shape[last] == DYNAMIC && last > group.start { DYNAMIC } else { strides[last] };
        let mut wanted = stride;
        for dim in (group.start..last).rev() {
            wanted = static_product(wanted, shape[dim + 1]);
            (shape[dim] == 1 || may_agree(&[wanted], &[strides[dim]])).then_some(())?;
        }
        Some(stride)
    };
    groups.iter().cloned().map(stride_of).collect()
}

/// The type of a buffer of type `source`, once it is reshaped as by this op of either dialect. `None` if that would
/// join dimensions that have gaps between them.
pub(crate) fn reshaped_type(ir: &Ir, op: Op, source: Type) -> Option<Type> {
    let shape = ir.shape(ir.result_type(op))?;
    if ir.has_identity_layout(source) {
        return Some(ir.memref_like(source, shape, WrittenLayout::Identity));
    }
    let groups = reshape::groups(ir, op);
    let Layout { strides, offset } = ir.layout(source);
    let strides = match reshape::is_expansion(ir, op) {
        true => expanded_strides(&groups, &strides, shape, 1, static_product),
        false => collapsed_strides(ir, source, &groups)?,
    };
    Some(ir.memref_like(source, shape, WrittenLayout::Strided(Layout { strides, offset })))
}

fn verify(ir: &Ir, op: Op) -> Result<(), String> {
    reshape::verify_shapes(ir, op)?;
    match reshaped_type(ir, op, ir.operand_type(op, 0)).ok_or("joins dimensions that have gaps between them")? {
        wanted if wanted == ir.result_type(op) => Ok(()),
        wanted => Err(format!("needs its result to be `{}`", ir.format_type(wanted))),
    }
}

fn collapse(machine: &mut Machine, op: Op) -> Result<Datum, Trap> {
    let ir = machine.ir;
    let source = machine.view(ir.operand(op, 0))?;
    let groups = reshape::groups(ir, op);
    let written = ir.shape(ir.operand_type(op, 0)).unwrap_or_default();
    let strides: Vec<_> = groups.iter().map(|group| source.layout.strides[stride_source(written, group)]).collect();
    let gapless = expanded_strides(&groups, &strides, &source.shape, 0, i64::wrapping_mul);
    let has_gap = |dim: usize| source.shape[dim] != 1 && gapless[dim] != source.layout.strides[dim];
    if (0..source.shape.len()).any(has_gap) && !source.shape.contains(&0) {
        return Err(NOT_CONTIGUOUS.into());
    }
    let shape = reshape::run_shape(machine, op, &source.shape)?;
    Ok(View { shape, layout: Layout { strides, offset: source.layout.offset }, ..View::clone(&source) }.into())
}

/// Whether the type shows that no group of dimensions has a gap.
pub(crate) fn is_sure_to_collapse(cx: &Context, source: Type, groups: &[Range<usize>]) -> bool {
    let (shape, strides) = (cx.shape(source).unwrap_or_default(), cx.layout(source).strides);
    let is_known = |group: &Range<usize>| {
        let dims: List<_> = group.clone().filter(|&dim| shape[dim] != 1).collect();
        dims.len() < 2
            || dims.iter().all(|&dim| strides[dim] != DYNAMIC) && dims[1..].iter().all(|&dim| shape[dim] != DYNAMIC)
    };
    cx.has_identity_layout(source) || groups.iter().all(is_known) && collapsed_strides(cx, source, groups).is_some()
}
