//! A loop's `iter_args` order its iterations as memory does, but by use-def edges, which need no analysis.

use super::{DependenceView, Naming};
use crate::dialects::affine;
use crate::ir::{Ir, Op, RegionEdge};

/// One for each value that an iteration of a loop in the nest hands to the next.
pub(super) fn dependences(ir: &Ir, naming: &Naming, nest: Op) -> Vec<DependenceView> {
    let mut found = Vec::new();
    for op in ir.walk(nest).into_iter().filter(|&op| ir.is(op, &affine::FOR)) {
        let is_back_edge = |edge: &RegionEdge| edge.from != op && edge.receivers != ir.results(op);
        let Some(back_edge) = ir.region_edges(op).into_iter().find(is_back_edge) else { continue };
        let depth = ir.ancestors(op).filter(|&outer| ir.is(outer, &affine::FOR)).count();
        let vector = |outer: &str, own: &str| format!("({}{own})", format!("{outer}, ").repeat(depth));
        let handed_on = back_edge.passed.iter().zip(&back_edge.receivers);
        found.extend(handed_on.filter(|(yielded, argument)| yielded != argument).map(|(&yielded, &argument)| {
            DependenceView {
                kind: "carried value".into(),
                source: format!("affine.yield {}", naming.value(yielded)),
                sink: naming.value(argument),
                distance: vector("0", &affine::step(ir, op).to_string()),
                direction: vector("=", "<"),
                is_broken: false,
            }
        }));
    }
    found
}
