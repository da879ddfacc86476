//! Ops that only move lanes about.

use super::tracing::{FOLD_UNMOVED_LANES, TRACE_LANES};
use super::{SCALAR_OR_VECTOR, VECTOR, fold_lanes, lane_count, run_lanes, shape};
use crate::interpret::{Semantics, Trap};
use crate::ir::signature::{INTEGERS, one, required};
use crate::ir::{Interfaces, Ir, LaneSource, Layout, List, Op, OpDef, Scalar, Traits};
use crate::rewrite::{Match, Pattern, Rewriter};
use crate::text::Syntax;

/// An op of this family says only where each lane comes from. Running, folding and both back ends follow from that.
pub(super) const fn rearrangement(sources: fn(&Ir, Op) -> Vec<LaneSource>) -> OpDef {
    OpDef { interfaces: Interfaces { rearrangement: Some(sources), ..Interfaces::NONE }, ..REARRANGEMENT }
}

const REARRANGEMENT: OpDef = OpDef {
    operands: &[one("source", VECTOR)],
    results: &[one("result", VECTOR)],
    traits: Traits::SPECULATABLE,
    syntax: Syntax::Format(" {0}{attrs} : {type 0} to {result}"),
    fold: Some(|ir, op| fold_lanes(ir, op, picked_lanes)),
    patterns: &[&FOLD_UNMOVED_LANES, &COMBINE_REARRANGEMENTS, &TRACE_LANES],
    semantics: Semantics::Compute(|machine, op| run_lanes(machine, op, picked_lanes)),
    ..OpDef::DEFAULT
};

fn picked_lanes(ir: &Ir, op: Op, operands: &[&[Scalar]]) -> Result<Vec<Scalar>, Trap> {
    let pick = |source: LaneSource| source.and_then(|(operand, lane)| operands[operand].get(lane).copied());
    Ok(ir.lane_sources(op).into_iter().flatten().map(|source| pick(source).unwrap_or(Scalar::Undefined)).collect())
}

pub(crate) static BROADCAST: OpDef = OpDef {
    name: "vector.broadcast",
    summary: "Repeats a number or a vector to fill a larger one. It adds leading dimensions, and stretches those of size 1.",
    example: "%all = vector.broadcast %x : f64 to vector<4xf64>",
    operands: &[one("source", SCALAR_OR_VECTOR)],
    verify: Some(|ir, op| {
        verify(ir, op, "add leading dimensions and stretch those of size 1", |from, to| {
            from.len() <= to.len() && from.iter().rev().zip(to.iter().rev()).all(|(&from, &to)| from == to || from == 1)
        })
    }),
    ..rearrangement(broadcast)
};

pub(crate) static SHAPE_CAST: OpDef = OpDef {
    name: "vector.shape_cast",
    summary: "The same lanes in the same row-major order, under another shape.",
    example: "%square = vector.shape_cast %v : vector<4xf64> to vector<2x2xf64>",
    verify: Some(|ir, op| {
        verify(ir, op, "regroup the same number of lanes", |from, to| lane_count(from) == lane_count(to))
    }),
    ..rearrangement(same_lanes)
};

pub(crate) static TRANSPOSE: OpDef = OpDef {
    name: "vector.transpose",
    summary: "Reorders a vector's dimensions. The list names, for each dimension of the result, that of the source.",
    example: "%flipped = vector.transpose %grid, [1, 0] : vector<2x4xf64> to vector<4x2xf64>",
    attrs: &[required("permutation", INTEGERS)],
    syntax: Syntax::Format(" {0}, [{list permutation}]{attrs} : {type 0} to {result}"),
    verify: Some(|ir, op| {
        let order = permutation(ir, op);
        let rank = ir.rank(ir.operand_type(op, 0));
        if order.len() != rank || !(0..rank as i64).all(|dim| order.contains(&dim)) {
            return Err("needs a list that names each dimension of its source once".into());
        }
        verify(ir, op, "reorder dimensions as its list says", |from, to| permuted(from, order)[..] == *to)
    }),
    ..rearrangement(transpose)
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

pub(super) fn same_lanes(ir: &Ir, op: Op) -> Vec<LaneSource> {
    (0..lane_count(shape(ir, ir.operand_type(op, 0)))).map(|lane| Some((0, lane))).collect()
}

fn broadcast(ir: &Ir, op: Op) -> Vec<LaneSource> {
    of_first(broadcast_lanes(shape(ir, ir.operand_type(op, 0)), shape(ir, ir.result_type(op))))
}

pub(super) fn broadcast_lanes(from: &[i64], to: &[i64]) -> Vec<usize> {
    let kept =
        Layout::row_major(from).strides.into_iter().zip(from).map(|(stride, &size)| if size == 1 { 0 } else { stride });
    strided_lanes(to, &std::iter::repeat_n(0, to.len() - from.len()).chain(kept).collect::<List<_>>(), 0)
}

fn transpose(ir: &Ir, op: Op) -> Vec<LaneSource> {
    let strides = Layout::row_major(shape(ir, ir.operand_type(op, 0))).strides;
    of_first(strided_lanes(shape(ir, ir.result_type(op)), &permuted(&strides, permutation(ir, op)), 0))
}

/// For each index of the shape, the lane of another vector in which each step moves so many lanes on from `first`.
pub(super) fn strided_lanes(shape: &[i64], strides: &[i64], first: i64) -> Vec<usize> {
    let step = |lanes: Vec<usize>, (&size, &stride): (&i64, &i64)| {
        lanes.into_iter().flat_map(|lane| (0..size).map(move |i| lane + (i * stride) as usize)).collect()
    };
    shape.iter().zip(strides).fold(vec![first as usize], step)
}

pub(super) fn of_first(lanes: Vec<usize>) -> Vec<LaneSource> {
    lanes.into_iter().map(|lane| Some((0, lane))).collect()
}

static COMBINE_REARRANGEMENTS: Pattern = Pattern::new(
    "CombineRearrangements",
    "Does two broadcasts, two shape casts or two transposes in a row as one.",
    combine_rearrangements,
);

fn combine_rearrangements(rw: &mut Rewriter, outer: Op) -> Match {
    let inner = rw
        .producer(rw.operand(outer, 0))
        .filter(|&inner| {
            rw.kind(inner) == rw.kind(outer)
                && [&BROADCAST, &SHAPE_CAST, &TRANSPOSE].iter().any(|def| rw.is(inner, def))
        })
        .ok_or("its source comes from another kind of op")?;
    let source = rw.operand(inner, 0);
    if rw.is(outer, &TRANSPOSE) {
        rw.set_attr(outer, "permutation", rw.integers_attr(&permuted(permutation(rw, inner), permutation(rw, outer))));
    }
    rw.explain("One {} can do the work of two, so this one now starts from {}.", &[outer.into(), source.into()]);
    rw.set_operands(outer, &[source]);
    Ok(())
}
