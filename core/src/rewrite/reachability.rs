//! Finds the blocks that a rewritten branch has cut off, at a cost in proportion to those blocks and not to the function.
//!
//! In reverse postorder, each reachable block but the entry has a predecessor before it. So a block is alive for as long
//! as it has such a forward entrance from a live block, however many jumps lead back to it.

use super::Rewriter;
use super::simplify::{ERASE_UNREACHABLE_BLOCKS, erase_blocks};
use crate::ir::block_order::{Leading, reverse_postorder};
use crate::ir::{Block, Ir, List, Op, Region};
use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;
use rustc_hash::FxHashMap;

/// It is made when a branch first loses a successor. Merging blocks and losing edges keep it true.
#[derive(Default)]
pub(super) struct Reachability {
    blocks: FxHashMap<Block, Position>,
}

#[derive(Clone, Copy)]
struct Position {
    number: usize,
    /// At most so many of its entrances lead back.
    back_entrances: u32,
}

impl Reachability {
    /// After a step on this terminator, in a region whose blocks could all be reached before.
    pub fn erase_blocks_cut_off_by(&mut self, rw: &mut Rewriter, terminator: Op) {
        let Some(block) = rw.block_of(terminator) else { return };
        let (Some(region), Some(owner)) = (rw.region_of(block), rw.parent(terminator)) else { return };
        let old = List::from_slice(rw.successors(terminator));
        let is_merged = matches!(old[..], [only] if rw.first_op(only).is_none());
        if is_merged {
            return;
        }
        // A new edge may lead back, and has not been counted.
        let has_new_edge = rw.next_blocks(block).iter().any(|next| !old.contains(next));
        match self.cut_off(rw, &old).filter(|_| !has_new_edge) {
            Some(dead) => _ = rw.step(&ERASE_UNREACHABLE_BLOCKS, owner, |rw| erase_blocks(rw, owner, &dead)),
            None => {
                _ = rw.apply(&ERASE_UNREACHABLE_BLOCKS, owner);
                self.number(rw, region);
            }
        }
    }

    fn number(&mut self, ir: &Ir, region: Region) {
        let order =
            ir.entry_block(region).map(|entry| reverse_postorder(ir, entry, Leading::FirstWay)).unwrap_or_default();
        self.blocks
            .extend(order.iter().enumerate().map(|(number, &block)| (block, Position { number, back_entrances: 0 })));
        for (from, &block) in order.iter().enumerate() {
            for next in ir.next_blocks(block) {
                self.blocks.entry(*next).and_modify(|to| to.back_entrances += u32::from(to.number <= from));
            }
        }
    }

    /// The blocks that died as these lost an entrance. `None` if only a search of the whole region can tell.
    fn cut_off(&mut self, ir: &Ir, suspects: &[Block]) -> Option<Vec<Block>> {
        // For each block, its entrances from dead blocks.
        let mut lost = FxHashMap::<Block, u32>::default();
        let mut dead = IndexSet::<Block, FxBuildHasher>::default();
        let mut pending = suspects.to_vec();
        while let Some(block) = pending.pop() {
            let position = *self.blocks.get(&block)?;
            let left = ir.entrances(block) - lost.get(&block).copied().unwrap_or(0);
            if left > position.back_entrances || !dead.insert(block) {
                continue;
            }
            for &next in ir.next_blocks(block) {
                let to = self.blocks.get_mut(&next)?;
                to.back_entrances = to.back_entrances.saturating_sub(u32::from(to.number <= position.number));
                *lost.entry(next).or_default() += 1;
                pending.push(next);
            }
        }
        // A loop with two ways in may still be entered by what counted as a jump back.
        let is_closed = dead.iter().all(|block| lost.get(block).copied().unwrap_or(0) == ir.entrances(*block));
        is_closed.then(|| dead.into_iter().collect())
    }
}
