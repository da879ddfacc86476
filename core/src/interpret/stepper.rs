//! A run that goes forward and back, one op at a time.
//!
//! Nothing is recorded. The interpreter is deterministic, so going back is running on from the last checkpoint before.
//! Whenever the checkpoints are too many or too large, every other one is dropped and their spacing doubles.

use super::state::State;
use super::{Machine, checkpoint};
use crate::diagnostic::Diagnostic;
use crate::ir::symbols::SymbolTable;
use crate::ir::{Ir, Op};
use cranelift_entity::SecondaryMap;
use std::rc::Rc;

const MOST_CHECKPOINTS: usize = 32;
/// In all checkpoints together.
const MOST_CHECKPOINT_ELEMENTS: usize = 1 << 21;
/// In the steps of the limit, of which an op on a tensor takes many.
const FIRST_SPACING: u64 = if cfg!(test) { 16 } else { 4096 };
/// Only the end of the output is kept.
const OUTPUT_BYTES: usize = 8 << 10;

pub(crate) struct Stepper {
    ir: Rc<Ir>,
    symbols: Rc<SymbolTable>,
    main: Op,
    now: Pause,
    /// In order, each with its size. The first is the start.
    checkpoints: Vec<(Pause, usize)>,
    spacing: u64,
    /// The steps spent at which the next checkpoint is taken.
    checkpoint_due: u64,
    /// Anywhere in the part of the run that has been seen.
    has_run: SecondaryMap<Op, bool>,
    length: Option<u64>,
    ending_trap: Option<Diagnostic>,
}

/// A run between two ops.
pub(crate) struct Pause {
    /// How many ops have run, counting one that trapped.
    pub count: u64,
    /// The last of those.
    pub last: Op,
    /// `None` at the end.
    pub next: Option<Op>,
    pub trap: Option<Diagnostic>,
    pub state: State,
}

impl Pause {
    /// The end of what has been printed, and whether there was more.
    pub fn output(&self) -> (&str, bool) {
        let output = &self.state.output;
        let start = output.ceil_char_boundary(output.len().saturating_sub(OUTPUT_BYTES));
        (&output[start..], start + self.state.dropped_output > 0)
    }

    fn drop_early_output(&mut self) {
        let early = self.state.output.len() - self.output().0.len();
        self.state.output.drain(..early);
        self.state.dropped_output += early;
    }

    fn copy(&self) -> (Pause, usize) {
        let (state, size) = checkpoint::copy(&self.state);
        (Pause { trap: self.trap.clone(), state, ..*self }, size)
    }
}

impl Stepper {
    /// It stands before the first op.
    pub fn new(ir: Rc<Ir>, max_steps: u64) -> Result<Stepper, Diagnostic> {
        let (main, entry) = ir.runnable_entry()?;
        let state = State { remnants: Some(Default::default()), ..State::new(&ir, main, max_steps) };
        let now = Pause { count: 0, last: main, next: ir.first_op(entry), trap: None, state };
        Ok(Stepper {
            symbols: Rc::new(SymbolTable::new(&ir)),
            ir,
            main,
            checkpoints: vec![now.copy()],
            now,
            spacing: FIRST_SPACING,
            checkpoint_due: FIRST_SPACING,
            has_run: SecondaryMap::new(),
            length: None,
            ending_trap: None,
        })
    }

    pub fn now(&self) -> &Pause {
        &self.now
    }

    /// How many ops the run has, once it has been to its end.
    pub fn length(&self) -> Option<u64> {
        self.length
    }

    /// What stops the run early, once it has been there.
    pub fn ending_trap(&self) -> Option<&Diagnostic> {
        self.ending_trap.as_ref()
    }

    /// Whether it is known that none of these ops runs at all.
    pub fn never_runs(&self, ops: &[Op]) -> bool {
        self.length.is_some() && !ops.iter().any(|&op| self.has_run[op])
    }

    /// Goes to where so many ops have run, or else to the end.
    pub fn seek(&mut self, count: u64) {
        let count = count.min(self.length.unwrap_or(u64::MAX));
        let nearest = self.checkpoints.partition_point(|(pause, _)| pause.count <= count) - 1;
        let checkpoint = &self.checkpoints[nearest].0;
        if !(checkpoint.count..=count).contains(&self.now.count) {
            self.now = checkpoint.copy().0;
        }
        if self.now.count < count {
            self.run_until(&mut |ran, _, _| ran == count);
        }
    }

    /// Runs until the innermost call or op with regions has finished.
    pub fn step_out(&mut self) {
        let nesting = self.now.state.nesting();
        self.run_until(&mut |_, _, state| state.nesting() < nesting);
    }

