//! Reaching a step inside a pass. Only the snapshot before the pass is kept, so the pass runs again.

use super::{ConfiguredPass, Event, Observer, Pattern, Sentence};
use crate::ir::{Ir, Op};
use std::rc::Rc;

/// The IR just before and just after a step, counted from 0. The pass must have succeeded on `start` before.
pub(crate) fn replay(pass: &ConfiguredPass, start: &Rc<Ir>, step: usize) -> [Rc<Ir>; 2] {
    let mut snapshots = Snapshots { steps_seen: 0, wanted: step, taken: [Rc::clone(start), Rc::clone(start)] };
    _ = pass.run_unverified(&mut Ir::clone(start), Some(&mut snapshots));
    snapshots.taken
}

struct Snapshots {
    steps_seen: usize,
    wanted: usize,
    taken: [Rc<Ir>; 2],
}

impl Observer for Snapshots {
    fn after_step(&mut self, ir: &Ir, _: &Pattern, _: Op, _: &Sentence, _: &[Event]) {
        self.steps_seen += 1;
        if let Some(snapshot) = self.steps_seen.checked_sub(self.wanted).and_then(|index| self.taken.get_mut(index)) {
            *snapshot = Rc::new(ir.clone());
        }
    }
}
