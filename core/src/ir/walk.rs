//! Finding one's way round the IR: up to parents, down into regions, and back along definitions.

use super::{Attr, Block, Definition, Ir, Label, Name, Op, OpDef, Scalar, Traits, Value};

impl Ir {
    pub fn parent(&self, op: Op) -> Option<Op> {
        self.block_owner(self.block_of(op)?)
    }

    /// Innermost first.
    pub fn ancestors(&self, op: Op) -> impl Iterator<Item = Op> {
        std::iter::successors(self.parent(op), |&op| self.parent(op))
    }

    pub fn enclosing(&self, op: Op, traits: Traits) -> Option<Op> {
        self.ancestors(op).find(|&ancestor| self.has(ancestor, traits))
    }

    /// The entry block of the op's first region.
    pub fn body(&self, op: Op) -> Option<Block> {
        self.entry_block(*self.regions(op).first()?)
    }

    /// The blocks of all the op's regions.
    pub fn blocks_in(&self, op: Op) -> impl Iterator<Item = Block> {
        self.regions(op).iter().flat_map(|&region| self.region_blocks(region))
    }

    /// Where the block's terminator may lead.
    pub fn next_blocks(&self, block: Block) -> &[Block] {
        self.last_op(block).map_or(&[], |terminator| self.successors(terminator))
    }

    pub fn children(&self, op: Op) -> impl Iterator<Item = Op> {
        self.blocks_in(op).flat_map(|block| self.block_ops(block))
    }

    /// The op and all ops inside it, in the order of the text. It is a copy, so the IR may be edited meanwhile.
    pub fn walk(&self, root: Op) -> Vec<Op> {
        self.walk_entering(root, |_| true)
    }

    /// As [`Ir::walk`], but it looks only inside the ops that pass the test.
    pub fn walk_entering(&self, root: Op, enters: impl Fn(Op) -> bool) -> Vec<Op> {
        self.preorder(root, enters).collect()
    }

    /// As [`Ir::walk_entering`], for a reader that needs no copy.
    pub fn preorder(&self, root: Op, enters: impl Fn(Op) -> bool) -> impl Iterator<Item = Op> {
        // The next op of each block that is under way or still to come.
        let mut pending = vec![root];
        std::iter::from_fn(move || {
            let op = pending.pop()?;
            pending.extend(self.next_op(op).filter(|_| op != root));
            if !self.regions(op).is_empty() && enters(op) {
                let first_block = pending.len();
                pending.extend(self.blocks_in(op).filter_map(|block| self.first_op(block)));
                pending[first_block..].reverse();
            }
            Some(op)
        })
    }

    pub fn all_ops(&self) -> Vec<Op> {
        self.walk(self.module())
    }

    /// The op whose result this is.
    pub fn producer(&self, value: Value) -> Option<Op> {
        if let Definition::Result(op) = self.definition(value) { Some(op) } else { None }
    }

    /// The op whose result this is, if it is of this kind.
    pub fn defining_op(&self, value: Value, def: &'static OpDef) -> Option<Op> {
        self.producer(value).filter(|&op| self.is(op, def))
    }

    /// The op that has this value as a result, or as an argument of one of its blocks.
    pub fn owner(&self, value: Value) -> Option<Op> {
        match self.definition(value) {
            Definition::Result(op) => Some(op),
            Definition::Argument(block) => self.block_owner(block),
            Definition::Forward => None,
        }
    }

    /// The op's results, then the arguments of its blocks.
    pub fn owned_values(&self, op: Op) -> impl Iterator<Item = Value> {
        self.results(op).into_iter().chain(self.blocks_in(op).flat_map(|block| self.arguments(block)))
    }

    pub fn defining_block(&self, value: Value) -> Option<Block> {
        match self.definition(value) {
            Definition::Result(op) => self.block_of(op),
            Definition::Argument(block) => Some(block),
            Definition::Forward => None,
        }
    }

    /// The name that the source gave this value or one whose place it took. A bare number is no name.
    pub fn source_name(&self, mut value: Value) -> Option<Name> {
        loop {
            match self.label(value) {
                Label::None => return None,
                Label::HeirOf(old) => value = old,
                Label::Named(name) | Label::CopyOf(name) => {
                    return (!self.text(name).starts_with(|c: char| c.is_ascii_digit())).then_some(name);
                }
            }
        }
    }

    pub fn constant(&self, value: Value) -> Option<Attr> {
        self.attr(self.producer(value).filter(|&op| self.has(op, Traits::CONSTANT))?, "value")
    }

    /// The value of an integer constant, or of every lane of one.
    pub fn constant_int(&self, value: Value) -> Option<i64> {
        if let Scalar::Int(value) = self.as_splat(self.constant(value)?)? { Some(value) } else { None }
    }
}
