//! `canonicalize`: the greedy driver, on each function.

mod dead_arguments;

use crate::ir::{Ir, Op, Traits};
use crate::rewrite::simplify::{ERASE_UNREACHABLE_BLOCKS, HOIST_CONSTANT, MERGE_CONSTANT};
use crate::rewrite::{OptionKind, Pass, PassOption, Pattern, Rewriter, greedy};

pub(crate) const DEFAULT_ROUNDS: usize = 10;

pub(super) static PASS: Pass = Pass {
    name: "canonicalize",
    summary: "Removes dead ops, folds, gathers constants and applies each op's own patterns, until nothing changes.",
    options: &[PassOption {
        name: "max-iterations",
        summary: "The most rounds over a function, or -1 for as many as it takes.",
        kind: OptionKind::Integer,
        default: "10",
        least: -1,
    }],
    run: |rw, options| {
        let rounds = usize::try_from(options.integer("max-iterations")).unwrap_or(usize::MAX);
        for scope in rw.scopes() {
            greedy::simplify(rw, scope, rounds);
            if rounds > 0 && dead_arguments::erase_all(rw, scope) {
                greedy::simplify(rw, scope, rounds);
            }
        }
        Ok(())
    },
    patterns_for,
    why_idle,
    ..Pass::DEFAULT
};

fn patterns_for(ir: &Ir, op: Op) -> Vec<&Pattern> {
    let mut patterns: Vec<_> = greedy::patterns_for(ir.info(op)).collect();
    if ir.has(op, Traits::CONSTANT) {
        patterns.extend([&MERGE_CONSTANT, &HOIST_CONSTANT]);
    }
    if ir.regions(op).iter().any(|&region| ir.region_blocks(region).nth(1).is_some()) {
        patterns.extend([&ERASE_UNREACHABLE_BLOCKS, &dead_arguments::ERASE_DEAD_ARGUMENTS]);
    }
    patterns
}

/// Quotes the first pattern that was offered an op, since that is what a learner most likely hoped for.
fn why_idle(ir: &Ir) -> String {
    let declined = ir.all_ops().into_iter().find_map(|op| {
        let pattern = ir.info(op).patterns.iter().find(|pattern| !pattern.is_routine)?;
        let why = Rewriter::new(&mut ir.clone(), None).apply(pattern, op).err()?;
        Some(format!(
            " For one, `{}` declined the `{}` of line {}: {why}.",
            pattern.name,
            ir.op_name(op),
            ir.source.line(ir.span(op).start)
        ))
    });
    format!("No op is dead, none folds, and no pattern matches.{}", declined.unwrap_or_default())
}
