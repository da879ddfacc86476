//! What the structured ops share whose name says what `linalg.generic` would have to write out.

use super::contractions::{CONTRACT, POOLING_NHWC_MAX, POOLING_NHWC_SUM, usual_product};
use super::elementwise::{ELEMENTWISE, function_of};
use super::payload::{Function, Payload, Work};
use super::verify::{verify_operands, verify_structure};
use super::{STRUCTURED, element_types, parse_operands, print_operands, tensor_types, with_operands};
use crate::diagnostic::{Diagnostic, counted};
use crate::dialects::iterators::maps_attr;
use crate::ir::affine::AffineMap;
use crate::ir::signature::{AttrSpec, Constraint, maybe};
use crate::ir::{Attr, InsertionPoint, Ir, NewOp, Op, OpDef, OpInfo, Value};
use crate::rewrite::Rewriter;
use crate::text::{Parsed, Parser, Printer, Syntax};

/// MLIR's generic form shows the maps that it has cached on an op.
const CACHED_MAPS: &str = "linalg.memoized_indexing_maps";

pub(super) const CAST: AttrSpec = maybe(
    "cast",
    Constraint::new("`#linalg.type_fn<cast_signed>` or `#linalg.type_fn<cast_unsigned>`", |cx, attr| {
        matches!(cx.as_keyword(attr, "linalg.type_fn"), Some("cast_signed" | "cast_unsigned"))
    }),
);

pub(super) const NAMED: OpDef = OpDef { syntax: Syntax::Custom { parse, print }, ..STRUCTURED };

/// The block that an op's name, attributes and element types imply.
fn payload(ir: &Ir, new: &NewOp) -> Result<Payload, String> {
    let def = ir.registry.info(ir.registry.resolve(new.kind));
    let pooling = |name| Function::named(name).map_or(Work::Copy, Work::Pool);
    let work = match function_of(ir, def, new.find_attr(ir, "kind")) {
        Some(function) => Work::Apply(function),
        None if def == &POOLING_NHWC_MAX => pooling("max_signed"),
        None if def == &POOLING_NHWC_SUM => pooling("add"),
        None if new.operands.len() > 2 => Work::MultiplyAdd,
        None => Work::Copy,
    };
    let is_unsigned =
        new.find_attr(ir, "cast").and_then(|cast| ir.as_keyword(cast, "linalg.type_fn")) == Some("cast_unsigned");
    Payload::new(ir, work, is_unsigned, &element_types(ir, &new.operands))
}

pub(super) fn verify(ir: &Ir, op: Op, input_count: usize) -> Result<(), String> {
    verify_operands(ir, op)?;
    if (ir.inputs(op).len(), ir.outputs(op).len()) != (input_count, 1) {
        return Err(format!("needs {} and 1 output", counted(input_count, "input")));
    }
    verify_structure(ir, op)?;
    let payload = payload(ir, &ir.describe(op))?;
    match ir.body(op).is_some_and(|body| payload.is_in(ir, body)) {
        true => Ok(()),
        false => {
            Err("with a block other than the one that its name implies is unsupported; use `linalg.generic`".into())
        }
    }
}

/// A named op whose operands have one element type. Its attributes, if it needs any, are still to be added.
pub(crate) fn named(rw: &mut Rewriter, def: &'static OpDef, inputs: &[Value], output: Value) -> NewOp {
    let mut new = with_operands(rw, NewOp::new(def), inputs, &[output]);
    let payload = payload(rw, &new).expect("equal types need no conversion");
    let (region, body) = rw.create_body(&element_types(rw, &new.operands));
    rw.at(InsertionPoint::End(body), |rw| {
        payload.build(&rw.arguments(body), |new| {
            let op = rw.create(new);
            rw.results(op)
        });
    });
    add_usual_maps(rw, &mut new);
    new.region(region)
}

