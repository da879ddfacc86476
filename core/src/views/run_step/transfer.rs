//! Where control has gone in one step, and which values that has set. It follows from the op that ran and the next one.

use crate::interpret::Pause;
use crate::ir::{Block, Ir, List, Op, Traits, Value};

pub(super) struct Transfer {
    pub entered: Option<Block>,
    /// The op that has that block. With none entered, the op that has finished.
    pub owner: Op,
    /// The block's arguments, or else that op's results, each with the value that was passed to it, if one was.
    pub values: Vec<(Value, Option<Value>)>,
}

impl Transfer {
    /// `None` at the end of the run.
    pub fn of(ir: &Ir, pause: &Pause) -> Option<Transfer> {
        let op = pause.last;
        let next = pause.next?;
        let (entered, owner, receivers) = match ir.previous_op(next) {
            Some(finished) => (None, finished, ir.results(finished)),
            None => (ir.block_of(next), ir.parent(next)?, ir.arguments(ir.block_of(next)?)),
        };
        let is_call_or_return = ir.has(if entered.is_some() { op } else { owner }, Traits::CALL);
        let senders: List<Value> = match entered {
            Some(_) if !ir.successors(op).is_empty() => ir.successor_operands(op, pause.state.successor).into(),
            // A library function finishes within its call.
            _ if is_call_or_return && op != owner => ir.operands(op).into(),
            _ => List::new(),
        };
        let edges = ir.region_edges(owner);
        let sender = |index: usize, receiver: Value| {
            let mut pairs =
                edges.iter().filter(|edge| edge.from == op).flat_map(|edge| edge.receivers.iter().zip(&edge.passed));
            senders.get(index).or_else(|| Some(pairs.find(|(other, _)| **other == receiver)?.1)).copied()
        };
        let values =
            receivers.iter().enumerate().map(|(index, &receiver)| (receiver, sender(index, receiver))).collect();
        Some(Transfer { entered, owner, values })
    }
}
