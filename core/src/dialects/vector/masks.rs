//! Masks that are true in a box at the start of a vector.

use super::{MASK, fold_lanes, position, run_lanes, shape};
use crate::dialects::arith;
use crate::interpret::{Array, Semantics, Trap};
use crate::ir::signature::{INDEX, INTEGERS, many, one, required};
use crate::ir::{Ir, List, Mixed, NewOp, Op, OpDef, Scalar, Traits};
use crate::rewrite::{Match, Pattern, Rewriter, require};
use crate::text::Syntax;

const SIZES: &str = "mask_dim_sizes";

pub(crate) static CREATE_MASK: OpDef = OpDef {
    name: "vector.create_mask",
    summary: "A mask that is true in the first so many lanes of each dimension. It cuts a loop's last vector short.",
    example: "%mask = vector.create_mask %i : vector<4xi1>",
    operands: &[many("sizes", INDEX)],
    results: &[one("result", MASK)],
    traits: Traits::SPECULATABLE,
    syntax: Syntax::Format(" {0}{attrs} : {result}"),
    verify: Some(|ir, op| verify_size_count(ir, op, ir.operands(op).len())),
    patterns: &[&FIX_MASK],
    semantics: Semantics::Compute(|machine, op| {
        machine.ints(machine.ir.operands(op))?;
        run_lanes(machine, op, |ir, op, sizes| {
            box_mask(ir, op, &sizes.iter().map(|size| size[0].to_bits() as i64).collect::<List<_>>())
        })
    }),
    ..OpDef::DEFAULT
};

pub(crate) static CONSTANT_MASK: OpDef = OpDef {
    name: "vector.constant_mask",
    summary: "A mask that is true in the first so many lanes of each dimension, where those numbers are constants.",
    example: "%mask = vector.constant_mask [3] : vector<4xi1>",
    results: &[one("result", MASK)],
    attrs: &[required(SIZES, INTEGERS)],
    traits: Traits::SPECULATABLE,
    syntax: Syntax::Format(" [{list mask_dim_sizes}]{attrs} : {result}"),
    verify: Some(|ir, op| {
        let sizes = ir.integers(op, SIZES);
        verify_size_count(ir, op, sizes.len())?;
        match clamped(ir, op, sizes)[..] == *sizes {
            true => Ok(()),
            false => Err("needs sizes that lie within its shape, and are all 0 if one is".into()),
        }
    }),
    fold: Some(|ir, op| {
        let sizes = ir.integers(op, SIZES);
        (sizes == extents(ir, op) || sizes.contains(&0)).then(|| fold_lanes(ir, op, constant_mask))?
    }),
    semantics: Semantics::Compute(|machine, op| run_lanes(machine, op, constant_mask)),
    ..OpDef::DEFAULT
};

/// A mask of rank 0 takes one size, for its one lane.
fn extents(ir: &Ir, op: Op) -> &[i64] {
    match shape(ir, ir.result_type(op)) {
        [] => &[1],
        shape => shape,
    }
}

fn verify_size_count(ir: &Ir, op: Op, count: usize) -> Result<(), String> {
    if count == extents(ir, op).len() {
        return Ok(());
    }
    Err(format!("needs one size for each dimension of `{}`, not {count}", ir.format_type(ir.result_type(op))))
}

/// The one way to write a box: within the vector, and all zeros if it is empty.
fn clamped(ir: &Ir, op: Op, sizes: &[i64]) -> List<i64> {
    let is_empty = sizes.iter().any(|&size| size <= 0);
    sizes.iter().zip(extents(ir, op)).map(|(&size, &extent)| if is_empty { 0 } else { size.min(extent) }).collect()
}

fn box_mask(ir: &Ir, op: Op, sizes: &[i64]) -> Result<Vec<Scalar>, Trap> {
    let is_inside = |lane: &[i64]| Ok(Scalar::from_bool(lane.iter().zip(sizes).all(|(index, size)| index < size)));
    Array::from_fn(extents(ir, op), is_inside).map(|mask| mask.elements)
}

fn constant_mask(ir: &Ir, op: Op, _: &[&[Scalar]]) -> Result<Vec<Scalar>, Trap> {
    box_mask(ir, op, ir.integers(op, SIZES))
}

static FIX_MASK: Pattern = Pattern::new("FixMask", "Turns a mask of constant sizes into a constant mask.", fix_mask);

fn fix_mask(rw: &mut Rewriter, op: Op) -> Match {
    let sizes: Option<List<_>> = rw.operands(op).iter().map(|&size| rw.constant_int(size)).collect();
    let sizes = rw.integers_attr(&clamped(rw, op, &sizes.ok_or("one of its sizes is not a constant")?));
    let mask = rw.value(NewOp::new(&CONSTANT_MASK).attr(SIZES, sizes).result(rw.result_type(op)));
    rw.explain("All sizes of {} are constants, so it becomes a `vector.constant_mask`.", &[rw.result(op).into()]);
    rw.replace_op(op, &[mask]);
    Ok(())
}

pub(super) static EXTRACT_MASK: Pattern = Pattern::new(
    "ExtractMask",
    "Makes a row of a mask directly, where it is known whether the box covers that row.",
    |rw, op| {
        let is_mask = |&mask: &Op| rw.is(mask, &CREATE_MASK) || rw.is(mask, &CONSTANT_MASK);
        let mask = rw.producer(rw.operand(op, 0)).filter(is_mask).ok_or("its source is no mask of a box")?;
        let sizes = match rw.is(mask, &CREATE_MASK) {
            true => rw.operands(mask).iter().map(|&size| Mixed::Dynamic(size)).collect(),
            false => Mixed::join(rw.integers(mask, SIZES), &[]),
        };
        let position = position(rw, op);
        let is_covered = |(index, size): (&Mixed, &Mixed)| {
            let (Mixed::Static(index @ 0..), Mixed::Static(size)) = (*index, size.folded(rw)) else { return None };
            Some(index < size)
        };
        let covered: List<_> = position
            .iter()
            .zip(&sizes)
            .map(is_covered)
            .collect::<Option<_>>()
            .ok_or("its row may be inside the box or not")?;
        let ty = rw.result_type(op);
        require(!position.is_empty(), "it takes all of the mask")?;
        let row = if covered.contains(&false) || position.len() == sizes.len() {
            arith::constant(rw, Scalar::from_bool(!covered.contains(&false)), ty)
        } else {
            let sizes: List<_> = sizes[position.len()..].iter().map(|size| size.to_value(rw)).collect();
            rw.value(NewOp::new(&CREATE_MASK).operands(&sizes).result(ty))
        };
        rw.explain(
            "The sizes of {} show what {} is, so it is made directly.",
            &[rw.result(mask).into(), rw.result(op).into()],
        );
        rw.replace_op(op, &[row]);
        Ok(())
    },
);
