//! Ops that only move lanes about.

use super::{SCALAR_OR_VECTOR, VECTOR, fold_lanes, fold_unchanged, lane_count, run_lanes, shape};
use crate::interpret::{Array, Semantics, Trap};
use crate::ir::signature::{INTEGERS, one, required};
use crate::ir::{Ir, Layout, List, Op, OpDef, Scalar, Traits};
use crate::rewrite::{Match, Pattern, Rewriter};
use crate::text::Syntax;

const REARRANGEMENT: OpDef = OpDef {
    operands: &[one("source", VECTOR)],
    results: &[one("result", VECTOR)],
    syntax: Syntax::Format(" {0}{attrs} : {type 0} to {result}"),
    patterns: &[&COMBINE_REARRANGEMENTS],
    ..OpDef::DEFAULT
};

pub(crate) static BROADCAST: OpDef = OpDef {
    name: "vector.broadcast",
    summary: "Repeats a number or a vector to fill a larger one. It adds leading dimensions, and stretches those of size 1.",
    example: "%all = vector.broadcast %x : f64 to vector<4xf64>",
    operands: &[one("source", SCALAR_OR_VECTOR)],
    traits: Traits::SPECULATABLE,
    verify: Some(|ir, op| {
        verify(ir, op, "add leading dimensions and stretch those of size 1", |from, to| {
            from.len() <= to.len() && from.iter().rev().zip(to.iter().rev()).all(|(&from, &to)| from == to || from == 1)
        })
    }),
    fold: Some(|ir, op| fold_unchanged(ir, op).or_else(|| fold_lanes(ir, op, broadcast))),
    semantics: Semantics::Compute(|machine, op| run_lanes(machine, op, broadcast)),
    ..REARRANGEMENT
};

pub(crate) static SHAPE_CAST: OpDef = OpDef {
    name: "vector.shape_cast",
    summary: "The same lanes in the same row-major order, under another shape.",
    example: "%square = vector.shape_cast %v : vector<4xf64> to vector<2x2xf64>",
    verify: Some(|ir, op| {
        verify(ir, op, "regroup the same number of lanes", |from, to| lane_count(from) == lane_count(to))
    }),
    fold: Some(|ir, op| fold_unchanged(ir, op).or_else(|| fold_lanes(ir, op, same_lanes))),
    semantics: Semantics::Compute(|machine, op| run_lanes(machine, op, same_lanes)),
    ..REARRANGEMENT
};

pub(crate) static TRANSPOSE: OpDef = OpDef {
    name: "vector.transpose",
    summary: "Reorders a vector's dimensions. The list names, for each dimension of the result, that of the source.",
    example: "%flipped = vector.transpose %grid, [1, 0] : vector<2x4xf64> to vector<4x2xf64>",
    attrs: &[required("permutation", INTEGERS)],
    syntax: Syntax::Custom {
        parse: |p, new| {
            let source = p.operand()?;
            p.expect(",")?;
            new.attrs.push(("permutation", p.cx.integers_attr(&p.bracketed("[]", |p| p.integer())?)));
            new.operands.push(source.value);
            p.attrs_and_types(new, source, "to")
        },
        print: |p, op| {
            let ir = p.ir;
            p.format(op, " {0}, [", &[]).list(permutation(ir, op), |p, dim| p.display(dim));
            p.format(op, "]{attrs} : {type 0} to {result}", &["permutation"]);
        },
    },
    verify: Some(|ir, op| {
        let order = permutation(ir, op);
        let rank = ir.rank(ir.operand_type(op, 0));
        if order.len() != rank || !(0..rank as i64).all(|dim| order.contains(&dim)) {
            return Err("needs a list that names each dimension of its source once".into());
        }
        verify(ir, op, "reorder dimensions as its list says", |from, to| permuted(from, order)[..] == *to)
    }),
    fold: Some(|ir, op| match permutation(ir, op).is_sorted() {
        true => fold_unchanged(ir, op),
        false => fold_lanes(ir, op, transpose),
    }),
    semantics: Semantics::Compute(|machine, op| run_lanes(machine, op, transpose)),
    ..REARRANGEMENT
};

fn verify(ir: &Ir, op: Op, purpose: &str, fits: impl Fn(&[i64], &[i64]) -> bool) -> Result<(), String> {
    let from = ir.operand_type(op, 0);
    let to = ir.result_type(op);
    if ir.element(from) == ir.element(to) && fits(shape(ir, from), shape(ir, to)) {
        return Ok(());
    }
    Err(format!("can only {purpose}, so it cannot turn `{}` into `{}`", ir.format_type(from), ir.format_type(to)))
}

fn permutation(ir: &Ir, op: Op) -> &[i64] {
    ir.integers(op, "permutation")
}

fn permuted(items: &[i64], order: &[i64]) -> List<i64> {
    order.iter().map(|&at| items[at as usize]).collect()
}

fn same_lanes(_: &Ir, _: Op, operands: &[&[Scalar]]) -> Result<Vec<Scalar>, Trap> {
    Ok(operands[0].into())
}

fn broadcast(ir: &Ir, op: Op, operands: &[&[Scalar]]) -> Result<Vec<Scalar>, Trap> {
    let from = shape(ir, ir.operand_type(op, 0));
    let to = shape(ir, ir.result_type(op));
    let kept =
        Layout::row_major(from).strides.into_iter().zip(from).map(|(stride, &size)| if size == 1 { 0 } else { stride });
    gather(operands[0], to, &std::iter::repeat_n(0, to.len() - from.len()).chain(kept).collect::<List<_>>())
}

fn transpose(ir: &Ir, op: Op, operands: &[&[Scalar]]) -> Result<Vec<Scalar>, Trap> {
    let strides = Layout::row_major(shape(ir, ir.operand_type(op, 0))).strides;
    gather(operands[0], shape(ir, ir.result_type(op)), &permuted(&strides, permutation(ir, op)))
}

/// A step along a dimension of the result moves so many lanes on in the source.
fn gather(source: &[Scalar], shape: &[i64], strides: &[i64]) -> Result<Vec<Scalar>, Trap> {
    let position = |lane: &[i64]| lane.iter().zip(strides).map(|(i, stride)| i * stride).sum::<i64>() as usize;
    Array::from_fn(shape, |lane| Ok(source[position(lane)])).map(|array| array.elements)
}

static COMBINE_REARRANGEMENTS: Pattern = Pattern::new(
    "CombineRearrangements",
    "Does two broadcasts, two shape casts or two transposes in a row as one.",
    combine_rearrangements,
);

fn combine_rearrangements(rw: &mut Rewriter, outer: Op) -> Match {
    let inner = rw
        .producer(rw.operand(outer, 0))
        .filter(|&inner| rw.kind(inner) == rw.kind(outer))
        .ok_or("its source comes from another kind of op")?;
    let source = rw.operand(inner, 0);
    if rw.is(outer, &TRANSPOSE) {
        rw.set_attr(outer, "permutation", rw.integers_attr(&permuted(permutation(rw, inner), permutation(rw, outer))));
    }
    rw.explain("One {} can do the work of two, so this one now starts from {}.", &[outer.into(), source.into()]);
    rw.set_operands(outer, &[source]);
    Ok(())
}
