//! What a call may do, from a summary of its callee and of all that this calls.

use super::{Analysis, Target};
use crate::analysis::alias::Root;
use crate::ir::{Ir, Op, Traits, Value};
use std::collections::BTreeMap;

/// For each thing that it touches: `true` if it may write it, and `false` if it only reads it.
#[derive(Clone, Default)]
pub(super) struct Summary {
    output: Option<bool>,
    anything: Option<bool>,
    /// The buffers that it is given are not told apart.
    arguments: Option<bool>,
    /// Each global, with one of the memrefs that look at it.
    globals: BTreeMap<Op, (Value, bool)>,
}

impl Analysis {
    /// Callees come before their callers.
    pub(super) fn summarize_callees(&mut self, ir: &Ir) {
        let callees = self.aliases.called_functions();
        for group in self.aliases.symbols.used_first(ir, &callees) {
            let summary = match group[..] {
                [function] if ir.has(function, Traits::FUNCTION) => self.summarize(ir, function),
                _ => continue,
            };
            self.summaries.insert(group[0], summary);
        }
    }

    fn summarize(&self, ir: &Ir, function: Op) -> Summary {
        let mut summary = Summary { anything: ir.body(function).is_none().then_some(true), ..Summary::default() };
        // A jump may lead back, and then the call may never return.
        summary.output = (ir.blocks_in(function).count() > 1).then_some(false);
        for access in ir.children(function).flat_map(|op| self.accesses(ir, op)) {
            let raise = |known: &mut Option<bool>| *known = Some(access.is_write).max(*known);
            let Target::Cells(cells) = &access.target else {
                raise(if access.target == Target::Output { &mut summary.output } else { &mut summary.anything });
                continue;
            };
            let producer = ir.producer(cells.base);
            match (self.aliases.global(ir, cells.base), self.aliases.origins(ir, cells.base)) {
                (_, None) => raise(&mut summary.anything),
                (Some(global), _) => summary.globals.entry(global).or_insert((cells.base, false)).1 |= access.is_write,
                _ if producer.is_none() => raise(&mut summary.arguments),
                // A buffer of its own is gone when it returns, or else new to the caller.
                (_, Some(origins)) if origins.roots[..] == Vec::from_iter(producer.map(Root::Buffer))[..] => {}
                _ => raise(&mut summary.anything),
            }
        }
        summary
    }

    /// A recursive callee has no summary, and may do anything.
    pub(super) fn add_call(&self, ir: &Ir, call: Op, mut add: impl FnMut(bool, Target)) {
        let callee = self.aliases.symbols.target(ir, call);
        let Some(summary) = callee.and_then(|callee| self.summaries.get(&callee)) else {
            return add(true, Target::Anything);
        };
        if let Some(is_write) = summary.output {
            add(is_write, Target::Output);
        }
        if let Some(is_write) = summary.anything {
            add(is_write, Target::Anything);
        }
        summary.globals.values().for_each(|&(memref, is_write)| add(is_write, self.whole(ir, memref)));
        for &memref in ir.operands(call).iter().filter(|&&operand| ir.is_any_memref(ir.ty(operand))) {
            if let Some(is_write) = summary.arguments {
                add(is_write, self.whole(ir, memref));
            }
        }
    }
}
