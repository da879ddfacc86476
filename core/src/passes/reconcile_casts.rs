//! `reconcile-unrealized-casts`: once both sides of a cast are lowered, it meets its opposite, and the two go.

use super::to_llvm::by_dialect;
use crate::dialects::builtin::UNREALIZED_CAST;
use crate::ir::{List, Op};
use crate::rewrite::simplify::ERASE_DEAD_OP;
use crate::rewrite::{Pass, Pattern, Term};

pub(crate) static PASS: Pass = Pass {
    name: "reconcile-unrealized-casts",
    group: by_dialect::GROUP,
    summary: "Removes the casts that cancel, and those that nothing uses. A cast that stays has an op on its other side \
              that is still to be lowered.",
    run: |rw, _| {
        let casts = rw.targets_where(|op| rw.is(op, &UNREALIZED_CAST));
        for &op in &casts {
            if rw.is_live(op) {
                _ = rw.apply(&CANCEL_CASTS, op);
            }
        }
        for &op in casts.iter().rev() {
            if rw.is_live(op) {
                _ = rw.apply(&ERASE_DEAD_OP, op);
            }
        }
        Ok(())
    },
    patterns_for: |ir, op| if ir.is(op, &UNREALIZED_CAST) { vec![&CANCEL_CASTS, &ERASE_DEAD_OP] } else { Vec::new() },
    why_idle: |ir| match ir.all_ops().into_iter().any(|op| ir.is(op, &UNREALIZED_CAST)) {
        true => "No cast meets its opposite: each has an op on its other side that is still to be lowered.".into(),
        false => "There is no `builtin.unrealized_conversion_cast`.".into(),
    },
    ..Pass::DEFAULT
};

static CANCEL_CASTS: Pattern = Pattern::new(
    "CancelCasts",
    "Replaces a cast by the value that an earlier cast started from, if that has its type.",
    |rw, op| {
        // One pass adds one cast to a chain.
        const LONGEST_CHAIN: usize = 64;
        let before = |&cast: &Op| {
            let earlier = rw.defining_op(*rw.operands(cast).first()?, &UNREALIZED_CAST)?;
            (rw.results(earlier)[..] == *rw.operands(cast)).then_some(earlier)
        };
        let chain: List<_> = std::iter::successors(Some(op), before).take(LONGEST_CHAIN).collect();
        let types = rw.types(&rw.results(op));
        let first = chain
            .iter()
            .position(|&cast| rw.types(rw.operands(cast)) == types)
            .ok_or("no cast before it starts from its type")?;
        let originals = List::from_slice(rw.operands(chain[first]));
        let terms = [rw.result(op).into(), originals[0].into(), Term::Type(types[0])];
        rw.explain("{} is only {} cast away and back to {}, so its users read that.", &terms);
        rw.replace_op(op, &originals);
        for &cast in &chain[1..=first] {
            if !rw.results(cast).iter().any(|&result| rw.is_used(result)) {
                rw.erase_op(cast);
            }
        }
        Ok(())
    },
);
