//! The buffers that the pass leaves alone: those that the program frees itself, and those that it loses sight of.

use super::origins::{is_on_heap, viewed};
use crate::analysis::handovers::Handovers;
use crate::analysis::order::ProgramOrder;
use crate::diagnostic::Diagnostic;
use crate::dialects::{builtin, func};
use crate::ir::symbols::escaping_symbols;
use crate::ir::{Ir, List, Op, Traits, Value};
use crate::rewrite::Rewriter;
use rustc_hash::{FxHashMap, FxHashSet};

/// The ops that allocate such buffers. Each that is lost gets a remark.
pub(super) fn unmanaged(rw: &mut Rewriter, calls: &FxHashMap<Op, Vec<Op>>) -> FxHashSet<Op> {
    let Flows { sources, freed, lost } = Flows::of(rw, calls);
    let mut seen = FxHashSet::default();
    let mut allocations = FxHashSet::default();
    for (value, cause) in
        freed.into_iter().map(|value| (value, None)).chain(lost.into_iter().map(|(value, op)| (value, Some(op))))
    {
        let mut pending = vec![value];
        while let Some(value) = pending.pop() {
            if !seen.insert(value) {
                continue;
            }
            pending.extend(sources.get(&value).into_iter().flatten());
            let Some(allocation) = rw.producer(value).filter(|&op| is_on_heap(rw, op) || rw.has(op, Traits::CALL))
            else {
                continue;
            };
            allocations.insert(allocation);
            if let Some(cause) = cause.filter(|_| is_on_heap(rw, allocation)) {
                let remark = Diagnostic::remark(
                    rw.span(allocation),
                    format!(
                        "this buffer is not freed: what becomes of it after a `{}` cannot be followed",
                        rw.op_name(cause)
                    ),
                );
                rw.report(remark.with_note(rw.span(cause), "it gets there"), None);
            }
        }
    }
    allocations
}

#[derive(Default)]
struct Flows {
    /// For each memref, those that it may be, across calls too.
    sources: FxHashMap<Value, Vec<Value>>,
    freed: Vec<Value>,
    lost: Vec<(Value, Op)>,
}

impl Flows {
    fn of(ir: &Ir, calls: &FxHashMap<Op, Vec<Op>>) -> Flows {
        let mut flows = Flows::default();
        let escaping = escaping_symbols(ir);
        for scope in ir.preorder(ir.module(), |_| true).filter(|&op| ir.has(op, Traits::ISOLATED)) {
            let order = ProgramOrder::new(ir, scope);
            let handovers = Handovers::new(ir, &order, |ty| ir.is_any_memref(ty));
            let calls = calls.get(&scope).map_or(&[][..], |calls| calls);
            let is_followed = ir.is(scope, &func::FUNC)
                && ir.symbol_name(scope).is_some_and(|name| !escaping.contains(&name))
                && calls.iter().all(|&call| ir.enclosing(call, Traits::OPAQUE).is_none());
            for (argument, place) in ir.body(scope).into_iter().flat_map(|entry| ir.arguments(entry)).zip(0..) {
                flows
                    .sources
                    .entry(argument)
                    .or_default()
                    .extend(calls.iter().filter_map(|&call| ir.operands(call).get(place)));
            }
            for op in order.ops() {
                let is_hidden = ir.is_opaque(op)
                    || ir.is(op, &builtin::UNREALIZED_CAST)
                    || ir.ancestors(op).any(|outer| ir.is_opaque(outer) || ir.has(outer, Traits::TERMINATOR));
                for (operand, &memref) in
                    ir.operands(op).iter().enumerate().filter(|&(_, &it)| ir.is_any_memref(ir.ty(it)))
                {
                    let mut receivers = List::from_slice(handovers.receivers((op, operand)));
                    receivers.extend(viewed(ir, op));
                    let is_returned = ir.has(op, Traits::RETURN) && is_followed;
                    receivers.extend(calls.iter().filter(|_| is_returned).map(|&call| ir.results(call)[operand]));
                    let hands_on = ir.has(op, Traits::TERMINATOR) || ir.is_loop_like(op);
                    if ir.is_deallocation(op) {
                        flows.freed.push(memref);
                    } else if is_hidden || hands_on && receivers.is_empty() && !is_returned {
                        flows.lost.push((memref, op));
                    }
                    receivers.into_iter().for_each(|receiver| flows.sources.entry(receiver).or_default().push(memref));
                }
            }
        }
        flows
    }
}
