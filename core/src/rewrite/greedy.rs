//! The greedy driver: simplifies ops until nothing changes. It visits them in MLIR's order, which the output shows.

use super::reachability::Reachability;
use super::simplify::{
    self, ERASE_DEAD_OP, ERASE_UNREACHABLE_BLOCKS, FOLD, HOIST_CONSTANT, MERGE_CONSTANT, MOVE_CONSTANT_RIGHT,
};
use super::{Event, Pattern, Rewriter};
use crate::ir::dominance::dominators_first;
use crate::ir::{Ir, Op, OpInfo, Traits, Value};
use cranelift_entity::SecondaryMap;
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::hash_map::Entry;
use std::convert::Infallible;

/// What canonicalization tries on an op, in order: erasing it, folding it, then its own patterns.
pub(crate) fn patterns_for(def: &OpInfo) -> impl Iterator<Item = &Pattern> {
    general_patterns(def).chain(def.patterns.iter().filter(|pattern| !pattern.is_fold))
}

/// What the driver tries first, whichever patterns it is given.
pub(crate) fn general_patterns(def: &OpInfo) -> impl Iterator<Item = &Pattern> {
    let folds = def.patterns.iter().filter(|pattern| pattern.is_fold).chain(def.fold.map(|_| &FOLD));
    let order = def.traits.contains(Traits::COMMUTATIVE).then_some(&MOVE_CONSTANT_RIGHT);
    std::iter::once(&ERASE_DEAD_OP).chain(folds).chain(order)
}

/// Canonicalizes what is inside an isolated op, such as a function, apart from other isolated ops.
pub(crate) fn simplify(rw: &mut Rewriter, scope: Op, max_rounds: usize) {
    let context = rw.context();
    let Ok(()) = drive::<Infallible>(rw, scope, max_rounds, |rw, op| {
        Ok(patterns_for(context.registry.info(rw.kind(op)))
            .any(|pattern| pattern.might_apply(rw, op) && rw.apply(pattern, op).is_ok()))
    });
}

/// As [`simplify`], with the general patterns and at most one more for each op.
pub(crate) fn simplify_with(
    rw: &mut Rewriter,
    scope: Op,
    max_rounds: usize,
    pattern_for: fn(&Ir, Op) -> Option<&'static Pattern>,
) {
    let context = rw.context();
    let Ok(()) = drive::<Infallible>(rw, scope, max_rounds, |rw, op| {
        let mut patterns = general_patterns(context.registry.info(rw.kind(op))).chain(pattern_for(rw, op));
        Ok(patterns.any(|pattern| pattern.might_apply(rw, op) && rw.apply(pattern, op).is_ok()))
    });
}

/// As [`simplify`], where `rewrite` takes at most one step on each op that it is offered, and tells whether it did.
pub(crate) fn drive<E>(
    rw: &mut Rewriter,
    scope: Op,
    max_rounds: usize,
    mut rewrite: impl FnMut(&mut Rewriter, Op) -> Result<bool, E>,
) -> Result<(), E> {
    let mut worklist = Worklist { scope, stack: Vec::new(), members: std::mem::take(&mut rw.no_ops) };
    for _ in 0..max_rounds {
        let mut ops = Vec::new();
        let mut branching = Vec::new();
        for op in rw.preorder(scope, |op| op == scope || !rw.is_scope(op)).skip(1) {
            ops.push(op);
            if !rw.successors(op).is_empty() || rw.has(op, Traits::RETURN) {
                branching.extend(rw.parent(op));
            }
        }
        gather_constants(rw, &ops, &mut worklist);
        worklist.put_dominators_first(rw);
        worklist.stack.reverse();
        let steps_before = rw.step_count();
        erase_unreachable_blocks(rw, &branching);
        let mut reachability = Reachability::default();
        while let Some(op) = worklist.pop(rw) {
            if rewrite(rw, op)? {
                worklist.add_affected(rw);
                // A fork may have lost a way. An unreachable block may define a value in terms of itself, which no
                // pattern is ready for.
                if !rw.successors(op).is_empty() {
                    reachability.erase_blocks_cut_off_by(rw, op);
                }
            }
        }
        if rw.step_count() == steps_before {
            break;
        }
    }
    rw.no_ops = worklist.members;
    Ok(())
}

