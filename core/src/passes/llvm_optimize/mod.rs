//! `llvm-optimize`: a small stand-in for LLVM's own optimizer. It folds, unrolls, forwards stores and folds again.

mod forward;
mod unroll;

use crate::dialects::llvm;
use crate::ir::symbols::users_by_symbol;
use crate::ir::{Ir, Op};
use crate::limits;
use crate::rewrite::{Match, OptionKind, Pass, PassOption, Pattern, Rewriter, Term, greedy, require};

const ROUNDS: usize = 10;
use rustc_hash::FxHashSet;

pub(super) static PASS: Pass = Pass {
    name: "llvm-optimize",
    group: "Down",
    summary: "A little of what LLVM's optimizer does: folds descriptors and constants away, unrolls a small function \
              completely, lets loads read what was stored, and drops the buffers that nothing reads then.",
    options: &[PassOption {
        name: "max-ops",
        summary: "The most ops that a function may have once it is unrolled.",
        kind: OptionKind::Integer,
        default: "2000",
        least: 0,
    }],
    is_in_mlir: false,
    run: |rw, options| {
        let functions = rw.targets_where(|op| rw.is(op, &llvm::FUNC));
        for &function in &functions {
            optimize(rw, function, usize::try_from(options.integer("max-ops")).unwrap_or(usize::MAX));
        }
        let users = users_by_symbol(rw);
        let roots: FxHashSet<_> = rw.roots().into_iter().collect();
        for function in functions {
            if rw.body(function).is_none() && !users.contains_key(&function) && !roots.contains(&function) {
                _ = rw.step(&ERASE_DECLARATION, function, |rw| erase_declaration(rw, function));
            }
        }
        Ok(())
    },
    patterns_for,
    why_idle: |_| {
        "There is nothing to simplify in the LLVM dialect. `convert-to-llvm` and `toy-to-llvm` lead there.".into()
    },
    ..Pass::DEFAULT
};

fn optimize(rw: &mut Rewriter, function: Op, most_ops: usize) {
    greedy::simplify(rw, function, ROUNDS);
    let most_ops = most_ops.min(limits::ADDED_OPS / 4);
    if rw.check_growth(function, most_ops).is_ok()
        && rw.step(&unroll::UNROLL, function, |rw| unroll::unroll(rw, function, most_ops)).is_ok()
    {
        greedy::simplify(rw, function, ROUNDS);
    }
    forward::forward_stores(rw, function);
    greedy::simplify(rw, function, ROUNDS);
}

fn patterns_for(ir: &Ir, op: Op) -> Vec<&Pattern> {
    match ir.info(op) {
        def if def == &llvm::FUNC => vec![if ir.body(op).is_some() { &unroll::UNROLL } else { &ERASE_DECLARATION }],
        def if def == &llvm::LOAD => vec![&forward::FORWARD_STORE],
        _ if forward::is_allocation(ir, op) => vec![&forward::ERASE_UNREAD_MEMORY],
        _ if llvm::is_llvm(ir, op) => greedy::patterns_for(ir.info(op)).collect(),
        _ => Vec::new(),
    }
}

static ERASE_DECLARATION: Pattern =
    Pattern::new("EraseDeclaration", "Removes the declaration of a function that nothing calls.", |rw, function| {
        require(!users_by_symbol(rw).contains_key(&function), "it is still called")?;
        erase_declaration(rw, function)
    });

fn erase_declaration(rw: &mut Rewriter, function: Op) -> Match {
    rw.explain(
        "Nothing calls {} any more, so its declaration goes.",
        &[Term::Symbol(rw.name(rw.symbol_text(function)))],
    );
    rw.erase_op(function);
    Ok(())
}
