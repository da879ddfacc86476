//! Liveness: a value is live at a point if some path leads from there to a use of it, without passing its definition.
//!
//! Paths lead into an op's regions and out again, and round them if it is a loop. A block's own arguments are defined
//! at its start, so they are not live into it; what a branch passes for them is used by the branch.

use super::{Analysis, Finding, Point, Solver, ValueSet};
use crate::ir::block_order::{Leading, predecessors, reverse_postorder};
use crate::ir::dominance::unreachable_blocks;
use crate::ir::{Block, Ir, List, Op, Traits, Value};
use cranelift_entity::SecondaryMap;
use rustc_hash::FxHashMap;

pub(crate) struct Liveness<'a> {
    ir: &'a Ir,
    pub live_in: SecondaryMap<Block, ValueSet>,
    pub live_out: SecondaryMap<Block, ValueSet>,
    /// For an op with regions: what is live after it, but for its results.
    live_past: FxHashMap<Op, ValueSet>,
    predecessors: FxHashMap<Block, List<Block>>,
}

/// Whether a value is live just above an op, and just below it. For an op with regions, that is below them all.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct LiveAt {
    pub op: Op,
    pub before: bool,
    pub after: bool,
}

impl Analysis for Liveness<'_> {
    /// Facts flow backward, so in postorder most blocks find their successors done.
    fn start(&mut self, roots: &[Op], solver: &mut Solver) {
        let ir = self.ir;
        let has_values = |op| !ir.has(op, Traits::SYMBOL_TABLE) || ir.children(op).any(|it| !ir.results(it).is_empty());
        for op in roots.iter().flat_map(|&root| ir.payload(root)).filter(|&op| has_values(op)) {
            for &region in ir.regions(op) {
                let Some(entry) = ir.entry_block(region) else { continue };
                let postorder = reverse_postorder(ir, entry, Leading::FirstWay).into_iter().rev();
                postorder.chain(unreachable_blocks(ir, region)).for_each(|block| solver.enqueue(Point::Block(block)));
            }
        }
    }

    fn visit(&mut self, point: Point, solver: &mut Solver) {
        let ir = self.ir;
        let Point::Block(block) = point else { return };
        let mut live = self.needed_after(block);
        let gained = live.without(&self.live_out[block]);
        if !gained.is_empty() {
            self.live_out[block] = live.clone();
            solver.report(Finding::LiveOut(gained));
        }
        for op in backward(ir, block) {
            ir.results(op).into_iter().for_each(|result| live.remove(result));
            if is_open(ir, op) {
                if *self.live_past.entry(op).or_default() != live {
                    self.live_past.insert(op, live.clone());
                    enqueue_exits(ir, op, solver);
                }
                entries(ir, op).for_each(|entry| live.add_all(&self.live_in[entry]));
            }
            ir.operands(op).iter().for_each(|&operand| live.insert(operand));
        }
        ir.arguments(block).into_iter().for_each(|argument| live.remove(argument));
        let gained = live.without(&self.live_in[block]);
        if !gained.is_empty() {
            self.live_in[block] = live;
            solver.report(Finding::LiveIn(gained));
            self.enqueue_all_that_lead_to(block, solver);
        }
    }
}

impl<'a> Liveness<'a> {
    /// Nothing is live yet.
    pub fn new(ir: &'a Ir) -> Self {
        let (live_in, live_out, live_past) = Default::default();
        let regions = ir.preorder(ir.module(), |_| true).flat_map(|op| ir.regions(op));
        let predecessors = regions.flat_map(|&region| predecessors(ir, region)).collect();
        Liveness { ir, live_in, live_out, live_past, predecessors }
    }

    /// The ops beside which the value is known to be live, in the order of the text.
    pub fn live_range(&self, value: Value) -> Vec<LiveAt> {
        let ir = self.ir;
        let Some(scope) = ir.defining_block(value).and_then(|home| ir.block_owner(home)) else { return Vec::new() };
        let ops = ir.walk(scope);
        let mut found = FxHashMap::default();
        for block in ops.iter().flat_map(|&op| ir.blocks_in(op)) {
            let mut after = self.live_out[block].contains(value);
            for op in backward(ir, block) {
                let is_used = ir.operands(op).contains(&value)
                    || entries(ir, op).any(|entry| self.live_in[entry].contains(value));
                let before = is_used || after && ir.producer(value) != Some(op);
                if before || after {
                    found.insert(op, LiveAt { op, before, after });
                }
                after = before;
            }
        }
        ops.iter().filter_map(|op| found.get(op).copied()).collect()
    }

    /// All that is live into wherever control may go next.
    fn needed_after(&self, block: Block) -> ValueSet {
        let ir = self.ir;
        let mut live = ValueSet::default();
        ir.next_blocks(block).iter().for_each(|&next| live.add_all(&self.live_in[next]));
        if let Some(owner) = ir.block_owner(block).filter(|&owner| is_open(ir, owner) && is_exit(ir, block)) {
            self.live_past.get(&owner).into_iter().for_each(|past| live.add_all(past));
            if may_repeat(ir, owner) {
                entries(ir, owner).for_each(|entry| live.add_all(&self.live_in[entry]));
            }
        }
        live
    }

    fn enqueue_all_that_lead_to(&self, block: Block, solver: &mut Solver) {
        let ir = self.ir;
        self.predecessors.get(&block).into_iter().flatten().for_each(|&earlier| solver.enqueue(Point::Block(earlier)));
        let is_entry = ir.region_of(block).and_then(|region| ir.entry_block(region)) == Some(block);
        if let Some(owner) = ir.block_owner(block).filter(|&owner| is_entry && is_open(ir, owner)) {
            ir.block_of(owner).into_iter().for_each(|around| solver.enqueue(Point::Block(around)));
            if may_repeat(ir, owner) {
                enqueue_exits(ir, owner, solver);
            }
        }
    }
}

fn backward(ir: &Ir, block: Block) -> impl Iterator<Item = Op> {
    std::iter::successors(ir.last_op(block), |&op| ir.previous_op(op))
}

fn entries(ir: &Ir, op: Op) -> impl Iterator<Item = Block> {
    ir.regions(op).iter().filter_map(|&region| ir.entry_block(region))
}

fn enqueue_exits(ir: &Ir, op: Op, solver: &mut Solver) {
    ir.blocks_in(op).filter(|&block| is_exit(ir, block)).for_each(|exit| solver.enqueue(Point::Block(exit)));
}

fn is_exit(ir: &Ir, block: Block) -> bool {
    ir.next_blocks(block).is_empty()
}

/// Whether it has regions in which the values around it can be used.
fn is_open(ir: &Ir, op: Op) -> bool {
    !ir.regions(op).is_empty() && !ir.has(op, Traits::ISOLATED)
}

/// An op that does not say how it runs its regions may run them any number of times.
fn may_repeat(ir: &Ir, op: Op) -> bool {
    ir.is_loop(op) || ir.interfaces(op).region_branch.is_none()
}
