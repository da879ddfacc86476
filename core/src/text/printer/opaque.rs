//! Prints an opaque op as it was written, with today's names for its values and blocks.

use super::{Listing, Printer, RegionParts};
use crate::ir::opaque::Piece;
use crate::ir::print::Style;
use crate::ir::{Ir, Op};

impl Printer<'_> {
    pub(super) fn written_op(&mut self, op: Op) {
        let ir = self.ir;
        // A function may have many, and each would list them all again.
        let arguments: Vec<_> =
            ir.regions(op).iter().map(|&region| ir.entry_block(region).map(|entry| ir.arguments(entry))).collect();
        let argument = |region: usize, index: usize| arguments[region].as_ref().expect("a block has them")[index];
        for &piece in ir.written_text(op) {
            match piece {
                Piece::Operand(index) => _ = self.value(ir.operand(op, index)),
                Piece::Successor(index) => _ = self.block_name(ir.successors(op)[index]),
                Piece::Argument(region, index) => _ = self.value(argument(region, index)),
                Piece::ArgumentLocation(region, index) => _ = self.argument_location(argument(region, index)),
                Piece::Region { index, has_label } => {
                    let parts = if has_label { RegionParts::ALL } else { RegionParts::OPS };
                    self.region_showing(op, ir.regions(op)[index], parts, has_label);
                }
                _ => self.inner.piece(piece),
            }
        }
    }
}

impl Listing {
    /// A folded listing only says that there are some, as they may hold a model's weights.
    pub(super) fn add_resources(&mut self, ir: &Ir, style: Style) {
        let Some(resources) = ir.resources else { return };
        let text = if style.folded { "{-# resources #-}" } else { ir.text(resources) };
        for line in [""].into_iter().chain(text.lines()) {
            self.text.extend([line, "\n"]);
            self.line_ops.push(None);
        }
    }
}
