//! The ops between a host and a later nest. Each must end up before the fused nest or after it.

use super::Host;
use crate::analysis::dependence::{Access, Analysis, Footprint};
use crate::ir::{InsertionPoint, Ir, Op};
use crate::passes::affine_loops::refusal::Refusal;
use crate::rewrite::Rewriter;
use rustc_hash::FxHashSet;

#[derive(Default)]
pub(super) struct Between {
    /// Those that must stay after the host, because they depend on it or on another such op.
    held: Group,
    free: Group,
}

#[derive(Default)]
struct Group {
    ops: Vec<Op>,
    members: FxHashSet<Op>,
    footprint: Footprint,
}

impl Between {
    pub fn pass(&mut self, ir: &Ir, analysis: &Analysis, host: &Host, op: Op, accesses: Vec<Access>) {
        let meets_host = accesses.iter().any(|access| host.footprint.rivals(ir, analysis, access).next().is_some());
        let is_held = meets_host || self.blocker(ir, analysis, op, &accesses).is_some();
        let group = if is_held { &mut self.held } else { &mut self.free };
        group.ops.push(op);
        group.members.insert(op);
        group.footprint.add(ir, analysis, accesses);
    }

    /// An op that must run after the host and before this one.
    pub fn blocker(&self, ir: &Ir, analysis: &Analysis, op: Op, accesses: &[Access]) -> Option<Op> {
        self.held.needed_by(ir, analysis, op, accesses)
    }

    /// Gets the free ops before the host, if the guest needs any of them.
    pub fn make_way(&mut self, rw: &mut Rewriter, analysis: &Analysis, host: Op, guest: Op, accesses: &[Access]) {
        if self.free.needed_by(rw, analysis, guest, accesses).is_none() {
            return;
        }
        let free = std::mem::take(&mut self.free);
        match self.held.ops.is_empty() {
            true => rw.move_op(host, InsertionPoint::Before(guest)),
            false => free.ops.into_iter().for_each(|op| rw.move_op(op, InsertionPoint::Before(host))),
        }
    }
}

impl Group {
    fn needed_by(&self, ir: &Ir, analysis: &Analysis, op: Op, accesses: &[Access]) -> Option<Op> {
        if self.ops.is_empty() {
            return None;
        }
        let mut producers =
            ir.walk(op).into_iter().flat_map(|inner| ir.operands(inner)).filter_map(|&it| ir.producer(it));
        let rival = || accesses.iter().find_map(|access| self.footprint.rivals(ir, analysis, access).next());
        producers
            .find(|producer| self.members.contains(producer))
            .or_else(|| Some(self.footprint.accesses[rival()?].op))
    }
}

pub(super) fn blocked_by(ir: &Ir, blocker: Op) -> Refusal {
    let line = ir.source.line(ir.span(blocker).start);
    format!("the `{}` on line {line} must run between the two", ir.op_name(blocker)).into()
}
