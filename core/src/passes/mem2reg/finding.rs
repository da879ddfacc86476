//! Finding the slots, and the blocks at which each needs an argument.

use super::reaching::{Access, Definitions, Reaching};
use super::{Graph, Join, Promoter, Slot, SlotStep, escapes};
use crate::diagnostic::Diagnostic;
use crate::ir::{Block, Ir, Op, SlotEffect, Type};
use crate::rewrite::{Event, Pattern, Rewriter, Sentence, Term};
use crate::sort::SharedSort;
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::VecDeque;
use std::rc::Rc;

static FIND_SLOT: Pattern = Pattern::of_analysis(
    "FindSlot",
    "Finds a variable on the stack whose address goes only to loads and stores, so that nothing else can touch it.",
);

static SIMPLIFY_ACCESS: Pattern =
    Pattern::of_pass("SimplifyAccess", "Leaves only loads and stores of just the type that a slot holds.");

impl Promoter {
    pub(super) fn find_slots(
        &mut self,
        rw: &mut Rewriter,
        graph: &mut Graph,
        allocas: &[Op],
    ) -> Result<Vec<Rc<Slot>>, Diagnostic> {
        let mut slots = Vec::new();
        let mut loads_to_come = 0;
        for &alloca in allocas {
            let Ok(Some(slot)) = self.examine(rw, graph, alloca) else { continue };
            loads_to_come += slot.joins.iter().map(|join| graph.predecessors[&join.block].len()).sum::<usize>();
            rw.check_growth(alloca, loads_to_come)?;
            let slot = Rc::new(slot);
            if rw.is_observed() {
                let template = "Only loads and stores use {}, so it is a slot for one {}, with stores in {}.";
                let terms = [slot.address.into(), Term::Type(slot.held), Term::Count(slot.storing.len(), "block")];
                rw.note(&FIND_SLOT, alloca, Sentence::new(template, &terms));
                self.record(rw, &[&slot], SlotStep::Find);
            }
            self.simplify_accesses(rw, &slot);
            slots.push(slot);
        }
        Ok(slots)
    }

    /// `None` for an op that is unused, which MLIR leaves too.
    pub(super) fn examine(&self, ir: &Ir, graph: &mut Graph, alloca: Op) -> Result<Option<Slot>, Diagnostic> {
        let address = ir.result(alloca);
        let Some(promotable) = ir.interfaces(alloca).promotable.filter(|_| ir.is_used(address)) else {
            return Ok(None);
        };
        let held =
            (promotable.held_type)(ir, alloca).map_err(|why| escapes::remark(ir, alloca, alloca, "is no slot", why))?;
        let accesses = self.accesses(ir, graph, alloca, held)?;
        let stores = accesses.iter().filter(|access| matches!(access.defines, Some(Reaching::Store(_))));
        let mut storing: Vec<_> = stores.map(|store| store.block).collect();
        storing.dedup();
        // A slot that each block writes before it reads is common, and its frontier may be large.
        let is_local = accesses.chunk_by(|a, b| a.block == b.block).all(|in_block| in_block[0].defines.is_some());
        let mut pruned = if is_local { Vec::new() } else { graph.frontiers.iterated(&storing) };
        let joins = needed_joins(graph, &accesses, &pruned);
        let needed: FxHashSet<_> = joins.iter().map(|join| join.block).collect();
        pruned.retain(|block| !needed.contains(block));
        for &predecessor in joins.iter().flat_map(|join| &graph.predecessors[&join.block]) {
            escapes::check_branch(ir, alloca, held, predecessor)?;
        }
        Ok(Some(Slot { alloca, address, held, storing, joins, pruned, promotable }))
    }

