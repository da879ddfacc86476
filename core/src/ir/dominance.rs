//! Dominance: block A dominates block B if every path from the entry to B passes through A.

use super::block_order::{Leading, reverse_postorder};
use crate::ir::{Block, Ir, List, Op, Region};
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
                        for (block, dominator) in immediate_dominators(ir, &order) {
                            dominated.entry(dominator).or_default().push(block);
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

/// Each block but the entry, with its closest dominator. Blocks are numbered in reverse postorder, so a dominator's
/// number is the smaller one, and two paths up the tree meet by always moving the larger.
fn immediate_dominators(ir: &Ir, order: &[Block]) -> Vec<(Block, Block)> {
    let numbers: FxHashMap<_, _> = order.iter().enumerate().map(|(number, &block)| (block, number)).collect();
    let mut dominators: Vec<Option<usize>> = vec![None; order.len()];
    let mut changed = true;
    while std::mem::take(&mut changed) {
        for (from, &block) in order.iter().enumerate() {
            for to in ir.next_blocks(block).iter().map(|next| numbers[next]).filter(|&to| to != 0) {
                let (mut a, mut b) = (from, dominators[to].unwrap_or(from));
                while a != b {
                    (a, b) = (a.min(b), dominators[a.max(b)].unwrap_or(0));
                }
                changed |= dominators[to].replace(a) != Some(a);
            }
        }
    }
    order.iter().zip(dominators).filter_map(|(&block, dominator)| Some((block, order[dominator?]))).collect()
}
