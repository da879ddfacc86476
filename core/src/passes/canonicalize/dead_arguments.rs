//! Block arguments that nothing needs. One may be used and still be dead, if all it does is feed itself round a loop.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::dialects::cf::edges::{self, Edge};
use crate::dialects::region_patterns::{keep_arguments, picked};
use crate::ir::{Impact, Ir, List, Op, Traits, Value};
use crate::rewrite::{Pattern, Rewriter, Term, require};

/// Returns whether there were any.
pub(super) fn erase_all(rw: &mut Rewriter, scope: Op) -> bool {
    let has_branches = |&op: &Op| rw.body(op).is_some_and(|entry| !rw.next_blocks(entry).is_empty());
    let owners: Vec<_> = rw.preorder(scope, |op| op == scope || !rw.is_scope(op)).filter(has_branches).collect();
    let steps_before = rw.step_count();
    for owner in owners {
        if rw.is_live(owner) {
            _ = rw.apply(&ERASE_DEAD_ARGUMENTS, owner);
        }
    }
    rw.step_count() > steps_before
}

pub(super) static ERASE_DEAD_ARGUMENTS: Pattern = Pattern::new(
    "EraseDeadArguments",
    "Removes the block arguments that no effect and no result depends on, with the ops that only feed them.",
    |rw, owner| {
        let ops: Vec<_> = rw.children(owner).collect();
        require(!rw.is_opaque(owner) && !ops.iter().any(|&op| rw.is_opaque(op)), "it has an op that is not known")?;
        let live = live_values(rw, &ops);
        let kept = |ir: &Ir, block| {
            let arguments = ir.arguments(block);
            (0..arguments.len()).filter(|&k| live.contains(&arguments[k])).collect::<List<_>>()
        };
        let blocks = rw.blocks_in(owner).skip(1).filter(|&block| kept(rw, block).len() < rw.arguments(block).len());
        let blocks: Vec<_> = blocks.collect();
        require(!blocks.is_empty(), "each of its block arguments is needed")?;
        rw.explain(
            "Nothing that matters depends on some arguments of {}, so those go.",
            &[Term::Count(blocks.len(), "block")],
        );
        for op in ops {
            let old = edges::of(rw, op);
            let trimmed = |edge: &Edge| Edge { to: edge.to, passed: picked(&edge.passed, &kept(rw, edge.to)) };
            let new: Vec<_> = old.iter().map(trimmed).collect();
            if new != old {
                edges::replace(rw, op, &new);
            } else if !is_needed(rw, op) && !rw.results(op).iter().any(|result| live.contains(result)) {
                rw.erase_op(op);
            }
        }
        blocks.into_iter().for_each(|block| keep_arguments(rw, block, &kept(rw, block), owner));
        Ok(())
    },
);

fn is_needed(ir: &Ir, op: Op) -> bool {
    ir.has(op, Traits::TERMINATOR) || ir.has(op, Traits::SYMBOL) || ir.impact(op) == Impact::Writes
}

fn live_values(ir: &Ir, ops: &[Op]) -> FxHashSet<Value> {
    let used_by = |op| ir.preorder(op, |_| true).flat_map(|inner| ir.operands(inner)).copied();
    let mut pending = Vec::new();
    let mut incoming = FxHashMap::<Value, List<Value>>::default();
    let mut optional = FxHashSet::default();
    for &op in ops {
        for Edge { to, passed } in edges::of(ir, op) {
            ir.arguments(to)
                .into_iter()
                .zip(passed)
                .for_each(|(argument, it)| incoming.entry(argument).or_default().push(it));
        }
        match ir.info(op).successors.len() {
            0 if is_needed(ir, op) => pending.extend(used_by(op)),
            0 => _ = optional.insert(op),
            1 => {}
            _ => pending.push(ir.operand(op, 0)),
        }
    }
    let mut live = FxHashSet::default();
    while let Some(value) = pending.pop() {
        if live.insert(value) {
            pending.extend(incoming.remove(&value).unwrap_or_default());
            pending.extend(ir.producer(value).filter(|op| optional.remove(op)).into_iter().flat_map(used_by));
        }
    }
    live
}
