//! Which definition of a slot reaches a point. Once the joins are definitions too, it is the closest that dominates it.
//!
//! The textbook walks the whole dominator tree with a stack of definitions. Here only the blocks that define the slot
//! are walked, so a slot costs in proportion to its own accesses.

use crate::ir::dominator_tree::DominatorTree;
use crate::ir::{Block, Op};
use crate::sort::SharedSort;
use rustc_hash::{FxHashMap, FxHashSet};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Reaching {
    /// Nothing has been stored yet, or no path leads here.
    Undefined,
    Store(Op),
    /// The argument that this block gets for the slot.
    Argument(Block),
}

#[derive(Clone, Copy)]
pub(super) struct Access {
    pub op: Op,
    pub block: Block,
    /// That of the block in the dominator tree, if it can be reached.
    pub number: Option<usize>,
    /// `None` for a load.
    pub defines: Option<Reaching>,
}

pub(super) struct Definitions<'a> {
    tree: &'a DominatorTree,
    joins: FxHashSet<Block>,
    /// The last definition in each block that has any.
    last: FxHashMap<Block, Reaching>,
    /// From each of these numbers of the tree up to the next: the closest dominator that has a definition.
    closest: Vec<(usize, Option<Block>)>,
}

impl<'a> Definitions<'a> {
    pub fn new(tree: &'a DominatorTree, accesses: &[Access], joins: &[Block]) -> Self {
        let arguments = joins.iter().map(|&join| (join, Reaching::Argument(join)));
        let stores = accesses.iter().filter_map(|access| Some((access.block, access.defines?)));
        let last: FxHashMap<_, _> = arguments.chain(stores).collect();
        let mut subtrees: Vec<_> = last.keys().filter_map(|&block| Some((tree.subtree(block)?, Some(block)))).collect();
        subtrees.shared_sort_by_key(|(subtree, _)| subtree.start);
        // One more, past all blocks, closes those that are still open.
        subtrees.push((usize::MAX..usize::MAX, None));
        let mut closest = Vec::new();
        let mut open = Vec::<(usize, Option<Block>)>::new();
        for (subtree, block) in subtrees {
            while let Some((end, _)) = open.pop_if(|(end, _)| *end <= subtree.start) {
                closest.push((end, open.last().and_then(|&(_, outer)| outer)));
            }
            closest.push((subtree.start, block));
            open.push((subtree.end, block));
        }
        Definitions { tree, joins: joins.iter().copied().collect(), last, closest }
    }

    /// The definition that reaches the end of the block, after the block in which it stands.
    pub fn at_end(&self, block: Block) -> Option<(Block, Reaching)> {
        let number = self.tree.number(block)?;
        let home = self.closest[..self.closest.partition_point(|&(from, _)| from <= number)].last()?.1?;
        Some((home, self.last[&home]))
    }

    fn at_start(&self, block: Block) -> Reaching {
        if self.joins.contains(&block) {
            return Reaching::Argument(block);
        }
        self.tree.parent(block).and_then(|parent| self.at_end(parent)).map_or(Reaching::Undefined, |(_, above)| above)
    }

    pub fn of_loads(&self, accesses: &[Access]) -> Vec<(Access, Reaching)> {
        let mut loads = Vec::new();
        for in_block in accesses.chunk_by(|a, b| a.block == b.block) {
            let mut reaching = self.at_start(in_block[0].block);
            for &access in in_block {
                match access.defines {
                    None => loads.push((access, reaching)),
                    Some(definition) if access.number.is_some() => reaching = definition,
                    // Where nothing runs, a stored value may rest on the very load that would take it.
                    Some(_) => {}
                }
            }
        }
        loads
    }
}
