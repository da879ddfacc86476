//! Orders the SIMD statements between two effects so that few `v128`s are alive at once.
//!
//! An op on a large vector is emitted whole before the next, so a contraction would hold all its products before it adds
//! any. Engines keep the order that they are given, and would spill. No statement is added, dropped or moved past a store.

use super::code::{Function, Instr, Kind, Local, Statement};
use cranelift_entity::SecondaryMap;

/// A statement that would only take up one more register waits until its result is read.
pub(super) fn schedule(function: &mut Function, reads: &SecondaryMap<Local, u32>) {
    let is_vector = |local: Local| function.locals[local].0 == Kind::V128;
    let mut order = Order::default();
    for statement in std::mem::take(&mut function.body) {
        // Only a copy changes a local that already holds something.
        let is_barrier = !statement.is_removable || statement.instr == Instr::Copy;
        let frees_register = statement.read_locals().any(|local| is_vector(local) && reads[local] == 1);
        match statement.results[..] {
            _ if is_barrier => {
                order.flush();
                order.body.push(statement);
            }
            [result] if is_vector(result) && !frees_register => order.defer(result, statement),
            _ => order.place(statement),
        }
    }
    order.flush();
    function.body = order.body;
}

#[derive(Default)]
struct Order {
    body: Vec<Statement>,
    /// By their results.
    deferred: SecondaryMap<Local, Option<usize>>,
    /// In their first order. One that has been placed leaves a gap.
    queue: Vec<Option<Statement>>,
}

impl Order {
    fn defer(&mut self, result: Local, statement: Statement) {
        self.deferred[result] = Some(self.queue.len());
        self.queue.push(Some(statement));
    }

    /// Appends the statement, after those deferred that it needs.
    fn place(&mut self, statement: Statement) {
        let mut stack = vec![statement];
        while let Some(top) = stack.last() {
            let needed = top.read_locals().find_map(|local| self.deferred[local].take());
            match needed {
                Some(at) => stack.extend(self.queue[at].take()),
                None => self.body.extend(stack.pop()),
            }
        }
    }

    fn flush(&mut self) {
        for statement in self.queue.drain(..).flatten() {
            self.deferred[statement.results[0]] = None;
            self.body.push(statement);
        }
    }
}
