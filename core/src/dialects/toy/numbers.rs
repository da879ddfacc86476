//! Between Toy's scalars, which are tensors with no dimensions, and the plain numbers that `arith` works on.

use super::{CAST, CONSTANT, TENSOR, TENSOR_OP, inputs, tensor_type};
use crate::dialects::arith;
use crate::interpret::{Array, Datum, Semantics};
use crate::ir::signature::{Constraint, one};
use crate::ir::{Folded, Interfaces, Ir, List, NewOp, OpDef, Scalar, Traits, Value, format_shape};
use crate::rewrite::{Pattern, require};
use crate::text::Syntax;

const SYNTAX: Syntax = Syntax::Format(" {0}{attrs} : {type 0} to {result}");

pub(crate) static TO_NUMBER: OpDef = OpDef {
    name: "toy.to_number",
    summary: "Takes the one number out of a scalar, which is a tensor with no dimensions. A condition compares two such.",
    example: "%scalar = toy.constant dense<2.0> : tensor<f64>\n%number = toy.to_number %scalar : tensor<f64> to f64",
    operands: &[one("operand", TENSOR)],
    results: &[one("result", Constraint::new("an f64", |cx, ty| ty == cx.f64_type()))],
    syntax: SYNTAX,
    interfaces: Interfaces {
        infer_shape: Some(|_, _, shapes| match shapes[0] {
            [] => Ok(Vec::new()),
            shape => Err(format!("has shape {}, but each side of a condition must be a scalar", format_shape(shape))),
        }),
        ..Interfaces::NONE
    },
    fold: Some(|ir, op| {
        let scalar = before_casts(ir, ir.operand(op, 0));
        if let Some(maker) = ir.defining_op(scalar, &FROM_NUMBER) {
            return (ir.operand_type(maker, 0) == ir.f64_type()).then(|| Folded::value(ir.operand(maker, 0)));
        }
        let constant = ir.constant(scalar).filter(|&value| ir.attr_type(value) == Some(tensor_type(ir, Some(&[]))))?;
        Some(Folded::Constant(&arith::CONSTANT, ir.number_attr(ir.as_splat(constant)?, ir.f64_type())))
    }),
    patterns: &[&COMPUTE_ON_NUMBERS],
    semantics: Semantics::Compute(|machine, op| Ok(Datum::Scalar(inputs(machine, op)?.0[0].elements[0]))),
    ..TENSOR_OP
};

pub(crate) static FROM_NUMBER: OpDef = OpDef {
    name: "toy.from_number",
    summary: "Makes a scalar, which is a tensor with no dimensions, of a plain number or of a loop's induction variable.",
    example: "%scalar = toy.from_number %x : f64 to tensor<f64>",
    operands: &[one("operand", Constraint::new("an f64 or an index", |cx, ty| ty == cx.f64_type() || cx.is_index(ty)))],
    results: &[one("result", Constraint::new("a `tensor<f64>`", |cx, ty| ty == tensor_type(cx, Some(&[]))))],
    traits: Traits::SPECULATABLE,
    syntax: SYNTAX,
    interfaces: Interfaces { infer_shape: Some(|_, _, _| Ok(Vec::new())), ..Interfaces::NONE },
    fold: Some(|ir, op| {
        let number = as_float(ir.as_splat(ir.constant(ir.operand(op, 0))?)?);
        Some(Folded::Constant(&CONSTANT, ir.dense_attr([number], ir.result_type(op))))
    }),
    semantics: Semantics::Compute(|machine, op| {
        Ok(Array::cycling(&[], &[as_float(machine.scalar(machine.ir.operand(op, 0)))]).into())
    }),
    ..OpDef::DEFAULT
};

/// to_number(a + b) → to_number(a) + to_number(b)
static COMPUTE_ON_NUMBERS: Pattern = Pattern::new(
    "ComputeOnNumbers",
    "Does the arithmetic of a condition on plain numbers, which can fold and need no buffer.",
    |rw, op| {
        let scalar = rw.operand(op, 0);
        let maker = rw.producer(scalar).filter(|&maker| rw.info(maker).dialect() == "toy");
        let (maker, scalar_op) = maker
            .and_then(|maker| Some((maker, rw.scalar_op(maker)?)))
            .ok_or("its operand is not computed element by element")?;
        require(rw.users(scalar).nth(1).is_none(), "another op needs its operand as a tensor")?;
        let tensors = List::from_slice(rw.operands(maker));
        let may_be_scalar = |&tensor: &Value| rw.shape(rw.ty(tensor)).is_none_or(<[i64]>::is_empty);
        require(tensors.iter().all(may_be_scalar), "its operand is no scalar")?;
        let to_number = |&tensor| rw.value(NewOp::new(&TO_NUMBER).operands(&[tensor]).result(rw.f64_type()));
        let numbers: List<_> = tensors.iter().map(to_number).collect();
        rw.set_origin(maker);
        let result = arith::compute(rw, scalar_op, &numbers);
        rw.explain("Only the number in {} is needed, so its {} works on numbers.", &[scalar.into(), maker.into()]);
        rw.note_replacement(scalar, result);
        rw.replace_op(op, &[result]);
        rw.erase_op(maker);
        Ok(())
    },
);

fn as_float(number: Scalar) -> Scalar {
    if let Scalar::Int(whole) = number { Scalar::Float(whole as f64) } else { number }
}

/// The tensor whose data this one shares.
pub(crate) fn before_casts(ir: &Ir, mut tensor: Value) -> Value {
    while let Some(cast) = ir.defining_op(tensor, &CAST) {
        tensor = ir.operand(cast, 0);
    }
    tensor
}
