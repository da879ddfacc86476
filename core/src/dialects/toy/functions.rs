//! Generic functions, and the casts that inlining them needs.

use super::{TENSOR_OP, TENSOR_OR_STRUCT, fits, inputs};
use crate::dialects::function::{self, verify_call, verify_return};
use crate::interpret::{Datum, Semantics};
use crate::ir::signature::{many, optional};
use crate::ir::{Folded, Interfaces, OpDef, SymbolUse, format_shape};
use crate::text::Syntax;

pub(crate) static FUNC: OpDef = OpDef {
    name: "toy.func",
    summary: "Defines a Toy function. Its tensors are unranked, so one body serves for arguments of any shape.",
    example: "toy.func private @same(%a: tensor<*xf64>) -> tensor<*xf64> {\n  toy.return %a : tensor<*xf64>\n}",
    terminators: &[&RETURN],
    ..function::FUNCTION
};

pub(crate) static RETURN: OpDef = OpDef {
    name: "toy.return",
    summary: "Ends a Toy function, and hands back its value if it has one.",
    example: "toy.return %t : tensor<2xf64>",
    operands: &[optional("value", TENSOR_OR_STRUCT)],
    parents: &["toy.func"],
    syntax: Syntax::Format("{typed 0}{attrs}"),
    verify: Some(|ir, op| verify_return(ir, op, fits)),
    ..function::RETURN
};

pub(crate) static GENERIC_CALL: OpDef = OpDef {
    name: "toy.generic_call",
    summary: "Calls a Toy function. The shape of its result is mostly unknown until the call is inlined.",
    example: "%r = toy.generic_call @g(%t) : (tensor<2xf64>) -> tensor<*xf64>",
    operands: &[many("arguments", TENSOR_OR_STRUCT)],
    results: &[optional("result", TENSOR_OR_STRUCT)],
    interfaces: Interfaces {
        symbol_use: Some(SymbolUse {
            attr: "callee",
            verify: |ir, call, callee| verify_call(ir, call, callee, &FUNC, fits),
        }),
        call_cast: Some(&CAST),
        ..Interfaces::NONE
    },
    ..function::CALL
};

pub(crate) static CAST: OpDef = OpDef {
    name: "toy.cast",
    summary: "Forgets a tensor's shape, or asserts it, and leaves its data alone. \
              Inlining adds one where an argument's type differs from the parameter's.",
    example: "%any = toy.cast %t : tensor<2xf64> to tensor<*xf64>",
    syntax: Syntax::Format(" {0}{attrs} : {type 0} to {result}"),
    interfaces: Interfaces {
        infer_shape: Some(|ir, op, shapes| match ir.shape(ir.result_type(op)) {
            Some(asserted) if asserted != shapes[0] => {
                Err(format!("cannot make shape {} of {}", format_shape(asserted), format_shape(shapes[0])))
            }
            _ => Ok(shapes[0].into()),
        }),
        ..Interfaces::NONE
    },
    fold: Some(|ir, op| (ir.operand_type(op, 0) == ir.result_type(op)).then(|| Folded::value(ir.operand(op, 0)))),
    semantics: Semantics::Compute(|machine, op| Ok(Datum::Array(inputs(machine, op)?.0.remove(0)))),
    ..TENSOR_OP
};
