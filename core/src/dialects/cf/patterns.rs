//! What canonicalization does to branches.

use super::edges::{self, Edge};
use super::{BR, SWITCH, case_values, switch};
use crate::dialects::arith;
use crate::ir::{Block, Ir, List, NewOp, Op, Scalar, Value};
use crate::rewrite::{Match, Pattern, Rewriter, Term, require};

pub(super) static DECIDE_BRANCH: Pattern = Pattern::new(
    "DecideBranch",
    "Turns a conditional branch into a plain one, if its condition is a constant or both ways are the same.",
    decide_branch,
);

fn decide_branch(rw: &mut Rewriter, op: Op) -> Match {
    let condition = rw.operand(op, 0);
    let blocks = List::from_slice(rw.successors(op));
    let way = if let Some(constant) = rw.constant_int(condition) {
        rw.explain("{} is a constant, so this branch always goes the same way.", &[condition.into()]);
        usize::from(constant == 0)
    } else {
        let is_one_way = blocks[0] == blocks[1] && rw.segment(op, 1) == rw.segment(op, 2);
        require(is_one_way, "its condition is not a constant, and its two ways differ")?;
        rw.explain("Both ways of this branch are the same, so {} does not matter.", &[condition.into()]);
        0
    };
    let jump = NewOp::new(&BR).operands(rw.segment(op, way + 1));
    rw.create(NewOp { successors: List::from_slice(&[blocks[way]]), ..jump });
    rw.erase_op(op);
    Ok(())
}

pub(super) static MERGE_BLOCKS: Pattern =
    Pattern::new("MergeBlocks", "Joins a block to the only block that jumps to it.", merge_blocks);

fn merge_blocks(rw: &mut Rewriter, op: Op) -> Match {
    let target = rw.successors(op)[0];
    require(rw.block_of(op) != Some(target), "it jumps back to its own block")?;
    require(rw.entrances(target) == 1, "another branch leads to the same block")?;
    let count = Term::Count(rw.block_ops(target).count(), "op");
    rw.explain("Only this jump leads to its block, so that block, {} long, takes its place.", &[count]);
    rw.inline_block(target, &List::from_slice(rw.operands(op)));
    rw.erase_op(op);
    rw.erase_block(target);
    Ok(())
}

pub(super) static SKIP_EMPTY_BLOCK: Pattern = Pattern::new(
    "SkipEmptyBlock",
    "Lets a branch go straight to where a block that only jumps on would send it.",
    |rw, op| {
        let before = edges::of(rw, op);
        let after: Vec<_> = before.iter().map(|edge| beyond(rw, edge).unwrap_or_else(|| edge.clone())).collect();
        require(after != before, "it leads to no block that only jumps on")?;
        rw.explain("This {} leads to a block that only jumps on, so it now goes there at once.", &[op.into()]);
        edges::replace(rw, op, &after);
        Ok(())
    },
);

/// Where an edge ends up after blocks that hold nothing but a jump.
fn beyond(ir: &Ir, edge: &Edge) -> Option<Edge> {
    // Such blocks may form a ring, which has no end to go to.
    const MOST_JUMPS: usize = 32;
    let next = |edge: &Edge| {
        let jump = ir.first_op(edge.to).filter(|&only| ir.is(only, &BR))?;
        let arguments = ir.arguments(edge.to);
        arguments.iter().all(|&argument| ir.users(argument).all(|user| user == jump)).then_some(())?;
        let given = |value: &Value| arguments.iter().position(|it| it == value).map_or(*value, |at| edge.passed[at]);
        Some(Edge { to: ir.successors(jump)[0], passed: ir.operands(jump).iter().map(given).collect() })
    };
    let (count, last) = std::iter::successors(next(edge), next).take(MOST_JUMPS + 1).enumerate().last()?;
    (count < MOST_JUMPS).then_some(last)
}

