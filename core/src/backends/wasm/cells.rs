//! What straight-line code has just loaded or stored. With it, the turns of an unrolled loop load a cell only once, and
//! only the last of them stores it.

use super::code::{Kind, Local, Operand};
use rustc_hash::{FxHashMap, FxHashSet};

#[derive(Clone, Copy, PartialEq)]
pub(super) struct Cell {
    pub address: Operand,
    pub offset: u32,
    pub kind: Kind,
}

#[derive(Default)]
pub(super) struct KnownCells {
    is_watching: bool,
    contents: Vec<(Cell, Local)>,
    /// The stores that no load may have seen yet, each with its place in the current scope.
    unseen: Vec<(Cell, usize)>,
    buffers: Buffers,
}

impl KnownCells {
    /// Nothing is remembered unless it watches. Returns whether it did before.
    pub fn watch(&mut self, is_watching: bool) -> bool {
        std::mem::replace(&mut self.is_watching, is_watching)
    }

    pub fn forget(&mut self) {
        self.contents.clear();
        self.unseen.clear();
    }

    pub fn content(&self, cell: Cell) -> Option<Local> {
        self.contents.iter().find(|(known, _)| *known == cell).map(|&(_, content)| content)
    }

    pub fn note_allocation(&mut self, buffer: Operand) {
        self.buffers.allocated.insert(buffer);
    }

    pub fn note_address(&mut self, address: Operand, buffer: Operand) {
        if self.is_watching && self.buffers.allocated.contains(&buffer) {
            self.buffers.of_address.insert(address, buffer);
        }
    }

    pub fn note_load(&mut self, cell: Cell, content: Local) {
        self.unseen.retain(|&(stored, _)| self.buffers.are_apart(stored, cell));
        self.contents.extend(self.is_watching.then_some((cell, content)));
    }

    /// Returns the place of an earlier store that this one makes needless.
    pub fn note_store(&mut self, cell: Cell, content: Option<Local>, place: usize) -> Option<usize> {
        let needless = self.unseen.extract_if(.., |(stored, _)| *stored == cell).last();
        self.contents.retain(|&(known, _)| self.buffers.are_apart(known, cell));
        if self.is_watching {
            self.contents.extend(content.map(|content| (cell, content)));
            self.unseen.push((cell, place));
        }
        needless.map(|(_, place)| place)
    }
}

#[derive(Default)]
struct Buffers {
    /// Those straight from the allocator. No two of them overlap while both may be used.
    allocated: FxHashSet<Operand>,
    of_address: FxHashMap<Operand, Operand>,
}

impl Buffers {
    fn are_apart(&self, a: Cell, b: Cell) -> bool {
        let end = |cell: Cell| u64::from(cell.offset) + cell.kind.bytes() as u64;
        match a.address == b.address {
            true => end(a) <= b.offset.into() || end(b) <= a.offset.into(),
            false => self.of_address.get(&a.address).zip(self.of_address.get(&b.address)).is_some_and(|(a, b)| a != b),
        }
    }
}
