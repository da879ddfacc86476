//! Branches and loops. They run as those of `scf` do, but a tensor that they carry may still lack its shape.
//!
//! Each has one result for each value that it carries. Those values come last among a loop's operands, among the
//! arguments of its regions and among the operands of each terminator, always in the same order.

use super::control_patterns::{DROP_UNUSED_VALUES, REMOVE_IDLE_LOOP, SPLIT_STRUCTS};
use super::{TENSOR_OR_STRUCT, fits, struct_members};
use crate::dialects::function::{self, check_fit};
use crate::dialects::region_patterns::FORWARD_INVARIANT_VALUE;
use crate::dialects::{loop_syntax, region_edges, scf};
use crate::interpret::{Array, Datum, Machine, Semantics, Trap};
use crate::ir::affine::AppliedMap;
use crate::ir::signature::{Constraint, I64, Slot, many, one, required};
use crate::ir::{
    Context, Effect, Effects, Interfaces, Ir, List, LoopBounds, LoopLike, Mixed, NewOp, Op, OpDef, Scalar, Successor,
    Traits, Type, Value,
};
use crate::rewrite::Pattern;
use crate::text::{Argument, Operand, Parsed, Parser, Printer, RegionParts, Syntax};
use std::rc::Rc;

const CARRIED: Constraint<Type> = Constraint::new("a tensor of f64, a struct or a number", |cx, ty| {
    TENSOR_OR_STRUCT.holds(cx, ty) || cx.is_scalar(ty)
});
const INITIAL: &[Slot] = &[many("initial values", CARRIED)];
const RESULTS: &[Slot] = &[many("results", CARRIED)];
const LOOP_PATTERNS: &[&Pattern] = &[&REMOVE_IDLE_LOOP, &FORWARD_INVARIANT_VALUE, &DROP_UNUSED_VALUES, &SPLIT_STRUCTS];

pub(crate) static IF: OpDef = OpDef {
    name: "toy.if",
    summary: "Runs its first region if the condition holds, and else its second. \
              It has a result for each variable that either of them assigns.",
    example: "%chosen = toy.if %flag -> (tensor<*xf64>) {\n  %minus = toy.neg %t : tensor<2xf64>\n  \
              toy.yield %minus : tensor<2xf64>\n} else {\n  toy.yield %t : tensor<2xf64>\n}",
    results: RESULTS,
    terminators: &[&YIELD],
    verify: Some(|ir, op| {
        let has_else = ir.entry_block(ir.regions(op)[1]).is_some();
        if !has_else && !ir.results(op).is_empty() {
            return Err("has results, so it needs an `else` region".into());
        }
        (0..=usize::from(has_else)).try_for_each(|region| verify_region(ir, op, region, &[], &YIELD))
    }),
    patterns: &[&scf::TAKE_KNOWN_BRANCH, &FORWARD_INVARIANT_VALUE, &DROP_UNUSED_VALUES, &SPLIT_STRUCTS],
    ..scf::IF
};

pub(crate) static WHILE: OpDef = OpDef {
    name: "toy.while",
    summary: "A loop of two regions: the first tests the condition, and the second is the body. \
              It carries each variable that the body assigns from one iteration to the next.",
    example: "%last = toy.while iter_args(%so_far = %t) : (tensor<2xf64>) -> tensor<2xf64> {\n  \
              %total = toy.sum(%so_far : tensor<2xf64>) to tensor<f64>\n  %number = toy.to_number %total : tensor<f64> to f64\n  \
              %more = arith.cmpf ogt, %number, %x : f64\n  toy.condition(%more) %so_far : tensor<2xf64>\n} do {\n\
              ^bb0(%so_far: tensor<2xf64>):\n  %next = toy.sub %so_far, %t : tensor<2xf64>\n  toy.yield %next : tensor<2xf64>\n}",
    operands: INITIAL,
    results: RESULTS,
    terminators: &[&CONDITION, &YIELD],
    // It may never end, and so must stay even if nothing uses its results.
    effects: Effects::These(&[Effect::Unknown]),
    syntax: Syntax::Custom {
        parse: |p, new| {
            let arguments = parse_carried(p, new)?;
            p.region(new, &arguments)?;
            p.expect("do")?;
            p.region(new, &[])?;
            p.attrs_after_keyword(new)
        },
        print: |p, op| {
            print_carried(p, op);
            p.text(" ").region(op, 0, RegionParts::OPS).text(" do ").region(op, 1, RegionParts::ALL);
            p.attrs_after(" attributes ", op, &[]);
        },
    },
    verify: Some(|ir, op| {
        let carried = verify_initial(ir, op)?;
        verify_region(ir, op, 0, &carried, &CONDITION)?;
        verify_region(ir, op, 1, &carried, &YIELD)
    }),
    patterns: LOOP_PATTERNS,
    ..scf::WHILE
};

