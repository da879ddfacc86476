//! Making tensors, rearranging them and printing them.

use super::{RANKED_TENSOR, TENSOR_OP, inputs, is_toy_tensor, within_limit};
use crate::diagnostic::counted;
use crate::interpret::{Array, Datum, Machine, Semantics, Trap, next_index};
use crate::ir::print::c_fixed;
use crate::ir::signature::{Constraint, one, required};
use crate::ir::{
    Context, Effect, Effects, Interfaces, Ir, List, Op, OpDef, Scalar, Traits, Type, element_count, format_shape,
};
use crate::text::Syntax;

pub(crate) static CONSTANT: OpDef = OpDef {
    name: "toy.constant",
    summary: "A tensor whose elements are written in the program.",
    example: "%row = toy.constant dense<[1.0, 2.0]> : tensor<2xf64>",
    operands: &[],
    attrs: &[required(
        "value",
        Constraint::new("a `dense<…>` tensor of f64", |cx, attr| {
            cx.attr_type(attr).is_some_and(|ty| is_toy_tensor(cx, ty))
        }),
    )],
    traits: Traits::CONSTANT,
    syntax: Syntax::Custom {
        parse: |p, new| {
            p.attrs(new)?;
            let value = p.dense(None)?;
            new.attrs.push(("value", value));
            let result = if p.eat("to") { Some(p.ty()?) } else { p.cx.attr_type(value) };
            new.results.extend(result);
            Ok(())
        },
        print: |p, op| {
            p.format(op, "{attrs} {attr value}", &[]);
            // Folding a struct's member leaves a constant of unranked type.
            if p.ir.result_type(op) != value_type(p.ir, op) {
                p.format(op, " to {result}", &[]);
            }
        },
    },
    interfaces: Interfaces {
        infer_shape: Some(|ir, op, _| Ok(ir.shape(value_type(ir, op)).unwrap_or_default().into())),
        ..Interfaces::NONE
    },
    semantics: Semantics::Constant,
    ..TENSOR_OP
};

fn value_type(ir: &Ir, constant: Op) -> Type {
    ir.required(constant, "value", Context::attr_type)
}

fn declared_shape(ir: &Ir, op: Op) -> Result<Vec<i64>, String> {
    within_limit(ir.shape(ir.result_type(op)).unwrap_or_default())
}

pub(crate) static RANGE: OpDef = OpDef {
    name: "toy.range",
    summary: "A tensor that holds 0, 1, 2 and so on, row by row.",
    example: "%counting = toy.range : tensor<2x3xf64>",
    operands: &[],
    results: &[one("result", RANKED_TENSOR)],
    syntax: Syntax::Format("{attrs} : {result}"),
    interfaces: Interfaces { infer_shape: Some(|ir, op, _| declared_shape(ir, op)), ..Interfaces::NONE },
    semantics: Semantics::Compute(|machine, op| {
        let (_, shape) = inputs(machine, op)?;
        let elements = (0..element_count(&shape).unwrap_or(0)).map(|position| Scalar::Float(position as f64)).collect();
        Ok(Array { shape, elements }.into())
    }),
    ..TENSOR_OP
};

pub(crate) static TRANSPOSE: OpDef = OpDef {
    name: "toy.transpose",
    summary: "Reverses the order of a tensor's dimensions, so that the rows of a matrix become its columns.",
    example: "%flipped = toy.transpose(%a : tensor<2x3xf64>) to tensor<3x2xf64>",
    interfaces: Interfaces {
        infer_shape: Some(|_, _, shapes| Ok(shapes[0].iter().rev().copied().collect())),
        ..Interfaces::NONE
    },
    semantics: Semantics::Compute(|machine, op| {
        let (operands, shape) = inputs(machine, op)?;
        Array::from_fn(&shape, |index| Ok(operands[0].get(&index.iter().rev().copied().collect::<List<_>>())))
            .map(Datum::from)
    }),
    ..TENSOR_OP
};

pub(crate) static RESHAPE: OpDef = OpDef {
    name: "toy.reshape",
    summary: "Gives a tensor another shape, and keeps its elements in row-major order. A single element fills any shape.",
    example: "%flat = toy.reshape(%a : tensor<2x3xf64>) to tensor<6xf64>",
    results: &[one("result", RANKED_TENSOR)],
    interfaces: Interfaces {
        infer_shape: Some(|ir, op, shapes| {
            let shape = declared_shape(ir, op)?;
            match [&shape, shapes[0]].map(|shape| element_count(shape).unwrap_or(i64::MAX)) {
                [wanted, given] if given == wanted || given == 1 => Ok(shape),
                [wanted, given] => {
                    let to = format_shape(&shape);
                    Err(format!("needs {} for shape {to}, but is given {given}", counted(wanted as usize, "element")))
                }
            }
        }),
        ..Interfaces::NONE
    },
    semantics: Semantics::Compute(|machine, op| {
        let (operands, shape) = inputs(machine, op)?;
        Ok(Array::cycling(&shape, &operands[0].elements).into())
    }),
    ..TENSOR_OP
};

pub(crate) static PRINT: OpDef = OpDef {
    name: "toy.print",
    summary: "Prints a tensor, or after lowering the buffer that holds it, one row a line.",
    example: "toy.print %t : tensor<2xf64>",
    operands: &[one(
        "operand",
        Constraint::new("a tensor or memref of f64", |cx, ty| {
            is_toy_tensor(cx, ty) || cx.is_memref(ty) && cx.element(ty) == cx.f64_type()
        }),
    )],
    effects: Effects::These(&[Effect::Read(0), Effect::Print]),
    syntax: Syntax::Format(" {0}{attrs} : {type 0}"),
    semantics: Semantics::Execute(print),
    interfaces: crate::dialects::tensor::READING,
    ..OpDef::DEFAULT
};

/// As nested loops would: a newline follows each iteration of every loop but the innermost.
fn print(machine: &mut Machine, op: Op) -> Result<(), Trap> {
    let array = machine.array(machine.ir.operand(op, 0))?;
    machine.spend(array.elements.len() as u64)?;
    let mut index = vec![0; array.shape.len()];
    for &element in &array.elements {
        let Scalar::Float(value) = element else {
            return Err(format!("this prints the uninitialized element {index:?}"));
        };
        next_index(&mut index, &array.shape);
        let finished_rows = index.iter().skip(1).rev().take_while(|&&i| i == 0).count();
        machine.print(&format!("{} {}", c_fixed(value), "\n".repeat(finished_rows)))?;
    }
    Ok(())
}
