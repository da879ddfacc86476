//! The points of a function in one line, such that a run goes backwards along it only to repeat a loop.

use crate::ir::block_order::{Leading, reverse_postorder};
use crate::ir::{Block, Definition, Ir, Op, Traits, Value};
use crate::sort::SharedSort;
use rustc_hash::FxHashMap;
use std::ops::Range;

#[derive(Clone, Copy)]
pub(crate) enum Point {
    /// Where an op takes its operands.
    Enter(Op),
    /// Where a block gets its arguments.
    Block(Block),
    /// Where an op gives its results, after its regions.
    Leave(Op),
}

/// A position is an index into `points`. Blocks that cannot be reached have none.
#[derive(Default)]
pub(crate) struct ProgramOrder {
    pub points: Vec<Point>,
    ops: FxHashMap<Op, Range<usize>>,
    blocks: FxHashMap<Block, Range<usize>>,
    loops: Vec<Loop>,
    /// For each position, an index into `loops`.
    innermost: Vec<Option<usize>>,
}

/// The positions that a run may go through again. Any two are apart, or one holds the other.
struct Loop {
    positions: Range<usize>,
    outer: Option<usize>,
}

impl ProgramOrder {
    /// Of all that is inside an isolated op, but not inside another.
    pub fn new(ir: &Ir, scope: Op) -> ProgramOrder {
        let mut order = ProgramOrder::default();
        order.add_regions(ir, scope);
        order.nest_loops();
        order
    }

    fn add_regions(&mut self, ir: &Ir, owner: Op) {
        for entry in ir.regions(owner).iter().filter_map(|&region| ir.entry_block(region)) {
            for block in reverse_postorder(ir, entry, Leading::FirstWay) {
                let start = self.points.len();
                self.points.push(Point::Block(block));
                ir.block_ops(block).for_each(|op| self.add_op(ir, op));
                self.blocks.insert(block, start..self.points.len());
                for header in ir.next_blocks(block).iter().filter_map(|next| self.blocks.get(next)) {
                    self.loops.push(Loop { positions: header.start..self.points.len(), outer: None });
                }
            }
        }
    }

    fn add_op(&mut self, ir: &Ir, op: Op) {
        let start = self.points.len();
        self.points.push(Point::Enter(op));
        if !ir.regions(op).is_empty() && !ir.has(op, Traits::ISOLATED) {
            self.add_regions(ir, op);
            if !is_conditional(ir, op) {
                self.loops.push(Loop { positions: start + 1..self.points.len(), outer: None });
            }
        }
        self.ops.insert(op, start..self.points.len());
        self.points.push(Point::Leave(op));
    }

    /// A loop that ends inside a later one is taken to go on to the end of that.
    fn nest_loops(&mut self) {
        self.loops.shared_sort_by_key(|it| (it.positions.start, std::cmp::Reverse(it.positions.end)));
        let mut open: Option<usize> = None;
        let mut next = 0;
        for position in 0..=self.points.len() {
            while let Some(ended) = open.filter(|&it| self.loops[it].positions.end <= position) {
                self.loops[ended].positions.end = position;
                open = self.loops[ended].outer;
            }
            while self.loops.get(next).is_some_and(|it| it.positions.start == position) {
                self.loops[next].outer = open.replace(next);
                next += 1;
            }
            self.innermost.push(open);
        }
    }

    pub fn ops(&self) -> impl Iterator<Item = Op> {
        self.points.iter().filter_map(|point| if let Point::Enter(op) = point { Some(*op) } else { None })
    }

    pub fn blocks(&self) -> impl Iterator<Item = Block> {
        self.points.iter().filter_map(|point| if let Point::Block(block) = point { Some(*block) } else { None })
    }

    /// The scope itself starts at 0.
    pub fn start(&self, op: Op) -> usize {
        self.ops.get(&op).map_or(0, |positions| positions.start)
    }

    pub fn definition(&self, ir: &Ir, value: Value) -> usize {
        match ir.definition(value) {
            Definition::Result(op) => self.ops[&op].end,
            Definition::Argument(block) => self.blocks[&block].start,
            Definition::Forward => 0,
        }
    }

    /// If the op may run again while the value stays the same: the last position from which a run can come back to it.
    pub fn last_return(&self, ir: &Ir, op: Op, value: Value) -> Option<usize> {
        let loops = std::iter::successors(self.innermost[self.start(op)], |&it| self.loops[it].outer);
        let defined = self.definition(ir, value);
        loops
            .map(|it| &self.loops[it].positions)
            .take_while(|positions| positions.start > defined)
            .last()
            .map(|positions| positions.end - 1)
    }

    /// If a position lies in another branch than the op does, and later: where their conditional ends.
    pub fn end_of_other_branch(&self, ir: &Ir, op: Op, position: usize) -> Option<usize> {
        let inner = std::iter::once(op).chain(ir.ancestors(op));
        let (inner, outer) = inner
            .zip(ir.ancestors(op))
            .find(|(_, outer)| self.ops.get(outer).is_none_or(|it| it.contains(&position)))?;
        let region = ir.region_of(ir.block_of(inner)?)?;
        let later =
            ir.regions(outer).iter().skip_while(|&&it| it != region).skip(1).find_map(|&it| ir.entry_block(it))?;
        (is_conditional(ir, outer) && position >= self.blocks[&later].start).then(|| self.ops[&outer].end)
    }
}

/// It runs at most one of its regions, once.
fn is_conditional(ir: &Ir, op: Op) -> bool {
    ir.interfaces(op).region_branch.is_some() && !ir.is_loop(op)
}
