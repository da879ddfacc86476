//! The counts of a run: the traffic of the whole program, and how busy each nest is.

use crate::interpret::{self, Access, CacheShape, Datum, Machine, Meter, Run, Traffic, Watcher};
use crate::ir::{Ir, Op, Value};
use crate::limits;
use crate::session::stop::Stop;
use crate::views::loops::loop_nests;
use rustc_hash::FxHashMap;

pub(super) struct Census {
    pub traffic: Traffic,
    pub nests: FxHashMap<Op, NestUse>,
    pub run: Run,
    pub stop: Option<Stop>,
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
    pub fn take(ir: &Ir, cache: CacheShape) -> Census {
        let mut taker = CensusTaker::new(ir, cache);
        let run = interpret::run(ir, limits::PAGE_RUN_STEPS, Some(&mut taker));
        taker.finish(ir, run)
    }

    /// The program would go on, so each count is only a lower bound.
    pub fn is_partial(&self) -> bool {
        self.stop.as_ref().is_some_and(Stop::is_limit)
    }
}

pub(super) struct CensusTaker<'a> {
    pub meter: Meter<'a>,
    nests: FxHashMap<Op, NestUse>,
}

impl<'a> CensusTaker<'a> {
    pub fn new(ir: &'a Ir, cache: CacheShape) -> Self {
        let nests = loop_nests(ir).into_iter().map(|nest| (nest, NestUse::default())).collect();
        CensusTaker { meter: Meter::new(ir, cache), nests }
    }

    pub fn finish(self, ir: &Ir, run: Run) -> Census {
        let CensusTaker { meter, mut nests } = self;
        for interrupted in nests.values_mut().filter(|nest| nest.runs_under_way > 0) {
            interrupted.accesses += meter.traffic.accesses() - interrupted.accesses_at_start;
        }
        Census { traffic: meter.traffic, nests, stop: Stop::of(ir, &run), run }
    }
}

impl Watcher for CensusTaker<'_> {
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
