//! A second module of one context, such as the meaning of a learner's op: keeping it, and copying from it.

use super::{Context, InsertionPoint, Ir, List, Loc, NewOp, Traits};
use crate::source::Span;
use rustc_hash::FxHashMap;
use std::rc::Rc;

/// A module that has let go of its context, so that the context may hold it and both are still freed.
pub(crate) struct Detached(Ir);

impl Detached {
    pub fn new(ir: Ir) -> Detached {
        Detached(Ir { context: Rc::default(), ..ir })
    }

    /// The context must be the one that it was made in.
    pub fn attach(&self, context: Rc<Context>) -> Ir {
        Ir { context, ..self.0.clone() }
    }
}

impl Ir {
    /// Copies the functions of another module to the end of this one, with `prefix` before each of their names.
    /// Messages about the copies point at `span`.
    pub fn import_functions(&mut self, other: &Ir, prefix: &str, span: Span) {
        let mut blocks = FxHashMap::from_iter(other.body(other.module()).zip(self.body(self.module())));
        let mut values = FxHashMap::default();
        let mut copies = Vec::new();
        for op in other.preorder(other.module(), |_| true).skip(1) {
            let mut new = NewOp { operands: List::new(), ..other.describe(op) };
            new.successors.iter_mut().for_each(|block| *block = blocks[block]);
            for &region in other.regions(op) {
                let region_copy = self.create_region();
                new.regions.push(region_copy);
                for block in other.region_blocks(region) {
                    let block_copy = self.create_block();
                    self.create_arguments(block_copy, &other.types(&other.arguments(block)), Loc::Unknown);
                    self.append_block(region_copy, block_copy);
                    blocks.insert(block, block_copy);
                }
            }
            if other.has(op, Traits::SYMBOL) {
                new.attrs.push(("sym_name", self.string_attr(&format!("{prefix}{}", other.symbol_text(op)))));
                new.attrs.push(("sym_visibility", self.string_attr("private")));
            }
            if let (Some(symbol_use), Some(name)) = (other.interfaces(op).symbol_use, other.used_symbol(op)) {
                new.attrs.push((symbol_use.attr, self.symbol_attr(&format!("{prefix}{}", other.text(name)))));
            }
            let copy = self.create_op(new, Loc::Unknown, span);
            other.block_of(op).into_iter().for_each(|block| self.insert(copy, InsertionPoint::End(blocks[&block])));
            values.extend(other.owned_values(op).zip(self.owned_values(copy)));
            copies.push((op, copy));
        }
        // A use may stand above its definition.
        for (op, copy) in copies {
            self.set_operands(copy, &other.operands(op).iter().map(|operand| values[operand]).collect::<List<_>>());
        }
    }
}
