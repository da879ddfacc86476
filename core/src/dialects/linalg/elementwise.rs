//! The named ops that apply one function to the elements at each index.

use super::looping;
use super::movement::over_output;
use super::named::{NAMED, verify};
use super::payload::Function;
use crate::dialects::iterators::{MAPS, read_maps};
use crate::ir::affine::AffineMap;
use crate::ir::signature::{Constraint, maybe, required};
use crate::ir::{Attr, Context, Ir, Op, OpDef, OpInfo, Structure};

const KIND: &str = "linalg.elementwise_kind";

const BY_NAME: OpDef = OpDef {
    verify: Some(verify_function),
    interfaces: looping(|ir, op| over_output(ir, op, AffineMap::identity)),
    ..NAMED
};

pub(super) static ELEMENTWISE: OpDef = OpDef {
    name: "linalg.elementwise",
    summary: "Applies the function that its `kind` names to each element. Its maps may transpose or broadcast the inputs.",
    example: "%each = linalg.elementwise kind=#linalg.elementwise_kind<exp> ins(%T : tensor<4xf64>)\n    outs(%T : tensor<4xf64>) -> tensor<4xf64>",
    attrs: &[
        required(
            "kind",
            Constraint::new("a `#linalg.elementwise_kind<…>` such as `add`", |cx, attr| {
                cx.as_keyword(attr, KIND).and_then(Function::named).is_some()
            }),
        ),
        maybe("indexing_maps", MAPS),
    ],
    interfaces: looping(|ir, op| {
        let usual = over_output(ir, op, AffineMap::identity);
        Structure {
            maps: ir.attr(op, "indexing_maps").and_then(|maps| read_maps(ir, maps)).unwrap_or(usual.maps),
            ..usual
        }
    }),
    ..BY_NAME
};

pub(super) static ADD: OpDef = OpDef {
    name: "linalg.add",
    summary: "Adds its inputs, element by element.",
    example: "%each = linalg.add ins(%T, %T : tensor<4xf64>, tensor<4xf64>) outs(%T : tensor<4xf64>) -> tensor<4xf64>",
    ..BY_NAME
};

pub(super) static SUB: OpDef = OpDef {
    name: "linalg.sub",
    summary: "Subtracts its second input from its first, element by element.",
    example: "%each = linalg.sub ins(%T, %T : tensor<4xf64>, tensor<4xf64>) outs(%T : tensor<4xf64>) -> tensor<4xf64>",
    ..BY_NAME
};

pub(super) static MUL: OpDef = OpDef {
    name: "linalg.mul",
    summary: "Multiplies its inputs, element by element.",
    example: "%each = linalg.mul ins(%T, %T : tensor<4xf64>, tensor<4xf64>) outs(%T : tensor<4xf64>) -> tensor<4xf64>",
    ..BY_NAME
};

pub(super) static DIV: OpDef = OpDef {
    name: "linalg.div",
    summary: "Divides its first input by its second, element by element. Integers count as signed.",
    example: "%each = linalg.div ins(%T, %T : tensor<4xf64>, tensor<4xf64>) outs(%T : tensor<4xf64>) -> tensor<4xf64>",
    ..BY_NAME
};

pub(super) static MAX: OpDef = OpDef {
    name: "linalg.max",
    summary: "The larger of its inputs at each index.",
    example: "%each = linalg.max ins(%T, %T : tensor<4xf64>, tensor<4xf64>) outs(%T : tensor<4xf64>) -> tensor<4xf64>",
    ..BY_NAME
};

pub(super) static MIN: OpDef = OpDef {
    name: "linalg.min",
    summary: "The smaller of its inputs at each index.",
    example: "%each = linalg.min ins(%T, %T : tensor<4xf64>, tensor<4xf64>) outs(%T : tensor<4xf64>) -> tensor<4xf64>",
    ..BY_NAME
};

pub(super) static EXP: OpDef = OpDef {
    name: "linalg.exp",
    summary: "`e` to the power of each element.",
    example: "%each = linalg.exp ins(%T : tensor<4xf64>) outs(%T : tensor<4xf64>) -> tensor<4xf64>",
    ..BY_NAME
};

pub(super) static LOG: OpDef = OpDef {
    name: "linalg.log",
    summary: "The natural logarithm of each element.",
    example: "%each = linalg.log ins(%T : tensor<4xf64>) outs(%T : tensor<4xf64>) -> tensor<4xf64>",
    ..BY_NAME
};

pub(super) static SQRT: OpDef = OpDef {
    name: "linalg.sqrt",
    summary: "The square root of each element.",
    example: "%each = linalg.sqrt ins(%T : tensor<4xf64>) outs(%T : tensor<4xf64>) -> tensor<4xf64>",
    ..BY_NAME
};

pub(super) static TANH: OpDef = OpDef {
    name: "linalg.tanh",
    summary: "The hyperbolic tangent of each element.",
    example: "%each = linalg.tanh ins(%T : tensor<4xf64>) outs(%T : tensor<4xf64>) -> tensor<4xf64>",
    ..BY_NAME
};

pub(super) static NEGF: OpDef = OpDef {
    name: "linalg.negf",
    summary: "Each float with the other sign.",
    example: "%each = linalg.negf ins(%T : tensor<4xf64>) outs(%T : tensor<4xf64>) -> tensor<4xf64>",
    ..BY_NAME
};

pub(super) static ABS: OpDef = OpDef {
    name: "linalg.abs",
    summary: "Each float without its sign.",
    example: "%each = linalg.abs ins(%T : tensor<4xf64>) outs(%T : tensor<4xf64>) -> tensor<4xf64>",
    ..BY_NAME
};

/// What an op of this file applies, given its `kind` if it has one.
pub(super) fn function_of(cx: &Context, def: &OpInfo, kind: Option<Attr>) -> Option<&'static Function> {
    match def.name.strip_prefix("linalg.")? {
        "elementwise" => Function::named(cx.as_keyword(kind?, KIND)?),
        "max" => Function::named("max_signed"),
        "min" => Function::named("min_signed"),
        name => Function::named(name),
    }
}

fn verify_function(ir: &Ir, op: Op) -> Result<(), String> {
    verify(ir, op, function_of(ir, ir.info(op), ir.attr(op, "kind")).map_or(1, |function| function.arity))
}
