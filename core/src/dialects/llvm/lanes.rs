//! Moving the lanes of vectors.

use super::{INTEGER, VALUE, VECTOR, poison_result};
use crate::interpret::{Array, Datum, Machine, Semantics, Trap};
use crate::ir::signature::{Constraint, one, required};
use crate::ir::{AttrKind, Ir, Op, OpDef, Scalar, Type};
use crate::text::Syntax;

pub(crate) const MASK: &str = "mask";

pub(crate) static EXTRACT_ELEMENT: OpDef = OpDef {
    name: "llvm.extractelement",
    summary: "One lane of a vector, at an index that may be computed.",
    example: "%lane = llvm.extractelement %v[%n : i32] : vector<4xf64>",
    operands: &[one("vector", VECTOR), one("index", INTEGER)],
    results: &[one("result", VALUE)],
    syntax: Syntax::Inferred(" {0}[{1} : {type 1}]{attrs} : {type 0}", |cx, operands| cx.element(operands[0])),
    verify: Some(|ir, op| verify_lane(ir, op, ir.result_type(op))),
    semantics: Semantics::Compute(|machine, op| {
        let vector = machine.array(machine.ir.operand(op, 0))?;
        Ok(Datum::Scalar(lane(machine, op, &vector)?.map_or(Scalar::Undefined, |lane| vector.elements[lane])))
    }),
    ..OpDef::DEFAULT
};

pub(crate) static INSERT_ELEMENT: OpDef = OpDef {
    name: "llvm.insertelement",
    summary: "A copy of a vector with one lane replaced.",
    example: "%changed = llvm.insertelement %x, %v[%n : i32] : vector<4xf64>",
    operands: &[one("vector", VECTOR), one("value", VALUE), one("index", INTEGER)],
    results: &[one("result", VECTOR)],
    syntax: Syntax::Inferred(" {1}, {0}[{2} : {type 2}]{attrs} : {type 0}", |_, operands| operands[0]),
    verify: Some(|ir, op| match ir.operand_type(op, 0) == ir.result_type(op) {
        true => verify_lane(ir, op, ir.operand_type(op, 1)),
        false => Err("needs its result to have its vector's type".into()),
    }),
    semantics: Semantics::Compute(|machine, op| {
        let mut vector = Array::clone(&*machine.array(machine.ir.operand(op, 0))?);
        machine.reserve(&vector.shape)?;
        let Some(lane) = lane(machine, op, &vector)? else { return poison_result(machine, op) };
        vector.elements[lane] = machine.scalar(machine.ir.operand(op, 1));
        Ok(vector.into())
    }),
    ..OpDef::DEFAULT
};

fn verify_lane(ir: &Ir, op: Op, lane: Type) -> Result<(), String> {
    match ir.operand_type(op, 0) {
        vector if ir.element(vector) == lane => Ok(()),
        vector => Err(format!("has a lane of type `{}` for `{}`", ir.format_type(lane), ir.format_type(vector))),
    }
}

/// The lane that the op's last operand names. As in the vector dialect, -1 asks for poison.
fn lane(machine: &Machine, op: Op, vector: &Array) -> Result<Option<usize>, Trap> {
    let operands = machine.ir.operands(op);
    let lanes = vector.elements.len();
    match machine.int(operands[operands.len() - 1])? {
        -1 => Ok(None),
        index if (0..lanes as i64).contains(&index) => Ok(Some(index as usize)),
        index => Err(format!("the index {index} is out of bounds for a vector of {lanes} lanes")),
    }
}

pub(crate) static SHUFFLE: OpDef = OpDef {
    name: "llvm.shufflevector",
    summary: "A vector of lanes that are picked from two others, which are numbered as if they were one. \
              A list of zeros is a broadcast.",
    example: "%reversed = llvm.shufflevector %v, %v [3, 2, 1, 0] : vector<4xf64>",
    operands: &[one("first vector", VECTOR), one("second vector", VECTOR)],
    results: &[one("result", VECTOR)],
    attrs: &[required(
        MASK,
        Constraint::new("an `array<i32: …>`", |cx, attr| matches!(cx.attr_kind(attr), AttrKind::Integers(32, _))),
    )],
    syntax: Syntax::Custom {
        parse: |p, new| {
            let sources = [p.operand()?, p.expect(",").and_then(|()| p.operand())?];
            p.expect("[")?;
            let mask = p.separated(|p| p.integer_within(-1..=i32::MAX.into()))?;
            p.format(new, "]{attrs} :")?;
            p.types_of(&sources[..1])?;
            new.operands.extend(sources.map(|source| source.value));
            new.results.push(p.cx.vector_type(&[mask.len() as i64], p.cx.element(p.ir.ty(sources[0].value))));
            new.attrs.push((MASK, p.cx.make_attr(AttrKind::Integers(32, mask.into_vec()))));
            Ok(())
        },
        print: |p, op| {
            let mask = p.ir.integers(op, MASK);
            p.format(op, " {0}, {1} [", &[]).list(mask, |p, lane| p.display(lane));
            p.format(op, "]{attrs} : {type 0} ", &[MASK]);
        },
    },
    verify: Some(|ir, op| {
        let source = ir.operand_type(op, 0);
        let mask = ir.integers(op, MASK);
        let lanes = ir.shape(source).map_or(0, |shape| shape[0]);
        if ir.operand_type(op, 1) != source
            || ir.result_type(op) != ir.vector_type(&[mask.len() as i64], ir.element(source))
        {
            return Err("needs two vectors of one type, and a result with one of their lanes for each index".into());
        }
        match mask.iter().find(|lane| !(-1..2 * lanes).contains(lane)) {
            Some(lane) => Err(format!("with the index {lane}, which is out of bounds, is unsupported")),
            None => Ok(()),
        }
    }),
    semantics: Semantics::Compute(|machine, op| {
        let ir = machine.ir;
        let mask = machine.ir.integers(op, MASK);
        let first = machine.array(ir.operand(op, 0))?;
        let second = machine.array(ir.operand(op, 1))?;
        let pick =
            |lane: usize| first.elements.get(lane).unwrap_or_else(|| &second.elements[lane - first.elements.len()]);
        let lanes = mask.iter().map(|&lane| usize::try_from(lane).map_or(Scalar::Undefined, |lane| *pick(lane)));
        machine.reserve(&[mask.len() as i64])?;
        Ok(Array { shape: vec![mask.len() as i64], elements: lanes.collect() }.into())
    }),
    ..OpDef::DEFAULT
};
