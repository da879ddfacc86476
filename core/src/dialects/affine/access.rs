//! Reading and writing an element at affine subscripts.

use super::SIMPLIFY_MAP;
use super::applied_map::{evaluate, map_of, map_operands, verify_operands};
use crate::dialects::memref::{BYPASS_CAST, verify_access};
use crate::dialects::vector::{self, Transfer, VECTOR};
use crate::interpret::Semantics;
use crate::ir::affine::AppliedMap;
use crate::ir::signature::{ANY, INDEX, MAP, MEMREF, many, one, required};
use crate::ir::{Effect, Effects, Interfaces, Ir, NewOp, Op, OpDef, Traits, Type, Value};
use crate::rewrite::Rewriter;
use crate::text::{Operand, Parsed, Parser, Printer, Syntax};

const ACCESS: OpDef = OpDef {
    attrs: &[required("map", MAP)],
    traits: Traits::SCOPED_OPERANDS,
    syntax: Syntax::Custom { parse, print },
    patterns: &[&SIMPLIFY_MAP, &BYPASS_CAST],
    interfaces: Interfaces {
        element_access: Some(|ir, op| (ir.operand(op, usize::from(ir.is(op, &STORE))), AppliedMap::of(ir, op))),
        ..Interfaces::NONE
    },
    ..OpDef::DEFAULT
};

pub(crate) static LOAD: OpDef = OpDef {
    name: "affine.load",
    summary: "Reads one element of a buffer. Its subscripts are affine in the induction variables, so passes can tell which.",
    example: "%element = affine.load %m[%i + 1] : memref<2xf64>",
    operands: &[one("buffer", MEMREF), many("subscripts", INDEX)],
    results: &[one("result", ANY)],
    effects: Effects::These(&[Effect::Read(0)]),
    verify: Some(|ir, op| verify(ir, op, ir.operand_type(op, 0), ir.result_type(op))),
    semantics: Semantics::Compute(|machine, op| {
        let ir = machine.ir;
        let operands = machine.ir.operands(op);
        machine.load(&*machine.view(operands[0])?, &evaluate(machine, map_of(ir, op), &operands[1..])?)
    }),
    ..ACCESS
};

pub(crate) static STORE: OpDef = OpDef {
    name: "affine.store",
    summary: "Writes one element of a buffer. Its subscripts are affine in the induction variables, so passes can tell which.",
    example: "affine.store %x, %m[%i + 1] : memref<2xf64>",
    operands: &[one("value", ANY), one("buffer", MEMREF), many("subscripts", INDEX)],
    effects: Effects::These(&[Effect::Write(1)]),
    verify: Some(|ir, op| verify(ir, op, ir.operand_type(op, 1), ir.operand_type(op, 0))),
    semantics: Semantics::Execute(|machine, op| {
        let ir = machine.ir;
        let operands = machine.ir.operands(op);
        let index = evaluate(machine, map_of(ir, op), &operands[2..])?;
        machine.store(&*machine.view(operands[1])?, &index, &machine.get(operands[0]).clone())
    }),
    ..ACCESS
};

const VECTOR_ACCESS: OpDef = OpDef {
    verify: Some(|ir, op| {
        let (buffer, vector) = buffer_and_vector(ir, op);
        if ir.element(ir.ty(buffer)) != ir.element(ir.ty(vector)) {
            return Err("needs a vector of its buffer's elements".into());
        }
        vector::verify_rows(ir, ir.ty(buffer), ir.ty(vector))?;
        verify(ir, op, ir.ty(buffer), ir.element(ir.ty(buffer)))
    }),
    semantics: Semantics::Execute(|machine, op| {
        let ir = machine.ir;
        let (buffer, vector) = buffer_and_vector(ir, op);
        let start = evaluate(machine, map_of(ir, op), map_operands(ir, op))?;
        Transfer::of_rows(ir, buffer, &[], vector, ir.is(op, &VECTOR_LOAD)).run_from(machine, &start)
    }),
    interfaces: Interfaces::NONE,
    ..ACCESS
};

