//! Runs the program, and keeps all there is to know of one execution of a transfer.

use super::site::Site;
use crate::dialects::vector::{Lane, Transfer};
use crate::interpret::{self, Datum, Machine, Trap, View, Watcher};
use crate::ir::{Ir, List, Op, Scalar, Value};
use crate::limits;
use crate::session::stop::Stop;
use std::rc::Rc;

pub(super) struct Recording {
    /// Held so that its address stays its identity.
    ir: Rc<Ir>,
    op: Op,
    wanted_run: usize,
    pub run_count: usize,
    pub next_partial_run: Option<usize>,
    pub execution: Option<Execution>,
    pub stop: Option<Stop>,
}

pub(super) struct Execution {
    pub view: Rc<View>,
    /// The view's whole buffer, just before the transfer.
    memory: Vec<Scalar>,
    pub start: List<i64>,
    pub lanes: Vec<Lane>,
    /// One for each lane.
    pub values: Vec<Scalar>,
    pub padding: Option<Scalar>,
}

impl Recording {
    /// Past the last run, it records the last.
    pub fn take(site: &Site, wanted_run: usize) -> Recording {
        let recording = Recording::of_run(site, wanted_run);
        match recording.run_count.checked_sub(1) {
            Some(last) if last < wanted_run => Recording { wanted_run, ..Recording::of_run(site, last) },
            _ => recording,
        }
    }

    fn of_run(site: &Site, wanted_run: usize) -> Recording {
        let mut recorder =
            Recorder { site, wanted_run, run_count: 0, earlier_partial: None, later_partial: None, execution: None };
        let run = interpret::run(&site.ir, limits::PAGE_RUN_STEPS, Some(&mut recorder));
        Recording {
            ir: Rc::clone(&site.ir),
            op: site.op,
            wanted_run,
            run_count: recorder.run_count,
            next_partial_run: recorder.later_partial.or(recorder.earlier_partial),
            execution: recorder.execution,
            stop: Stop::of(&site.ir, &run),
        }
    }

    pub fn is_of(&self, site: &Site, run: usize) -> bool {
        Rc::ptr_eq(&self.ir, &site.ir) && (self.op, self.wanted_run) == (site.op, run)
    }
}

impl Execution {
    fn capture(machine: &mut Machine, transfer: &Transfer) -> Result<Execution, Trap> {
        let view = machine.view(transfer.buffer)?;
        let lanes = transfer.lanes(machine)?;
        let memory = view.buffer.elements.borrow().clone();
        let start = machine.ints(&transfer.start)?;
        let padding = transfer.padding.map(|value| machine.scalar(value));
        let mut execution = Execution { view, memory, start, lanes, values: Vec::new(), padding };
        execution.values = match padding {
            Some(padding) => {
                let read = |lane: &Lane| lane.cell().and_then(|cell| execution.held_at(cell)).unwrap_or(padding);
                execution.lanes.iter().map(read).collect()
            }
            None => machine.array(transfer.vector)?.elements.clone(),
        };
        Ok(execution)
    }

    /// What a cell held before the transfer, if the memref has that cell.
    pub fn held_at(&self, cell: &[i64]) -> Option<Scalar> {
        let position = usize::try_from(self.view.position(cell)).ok().filter(|_| self.view.contains(cell))?;
        self.memory.get(position).copied()
    }
}

struct Recorder<'a> {
    site: &'a Site,
    wanted_run: usize,
    run_count: usize,
    /// The first run with an idle lane on either side of the wanted one.
    earlier_partial: Option<usize>,
    later_partial: Option<usize>,
    execution: Option<Execution>,
}

impl Watcher for Recorder<'_> {
    fn on_value(&mut self, _: Value, _: &Datum, _: Option<Op>) {}

    fn on_lanes(&mut self, machine: &mut Machine, op: Op, positions: &[Option<usize>]) {
        if op != self.site.op {
            return;
        }
        if self.run_count == self.wanted_run {
            self.execution = Execution::capture(machine, &self.site.transfer).ok();
        } else if positions.contains(&None) {
            let is_later = self.run_count > self.wanted_run;
            (if is_later { &mut self.later_partial } else { &mut self.earlier_partial }).get_or_insert(self.run_count);
        }
        self.run_count += 1;
    }
}
