//! Making and changing blocks, for the lowerings that end in branches.

use super::Rewriter;
use crate::ir::{Block, InsertionPoint, Label, List, Op, Type, Value};

impl Rewriter<'_> {
    /// An empty block that follows `previous` in its region. Its arguments take their location from `origin`.
    pub fn create_block_after(&mut self, previous: Block, argument_types: &[Type], origin: Op) -> Block {
        let block = self.ir.create_block();
        self.ir.create_arguments(block, argument_types, self.ir.loc(origin));
        self.ir.insert_block_after(previous, block);
        block
    }

    /// Moves all that follows the op in its block to a new block, and returns that.
    pub fn split_block_after(&mut self, op: Op, argument_types: &[Type]) -> Block {
        let block = self.block_of(op).expect("the op stands in a block");
        let rest = self.create_block_after(block, argument_types, op);
        self.hand_over(self.next_op(op), rest);
        rest
    }

    /// Puts an op and all that follow it at the end of another block. That is not logged as a move, so the caller must
    /// see to it that they keep their place in the text.
    pub fn hand_over(&mut self, first: Option<Op>, to: Block) {
        for op in std::iter::successors(first, |&op| self.next_op(op)).collect::<Vec<_>>() {
            self.ir.take_out(op);
            self.ir.insert(op, InsertionPoint::End(to));
        }
    }

    /// Takes a block other than an entry out of its region, to follow a block of another.
    pub fn move_block_after(&mut self, block: Block, previous: Block) {
        self.ir.remove_block(block);
        self.ir.insert_block_after(previous, block);
    }

    /// Gives a block other arguments. By the end of the step, nothing may use the old ones.
    pub fn replace_arguments(&mut self, block: Block, types: &[Type], origin: Op) -> List<Value> {
        self.ir.create_arguments(block, types, self.ir.loc(origin))
    }

    /// Returns the index of the first. A block's arguments are consecutive, so those that it had get new handles.
    pub fn append_arguments(&mut self, block: Block, types: &[Type], origin: Op) -> usize {
        let old = self.arguments(block);
        let all = self.replace_arguments(block, &[&self.types(&old), types].concat(), origin);
        for (&old, new) in old.iter().zip(all) {
            self.ir.set_label(new, Label::HeirOf(old));
            self.ir.set_argument_loc(new, self.ir.argument_loc(old));
            self.replace_all_uses(old, new);
        }
        old.len()
    }

    /// Lets a new value go by the name of one whose place it takes, if the source gave that a name.
    pub fn inherit_name(&mut self, heir: Value, old: Value) {
        if self.source_name(old).is_some() {
            self.ir.set_label(heir, Label::HeirOf(old));
        }
    }
}
