//! The loop that runs for as long as a condition holds.

use super::YIELD;
use crate::dialects::region_patterns::{FORWARD_INVARIANT_VALUE, keep_arguments, picked, replace_kept};
use crate::dialects::{arith, function, loop_syntax, region_edges};
use crate::interpret::{Flow, Machine, Progress, Semantics, Trap};
use crate::ir::signature::{ANY, BOOL, many, one};
use crate::ir::{Effects, Interfaces, Ir, List, LoopLike, NewOp, Op, OpDef, RegionEdge, Scalar, Successor, Value};
use crate::rewrite::{Pattern, Term, require};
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
    patterns: &[&FORWARD_INVARIANT_VALUE, &DROP_UNUSED_VALUES, &KNOWN_CONDITION],
    semantics: Semantics::Regions(run),
    interfaces: Interfaces {
        loop_like: Some(LoopLike::Conditional),
        region_branch: Some(edges),
        only_successor: Some(|ir, op, _| Some(region_edges::into_region(ir, op, 0))),
        ..Interfaces::NONE
    },
    ..OpDef::DEFAULT
};

pub(crate) static CONDITION: OpDef = OpDef {
    name: "scf.condition",
    summary: "Ends the first region of an `scf.while`. If the condition holds, the other operands go to the second \
              region; if not, they are the loop's results.",
    example: "scf.condition(%flag) %x : f64",
    operands: &[one("condition", BOOL), many("forwarded values", ANY)],
    parents: &["scf.while"],
    interfaces: Interfaces {
        only_successor: Some(|ir, op, condition| match condition? {
            0 => Some(Successor::Results),
            _ => Some(region_edges::into_region(ir, ir.parent(op)?, 1)),
        }),
        ..Interfaces::NONE
    },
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
    let mut values = std::mem::take(&mut progress.yielded);
    let region = match progress.terminator {
        None => {
            values = machine.hand_on(ir.operands(op));
            Some(0)
        }
        Some(end) if ir.block_of(end) != ir.body(op) => Some(0),
        Some(end) => {
            values.remove(0);
            (machine.int(ir.operand(end, 0))? != 0).then_some(1)
        }
    };
    Ok(match region.and_then(|region: usize| ir.entry_block(ir.regions(op)[region])) {
        Some(block) => Flow::Enter(block, values),
        None => Flow::Done(values),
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

static DROP_UNUSED_VALUES: Pattern =
    Pattern::new("DropCarriedValues", "Stops a loop from handing on a value that nothing uses.", |rw, op| {
        let [first, second, _, last] = &edges(rw, op)[..] else { return Err("it lacks a region".into()) };
        let results = rw.results(op);
        let carried: List<_> = (0..first.passed.len()).filter(|&k| rw.is_used(first.receivers[k])).collect();
        let forwarded: List<_> =
            (0..results.len()).filter(|&k| rw.is_used(second.receivers[k]) || rw.is_used(results[k])).collect();
        let dropped = first.passed.len() + results.len() - carried.len() - forwarded.len();
        require(dropped > 0, "each value that it hands on is used")?;
        rw.set_operands(
            second.from,
            &[&[rw.operand(second.from, 0)], &picked(&second.passed, &forwarded)[..]].concat(),
        );
        rw.set_operands(last.from, &picked(&last.passed, &carried));
        for (block, kept) in rw.blocks_in(op).collect::<List<_>>().into_iter().zip([&carried, &forwarded]) {
            keep_arguments(rw, block, kept, op);
        }
        let [before, after] = [0, 1].map(|index| rw.take_region(op, index));
        let new = NewOp {
            operands: picked(&first.passed, &carried),
            results: rw.types(&picked(&results, &forwarded)),
            ..rw.describe(op)
        };
        rw.explain("This {} stops handing on {} that nothing uses.", &[op.into(), Term::Count(dropped, "value")]);
        replace_kept(rw, op, new.region(before).region(after), &forwarded);
        Ok(())
    });

static KNOWN_CONDITION: Pattern = Pattern::new(
    "PropagateCondition",
    "Inside the second region of an `scf.while`, replaces the condition that was handed on by `true`.",
    |rw, op| {
        let [_, RegionEdge { from, passed, receivers }, ..] = &edges(rw, op)[..] else {
            return Err("it lacks a region".into());
        };
        let condition = rw.operand(*from, 0);
        let copy =
            passed.iter().zip(receivers).find(|&(&passed, &received)| passed == condition && rw.is_used(received));
        let (_, &copy) = copy.ok_or("its second region does not use its condition")?;
        let holds = arith::constant(rw, Scalar::from_bool(true), rw.ty(copy));
        rw.explain("The second region runs only if the condition holds, so {} is `true`.", &[copy.into()]);
        rw.replace_all_uses(copy, holds);
        Ok(())
    },
);
