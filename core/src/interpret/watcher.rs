//! How something outside follows a run. With no watcher, each event costs one test of an `Option`.

use super::traffic::scalar_bytes;
use super::{Buffer, Storage};
use super::{Datum, Flow, Machine, Progress, View};
use crate::ir::{Block, List, Op, Value};
use crate::sort::SharedSort;
use std::ops::Range;

pub(crate) trait Watcher {
    /// `call` is the innermost call under way.
    fn on_value(&mut self, value: Value, datum: &Datum, call: Option<Op>);

    /// Whether the buffer with this number should keep its contents once it is freed.
    fn keeps(&self, _buffer: usize) -> bool {
        false
    }

    /// An op has made a buffer on the heap.
    fn on_allocate(&mut self, _op: Op, _buffer: usize, _bytes: u64) {}

    fn on_free(&mut self, _buffer: usize) {}

    /// An op has copied so many bytes into a buffer.
    fn on_copy(&mut self, _op: Op, _buffer: usize, _bytes: u64) {}

    fn on_access(&mut self, _machine: &Machine, _access: &Access) {}

    /// A vector's lanes are about to be moved, each at a position in the buffer. It may be that none has one.
    fn on_lanes(&mut self, _machine: &mut Machine, _op: Op, _positions: &[Option<usize>]) {}

    /// An op with regions starts. It enters any number of blocks, and then finishes.
    fn on_start(&mut self, _op: Op) {}

    fn on_enter(&mut self, _op: Op, _block: Block, _arguments: &[Datum], _progress: &Progress) {}

    fn on_finish(&mut self, _op: Op) {}
}

/// One load or one store. That of a vector has several cells.
pub(crate) struct Access<'a> {
    pub op: Op,
    pub is_write: bool,
    pub view: &'a View,
    /// Where each cell lies in the view's buffer, in ascending order. Lanes that broadcast one cell count once.
    pub positions: &'a [usize],
}

impl Machine<'_> {
    /// `bytes` is for a buffer that is not the memref that the current op yields.
    pub(super) fn report_allocation(&mut self, buffer: &Buffer, bytes: Option<u64>) {
        let ir = self.ir;
        if let Some(watcher) = self.watcher.as_mut().filter(|_| buffer.storage == Storage::Heap) {
            let scalar_bytes = ir.results(self.current).first().map_or(8, |&result| scalar_bytes(ir, ir.ty(result)));
            let bytes = bytes.unwrap_or(buffer.elements.borrow().len() as u64 * scalar_bytes);
            watcher.on_allocate(self.current, buffer.number, bytes);
        }
    }

    /// The current op has copied so many scalars, each of the size of those in `to`.
    pub fn report_copy(&mut self, to: &Buffer, scalars: u64) {
        let ir = self.ir;
        let by_type = || scalar_bytes(ir, ir.operand_type(self.current, 0));
        let bytes = self.cell_bytes(to.number).map_or_else(by_type, |bytes| bytes as u64);
        if let Some(watcher) = &mut self.watcher {
            watcher.on_copy(self.current, to.number, scalars * bytes);
        }
    }

    pub(super) fn report_start(&mut self, op: Op, progress: &Progress) {
        if let (Some(watcher), None) = (&mut self.watcher, progress.terminator) {
            watcher.on_start(op);
        }
    }

    pub(super) fn report_flow(&mut self, op: Op, flow: &Flow, progress: &Progress) {
        match (&mut self.watcher, flow) {
            (Some(watcher), Flow::Enter(block, arguments)) => watcher.on_enter(op, *block, arguments, progress),
            (Some(watcher), Flow::Done(_)) => watcher.on_finish(op),
            (None, _) => {}
        }
    }

    pub(super) fn report_lanes(&mut self, view: &View, is_write: bool, positions: &[Option<usize>]) {
        if let Some(watcher) = self.watcher.take() {
            watcher.on_lanes(self, self.current, positions);
            self.watcher = Some(watcher);
        }
        if self.watcher.is_some() {
            let mut positions: List<_> = positions.iter().flatten().copied().collect();
            positions.shared_sort();
            positions.dedup();
            self.report_positions(view, is_write, &positions);
        }
    }

    pub(super) fn report_access(&mut self, view: &View, is_write: bool, positions: Range<usize>) {
        match positions.len() {
            _ if self.watcher.is_none() => {}
            1 => self.report_positions(view, is_write, &[positions.start]),
            _ => self.report_positions(view, is_write, &positions.collect::<List<_>>()),
        }
    }

    fn report_positions(&mut self, view: &View, is_write: bool, positions: &[usize]) {
        // A transfer whose lanes are all masked or out of bounds never reaches memory.
        if let Some(watcher) = self.watcher.take_if(|_| !positions.is_empty()) {
            watcher.on_access(self, &Access { op: self.current, is_write, view, positions });
            self.watcher = Some(watcher);
        }
    }
}