    /// Goes to the next time that one of the ops runs. If there is none, it stays and returns false.
    pub fn seek_next(&mut self, ops: &[Op]) -> bool {
        let from = self.now.count;
        let is_wanted = set_of(ops);
        let is_found = !self.never_runs(ops) && self.run_until(&mut |_, op, _| is_wanted[op]);
        if !is_found {
            self.seek(from);
        }
        is_found
    }

    /// As [`Stepper::seek_next`], but back. It searches from one checkpoint to the next, the latest first.
    pub fn seek_previous(&mut self, ops: &[Op]) -> bool {
        let from = self.now.count;
        let is_wanted = set_of(ops);
        let mut found = None;
        let mut end = if ops.iter().any(|&op| self.has_run[op]) { from.saturating_sub(1) } else { 0 };
        while found.is_none() && end > 0 {
            let start = self.checkpoints.iter().map(|(pause, _)| pause.count).rfind(|&count| count < end).unwrap_or(0);
            self.seek(start);
            self.run_until(&mut |count, op, _| {
                found = is_wanted[op].then_some(count).or(found);
                count == end
            });
            end = start;
        }
        self.seek(found.unwrap_or(from));
        found.is_some()
    }

    /// After each op, `stops` is given the count, the op and the state. Returns false if the run ends first.
    fn run_until(&mut self, stops: &mut dyn FnMut(u64, Op, &State) -> bool) -> bool {
        let mut has_stopped = false;
        while !has_stopped && self.now.next.is_some() {
            has_stopped = self.run_a_stretch(stops);
            self.now.drop_early_output();
            if self.now.next.is_none() {
                self.length = Some(self.now.count);
                self.ending_trap = self.now.trap.clone();
            } else if self.now.state.steps_spent() >= self.checkpoint_due {
                self.take_checkpoint();
            }
        }
        has_stopped
    }

    /// It also returns when a checkpoint is due, or there is output to drop.
    fn run_a_stretch(&mut self, stops: &mut dyn FnMut(u64, Op, &State) -> bool) -> bool {
        let now = &mut self.now;
        let state = std::mem::take(&mut now.state);
        let mut machine =
            Machine { ir: &self.ir, symbols: Rc::clone(&self.symbols), current: now.last, state, watcher: None };
        let mut has_stopped = false;
        while let Some(op) = now.next.take() {
            now.count += 1;
            now.last = op;
            self.has_run[op] = true;
            match machine.step(op) {
                Ok(Some(next)) => now.next = Some(next),
                Ok(None) => {
                    let results = std::mem::take(&mut machine.state.returned);
                    now.trap = machine.finish_main(self.main, &results).err();
                }
                Err(trap) => now.trap = Some(machine.diagnose(op, trap)),
            }
            let state = &machine.state;
            has_stopped = stops(now.count, op, state);
            if has_stopped || state.steps_spent() >= self.checkpoint_due || state.output.len() > 2 * OUTPUT_BYTES {
                break;
            }
        }
        now.state = machine.state;
        has_stopped
    }

    fn take_checkpoint(&mut self) {
        // While a run holds more than this, going back starts from before it did.
        if self.now.state.live_elements <= MOST_CHECKPOINT_ELEMENTS / 2 {
            self.checkpoints.push(self.now.copy());
        }
        while self.checkpoints.len() > MOST_CHECKPOINTS || self.checkpoint_elements() > MOST_CHECKPOINT_ELEMENTS {
            let mut is_kept = false;
            self.checkpoints.retain(|_| {
                is_kept = !is_kept;
                is_kept
            });
            self.spacing = self.spacing.saturating_mul(2);
        }
        self.checkpoint_due = self.now.state.steps_spent().saturating_add(self.spacing);
    }

    /// Without the start, which always stays.
    fn checkpoint_elements(&self) -> usize {
        self.checkpoints[1..].iter().map(|(_, size)| size).sum()
    }
}

fn set_of(ops: &[Op]) -> SecondaryMap<Op, bool> {
    let mut set = SecondaryMap::new();
    ops.iter().for_each(|&op| set[op] = true);
    set
}

#[cfg(test)]
impl Stepper {
    /// How many checkpoints it has, the bytes of output in them all, and the most ops between two of them.
    pub fn footprint(&self) -> (usize, usize, u64) {
        let pauses: Vec<_> = self.checkpoints.iter().map(|(pause, _)| pause).chain([&self.now]).collect();
        let longest = pauses.windows(2).map(|pair| pair[1].count.saturating_sub(pair[0].count)).max();
        (self.checkpoints.len(), pauses.iter().map(|pause| pause.state.output.len()).sum(), longest.unwrap_or(0))
    }
}
