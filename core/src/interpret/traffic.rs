//! Counts a run's loads and stores, and sends them through a simulated cache.
//!
//! Buffers lie one after another in the order of their allocation, each starting on a line. No address is used twice.

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::cache::Cache;
use super::{Access, CacheShape, Datum, Machine, Watcher};
use crate::ir::{Ir, Op, Type, Value};

/// A load or a store counts once, however many cells it has. Each line that it touches is one hit or one miss.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Traffic {
    pub loads: u64,
    pub stores: u64,
    pub hits: u64,
    pub misses: u64,
}

impl Traffic {
    pub fn accesses(&self) -> u64 {
        self.loads + self.stores
    }
}

pub(crate) struct Meter<'a> {
    ir: &'a Ir,
    cache: Cache,
    line_bytes: u64,
    /// By the numbers of the buffers that are alive.
    placements: FxHashMap<usize, Placement>,
    placed_buffers: usize,
    next_address: u64,
    pub traffic: Traffic,
    /// On the heap, over the whole run.
    pub allocated_bytes: u64,
}

struct Placement {
    address: u64,
    element_bytes: u64,
}

impl<'a> Meter<'a> {
    pub fn new(ir: &'a Ir, shape: CacheShape) -> Meter<'a> {
        Meter {
            ir,
            cache: Cache::new(shape),
            line_bytes: shape.line().into(),
            placements: FxHashMap::default(),
            placed_buffers: 0,
            next_address: 0,
            traffic: Traffic::default(),
            allocated_bytes: 0,
        }
    }
}

impl Watcher for Meter<'_> {
    /// The first value to hold a buffer is the result of the op that allocated it.
    fn on_value(&mut self, value: Value, datum: &Datum, _: Option<Op>) {
        if let Datum::MemRef(view) = datum
            && view.buffer.number >= self.placed_buffers
        {
            let element_bytes = scalar_bytes(self.ir, self.ir.ty(value));
            self.placements.insert(view.buffer.number, Placement { address: self.next_address, element_bytes });
            self.placed_buffers = view.buffer.number + 1;
            let bytes = view.buffer.elements.borrow().len() as u64 * element_bytes;
            self.next_address += bytes.next_multiple_of(self.line_bytes);
        }
    }

    fn on_allocate(&mut self, _: Op, _: usize, bytes: u64) {
        self.allocated_bytes += bytes;
    }

    fn on_free(&mut self, buffer: usize) {
        self.placements.remove(&buffer);
    }

    fn on_access(&mut self, machine: &Machine, access: &Access) {
        // No memref ever holds a buffer from `malloc`, so that is placed when it is first used.
        let buffer = &access.view.buffer;
        if let Some(bytes) = machine.cell_bytes(buffer.number).filter(|_| !self.placements.contains_key(&buffer.number))
        {
            self.placements
                .insert(buffer.number, Placement { address: self.next_address, element_bytes: bytes as u64 });
            self.next_address +=
                (buffer.elements.borrow().len() as u64 * bytes as u64).next_multiple_of(self.line_bytes);
        }
        let Some(Placement { address, element_bytes }) = self.placements.get(&access.view.buffer.number) else {
            return;
        };
        *(if access.is_write { &mut self.traffic.stores } else { &mut self.traffic.loads }) += 1;
        let mut last_line = None;
        for &position in access.positions {
            let line = (address + position as u64 * element_bytes) >> self.line_bytes.trailing_zeros();
            if last_line.replace(line) != Some(line) {
                *(if self.cache.touch(line) { &mut self.traffic.hits } else { &mut self.traffic.misses }) += 1;
            }
        }
    }
}

pub(crate) fn scalar_bytes(ir: &Ir, memref: Type) -> u64 {
    ir.type_kind(ir.element(ir.element(memref))).bits().div_ceil(8).next_power_of_two().into()
}
