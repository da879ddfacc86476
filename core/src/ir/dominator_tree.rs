//! Lengauer and Tarjan's algorithm for dominators. Iterating to a fixed point is shorter, but quadratic when many blocks
//! share a successor.
//!
//! Blocks are numbered as a depth-first search meets them. A block's semidominator is the lowest block with a path to
//! it that passes only blocks above it, and its dominator follows from the semidominators on its branch of the search.

use super::{Block, Ir, List};
use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};
use std::hash::Hash;
use std::ops::Range;

/// The reachable blocks of a region, numbered in preorder. Those that a block dominates follow it without a gap.
pub(crate) struct DominatorTree<Node = Block> {
    preorder: Vec<Node>,
    parents: FxHashMap<Node, Node>,
    subtrees: FxHashMap<Node, Range<usize>>,
}

impl DominatorTree {
    pub fn new(ir: &Ir, entry: Block) -> DominatorTree {
        let blocks = ir.region_of(entry).into_iter().flat_map(|region| ir.region_blocks(region));
        DominatorTree::of_graph(entry, blocks, |block| ir.next_blocks(block))
    }
}

impl<Node: Copy + Eq + Hash> DominatorTree<Node> {
    /// For blocks that the IR does not have, such as those that a drawing cuts a loop into.
    pub fn of_graph<'a>(
        entry: Node,
        blocks: impl Iterator<Item = Node>,
        successors: impl Fn(Node) -> &'a [Node],
    ) -> Self
    where
        Node: 'a,
    {
        let parents = dominators_in(entry, successors);
        let mut children = FxHashMap::<Node, List<Node>>::default();
        for block in blocks {
            if let Some(&parent) = parents.get(&block) {
                children.entry(parent).or_default().push(block);
            }
        }
        let mut preorder = Vec::new();
        let mut pending = vec![entry];
        while let Some(block) = pending.pop() {
            preorder.push(block);
            pending.extend(children.get(&block).into_iter().flatten().rev());
        }
        let mut subtrees = FxHashMap::<Node, Range<usize>>::default();
        for (number, &block) in preorder.iter().enumerate().rev() {
            let last_child = children.get(&block).and_then(|children| children.last());
            subtrees.insert(block, number..last_child.map_or(number + 1, |child| subtrees[child].end));
        }
        DominatorTree { preorder, parents, subtrees }
    }

    /// Siblings are in the order of the text.
    pub fn preorder(&self) -> &[Node] {
        &self.preorder
    }

    /// The immediate dominator.
    pub fn parent(&self, block: Node) -> Option<Node> {
        self.parents.get(&block).copied()
    }

    /// `None` if the block cannot be reached.
    pub fn number(&self, block: Node) -> Option<usize> {
        Some(self.subtree(block)?.start)
    }

    /// The numbers of the blocks that this one dominates, its own first.
    pub fn subtree(&self, block: Node) -> Option<Range<usize>> {
        self.subtrees.get(&block).cloned()
    }
}

/// For each reachable block but the entry, the closest block that dominates it.
pub(crate) fn immediate_dominators(ir: &Ir, entry: Block) -> FxHashMap<Block, Block> {
    dominators_in(entry, |block| ir.next_blocks(block))
}

fn dominators_in<'a, Node: Copy + Eq + Hash + 'a>(
    entry: Node,
    successors: impl Fn(Node) -> &'a [Node],
) -> FxHashMap<Node, Node> {
    let Search { blocks, parents, predecessors } = Search::from(entry, successors);
    let count = blocks.len();
    let mut forest =
        Forest { semidominators: (0..count).collect(), ancestors: vec![None; count], best: (0..count).collect() };
    let mut dominators = vec![0; count];
    let mut semidominated = vec![Vec::new(); count];
    for block in (1..count).rev() {
        for &predecessor in &predecessors[block] {
            let best = forest.best_above(predecessor);
            forest.semidominators[block] = forest.semidominators[block].min(forest.semidominators[best]);
        }
        semidominated[forest.semidominators[block]].push(block);
        let parent = parents[block];
        forest.ancestors[block] = Some(parent);
        for waiting in std::mem::take(&mut semidominated[parent]) {
            let best = forest.best_above(waiting);
            // With a better one on the way, the two have the same dominator, which is filled in below.
            dominators[waiting] = if forest.semidominators[best] < parent { best } else { parent };
        }
    }
    for block in 1..count {
        if dominators[block] != forest.semidominators[block] {
            dominators[block] = dominators[dominators[block]];
        }
    }
    (1..count).map(|block| (blocks[block], blocks[dominators[block]])).collect()
}

struct Search<Node> {
    blocks: IndexSet<Node, FxBuildHasher>,
    parents: Vec<usize>,
    predecessors: Vec<Vec<usize>>,
}

impl<Node: Copy + Eq + Hash> Search<Node> {
    fn from<'a>(entry: Node, successors: impl Fn(Node) -> &'a [Node]) -> Self
    where
        Node: 'a,
    {
        let mut search = Search { blocks: IndexSet::default(), parents: Vec::new(), predecessors: Vec::new() };
        let mut edges = vec![(0, entry)];
        while let Some((from, block)) = edges.pop() {
            let (number, is_new) = search.blocks.insert_full(block);
            if is_new {
                search.parents.push(from);
                search.predecessors.push(Vec::new());
                edges.extend(successors(block).iter().map(|&next| (number, next)));
            }
            search.predecessors[number].push(from);
        }
        search
    }
}

/// The part of the search tree that has been dealt with. Its paths are shortened as they are walked.
struct Forest {
    semidominators: Vec<usize>,
    ancestors: Vec<Option<usize>>,
    /// The block with the lowest semidominator from each block up to, but without, its entry in `ancestors`.
    best: Vec<usize>,
}

impl Forest {
    /// The block with the lowest semidominator from this one up to, but without, the root of its tree.
    fn best_above(&mut self, block: usize) -> usize {
        let mut path: Vec<_> = std::iter::successors(Some(block), |&block| self.ancestors[block]).collect();
        let root = path.pop();
        for pair in path.windows(2).rev() {
            let [below, above] = [pair[0], pair[1]];
            if self.semidominators[self.best[above]] < self.semidominators[self.best[below]] {
                self.best[below] = self.best[above];
            }
            self.ancestors[below] = root;
        }
        self.best[block]
    }
}
