//! Affine loops and conditionals.

use super::applied_map::{evaluate, parse_application, print_application, verify_operands};
use super::patterns::{DECIDE_CONDITION, REMOVE_EMPTY_RANGE, SIMPLIFY_BOUNDS};
use crate::diagnostic::Diagnostic;
use crate::dialects::{function, loop_syntax, region_edges};
use crate::interpret::{Flow, Machine, Progress, Semantics, Trap};
use crate::ir::affine::{AffineExpr, AffineMap, AppliedMap};
use crate::ir::signature::{ANY, Constraint, INDEX, MAP, many, required};
use crate::ir::{
    Context, Effects, Interfaces, Ir, LoopBounds, LoopLike, Mixed, NewOp, Op, OpDef, Successor, Traits, Value,
};
use crate::text::{Parsed, Parser, Printer, RegionParts, Syntax};

/// The attribute of each bound, in the order of their operand slots, and the word for combining its results.
pub(super) const BOUNDS: [(&str, &str); 2] = [("lowerBoundMap", "max"), ("upperBoundMap", "min")];

pub(crate) static FOR: OpDef = OpDef {
    name: "affine.for",
    summary: "A loop from its lower bound up to, but not including, its upper bound. \
              Both are affine, so passes know exactly which iterations it runs.",
    example: "affine.for %k = 0 to 2 {\n  affine.store %x, %m[%k] : memref<2xf64>\n}",
    operands: &[
        many("lower bound's operands", INDEX),
        many("upper bound's operands", INDEX),
        many("initial values", ANY),
    ],
    results: &[many("results", ANY)],
    attrs: &[
        required("lowerBoundMap", MAP),
        required("upperBoundMap", MAP),
        required(
            "step",
            Constraint::new("a positive index", |cx, attr| {
                cx.attr_type(attr) == Some(cx.index_type()) && cx.as_integer(attr).is_some_and(|step| step > 0)
            }),
        ),
    ],
    regions: Some(1),
    terminators: &[&YIELD],
    traits: Traits::SCOPED_OPERANDS,
    effects: Effects::Nested,
    syntax: Syntax::Custom { parse: parse_for, print: print_for },
    verify: Some(verify_for),
    patterns: &[&SIMPLIFY_BOUNDS, &REMOVE_EMPTY_RANGE],
    semantics: Semantics::Regions(run_for),
    interfaces: Interfaces {
        loop_like: Some(LoopLike::Counted { depth: |_, _| 1, bounds: loop_bounds }),
        region_branch: Some(region_edges::of_loop),
        only_successor: Some(|ir, op, _| match written_trip_count(ir, op)? {
            0 => Some(Successor::Results),
            _ => Some(region_edges::into_region(ir, op, 0)),
        }),
        ..Interfaces::NONE
    },
    ..OpDef::DEFAULT
};

pub(crate) static IF: OpDef = OpDef {
    name: "affine.if",
    summary: "Runs its first region if its operands lie in an integer set, and else its second.",
    example: "affine.if affine_set<(d0) : (d0 - 1 >= 0)>(%i) {\n  affine.store %x, %m[%i - 1] : memref<2xf64>\n}",
    operands: &[many("operands", INDEX)],
    results: &[many("results", ANY)],
    attrs: &[required("condition", Constraint::new("an integer set", |cx, attr| cx.as_set(attr).is_some()))],
    regions: Some(2),
    terminators: &[&YIELD],
    traits: Traits::SCOPED_OPERANDS,
    effects: Effects::Nested,
    syntax: Syntax::Custom { parse: parse_if, print: print_if },
    verify: Some(|ir, op| {
        verify_operands(ir, &ir.required(op, "condition", Context::as_set).map, ir.operands(op))?;
        loop_syntax::verify_branches(ir, op)
    }),
    patterns: &[&DECIDE_CONDITION],
    interfaces: Interfaces { region_branch: Some(region_edges::of_conditional), ..Interfaces::NONE },
    semantics: Semantics::Regions(|machine, op, progress| {
        progress.branch(machine.ir, op, || {
            let set = machine.ir.required(op, "condition", Context::as_set);
            Ok(set.contains(&machine.ints(machine.ir.operands(op))?)?)
        })
    }),
    ..OpDef::DEFAULT
};

pub(crate) static YIELD: OpDef = OpDef {
    name: "affine.yield",
    summary: "Ends an iteration of an affine loop or a branch of an `affine.if`, and hands on its operands. \
              With none, it is not printed.",
    example: "affine.yield %x : f64",
    parents: &["affine.for", "affine.if", "affine.parallel"],
    interfaces: Interfaces {
        only_successor: Some(|ir, op, _| {
            let parent = ir.parent(op).filter(|&parent| ir.is(parent, &FOR))?;
            (written_trip_count(ir, parent)? == 1).then_some(Successor::Results)
        }),
        ..Interfaces::NONE
    },
    ..function::YIELD
};

/// The lower bound, which is the largest of its results, and the upper, which is the smallest of its.
pub(crate) fn bounds(ir: &Ir, op: Op) -> [AppliedMap; 2] {
    [0, 1].map(|slot| AppliedMap::new(bound_map(ir, op, slot).clone(), ir.segment(op, slot)))
}

pub(crate) fn step(ir: &Ir, op: Op) -> i64 {
    ir.required(op, "step", Context::as_integer)
}

pub(crate) fn induction_variable(ir: &Ir, op: Op) -> Value {
    ir.arguments(ir.body(op).expect("a verified loop has a body"))[0]
}

