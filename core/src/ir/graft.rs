//! Makes one IR the next snapshot of another, though no rewriter led from the one to the other.
//!
//! Two dumps of a log are parsed apart. Once their ops are matched, a graft gives the matched ones one handle, and
//! every view can compare the two as it compares the stages of a compilation.

use super::storage::Slots;
use super::{Block, InsertionPoint, Ir, List, NewOp, Op, Region, Value};
use cranelift_entity::SecondaryMap;
use rustc_hash::{FxHashMap, FxHashSet};

struct Graft<'a> {
    ir: Ir,
    old: &'a Ir,
    new: &'a Ir,
    kept: &'a FxHashMap<Op, Op>,
    /// From the handles of `new` to those of the result.
    blocks: FxHashMap<Block, Block>,
    values: SecondaryMap<Value, Option<Value>>,
    taken_blocks: FxHashSet<Block>,
}

impl Ir {
    /// An IR that reads as `new` does, and its ops in the order of the text. `kept` gives for some ops of `new` the one
    /// here whose handle it takes. That must have as many results and regions, and the two modules must be among them.
    pub fn graft(&self, new: &Ir, kept: &FxHashMap<Op, Op>) -> (Ir, Vec<Op>) {
        let mut ir = self.clone();
        self.preorder(self.module(), |_| true).for_each(|op| ir.retire(op));
        ir.resources = new.resources;
        let (blocks, values, taken_blocks) = Default::default();
        let mut graft = Graft { ir, old: self, new, kept, blocks, values, taken_blocks };
        let originals = new.all_ops();
        let ops: Vec<_> = originals.iter().map(|&op| graft.op(op)).collect();
        // A use may stand above its definition.
        for (&original, &op) in originals.iter().zip(&ops) {
            let operands: List<_> = new.operands(original).iter().filter_map(|&value| graft.values[value]).collect();
            graft.ir.set_operands(op, &operands);
        }
        (graft.ir, ops)
    }
}

impl Graft<'_> {
    /// It has no operands yet.
    fn op(&mut self, original: Op) -> Op {
        let new = self.new;
        let successors: List<_> = new.successors(original).iter().map(|block| self.blocks[block]).collect();
        let op = match self.kept.get(&original) {
            Some(&op) => self.revive(op, original, &successors),
            None => {
                let regions = new.regions(original).iter().map(|_| self.ir.create_region()).collect();
                let description = NewOp { operands: List::new(), regions, successors, ..new.describe(original) };
                self.ir.create_op(description, new.loc(original), new.span(original))
            }
        };
        if original != new.module() {
            new.block_of(original).into_iter().for_each(|it| self.ir.insert(op, InsertionPoint::End(self.blocks[&it])));
        }
        self.identify(&new.results(original), &self.ir.results(op));
        for (&from, to) in new.regions(original).iter().zip(List::from_slice(self.ir.regions(op))) {
            self.region(from, to, self.kept.contains_key(&original));
        }
        op
    }

    fn revive(&mut self, op: Op, original: Op, successors: &[Block]) -> Op {
        let ir = &mut self.ir;
        let like = self.new.ops[original];
        let data = &mut ir.ops[op];
        (data.kind, data.attrs, data.loc, data.span) = (like.kind, like.attrs, like.loc, like.span);
        data.operands = Slots::default();
        data.successors = Slots::new(ir.successor_lists.len(), successors.len());
        data.is_erased = false;
        ir.successor_lists.extend_from_slice(successors);
        successors.iter().for_each(|&block| ir.blocks[block].entrances += 1);
        op
    }

    /// A block keeps the handle of the one at its place if the region has its old shape, and else goes by its ops.
    fn region(&mut self, from: Region, to: Region, is_kept: bool) {
        let (old, new) = (self.old, self.new);
        let by_place: Vec<_> = if is_kept { old.region_blocks(to).collect() } else { Vec::new() };
        self.ir.regions[to].first = None.into();
        self.ir.regions[to].last = None.into();
        let has_same_blocks = by_place.len() == new.region_blocks(from).count();
        for (place, block) in new.region_blocks(from).enumerate() {
            let homes = new.block_ops(block).filter_map(|op| old.block_of(*self.kept.get(&op)?));
            let by_ops = homes.filter(|&home| is_kept && old.region_of(home) == Some(to));
            let at_place = by_place.get(place).copied().filter(|_| place == 0 || has_same_blocks);
            let heir = at_place.into_iter().chain(by_ops).find(|&home| self.taken_blocks.insert(home));
            let heir = heir.unwrap_or_else(|| self.ir.create_block());
            self.ir.blocks[heir].first = None.into();
            self.ir.blocks[heir].last = None.into();
            self.ir.append_block(to, heir);
            let arguments = new.arguments(block);
            if self.ir.arguments(heir).len() != arguments.len() {
                self.ir.create_arguments(heir, &new.types(&arguments), super::Loc::Unknown);
            }
            self.identify(&arguments, &self.ir.arguments(heir));
            self.blocks.insert(block, heir);
        }
    }

    fn identify(&mut self, originals: &[Value], values: &[Value]) {
        for (&original, &value) in originals.iter().zip(values) {
            let like = self.new.values[original];
            let data = &mut self.ir.values[value];
            (data.ty, data.label, data.loc) = (like.ty, like.label, like.loc);
            self.values[original] = Some(value);
        }
    }
}
