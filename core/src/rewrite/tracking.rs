//! What a script needs to know of the steps that one of its lines takes.

use super::{Event, Pattern, Rewriter, Sentence};
use crate::ir::Op;

#[derive(Default)]
pub(crate) struct Tracked {
    /// Erased ops, each with the op that has taken its place. As in MLIR, that must be of the same kind.
    pub heirs: Vec<(Op, Op)>,
    /// Of the first step that is not just housekeeping.
    pub headline: Option<Sentence>,
}

impl Rewriter<'_> {
    /// Since the last call. The first call starts the tracking.
    pub fn take_tracked(&mut self) -> Tracked {
        self.tracked.replace(Tracked::default()).unwrap_or_default()
    }

    pub(super) fn track(&mut self, pattern: &Pattern) {
        let Some(mut tracked) = self.tracked.take() else { return };
        let pairs = self.events().iter().filter_map(|&event| match event {
            Event::Created { op: heir, from: op }
            | Event::Succeeded { op, heir }
            | Event::Merged { op, into: heir } => Some((op, heir)),
            _ => None,
        });
        tracked.heirs.extend(
            pairs.filter(|&(op, heir)| !self.is_live(op) && self.is_live(heir) && self.kind(op) == self.kind(heir)),
        );
        if tracked.headline.is_none() && !pattern.is_routine {
            tracked.headline = Some(self.sentence.clone());
        }
        self.tracked = Some(tracked);
    }
}
