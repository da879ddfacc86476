//! How values travel without being computed: into and out of regions, and along branches.

use crate::analysis::order::ProgramOrder;
use crate::ir::{Ir, List, Op, RegionEdge, Type, Value};
use crate::sort::SharedSort;
use rustc_hash::FxHashMap;

/// An op, and the place of one of its operands.
pub(crate) type OperandAt = (Op, usize);

#[derive(Default)]
pub(crate) struct Handovers {
    sources: FxHashMap<Value, List<OperandAt>>,
    receivers: FxHashMap<OperandAt, List<Value>>,
}

impl Handovers {
    pub fn new(ir: &Ir, order: &ProgramOrder, is_wanted: impl Fn(Type) -> bool) -> Handovers {
        let mut handovers = Handovers::default();
        let mut add = |from: Op, first: usize, receivers: &[Value]| {
            for (operand, &receiver) in (first..).zip(receivers).filter(|&(_, &it)| is_wanted(ir.ty(it))) {
                handovers.sources.entry(receiver).or_default().push((from, operand));
                handovers.receivers.entry((from, operand)).or_default().push(receiver);
            }
        };
        for op in order.ops() {
            for RegionEdge { from, passed, receivers } in ir.region_edges(op) {
                add(from, ir.operands(from).len() - passed.len(), &receivers);
            }
            for (way, &block) in ir.successors(op).iter().enumerate().filter(|_| !ir.is_opaque(op)) {
                add(op, ir.successor_range(op, way).start, &ir.arguments(block));
            }
        }
        handovers
    }

    /// The operands that a block argument or a result may come from.
    pub fn sources(&self, receiver: Value) -> &[OperandAt] {
        self.sources.get(&receiver).map_or(&[], |slots| slots)
    }

    pub fn receivers(&self, slot: OperandAt) -> &[Value] {
        self.receivers.get(&slot).map_or(&[], |values| values)
    }

    /// The argument of a loop that an operand becomes, at the start or for the next iteration.
    pub fn carried(&self, ir: &Ir, order: &ProgramOrder, slot: OperandAt) -> Option<Value> {
        self.receivers(slot).iter().copied().find(|&receiver| self.is_carried(ir, order, receiver))
    }

    pub fn is_carried(&self, ir: &Ir, order: &ProgramOrder, receiver: Value) -> bool {
        self.sources(receiver).iter().any(|&(from, _)| order.start(from) > order.definition(ir, receiver))
    }

    /// All operands and receivers that must have the type of this one.
    pub fn channel(&self, receiver: Value) -> (&[OperandAt], List<Value>) {
        let slots = self.sources(receiver);
        let mut receivers: List<_> = slots.iter().flat_map(|&slot| self.receivers(slot)).copied().collect();
        receivers.shared_sort();
        receivers.dedup();
        (slots, receivers)
    }
}