pub(crate) static VECTOR_LOAD: OpDef = OpDef {
    name: "affine.vector_load",
    summary: "Reads a vector from neighbouring elements of a buffer, starting at affine subscripts.",
    example: "%both = affine.vector_load %m[%i] : memref<2xf64>, vector<2xf64>",
    operands: &[one("buffer", MEMREF), many("subscripts", INDEX)],
    results: &[one("result", VECTOR)],
    effects: Effects::These(&[Effect::Read(0)]),
    ..VECTOR_ACCESS
};

pub(crate) static VECTOR_STORE: OpDef = OpDef {
    name: "affine.vector_store",
    summary: "Writes a vector to neighbouring elements of a buffer, starting at affine subscripts.",
    example: "affine.vector_store %v, %row[%i] : memref<4xf64>, vector<4xf64>",
    operands: &[one("value", VECTOR), one("buffer", MEMREF), many("subscripts", INDEX)],
    effects: Effects::These(&[Effect::Write(1)]),
    ..VECTOR_ACCESS
};

fn buffer_and_vector(ir: &Ir, op: Op) -> (Value, Value) {
    if ir.is(op, &VECTOR_LOAD) { (ir.operand(op, 0), ir.result(op)) } else { (ir.operand(op, 1), ir.operand(op, 0)) }
}

/// Whether it is a load or a store, of an element or of a vector.
pub(crate) fn is_access(ir: &Ir, op: Op) -> bool {
    [&LOAD, &STORE, &VECTOR_LOAD, &VECTOR_STORE].iter().any(|def| ir.is(op, def))
}

pub(crate) fn load(rw: &mut Rewriter, buffer: Value, at: AppliedMap) -> Value {
    let new = NewOp::new(&LOAD).operands(&[buffer]).operands(&at.operands).attr("map", rw.map_attr(at.map));
    rw.value(new.result(rw.element(rw.ty(buffer))))
}

pub(crate) fn store(rw: &mut Rewriter, value: Value, buffer: Value, at: AppliedMap) {
    rw.create(NewOp::new(&STORE).operands(&[value, buffer]).operands(&at.operands).attr("map", rw.map_attr(at.map)));
}

fn verify(ir: &Ir, op: Op, buffer: Type, element: Type) -> Result<(), String> {
    let map = map_of(ir, op);
    let operands = map_operands(ir, op);
    verify_access(ir, buffer, map.results.len(), element)?;
    verify_operands(ir, map, operands)
}

/// `%value, %buffer[%i + 1] : type`, where a load has no value.
fn parse(p: &mut Parser, new: &mut NewOp) -> Parsed<()> {
    let is_load = !p.info(new).results.is_empty();
    let stored = (!is_load).then(|| p.operand()).transpose()?;
    if let Some(stored) = stored {
        new.operands.push(stored.value);
        p.expect(",")?;
    }
    let buffer = p.operand()?;
    let (map, inputs) = p.affine_subscripts()?;
    new.operands.push(buffer.value);
    new.operands.extend(Operand::values(&inputs));
    new.attrs.push(("map", p.cx.map_attr(map)));
    p.attrs(new)?;
    p.expect(":")?;
    p.types_of(&[buffer])?;
    let has_vector = p.info(new) == &VECTOR_LOAD || p.info(new) == &VECTOR_STORE;
    let moved = if has_vector { p.expect(",").and_then(|()| p.ty())? } else { p.cx.element(p.ir.ty(buffer.value)) };
    new.results.extend(is_load.then_some(moved));
    stored.filter(|_| has_vector).map_or(Ok(()), |stored| p.check_type(stored, moved))
}

fn print(p: &mut Printer, op: Op) {
    let ir = p.ir;
    let map = map_of(p.ir, op);
    let (leading, inputs) = ir.operands(op).split_at(ir.info(op).operands.len() - 1);
    let (dims, symbols) = inputs.split_at(map.dims);
    p.text(" ")
        .values(leading)
        .text("[")
        .list(&map.results, |p, result| p.affine_expr(result, dims, symbols))
        .text("]");
    p.attrs(op, &["map"]).text(" : ").ty(ir.ty(leading[leading.len() - 1]));
    if !ir.is_element_access(op) {
        p.text(", ").ty(ir.ty(buffer_and_vector(ir, op).1));
    }
}
