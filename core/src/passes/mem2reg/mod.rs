//! `mem2reg`: turns variables in memory into values, after Cytron, Ferrante, Rosen, Wegman and Zadeck.
//!
//! It finds the slots, places block arguments where their values meet, renames each load to the value that reaches it,
//! and removes the slots. The stores stay until then, and each new argument is at first passed a load. So at every step
//! memory still holds the truth, and the program does what it did.

mod escapes;
mod finding;
mod placing;
mod reaching;
mod renaming;

use super::facts::Record;
use crate::diagnostic::Diagnostic;
use crate::ir::block_order::predecessors;
use crate::ir::frontier::Frontiers;
use crate::ir::{Block, Ir, List, Op, Promotable, Region, Type, Value};
use crate::rewrite::{BlockNames, OptionKind, Pass, PassOption, Rewriter};
use crate::sort::SharedSort;
use cranelift_entity::SecondaryMap;
pub(crate) use reaching::Reaching;
use rustc_hash::FxHashMap;
use std::rc::Rc;

pub(super) static PASS: Pass = Pass {
    name: "mem2reg",
    group: "Dataflow",
    summary: "Turns stack slots that are only loaded and stored into values, with block arguments where paths join.",
    options: &[PassOption {
        name: "region-simplify",
        summary: "It has no effect, as in MLIR 22.",
        kind: OptionKind::Flag,
        default: "true",
        least: 0,
    }],
    run: |rw, _| run(rw),
    why_idle: |_| "There is no `memref.alloca` or `llvm.alloca` in use.".into(),
    ..Pass::DEFAULT
};

/// A variable on the stack that is only ever read and written whole, and only in the region where it is made.
pub(crate) struct Slot {
    pub alloca: Op,
    pub address: Value,
    pub held: Type,
    /// The blocks that store to it, dominators first.
    pub storing: Vec<Block>,
    /// The blocks that get an argument for it.
    pub joins: Vec<Join>,
    /// The rest of the iterated frontier, where no load would see an argument.
    pub pruned: Vec<Block>,
    promotable: &'static Promotable,
}

#[derive(Clone, Copy)]
pub(crate) struct Join {
    pub block: Block,
    /// A block in whose frontier it is, and which stores to the slot or is a join itself.
    pub frontier_of: Block,
}

/// What a step does for a slot.
#[derive(Clone, Copy)]
pub(crate) enum SlotStep {
    Find,
    /// It makes an access plain, or makes the value that the slot has before any store.
    Prepare,
    Place(Block),
    /// The load gives way to the value.
    #[cfg_attr(not(test), expect(dead_code, reason = "a test holds each step to the textbook's rule"))]
    Rename {
        load: Op,
        reaching: Reaching,
        value: Value,
    },
    Remove,
}

fn run(rw: &mut Rewriter) -> Result<(), Diagnostic> {
    let ops = rw.targets();
    let allocas: Vec<_> = ops.iter().copied().filter(|&op| rw.interfaces(op).promotable.is_some()).collect();
    let mut promoter = Promoter::new(&ops);
    let mut graphs = FxHashMap::default();
    let mut candidates = allocas.clone();
    // A slot whose address was kept in another may be free once that one is gone.
    while !candidates.is_empty() {
        // Outer regions come first, as inner ones may store their values.
        candidates.shared_sort_by_key(|&op| {
            (rw.parent(op).map(|parent| promoter.positions[parent]), region_around(rw, op), promoter.positions[op])
        });
        candidates.dedup();
        candidates.retain(|&alloca| rw.is_live(alloca));
        let groups: Vec<_> = candidates.chunk_by(|&a, &b| region_around(rw, a) == region_around(rw, b)).collect();
        let mut freed = Vec::new();
        for group in groups {
            if let Some(graph) = graph_around(rw, &mut graphs, group[0]) {
                let slots = promoter.find_slots(rw, graph, group)?;
                let arguments = promoter.place_arguments(rw, graph, &slots);
                let undefined = promoter.rename(rw, graph, &slots, &arguments);
                for (slot, undefined) in slots.iter().zip(undefined) {
                    freed.extend(promoter.remove(rw, slot, undefined));
                }
            }
        }
        candidates = freed;
    }
    for alloca in allocas {
        if rw.is_live(alloca)
            && let Some(graph) = graph_around(rw, &mut graphs, alloca)
            && let Err(remark) = promoter.examine(rw, graph, alloca)
        {
            rw.report(remark, None);
        }
    }
    Ok(())
}

/// The control flow of one region. The pass adds no block and no edge, so it stays true.
struct Graph {
    frontiers: Frontiers,
    predecessors: FxHashMap<Block, List<Block>>,
}

fn region_around(ir: &Ir, op: Op) -> Option<Region> {
    ir.region_of(ir.block_of(op)?)
}

fn graph_around<'a>(ir: &Ir, graphs: &'a mut FxHashMap<Region, Graph>, op: Op) -> Option<&'a mut Graph> {
    let region = region_around(ir, op)?;
    let entry = ir.entry_block(region)?;
    let graph = || Graph { frontiers: Frontiers::new(ir, entry), predecessors: predecessors(ir, region) };
    Some(graphs.entry(region).or_insert_with(graph))
}

struct Promoter {
    /// The order of the ops in a block. The loads that feed branches come last.
    positions: SecondaryMap<Op, usize>,
    names: BlockNames,
    has_recorded: bool,
}

impl Promoter {
    fn new(ops: &[Op]) -> Promoter {
        let mut positions = SecondaryMap::with_default(usize::MAX);
        ops.iter().enumerate().for_each(|(position, &op)| positions[op] = position);
        Promoter { positions, names: BlockNames::default(), has_recorded: false }
    }

    /// Says what the step that has just ended did.
    fn record(&mut self, rw: &mut Rewriter, slots: &[&Rc<Slot>], step: SlotStep) {
        if rw.is_observed() {
            let is_first = !std::mem::replace(&mut self.has_recorded, true);
            rw.attach(Rc::new(Record::Slot { slots: slots.iter().copied().cloned().collect(), step, is_first }));
        }
    }
}
