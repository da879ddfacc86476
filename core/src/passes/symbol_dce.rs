//! `symbol-dce`: removes the functions and globals that the program cannot reach.

use crate::ir::symbols::SymbolTable;
use crate::ir::symbols::escaping_symbols;
use crate::ir::{Ir, Op, Traits};
use crate::rewrite::{Match, Pass, Pattern, Rewriter, Term, Unit, require};
use rustc_hash::FxHashSet;
use std::cell::LazyCell;

pub(super) static PASS: Pass = Pass {
    name: "symbol-dce",
    summary: "Removes private functions and globals that nothing public leads to.",
    unit: Unit::Symbols,
    run: |rw, _| {
        erase_dead_symbols(rw, |_, _| true);
        Ok(())
    },
    patterns_for: |ir, op| if ir.has(op, Traits::SYMBOL) { vec![&ERASE_DEAD_SYMBOL] } else { Vec::new() },
    why_idle: |_| "Every function and global is public, or is used by one that is needed.".into(),
    ..Pass::DEFAULT
};

static ERASE_DEAD_SYMBOL: Pattern =
    Pattern::new("EraseDeadSymbol", "Removes a private function or global that nothing refers to.", |rw, symbol| {
        require(rw.is_private(symbol), "it is public, so code outside the module may use it")?;
        let is_mentioned = rw.symbol_name(symbol).is_some_and(|name| escaping_symbols(rw).contains(&name));
        require(!is_mentioned, "an opaque op or an attribute mentions it")?;
        let symbols = SymbolTable::new(rw);
        let is_outside = |op| !rw.ancestors(op).any(|ancestor| ancestor == symbol);
        require(
            !rw.all_ops().into_iter().any(|op| symbols.target(rw, op) == Some(symbol) && is_outside(op)),
            "it is still used",
        )?;
        erase(rw, &[symbol])
    });

/// Erases the dead symbols among those that are chosen, users first, so that no reference ever dangles.
pub(super) fn erase_dead_symbols(rw: &mut Rewriter, is_chosen: fn(&Ir, Op) -> bool) {
    let tables = rw.targets_where(|op| rw.has(op, Traits::SYMBOL_TABLE));
    let top_level = tables.into_iter().flat_map(|table| rw.children(table));
    let escaping = LazyCell::new(|| escaping_symbols(rw));
    let may_go = |op| {
        let is_unmentioned = |name| !escaping.contains(&name);
        rw.is_private(op) && !rw.is_opaque(op) && is_chosen(rw, op) && rw.symbol_name(op).is_some_and(is_unmentioned)
    };
    let (candidates, mut pending): (Vec<_>, Vec<_>) = top_level.partition(|&op| may_go(op));
    if candidates.is_empty() {
        return;
    }
    let table = SymbolTable::new(rw);
    let mut live: FxHashSet<_> = pending.iter().copied().collect();
    while let Some(op) = pending.pop() {
        pending.extend(table.used_by(rw, op).into_iter().filter(|&used| live.insert(used)));
    }
    let dead: Vec<_> = candidates.into_iter().filter(|symbol| !live.contains(symbol)).collect();
    for group in table.used_first(rw, &dead).into_iter().rev().filter(|group| !live.contains(&group[0])) {
        _ = rw.step(&ERASE_DEAD_SYMBOL, group[0], |rw| erase(rw, &group));
    }
}

/// Symbols that use one another in a ring go together.
fn erase(rw: &mut Rewriter, group: &[Op]) -> Match {
    let name = Term::Symbol(rw.name(rw.symbol_text(group[0])));
    match group.len() - 1 {
        0 => rw.explain("{} is private and nothing uses it any more, so it goes.", &[name]),
        others => rw.explain(
            "{} and {} are private and use only one another, so they go.",
            &[name, Term::Count(others, "other")],
        ),
    }
    group.iter().for_each(|&symbol| rw.erase_op(symbol));
    Ok(())
}
