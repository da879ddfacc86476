//! A first run, which only counts: the traffic of the whole program, and how busy each nest is.

use crate::exec::{self, Access, CacheShape, Datum, Machine, Meter, Traffic, Watcher};
use crate::ir::{Ir, Op, Value};
use crate::limits;
use rustc_hash::FxHashMap;

pub(super) struct Census {
    pub traffic: Traffic,
    pub nests: FxHashMap<Op, NestUse>,
    /// What stopped the program early.
    pub trap: Option<String>,
}

#[derive(Default)]
pub(super) struct NestUse {
    pub runs: usize,
    pub accesses: u64,
    /// More than 1 in a recursion.
    runs_under_way: usize,
    accesses_at_start: u64,
}

impl Census {
    pub fn take(ir: &Ir, nests: &[Op], cache: CacheShape) -> Census {
        let nests = nests.iter().map(|&nest| (nest, NestUse::default())).collect();
        let mut counter = Counter { meter: Meter::new(ir, cache), nests };
        let trap = exec::run(ir, limits::PAGE_RUN_STEPS, Some(&mut counter)).trap.map(|trap| trap.message);
        let Counter { meter, mut nests } = counter;
        for interrupted in nests.values_mut().filter(|nest| nest.runs_under_way > 0) {
            interrupted.accesses += meter.traffic.accesses() - interrupted.accesses_at_start;
        }
        Census { traffic: meter.traffic, nests, trap }
    }
}

struct Counter<'a> {
    meter: Meter<'a>,
    nests: FxHashMap<Op, NestUse>,
}

impl Watcher for Counter<'_> {
    fn on_value(&mut self, value: Value, datum: &Datum, call: Option<Op>) {
        self.meter.on_value(value, datum, call);
    }

    fn on_free(&mut self, buffer: usize) {
        self.meter.on_free(buffer);
    }

    fn on_access(&mut self, machine: &Machine, access: &Access) {
        self.meter.on_access(machine, access);
    }

    fn on_start(&mut self, op: Op) {
        let Some(nest) = self.nests.get_mut(&op) else { return };
        if nest.runs_under_way == 0 {
            nest.accesses_at_start = self.meter.traffic.accesses();
        }
        nest.runs += 1;
        nest.runs_under_way += 1;
    }

    fn on_finish(&mut self, op: Op) {
        let Some(nest) = self.nests.get_mut(&op) else { return };
        nest.runs_under_way -= 1;
        if nest.runs_under_way == 0 {
            nest.accesses += self.meter.traffic.accesses() - nest.accesses_at_start;
        }
    }
}
