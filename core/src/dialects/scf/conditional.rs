//! The conditional.

use super::YIELD;
use crate::dialects::{arith, loop_syntax, region_edges};
use crate::interpret::Semantics;
use crate::ir::signature::{ANY, BOOL, many, one};
use crate::ir::{Block, Effects, InsertionPoint, Interfaces, Ir, List, NewOp, Op, OpDef, Traits, Type, Value};
use crate::rewrite::{Match, Pattern, Rewriter, require};
use crate::text::Syntax;

pub(crate) static IF: OpDef = OpDef {
    name: "scf.if",
    summary: "Runs its first region if the condition holds, and else its second. Its results are what that one yields.",
    example: "scf.if %flag {\n  memref.store %x, %m[%i] : memref<2xf64>\n}",
    operands: &[one("condition", BOOL)],
    results: &[many("results", ANY)],
    regions: Some(2),
    terminators: &[&YIELD],
    traits: Traits::SPECULATABLE,
    effects: Effects::Nested,
    syntax: Syntax::Custom {
        parse: |p, new| {
            new.operands.push(p.operand()?.value);
            new.results = p.arrow()?;
            loop_syntax::parse_branches(p, new)
        },
        print: |p, op| {
            let has_results = !p.ir.results(op).is_empty();
            p.format(op, if has_results { " {0} -> ({result})" } else { " {0}" }, &[]);
            loop_syntax::print_branches(p, op);
            p.attrs(op, &[]);
        },
    },
    verify: Some(loop_syntax::verify_branches),
    interfaces: Interfaces { region_branch: Some(region_edges::of_conditional), ..Interfaces::NONE },
    patterns: &[&TAKE_KNOWN_BRANCH, &IF_TO_SELECT, &DROP_EMPTY_ELSE],
    semantics: Semantics::Regions(|machine, op, progress| {
        progress.branch(machine.ir, op, || Ok(machine.int(machine.ir.operand(op, 0))? != 0))
    }),
    ..OpDef::DEFAULT
};

/// A conditional, and its results. `fill` builds branch 0, then branch 1 if `has_else`, and returns what each yields.
pub(crate) fn build_if(
    rw: &mut Rewriter,
    condition: Value,
    result_types: &[Type],
    has_else: bool,
    mut fill: impl FnMut(&mut Rewriter, usize) -> List<Value>,
) -> List<Value> {
    let first = rw.create_body(&[]).0;
    let second = if has_else { rw.create_body(&[]).0 } else { rw.create_empty_region() };
    let op = rw.create(NewOp::new(&IF).operands(&[condition]).results(result_types).region(first).region(second));
    for (branch, block) in rw.blocks_in(op).enumerate().collect::<List<_>>() {
        rw.at(InsertionPoint::End(block), |rw| {
            let yielded = fill(rw, branch);
            rw.create(NewOp::new(&YIELD).operands(&yielded));
        });
    }
    rw.results(op)
}

static TAKE_KNOWN_BRANCH: Pattern = Pattern::new(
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
