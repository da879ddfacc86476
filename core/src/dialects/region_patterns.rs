//! The simplifications that loops and conditionals of all dialects share.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::ir::{Block, Ir, List, NewOp, Op, Value};
use crate::rewrite::{Pattern, Rewriter, Term, require};

pub(super) static FORWARD_INVARIANT_VALUE: Pattern = Pattern::new(
    "ForwardInvariantValue",
    "Replaces a result or a block argument that can only ever be one value from outside its op.",
    |rw, op| {
        let invariants = invariants(rw, op);
        let &(receiver, value) = invariants.first().ok_or("each of its results and arguments may be several values")?;
        rw.explain(
            "Whichever way control takes, {} is {}, so its uses now read that.",
            &[receiver.into(), value.into()],
        );
        invariants.into_iter().for_each(|(receiver, value)| rw.replace_all_uses(receiver, value));
        Ok(())
    },
);

/// The used receivers of the op's region edges that only one outer value flows into, each with that value.
fn invariants(ir: &Ir, op: Op) -> Vec<(Value, Value)> {
    let edges = ir.region_edges(op);
    let receivers: FxHashSet<_> = edges.iter().flat_map(|edge| edge.receivers.iter().copied()).collect();
    let mut onward = FxHashMap::<Value, List<Value>>::default();
    // `None` stands for several values.
    let mut pending: Vec<(Value, Option<Value>)> = Vec::new();
    for (&passed, &receiver) in edges.iter().flat_map(|edge| edge.passed.iter().zip(&edge.receivers)) {
        let is_inner = ir.defining_block(passed).and_then(|block| ir.block_owner(block)) == Some(op);
        match receivers.contains(&passed) {
            true => onward.entry(passed).or_default().push(receiver),
            false => pending.push((receiver, (!is_inner).then_some(passed))),
        }
    }
    let mut known = FxHashMap::default();
    while let Some((receiver, value)) = pending.pop() {
        let joined = known.get(&receiver).map_or(value, |&old| value.filter(|_| old == value));
        if known.insert(receiver, joined) != Some(joined) {
            pending.extend(onward.get(&receiver).into_iter().flatten().map(|&next| (next, joined)));
        }
    }
    ir.owned_values(op).filter(|&it| ir.is_used(it)).filter_map(|it| Some((it, (*known.get(&it)?)?))).collect()
}

pub(super) static DROP_UNUSED_RESULTS: Pattern =
    Pattern::new("DropUnusedResults", "Stops a conditional from yielding what nothing uses.", |rw, op| {
        let results = rw.results(op);
        let kept: List<_> = (0..results.len()).filter(|&k| rw.is_used(results[k])).collect();
        require(kept.len() < results.len(), "all its results are used")?;
        for edge in rw.region_edges(op) {
            rw.set_operands(edge.from, &picked(&edge.passed, &kept));
        }
        rw.explain(
            "Nothing uses {} of this {}, so it yields fewer.",
            &[Term::Count(results.len() - kept.len(), "result"), op.into()],
        );
        let mut new = NewOp { results: rw.types(&picked(&results, &kept)), ..rw.describe(op) };
        new.regions = (0..rw.regions(op).len()).map(|index| rw.take_region(op, index)).collect();
        replace_kept(rw, op, new, &kept);
        Ok(())
    });

pub(crate) fn picked(values: &[Value], kept: &[usize]) -> List<Value> {
    kept.iter().map(|&k| values[k]).collect()
}

/// Replaces an op by one that has only some of its results. The others must be unused.
pub(super) fn replace_kept(rw: &mut Rewriter, op: Op, new: NewOp, kept: &[usize]) {
    let heir = rw.create(new);
    for (old, new) in picked(&rw.results(op), kept).into_iter().zip(rw.results(heir)) {
        rw.note_replacement(old, new);
        rw.replace_all_uses(old, new);
    }
    rw.note_heir(op, heir);
    rw.erase_op(op);
}

/// Gives a block only some of its arguments. The others must be unused by the end of the step.
pub(crate) fn keep_arguments(rw: &mut Rewriter, block: Block, kept: &[usize], origin: Op) {
    let old = picked(&rw.arguments(block), kept);
    for (new, old) in rw.replace_arguments(block, &rw.types(&old), origin).into_iter().zip(old) {
        rw.inherit_name(new, old);
        rw.replace_all_uses(old, new);
    }
}