/// For an op that may write out its maps, and has them in its generic form.
fn usual_maps(ir: &Ir, def: &OpInfo, operands: &[Value]) -> Option<Attr> {
    let rank = operands.last().map_or(0, |&output| ir.rank(ir.ty(output)));
    let maps =
        if def == &ELEMENTWISE { vec![AffineMap::identity(rank); operands.len()] } else { usual_product(def)?.maps };
    Some(maps_attr(ir, &maps))
}

fn add_usual_maps(ir: &Ir, new: &mut NewOp) {
    let usual = usual_maps(ir, ir.registry.info(ir.registry.resolve(new.kind)), &new.operands);
    if let (Some(usual), None) = (usual, new.find_attr(ir, "indexing_maps")) {
        new.attrs.push(("indexing_maps", usual));
    }
}

/// `kind=… indexing_maps = […] {attrs} ins(…) outs(…) {attrs} -> types`, as far as the op has those.
fn parse(p: &mut Parser, new: &mut NewOp) -> Parsed<()> {
    for name in ["kind", "indexing_maps"] {
        if p.info(new).attrs.iter().any(|spec| spec.name == name) && p.eat(name) {
            p.expect("=")?;
            new.attrs.push((name, p.attr()?));
        }
    }
    p.attrs(new)?;
    parse_operands(p, new)?;
    p.attrs(new)?;
    new.results = p.arrow()?;
    add_usual_maps(&p.ir, new);
    imply_block(p, new)
}

pub(super) fn imply_block(p: &mut Parser, new: &mut NewOp) -> Parsed<()> {
    let (span, loc) = p.op_so_far();
    let payload =
        payload(&p.ir, new).map_err(|why| Diagnostic::error(span, format!("`{}` {why}", p.info(new).name)))?;
    let (region, body) = p.ir.create_body(&element_types(&p.ir, &new.operands), loc);
    payload.build(&p.ir.arguments(body), |inner| {
        let op = p.ir.create_op(inner, loc, span);
        p.ir.insert(op, InsertionPoint::End(body));
        p.ir.results(op)
    });
    new.regions.push(region);
    Ok(())
}

fn print(p: &mut Printer, op: Op) {
    let ir = p.ir;
    let has_kind = ir.is(op, &ELEMENTWISE);
    if let Some(kind) = ir.attr(op, "kind").filter(|_| has_kind) {
        p.text(" kind=").attr(kind);
    }
    let usual = usual_maps(ir, ir.info(op), ir.operands(op));
    let is_unusual = |&maps: &Attr| ir.is(op, &CONTRACT) || usual.is_some_and(|usual| usual != maps);
    if let Some(maps) = ir.attr(op, "indexing_maps").filter(is_unusual) {
        p.text(" indexing_maps = ").attr(maps);
    }
    print_operands(p.attrs(op, &["indexing_maps", CACHED_MAPS, "kind"][..2 + usize::from(has_kind)]), op);
    p.arrow(&ir.types(&ir.results(op)));
}

/// `ins(…) outs(…) name = […] {attrs}`, for an op that has at most one attribute, a list. Its results are implied.
pub(super) fn parse_arranged(p: &mut Parser, new: &mut NewOp) -> Parsed<()> {
    p.attrs(new)?;
    parse_operands(p, new)?;
    new.results = tensor_types(&p.ir, &new.operands[new.segments[0] as usize..]);
    if let Some(spec) = p.info(new).attrs.first() {
        p.expect(&spec.name).and_then(|()| p.expect("="))?;
        let list = p.bracketed("[]", Parser::integer)?;
        new.set_attr(p.cx.name(&spec.name), p.cx.integers_attr(&list));
    }
    p.attrs(new)
}

pub(super) fn print_arranged(p: &mut Printer, op: Op) {
    let ir = p.ir;
    print_operands(p, op);
    let name = ir.info(op).attrs.first().map(|spec| &*spec.name);
    if let Some(name) = name {
        p.text(" ").text(name).text(" = [").list(ir.integers(op, name), |p, dim| p.display(dim)).text("] ");
    }
    p.attrs(op, name.as_slice());
}