fn erase_unreachable_blocks(rw: &mut Rewriter, owners: &[Op]) {
    let mut seen = FxHashSet::default();
    for &owner in owners.iter().filter(|&&owner| seen.insert(owner)) {
        if rw.is_live(owner) {
            _ = rw.apply(&ERASE_UNREACHABLE_BLOCKS, owner);
        }
    }
}

/// Fills the worklist, and meanwhile leaves one constant of each value, at the start of the scope.
fn gather_constants(rw: &mut Rewriter, ops: &[Op], worklist: &mut Worklist) {
    let mut known = FxHashMap::default();
    for &op in ops {
        if rw.has(op, Traits::CONSTANT) {
            match known.entry((
                rw.kind(op),
                rw.attr_dictionary(op),
                rw.result_type(op),
                simplify::constant_home(rw, op),
            )) {
                Entry::Occupied(first) => {
                    _ = rw.step(&MERGE_CONSTANT, op, |rw| simplify::merge_constant(rw, op, *first.get()));
                    worklist.add_affected(rw);
                    continue;
                }
                Entry::Vacant(slot) => {
                    slot.insert(op);
                    _ = rw.apply(&HOIST_CONSTANT, op);
                }
            }
        }
        worklist.add(rw, op);
    }
}

struct Worklist {
    scope: Op,
    stack: Vec<Op>,
    members: SecondaryMap<Op, bool>,
}

impl Worklist {
    /// A change inside an op may simplify that op too, so it is added with its ancestors.
    fn add(&mut self, ir: &Ir, op: Op) {
        for op in std::iter::once(op).chain(ir.ancestors(op)).take_while(|&op| op != self.scope) {
            if !std::mem::replace(&mut self.members[op], true) {
                self.stack.push(op);
            }
        }
    }

    /// A chain of blocks is then merged from its head, and no op is moved twice. Most text is in that order already.
    fn put_dominators_first(&mut self, ir: &Ir) {
        let Some(&region) = ir.regions(self.scope).first().filter(|&&region| ir.region_blocks(region).nth(1).is_some())
        else {
            return;
        };
        let order = dominators_first(ir, region);
        if order.iter().copied().eq(ir.region_blocks(region)) {
            return;
        }
        let ops = order.into_iter().flat_map(|block| ir.block_ops(block)).flat_map(|op| ir.preorder(op, |_| true));
        self.stack = ops.filter(|&op| self.members[op]).collect();
    }

    fn pop(&mut self, ir: &Ir) -> Option<Op> {
        std::iter::from_fn(|| self.stack.pop()).find(|&op| std::mem::take(&mut self.members[op]) && ir.is_live(op))
    }

    /// Adds the ops that the last step may have given something to do.
    fn add_affected(&mut self, rw: &Rewriter) {
        for &event in rw.events() {
            match event {
                Event::Created { op, .. } | Event::Modified(op) | Event::Moved(op) => self.add(rw, op),
                Event::Erased(op) => {
                    let orphans = rw.operands(op).iter().filter(|&&operand| has_at_most_one_user(rw, operand));
                    orphans.filter_map(|&operand| rw.producer(operand)).for_each(|producer| self.add(rw, producer));
                }
                Event::AlsoFrom(_) | Event::Succeeded { .. } | Event::Replaced { .. } | Event::Merged { .. } => {}
            }
        }
    }
}

fn has_at_most_one_user(ir: &Ir, value: Value) -> bool {
    let mut users = ir.users(value);
    users.next().is_none_or(|first| users.all(|user| user == first))
}
