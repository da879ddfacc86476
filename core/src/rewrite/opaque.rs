//! How passes keep clear of opaque ops.
//!
//! No step is about an opaque op. Inside one, whose regions may obey any rule, only pure ops are simplified. An opaque
//! op goes along with the code around it when a loop is lowered, or when code that can never run is erased.

use super::{Match, Rewriter, require};
use crate::diagnostic::Diagnostic;
use crate::ir::opaque::why_opaque;
use crate::ir::{Ir, Op, Traits};

impl Rewriter<'_> {
    pub(super) fn check_clear_of_opaque(&self, op: Op) -> Match {
        if !self.registry.has_opaque_ops() {
            return Ok(());
        }
        require(!self.is_opaque(op), "it is opaque, and no pass touches what it does not know")?;
        let is_free = may_change_anywhere(self, op) || self.enclosing(op, Traits::OPAQUE).is_none();
        require(is_free, "it stands in an opaque op, where only ops without effects are simplified")
    }

    /// Tells why a pass that did nothing may have been expected to.
    pub(super) fn remark_on_sheltered_ops(&mut self) {
        let shelters = |&op: &Op| {
            let is_sheltered = |inner| !self.is_opaque(inner) && !self.regions(inner).is_empty();
            self.is_opaque(op) && self.preorder(op, |_| true).any(is_sheltered)
        };
        if let Some(op) = self.targets().into_iter().find(shelters) {
            let why = why_opaque(self, self.op_name(op));
            self.remark(op, format!("{why}, so the loops and branches in it are left alone"));
        }
    }
}

fn may_change_anywhere(ir: &Ir, op: Op) -> bool {
    ir.is_pure(op) && !ir.info(op).traits.intersects(Traits::TERMINATOR | Traits::SCOPED_OPERANDS | Traits::SYMBOL)
}

/// The error with which a pass gives up for the sake of an opaque op. The pass then declines as a whole.
pub(crate) fn blocked_by(ir: &Ir, op: Op) -> Diagnostic {
    Diagnostic::error(ir.span(op), format!("{}, and could not keep its text true", why_opaque(ir, ir.op_name(op))))
}

/// Whether an error lies with an opaque op, or with one inside it.
pub(super) fn blames_opaque(ir: &Ir, error: &Diagnostic) -> Option<Op> {
    ir.payload(ir.module()).find(|&op| ir.is_opaque(op) && ir.span(op).contains(error.span))
}
