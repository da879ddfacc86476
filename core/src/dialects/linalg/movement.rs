//! The named ops that compute nothing, and only put elements in their places.

use super::named::{CAST, NAMED, verify};
use super::{looping, patterns};
use crate::ir::affine::AffineMap;
use crate::ir::signature::{INTEGERS, SUBSCRIPTED, one, required};
use crate::ir::{Ir, Op, OpDef, Structure, Value};
use crate::sort::SharedSort;
use crate::text::Syntax;

pub(crate) static FILL: OpDef = OpDef {
    name: "linalg.fill",
    summary: "Writes one value into every element of its output.",
    example: "linalg.fill ins(%x : f64) outs(%m : memref<2xf64>)",
    verify: Some(|ir, op| match ir.types(ir.operands(op))[..] {
        [value, output] if value != ir.element(output) => Err("needs a value of its output's element type".into()),
        _ => verify(ir, op, 1),
    }),
    interfaces: looping(|ir, op| over_output(ir, op, |rank| AffineMap::picking(rank, []))),
    ..NAMED
};

pub(crate) static COPY: OpDef = OpDef {
    name: "linalg.copy",
    summary: "Copies its input into an output of the same shape, element by element.",
    example: "linalg.copy ins(%A : memref<4x4xf32>) outs(%C : memref<4x4xf32>)",
    attrs: &[CAST],
    verify: Some(|ir, op| verify(ir, op, 1)),
    patterns: &[&patterns::BYPASS_CAST, &patterns::ERASE_IDENTITY],
    interfaces: looping(|ir, op| over_output(ir, op, AffineMap::identity)),
    ..NAMED
};

/// Its one attribute lists dimensions, and its shapes must agree exactly, so no cast is bypassed.
const REARRANGING: OpDef = OpDef {
    operands: &[one("input", SUBSCRIPTED), one("output", SUBSCRIPTED)],
    syntax: Syntax::Custom {
        parse: |p, new| {
            super::named::parse_arranged(p, new)?;
            super::named::imply_block(p, new)
        },
        print: super::named::print_arranged,
    },
    patterns: &[&patterns::ERASE_IDENTITY],
    ..NAMED
};

pub(crate) static TRANSPOSE: OpDef = OpDef {
    name: "linalg.transpose",
    summary: "Copies its input with its dimensions reordered: dimension `d` of the output is dimension `permutation[d]` of the input.",
    example: "linalg.transpose ins(%A : memref<4x4xf32>) outs(%C : memref<4x4xf32>) permutation = [1, 0]",
    attrs: &[required("permutation", INTEGERS)],
    name_hint: Some(|ir, _, value| ir.producer(value).map(|_| "transposed".into())),
    verify: Some(verify_transpose),
    interfaces: looping(|ir, op| {
        let permutation = ir.integers(op, "permutation");
        let place_of = |dim| permutation.iter().position(|&source| source == dim as i64);
        over_output(ir, op, |rank| AffineMap::picking(rank, (0..rank).filter_map(place_of)))
    }),
    ..REARRANGING
};

pub(super) static BROADCAST: OpDef = OpDef {
    name: "linalg.broadcast",
    summary: "Repeats its input along the `dimensions` that only its output has.",
    example: "linalg.broadcast ins(%X : memref<4xf32>) outs(%C : memref<4x4xf32>) dimensions = [0]",
    attrs: &[required("dimensions", INTEGERS)],
    name_hint: Some(|ir, _, value| ir.producer(value).map(|_| "broadcasted".into())),
    verify: Some(|ir, op| {
        verify_dimensions(ir, op, ir.operand(op, 1))?;
        verify_exactly(ir, op)
    }),
    interfaces: looping(|ir, op| over_output(ir, op, |rank| without_dimensions(ir, op, rank))),
    ..REARRANGING
};

/// The loops are the dimensions of the output.
pub(super) fn over_output(ir: &Ir, op: Op, input_map: impl Fn(usize) -> AffineMap) -> Structure {
    let rank = ir.outputs(op).first().map_or(0, |&output| ir.rank(ir.ty(output)));
    let maps = ir.inputs(op).iter().map(|_| input_map(rank)).chain([AffineMap::identity(rank)]).collect();
    Structure { maps, is_reduction: vec![false; rank] }
}

/// The map that leaves out the op's `dimensions`.
pub(super) fn without_dimensions(ir: &Ir, op: Op, rank: usize) -> AffineMap {
    AffineMap::picking(rank, (0..rank).filter(|&dim| !ir.integers(op, "dimensions").contains(&(dim as i64))))
}

pub(super) fn verify_dimensions(ir: &Ir, op: Op, larger: Value) -> Result<(), String> {
    let rank = ir.rank(ir.ty(larger));
    match without_dimensions(ir, op, rank).results.len() + ir.integers(op, "dimensions").len() == rank {
        true => Ok(()),
        false => {
            Err(format!("needs its `dimensions` to be some of those of `{}`, each once", ir.format_type(ir.ty(larger))))
        }
    }
}

fn verify_transpose(ir: &Ir, op: Op) -> Result<(), String> {
    let mut sorted = ir.integers(op, "permutation").to_vec();
    sorted.shared_sort();
    if !sorted.iter().copied().eq(0..ir.rank(ir.operand_type(op, 1)) as i64) {
        return Err("needs a `permutation` that names each dimension once".into());
    }
    if sorted.is_empty() && ir.is_memref(ir.operand_type(op, 1)) {
        return Err("needs a buffer with at least one dimension".into());
    }
    verify_exactly(ir, op)
}

fn verify_exactly(ir: &Ir, op: Op) -> Result<(), String> {
    if ir.element(ir.operand_type(op, 0)) != ir.element(ir.operand_type(op, 1)) {
        return Err("needs its input and output to have one element type".into());
    }
    verify(ir, op, 1).and_then(|()| super::verify::verify_same_sizes(ir, op))
}
