//! Giving blocks their arguments.

use super::{Graph, Join, Promoter, Slot, SlotStep};
use crate::dialects::cf::edges;
use crate::ir::{Block, InsertionPoint, Ir, List, Op, Value};
use crate::rewrite::{Pattern, Rewriter, Term};
use rustc_hash::FxHashMap;
use std::rc::Rc;

static PLACE_ARGUMENT: Pattern = Pattern::of_pass(
    "PlaceArgument",
    "Gives a block an argument for a slot, where different values of it meet: in the dominance frontier of a block \
     that defines it.",
);

/// Each step writes the arguments of a block and its branches anew. So a block that gets more than these gets them all
/// at once.
const MOST_STEPS_A_BLOCK: usize = 16;

/// For a slot's alloca and a block, which of the block's arguments stands for the slot. A block's arguments get new
/// handles whenever it gains one.
#[derive(Default)]
pub(super) struct Arguments(FxHashMap<(Op, Block), usize>);

impl Arguments {
    pub fn get(&self, ir: &Ir, slot: &Slot, block: Block) -> Option<Value> {
        Some(ir.argument(block, *self.0.get(&(slot.alloca, block))?))
    }
}

impl Promoter {
    pub(super) fn place_arguments(&mut self, rw: &mut Rewriter, graph: &Graph, slots: &[Rc<Slot>]) -> Arguments {
        let mut wanted = FxHashMap::<Block, Vec<&Rc<Slot>>>::default();
        for slot in slots {
            slot.joins.iter().for_each(|join| wanted.entry(join.block).or_default().push(slot));
        }
        let mut arguments = Arguments::default();
        for slot in slots {
            for &join in &slot.joins {
                if !arguments.0.contains_key(&(slot.alloca, join.block)) {
                    let all = &wanted[&join.block];
                    let now = if all.len() > MOST_STEPS_A_BLOCK { &all[..] } else { &[slot] };
                    _ = rw.step_making(&PLACE_ARGUMENT, slot.alloca, |rw| {
                        self.place(rw, graph, now, join, &mut arguments)
                    });
                    self.record(rw, now, SlotStep::Place(join.block));
                }
            }
        }
        arguments
    }

    fn place(&mut self, rw: &mut Rewriter, graph: &Graph, slots: &[&Rc<Slot>], join: Join, arguments: &mut Arguments) {
        let types: List<_> = slots.iter().map(|slot| slot.held).collect();
        let first = rw.append_arguments(join.block, &types, slots[0].alloca);
        for (slot, index) in slots.iter().zip(first..) {
            rw.name_as_copy(rw.argument(join.block, index), slot.address);
            arguments.0.insert((slot.alloca, join.block), index);
        }
        for &predecessor in &graph.predecessors[&join.block] {
            let Some(branch) = rw.last_op(predecessor) else { continue };
            rw.set_insertion_point(InsertionPoint::Before(branch));
            let load = |slot: &&Rc<Slot>| {
                rw.set_origin(slot.alloca);
                (slot.promotable.load)(rw, slot.address, slot.held)
            };
            let loaded: List<_> = slots.iter().map(load).collect();
            edges::pass_more(rw, branch, join.block, &loaded);
        }
        let slot = slots[0];
        let [block, cause] = [join.block, join.frontier_of].map(|block| self.names.term(rw, block));
        let (template, gained) = match slots.len() {
            1 => (
                "{} is in the frontier of {}, where {} gets a new value, so it takes the argument {}, for which each \
                 branch to it loads the slot for now.",
                rw.argument(join.block, first).into(),
            ),
            count => (
                "{} is in the frontier of {}, where {} gets a new value, and other slots meet there too, so it takes {}.",
                Term::Count(count, "argument"),
            ),
        };
        rw.explain(template, &[block, cause, slot.address.into(), gained]);
    }
}