    /// The alloca and its loads and stores, block by block, dominators first.
    pub(super) fn accesses(&self, ir: &Ir, graph: &Graph, alloca: Op, held: Type) -> Result<Vec<Access>, Diagnostic> {
        let mut users: Vec<_> = ir.users(ir.result(alloca)).collect();
        users.shared_sort_by_key(|&user| self.positions[user]);
        let mut accesses = Vec::new();
        for op in std::iter::once(alloca).chain(users) {
            let defines = match (op != alloca).then(|| escapes::access(ir, alloca, held, op)).transpose()? {
                // In a loop, it makes a new slot each time.
                None => Some(Reaching::Undefined),
                Some(access) => match access.effect {
                    SlotEffect::Load => None,
                    SlotEffect::Store => Some(Reaching::Store(op)),
                    SlotEffect::None => continue,
                },
            };
            let number = |block| graph.frontiers.tree.number(block);
            accesses.extend(ir.block_of(op).map(|block| Access { op, block, number: number(block), defines }));
        }
        accesses.shared_sort_by_key(|access| (access.number, access.block));
        Ok(accesses)
    }

    fn simplify_accesses(&mut self, rw: &mut Rewriter, slot: &Rc<Slot>) {
        let mut users: Vec<_> = rw.users(slot.address).collect();
        users.reverse();
        for user in users {
            let Some(simplify) = escapes::access(rw, slot.alloca, slot.held, user).ok().and_then(|it| it.simplify)
            else {
                continue;
            };
            _ = rw.step_making(&SIMPLIFY_ACCESS, user, |rw| simplify(rw, user, slot.address, slot.held));
            self.record(rw, &[slot], SlotStep::Prepare);
            for event in rw.events() {
                if let Event::Created { op, .. } = *event {
                    self.positions[op] = self.positions[user];
                }
            }
        }
    }
}

/// Of the iterated frontier, the blocks whose argument a load would see, if only by way of other arguments.
///
/// Asking where the slot is live would tell the same, but would walk every block in between, for every slot.
fn needed_joins(graph: &Graph, accesses: &[Access], frontier: &[Block]) -> Vec<Join> {
    let tree = &graph.frontiers.tree;
    let definitions = Definitions::new(tree, accesses, frontier);
    let mut pending: Vec<_> = definitions.of_loads(accesses).into_iter().map(|(_, reaching)| reaching).collect();
    let mut seen = FxHashSet::default();
    let mut needed = Vec::new();
    let mut causes = Vec::new();
    while let Some(reaching) = pending.pop() {
        let Reaching::Argument(block) = reaching else { continue };
        if !seen.insert(block) {
            continue;
        }
        let from_above = tree.parent(block).and_then(|parent| definitions.at_end(parent)).map(|(home, _)| home);
        for (home, reaching) in graph.predecessors[&block].iter().filter_map(|&it| definitions.at_end(it)) {
            pending.push(reaching);
            // This block dominates a predecessor, and is not above the join.
            if Some(home) != from_above && reaching != Reaching::Argument(block) {
                causes.push((reaching, Join { block, frontier_of: home }));
            }
        }
        needed.push(block);
    }
    causes.shared_sort_by_key(|(_, join)| tree.number(join.block));
    needed.shared_sort_by_key(|&block| tree.number(block));
    in_order_of_cause(&causes, &needed)
}

/// An argument that another calls for comes after that one, so that each step rests only on those before it.
fn in_order_of_cause(causes: &[(Reaching, Join)], needed: &[Block]) -> Vec<Join> {
    let mut ready = VecDeque::new();
    let mut waiting = FxHashMap::<Block, Vec<Join>>::default();
    for &(definition, join) in causes {
        match definition {
            Reaching::Argument(block) => waiting.entry(block).or_default().push(join),
            _ => ready.push_back(join),
        }
    }
    let mut uncaused = needed.iter().map(|&block| Join { block, frontier_of: block });
    let mut placed = FxHashSet::default();
    let mut joins = Vec::new();
    while let Some(join) = ready.pop_front().or_else(|| uncaused.next()) {
        if placed.insert(join.block) {
            joins.push(join);
            ready.extend(waiting.remove(&join.block).unwrap_or_default());
        }
    }
    joins
}
