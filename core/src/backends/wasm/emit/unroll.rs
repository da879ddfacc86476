//! Unrolls the loops that a program spends its time in. Browsers do little of that, and pay for a counter, a branch and
//! a check of the stack at each turn. A short loop is written out in full; the innermost that is left takes two turns at
//! a time.

use super::super::code::Operand;
use super::super::linear::Linear;
use super::Emitter;
use crate::ir::{Block, Traits};

const MOST_TURNS_WRITTEN_OUT: i64 = 16;
/// How many numbers the body of such a loop may compute.
const MOST_LANES: usize = 32;
/// A longer turn than this is not doubled.
const MOST_STATEMENTS: usize = 256;

/// A loop's lower bound, upper bound and step.
pub(super) type Range = [Linear; 3];

/// How many turns a loop has, if that is a constant above 0.
pub(super) fn constant_turns([lower, upper, step]: &Range) -> Option<i64> {
    match (upper.plus(lower, -1).as_constant(), step.as_constant()) {
        (Some(length @ 1..), Some(step @ 1..)) => Some((length - 1) / step + 1),
        _ => None,
    }
}

impl Emitter<'_> {
    /// A loop with signed bounds that carries nothing. `turn` emits `body` for one value of the counter.
    pub(super) fn repeat(&mut self, range: &Range, body: Block, mut turn: impl FnMut(&mut Self, Linear)) {
        let [lower, upper, step] = range;
        let is_hot = |&turns: &i64| self.turns.saturating_mul(turns) >= self.program.hot_turns;
        let hot_turns = constant_turns(range).filter(is_hot).filter(|_| self.less(lower, upper) == Operand::TRUE);
        let was_watching = self.cells.watch(hot_turns.is_some());
        if let Some(turns @ 2..=MOST_TURNS_WRITTEN_OUT) = hot_turns
            && self.is_small(body)
        {
            (0..turns).for_each(|copy| turn(self, lower.plus(step, copy)));
        } else {
            let mut counted = self.open_loop(lower, upper, step, false);
            let (counter, scopes, statements) = (counted.counter, self.scope_count(), self.statement_count);
            turn(self, counter.into());
            let is_straight = self.scope_count() == scopes && self.statement_count - statements <= MOST_STATEMENTS;
            if let Some(turns @ 4..) = hot_turns.filter(|turns| is_straight && turns % 2 == 0) {
                self.bound_counter(counter, lower.clone(), Some(lower.plus(step, turns - 2)));
                turn(self, Linear::from(counter).plus(step, 1));
                counted.step = step.times(2);
            }
            self.close_loop(counted);
        }
        self.cells.watch(was_watching);
    }

    fn is_small(&self, body: Block) -> bool {
        let ir = self.ir;
        let lanes = |op| ir.results(op).iter().map(|&result| self.lane_count(ir.ty(result))).sum::<usize>().max(1);
        ir.block_ops(body).all(|op| ir.regions(op).is_empty() && !ir.has(op, Traits::CALL))
            && ir.block_ops(body).map(lanes).sum::<usize>() <= MOST_LANES
    }
}
