//! A loop's `iter_args` order its turns as memory does, but by use-def edges, which need no analysis.

use super::{DependenceView, Naming};
use crate::dialects::affine;
use crate::ir::{Ir, Op};

/// One for each value that a turn of a loop in the nest hands to the next.
pub(super) fn dependences(ir: &Ir, naming: &Naming, nest: Op) -> Vec<DependenceView> {
    let mut found = Vec::new();
    for op in ir.walk(nest).into_iter().filter(|&op| ir.is(op, &affine::FOR)) {
        let Some((body, end)) = ir.body(op).and_then(|body| Some((body, ir.last_op(body)?))) else { continue };
        let depth = ir.ancestors(op).filter(|&outer| ir.is(outer, &affine::FOR)).count();
        let vector = |outer: &str, own: &str| format!("({}{own})", format!("{outer}, ").repeat(depth));
        let arguments = ir.arguments(body);
        let handed_on = ir.operands(end).iter().zip(&arguments[1..]);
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
