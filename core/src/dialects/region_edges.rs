//! The region-branch interface, for the shapes that several dialects share.

use crate::ir::{Ir, Op, RegionEdge, Successor, Value};

/// A loop whose last operands are the first values of what it carries.
pub(super) fn of_loop(ir: &Ir, op: Op) -> Vec<RegionEdge> {
    let Some(body) = ir.body(op) else { return Vec::new() };
    let initial = ir.segment(op, ir.info(op).operands.len() - 1);
    let carried = &ir.arguments(body)[1..];
    let sources = [(op, initial)].into_iter().chain(ir.last_op(body).map(|end| (end, ir.operands(end))));
    sources.flat_map(|(from, passed)| [edge(from, passed, carried), edge(from, passed, &ir.results(op))]).collect()
}

/// An op that runs one of its regions, and yields what that does.
pub(super) fn of_conditional(ir: &Ir, op: Op) -> Vec<RegionEdge> {
    let terminators =
        ir.blocks_in(op).filter_map(|block| ir.last_op(block)).filter(|&end| ir.successors(end).is_empty());
    terminators.map(|end| edge(end, ir.operands(end), &ir.results(op))).collect()
}

pub(super) fn edge(from: Op, passed: &[Value], receivers: &[Value]) -> RegionEdge {
    RegionEdge { from, passed: passed.into(), receivers: receivers.into() }
}

/// A region that is empty leads straight out again.
pub(super) fn into_region(ir: &Ir, op: Op, index: usize) -> Successor {
    ir.entry_block(ir.regions(op)[index]).map_or(Successor::Results, Successor::Block)
}
