//! Values that are known at compile time. LLVM IR has no instruction for them: it writes them where they are used.

use super::{VALUE, lowered_type, member_count, member_type, nested_rows};
use crate::interpret::{Array, Datum, Machine, Semantics, Trap};
use crate::ir::signature::{Constraint, one, required};
use crate::ir::{Context, Ir, Op, OpDef, Scalar, Traits, Type};
use crate::text::Syntax;
use std::rc::Rc;

pub(crate) static CONSTANT: OpDef = OpDef {
    name: "llvm.mlir.constant",
    summary: "A number or a vector that is known at compile time. In LLVM IR it is no instruction, but is written \
              wherever it is used.",
    example: "%half = llvm.mlir.constant(0.5 : f64) : f64",
    results: &[one("result", VALUE)],
    attrs: &[required(
        "value",
        Constraint::new("a number or a `dense<…>` vector (any other is unsupported)", |cx, attr| {
            cx.attr_type(attr).is_some_and(|ty| !cx.is_tensor(ty))
        }),
    )],
    traits: Traits::CONSTANT,
    syntax: Syntax::Custom {
        parse: |p, new| {
            p.expect("(")?;
            new.attrs.push(("value", p.attr()?));
            p.format(new, "){attrs} : {result}")
        },
        print: |p, op| {
            let value = p.ir.required(op, "value", |_, attr| Some(attr));
            p.text("(").attr(value).format(op, "){attrs} : {result}", &["value"]);
        },
    },
    verify: Some(|ir, op| match ir.required(op, "value", Context::attr_type) {
        ty if lowered_type(ir, ty) == Some(ir.result_type(op)) => Ok(()),
        ty => Err(format!("holds a `{}`, so a result of another type is unsupported", ir.format_type(ty))),
    }),
    semantics: Semantics::Compute(|machine, op| {
        let ir = machine.ir;
        let ty = machine.ir.result_type(op);
        let datum = Datum::from_attr(ir, ir.required(op, "value", |_, attr| Some(attr)));
        if let Datum::Array(array) = &datum {
            machine.reserve(&array.shape)?;
            return Ok(nested_rows(ir, ty, &array.elements));
        }
        Ok(datum)
    }),
    ..OpDef::DEFAULT
};

const FILLER: OpDef = OpDef {
    results: &[one("result", VALUE)],
    traits: Traits::CONSTANT,
    syntax: Syntax::Format("{attrs} : {result}"),
    verify: Some(|ir, op| ir.attr(op, "value").map_or(Ok(()), |_| Err("with a `value` is unsupported".into()))),
    ..OpDef::DEFAULT
};

pub(crate) static POISON: OpDef = OpDef {
    name: "llvm.mlir.poison",
    summary: "A value that stands for \"whatever\". A struct or a vector starts as poison, and is filled in piece by piece.",
    example: "%empty = llvm.mlir.poison : !llvm.struct<(ptr, i64)>",
    semantics: Semantics::Compute(poison_result),
    ..FILLER
};

pub(crate) static UNDEF: OpDef = OpDef {
    name: "llvm.mlir.undef",
    summary: "A value whose bits are not said. It is poison's older and weaker form, and Toyground treats the two alike.",
    example: "%anything = llvm.mlir.undef : f64",
    semantics: Semantics::Compute(poison_result),
    ..FILLER
};

pub(crate) static ZERO: OpDef = OpDef {
    name: "llvm.mlir.zero",
    summary: "The value whose bits are all zero. As a pointer, it is null.",
    example: "%null = llvm.mlir.zero : !llvm.ptr",
    semantics: Semantics::Compute(|machine, op| {
        filled(machine, machine.ir.result_type(op), |ir, ty| ir.scalar_from_bits(0, ty))
    }),
    ..FILLER
};

pub(super) fn poison_result(machine: &mut Machine, op: Op) -> Result<Datum, Trap> {
    filled(machine, machine.ir.result_type(op), |_, _| Scalar::Undefined)
}

/// A value of this type, given what each of its numbers is.
fn filled(machine: &mut Machine, ty: Type, number: fn(&Ir, Type) -> Scalar) -> Result<Datum, Trap> {
    let ir = machine.ir;
    if let Some(count) = member_count(ir, ty) {
        machine.reserve(&[weight(ir, ty)])?;
        let members = (0..count).filter_map(|index| member_type(ir, ty, &[index]));
        return Ok(Datum::Struct(Rc::new(members.map(|ty| filled(machine, ty, number)).collect::<Result<_, _>>()?)));
    }
    let number = number(ir, ir.element(ty));
    match ir.shape(ty) {
        Some(shape) => machine.reserve(shape).map(|_| Array::cycling(shape, &[number]).into()),
        None => Ok(Datum::Scalar(number)),
    }
}

/// How many numbers and empty members a value of this type holds.
pub(crate) fn weight(cx: &Context, ty: Type) -> i64 {
    match (cx.dialect_parts(ty, &super::STRUCT_TYPE), cx.dialect_parts(ty, &super::ARRAY_TYPE)) {
        (Some((members, _)), _) => members.iter().map(|&member| weight(cx, member)).fold(0, i64::saturating_add).max(1),
        (_, Some((element, length))) => weight(cx, element[0]).saturating_mul(length).max(1),
        _ => cx.shape(ty).map_or(1, |shape| shape[0]),
    }
}
