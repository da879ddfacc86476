//! Address arithmetic.

use super::arithmetic::i32_attr;
use super::memory::ELEMENT_TYPE;
use super::memory::ELEMENT_TYPE_NAME;
use super::{ARRAY_TYPE, INTEGER, POINTER, element_type, footprint, member_offset, member_type};
use crate::dialects::mixed;
use crate::interpret::{Datum, Semantics, offset_address};
use crate::ir::signature::{Constraint, defaulted, many, one, required};
use crate::ir::{
    AttrKind, Context, DYNAMIC, Folded, Interfaces, Ir, List, Mixed, NewOp, Op, OpDef, Scalar, Type, Value,
};
use crate::text::{Operand, Parsed, Parser, Printer, Syntax};

const INDICES: &str = "rawConstantIndices";
/// In that attribute, it stands for the next operand.
const COMPUTED: i64 = i32::MIN as i64;
/// Promises about the result, as bits. They are kept and printed, but never exploited.
const FLAGS: &str = "noWrapFlags";
const PROMISES: [(&str, i64); 3] = [("inbounds", 3), ("nusw", 2), ("nuw", 4)];

pub(crate) static GEP: OpDef = OpDef {
    name: "llvm.getelementptr",
    summary: "Computes an address, and reads nothing. The first index counts values of the given type from the pointer; \
              further ones go into its members.",
    example: "%third = llvm.getelementptr %p[2] : (!llvm.ptr) -> !llvm.ptr, f64",
    operands: &[one("base", POINTER), many("indices", INTEGER)],
    results: &[one("result", POINTER)],
    attrs: &[
        ELEMENT_TYPE,
        required(
            INDICES,
            Constraint::new("an `array<i32: …>`", |cx, attr| matches!(cx.attr_kind(attr), AttrKind::Integers(32, _))),
        ),
        defaulted(
            FLAGS,
            Constraint::new("one of 2, 3, 4, 6 and 7", |cx, attr| {
                [2, 3, 4, 6, 7].iter().any(|&bits| attr == i32_attr(cx, bits))
            }),
            "0 : i32",
        ),
    ],
    syntax: Syntax::Custom { parse, print },
    interfaces: Interfaces { slot_access: Some(super::slots::of_address), ..Interfaces::NONE },
    verify: Some(verify),
    fold: Some(|ir, op| (constant_offset(ir, op)? == 0).then(|| Folded::value(ir.operand(op, 0)))),
    semantics: Semantics::Compute(|machine, op| {
        let int = |value| if let Scalar::Int(number) = machine.scalar(value) { Some(number) } else { None };
        let address = int(machine.ir.operand(op, 0)).zip(byte_offset(machine.ir, op, int));
        Ok(address.map_or_else(Datum::default, |(base, bytes)| offset_address(base, bytes).into()))
    }),
    ..OpDef::DEFAULT
};

pub(super) fn describe_gep(cx: &Context, base: Value, element: Type, indices: &[Mixed]) -> NewOp {
    let raw = indices.iter().map(|index| index.as_value().map_or(index.number(), |_| COMPUTED)).collect();
    let new = NewOp::new(&GEP).operands(&[base]).operands(&mixed::values(indices));
    new.attr(INDICES, cx.make_attr(AttrKind::Integers(32, raw))).attr(ELEMENT_TYPE_NAME, cx.type_attr(element))
}

pub(crate) fn gep_indices(ir: &Ir, op: Op) -> List<Mixed> {
    let numbers = ir.integers(op, INDICES).iter().map(|&index| if index == COMPUTED { DYNAMIC } else { index });
    Mixed::join(&numbers.collect::<List<_>>(), &ir.operands(op)[1..])
}

/// How many bytes a `getelementptr` moves on, if all its indices are constants.
pub(crate) fn constant_offset(ir: &Ir, op: Op) -> Option<i64> {
    byte_offset(ir, op, |value| ir.constant_int(value))
}

fn byte_offset(ir: &Ir, op: Op, int: impl Fn(Value) -> Option<i64>) -> Option<i64> {
    let mut ty = element_type(ir, op);
    let mut bytes = 0_i64;
    for (depth, index) in gep_indices(ir, op).into_iter().enumerate() {
        let index = index.as_value().map_or(Some(index.number()), &int)?;
        if depth == 0 {
            bytes = footprint(ir, ty).size.saturating_mul(index);
        } else {
            bytes = bytes.saturating_add(member_offset(ir, ty, index));
            ty = step_into(ir, ty, index)?;
        }
    }
    Some(bytes)
}

/// An index may go past the end of an array, but not of a struct.
pub(crate) fn step_into(cx: &Context, ty: Type, index: i64) -> Option<Type> {
    cx.dialect_parts(ty, &ARRAY_TYPE).map(|(element, _)| element[0]).or_else(|| member_type(cx, ty, &[index]))
}

fn verify(ir: &Ir, op: Op) -> Result<(), String> {
    if ir.integers(op, INDICES).iter().filter(|&&index| index == COMPUTED).count() != ir.operands(op).len() - 1 {
        return Err(format!("needs an operand for each computed entry of `{INDICES}`"));
    }
    if ir.integers(op, INDICES).is_empty() {
        return Err("needs at least one index".into());
    }
    let ty = element_type(ir, op);
    let reached = gep_indices(ir, op).iter().skip(1).try_fold(ty, |ty, index| step_into(ir, ty, index.number()));
    reached.map(drop).ok_or_else(|| {
        format!(
            "has indices that do not lead into the arrays and structs of `{}`; a vector is unsupported",
            ir.format_type(ty)
        )
    })
}

/// `inbounds|nuw %p[%i, 1] {…} : (!llvm.ptr, i64) -> !llvm.ptr, f64`
fn parse(p: &mut Parser, new: &mut NewOp) -> Parsed<()> {
    let mut flags = 0;
    while !p.at_value() && (flags == 0 || p.eat("|")) {
        flags |= PROMISES[p.choice(&PROMISES.map(|(word, _)| word))?].1;
    }
    let mut operands: Vec<Operand> = vec![p.operand()?];
    let indices = p.bracketed("[]", |p| match p.at_value() {
        true => {
            p.operand().map(|index| operands.push(index)).map(|()| Mixed::Dynamic(operands[operands.len() - 1].value))
        }
        false => p.integer_within(-(1 << 28)..=(1 << 28) - 1).map(Mixed::Static),
    })?;
    p.attrs(new)?;
    p.expect(":")?;
    new.results = p.signature_of(&operands)?;
    p.expect(",")?;
    let described = describe_gep(p.cx, operands[0].value, p.ty()?, &indices).attr(FLAGS, i32_attr(p.cx, flags));
    new.operands = described.operands;
    new.attrs = described.attrs;
    Ok(())
}

fn print(p: &mut Printer, op: Op) {
    let ir = p.ir;
    let mut flags = ir.attr(op, FLAGS).and_then(|attr| ir.as_integer(attr)).unwrap_or(0);
    let mut separator = " ";
    for (word, bits) in PROMISES {
        if flags & bits == bits {
            p.text(separator).text(word);
            flags &= !bits;
            separator = "|";
        }
    }
    mixed::print_list(p.format(op, " {0}", &[]), &gep_indices(ir, op));
    p.format(op, "{attrs} : {signature}, {attr elem_type}", &[INDICES, FLAGS]);
}
