//! Who calls whom, as far as an analysis of some ops can see.

use crate::ir::symbols::{SymbolTable, escaping_symbols};
use crate::ir::{Ir, Op, Traits};
use rustc_hash::{FxHashMap, FxHashSet};

#[derive(Default)]
pub(super) struct CallGraph {
    callees: FxHashMap<Op, Op>,
    /// For each function, its calls that have results.
    receivers: FxHashMap<Op, Vec<Op>>,
    /// The functions that run only if one of the calls here does.
    closed: FxHashSet<Op>,
}

impl CallGraph {
    pub fn new(ir: &Ir, roots: &[Op]) -> CallGraph {
        let ops = || roots.iter().flat_map(|&root| ir.payload(root).skip(1));
        let functions: FxHashSet<_> =
            ops().filter(|&op| ir.has(op, Traits::FUNCTION) && ir.body(op).is_some()).collect();
        let mut graph = CallGraph::default();
        graph.closed.extend(functions.iter().filter(|&&function| ir.is_private(function)));
        if !graph.closed.is_empty() {
            let escaping = escaping_symbols(ir);
            graph.closed.retain(|&function| ir.symbol_name(function).is_some_and(|name| !escaping.contains(&name)));
        }
        let symbols = SymbolTable::new(ir);
        for user in ops() {
            let Some(function) = symbols.target(ir, user).filter(|target| functions.contains(target)) else { continue };
            // Whoever holds its address may pass it anything, and so may the code in an opaque op.
            if !ir.has(user, Traits::CALL) || ir.enclosing(user, Traits::OPAQUE).is_some() {
                graph.closed.remove(&function);
                continue;
            }
            graph.callees.insert(user, function);
            if !ir.results(user).is_empty() {
                graph.receivers.entry(function).or_default().push(user);
            }
        }
        graph
    }

    /// `None` if its body is out of sight.
    pub fn callee(&self, call: Op) -> Option<Op> {
        self.callees.get(&call).copied()
    }

    /// The calls that take results from the function.
    pub fn receivers(&self, function: Op) -> &[Op] {
        self.receivers.get(&function).map_or(&[], |calls| calls)
    }

    pub fn knows_all_calls_of(&self, function: Op) -> bool {
        self.closed.contains(&function)
    }
}
