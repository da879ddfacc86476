//! Creating and editing affine loops and conditionals, for passes.

use super::{BOUNDS, FOR, IF, YIELD};
use crate::ir::affine::{AppliedMap, IntegerSet};
use crate::ir::{AttrKind, Block, InsertionPoint, List, NewOp, Op, Type, Value};
use crate::rewrite::Rewriter;

/// An empty loop that carries nothing. Returns its induction variable, and the place for its body.
pub(crate) fn build_for(rw: &mut Rewriter, lower: AppliedMap, upper: AppliedMap, step: i64) -> (Value, InsertionPoint) {
    let (_, body) = start_for(rw, [lower, upper], step, &[]);
    (rw.arguments(body)[0], InsertionPoint::Before(end_block(rw, body, &[])))
}

/// A loop that carries these values, and its body, which still lacks its [`end_block`].
pub(crate) fn start_for(rw: &mut Rewriter, bounds: [AppliedMap; 2], step: i64, initial: &[Value]) -> (Op, Block) {
    let [lower, upper] = bounds;
    let carried = rw.types(initial);
    let (region, body) = rw.create_body(&[&[rw.index_type()], &carried[..]].concat());
    let new = NewOp::new(&FOR).segment(&lower.operands).segment(&upper.operands).segment(initial).region(region);
    let new = new.attr("lowerBoundMap", rw.map_attr(lower.map)).attr("upperBoundMap", rw.map_attr(upper.map));
    (rw.create(new.attr("step", rw.index_attr(step)).results(&carried)), body)
}

/// A conditional that asks whether no result of the map is negative, and its branches, which still lack their ends.
pub(crate) fn start_if(rw: &mut Rewriter, tested: AppliedMap, results: &[Type]) -> (Op, [Block; 2]) {
    let set = IntegerSet { is_equality: vec![false; tested.map.results.len()], map: tested.map };
    let [(then_region, then_block), (else_region, else_block)] = [rw.create_body(&[]), rw.create_body(&[])];
    let new = NewOp::new(&IF).operands(&tested.operands).attr("condition", rw.make_attr(AttrKind::IntegerSet(set)));
    (rw.create(new.results(results).region(then_region).region(else_region)), [then_block, else_block])
}

pub(crate) fn end_block(rw: &mut Rewriter, block: Block, yielded: &[Value]) -> Op {
    rw.at(InsertionPoint::End(block), |rw| rw.create(NewOp::new(&YIELD).operands(yielded)))
}

pub(crate) fn set_bounds(rw: &mut Rewriter, op: Op, bounds: [AppliedMap; 2]) {
    let initial = List::from_slice(rw.segment(op, 2));
    rw.set_segments(op, &[&bounds[0].operands, &bounds[1].operands, &initial]);
    for (bound, (name, _)) in bounds.into_iter().zip(BOUNDS) {
        rw.set_attr(op, name, rw.map_attr(bound.map));
    }
}
