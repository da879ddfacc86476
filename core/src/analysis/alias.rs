//! Whether two memrefs may look at the same buffer.

use crate::ir::symbols::SymbolTable;
use crate::ir::{Definition, Effect, Effects, Ir, Op, Traits, Value};
use rustc_hash::FxHashSet;

pub(crate) fn may_alias(ir: &Ir, a: Value, b: Value) -> bool {
    let symbols = SymbolTable::new(ir);
    match (roots(ir, &symbols, a), roots(ir, &symbols, b)) {
        (Some(a), Some(b)) => !a.is_disjoint(&b),
        _ => true,
    }
}

#[derive(PartialEq, Eq, Hash)]
enum Root {
    /// An allocation or a global.
    Buffer(Op),
    /// The module is the whole program, so the arguments of a function that nobody calls count as distinct.
    Argument(Value),
}

/// Where the memref's buffer may come from, or `None` if that is unknown.
fn roots(ir: &Ir, symbols: &SymbolTable, memref: Value) -> Option<FxHashSet<Root>> {
    let (mut roots, mut seen, mut pending) = (FxHashSet::default(), FxHashSet::default(), vec![memref]);
    while let Some(value) = pending.pop() {
        if !seen.insert(value) {
            continue;
        }
        let owner = ir.owner(value)?;
        let buffers: Vec<_> =
            ir.operands(owner).iter().copied().filter(|&operand| ir.is_memref(ir.ty(operand))).collect();
        match (ir.definition(value), ir.def(owner).effects) {
            (Definition::Argument(block), _) if ir.has(owner, Traits::FUNCTION) && ir.body(owner) == Some(block) => {
                let index = ir.arguments(block).iter().position(|&argument| argument == value)?;
                let calls: Vec<_> =
                    ir.all_ops().into_iter().filter(|&op| symbols.target(ir, op) == Some(owner)).collect();
                roots.extend(calls.is_empty().then_some(Root::Argument(value)));
                pending.extend(calls.into_iter().map(|call| ir.operand(call, index)));
            }
            (Definition::Result(op), Effects::These([Effect::Allocate])) => _ = roots.insert(Root::Buffer(op)),
            // An op with no effect can only hand on a buffer that it was given, or one that it names.
            (Definition::Result(_), Effects::None) if !buffers.is_empty() => pending.extend(buffers),
            (Definition::Result(op), Effects::None) => _ = roots.insert(Root::Buffer(symbols.target(ir, op)?)),
            _ => return None,
        }
    }
    Some(roots)
}
