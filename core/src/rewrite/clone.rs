//! Copying ops, for inlining and for loop transformations. Each copy stems from its original.

use super::Rewriter;
use crate::ir::{Block, InsertionPoint, Ir, Label, List, Loc, Op, Value};
use rustc_hash::FxHashMap;

impl Rewriter<'_> {
    /// Copies an op and all that is inside it. `copies` maps old values to new ones, and gains those defined here.
    pub fn clone_op(
        &mut self,
        op: Op,
        copies: &mut FxHashMap<Value, Value>,
        relocate: &impl Fn(&Ir, Loc) -> Loc,
    ) -> Op {
        let mut blocks = FxHashMap::default();
        let mut cloned = Vec::new();
        let copy = self.clone_structure(op, copies, &mut blocks, &mut cloned, relocate);
        // In a region with several blocks, a use may stand above its definition; so operands come last.
        for inner in cloned {
            let operands: List<_> = self.operands(inner).iter().map(|old| *copies.get(old).unwrap_or(old)).collect();
            self.ir.set_operands(inner, &operands);
        }
        copy
    }

    fn clone_structure(
        &mut self,
        op: Op,
        copies: &mut FxHashMap<Value, Value>,
        blocks: &mut FxHashMap<Block, Block>,
        cloned: &mut Vec<Op>,
        relocate: &impl Fn(&Ir, Loc) -> Loc,
    ) -> Op {
        let mut new = self.describe(op);
        let loc = relocate(self, self.loc(op));
        new.successors.iter_mut().for_each(|block| *block = *blocks.get(block).unwrap_or(block));
        for region in List::from_slice(self.regions(op)) {
            let region_copy = self.ir.create_region();
            new.regions.push(region_copy);
            for block in self.region_blocks(region).collect::<List<_>>() {
                let block_copy = self.ir.create_block();
                self.ir.create_arguments(block_copy, &self.ir.types(&self.ir.arguments(block)), loc);
                self.ir.append_block(region_copy, block_copy);
                blocks.insert(block, block_copy);
            }
        }
        let copy = self.create_from(op, loc, new);
        cloned.push(copy);
        for (old, new) in self.owned_values(op).zip(self.owned_values(copy)).collect::<List<_>>() {
            copies.insert(old, new);
            let label = match self.source_name(old) {
                Some(name) if self.producer(old).is_none() => Label::Named(name),
                name => name.map_or(Label::None, Label::CopyOf),
            };
            self.ir.set_label(new, label);
        }
        for block in self.blocks_in(op).collect::<List<_>>() {
            for inner in self.block_ops(block).collect::<Vec<_>>() {
                self.at(InsertionPoint::End(blocks[&block]), |rw| {
                    rw.clone_structure(inner, copies, blocks, cloned, relocate)
                });
            }
        }
        copy
    }
}
