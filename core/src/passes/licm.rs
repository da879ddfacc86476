//! `loop-invariant-code-motion`: what is the same in every iteration is computed once, before the loop.

use crate::analysis::loops;
use crate::ir::{Effect, Impact, InsertionPoint, Ir, Op};
use crate::rewrite::{Match, Pass, Pattern, Rewriter, require};

pub(super) static PASS: Pass = Pass {
    name: "loop-invariant-code-motion",
    summary: "Moves an op that has no effect, and whose operands come from outside its loop, to just before the loop.",
    run: |rw, _| {
        // Inner loops go first, so that an op can climb through several.
        let loops: Vec<_> = rw.targets().into_iter().rev().filter(|&op| rw.is_loop_like(op)).collect();
        for &op in &loops {
            hoist_all(rw, op);
        }
        match loops.last() {
            _ if rw.step_count() > 0 => {}
            Some(&first) => rw.remark(first, NOTHING_INVARIANT),
            None => rw.remark(rw.module(), "there is no loop to move anything out of"),
        }
        Ok(())
    },
    patterns_for: |ir, op| Vec::from_iter(ir.parent(op).filter(|&parent| ir.is_loop_like(parent)).map(|_| &HOIST)),
    ..Pass::DEFAULT
};

pub(super) fn hoist_all(rw: &mut Rewriter, op: Op) {
    let is_sure_to_run = is_sure_to_run(rw, op);
    for inner in rw.children(op).collect::<Vec<_>>() {
        _ = rw.step(&HOIST, inner, |rw| hoist(rw, inner, op, is_sure_to_run));
    }
}

const NOTHING_INVARIANT: &str =
    "nothing is moved out of any loop: each op in one depends on the iteration, touches memory, or might trap";

pub(super) static HOIST: Pattern =
    Pattern::new("HoistInvariant", "Moves an op that is the same in every iteration out of its loop.", |rw, op| {
        let around = rw.parent(op).filter(|&parent| rw.is_loop_like(parent)).ok_or("it stands in no loop")?;
        hoist(rw, op, around, is_sure_to_run(rw, around))
    });

pub(super) fn hoist(rw: &mut Rewriter, op: Op, around: Op, is_sure_to_run: bool) -> Match {
    require(!rw.results(op).is_empty(), "it has no result to keep")?;
    require(rw.impact(op) == Impact::None, "it touches memory, prints or calls")?;
    let inside = rw.walk(op);
    let mut operands = inside.iter().flat_map(|&inner| rw.operands(inner));
    let is_from_loop = |&value| rw.defining_block(value).and_then(|block| rw.block_owner(block)) == Some(around);
    require(!operands.any(is_from_loop), "it uses a value that is defined in the loop")?;
    let is_safe = is_sure_to_run || inside.iter().all(|&inner| rw.is_speculatable(inner));
    require(is_safe, "it might trap, and before the loop it would do so even if the loop never came to it")?;
    rw.explain(
        "{} is the same in every iteration of the {}, so it is computed once, before it.",
        &[rw.result(op).into(), around.into()],
    );
    rw.move_op(op, InsertionPoint::Before(around));
    Ok(())
}

/// Whether the loop runs an iteration and prints nothing, so that a trap in it may as well come before it.
pub(super) fn is_sure_to_run(ir: &Ir, op: Op) -> bool {
    let may_print = |inner| ir.effects(inner).iter().any(|effect| matches!(effect, Effect::Print | Effect::Unknown));
    loops::is_entered(ir, op) && !ir.walk(op).into_iter().any(may_print)
}