pub(crate) static FOR: OpDef = OpDef {
    name: "toy.for",
    summary: "Runs its body a fixed number of times, counting from 0. \
              It carries each variable that the body assigns from one iteration to the next.",
    example: "%last = toy.for %k in range(3) iter_args(%so_far = %t) : (tensor<2xf64>) -> tensor<2xf64> {\n  \
              %next = toy.add %so_far, %so_far : tensor<2xf64>\n  toy.yield %next : tensor<2xf64>\n}",
    operands: INITIAL,
    results: RESULTS,
    attrs: &[required(
        "trip_count",
        Constraint::new("an i64 that is not negative", |cx, attr| {
            I64.holds(cx, attr) && cx.as_integer(attr) >= Some(0)
        }),
    )],
    regions: Some(1),
    terminators: &[&YIELD],
    effects: Effects::Nested,
    syntax: Syntax::Custom {
        parse: |p, new| {
            let iv = p.argument(p.cx.index_type())?;
            ["in", "range", "("].into_iter().try_for_each(|word| p.expect(word))?;
            new.attrs.push(("trip_count", p.cx.i64_attr(p.integer()?)));
            p.expect(")")?;
            let mut arguments = parse_carried(p, new)?;
            arguments.insert(0, iv);
            p.region_with_implied_end(new, &arguments)?;
            p.attrs(new)
        },
        print: |p, op| {
            let ir = p.ir;
            p.text(" ").values(&ir.induction_variables(op)).text(" in range(").display(trip_count(ir, op)).text(")");
            print_carried(p, op);
            p.text(" ").region(op, 0, RegionParts::yielding(!ir.results(op).is_empty())).attrs(op, &["trip_count"]);
        },
    },
    verify: Some(|ir, op| {
        let carried = verify_initial(ir, op)?;
        verify_region(ir, op, 0, &[&[ir.index_type()], &carried[..]].concat(), &YIELD)
    }),
    patterns: LOOP_PATTERNS,
    semantics: Semantics::Regions(|machine, op, progress| {
        let ir = machine.ir;
        progress.count(ir, op, || Ok((0..trip_count(ir, op), 1, machine.hand_on(ir.operands(op)))))
    }),
    interfaces: Interfaces {
        loop_like: Some(LoopLike::Counted {
            depth: |_, _| 1,
            bounds: |ir, op, _| {
                let [lower, upper] = [0, trip_count(ir, op)].map(AppliedMap::constant);
                LoopBounds { lower, upper, step: Mixed::Static(1), is_unsigned: false }
            },
        }),
        region_branch: Some(region_edges::of_loop),
        only_successor: Some(|ir, op, _| match trip_count(ir, op) {
            0 => Some(Successor::Results),
            _ => Some(region_edges::into_region(ir, op, 0)),
        }),
        ..Interfaces::NONE
    },
    ..OpDef::DEFAULT
};

pub(crate) static CONDITION: OpDef = OpDef {
    name: "toy.condition",
    summary: "Ends the first region of a `toy.while`. If the condition holds, the other operands go to the body; \
              if not, they are the loop's results.",
    example: "toy.condition(%flag) %t : tensor<2xf64>",
    parents: &["toy.while"],
    ..scf::CONDITION
};

pub(crate) static YIELD: OpDef = OpDef {
    name: "toy.yield",
    summary: "Ends a branch or an iteration, and hands on the values that the assigned variables have by then.",
    example: "toy.yield %t : tensor<2xf64>",
    parents: &["toy.if", "toy.while", "toy.for"],
    ..function::YIELD
};