/// If both bounds are plain numbers.
fn written_trip_count(ir: &Ir, op: Op) -> Option<u64> {
    let number = |slot| if let [only] = &bound_map(ir, op, slot).results[..] { only.as_constant() } else { None };
    let length = number(1)?.checked_sub(number(0)?)?.max(0);
    Some(length.unsigned_abs().div_ceil(step(ir, op).unsigned_abs()))
}

fn loop_bounds(ir: &Ir, op: Op, _: usize) -> LoopBounds {
    let [lower, upper] = bounds(ir, op);
    LoopBounds { lower, upper, step: Mixed::Static(step(ir, op)), is_unsigned: false }
}

fn bound_map(ir: &Ir, op: Op, slot: usize) -> &AffineMap {
    ir.required(op, BOUNDS[slot].0, Context::as_map)
}

fn verify_for(ir: &Ir, op: Op) -> Result<(), String> {
    for slot in [0, 1] {
        if bound_map(ir, op, slot).results.is_empty() {
            return Err("needs a result in the map of each bound".into());
        }
        verify_operands(ir, bound_map(ir, op, slot), ir.segment(op, slot))?;
    }
    loop_syntax::verify_loop_body(ir, op, ir.index_type(), ir.segment(op, 2))
}

fn run_for(machine: &mut Machine, op: Op, progress: &mut Progress) -> Result<Flow, Trap> {
    let ir = machine.ir;
    progress.count(ir, op, || {
        let [lower, upper] = [0, 1].map(|slot| evaluate(machine, bound_map(ir, op, slot), ir.segment(op, slot)));
        let range = lower?.into_iter().max().unwrap_or(0)..upper?.into_iter().min().unwrap_or(0);
        Ok((range, step(ir, op), machine.data(ir.segment(op, 2))))
    })
}

/// `%i = 0 to min #map(%n) step 2 iter_args(%a = %x) -> (f32) { body }`
fn parse_for(p: &mut Parser, new: &mut NewOp) -> Parsed<()> {
    let iv = p.argument(p.cx.index_type())?;
    for (lead, (name, combiner)) in ["=", "to"].into_iter().zip(BOUNDS) {
        p.expect(lead)?;
        let AppliedMap { map, operands } = parse_bound(p, combiner)?;
        new.attrs.push((name, p.cx.map_attr(map)));
        new.push_segment(&operands);
    }
    new.attrs.push(("step", p.cx.index_attr(if p.eat("step") { p.integer_within(1..=i64::MAX)? } else { 1 })));
    let (mut arguments, initial) = loop_syntax::parse_iter_args(p, new)?;
    new.push_segment(&initial);
    arguments.insert(0, iv);
    p.region_with_implied_end(new, &arguments)?;
    p.attrs(new)
}

fn parse_bound(p: &mut Parser, combiner: &str) -> Parsed<AppliedMap> {
    let start = p.here();
    let has_combiner = p.eat(combiner);
    if p.at_value() {
        return Ok(AppliedMap::new(one_symbol(), &[p.operand()?.value]));
    }
    if p.at_integer() {
        return p.integer().map(AppliedMap::constant);
    }
    let (map, operands) = parse_application(p, "map", Context::as_map)?;
    let map = p.cx.as_map(map).cloned().unwrap_or_default();
    if map.results.len() > 1 && !has_combiner {
        return Err(Diagnostic::error(
            p.since(start),
            format!("a bound with several results needs `{combiner}` before it"),
        ));
    }
    Ok(AppliedMap { map, operands })
}

fn one_symbol() -> AffineMap {
    AffineMap { dims: 0, symbols: 1, results: vec![AffineExpr::Symbol(0)] }
}

fn print_for(p: &mut Printer, op: Op) {
    let ir = p.ir;
    let arguments = ir.body(op).map(|body| ir.arguments(body)).unwrap_or_default();
    p.text(" ").value(arguments[0]).argument_location(arguments[0]);
    for (slot, lead) in [" = ", " to "].into_iter().enumerate() {
        let map = bound_map(ir, op, slot);
        let operands = ir.segment(op, slot);
        p.text(lead);
        match map.as_constant() {
            Some(constant) if operands.is_empty() => _ = p.display(constant),
            _ if *map == one_symbol() => _ = p.values(operands),
            _ => {
                if map.results.len() > 1 {
                    p.text(BOUNDS[slot].1).text(" ");
                }
                print_application(p, ir.map_attr(map.clone()), map, operands);
            }
        }
    }
    if step(ir, op) != 1 {
        p.text(" step ").display(step(ir, op));
    }
    loop_syntax::print_iter_args(p, &arguments[1..], ir.segment(op, 2));
    p.text(" ").region(op, 0, RegionParts::yielding(arguments.len() > 1));
    p.attrs(op, &["lowerBoundMap", "upperBoundMap", "step"]);
}

/// `#set(%i)[%n] -> f32 { … } else { … }`
fn parse_if(p: &mut Parser, new: &mut NewOp) -> Parsed<()> {
    let (set, operands) = parse_application(p, "set", |cx, attr| cx.as_set(attr).map(|set| &set.map))?;
    new.attrs.push(("condition", set));
    new.operands = operands;
    new.results = p.arrow()?;
    loop_syntax::parse_branches(p, new)
}

fn print_if(p: &mut Printer, op: Op) {
    let ir = p.ir;
    let (attr, set) = ir.required(op, "condition", |cx, attr| Some((attr, cx.as_set(attr)?)));
    print_application(p.text(" "), attr, &set.map, ir.operands(op));
    loop_syntax::print_branches(p.arrow(&ir.types(&ir.results(op))), op);
    p.attrs(op, &["condition"]);
}
