//! What simplifies an `scf.if`.

use super::{IF, YIELD, build_if};
use crate::dialects::arith;
use crate::dialects::region_patterns::{DROP_UNUSED_RESULTS, FORWARD_INVARIANT_VALUE};
use crate::ir::{Block, Ir, List, NewOp, Op, Scalar, Value};
use crate::rewrite::{Match, Pattern, Rewriter, require};

pub(super) const ALL: &[&Pattern] = &[
    &TAKE_KNOWN_BRANCH,
    &FORWARD_INVARIANT_VALUE,
    &IF_TO_SELECT,
    &DROP_UNUSED_RESULTS,
    &DROP_EMPTY_ELSE,
    &PROPAGATE_CONDITION,
    &SWAP_BRANCHES,
    &MERGE_NEIGHBOURS,
    &MERGE_NESTED,
];

pub(crate) static TAKE_KNOWN_BRANCH: Pattern = Pattern::new(
    "TakeKnownBranch",
    "Replaces a conditional whose condition is a constant by the branch that it takes.",
    take_known_branch,
);

fn take_known_branch(rw: &mut Rewriter, op: Op) -> Match {
    let condition = rw.operand(op, 0);
    let holds = rw.constant_int(condition).ok_or("its condition is not a constant")? != 0;
    let taken = rw.entry_block(rw.regions(op)[usize::from(!holds)]);
    let template = match (holds, taken) {
        (true, _) => "{} is always true, so this {} gives way to its first branch.",
        (false, Some(_)) => "{} is always false, so this {} gives way to its `else` branch.",
        (false, None) => "{} is always false, so this {} never does anything, and goes.",
    };
    rw.explain(template, &[condition.into(), op.into()]);
    let yielded = taken.map(|block| rw.inline_body(block, &[])).unwrap_or_default();
    rw.replace_op(op, &yielded);
    Ok(())
}

/// The block's terminator, if it holds nothing else.
fn lone_yield(ir: &Ir, block: Block) -> Option<Op> {
    ir.first_op(block).filter(|&first| ir.is(first, &YIELD))
}

static IF_TO_SELECT: Pattern = Pattern::new(
    "IfToSelect",
    "Replaces a conditional whose branches only yield values from outside by `arith.select`.",
    if_to_select,
);

fn if_to_select(rw: &mut Rewriter, op: Op) -> Match {
    let yields: Option<List<_>> = rw.blocks_in(op).map(|block| lone_yield(rw, block)).collect();
    let Some(&[first, second]) = yields.as_deref() else { return Err("a branch of it does more than yield".into()) };
    let condition = rw.operand(op, 0);
    let count = rw.results(op).len();
    let select = |k| {
        let new = NewOp::new(&arith::SELECT).operands(&[condition, rw.operand(first, k), rw.operand(second, k)]);
        rw.value(new.result(rw.operand_type(first, k)))
    };
    let chosen: List<_> = (0..count).map(select).collect();
    rw.explain(
        "Neither branch of this {} computes anything, so {} can choose with no jump.",
        &[op.into(), condition.into()],
    );
    rw.replace_op(op, &chosen);
    Ok(())
}

static DROP_EMPTY_ELSE: Pattern =
    Pattern::new("DropEmptyElse", "Removes an `else` branch that does nothing.", |rw, op| {
        let is_empty = rw.entry_block(rw.regions(op)[1]).and_then(|block| lone_yield(rw, block)).is_some();
        require(is_empty && rw.results(op).is_empty(), "it has no `else` branch that does nothing")?;
        let first = rw.take_region(op, 0);
        let second = rw.create_empty_region();
        rw.create(rw.describe(op).region(first).region(second));
        rw.explain("The `else` branch of this {} does nothing, so it goes.", &[op.into()]);
        rw.erase_op(op);
        Ok(())
    });

static PROPAGATE_CONDITION: Pattern = Pattern::new(
    "PropagateCondition",
    "Inside a branch, replaces the condition by what it must be there.",
    |rw, op| {
        let condition = rw.operand(op, 0);
        let branch_of = |user: Op| {
            let outermost = std::iter::once(user).chain(rw.ancestors(user)).find(|&it| rw.parent(it) == Some(op))?;
            Some((user, rw.block_of(outermost) == rw.body(op)))
        };
        // This is asked again after each step inside the op, so a search of all that is the last resort.
        let users: Vec<_> = match rw.users(condition).nth(32) {
            None => rw.users(condition).filter_map(branch_of).collect(),
            Some(_) => rw
                .preorder(op, |_| true)
                .filter(|&it| rw.operands(it).contains(&condition))
                .filter_map(branch_of)
                .collect(),
        };
        require(!users.is_empty() && rw.constant(condition).is_none(), "its branches do not use its condition")?;
        rw.explain("Inside a branch of this {}, it is known whether {} holds.", &[op.into(), condition.into()]);
        for (user, holds) in users {
            if !rw.operands(user).contains(&condition) {
                continue;
            }
            let known = arith::constant(rw, Scalar::from_bool(holds), rw.ty(condition));
            rw.replace_operand(user, condition, known);
        }
        Ok(())
    },
);

