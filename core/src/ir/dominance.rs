//! Dominance: block A dominates block B if every path from the entry to B passes through A.

use super::block_order::{Leading, reverse_postorder};
use super::dominator_tree::immediate_dominators;
use crate::ir::{Block, Ir, List, Op, Region};
use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;
use rustc_hash::{FxHashMap, FxHashSet};

#[derive(Clone, Copy)]
pub(crate) enum Visit {
    Enter(Op),
    /// After the op's regions.
    Leave(Op),
    EnterBlock {
        block: Block,
        is_reachable: bool,
    },
    /// After the block's ops, and after all blocks that it dominates.
    LeaveBlock(Block),
}

/// Visits `root` so that whatever dominates an op has been entered, and its block not yet left, when the op is entered.
pub(crate) fn dominance_order(ir: &Ir, root: Op) -> impl Iterator<Item = Visit> {
    let mut pending = vec![Visit::Enter(root)];
    let mut dominated = FxHashMap::<Block, List<Block>>::default();
    std::iter::from_fn(move || {
        let visit = pending.pop()?;
        match visit {
            Visit::Enter(op) => {
                pending.push(Visit::Leave(op));
                for &region in ir.regions(op).iter().rev() {
                    let Some(entry) = ir.entry_block(region) else { continue };
                    if ir.region_blocks(region).nth(1).is_some() {
                        let order = reverse_postorder(ir, entry, Leading::LastWay);
                        let dominators = immediate_dominators(ir, entry);
                        for block in &order[1..] {
                            dominated.entry(dominators[block]).or_default().push(*block);
                        }
                        let unreachable = blocks_besides(ir, region, &order).into_iter();
                        pending.extend(unreachable.map(|block| Visit::EnterBlock { block, is_reachable: false }));
                    }
                    pending.push(Visit::EnterBlock { block: entry, is_reachable: true });
                }
            }
            Visit::Leave(op) if op != root => pending.extend(ir.next_op(op).map(Visit::Enter)),
            Visit::EnterBlock { block, .. } => {
                pending.push(Visit::LeaveBlock(block));
                let below = dominated.remove(&block).unwrap_or_default().into_iter().rev();
                pending.extend(below.map(|block| Visit::EnterBlock { block, is_reachable: true }));
                pending.extend(ir.first_op(block).map(Visit::Enter));
            }
            Visit::Leave(_) | Visit::LeaveBlock(_) => {}
        }
        Some(visit)
    })
}

pub(crate) fn unreachable_blocks(ir: &Ir, region: Region) -> Vec<Block> {
    let Some(entry) = ir.entry_block(region).filter(|_| ir.region_blocks(region).nth(1).is_some()) else {
        return Vec::new();
    };
    blocks_besides(ir, region, &reverse_postorder(ir, entry, Leading::LastWay))
}

fn blocks_besides(ir: &Ir, region: Region, reachable: &[Block]) -> Vec<Block> {
    if ir.region_blocks(region).count() == reachable.len() {
        return Vec::new();
    }
    let reachable: FxHashSet<_> = reachable.iter().copied().collect();
    ir.region_blocks(region).filter(|block| !reachable.contains(block)).collect()
}

/// The region's blocks in the order of the text, except that none comes before a block that dominates it.
pub(crate) fn dominators_first(ir: &Ir, region: Region) -> Vec<Block> {
    let Some(entry) = ir.entry_block(region) else { return Vec::new() };
    let dominators = immediate_dominators(ir, entry);
    let mut order = IndexSet::<Block, FxBuildHasher>::default();
    let mut waiting = FxHashMap::<Block, Vec<Block>>::default();
    for block in ir.region_blocks(region) {
        if let Some(&dominator) = dominators.get(&block).filter(|&dominator| !order.contains(dominator)) {
            waiting.entry(dominator).or_default().push(block);
            continue;
        }
        let mut ready = vec![block];
        while let Some(block) = ready.pop() {
            order.insert(block);
            ready.extend(waiting.remove(&block).into_iter().flatten().rev());
        }
    }
    order.into_iter().collect()
}
