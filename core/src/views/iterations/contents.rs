//! What a drawn buffer holds at each iteration.

use crate::interpret::Buffer;
use crate::ir::{List, Scalar};
use std::rc::Rc;

/// With more writes than this, the grid shows no numbers.
const MOST_WRITES: usize = 200_000;

#[derive(Default)]
pub(super) struct Contents {
    /// In order of time: an iteration, a position, and what is there from then on.
    writes: Vec<(u32, u32, Scalar)>,
    /// A watcher hears of a store before it happens, so its numbers are read later.
    pending: Option<(u32, Rc<Buffer>, List<usize>)>,
}

impl Contents {
    /// The grid shows this buffer from the iteration on.
    pub fn start(&mut self, iteration: u32, buffer: &Buffer) {
        self.settle();
        let elements = buffer.elements.borrow();
        self.note(iteration, elements.iter().copied().enumerate());
    }

    pub fn expect_store(&mut self, iteration: u32, buffer: &Rc<Buffer>, positions: &[usize]) {
        self.settle();
        self.pending = Some((iteration, Rc::clone(buffer), positions.into()));
    }

    /// Reads what the last store wrote.
    pub fn settle(&mut self) {
        let Some((iteration, buffer, positions)) = self.pending.take() else { return };
        let elements = buffer.elements.borrow();
        self.note(iteration, positions.iter().map(|&at| (at, elements.get(at).copied().unwrap_or(Scalar::Undefined))));
    }

    fn note(&mut self, iteration: u32, numbers: impl Iterator<Item = (usize, Scalar)>) {
        if self.writes.len() < MOST_WRITES {
            self.writes.extend(numbers.map(|(position, number)| (iteration, position as u32, number)));
        }
    }

    /// All `count` elements once the iteration is over, if that was recorded.
    pub fn after(&self, iteration: u32, count: usize) -> Option<Vec<Scalar>> {
        let known = self.writes.partition_point(|write| write.0 <= iteration);
        if known >= MOST_WRITES {
            return None;
        }
        let mut elements = vec![Scalar::Undefined; count];
        for &(_, position, number) in &self.writes[..known] {
            *elements.get_mut(position as usize)? = number;
        }
        Some(elements)
    }
}
