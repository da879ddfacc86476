//! Control flow as jumps between the blocks of one region.

pub(crate) mod edges;
mod patterns;
pub(crate) mod switch;

pub(crate) use switch::{SWITCH, case_values};

use crate::interpret::Semantics;
use crate::ir::signature::{ANY, AttrSpec, BOOL, Constraint, STRING, many, maybe, one, required};
use crate::ir::{AttrKind, Context, Dialect, Effect, Effects, Interfaces, Ir, NewOp, Op, OpDef, Successor, Traits};
use crate::text::{Parsed, Parser, Printer, Syntax};

pub(crate) static DIALECT: Dialect = Dialect { ops: &[&BR, &COND_BR, &SWITCH, &ASSERT], types: &[] };

pub(crate) static BR: OpDef = OpDef {
    name: "cf.br",
    summary: "Jumps to a block. Its operands become the arguments of that block.",
    example: "cf.br ^next(%x : f64)",
    operands: &[many("arguments", ANY)],
    successors: &[0],
    traits: Traits::TERMINATOR,
    syntax: Syntax::Format(" {successor 0}{attrs}"),
    patterns: &[&patterns::MERGE_BLOCKS, &patterns::SKIP_EMPTY_BLOCK],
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
    patterns: &[
        &patterns::DECIDE_BRANCH,
        &patterns::SKIP_EMPTY_BLOCK,
        &patterns::BRANCH_TO_SELECT,
        &patterns::PROPAGATE_CONDITION,
    ],
    interfaces: Interfaces {
        only_successor: Some(|ir, op, condition| {
            Some(Successor::Block(ir.successors(op)[usize::from(condition? == 0)]))
        }),
        ..Interfaces::NONE
    },
    semantics: Semantics::Branch(|machine, op| Ok(usize::from(machine.int(machine.ir.operand(op, 0))? == 0))),
    ..OpDef::DEFAULT
};

pub(crate) static ASSERT: OpDef = OpDef {
    name: "cf.assert",
    summary: "Stops the program with a message, unless the condition holds.",
    example: "cf.assert %flag, \"the flag must be set\"",
    operands: &[one("condition", BOOL)],
    attrs: &[required("msg", STRING)],
    effects: Effects::These(&[Effect::Print]),
    syntax: Syntax::Format(" {0}, {attr msg}{attrs}"),
    patterns: &[&patterns::ERASE_TRUE_ASSERTION],
    semantics: Semantics::Execute(|machine, op| match machine.int(machine.ir.operand(op, 0))? {
        0 => Err(failure(machine.ir, op)),
        _ => Ok(()),
    }),
    ..OpDef::DEFAULT
};

/// What stops a run at an assertion.
pub(crate) fn failure(ir: &Ir, assertion: Op) -> String {
    format!("this assertion fails: {}", ir.text(ir.required(assertion, "msg", Context::as_name)))
}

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
