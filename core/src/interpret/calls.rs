//! The interpreter's stack of calls.

use super::{Datum, Machine, Trap};
use crate::diagnostic::Diagnostic;
use crate::ir::{List, Op, Value};
use crate::limits;

/// A trap names this many of the calls that led to it.
const SHOWN_CALLS: usize = 3;

#[derive(Clone)]
pub(super) struct Call {
    pub op: Op,
    pub callee: Op,
    pub set_aside: Vec<(Value, Datum)>,
    stack_height: usize,
}

impl Machine<'_> {
    pub(super) fn call(&mut self, op: Op) -> Result<Option<Op>, Trap> {
        let ir = self.ir;
        let callee = self.symbols.target(ir, op).ok_or("the function that this calls is not defined")?;
        let entry = ir.body(callee).ok_or_else(|| format!("`@{}` has no body to run", ir.symbol_text(callee)))?;
        if self.state.calls.len() == limits::CALL_DEPTH {
            return Err(format!("calls are nested past the limit of {}", limits::CALL_DEPTH));
        }
        let arguments = self.hand_on(ir.operands(op));
        let running = self.state.running.entry(callee).or_default();
        *running += 1;
        let locals =
            if *running > 1 { ir.walk(callee) } else { Vec::new() }.into_iter().flat_map(|op| ir.owned_values(op));
        let set_aside: Vec<_> = locals.map(|value| (value, std::mem::take(&mut self.state.values[value]))).collect();
        self.state.live_elements += self.reserve(&[set_aside.len() as i64])?;
        self.state.calls.push(Call { op, callee, set_aside, stack_height: self.state.stack_buffers.len() });
        self.state.frames.push((op, Box::default()));
        Ok(self.enter(entry, arguments))
    }

    pub(super) fn finish_call(&mut self, results: List<Datum>) -> Option<Op> {
        let Call { op, callee, set_aside, stack_height } = self.state.calls.pop()?;
        self.state.running.entry(callee).and_modify(|running| *running -= 1);
        self.pop_stack(stack_height);
        for (value, datum) in set_aside {
            let dropped = std::mem::replace(&mut self.state.values[value], datum);
            self.state.live_elements = self.state.live_elements.saturating_sub(1 + dropped.owned_elements());
        }
        self.finish(op, results)
    }

    pub fn stack_height(&self) -> usize {
        self.state.stack_buffers.len()
    }

    /// Frees the buffers on the stack above this height.
    pub fn pop_stack(&mut self, height: usize) {
        self.state
            .stack_buffers
            .split_off(height.min(self.stack_height()))
            .iter()
            .for_each(|buffer| self.release(buffer));
    }

    pub(super) fn with_calls_noted(&self, error: Diagnostic) -> Diagnostic {
        self.state.calls.iter().rev().take(SHOWN_CALLS).fold(error, |error, call| {
            error.with_note(self.ir.span(call.op), format!("in this call of `{}`", self.ir.symbol_text(call.callee)))
        })
    }
}
