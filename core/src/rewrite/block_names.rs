//! What a sentence calls a block.

use super::Term;
use crate::ir::{Block, Ir, Traits};
use rustc_hash::FxHashMap;

/// A label is a block's place in its region, so this holds only while no block comes or goes.
#[derive(Default)]
pub(crate) struct BlockNames(FxHashMap<Block, usize>);

impl BlockNames {
    pub fn term(&mut self, ir: &Ir, block: Block) -> Term {
        Term::Text(ir.name(&self.name(ir, block).unwrap_or_else(|| "a block".into())))
    }

    fn name(&mut self, ir: &Ir, block: Block) -> Option<String> {
        let region = ir.region_of(block)?;
        if ir.region_blocks(region).nth(1).is_some() {
            if !self.0.contains_key(&block) {
                self.0.extend(ir.region_blocks(region).zip(0..));
            }
            return Some(format!("`^bb{}`", self.0.get(&block)?));
        }
        // A block that is alone has no label.
        let owner = ir.block_owner(block)?;
        if ir.has(owner, Traits::FUNCTION) {
            return Some(format!("the body of `@{}`", ir.symbol_text(owner)));
        }
        let part = match ir.info(owner).regions {
            Some(1) => "the body",
            Some(2) if ir.regions(owner)[0] == region => "the first region",
            Some(2) => "the second region",
            _ => "a region",
        };
        Some(format!("{part} of `{}`", ir.op_name(owner)))
    }
}
