//! Asking what an op folds to, without folding it.

use super::{Event, Pattern, Rewriter};
use crate::ir::{Folded, InsertionPoint, Ir, Op};

impl Ir {
    /// What the first of the op's folds to apply would make of it. This may leave unused ops behind, so it is for a copy.
    pub fn try_folds(&mut self, op: Op) -> Option<Folded> {
        let context = self.context();
        let info = context.registry.info(self.kind(op));
        let named = info.patterns.iter().filter(|pattern| pattern.is_fold).find_map(|pattern| match pattern.finder() {
            Some(find) => find(self, op),
            None => pattern.might_apply(self, op).then(|| self.apply_to_twin(pattern, op))?,
        });
        named.or_else(|| info.fold?(self, op))
    }

    /// A fold that is written in DRR shows what it does only by doing it.
    fn apply_to_twin(&mut self, pattern: &Pattern, op: Op) -> Option<Folded> {
        let twin = self.create_op(self.describe(op), self.loc(op), self.span(op));
        self.insert(twin, InsertionPoint::Before(op));
        let mut rw = Rewriter::new(self, None);
        if rw.apply(pattern, twin).is_err() {
            rw.erase_op(twin);
            return None;
        }
        let replacement = |event: &Event| if let Event::Replaced { by, .. } = *event { Some(by) } else { None };
        rw.events().iter().find_map(replacement).map(Folded::value)
    }
}
