//! Following ops through rewrites, so that a script's handles stay true.

use super::{Event, Rewriter};
use crate::ir::Op;

impl Rewriter<'_> {
    /// The ops that were replaced since the last call, each with its heir. The first call starts the tracking.
    pub fn take_heirs(&mut self) -> Vec<(Op, Op)> {
        self.heirs.replace(Vec::new()).unwrap_or_default()
    }

    /// As in MLIR, only an op of the same kind inherits a place in a handle.
    pub(super) fn note_heirs(&mut self) {
        let Some(mut heirs) = self.heirs.take() else { return };
        let pairs = self.events().iter().filter_map(|&event| match event {
            Event::Created { op: heir, from: op }
            | Event::Succeeded { op, heir }
            | Event::Merged { op, into: heir } => Some((op, heir)),
            _ => None,
        });
        heirs.extend(
            pairs.filter(|&(op, heir)| !self.is_live(op) && self.is_live(heir) && self.kind(op) == self.kind(heir)),
        );
        self.heirs = Some(heirs);
    }
}
