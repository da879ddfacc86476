//! Structs and arrays as values.

use super::{VALUE, member_type, poison_result};
use crate::interpret::{Datum, Machine, Semantics, Trap};
use crate::ir::signature::{INTEGERS, one, required};
use crate::ir::{Folded, Ir, List, NewOp, Op, OpDef, Type};
use crate::text::{Operand, Parsed, Parser, Printer, Syntax};
use std::rc::Rc;

pub(crate) const POSITION: &str = "position";

pub(crate) static EXTRACT_VALUE: OpDef = OpDef {
    name: "llvm.extractvalue",
    summary: "One member of a struct or an array. In a memref's descriptor, 1 is the pointer to the elements, \
              2 the offset, 3 the sizes and 4 the strides.",
    example: "%data = llvm.extractvalue %pair[0] : !llvm.struct<(ptr, i64)>",
    operands: &[one("container", VALUE)],
    results: &[one("result", VALUE)],
    attrs: &[required(POSITION, INTEGERS)],
    syntax: Syntax::Custom {
        parse: |p, new| {
            let container = p.operand()?;
            let position = parse_position(p, new, container)?;
            let ty = p.ir.ty(container.value);
            // The verifier says what is wrong with a position that leads nowhere.
            new.results.push(member_type(p.cx, ty, &position).unwrap_or(ty));
            Ok(())
        },
        print: |p, op| print_position(p.text(" "), op),
    },
    verify: Some(|ir, op| verify(ir, op, ir.result_type(op))),
    fold: Some(fold_extract),
    semantics: Semantics::Compute(|machine, op| {
        let member = |datum: &'_ Datum, index: i64| match datum {
            Datum::Struct(members) => members.get(index as usize).cloned(),
            _ => None,
        };
        let position = machine.ir.integers(op, POSITION);
        let container = machine.get(machine.ir.operand(op, 0));
        let found = position.iter().try_fold(container.clone(), |datum, &index| member(&datum, index));
        found.map_or_else(|| poison_result(machine, op), Ok)
    }),
    ..OpDef::DEFAULT
};

pub(crate) static INSERT_VALUE: OpDef = OpDef {
    name: "llvm.insertvalue",
    summary: "A copy of a struct or an array with one member replaced. A run of these builds a memref's descriptor.",
    example: "%filled = llvm.insertvalue %p, %pair[0] : !llvm.struct<(ptr, i64)>",
    operands: &[one("container", VALUE), one("value", VALUE)],
    results: &[one("result", VALUE)],
    attrs: &[required(POSITION, INTEGERS)],
    syntax: Syntax::Custom {
        parse: |p, new| {
            let value = p.operand()?;
            let container = p.expect(",").and_then(|()| p.operand())?;
            parse_position(p, new, container)?;
            new.operands.push(value.value);
            new.results.push(p.ir.ty(container.value));
            Ok(())
        },
        print: |p, op| print_position(p.format(op, " {1}, ", &[]), op),
    },
    verify: Some(|ir, op| match ir.operand_type(op, 0) == ir.result_type(op) {
        true => verify(ir, op, ir.operand_type(op, 1)),
        false => Err("needs its result to have its container's type".into()),
    }),
    semantics: Semantics::Compute(insert),
    ..OpDef::DEFAULT
};

/// `[1, 2] {…} : type`
fn parse_position(p: &mut Parser, new: &mut NewOp, container: Operand) -> Parsed<List<i64>> {
    let position = p.bracketed("[]", Parser::integer)?;
    new.operands.push(container.value);
    new.attrs.push((POSITION, p.cx.integers_attr(&position)));
    p.attrs(new)?;
    p.expect(":")?;
    p.types_of(&[container]).map(|()| position)
}

/// MLIR ends the line with a space.
fn print_position(p: &mut Printer, op: Op) {
    let position = p.ir.integers(op, POSITION);
    p.format(op, "{0}[", &[]).list(position, Printer::display).format(op, "]{attrs} : {type 0} ", &[POSITION]);
}

fn verify(ir: &Ir, op: Op, given: Type) -> Result<(), String> {
    let container = ir.operand_type(op, 0);
    let position = ir.integers(op, POSITION);
    match member_type(ir, container, position).filter(|_| !position.is_empty()) {
        Some(ty) if ty == given => Ok(()),
        Some(ty) => {
            Err(format!("finds a `{}` at this position, not a `{}`", ir.format_type(ty), ir.format_type(given)))
        }
        None => {
            Err(format!("has the position {position:?}, which is out of bounds for `{}`", ir.format_type(container)))
        }
    }
}

fn insert(machine: &mut Machine, op: Op) -> Result<Datum, Trap> {
    let ir = machine.ir;
    let mut container = match machine.get(ir.operand(op, 0)) {
        whole @ Datum::Struct(_) => whole.clone(),
        _ => poison_result(machine, op)?,
    };
    let mut slot = &mut container;
    for &index in ir.integers(op, POSITION) {
        let Datum::Struct(members) = slot else { return Err("this uses an uninitialized value".into()) };
        machine.spend(members.len() as u64 / 8)?;
        slot = &mut Rc::make_mut(members)[index as usize];
    }
    *slot = machine.get(ir.operand(op, 1)).clone();
    Ok(container)
}

/// What was last inserted at a position is what comes out. This is how descriptors disappear.
fn fold_extract(ir: &Ir, op: Op) -> Option<Folded> {
    // Enough for a descriptor of any rank. A longer search would make folding quadratic.
    const MOST_INSERTS: usize = 80;
    let wanted = ir.integers(op, POSITION);
    let before = |&op: &Op| ir.defining_op(ir.operand(op, 0), &INSERT_VALUE);
    let overlaps = |&insert: &Op| ir.integers(insert, POSITION).iter().zip(wanted).all(|(a, b)| a == b);
    let insert = std::iter::successors(before(&op), before).take(MOST_INSERTS).find(overlaps)?;
    (ir.integers(insert, POSITION) == wanted).then(|| Folded::value(ir.operand(insert, 1)))
}
