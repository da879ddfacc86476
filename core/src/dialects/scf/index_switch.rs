//! The conditional of many ways. Its first region is the default, though the text has that last.

use rustc_hash::FxHashSet;

use super::YIELD;
use crate::dialects::region_patterns::{DROP_UNUSED_RESULTS, FORWARD_INVARIANT_VALUE};
use crate::dialects::{loop_syntax, region_edges};
use crate::interpret::{Flow, Semantics};
use crate::ir::signature::{ANY, INDEX, INTEGERS, many, one, required};
use crate::ir::{Block, Effects, Interfaces, Ir, List, NewOp, Op, OpDef, Successor, Traits};
use crate::rewrite::Pattern;
use crate::text::{Parsed, Parser, Printer, RegionParts, Syntax};

pub(crate) const CASES: &str = "cases";

pub(crate) static INDEX_SWITCH: OpDef = OpDef {
    name: "scf.index_switch",
    summary: "Runs the region of the case that equals its operand, or else the default. Its results are what that yields.",
    example: "%chosen = scf.index_switch %i -> f64\ncase 1 {\n  scf.yield %x : f64\n}\ndefault {\n  scf.yield %y : f64\n}",
    operands: &[one("operand", INDEX)],
    results: &[many("results", ANY)],
    attrs: &[required(CASES, INTEGERS)],
    regions: None,
    terminators: &[&YIELD],
    traits: Traits::SPECULATABLE,
    effects: Effects::Nested,
    syntax: Syntax::Custom { parse, print },
    verify: Some(verify),
    patterns: &[&TAKE_KNOWN_CASE, &FORWARD_INVARIANT_VALUE, &DROP_UNUSED_RESULTS],
    semantics: Semantics::Regions(|machine, op, progress| match progress.terminator {
        Some(_) => Ok(Flow::Done(std::mem::take(&mut progress.yielded))),
        None => {
            let block = taken(machine.ir, op, machine.int(machine.ir.operand(op, 0))?);
            Ok(Flow::Enter(block.ok_or("this case has no block")?, List::new()))
        }
    }),
    interfaces: Interfaces {
        region_branch: Some(region_edges::of_conditional),
        only_successor: Some(|ir, op, value| taken(ir, op, value?).map(Successor::Block)),
        ..Interfaces::NONE
    },
    ..OpDef::DEFAULT
};

fn taken(ir: &Ir, op: Op, value: i64) -> Option<Block> {
    let case = ir.integers(op, CASES).iter().position(|&case| case == value);
    ir.entry_block(ir.regions(op)[case.map_or(0, |case| case + 1)])
}

fn verify(ir: &Ir, op: Op) -> Result<(), String> {
    let cases = ir.integers(op, CASES);
    let mut seen = FxHashSet::default();
    if let Some(twice) = cases.iter().find(|&case| !seen.insert(case)) {
        return Err(format!("has the case {twice} twice"));
    }
    let blocks = ir.blocks_in(op).filter(|&block| ir.arguments(block).is_empty());
    if ir.regions(op).len() != cases.len() + 1 || blocks.count() != cases.len() + 1 {
        return Err("needs a block with no arguments for each case, and one for the default".into());
    }
    loop_syntax::verify_yields(ir, op)
}

/// `%i -> f32 case 1 { … } default { … }`
fn parse(p: &mut Parser, new: &mut NewOp) -> Parsed<()> {
    p.format(new, " {0}{attrs}")?;
    if p.eat("->") {
        new.results = p.separated(Parser::ty)?;
    }
    let mut cases = Vec::new();
    while p.eat("case") {
        cases.push(p.integer()?);
        p.region(new, &[])?;
    }
    new.attrs.push((CASES, p.cx.integers_attr(&cases)));
    p.expect("default")?;
    p.region_with_implied_end(new, &[])?;
    new.regions.rotate_right(1);
    Ok(())
}

fn print(p: &mut Printer, op: Op) {
    let ir = p.ir;
    let has_results = !ir.results(op).is_empty();
    p.format(op, if has_results { " {0}{attrs} -> {result} " } else { " {0}{attrs} " }, &[CASES]);
    for (index, case) in ir.integers(op, CASES).iter().enumerate() {
        p.line(op).text("case ").display(case).text(" ").region(op, index + 1, RegionParts::OPS);
    }
    p.line(op).text("default ").region(op, 0, RegionParts::yielding(has_results));
}

static TAKE_KNOWN_CASE: Pattern = Pattern::new(
    "TakeKnownCase",
    "Replaces a switch whose operand is a constant by the region that it takes.",
    |rw, op| {
        let operand = rw.operand(op, 0);
        let value = rw.constant_int(operand).or(rw.integers(op, CASES).is_empty().then_some(0));
        let block = value.and_then(|value| taken(rw, op, value)).ok_or("its operand is not a constant")?;
        rw.explain("{} always picks one region, so this {} gives way to that.", &[operand.into(), op.into()]);
        let yielded = rw.inline_body(block, &[]);
        rw.replace_op(op, &yielded);
        Ok(())
    },
);
