//! The two named ops that bring a block of their own. A block of one op is written as just that op's name.

use super::movement::{over_output, verify_dimensions, without_dimensions};
use super::named::{parse_arranged, print_arranged};
use super::verify::{verify_operands, verify_same_sizes, verify_structure};
use super::{STRUCTURED, YIELD, element_types, is_input, looping};
use crate::ir::affine::AffineMap;
use crate::ir::signature::{INTEGERS, SUBSCRIPTED, many, one, required};
use crate::ir::{InsertionPoint, Ir, List, NewOp, Op, OpDef, OpInfo, Structure, Traits, Value};
use crate::text::{Parsed, Parser, Printer, RegionParts, Syntax};
use std::borrow::Cow;

const MAPPING: OpDef = OpDef { syntax: Syntax::Custom { parse, print }, patterns: &[], ..STRUCTURED };

pub(crate) static MAP: OpDef = OpDef {
    name: "linalg.map",
    summary: "Runs its block on the elements at each index of its inputs, which all have the shape of its output.",
    example: "%sums = linalg.map { arith.addf } ins(%T, %T : tensor<4xf64>, tensor<4xf64>) outs(%T : tensor<4xf64>)",
    operands: &[many("inputs", SUBSCRIPTED), one("output", SUBSCRIPTED)],
    name_hint: Some(|ir, op, value| name(ir, op, value, "mapped")),
    verify: Some(verify),
    interfaces: looping(|ir, op| over_output(ir, op, AffineMap::identity)),
    ..MAPPING
};

pub(super) static REDUCE: OpDef = OpDef {
    name: "linalg.reduce",
    summary: "Combines the elements of its inputs along its `dimensions`, starting from what its outputs hold.",
    example: "linalg.reduce { arith.addf } ins(%A : memref<4x4xf32>) outs(%Y : memref<4xf32>) dimensions = [1]",
    operands: &[many("inputs", SUBSCRIPTED), many("outputs", SUBSCRIPTED)],
    attrs: &[required("dimensions", INTEGERS)],
    traits: Traits::EVEN_SLOTS,
    name_hint: Some(|ir, op, value| name(ir, op, value, "reduced")),
    verify: Some(|ir, op| {
        verify_dimensions(ir, op, *ir.inputs(op).first().ok_or("needs an input")?)?;
        if !ir.integers(op, "dimensions").is_sorted() {
            return Err("needs its `dimensions` in rising order".into());
        }
        verify(ir, op)
    }),
    interfaces: looping(|ir, op| {
        let rank = ir.inputs(op).first().map_or(0, |&input| ir.rank(ir.ty(input)));
        let maps = [AffineMap::identity(rank), without_dimensions(ir, op, rank)]
            .map(|map| vec![map; ir.inputs(op).len()])
            .concat();
        Structure {
            maps,
            is_reduction: (0..rank as i64).map(|dim| ir.integers(op, "dimensions").contains(&dim)).collect(),
        }
    }),
    ..MAPPING
};

/// Several results share the name of the first.
fn name(ir: &Ir, op: Op, value: Value, of_result: &'static str) -> Option<Cow<'static, str>> {
    match is_input(ir, op, value) {
        Some(is_input) => Some(if is_input { "in" } else { "init" }.into()),
        None => (value == ir.result(op)).then(|| of_result.into()),
    }
}

fn verify(ir: &Ir, op: Op) -> Result<(), String> {
    verify_operands(ir, op)?;
    verify_structure(ir, op)?;
    verify_same_sizes(ir, op)
}

/// What the one op of a short block takes: the inputs, and before them the output if the op reduces.
fn short_operands(def: &OpInfo, arguments: &[Value]) -> List<Value> {
    let Some((&output, inputs)) = arguments.split_last() else { return List::new() };
    (def == &REDUCE).then_some(output).into_iter().chain(inputs.iter().copied()).collect()
}

/// `{ op } ins(…) outs(…) dimensions = […]`, or the same with `(%a: f32, …) { block }` at the end for `{ op }`.
fn parse(p: &mut Parser, new: &mut NewOp) -> Parsed<()> {
    let short = p.eat("{").then(|| p.bare_op().and_then(|op| p.expect("}").map(|()| op))).transpose()?;
    parse_arranged(p, new)?;
    let Some(short) = short else {
        let arguments = p.bracketed("()", |p| p.typed_argument(false))?;
        return p.region(new, &arguments).map(drop);
    };
    let (span, loc) = p.op_so_far();
    let elements = element_types(&p.ir, &new.operands);
    let (region, body) = p.ir.create_body(&elements, loc);
    let short = short
        .operands(&short_operands(p.info(new), &p.ir.arguments(body)))
        .results(elements.last().copied().as_slice());
    let inner = p.ir.create_op(short, loc, span);
    let end = p.ir.create_op(NewOp::new(&YIELD).operands(&p.ir.results(inner)), loc, span);
    [inner, end].into_iter().for_each(|op| p.ir.insert(op, InsertionPoint::End(body)));
    new.regions.push(region);
    Ok(())
}

fn print(p: &mut Printer, op: Op) {
    let ir = p.ir;
    let Some(body) = ir.body(op) else { return };
    let arguments = ir.arguments(body);
    let is_short = |&inner: &Op| {
        let is_yielded =
            ir.next_op(inner).is_some_and(|end| ir.is(end, &YIELD) && ir.operands(end) == &ir.results(inner)[..]);
        is_yielded
            && ir.outputs(op).len() == 1
            && !ir.inputs(op).is_empty()
            && ir.operands(inner) == &short_operands(ir.info(op), &arguments)[..]
            && ir.regions(inner).is_empty()
            && !ir.is_opaque(inner)
    };
    match ir.first_op(body).filter(is_short) {
        Some(inner) => print_arranged(p.text(" { ").text(ir.op_name(inner)).attrs(inner, &[]).text(" }"), op),
        None => {
            print_arranged(p, op);
            p.indented(op, |p| {
                p.text("(")
                    .list(arguments, |p, argument| p.typed_argument(argument).argument_location(argument))
                    .text(") ")
                    .region(op, 0, RegionParts::OPS);
            });
        }
    }
}
