//! The values that are in scope where a run has paused: those whose definitions dominate that place, or a call that
//! is under way. Any other slot is empty, or left over from an earlier iteration or call.

use crate::interpret::Pause;
use crate::ir::dominator_tree::immediate_dominators;
use crate::ir::{Block, Ir, Op, Traits, Value};
use rustc_hash::{FxHashMap, FxHashSet};

const MOST_VALUES: usize = 400;

/// The immediate dominators of the regions that have been asked about.
#[derive(Default)]
pub(super) struct Dominators(FxHashMap<Block, Block>);

impl Dominators {
    /// `None` for the entry of a region.
    fn of(&mut self, ir: &Ir, block: Block) -> Option<Block> {
        let entry = ir.entry_block(ir.region_of(block)?).filter(|&entry| entry != block)?;
        if !self.0.contains_key(&block) {
            self.0.extend(immediate_dominators(ir, entry));
        }
        self.0.get(&block).copied()
    }
}

#[derive(Default)]
pub(super) struct Scope {
    /// The nearest first, each with the number of calls that led to its function.
    pub values: Vec<(Value, usize)>,
    seen: FxHashSet<Value>,
}

impl Scope {
    /// `is_listed` says that the op which has run has a line of its own.
    pub fn at(ir: &Ir, pause: &Pause, is_listed: bool, dominators: &mut Dominators) -> Scope {
        let mut scope = Scope::default();
        let function = |op| ir.enclosing(op, Traits::SYMBOL);
        let last = pause.last;
        let here = pause.next.unwrap_or(last);
        let depth = pause.state.calls().len();
        scope.add_values_before(ir, here, depth, dominators);

        // A branch, a yield or a return is shown with the values that it had. But a function has one set of slots, which
        // belong to its innermost call.
        let has_returned =
            pause.next.and_then(|next| ir.previous_op(next)).is_some_and(|it| it != last && ir.has(it, Traits::CALL));
        let is_under_way = |it| it == function(here) || pause.state.calls().any(|(call, _)| function(call) == it);
        if has_returned && !is_under_way(function(last)) {
            scope.add_values_before(ir, last, depth + 1, dominators);
        } else if is_listed && !has_returned && !ir.has(last, Traits::CALL) {
            scope.add_values_before(ir, last, depth, dominators);
        }
        let mut shown = FxHashSet::from_iter([function(here)]);
        for (depth, (call, _)) in pause.state.calls().enumerate().rev() {
            if shown.insert(function(call)) {
                scope.add_values_before(ir, call, depth, dominators);
            }
        }
        scope
    }

    fn add_values_before(&mut self, ir: &Ir, op: Op, depth: usize, dominators: &mut Dominators) {
        for around in [op].into_iter().chain(ir.ancestors(op)).take_while(|&op| !ir.has(op, Traits::SYMBOL)) {
            let mut block = ir.block_of(around);
            let mut last = ir.previous_op(around);
            while let Some(current) = block {
                let results = std::iter::successors(last, |&op| ir.previous_op(op))
                    .flat_map(|op| ir.results(op).into_iter().rev());
                for value in results.chain(ir.arguments(current).into_iter().rev()) {
                    if self.values.len() == MOST_VALUES {
                        return;
                    }
                    self.values.extend(self.seen.insert(value).then_some((value, depth)));
                }
                block = dominators.of(ir, current);
                last = block.and_then(|block| ir.last_op(block));
            }
        }
    }
}
