//! Structs. They exist only at compile time: after inlining, every access folds to the member that it takes.

use super::{CONSTANT, PLACEHOLDER, TENSOR_OR_STRUCT, fits};
use crate::dialects::function::check_fit;
use crate::interpret::{Datum, Semantics};
use crate::ir::signature::{ARRAY, Constraint, I64, many, one, required};
use crate::ir::{Attr, Context, Folded, Ir, NewOp, Op, OpDef, Traits, Type, TypeDef};
use crate::rewrite::Pattern;
use crate::text::Syntax;
use std::borrow::Cow;
use std::rc::Rc;

pub(super) static STRUCT_TYPE: TypeDef = TypeDef {
    name: Cow::Borrowed("toy.struct"),
    syntax: None,
    verify: |cx, members| match members.iter().all(|&member| TENSOR_OR_STRUCT.holds(cx, member)) {
        true if !members.is_empty() => Ok(()),
        _ => Err("a struct needs at least one member, and each must be a tensor of f64 or a struct".into()),
    },
};

pub(crate) fn struct_type(cx: &Context, members: Vec<Type>) -> Type {
    cx.dialect_type(&STRUCT_TYPE, &members, 0)
}

pub(crate) fn struct_members(cx: &Context, ty: Type) -> Option<&[Type]> {
    cx.dialect_parts(ty, &STRUCT_TYPE).map(|(members, _)| members)
}

const STRUCT: Constraint<Type> = Constraint::new("a struct", |cx, ty| struct_members(cx, ty).is_some());

pub(crate) static STRUCT_CONSTANT: OpDef = OpDef {
    name: "toy.struct_constant",
    summary: "A struct whose members are written in the program.",
    example: "%single = toy.struct_constant [dense<1.0> : tensor<2xf64>] : !toy.struct<tensor<*xf64>>",
    results: &[one("result", STRUCT)],
    attrs: &[required("value", ARRAY)],
    traits: Traits::CONSTANT,
    syntax: Syntax::Format(" {attr value}{attrs} : {result}"),
    verify: Some(|ir, op| match ir.attr(op, "value").is_some_and(|value| holds(ir, ir.result_type(op), value)) {
        true => Ok(()),
        false => Err(format!("has members that do not fit `{}`", ir.format_type(ir.result_type(op)))),
    }),
    semantics: Semantics::Constant,
    ..OpDef::DEFAULT
};

fn holds(cx: &Context, ty: Type, value: Attr) -> bool {
    match (struct_members(cx, ty), cx.as_array(value)) {
        (Some(types), Some(values)) => {
            types.len() == values.len() && types.iter().zip(values).all(|(&ty, &value)| holds(cx, ty, value))
        }
        _ => cx.attr_type(value).is_some_and(|given| fits(cx, given, ty)),
    }
}

pub(crate) static STRUCT_ACCESS: OpDef = OpDef {
    name: "toy.struct_access",
    summary: "Takes one member of a struct, by its position. It folds once the struct is known to be a constant.",
    example: "%member = toy.struct_access %s[0] : !toy.struct<tensor<*xf64>> -> tensor<*xf64>",
    operands: &[one("operand", STRUCT)],
    results: &[one("result", TENSOR_OR_STRUCT)],
    attrs: &[required("index", I64)],
    syntax: Syntax::Format(" {0}[{attr index}]{attrs} : {type 0} -> {result}"),
    verify: Some(|ir, op| {
        match struct_members(ir, ir.operand_type(op, 0)).unwrap_or_default().get(member_index(ir, op)) {
            Some(&member) if member == ir.result_type(op) => Ok(()),
            Some(&member) => Err(format!("needs its result to be a `{}`, as the member is", ir.format_type(member))),
            None => Err("asks for a member that the struct does not have".into()),
        }
    }),
    patterns: &[&SPLIT_PLACEHOLDER],
    fold: Some(|ir, op| {
        if let Some(maker) = ir.defining_op(ir.operand(op, 0), &STRUCT_OF) {
            return Some(Folded::value(ir.operand(maker, member_index(ir, op))));
        }
        let member = ir.as_array(ir.constant(ir.operand(op, 0))?)?[member_index(ir, op)];
        Some(Folded::Constant(if ir.as_array(member).is_some() { &STRUCT_CONSTANT } else { &CONSTANT }, member))
    }),
    semantics: Semantics::Compute(|machine, op| match machine.get(machine.ir.operand(op, 0)) {
        Datum::Struct(members) => Ok(members[member_index(machine.ir, op)].clone()),
        _ => Err("this uses an uninitialized struct".into()),
    }),
    ..OpDef::DEFAULT
};

static SPLIT_PLACEHOLDER: Pattern =
    Pattern::new("SplitPlaceholder", "Replaces a member of a placeholder by a placeholder of its own.", |rw, op| {
        rw.defining_op(rw.operand(op, 0), &PLACEHOLDER).ok_or("its struct is no placeholder")?;
        let member = rw.value(NewOp::new(&PLACEHOLDER).result(rw.result_type(op)));
        rw.explain("{} is a member of a placeholder, so it is one too.", &[rw.result(op).into()]);
        rw.replace_op(op, &[member]);
        Ok(())
    });

pub(crate) static STRUCT_OF: OpDef = OpDef {
    name: "toy.struct_of",
    summary: "A struct whose members are its operands. It joins what a branch or a loop carries member by member.",
    example: "%joined = toy.struct_of %t : (tensor<2xf64>) -> !toy.struct<tensor<*xf64>>",
    operands: &[many("members", TENSOR_OR_STRUCT)],
    results: &[one("result", STRUCT)],
    syntax: Syntax::Format(" {0}{attrs} : {signature}"),
    verify: Some(|ir, op| {
        let members = struct_members(ir, ir.result_type(op)).unwrap_or_default();
        check_fit(ir, &ir.types(ir.operands(op)), members, fits, ("joins", "its struct has"))
    }),
    semantics: Semantics::Compute(|machine, op| {
        let members = machine.ir.operands(op).iter().map(|&member| machine.get(member).clone());
        Ok(Datum::Struct(Rc::new(members.collect())))
    }),
    ..OpDef::DEFAULT
};

pub(crate) fn member_index(ir: &Ir, access: Op) -> usize {
    usize::try_from(ir.required(access, "index", Context::as_integer)).unwrap_or(usize::MAX)
}
