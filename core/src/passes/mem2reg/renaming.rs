//! Replacing each load by the value that reaches it, and then removing the slot.

use super::placing::Arguments;
use super::reaching::{Access, Definitions, Reaching};
use super::{Graph, Promoter, Slot, SlotStep};
use crate::ir::{InsertionPoint, List, NewOp, Op, Traits, Value};
use crate::rewrite::{Pattern, Rewriter, Term};
use crate::sort::SharedSort;
use std::rc::Rc;

static START_UNDEFINED: Pattern =
    Pattern::of_pass("StartUndefined", "Makes the value that a slot has before anything is stored to it.");

static RENAME_LOAD: Pattern = Pattern::of_pass(
    "RenameLoad",
    "Replaces a load by the definition that reaches it: the closest store or block argument that dominates it.",
);

static REMOVE_SLOT: Pattern =
    Pattern::of_pass("RemoveSlot", "Removes a slot that nothing loads any more, with its stores.");

impl Promoter {
    /// Returns, for each slot, the value that it has before any store, if a load sees that.
    pub(super) fn rename(
        &mut self,
        rw: &mut Rewriter,
        graph: &Graph,
        slots: &[Rc<Slot>],
        arguments: &Arguments,
    ) -> Vec<Option<Value>> {
        let mut loads = Vec::new();
        let mut undefined = Vec::new();
        for (index, slot) in slots.iter().enumerate() {
            let accesses = self.accesses(rw, graph, slot.alloca, slot.held).expect("a slot has only loads and stores");
            let joins: Vec<_> = slot.joins.iter().map(|join| join.block).collect();
            let found = Definitions::new(&graph.frontiers.tree, &accesses, &joins).of_loads(&accesses);
            let is_read_early = found.iter().any(|&(_, reaching)| reaching == Reaching::Undefined);
            undefined.push(is_read_early.then(|| self.start_undefined(rw, slot)).flatten());
            loads.extend(found.into_iter().map(|(load, reaching)| (index, load, reaching)));
        }
        // Down the dominator tree, so that what a store holds has been renamed by the time that a load takes it.
        loads.shared_sort_by_key(|(_, load, _)| (load.number.unwrap_or(usize::MAX), self.positions[load.op]));
        for (index, load, reaching) in loads {
            let slot = &slots[index];
            let value = match reaching {
                Reaching::Undefined => undefined[index],
                Reaching::Store(store) => Some(rw.operand(store, 0)),
                Reaching::Argument(block) => arguments.get(rw, slot, block),
            };
            let value = value.expect("each definition has been made");
            _ = rw.step_making(&RENAME_LOAD, load.op, |rw| self.rename_load(rw, slot, load, reaching, value));
            self.record(rw, &[slot], SlotStep::Rename { load: load.op, reaching, value });
        }
        undefined
    }

    fn start_undefined(&mut self, rw: &mut Rewriter, slot: &Rc<Slot>) -> Option<Value> {
        let start = InsertionPoint::Start(rw.block_of(slot.alloca)?);
        let undefined = rw.step_making(&START_UNDEFINED, slot.alloca, |rw| {
            let undefined = rw.at(start, |rw| rw.value(NewOp::new(slot.promotable.undefined).result(slot.held)));
            let template = "No store reaches some load of {}, so {} stands for what the slot holds at first.";
            rw.explain(template, &[slot.address.into(), undefined.into()]);
            undefined
        });
        self.record(rw, &[slot], SlotStep::Prepare);
        undefined.ok()
    }

    fn rename_load(&mut self, rw: &mut Rewriter, slot: &Slot, load: Access, reaching: Reaching, value: Value) {
        let feeds_branch = self.positions[load.op] == usize::MAX;
        let template = match (reaching, feeds_branch) {
            (Reaching::Undefined, false) => "No store to {} reaches the load of {}, so that gives way to {}.",
            (Reaching::Undefined, true) => "No store to {} reaches the end of {}, so the branch passes {}.",
            (Reaching::Store(_), false) => "The last store to {} reaches the load of {}, so that gives way to {}.",
            (Reaching::Store(_), true) => "The last store to {} reaches the end of {}, so the branch passes {}.",
            (Reaching::Argument(_), false) => "An argument for {} reaches the load of {}, so that gives way to {}.",
            (Reaching::Argument(_), true) => "An argument for {} reaches the end of {}, so the branch passes {}.",
        };
        let place = if feeds_branch { self.names.term(rw, load.block) } else { rw.result(load.op).into() };
        rw.explain(template, &[slot.address.into(), place, value.into()]);
        let operands = List::from_slice(rw.operands(load.op));
        rw.replace_op(load.op, &[value]);
        if feeds_branch {
            erase_own_constants(rw, &operands);
        }
    }

    /// Returns the allocas whose addresses it held.
    pub(super) fn remove(&mut self, rw: &mut Rewriter, slot: &Rc<Slot>, undefined: Option<Value>) -> Vec<Op> {
        let stores: Vec<_> = rw.users(slot.address).collect();
        let held: Vec<_> = stores.iter().flat_map(|&store| rw.operands(store)).copied().chain(undefined).collect();
        _ = rw.step_making(&REMOVE_SLOT, slot.alloca, |rw| {
            let terms = [slot.address.into(), Term::Count(stores.len(), "store")];
            rw.explain("No load of {} is left, so it goes, with its {}.", &terms);
            stores.iter().chain([&slot.alloca]).for_each(|&op| rw.erase_op(op));
            erase_own_constants(rw, &held);
        });
        self.record(rw, &[slot], SlotStep::Remove);
        let makers = held.into_iter().filter_map(|value| rw.producer(value));
        makers.filter(|&maker| rw.is_live(maker) && rw.interfaces(maker).promotable.is_some()).collect()
    }
}

/// Those of the values that this pass has made, and that nothing needs after all.
fn erase_own_constants(rw: &mut Rewriter, values: &[Value]) {
    for &value in values {
        if let Some(op) = rw.producer(value).filter(|&op| rw.is_from_this_pass(op) && rw.has(op, Traits::CONSTANT))
            && rw.is_live(op)
            && !rw.is_used(value)
        {
            rw.erase_op(op);
        }
    }
}
