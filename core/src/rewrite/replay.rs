//! Reaching a step inside a pass. Only the snapshot before the pass is kept, so the pass runs again.

use super::{ConfiguredPass, Event, Observer, Pattern, Sentence};
use crate::ir::{Ir, Op};
use std::ops::RangeInclusive;
use std::rc::Rc;

/// The IR just before the first of these steps and just after the last, counted from 0. The pass must have taken them on
/// `start` before.
pub(crate) fn replay(pass: &ConfiguredPass, start: &Rc<Ir>, steps: RangeInclusive<usize>) -> [Rc<Ir>; 2] {
    let mut snapshots = Snapshots {
        steps_seen: 0,
        wanted: [*steps.start(), steps.end() + 1],
        taken: [Rc::clone(start), Rc::clone(start)],
    };
    _ = pass.run_unverified(&mut Ir::clone(start), Some(&mut snapshots));
    snapshots.taken
}

struct Snapshots {
    steps_seen: usize,
    /// After how many steps.
    wanted: [usize; 2],
    taken: [Rc<Ir>; 2],
}

impl Observer for Snapshots {
    fn after_step(&mut self, ir: &Ir, _: &Pattern, _: Op, _: &Sentence, _: &[Event]) {
        self.steps_seen += 1;
        if let Some(which) = self.wanted.iter().position(|&wanted| wanted == self.steps_seen) {
            self.taken[which] = Rc::new(ir.clone());
        }
    }
}
