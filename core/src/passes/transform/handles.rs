//! What each handle of a script holds, from line to line. The page reads it afterwards.

use crate::diagnostic::counted;
use crate::ir::{Ir, Op, Value};
use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap};

#[derive(Default)]
pub(crate) struct Handles {
    /// In order of time. A handle in a loop, or in a sequence that is called twice, has several.
    pub bindings: Vec<Binding>,
    latest: FxHashMap<Value, usize>,
    /// For each payload op, the bindings that hold it.
    holders: FxHashMap<Op, Vec<usize>>,
    /// A rewrite has put the second op in the place of the first, and so in its handles.
    heirs: FxHashMap<Op, Op>,
    pub(super) held: usize,
}

pub(crate) struct Binding {
    pub handle: Value,
    /// The step of the line that makes it, or else the next step.
    pub step: usize,
    /// As they were then.
    pub ops: Vec<Op>,
    pub consumption: Option<Consumption>,
}

#[derive(Clone, Copy)]
pub(crate) struct Consumption {
    pub line: Op,
    /// The line's operand: the handle itself, or one to the same ops or to ops around them.
    pub operand: Value,
    /// The line's first step.
    pub step: usize,
}

impl Handles {
    pub(super) fn bind(&mut self, handle: Value, ops: Vec<Op>, step: usize) {
        let number = self.bindings.len();
        self.held += ops.len();
        ops.iter().for_each(|&op| self.holders.entry(op).or_default().push(number));
        self.latest.insert(handle, number);
        self.bindings.push(Binding { handle, step, ops, consumption: None });
    }

    pub(super) fn binding(&self, handle: Value) -> Option<&Binding> {
        self.latest.get(&handle).map(|&number| &self.bindings[number])
    }

    /// In any snapshot from the binding's step on. An op that is erased drops out.
    pub fn ops(&self, ir: &Ir, binding: &Binding) -> Vec<Op> {
        binding.ops.iter().filter_map(|&op| self.survivor(ir, op)).collect()
    }

    pub(super) fn survivor(&self, ir: &Ir, op: Op) -> Option<Op> {
        std::iter::successors(Some(op), |op| self.heirs.get(op).copied()).find(|&op| ir.is_live(op))
    }

    /// The line may erase these ops and all inside them, so no handle to any of them may be used again.
    pub(super) fn consume(&mut self, ir: &Ir, ops: &[Op], consumption: Consumption) {
        let inside = ops.iter().flat_map(|&op| ir.preorder(op, |_| true));
        let holders = inside.filter_map(|op| self.holders.remove(&op)).flatten();
        for number in holders.chain(self.latest.get(&consumption.operand).copied()) {
            self.bindings[number].consumption.get_or_insert(consumption);
        }
    }

    pub(super) fn follow(&mut self, replacements: Vec<(Op, Op)>) {
        for (op, heir) in replacements {
            if let Some(holders) = self.holders.remove(&op) {
                self.heirs.insert(op, heir);
                self.holders.entry(heir).or_default().extend(holders);
            }
        }
    }
}

/// "1 `linalg.matmul`", "3 `scf.for` and 1 `scf.if`", or "no op".
pub(crate) fn describe(ir: &Ir, ops: &[Op]) -> String {
    let mut counts = IndexMap::<_, usize, FxBuildHasher>::default();
    ops.iter().for_each(|&op| *counts.entry(ir.op_name(op)).or_default() += 1);
    match counts.len() {
        0 => "no op".into(),
        1 | 2 => counts.iter().map(|(name, count)| format!("{count} `{name}`")).collect::<Vec<_>>().join(" and "),
        kinds => format!("{} of {kinds} kinds", counted(ops.len(), "op")),
    }
}
