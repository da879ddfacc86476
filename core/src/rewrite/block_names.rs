//! What a sentence calls a block.

use super::Term;
use crate::ir::{Block, Ir, Traits};
use crate::text::readable_labels;
use rustc_hash::FxHashMap;

/// A block's number is its place in its region, so this holds only while no block comes or goes.
#[derive(Default)]
pub(crate) struct BlockNames(FxHashMap<Block, Term>);

impl BlockNames {
    pub fn term(&mut self, ir: &Ir, block: Block) -> Term {
        let Some(region) = ir.region_of(block).filter(|&region| ir.region_blocks(region).nth(1).is_some()) else {
            return Term::Text(ir.name(&Self::by_role(ir, block).unwrap_or_else(|| "a block".into())));
        };
        if !self.0.contains_key(&block) {
            let terms =
                readable_labels(ir, region).into_iter().zip(0..).map(|(label, number)| Term::Block(number, label));
            self.0.extend(ir.region_blocks(region).zip(terms));
        }
        self.0[&block]
    }

    /// A block that is alone has no label.
    fn by_role(ir: &Ir, block: Block) -> Option<String> {
        let region = ir.region_of(block)?;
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
