//! The loop that runs for as long as a condition holds.

use super::YIELD;
use crate::dialects::{function, loop_syntax, region_edges};
use crate::interpret::{Flow, Machine, Progress, Semantics, Trap};
use crate::ir::signature::{ANY, BOOL, many, one};
use crate::ir::{Effects, Interfaces, Ir, List, LoopLike, NewOp, Op, OpDef, RegionEdge, Value};
use crate::text::{Operand, Parsed, Parser, Printer, RegionParts, Syntax};

pub(crate) static WHILE: OpDef = OpDef {
    name: "scf.while",
    summary: "A loop of two regions. The first decides whether to go on; the second does the work, and yields the \
              values for the next decision.",
    example: "%last = scf.while (%k = %i) : (index) -> index {\n  %more = arith.cmpi slt, %k, %j : index\n  \
              scf.condition(%more) %k : index\n} do {\n^bb0(%k: index):\n  %next = arith.addi %k, %j : index\n  \
              scf.yield %next : index\n}",
    operands: &[many("initial values", ANY)],
    results: &[many("results", ANY)],
    regions: Some(2),
    terminators: &[&CONDITION, &YIELD],
    effects: Effects::Nested,
    syntax: Syntax::Custom { parse, print },
    verify: Some(verify),
    semantics: Semantics::Regions(run),
    interfaces: Interfaces { loop_like: Some(LoopLike::Conditional), region_branch: Some(edges), ..Interfaces::NONE },
    ..OpDef::DEFAULT
};

pub(crate) static CONDITION: OpDef = OpDef {
    name: "scf.condition",
    summary: "Ends the first region of an `scf.while`. If the condition holds, the other operands go to the second \
              region; if not, they are the loop's results.",
    example: "scf.condition(%flag) %x : f64",
    operands: &[one("condition", BOOL), many("forwarded values", ANY)],
    parents: &["scf.while"],
    syntax: Syntax::Format("({0}){attrs}{typed 1}"),
    ..function::YIELD
};

/// Each region takes what the other hands on.
fn verify(ir: &Ir, op: Op) -> Result<(), String> {
    let initial = ir.types(ir.operands(op));
    let results = ir.types(&ir.results(op));
    let rules = [("first", &initial, &CONDITION, &results), ("second", &results, &YIELD, &initial)];
    for (&region, (which, takes, terminator, hands_on)) in ir.regions(op).iter().zip(rules) {
        let block = ir.entry_block(region).filter(|&block| ir.types(&ir.arguments(block)) == *takes);
        let block = block.ok_or_else(|| format!("needs its {which} region to take `{}`", ir.format_types(takes)))?;
        let fits = |end| ir.is(end, terminator) && ir.types(handed_on(ir, end)) == *hands_on;
        if !ir.last_op(block).is_some_and(fits) {
            let types = ir.format_types(hands_on);
            return Err(format!("needs its {which} region to end with an `{}` of `{types}`", terminator.name));
        }
    }
    Ok(())
}

fn handed_on(ir: &Ir, terminator: Op) -> &[Value] {
    ir.segment(terminator, ir.info(terminator).operands.len() - 1)
}

fn edges(ir: &Ir, op: Op) -> Vec<RegionEdge> {
    let [before, after] = ir.blocks_in(op).collect::<List<_>>()[..] else { return Vec::new() };
    let (Some(condition), Some(end)) = (ir.last_op(before), ir.last_op(after)) else { return Vec::new() };
    vec![
        region_edges::edge(op, ir.operands(op), &ir.arguments(before)),
        region_edges::edge(condition, handed_on(ir, condition), &ir.arguments(after)),
        region_edges::edge(condition, handed_on(ir, condition), &ir.results(op)),
        region_edges::edge(end, ir.operands(end), &ir.arguments(before)),
    ]
}

fn run(machine: &mut Machine, op: Op, progress: &mut Progress) -> Result<Flow, Trap> {
    let ir = machine.ir;
    let (region, values) = match progress.terminator {
        None => (Some(0), ir.operands(op)),
        Some(end) if ir.is(end, &YIELD) => (Some(0), ir.operands(end)),
        Some(end) => ((machine.int(ir.operand(end, 0))? != 0).then_some(1), handed_on(ir, end)),
    };
    Ok(match region.and_then(|region: usize| ir.entry_block(ir.regions(op)[region])) {
        Some(block) => Flow::Enter(block, machine.data(values)),
        None => Flow::Done(machine.data(values)),
    })
}

/// `(%a = %x) : (f32) -> f32 { … } do { … }`
fn parse(p: &mut Parser, new: &mut NewOp) -> Parsed<()> {
    let (mut arguments, initial) = if p.at("(") { loop_syntax::parse_assignments(p)? } else { Default::default() };
    p.expect(":")?;
    new.results = p.signature_of(&initial)?;
    new.operands = Operand::values(&initial);
    loop_syntax::assign_types(&mut arguments, &p.ir.types(&new.operands));
    p.region(new, &arguments)?;
    p.expect("do")?;
    p.region(new, &[])?;
    p.attrs_after_keyword(new)
}

fn print(p: &mut Printer, op: Op) {
    let ir = p.ir;
    let arguments: List<_> = ir.body(op).map(|body| ir.arguments(body)).unwrap_or_default();
    if !arguments.is_empty() {
        loop_syntax::print_assignments(p.text(" "), &arguments, ir.operands(op));
    }
    p.text(" : ").signature(op).text(" ").region(op, 0, RegionParts::OPS);
    p.text(" do ").region(op, 1, RegionParts::ALL).attrs_after(" attributes ", op, &[]);
}
