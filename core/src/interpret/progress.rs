//! How an op with regions steers the machine, and the two ways that most such ops do.

use super::{Datum, Trap};
use crate::ir::affine::AffineMap;
use crate::ir::{Block, Ir, List, Op};
use std::ops::Range;

/// How far an op with regions has come.
#[derive(Clone, Default)]
pub(crate) struct Progress {
    /// The terminator that has just been reached; `None` at the start.
    pub terminator: Option<Op>,
    /// The terminator's operands.
    pub yielded: List<Datum>,
    /// For the op's own use.
    pub ivs: Vec<i64>,
    pub maps: Vec<AffineMap>,
    pub carried: Vec<Datum>,
}

pub(crate) enum Flow {
    /// Run this block, with these arguments.
    Enter(Block, List<Datum>),
    /// The op is finished, and these are its results.
    Done(List<Datum>),
}

impl Progress {
    /// Steers a counted loop, whose body takes the induction variable and the carried values. `start` gives range, step
    /// and those.
    pub fn count(
        &mut self,
        ir: &Ir,
        op: Op,
        start: impl FnOnce() -> Result<(Range<i64>, i64, List<Datum>), Trap>,
    ) -> Result<Flow, Trap> {
        let mut carried = std::mem::take(&mut self.yielded);
        if let [iv, _, step] = &mut self.ivs[..] {
            *iv = iv.saturating_add_unsigned(*step as u64);
        } else {
            let (range, step, initial) = start()?;
            self.ivs = vec![range.start, range.end, step];
            carried = initial;
        }
        Ok(match ir.body(op).filter(|_| self.ivs[0] < self.ivs[1]) {
            Some(body) => {
                carried.insert(0, self.ivs[0].into());
                Flow::Enter(body, carried)
            }
            None => Flow::Done(carried),
        })
    }

    /// Moves the induction variables of a nest on, in row-major order. Returns false after the last iteration.
    pub fn next_point(&mut self, lower: &[i64], upper: &[i64], steps: &[i64]) -> bool {
        self.ivs.iter_mut().enumerate().rev().any(|(dim, iv)| {
            let next = iv.saturating_add(steps[dim]);
            *iv = if next < upper[dim] { next } else { lower[dim] };
            next < upper[dim]
        })
    }

    /// Steers a conditional, whose second region may be empty.
    pub fn branch(&mut self, ir: &Ir, op: Op, condition: impl FnOnce() -> Result<bool, Trap>) -> Result<Flow, Trap> {
        let block = match self.terminator {
            None => ir.entry_block(ir.regions(op)[usize::from(!condition()?)]),
            Some(_) => None,
        };
        Ok(block.map_or_else(|| Flow::Done(std::mem::take(&mut self.yielded)), |block| Flow::Enter(block, List::new())))
    }
}
