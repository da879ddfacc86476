//! Dominance frontiers. The frontier of A has each block B such that A dominates a predecessor of B, but does not
//! strictly dominate B. It is where a definition in A first meets others.
//!
//! All frontiers together can be quadratic in size, so none is stored. The blocks that A dominates have consecutive
//! numbers in the dominator tree, so the edges that leave them are a range of all edges, sorted by their source. A
//! question picks from that range just the edges that it needs, each in logarithmic time.

use super::dominator_tree::DominatorTree;
use super::{Block, Ir};
use rustc_hash::{FxHashMap, FxHashSet};
use std::ops::Range;

/// Of one region. A block that cannot be reached has no frontier and is in none.
pub(crate) struct Frontiers {
    pub tree: DominatorTree,
    /// Where each edge leads.
    targets: Vec<Block>,
    /// For each number of the tree, and one more: the first edge from that block or a later one.
    first_edges: Vec<usize>,
    /// An edge puts its target in the frontier of those dominators of its source that have at least this number.
    thresholds: Minima,
}

impl Frontiers {
    pub fn new(ir: &Ir, entry: Block) -> Frontiers {
        let tree = DominatorTree::new(ir, entry);
        let (mut targets, mut thresholds, mut first_edges) = (Vec::new(), Vec::new(), vec![0]);
        let mut last_sources = FxHashMap::default();
        for (number, &source) in tree.preorder().iter().enumerate() {
            for &target in ir.next_blocks(source) {
                // The target's dominator, and those above it, strictly dominate the target. One that dominates the
                // source of an earlier edge to it has it in its frontier already.
                let above = last_sources.insert(target, number).or_else(|| tree.number(tree.parent(target)?));
                thresholds.push(above.map_or(0, |number| number + 1));
                targets.push(target);
            }
            first_edges.push(targets.len());
        }
        Frontiers { tree, targets, first_edges, thresholds: Minima::new(&thresholds) }
    }

    #[cfg(test)]
    pub fn of(&self, block: Block) -> Vec<Block> {
        self.edges_to_frontier(block).into_iter().map(|edge| self.targets[edge]).collect()
    }

    /// The frontiers of these blocks, the frontiers of the blocks in those, and so on.
    pub fn iterated(&mut self, blocks: &[Block]) -> Vec<Block> {
        let mut joins = Vec::new();
        let mut seen = FxHashSet::default();
        // An edge that has been followed is hidden until the end, so that nested loops do not each find it again.
        let mut hidden = Vec::new();
        let mut asked = 0;
        while let Some(&block) = blocks.get(asked).or_else(|| joins.get(asked - blocks.len())) {
            asked += 1;
            for edge in self.edges_to_frontier(block) {
                hidden.push((edge, self.thresholds.replace(edge, usize::MAX)));
                if seen.insert(self.targets[edge]) {
                    joins.push(self.targets[edge]);
                }
            }
        }
        for (edge, threshold) in hidden {
            self.thresholds.replace(edge, threshold);
        }
        joins
    }

    fn edges_to_frontier(&self, block: Block) -> Vec<usize> {
        let Some(dominated) = self.tree.subtree(block) else { return Vec::new() };
        self.thresholds.at_most(dominated.start, self.first_edges[dominated.start]..self.first_edges[dominated.end])
    }
}

/// A segment tree. Node `n` holds the lesser of nodes `2n` and `2n + 1`, and the second half holds the numbers themselves.
struct Minima(Vec<usize>);

impl Minima {
    fn new(numbers: &[usize]) -> Minima {
        let width = numbers.len().next_power_of_two();
        let mut nodes = vec![usize::MAX; 2 * width];
        nodes[width..][..numbers.len()].copy_from_slice(numbers);
        for node in (1..width).rev() {
            nodes[node] = nodes[2 * node].min(nodes[2 * node + 1]);
        }
        Minima(nodes)
    }

    fn replace(&mut self, position: usize, number: usize) -> usize {
        let mut node = self.0.len() / 2 + position;
        let old = std::mem::replace(&mut self.0[node], number);
        while node > 1 {
            node /= 2;
            self.0[node] = self.0[2 * node].min(self.0[2 * node + 1]);
        }
        old
    }

    /// The positions in the range whose numbers do not exceed the bound, in order.
    fn at_most(&self, bound: usize, range: Range<usize>) -> Vec<usize> {
        let mut found = Vec::new();
        let mut pending = vec![(1, 0..self.0.len() / 2)];
        while let Some((node, covered)) = pending.pop() {
            if covered.end <= range.start || range.end <= covered.start || self.0[node] > bound {
                continue;
            }
            if covered.len() == 1 {
                found.push(covered.start);
            } else {
                let middle = covered.start.midpoint(covered.end);
                pending.extend([(2 * node + 1, middle..covered.end), (2 * node, covered.start..middle)]);
            }
        }
        found
    }
}
