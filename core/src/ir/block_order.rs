//! Reverse postorder: each block comes before its successors, except along a jump back.

use crate::ir::{Block, Ir, List, Region};
use rustc_hash::{FxHashMap, FxHashSet};

/// Which of a branch's ways comes first in the order, where both could.
#[derive(Clone, Copy)]
pub(crate) enum Leading {
    FirstWay,
    LastWay,
}

/// The blocks that can be reached from the entry.
pub(crate) fn reverse_postorder(ir: &Ir, entry: Block, leading: Leading) -> Vec<Block> {
    let mut order = Vec::new();
    let mut seen = FxHashSet::from_iter([entry]);
    let mut path = vec![entry];
    while let Some(&block) = path.last() {
        let mut ways = ir.next_blocks(block).iter();
        let unseen = match leading {
            Leading::FirstWay => ways.rfind(|&&next| seen.insert(next)),
            Leading::LastWay => ways.find(|&&next| seen.insert(next)),
        };
        match unseen {
            Some(&next) => path.push(next),
            None => order.extend(path.pop()),
        }
    }
    order.reverse();
    order
}

/// For each block of the region that has any, the blocks that branch to it: each once, in the order of the text.
pub(crate) fn predecessors(ir: &Ir, region: Region) -> FxHashMap<Block, List<Block>> {
    let mut predecessors = FxHashMap::<Block, List<Block>>::default();
    for block in ir.region_blocks(region) {
        for &next in ir.next_blocks(block) {
            let known = predecessors.entry(next).or_default();
            if known.last() != Some(&block) {
                known.push(block);
            }
        }
    }
    predecessors
}
