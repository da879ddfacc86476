//! The ways out of a branch of any kind, as data that can be changed and built again.

use crate::ir::signature::{CASE_SIZES, SEGMENT_SIZES};
use crate::ir::{AttrKind, Block, Context, InsertionPoint, Ir, KindRef, List, NewOp, Op, Traits, Value};
use crate::rewrite::Rewriter;

#[derive(Clone, PartialEq)]
pub(crate) struct Edge {
    pub to: Block,
    pub passed: List<Value>,
}

pub(crate) fn of(ir: &Ir, branch: Op) -> Vec<Edge> {
    let edge = |(way, &to)| Edge { to, passed: ir.successor_operands(branch, way).into() };
    ir.successors(branch).iter().enumerate().map(edge).collect()
}

/// A branch of this kind. `deciding` is its condition or its flag, if it has several ways.
pub(crate) fn describe(cx: &Context, kind: impl Into<KindRef>, deciding: Option<Value>, edges: &[Edge]) -> NewOp {
    let new = NewOp { successors: edges.iter().map(|edge| edge.to).collect(), ..NewOp::new(kind) };
    let Some(deciding) = deciding else { return new.operands(&edges[0].passed) };
    let others: Vec<_> = edges[1..].iter().flat_map(|edge| edge.passed.iter().copied()).collect();
    let new = new.segment(&[deciding]).segment(&edges[0].passed).segment(&others);
    if !cx.registry.info(cx.registry.resolve(new.kind)).traits.contains(Traits::SWITCH) {
        return new;
    }
    let sizes = edges[1..].iter().map(|edge| edge.passed.len() as i64).collect();
    new.attr(CASE_SIZES, cx.make_attr(AttrKind::Integers(32, sizes)))
}

/// Puts a branch like this one, but with these ways, in its place.
pub(crate) fn replace(rw: &mut Rewriter, branch: Op, edges: &[Edge]) -> Op {
    let deciding = (rw.info(branch).successors.len() > 1).then(|| rw.operand(branch, 0));
    let new = NewOp { other_attrs: rw.attrs(branch).into(), ..describe(rw, rw.kind(branch), deciding, edges) };
    let heir = rw.at(InsertionPoint::Before(branch), |rw| rw.create(new));
    rw.note_heir(branch, heir);
    rw.erase_op(branch);
    heir
}

/// Has the branch pass these values too, on each of its ways to the block.
pub(crate) fn pass_more(rw: &mut Rewriter, branch: Op, to: Block, values: &[Value]) {
    let mut edges = of(rw, branch);
    edges.iter_mut().filter(|edge| edge.to == to).for_each(|edge| edge.passed.extend_from_slice(values));
    let deciding = (rw.info(branch).successors.len() > 1).then(|| rw.operand(branch, 0));
    let new = describe(rw, rw.kind(branch), deciding, &edges);
    rw.set_operands(branch, &new.operands);
    let sizes = deciding.map(|_| (SEGMENT_SIZES, rw.make_attr(AttrKind::Integers(32, new.segments.to_vec()))));
    new.attrs.into_iter().chain(sizes).for_each(|(name, attr)| rw.set_attr(branch, name, attr));
}
