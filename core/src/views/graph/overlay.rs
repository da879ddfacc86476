//! The IR at one position, overlaid with what the last pass or rewrite erased from it.

use super::Mark;
use crate::ir::{Block, Ir, Op, Traits, Value};
use crate::rewrite::Step;
use rustc_hash::{FxHashMap, FxHashSet};
use std::hash::Hash;

/// Marks on more ops than this would bury the result of a whole pass.
const MARKED_IN_PASS: usize = 12;

pub struct Overlay<'a> {
    /// Slots are never reused, so it knows the erased values too.
    pub now: &'a Ir,
    /// The same as `now` where nothing came before.
    pub before: &'a Ir,
    pub is_rewrite: bool,
    /// Within a block too, which comparing the snapshots would not single out.
    moved: FxHashSet<Op>,
    blocks_now: FxHashSet<Block>,
    blocks_before: FxHashSet<Block>,
}

impl<'a> Overlay<'a> {
    pub fn new(now: &'a Ir, before: &'a Ir, step: Option<&Step>) -> Overlay<'a> {
        let blocks = |ir: &Ir| ir.all_ops().into_iter().flat_map(|op| ir.blocks_in(op)).collect();
        let moved = step.iter().flat_map(|step| step.moved.iter().copied()).collect();
        Overlay {
            now,
            before,
            is_rewrite: step.is_some(),
            moved,
            blocks_now: blocks(now),
            blocks_before: blocks(before),
        }
    }

    /// Whether a whole pass made and erased few enough ops to mark them all.
    pub fn is_legible(now: &Ir, before: &Ir) -> bool {
        // An erased function is drawn folded, so what it holds takes no room.
        let is_drawn = |op: Op| before.enclosing(op, Traits::SYMBOL).is_none_or(|function| now.is_live(function));
        let erased = before.all_ops().into_iter().filter(|&op| !now.is_live(op) && is_drawn(op));
        let created = now.all_ops().into_iter().filter(|&op| !before.is_live(op));
        // Where blocks are cut up and joined, nearly every edge is another.
        let block_count =
            |ir: &Ir| ir.all_ops().into_iter().map(|op| ir.blocks_in(op).count().saturating_sub(1)).sum::<usize>();
        erased.chain(created).nth(MARKED_IN_PASS).is_none() && block_count(now).abs_diff(block_count(before)) < 2
    }

    /// The later of the two snapshots that has the op.
    pub fn ir_of(&self, op: Op) -> &'a Ir {
        if self.now.is_live(op) { self.now } else { self.before }
    }

    pub fn ir_of_block(&self, block: Block) -> &'a Ir {
        if self.blocks_now.contains(&block) { self.now } else { self.before }
    }

    pub fn blocks(&self, op: Op) -> Vec<Block> {
        let of = |ir: &Ir| if ir.is_live(op) { ir.blocks_in(op).collect() } else { Vec::new() };
        self.merge(of(self.now), of(self.before), |block| !self.blocks_now.contains(&block))
    }

    pub fn ops(&self, block: Block) -> Vec<Op> {
        let of = |ir: &Ir, blocks: &FxHashSet<Block>| {
            if blocks.contains(&block) { ir.block_ops(block).collect() } else { Vec::new() }
        };
        self.merge(of(self.now, &self.blocks_now), of(self.before, &self.blocks_before), |op| !self.now.is_live(op))
    }

    /// Puts each erased item back, just after all the survivors that came before it.
    fn merge<T: Copy + Eq + Hash>(&self, now: Vec<T>, before: Vec<T>, is_erased: impl Fn(T) -> bool) -> Vec<T> {
        if now == before {
            return now;
        }
        let places: FxHashMap<T, usize> = now.iter().copied().zip(1..).collect();
        let mut merged = Vec::new();
        let mut taken = 0;
        for item in before {
            match places.get(&item) {
                Some(&place) if place > taken => {
                    merged.extend(&now[taken..place]);
                    taken = place;
                }
                None if is_erased(item) => merged.push(item),
                _ => {}
            }
        }
        merged.extend(&now[taken..]);
        merged
    }

    pub fn mark(&self, op: Op) -> Mark {
        match (self.before.is_live(op), self.now.is_live(op)) {
            (false, _) => Mark::New,
            (true, false) => Mark::Erased,
            (true, true) if self.is_edited(op) => Mark::Changed,
            (true, true) => Mark::Same,
        }
    }

    pub fn block_mark(&self, block: Block) -> Mark {
        match (self.blocks_before.contains(&block), self.blocks_now.contains(&block)) {
            (false, _) => Mark::New,
            (true, false) => Mark::Erased,
            (true, true) => Mark::Same,
        }
    }

    fn is_edited(&self, op: Op) -> bool {
        let now = self.now;
        let before = self.before;
        now.results(op).iter().any(|&result| now.ty(result) != before.ty(result))
            || now.operands(op) != before.operands(op)
            || now.successors(op) != before.successors(op)
            || now.attr_dictionary(op) != before.attr_dictionary(op)
            || now.block_of(op) != before.block_of(op) && !self.was_split_off(op)
            || self.was_moved(op)
    }

    /// Its block was cut in two above it, and it is where it was.
    fn was_split_off(&self, op: Op) -> bool {
        let is_new = self.now.block_of(op).is_some_and(|block| !self.blocks_before.contains(&block));
        is_new && self.now.parent(op) == self.before.parent(op)
    }

    /// A terminator that hands nothing back to a loop or a branch, which MLIR's text leaves out too.
    pub fn is_implied(&self, op: Op) -> bool {
        let ir = self.ir_of(op);
        let ends = |parent: Op| ir.info(parent).terminators.iter().any(|end| ir.is(op, end));
        ir.parent(op).is_some_and(ends) && ir.operands(op).is_empty() && !ir.has(op, Traits::RETURN)
    }

    pub fn was_moved(&self, op: Op) -> bool {
        self.moved.contains(&op)
    }

    /// The op's operands or successors, each with its index and whether it is new or gone.
    pub fn connections<T: Copy + Eq + Hash>(&self, op: Op, list: fn(&Ir, Op) -> &[T]) -> Vec<(usize, T, Mark)> {
        let of = |ir: &'a Ir| if ir.is_live(op) { list(ir, op) } else { &[] };
        let now = of(self.now);
        let before = of(self.before);
        let mut unmatched: FxHashMap<T, usize> = FxHashMap::default();
        for &item in before {
            *unmatched.entry(item).or_default() += 1;
        }
        let mut claim =
            |item: T| unmatched.get_mut(&item).filter(|count| **count > 0).map(|count| *count -= 1).is_some();

        let mut all = Vec::new();
        all.extend(
            now.iter().enumerate().map(|(at, &item)| (at, item, if claim(item) { Mark::Same } else { Mark::New })),
        );
        let gone = before.iter().enumerate().filter(|&(at, &item)| now.get(at) != Some(&item) && claim(item));
        all.extend(gone.map(|(at, &item)| (at, item, Mark::Erased)));
        all
    }

    /// What the users of an erased value read in its place.
    pub fn replacement(&self, value: Value) -> Option<Value> {
        self.before.users(value).filter(|&user| self.now.is_live(user)).find_map(|user| {
            let now = self.now.operands(user);
            let before = self.before.operands(user);
            before.iter().position(|&operand| operand == value).filter(|_| now.len() == before.len()).map(|at| now[at])
        })
    }
}
