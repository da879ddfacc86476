//! Which ops do a program's work. Dead code beside a printed constant has the right ops, but none of them is live.

use super::outputs::finished;
use crate::interpret::{self, Datum, Watcher};
use crate::ir::symbols::{SymbolTable, users_by_symbol};
use crate::ir::{Effect, Ir, Op, Traits, Value};
use crate::limits;
use rustc_hash::{FxHashMap, FxHashSet};

/// How often a run gives each op its results.
pub(super) fn executions(ir: &Ir) -> Result<FxHashMap<Op, usize>, String> {
    struct Counter<'i>(&'i Ir, FxHashMap<Op, usize>);
    impl Watcher for Counter<'_> {
        fn on_value(&mut self, value: Value, _: &Datum, _: Option<Op>) {
            if let Some(op) = self.0.producer(value).filter(|&op| self.0.result(op) == value) {
                *self.1.entry(op).or_default() += 1;
            }
        }
    }
    let mut counter = Counter(ir, FxHashMap::default());
    finished(ir, interpret::run(ir, limits::PAGE_RUN_STEPS, Some(&mut counter)))?;
    Ok(counter.1)
}

/// Those that run, and lead to a print, a write or a terminator.
pub(super) fn live_ops(ir: &Ir) -> Result<FxHashSet<Op>, String> {
    let executions = executions(ir)?;
    let effectful = effectful_ops(ir);
    let symbols = SymbolTable::new(ir);
    let mut live = FxHashSet::default();
    let mut pending = Vec::from_iter(ir.entry_function());
    while let Some(op) = pending.pop() {
        // A run reports only results. An op without any has run only if its operands have.
        let has_run = |op| ir.results(op).is_empty() || executions.contains_key(&op);
        let producers = || ir.operands(op).iter().filter_map(|&operand| ir.producer(operand));
        if has_run(op) && producers().all(has_run) && live.insert(op) {
            pending.extend(producers());
            pending.extend(symbols.target(ir, op));
            pending.extend(
                ir.children(op).filter(|&inner| effectful.contains(&inner) || ir.has(inner, Traits::TERMINATOR)),
            );
        }
    }
    Ok(live)
}

/// Those that print or write, or hold or call one that does.
fn effectful_ops(ir: &Ir) -> FxHashSet<Op> {
    let callers = users_by_symbol(ir);
    let is_declared = |op| ir.has(op, Traits::FUNCTION) && ir.body(op).is_none();
    let shows =
        |op| ir.effects(op).iter().any(|effect| matches!(effect, Effect::Write(_) | Effect::Print | Effect::Unknown));
    let mut pending = ir.all_ops();
    pending.retain(|&op| is_declared(op) || !ir.has(op, Traits::CALL) && !ir.has(op, Traits::FUNCTION) && shows(op));
    let mut effectful = FxHashSet::default();
    while let Some(op) = pending.pop() {
        if effectful.insert(op) {
            pending.extend(ir.parent(op));
            pending.extend(callers.get(&op).into_iter().flatten());
        }
    }
    effectful
}
