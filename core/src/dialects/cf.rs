//! Control flow as jumps between the blocks of one region.

use crate::interpret::Semantics;
use crate::ir::signature::{ANY, AttrSpec, BOOL, Constraint, many, maybe, one};
use crate::ir::{AttrKind, Dialect, List, NewOp, Op, OpDef, Traits};
use crate::rewrite::{Match, Pattern, Rewriter, Term, require};
use crate::text::{Parsed, Parser, Printer, Syntax};

pub(crate) static DIALECT: Dialect = Dialect { ops: &[&BR, &COND_BR], types: &[] };

pub(crate) static BR: OpDef = OpDef {
    name: "cf.br",
    summary: "Jumps to a block. Its operands become the arguments of that block.",
    example: "cf.br ^next(%x : f64)",
    operands: &[many("arguments", ANY)],
    successors: &[0],
    traits: Traits::TERMINATOR,
    syntax: Syntax::Format(" {successor 0}{attrs}"),
    patterns: &[&MERGE_BLOCKS],
    semantics: Semantics::Branch(|_, _| Ok(0)),
    ..OpDef::DEFAULT
};

pub(crate) static COND_BR: OpDef = OpDef {
    name: "cf.cond_br",
    summary: "Jumps to its first block if the condition holds, and else to its second.",
    example: "cf.cond_br %flag, ^next(%x : f64), ^next(%y : f64)",
    operands: &[one("condition", BOOL), many("first block's arguments", ANY), many("second block's arguments", ANY)],
    attrs: &[BRANCH_WEIGHTS],
    successors: &[1, 2],
    traits: Traits::TERMINATOR,
    syntax: Syntax::Custom { parse: parse_cond_br, print: print_cond_br },
    patterns: &[&DECIDE_BRANCH],
    semantics: Semantics::Branch(|machine, op| Ok(usize::from(machine.int(machine.ir.operand(op, 0))? == 0))),
    ..OpDef::DEFAULT
};

/// How likely each way is. It is kept and printed, but never exploited.
const WEIGHTS: &str = "branch_weights";
pub(super) const BRANCH_WEIGHTS: AttrSpec = maybe(
    WEIGHTS,
    Constraint::new(
        "an `array<i32: …>` with a weight for each block",
        |cx, attr| matches!(cx.attr_kind(attr), AttrKind::Integers(32, weights) if weights.len() == 2 && weights[..] != [0, 0]),
    ),
);
const TWO_WAYS: &str = ", {successor 0}, {successor 1}{attrs}";

fn parse_cond_br(p: &mut Parser, new: &mut NewOp) -> Parsed<()> {
    new.operands.push(p.operand()?.value);
    if p.eat("weights") {
        p.expect("(")?;
        let weights = p.bracketed("[]", |p| p.integer_within(0..=i32::MAX.into()))?;
        new.attrs.push((WEIGHTS, p.cx.make_attr(AttrKind::Integers(32, weights.into_vec()))));
        p.expect(")")?;
    }
    p.format(new, TWO_WAYS)?;
    new.segments[0] = 1;
    Ok(())
}

fn print_cond_br(p: &mut Printer, op: Op) {
    let ir = p.ir;
    p.text(" ").value(ir.operand(op, 0));
    if let weights @ [_, ..] = ir.integers(op, WEIGHTS) {
        p.text(" weights([").list(weights, Printer::display).text("])");
    }
    p.format(op, TWO_WAYS, &[WEIGHTS]);
}

static DECIDE_BRANCH: Pattern = Pattern::new(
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

static MERGE_BLOCKS: Pattern =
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
