//! `affine-loop-invariant-code-motion`: as `loop-invariant-code-motion`, on affine loops, and for loads and stores too.

use rustc_hash::FxHashMap;

use super::licm::{HOIST, hoist, is_sure_to_run};
use crate::analysis::alias::Aliases;
use crate::dialects::affine;
use crate::ir::{Effect, InsertionPoint, Ir, Op, Value};
use crate::rewrite::{Match, Pass, Pattern, Rewriter, Unit, require};

pub(super) static PASS: Pass = Pass {
    name: "affine-loop-invariant-code-motion",
    group: "Loops",
    summary: "Moves what is the same in every iteration out of an `affine.for`. That includes a load of a buffer \
              that the loop does not write, and a store to one that it does not otherwise touch.",
    unit: Unit::Function,
    run: |rw, _| {
        let aliases = Aliases::new(rw);
        // Inner loops go first, so that an op can climb through several.
        let loops = rw.targets_where(|op| rw.is(op, &affine::FOR));
        for &around in loops.iter().rev() {
            let is_sure_to_run = is_sure_to_run(rw, around);
            let mut effects = effects_in(rw, around);
            for op in rw.children(around).collect::<Vec<_>>() {
                if !rw.is_element_access(op) {
                    _ = rw.step(&HOIST, op, |rw| hoist(rw, op, around, is_sure_to_run));
                } else if rw
                    .step(&HOIST_ACCESS, op, |rw| hoist_access(rw, op, around, is_sure_to_run, &aliases, &effects))
                    .is_ok()
                {
                    rw.effects(op)
                        .into_iter()
                        .for_each(|effect| _ = effects.entry(effect).and_modify(|count| *count -= 1));
                }
            }
        }
        match loops.first() {
            _ if rw.step_count() > 0 => {}
            Some(&first) => rw.remark(first, "nothing is moved out of any loop: each op depends on the iteration, or on memory that the loop changes"),
            None => rw.remark(rw.module(), "there is no `affine.for` to move anything out of"),
        }
        Ok(())
    },
    patterns_for: |ir, op| {
        let pattern = if ir.is_element_access(op) { &HOIST_ACCESS } else { &HOIST };
        Vec::from_iter(ir.parent(op).filter(|&parent| ir.is(parent, &affine::FOR)).map(|_| pattern))
    },
    ..Pass::DEFAULT
};

static HOIST_ACCESS: Pattern = Pattern::new(
    "HoistAccess",
    "Moves a load or a store that is the same in every iteration out of its loop.",
    |rw, op| {
        let around =
            rw.parent(op).filter(|&parent| rw.is(parent, &affine::FOR)).ok_or("it stands in no affine loop")?;
        hoist_access(rw, op, around, is_sure_to_run(rw, around), &Aliases::new(rw), &effects_in(rw, around))
    },
);

/// How many ops in the loop have each effect.
fn effects_in(ir: &Ir, around: Op) -> FxHashMap<Effect, usize> {
    let mut counts = FxHashMap::default();
    ir.preorder(around, |_| true)
        .flat_map(|op| ir.effects(op))
        .for_each(|effect| *counts.entry(effect).or_default() += 1);
    counts
}

fn hoist_access(
    rw: &mut Rewriter,
    op: Op,
    around: Op,
    is_sure_to_run: bool,
    aliases: &Aliases,
    effects: &FxHashMap<Effect, usize>,
) -> Match {
    let (buffer, _) = rw.element_access(op).ok_or("it is no load and no store")?;
    let is_from_loop = |&value| rw.defining_block(value).and_then(|block| rw.block_owner(block)) == Some(around);
    require(!rw.operands(op).iter().any(is_from_loop), "it uses a value that is defined in the loop")?;
    require(is_sure_to_run, "the loop may run no iteration, or print before it comes to it")?;
    let is_store = rw.is_element_store(op);
    let may_be = |other: Value| !rw.is_memref(rw.ty(other)) || aliases.may_alias(rw, buffer, other);
    let interferes = |(&effect, &count): (&Effect, &usize)| match effect {
        _ if count == 0 => false,
        Effect::Write(other) if is_store && other == buffer => count > 1,
        Effect::Write(other) | Effect::Free(other) => may_be(other),
        Effect::Read(other) => is_store && may_be(other),
        Effect::Allocate | Effect::Print | Effect::Unknown => false,
    };
    require(!effects.iter().any(interferes), "another op in the loop may use its buffer, and one of the two writes")?;
    let template = match is_store {
        true => {
            "Each iteration of the {} stores the same to {}, and nothing else there touches it. So once, before it, will do."
        }
        false => "Nothing in the {} writes {}, so the element is loaded once, before it.",
    };
    rw.explain(template, &[around.into(), buffer.into()]);
    rw.move_op(op, InsertionPoint::Before(around));
    Ok(())
}
