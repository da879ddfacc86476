//! Joining dimensions and splitting them.

use super::{RANKED, VIEWING, shape_of, sharpen, uncast};
use crate::dialects::arith;
use crate::dialects::reshape::{self, COMBINE_COLLAPSES, COMBINE_EXPANSIONS, COMBINE_OPPOSITES, FOLD_RESHAPES};
use crate::interpret::{Array, Datum, Machine, Semantics, Trap};
use crate::ir::signature::{INDEX, many, one};
use crate::ir::{DYNAMIC, Folded, Ir, Op, OpDef, static_product};
use crate::rewrite::{Pattern, Term, require};
use std::ops::Range;

pub(crate) static COLLAPSE_SHAPE: OpDef = OpDef {
    name: "tensor.collapse_shape",
    summary: "The same elements in the same order, with each group of dimensions as one.",
    example: "%flat = tensor.collapse_shape %M [[0, 1]] : tensor<4x4xf32> into tensor<16xf32>",
    operands: &[one("source", RANKED)],
    results: &[one("result", RANKED)],
    name_hint: Some(|_, _, _| Some("collapsed".into())),
    verify: Some(verify),
    fold: Some(fold_constant),
    patterns: &[&FOLD_RESHAPES, &COMBINE_COLLAPSES, &COMBINE_OPPOSITES, &SHARPEN_COLLAPSE],
    semantics: Semantics::Compute(run),
    interfaces: VIEWING,
    ..reshape::COLLAPSE
};

pub(crate) static EXPAND_SHAPE: OpDef = OpDef {
    name: "tensor.expand_shape",
    summary: "The same elements in the same order, with each dimension split into a group of them.",
    example: "%square = tensor.expand_shape %T [[0, 1]] output_shape [2, 2] : tensor<4xf64> into tensor<2x2xf64>",
    operands: &[one("source", RANKED), many("sizes", INDEX)],
    results: &[one("result", RANKED)],
    name_hint: Some(|_, _, _| Some("expanded".into())),
    verify: Some(verify),
    fold: Some(fold_constant),
    patterns: &[&FOLD_RESHAPES, &COMBINE_EXPANSIONS, &COMBINE_OPPOSITES],
    semantics: Semantics::Compute(run),
    interfaces: VIEWING,
    ..reshape::EXPAND
};

fn verify(ir: &Ir, op: Op) -> Result<(), String> {
    match ir.element(ir.operand_type(op, 0)) == ir.element(ir.result_type(op)) {
        true => reshape::verify_shapes(ir, op),
        false => Err("must keep the element type".into()),
    }
}

fn run(machine: &mut Machine, op: Op) -> Result<Datum, Trap> {
    let source = machine.take_tensor(machine.ir.operand(op, 0))?;
    Ok(Array { shape: reshape::run_shape(machine, op, &source.shape)?, ..source }.into())
}

fn fold_constant(ir: &Ir, op: Op) -> Option<Folded> {
    let ty = Some(ir.result_type(op)).filter(|&ty| arith::can_be_constant(ir, ty))?;
    let elements = ir.as_dense(ir.constant(ir.operand(op, 0))?)?;
    Some(Folded::Constant(&arith::CONSTANT, ir.dense_attr(elements, ty)))
}

static SHARPEN_COLLAPSE: Pattern = Pattern::new(
    "SharpenCollapse",
    "Joins the dimensions of a tensor as it was before a cast hid its sizes.",
    |rw, op| {
        let source = uncast(rw, rw.operand(op, 0));
        require(source != rw.operand(op, 0), "no cast hides anything about its source")?;
        let size = |group: Range<usize>| match &shape_of(rw, source)[group] {
            sizes if sizes.contains(&DYNAMIC) => DYNAMIC,
            sizes => sizes.iter().copied().fold(1, static_product),
        };
        let ty = rw.tensor_like(rw.result_type(op), &reshape::groups(rw, op).into_iter().map(size).collect::<Vec<_>>());
        rw.explain("This can start from {} itself, and so yields a {}.", &[source.into(), Term::Type(ty)]);
        rw.set_operand(op, 0, source);
        sharpen(rw, rw.result(op), ty);
        Ok(())
    },
);
