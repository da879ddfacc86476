//! Follows a run's heap: when each buffer comes and goes, the most that is in use at once, and what is copied.
//!
//! Time counts events, of which there are three kinds: an allocation, a copy and a free.

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap};
use serde::{Deserialize, Serialize};

use super::{Datum, Watcher};
use crate::ir::{Op, Value};
use crate::limits;
use crate::sort::SharedSort;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct HeapUse {
    pub allocations: u64,
    pub peak_bytes: u64,
    pub copied_bytes: u64,
}

#[derive(Default)]
pub(crate) struct HeapMeter {
    pub totals: HeapUse,
    /// Those of the first buffers. The totals cover all.
    pub lifetimes: Vec<Lifetime>,
    /// The bytes in use after each event, until there are too many to draw.
    pub in_use: Vec<u64>,
    alive: FxHashMap<usize, Alive>,
    bytes: u64,
}

pub(crate) struct Lifetime {
    pub op: Op,
    pub bytes: u64,
    pub start: usize,
    pub end: Option<usize>,
    /// The copies into it, and when they happen.
    pub copies: Vec<(usize, Op)>,
}

struct Alive {
    op: Op,
    bytes: u64,
    lifetime: Option<usize>,
}

/// What one op has allocated, and nothing has freed.
pub(crate) struct Leak {
    pub op: Op,
    pub buffers: usize,
    pub bytes: u64,
}

impl Leak {
    pub fn message(&self) -> String {
        match self.buffers {
            1 => format!("this buffer of {} bytes is never freed", self.bytes),
            count => format!("{count} buffers from here, of {} bytes in all, are never freed", self.bytes),
        }
    }
}

impl HeapMeter {
    /// For a run that has come to its end. They are in the order of allocation.
    pub fn leaks(&self) -> Vec<Leak> {
        let mut alive: Vec<_> = self.alive.iter().collect();
        alive.shared_sort_by_key(|&(number, _)| number);
        let mut leaks = IndexMap::<Op, Leak, FxBuildHasher>::default();
        for (_, &Alive { op, bytes, .. }) in alive {
            let leak = leaks.entry(op).or_insert(Leak { op, buffers: 0, bytes: 0 });
            leak.buffers += 1;
            leak.bytes += bytes;
        }
        leaks.into_values().collect()
    }

    pub fn is_cut_short(&self) -> bool {
        self.in_use.len() == limits::DRAWN_HEAP_EVENTS || self.totals.allocations > limits::DRAWN_BUFFERS as u64
    }

    /// The time of an event that has just happened, if it is recorded.
    fn tick(&mut self) -> Option<usize> {
        (!self.is_cut_short()).then(|| {
            self.in_use.push(self.bytes);
            self.in_use.len() - 1
        })
    }
}

impl Watcher for HeapMeter {
    fn on_value(&mut self, _: Value, _: &Datum, _: Option<Op>) {}

    fn on_allocate(&mut self, op: Op, buffer: usize, bytes: u64) {
        self.bytes += bytes;
        self.totals.allocations += 1;
        self.totals.peak_bytes = self.totals.peak_bytes.max(self.bytes);
        let lifetime = self.tick().map(|start| {
            self.lifetimes.push(Lifetime { op, bytes, start, end: None, copies: Vec::new() });
            self.lifetimes.len() - 1
        });
        self.alive.insert(buffer, Alive { op, bytes, lifetime });
    }

    fn on_free(&mut self, buffer: usize) {
        let Some(Alive { bytes, lifetime, .. }) = self.alive.remove(&buffer) else { return };
        self.bytes -= bytes;
        if let Some((now, lifetime)) = self.tick().zip(lifetime) {
            self.lifetimes[lifetime].end = Some(now);
        }
    }

    fn on_copy(&mut self, op: Op, buffer: usize, bytes: u64) {
        self.totals.copied_bytes += bytes;
        if let Some(lifetime) = self.alive.get(&buffer).and_then(|alive| alive.lifetime)
            && let Some(now) = self.tick()
        {
            self.lifetimes[lifetime].copies.push((now, op));
        }
    }
}
