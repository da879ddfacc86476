//! A tensor is a value, and has no memory to watch. So the views of memory run IR on tensors as the usual
//! bufferization would leave it, and tell what they see of the ops that it came from.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use crate::ir::{Ir, Op};
use crate::passes::{self, bufferize, deallocation};
use crate::rewrite::{LinkKind, StepLog};

pub(super) const NOTE: &str =
    "Tensors have no memory, so this shows the buffers that `one-shot-bufferize` would give them.";

/// Enough for a stage, the one before it, and a step to either side.
const KEPT: usize = 4;

pub(super) struct Bufferized {
    pub ir: Rc<Ir>,
    /// For each new op, the op on tensors that it stems from.
    origins: FxHashMap<Op, Op>,
}

impl Bufferized {
    fn new(on_tensors: &Ir) -> Option<Bufferized> {
        let mut ir = on_tensors.clone();
        let mut log = StepLog::default();
        bufferize::to_buffers(&mut ir, &mut log).ok()?;
        passes::built_in(deallocation::PASS.name, &[]).run(&mut ir, Some(&mut log)).ok()?;
        let mut origins = FxHashMap::default();
        for link in log.steps.iter().flat_map(|step| &step.links).filter(|link| link.kind == LinkKind::Origin) {
            origins.insert(link.to, origins.get(&link.from).copied().unwrap_or(link.from));
        }
        Some(Bufferized { ir: Rc::new(ir), origins })
    }

    pub fn origin(&self, op: Op) -> Op {
        self.origins.get(&op).copied().unwrap_or(op)
    }

    /// The ops that stem from these, or are these.
    pub fn heirs(&self, ops: &[Op]) -> Vec<Op> {
        let ops: rustc_hash::FxHashSet<_> = ops.iter().collect();
        self.ir.all_ops().into_iter().filter(|&op| ops.contains(&self.origin(op))).collect()
    }
}

/// The latest few. Each holds on to its IR on tensors, whose address is therefore its identity.
#[derive(Default)]
pub(super) struct Bufferizations(Vec<(Rc<Ir>, Option<Rc<Bufferized>>)>);

impl Bufferizations {
    /// `None` for IR that needs none, or that cannot be bufferized yet.
    pub fn of(&mut self, ir: &Rc<Ir>) -> Option<Rc<Bufferized>> {
        if let Some((_, kept)) = self.0.iter().find(|(other, _)| Rc::ptr_eq(ir, other)) {
            return kept.clone();
        }
        let bufferized = Some(ir).filter(|ir| bufferize::is_needed(ir)).and_then(|ir| Bufferized::new(ir)).map(Rc::new);
        self.0.insert(0, (Rc::clone(ir), bufferized.clone()));
        self.0.truncate(KEPT);
        bufferized
    }

    /// The IR itself, if that has buffers.
    pub fn ir(&mut self, ir: &Rc<Ir>) -> Rc<Ir> {
        self.of(ir).map_or_else(|| Rc::clone(ir), |bufferized| Rc::clone(&bufferized.ir))
    }
}
