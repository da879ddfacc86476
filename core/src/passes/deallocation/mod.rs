//! `buffer-deallocation-pipeline`: frees each buffer once, at the end of the last block that has it.
//!
//! Each buffer has one owner: a value in one block. At its end the block frees what it owns, unless it hands on a value
//! that looks at the same buffer; then that value becomes the owner. Where only a run can tell who owns a buffer, an
//! `i1` travels beside it, and where only a run can tell whether two values are one buffer, their addresses are compared.

mod escapes;
mod flags;
mod frees;
mod liveness;
mod origins;

use crate::diagnostic::Diagnostic;
use crate::dialects::func;
use crate::ir::symbols::{SymbolTable, users_by_symbol};
use crate::ir::{Op, Traits};
use crate::rewrite::simplify::ERASE_UNREACHABLE_BLOCKS;
use crate::rewrite::{Pass, Pattern, Rewriter, Unit, greedy};
use origins::{Given, Origins, Signatures};
use rustc_hash::FxHashMap;

pub(crate) static PASS: Pass = Pass {
    name: "buffer-deallocation-pipeline",
    group: "Tensors",
    summary: "Frees each buffer on the heap once, through loops, branches and returns. Where its owner depends on the run, a flag travels beside it.",
    unit: Unit::Module,
    run: |rw, _| {
        // Most flags turn out to be constants.
        free_all(rw)?
            .into_iter()
            .for_each(|function| greedy::simplify(rw, function, super::canonicalize::DEFAULT_ROUNDS));
        Ok(())
    },
    why_idle: |_| {
        "There is no buffer on the heap that the program does not free itself. `one-shot-bufferize` makes them.".into()
    },
    ..Pass::DEFAULT
};

/// Returns the functions that have got flags.
pub(crate) fn free_all(rw: &mut Rewriter) -> Result<Vec<Op>, Diagnostic> {
    for op in rw.targets_where(|op| !rw.regions(op).is_empty()) {
        _ = rw.apply(&ERASE_UNREACHABLE_BLOCKS, op);
    }
    let functions = rw.targets_where(|op| rw.is(op, &func::FUNC));
    let symbols = SymbolTable::new(rw);
    let groups = symbols.used_first(rw, &functions);
    let mut calls = users_by_symbol(rw);
    let mut signatures =
        Signatures { unmanaged: escapes::unmanaged(rw, &calls), results: FxHashMap::default(), symbols };
    let mut flagged = Vec::new();
    for mut group in groups {
        group.retain(|&op| rw.is(op, &func::FUNC) && rw.enclosing(op, Traits::OPAQUE).is_none());
        let is_recursive = |function| {
            group.len() > 1
                || calls.get(&function).is_some_and(|calls| {
                    calls.iter().any(|&call| rw.enclosing(call, Traits::FUNCTION) == Some(function))
                })
        };
        let is_recursive = group.first().is_some_and(|&function| is_recursive(function));
        let mut is_called = Vec::new();
        for &function in &group {
            let given = Given::of_results(rw, &signatures, function, is_recursive);
            let calls = calls.remove(&function).unwrap_or_default();
            if !calls.is_empty() {
                flags::return_flags(rw, function, &given, &calls);
            }
            is_called.push(!calls.is_empty());
            signatures.results.insert(function, given);
        }
        for (&function, is_called) in group.iter().zip(is_called) {
            let has_flags = flags::add(rw, &signatures, function);
            let has_checks =
                frees::insert(rw, &Origins::new(rw, &signatures, function), &signatures.results[&function], is_called)?;
            flagged.extend((has_flags || has_checks).then_some(function));
        }
    }
    Ok(flagged)
}

const fn step_kind(name: &'static str, summary: &'static str) -> Pattern {
    Pattern::new(name, summary, |_, _| Err("it rests on the analysis of the whole module".into()))
}