pub(crate) static PLACEHOLDER: OpDef = OpDef {
    name: "toy.placeholder",
    summary: "Stands for a function's result until a `return` inside a branch or a loop gives the real one. \
              It takes that one's shape, and holds zeros.",
    example: "%nothing_yet = toy.placeholder : tensor<2xf64>",
    results: &[one("result", TENSOR_OR_STRUCT)],
    traits: Traits::SPECULATABLE,
    // Two that look alike may be meant for different shapes, so `cse` must not merge them.
    effects: Effects::These(&[Effect::Allocate]),
    syntax: Syntax::Format("{attrs} : {result}"),
    semantics: Semantics::Compute(|machine, op| zeros(machine, machine.ir.result_type(op))),
    ..OpDef::DEFAULT
};

fn zeros(machine: &mut Machine, ty: Type) -> Result<Datum, Trap> {
    let ir = machine.ir;
    if let Some(members) = struct_members(ir, ty) {
        let members: Result<_, _> = members.iter().map(|&member| zeros(machine, member)).collect();
        return Ok(Datum::Struct(Rc::new(members?)));
    }
    let shape = ir.shape(ty).unwrap_or_default();
    machine.reserve(shape)?;
    Ok(Array::cycling(shape, &[Scalar::Float(0.0)]).into())
}

pub(crate) fn trip_count(ir: &Ir, op: Op) -> i64 {
    ir.required(op, "trip_count", Context::as_integer)
}

/// Splits the operands of a loop or a terminator in `op`, or the arguments of one of its blocks, before those that it
/// carries. The blocks of a branch have none.
pub(crate) fn split_carried(ir: &Ir, op: Op, values: &[Value]) -> (List<Value>, List<Value>) {
    let (others, carried) = values.split_at(values.len().saturating_sub(ir.results(op).len()));
    (others.into(), carried.into())
}

pub(crate) fn terminators(ir: &Ir, op: Op) -> List<Op> {
    ir.blocks_in(op).filter_map(|block| ir.last_op(block)).collect()
}

/// Returns the types that the loop carries.
fn verify_initial(ir: &Ir, op: Op) -> Result<List<Type>, String> {
    let carried = ir.types(&ir.results(op));
    check_fit(ir, &ir.types(ir.operands(op)), &carried, fits, ("starts with", "has the results"))?;
    Ok(carried)
}

fn verify_region(ir: &Ir, op: Op, index: usize, takes: &[Type], terminator: &'static OpDef) -> Result<(), String> {
    let which = ["first", "second"][index];
    let block = ir.entry_block(ir.regions(op)[index]).filter(|&block| ir.types(&ir.arguments(block))[..] == *takes);
    let block = block.ok_or_else(|| format!("needs its {which} region to take `{}`", ir.format_types(takes)))?;
    let end = ir.last_op(block).filter(|&end| ir.is(end, terminator));
    let end = end.ok_or_else(|| format!("needs its {which} region to end with a `{}`", terminator.name))?;
    let yielded = ir.types(ir.segment(end, terminator.operands.len() - 1));
    check_fit(ir, &yielded, &ir.types(&ir.results(op)), fits, ("yields", "has the results"))
}

/// `iter_args(%a = %x) : (tensor<2xf64>) -> tensor<*xf64>`, if it is there. The arguments have the results' types.
fn parse_carried(p: &mut Parser, new: &mut NewOp) -> Parsed<List<Argument>> {
    if !p.eat("iter_args") {
        return Ok(List::new());
    }
    let (mut arguments, initial) = loop_syntax::parse_assignments(p)?;
    p.expect(":")?;
    new.results = p.signature_of(&initial)?;
    new.operands = Operand::values(&initial);
    loop_syntax::assign_types(&mut arguments, &new.results);
    Ok(arguments)
}

fn print_carried(p: &mut Printer, op: Op) {
    let ir = p.ir;
    if let Some(body) = ir.body(op).filter(|_| !ir.results(op).is_empty()) {
        let (_, arguments) = split_carried(ir, op, &ir.arguments(body));
        loop_syntax::print_assignments(p.text(" iter_args"), &arguments, ir.operands(op));
        p.text(" : ").signature(op);
    }
}