pub(super) static BRANCH_TO_SELECT: Pattern = Pattern::new(
    "BranchToSelect",
    "Turns a branch whose two ways are the only ones to a block into a jump, which chooses its arguments.",
    |rw, op| {
        let [first, second] = &edges::of(rw, op)[..] else { return Err("it has no two ways".into()) };
        require(first.to == second.to && rw.entrances(first.to) == 2, "its ways are not the only two to one block")?;
        let condition = rw.operand(op, 0);
        let choose = |(&a, &b): (&Value, &Value)| if a == b { a } else { arith::select(rw, condition, a, b) };
        let passed = first.passed.iter().zip(&second.passed).map(choose).collect();
        rw.create(edges::describe(rw, &BR, None, &[Edge { to: first.to, passed }]));
        rw.explain("Both ways lead to one block, so {} need only choose what is passed to it.", &[condition.into()]);
        rw.erase_op(op);
        Ok(())
    },
);

pub(super) static PROPAGATE_CONDITION: Pattern = Pattern::new(
    "PropagateCondition",
    "In a block that only one way of a branch leads to, replaces the condition by `true` or `false`.",
    |rw, op| {
        let condition = rw.operand(op, 0);
        let uses_in = |block: Block| {
            let ops = rw.block_ops(block).filter(|_| rw.entrances(block) == 1);
            ops.filter(|&user| user != op && rw.operands(user).contains(&condition)).collect::<Vec<_>>()
        };
        require(rw.constant(condition).is_none(), "its condition is a constant")?;
        let users = [0, 1].map(|way| uses_in(rw.successors(op)[way]));
        require(users.iter().any(|users| !users.is_empty()), "no block that only it leads to uses its condition")?;
        for (users, holds) in users.into_iter().zip([true, false]).filter(|(users, _)| !users.is_empty()) {
            let known = arith::constant(rw, Scalar::from_bool(holds), rw.ty(condition));
            users.into_iter().for_each(|user| rw.replace_operand(user, condition, known));
        }
        rw.explain(
            "The way that was taken shows whether {} holds, so the blocks there use a constant.",
            &[condition.into()],
        );
        Ok(())
    },
);

pub(super) static ERASE_TRUE_ASSERTION: Pattern =
    Pattern::new("EraseTrueAssertion", "Removes an assertion that always holds.", |rw, op| {
        let condition = rw.operand(op, 0);
        require(rw.constant_int(condition).is_some_and(|flag| flag != 0), "its condition is not the constant `true`")?;
        rw.explain("{} is always true, so this {} goes.", &[condition.into(), op.into()]);
        rw.erase_op(op);
        Ok(())
    });

pub(super) static SIMPLIFY_SWITCH: Pattern = Pattern::new(
    "SimplifySwitch",
    "Drops the cases of a switch that cannot be taken or that do what its default does. With none left, it is a jump.",
    |rw, op| {
        let flag = rw.operand(op, 0);
        let all = edges::of(rw, op);
        let values = case_values(rw, op);
        let known =
            rw.constant_int(flag).map(|flag| values.iter().position(|&value| value == flag).map_or(0, |case| case + 1));
        let kept: Vec<_> = (0..values.len()).filter(|&case| known.is_none() && all[case + 1] != all[0]).collect();
        if kept.is_empty() {
            rw.create(edges::describe(rw, &BR, None, &all[known.unwrap_or(0)..][..1]));
            rw.explain("This {} always goes the same way, so a jump will do.", &[op.into()]);
        } else {
            require(kept.len() < values.len(), "its flag is no constant, and no case goes the default's way")?;
            let ways: Vec<_> =
                std::iter::once(0).chain(kept.iter().map(|case| case + 1)).map(|way| all[way].clone()).collect();
            rw.create(switch::describe(
                rw,
                &SWITCH,
                (flag, rw.ty(flag)),
                &kept.iter().map(|&case| values[case]).collect::<Vec<_>>(),
                &ways,
            ));
            rw.explain(
                "This {} loses {} that the default covers.",
                &[op.into(), Term::Count(values.len() - kept.len(), "case")],
            );
        }
        rw.erase_op(op);
        Ok(())
    },
);
