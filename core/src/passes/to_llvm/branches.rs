//! Blocks with the branches to them, which must change in one step; and assertions, which make blocks.

use super::library::{self, ABORT, PUTS};
use super::{lowered_all, lowered_type, require_lowerable};
use crate::diagnostic::Diagnostic;
use crate::dialects::cf;
use crate::dialects::cf::edges::{self, Edge};
use crate::dialects::llvm::{self, build};
use crate::dialects::scf;
use crate::ir::{Context, InsertionPoint, List, NewOp, Op, Value};
use crate::rewrite::conversion::{bridge_uses, erase_unused_bridges};
use crate::rewrite::{Match, Pattern, Rewriter, Term, require};

/// Lowers every assertion, and the arguments of every block but the entries. Returns the ops that it cannot, each with the reason.
pub(super) fn lower_blocks(rw: &mut Rewriter) -> Result<Vec<(Op, String)>, Diagnostic> {
    let mut declined = Vec::new();
    // A step moves all that follows its op in the block, so in this order nothing is moved again and again.
    for op in rw.targets_where(|op| rw.is(op, &cf::ASSERT) || scf::may_branch_in(rw, op)).into_iter().rev() {
        rw.check_growth(op, 0)?;
        if !rw.is(op, &cf::ASSERT) {
            _ = rw.apply(&LOWER_BLOCK_ARGUMENTS, op);
        } else if let Err(why) = rw.apply(&LOWER_ASSERTION, op) {
            declined.push((op, why.into()));
        }
    }
    Ok(declined)
}

pub(super) static LOWER_BLOCK_ARGUMENTS: Pattern = Pattern::new(
    "LowerBlockArguments",
    "Gives the arguments of a function's blocks their LLVM types, and makes the branches pass those.",
    lower_block_arguments,
);

fn lower_block_arguments(rw: &mut Rewriter, function: Op) -> Match {
    let changes = |&argument: &Value| llvm::lowered_type(rw, rw.ty(argument)) != Some(rw.ty(argument));
    let blocks: Vec<_> =
        rw.blocks_in(function).skip(1).filter(|&block| rw.arguments(block).iter().any(changes)).collect();
    let example = blocks.first().and_then(|&block| rw.arguments(block).into_iter().find(changes));
    let example = example.ok_or("the arguments of its blocks have LLVM's types already")?;
    let branches: Vec<_> = rw
        .blocks_in(function)
        .filter_map(|block| rw.last_op(block))
        .filter(|&end| !rw.successors(end).is_empty())
        .collect();
    let mut arguments = blocks.iter().flat_map(|&block| rw.arguments(block));
    require(
        arguments.all(|it| llvm::lowered_type(rw, rw.ty(it)).is_some()),
        "LLVM has nothing like one of their types",
    )?;
    branches.iter().try_for_each(|&branch| require_lowerable(rw, branch))?;

    let count = Term::Count(blocks.len(), "block");
    let from = rw.ty(example);
    let to = lowered_type(rw, rw.ty(example));
    rw.also_from(function);
    for block in blocks {
        let old_arguments = rw.arguments(block);
        let first = rw.first_op(block).unwrap_or(function);
        let types: List<_> = old_arguments.iter().map(|&argument| lowered_type(rw, rw.ty(argument))).collect();
        rw.set_origin(first);
        rw.set_insertion_point(InsertionPoint::Before(first));
        for (old, new) in old_arguments.into_iter().zip(rw.replace_arguments(block, &types, first)) {
            rw.inherit_name(new, old);
            bridge_uses(rw, old, new);
        }
    }
    for branch in branches {
        let before = List::from_slice(rw.operands(branch));
        rw.set_origin(branch);
        let after = rw.at(InsertionPoint::Before(branch), |rw| lowered_all(rw, &before));
        if after != before {
            rw.set_operands(branch, &after);
            erase_unused_bridges(rw, &before);
        }
    }
    rw.explain(
        "The arguments of {} get LLVM's types: {} goes from {} to {}. Casts stand in until their users are lowered too.",
        &[count, example.into(), Term::Type(from), Term::Type(to)],
    );
    Ok(())
}

pub(super) static LOWER_BRANCH: Pattern =
    Pattern::new("LowerBranch", "Turns a branch into its counterpart of the LLVM dialect.", |rw, op| {
        let is_ready = rw.operands(op).iter().all(|&value| llvm::lowered_type(rw, rw.ty(value)) == Some(rw.ty(value)));
        require(is_ready, "the arguments of the blocks that it leads to must be lowered first")?;
        let def = match rw.info(op) {
            kind if kind == &cf::BR => &llvm::BR,
            kind if kind == &cf::SWITCH => &llvm::SWITCH,
            _ => &llvm::COND_BR,
        };
        let lowered = rw.create(NewOp { kind: def.into(), ..rw.describe(op) });
        rw.explain("This {} becomes an {}, which leads the same way.", &[op.into(), lowered.into()]);
        rw.erase_op(op);
        Ok(())
    });

pub(super) static LOWER_ASSERTION: Pattern = Pattern::new(
    "LowerAssertion",
    "Turns an assertion into a branch to a block that prints the message and calls `abort`.",
    |rw, op| {
        let home = rw.block_of(op).filter(|_| rw.parent(op).is_some_and(|parent| scf::may_branch_in(rw, parent)));
        let home = home.ok_or("it needs blocks of its own, so the op around it must be lowered first")?;
        ABORT.find(rw, op)?;
        let [puts, abort] = [PUTS.declare(rw, op)?, ABORT.declare(rw, op)?];
        let condition = rw.operand(op, 0);
        let rest = rw.split_block_after(op, &[]);
        let failure = rw.create_block_after(home, &[], op);
        let ways = [rest, failure].map(|to| Edge { to, passed: List::new() });
        rw.create(edges::describe(rw, &llvm::COND_BR, Some(condition), &ways));
        rw.set_insertion_point(InsertionPoint::End(failure));
        let message = rw.text(rw.required(op, "msg", Context::as_name)).to_owned();
        let message = library::string(rw, op, None, &message);
        build::call(rw, puts, &[message]);
        build::call(rw, abort, &[]);
        rw.create(NewOp::new(&llvm::UNREACHABLE));
        rw.explain(
            "Unless {} holds, a branch now leads to a block that prints the message and ends the program.",
            &[condition.into()],
        );
        rw.erase_op(op);
        Ok(())
    },
);
