//! The read-after-write test: whether a write in place would spoil a tensor that is still to be read.

use super::analysis::Analyzer;
use super::buffers::Held;
use super::places::Place;
use super::reads::Read;
use super::reasons::Conflict;
use crate::analysis::handovers::OperandAt;
use crate::analysis::windows::are_apart;
use crate::dialects::tensor;
use crate::ir::{Value, Window};
use crate::limits;

impl Analyzer<'_> {
    /// The first conflict, and then others for as long as all are with tensors from one slice.
    pub(super) fn conflicts(&mut self, write: OperandAt, destination: Held, written: Place) -> Vec<Conflict> {
        let now = self.order.start(write.0);
        let mut live = std::mem::take(self.buffers.live(destination.buffer));
        let mut conflicts = Vec::<Conflict>::new();
        let mut budget = limits::SHARED_READS;
        // The latest tensors come first, as they are the likeliest to be dead, and then cost nothing again.
        for at in (0..live.len()).rev() {
            let tensor = live[at];
            if self.reads.from(tensor, now).is_empty() {
                live.swap_remove(at);
                continue;
            }
            let Some(read) = self.spoilt_read(tensor, write, written, &mut budget) else { continue };
            let is_next_iteration = read.is_repeated && self.order.start(read.op) <= now;
            conflicts.push(Conflict {
                tensor,
                write: write.0,
                read: read.op,
                is_next_iteration,
                is_assumed: budget == 0,
            });
            let slice = self.held[&tensor].slice;
            if slice.is_none() || slice != self.held[&conflicts[0].tensor].slice || budget == 0 {
                break;
            }
        }
        *self.buffers.live(destination.buffer) = live;
        conflicts
    }

    /// Once the budget is spent, any later read counts.
    fn spoilt_read(&self, tensor: Value, write: OperandAt, written: Place, budget: &mut usize) -> Option<Read> {
        let place = self.held[&tensor].place;
        let mut reads = self.reads.from(tensor, self.order.start(write.0));
        *budget = budget.saturating_sub(1);
        if *budget > 0 && self.places.are_apart(self.ir, written, place) {
            return None;
        }
        while let Some((&read, rest)) = reads.split_first() {
            reads = match self.order.end_of_other_branch(self.ir, write.0, read.until) {
                Some(end) => self.reads.from(tensor, end),
                None if *budget > 0 && self.is_harmless(read, place, write, written) => {
                    *budget -= 1;
                    rest
                }
                None => return Some(read),
            };
        }
        None
    }

    /// For a read of the tensor at `place`.
    fn is_harmless(&self, read: Read, place: Place, (write, operand): OperandAt, written: Place) -> bool {
        let ir = self.ir;
        // In another iteration, the same window may be other elements.
        if read.is_repeated {
            return false;
        }
        let goes_element_by_element = || {
            ir.structure(write).is_some_and(|structure| {
                let map = &structure.maps[operand];
                self.places.are_same(place, written) && map.is_permutation() && structure.maps[read.operand] == *map
            })
        };
        if read.op == write
            && (read.operand == operand || self.copied.contains(&(write, read.operand)) || goes_element_by_element())
        {
            return true;
        }
        let Some(window) = self.places.window_in(place, written) else { return false };
        match ir.slice(read.op) {
            Some(slice) => are_apart(ir, &slice.window, window),
            // It keeps all of its destination but this very window.
            None => {
                tensor::is_insertion(ir, read.op) && read.operand == 1 && Window::of(ir, read.op).folded(ir) == *window
            }
        }
    }
}
