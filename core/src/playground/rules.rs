//! "Why not here?": tries each pattern that some pass might offer an op, on a copy of the IR.

use super::scene::Snapshot;
use super::{Rule, Spelling, Trial};
use crate::ir::verify::verify;
use crate::ir::{Ir, Label, Op};
use crate::passes::PASSES;
use crate::rewrite::{Pattern, Rewriter, Step, StepLog};

/// The op's own patterns come first.
fn patterns(ir: &Ir, op: Op) -> Vec<&'static Pattern> {
    let mut patterns = ir.def(op).patterns.to_vec();
    for pattern in PASSES.iter().flat_map(|pass| (pass.patterns_for)(ir, op)) {
        if !patterns.iter().any(|known| known.name == pattern.name) {
            patterns.push(pattern);
        }
    }
    patterns
}

pub(super) fn rules(snapshot: &Snapshot, op: Op, spelling: Spelling) -> Vec<Rule> {
    let mut scratch = None;
    let try_pattern = |pattern: &'static Pattern| {
        // A pattern that declines changes nothing, so the copy serves until one applies.
        let declined = match Rewriter::new(scratch.get_or_insert_with(|| copy_with_names(snapshot, spelling)), None)
            .apply(pattern, op)
        {
            Err(why) => Some(why.into()),
            Ok(()) => scratch
                .take()
                .and_then(|result| verify(&result).err())
                .map(|error| format!("afterwards, {}", error.message)),
        };
        Rule { name: pattern.name.into(), summary: pattern.summary.into(), declined }
    };
    patterns(&snapshot.ir, op).into_iter().map(try_pattern).collect()
}

/// A pattern that declines speaks of values by their labels, so those of the copy are the names on show.
fn copy_with_names(snapshot: &Snapshot, spelling: Spelling) -> Ir {
    let ir = &*snapshot.ir;
    let mut copy = ir.clone();
    if spelling.exact {
        for value in ir.all_ops().into_iter().flat_map(|op| ir.owned_values(op)) {
            let name = snapshot.spell(value, spelling);
            let stem = name.split(['%', '#']).nth(1).unwrap_or_default();
            copy.set_label(value, Label::Named(ir.name(stem)));
        }
    }
    copy
}

/// `None` if the trial does not apply, in which case the IR is of no further use.
pub(super) fn apply(ir: &mut Ir, trial: &Trial) -> Option<Step> {
    let op = Some(trial.op.op()).filter(|&op| ir.is_live(op) && op != ir.module())?;
    let pattern = patterns(ir, op).into_iter().find(|pattern| pattern.name == trial.rule)?;
    let mut log = StepLog::default();
    Rewriter::new(ir, Some(&mut log)).apply(pattern, op).ok()?;
    verify(ir).ok().and(log.0.pop())
}
