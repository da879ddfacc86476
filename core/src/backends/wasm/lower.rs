//! The lowering that the emitter applies by itself: from Toy's tensors to buffers. All below that it takes as it is.

use crate::diagnostic::Diagnostic;
use crate::dialects::toy;
use crate::ir::symbols::SymbolTable;
use crate::ir::{Ir, Op, Traits};
use crate::passes;
use crate::rewrite::{LinkKind, StepLog};
use rustc_hash::{FxHashMap, FxHashSet};

const PASSES: [&str; 5] = ["inline", "canonicalize", "toy-shape-inference", "canonicalize", "toy-to-affine"];

/// Returns, for each op that it made, the op of the given IR that it stems from.
pub(super) fn lower_toy(ir: &mut Ir, main: Op) -> Result<FxHashMap<Op, Op>, Diagnostic> {
    let needed: FxHashSet<_> = SymbolTable::new(ir).used_first(ir, &[main]).into_iter().flatten().collect();
    // A generic function that nobody calls has no shapes, and so could not be lowered.
    let is_idle = |op: &Op| ir.has(*op, Traits::FUNCTION) && !needed.contains(op);
    for function in ir.children(ir.module()).filter(is_idle).collect::<Vec<_>>() {
        ir.take_out(function);
    }
    let is_lowered = |op: Op| ir.is(op, &toy::PRINT) && !ir.is_unranked(ir.operand_type(op, 0));
    let mut origins = FxHashMap::default();
    if ir.all_ops().into_iter().all(|op| ir.def(op).dialect() != "toy" || is_lowered(op)) {
        return Ok(origins);
    }
    for name in PASSES {
        let mut log = StepLog::default();
        passes::configure(name, &[]).expect("these passes exist").run(ir, Some(&mut log))?;
        for link in log.0.iter().flat_map(|step| &step.links).filter(|link| link.kind == LinkKind::Origin) {
            origins.insert(link.to, origins.get(&link.from).copied().unwrap_or(link.from));
        }
    }
    Ok(origins)
}
