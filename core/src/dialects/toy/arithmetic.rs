//! Arithmetic on whole tensors.

use super::{TENSOR, TENSOR_OP, inputs, within_limit};
use crate::interpret::{Array, Datum, ScalarOp, Semantics};
use crate::ir::signature::one;
use crate::ir::{Interfaces, Ir, NewOp, Op, OpDef, Scalar, format_shape};
use crate::text::{Operand, Parsed, Parser, Printer, Syntax};

const BINARY: OpDef = OpDef {
    operands: &[one("first operand", TENSOR), one("second operand", TENSOR)],
    syntax: Syntax::Custom { parse, print },
    interfaces: Interfaces { infer_shape: Some(elementwise_shape), ..Interfaces::NONE },
    ..TENSOR_OP
};

const fn elementwise(scalar_op: ScalarOp) -> OpDef {
    OpDef { semantics: Semantics::Scalar(scalar_op), ..BINARY }
}

pub(crate) static ADD: OpDef = OpDef {
    name: "toy.add",
    summary: "Adds two tensors element by element. Their shapes must be equal, unless one is a scalar.",
    example: "%sum = toy.add %a, %a : tensor<2x3xf64>",
    ..elementwise(ScalarOp::AddF)
};

pub(crate) static SUB: OpDef = OpDef {
    name: "toy.sub",
    summary: "Subtracts two tensors element by element. Their shapes must be equal, unless one is a scalar.",
    example: "%difference = toy.sub %a, %a : tensor<2x3xf64>",
    ..elementwise(ScalarOp::SubF)
};

pub(crate) static MUL: OpDef = OpDef {
    name: "toy.mul",
    summary: "Multiplies two tensors element by element; it is not the matrix product. \
              Their shapes must be equal, unless one is a scalar.",
    example: "%product = toy.mul %a, %a : tensor<2x3xf64>",
    ..elementwise(ScalarOp::MulF)
};

pub(crate) static DIV: OpDef = OpDef {
    name: "toy.div",
    summary: "Divides two tensors element by element. Their shapes must be equal, unless one is a scalar.",
    example: "%quotient = toy.div %a, %a : tensor<2x3xf64>",
    ..elementwise(ScalarOp::DivF)
};

pub(crate) static NEG: OpDef = OpDef {
    name: "toy.neg",
    summary: "Flips the sign of each element.",
    example: "%minus = toy.neg %a : tensor<2x3xf64>",
    syntax: BINARY.syntax,
    interfaces: Interfaces { infer_shape: Some(|_, _, shapes| Ok(shapes[0].into())), ..Interfaces::NONE },
    semantics: Semantics::Scalar(ScalarOp::NegF),
    ..TENSOR_OP
};

pub(crate) static MATMUL: OpDef = OpDef {
    name: "toy.matmul",
    summary: "The matrix product: each element of the result combines a row of the first matrix with a column of the second.",
    example: "%product = toy.matmul %a, %b : (tensor<2x3xf64>, tensor<3x2xf64>) -> tensor<2x2xf64>",
    interfaces: Interfaces {
        infer_shape: Some(|_, _, shapes| {
            let given = || format!("but has {} and {}", format_shape(shapes[0]), format_shape(shapes[1]));
            match *shapes {
                [&[rows, inner], &[other_inner, columns]] if inner == other_inner => within_limit(&[rows, columns]),
                [[_, _], [_, _]] => Err(format!("needs as many columns on its left as rows on its right, {}", given())),
                _ => Err(format!("needs two matrices, {}", given())),
            }
        }),
        ..Interfaces::NONE
    },
    semantics: Semantics::Compute(|machine, op| {
        let (operands, shape) = inputs(machine, op)?;
        let a = &operands[0];
        let b = &operands[1];
        let inner = operands[0].shape[1];
        machine.spend((shape[0] * shape[1]).saturating_mul(inner) as u64)?;
        let term = |i, j, k| Some(float(a.get(&[i, k]))? * float(b.get(&[k, j]))?);
        Array::from_fn(&shape, |index| Ok(sum((0..inner).map(|k| term(index[0], index[1], k))))).map(Datum::from)
    }),
    ..BINARY
};

pub(crate) static SUM: OpDef = OpDef {
    name: "toy.sum",
    summary: "Adds up all elements of a tensor, in row-major order, to give a scalar.",
    example: "%total = toy.sum(%a : tensor<2x3xf64>) to tensor<f64>",
    interfaces: Interfaces { infer_shape: Some(|_, _, _| Ok(Vec::new())), ..Interfaces::NONE },
    semantics: Semantics::Compute(|machine, op| {
        let terms = inputs(machine, op)?.0.remove(0);
        machine.spend(terms.elements.len() as u64)?;
        Ok(Array::cycling(&[], &[sum(terms.elements.iter().map(|&term| float(term)))]).into())
    }),
    ..TENSOR_OP
};

fn float(scalar: Scalar) -> Option<f64> {
    if let Scalar::Float(value) = scalar { Some(value) } else { None }
}

/// From 0.0 and from left to right, as the lowered loops add.
fn sum(mut terms: impl Iterator<Item = Option<f64>>) -> Scalar {
    terms.try_fold(0.0, |sum, term| Some(sum + term?)).map_or(Scalar::Undefined, Scalar::Float)
}

fn elementwise_shape(_: &Ir, _: Op, shapes: &[&[i64]]) -> Result<Vec<i64>, String> {
    match *shapes {
        [shape, []] | [[], shape] => Ok(shape.into()),
        [left, right] if left == right => Ok(left.into()),
        _ => Err(format!(
            "needs operands of the same shape, but has {} and {}",
            format_shape(shapes[0]),
            format_shape(shapes[1])
        )),
    }
}

/// `%a, %b : type` if operands and result have one type, and else `%a, %b : (types) -> type`.
fn parse(p: &mut Parser, new: &mut NewOp) -> Parsed<()> {
    let operands = p.separated(Parser::operand)?;
    new.operands = Operand::values(&operands);
    p.attrs(new)?;
    p.expect(":")?;
    if p.at("(") {
        new.results = p.signature_of(&operands)?;
        return Ok(());
    }
    new.results.push(p.ty()?);
    operands.into_iter().try_for_each(|operand| p.check_type(operand, new.results[0]))
}

fn print(p: &mut Printer, op: Op) {
    let ir = p.ir;
    let ty = p.ir.result_type(op);
    p.text(" ").values(ir.operands(op)).attrs(op, &[]).text(" : ");
    if ir.operands(op).iter().all(|&operand| ir.ty(operand) == ty) {
        p.ty(ty)
    } else {
        p.signature(op)
    };
}
