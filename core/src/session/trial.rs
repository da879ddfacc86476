//! Rewrites that the learner applies by hand.

use super::Trial;
use crate::ir::verify::verify;
use crate::ir::{Ir, Op};
use crate::passes::{PASSES, apply_patterns};
use crate::rewrite::{Pattern, Rewriter, Step, StepLog};

/// `None` if the trial does not apply, in which case the IR is of no further use.
pub(crate) fn apply(ir: &mut Ir, trial: &Trial) -> Option<Step> {
    let op = Some(trial.op.op()).filter(|&op| ir.is_live(op) && op != ir.module())?;
    let pattern = patterns(ir, op).into_iter().find(|pattern| pattern.name == trial.rule)?.clone();
    let mut log = StepLog::default();
    let before = ir.first_opaque_op().map(|_| ir.clone());
    Rewriter::new(ir, Some(&mut log)).apply(&pattern, op).ok()?;
    if before.is_some_and(|before| ir.falsified_since(&before).is_some()) {
        return None;
    }
    verify(ir).ok().and(log.steps.pop())
}

/// The learner's patterns come first, and then the op's own.
pub(crate) fn patterns(ir: &Ir, op: Op) -> Vec<&Pattern> {
    let mut patterns = (apply_patterns::PASS.patterns_for)(ir, op);
    for pattern in ir.info(op).patterns.iter().chain(PASSES.iter().flat_map(|pass| (pass.patterns_for)(ir, op))) {
        if !patterns.iter().any(|known| known.name == pattern.name) {
            patterns.push(pattern);
        }
    }
    patterns
}