/// The flag whose opposite this is.
fn negated_flag(ir: &Ir, flag: Value) -> Option<Value> {
    let negation = ir.defining_op(flag, &arith::XORI)?;
    ir.constant_int(ir.operand(negation, 1)).filter(|&bit| bit != 0).map(|_| ir.operand(negation, 0))
}

static SWAP_BRANCHES: Pattern = Pattern::new(
    "SwapBranches",
    "Swaps the branches of a conditional, in place of negating its condition.",
    |rw, op| {
        let flag = negated_flag(rw, rw.operand(op, 0)).ok_or("its condition is no negation")?;
        require(rw.blocks_in(op).count() == 2, "it has no `else` branch")?;
        let [first, second] = [1, 0].map(|index| rw.take_region(op, index));
        let new = NewOp { operands: List::from_slice(&[flag]), ..rw.describe(op) };
        let swapped = rw.create(new.region(first).region(second));
        rw.explain("With its branches swapped, this {} can go by {} itself.", &[op.into(), flag.into()]);
        rw.replace_op(op, &rw.results(swapped));
        Ok(())
    },
);

fn branch(ir: &Ir, op: Op, index: usize) -> Option<Block> {
    ir.entry_block(ir.regions(op)[index])
}

static MERGE_NEIGHBOURS: Pattern = Pattern::new(
    "MergeNeighbouringIfs",
    "Makes one conditional of two in a row that go by the same flag.",
    |rw, second| {
        let first =
            rw.previous_op(second).filter(|&first| rw.is(first, &IF)).ok_or("no `scf.if` stands just before it")?;
        let [flag, other] = [first, second].map(|op| rw.operand(op, 0));
        let is_opposite = negated_flag(rw, flag) == Some(other) || negated_flag(rw, other) == Some(flag);
        require(flag == other || is_opposite, "the `scf.if` before it goes by another flag")?;
        let results = [rw.results(first), rw.results(second)].concat();
        let ways = [0, 1].map(|way| [branch(rw, first, way), branch(rw, second, way ^ usize::from(is_opposite))]);
        let merged = build_if(rw, flag, &rw.types(&results), ways[1] != [None; 2], |rw, way| {
            let [earlier, later] = ways[way];
            let mut yielded = earlier.map(|block| rw.inline_body(block, &[])).unwrap_or_default();
            let inner: Vec<_> =
                later.into_iter().flat_map(|block| rw.block_ops(block)).flat_map(|op| rw.walk(op)).collect();
            for (old, &new) in rw.results(first).into_iter().zip(&yielded) {
                for &user in &inner {
                    if rw.operands(user).contains(&old) {
                        rw.replace_operand(user, old, new);
                    }
                }
            }
            yielded.extend(later.map(|block| rw.inline_body(block, &[])).unwrap_or_default());
            yielded
        });
        rw.explain("Two conditionals in a row go by {}, so one does the work of both.", &[flag.into()]);
        rw.also_from(first);
        let (own, others) = merged.split_at(rw.results(first).len());
        rw.replace_op(second, others);
        rw.replace_op(first, own);
        Ok(())
    },
);

static MERGE_NESTED: Pattern = Pattern::new(
    "MergeNestedIfs",
    "Makes one conditional of two, if the outer holds nothing but the inner.",
    |rw, outer| {
        let is_plain = |op| rw.is(op, &IF) && rw.results(op).is_empty() && branch(rw, op, 1).is_none();
        let is_alone =
            |&inner: &Op| is_plain(outer) && is_plain(inner) && rw.next_op(inner).is_some_and(|end| rw.is(end, &YIELD));
        let inner = rw.body(outer).and_then(|body| rw.first_op(body)).filter(is_alone);
        let inner = inner.ok_or("it is not just one `scf.if` inside another, with no `else`")?;
        let [first, second] = [outer, inner].map(|op| rw.operand(op, 0));
        // Where the first does not hold, the second may be poison, which a select does not pass on.
        let never = arith::constant(rw, Scalar::from_bool(false), rw.ty(first));
        let both = arith::select(rw, first, second, never);
        let [body, none] = [0, 1].map(|index| rw.take_region(inner, index));
        rw.create(NewOp::new(&IF).operands(&[both]).region(body).region(none));
        rw.explain(
            "The inner branch runs just if {} and {} hold, so one conditional will do.",
            &[first.into(), second.into()],
        );
        rw.erase_op(outer);
        Ok(())
    },
);
