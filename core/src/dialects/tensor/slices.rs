//! Taking a part out of a tensor, and putting one in.

use super::slice_patterns::{
    CONSTANT_SLICE, OVERWRITTEN_SLICE, SHARPEN_SLICE, SLICE_JUST_INSERTED, SLICE_PUT_BACK, WHOLE_SLICE,
};
use super::{INSERTING, RANKED, VIEWING, shape_of, verify_tied_results};
use crate::dialects::{mixed, window};
use crate::interpret::{Array, Datum, Machine, Semantics, Trap, for_each_index};
use crate::ir::signature::{INDEX, many, one};
use crate::ir::{Interfaces, Ir, List, Op, OpDef, Slice, TensorUse, Value, ViewLike, Window, format_shape};
use crate::rewrite::Rewriter;
use crate::text::Syntax;

pub(crate) static EXTRACT_SLICE: OpDef = OpDef {
    name: "tensor.extract_slice",
    summary: "A part of a tensor, given by an offset, a size and a stride in each dimension. It is a value of its own, though bufferization mostly makes it a subview.",
    example: "%part = tensor.extract_slice %T[%i] [2] [1] : tensor<4xf64> to tensor<2xf64>",
    operands: &[one("source", RANKED), many("offsets", INDEX), many("sizes", INDEX), many("strides", INDEX)],
    results: &[one("result", RANKED)],
    attrs: window::ATTRS,
    syntax: Syntax::Format(
        " {0}[{list static_offsets 1}] [{list static_sizes 2}] [{list static_strides 3}]{attrs} : {type 0} to {result}",
    ),
    name_hint: Some(|_, _, _| Some("extracted_slice".into())),
    verify: Some(verify),
    patterns: &[&WHOLE_SLICE, &CONSTANT_SLICE, &SLICE_JUST_INSERTED, &SHARPEN_SLICE],
    semantics: Semantics::Compute(extract),
    interfaces: Interfaces { view_like: Some(ViewLike::Slice(slice_of)), ..VIEWING },
    ..OpDef::DEFAULT
};

const INSERTION: OpDef = OpDef {
    operands: &[
        one("source", RANKED),
        one("destination", RANKED),
        many("offsets", INDEX),
        many("sizes", INDEX),
        many("strides", INDEX),
    ],
    attrs: window::ATTRS,
    interfaces: INSERTING,
    ..OpDef::DEFAULT
};
const INSERTION_FORMAT: &str = " {0} into {1}[{list static_offsets 2}] [{list static_sizes 3}] [{list static_strides 4}]{attrs} : {type 0} into {type 1}";

pub(crate) static INSERT_SLICE: OpDef = OpDef {
    name: "tensor.insert_slice",
    summary: "A tensor like its destination, with one part replaced by the source. The destination itself stays as it was.",
    example: "%changed = tensor.insert_slice %half into %T[%j] [2] [1] : tensor<2xf64> into tensor<4xf64>",
    results: &[one("result", RANKED)],
    syntax: Syntax::Inferred(INSERTION_FORMAT, |_, operands| operands[1]),
    name_hint: Some(|_, _, _| Some("inserted_slice".into())),
    verify: Some(|ir, op| verify_tied_results(ir, op).and_then(|()| verify(ir, op))),
    patterns: &[&WHOLE_SLICE, &SLICE_PUT_BACK, &OVERWRITTEN_SLICE, &SHARPEN_SLICE],
    semantics: Semantics::Compute(|machine, op| {
        let source = machine.array(machine.ir.operand(op, 0))?;
        let mut whole = machine.take_tensor(machine.ir.operand(op, 1))?;
        insert(machine, op, &source, &mut whole).map(|()| whole.into())
    }),
    interfaces: Interfaces {
        bufferizable: Some(|ir, op, operand| match operand {
            1 if Window::of(ir, op).is_whole(shape_of(ir, ir.result(op))) => TensorUse::Overwrite,
            1 => TensorUse::Update,
            _ => TensorUse::Read,
        }),
        ..INSERTING
    },
    ..INSERTION
};

pub(crate) static PARALLEL_INSERT_SLICE: OpDef = OpDef {
    name: "tensor.parallel_insert_slice",
    summary: "Says which part of a shared output one iteration of an `scf.forall` has computed.",
    example: "tensor.parallel_insert_slice %half into %shared[%k] [2] [1] : tensor<2xf64> into tensor<4xf64>",
    parents: &["scf.forall.in_parallel"],
    syntax: Syntax::Format(INSERTION_FORMAT),
    verify: Some(verify),
    patterns: &[&SHARPEN_SLICE],
    ..INSERTION
};

/// A slice of its source's rank.
pub(crate) fn extract_slice(rw: &mut Rewriter, source: Value, window: &Window) -> Value {
    let ty = rw.tensor_like(rw.ty(source), &mixed::numbers(&window.sizes));
    rw.value(window.describe(rw, &EXTRACT_SLICE, &[source]).result(ty))
}

pub(crate) fn insert_slice(rw: &mut Rewriter, part: Value, whole: Value, window: &Window) -> Value {
    rw.value(window.describe(rw, &INSERT_SLICE, &[part, whole]).result(rw.ty(whole)))
}

pub(crate) fn is_insertion(ir: &Ir, op: Op) -> bool {
    ir.is(op, &INSERT_SLICE) || ir.is(op, &PARALLEL_INSERT_SLICE)
}

/// The slice, and the tensor that it is a part of.
pub(super) fn part_and_whole(ir: &Ir, op: Op) -> [Value; 2] {
    if is_insertion(ir, op) { [ir.operand(op, 0), ir.operand(op, 1)] } else { [ir.result(op), ir.operand(op, 0)] }
}

/// Of any of the three ops.
pub(crate) fn slice_of(ir: &Ir, op: Op) -> Slice {
    let window = Window::of(ir, op);
    Slice { kept_dims: kept_dims(ir, op, &window).unwrap_or_default(), window }
}

/// For each dimension of the slice, that of the whole. Dimensions of size 1 may be left out.
fn kept_dims(ir: &Ir, op: Op, window: &Window) -> Option<List<usize>> {
    let mut wanted = shape_of(ir, part_and_whole(ir, op)[0]).iter().peekable();
    let mut kept = List::new();
    for (dim, size) in mixed::numbers(&window.sizes).into_iter().enumerate() {
        match wanted.next_if_eq(&&size) {
            Some(_) => kept.push(dim),
            None if size == 1 => {}
            None => return None,
        }
    }
    wanted.peek().is_none().then_some(kept)
}

fn verify(ir: &Ir, op: Op) -> Result<(), String> {
    let [part, whole] = part_and_whole(ir, op).map(|tensor| ir.ty(tensor));
    let window = window::verify(ir, op, whole)?;
    if kept_dims(ir, op, &window).is_none() || ir.element(part) != ir.element(whole) {
        let wanted = ir.format_type(ir.tensor_like(whole, &mixed::numbers(&window.sizes)));
        return Err(format!("needs its slice to be `{wanted}`, less any dimensions of size 1"));
    }
    Ok(())
}

/// The shape of the slice, and where each of its elements lies in the whole.
fn locate(machine: &mut Machine, op: Op, whole: &Array) -> Result<(Vec<i64>, Vec<usize>), Trap> {
    let [offsets, sizes, strides] = window::evaluate(machine, op, &whole.shape, "slice")?;
    let mut positions = Vec::with_capacity(machine.reserve(&sizes)?);
    for_each_index::<Trap>(&sizes, |index| {
        let at: List<_> = (0..index.len()).map(|dim| offsets[dim] + index[dim] * strides[dim]).collect();
        positions.push(whole.position(&at));
        Ok(())
    })?;
    Ok((slice_of(machine.ir, op).kept_dims.iter().map(|&dim| sizes[dim]).collect(), positions))
}

fn extract(machine: &mut Machine, op: Op) -> Result<Datum, Trap> {
    let whole = machine.array(machine.ir.operand(op, 0))?;
    let (shape, positions) = locate(machine, op, &whole)?;
    Ok(Array { shape, elements: positions.into_iter().map(|position| whole.elements[position]).collect() }.into())
}

/// Carries out an insertion of either kind.
pub(crate) fn insert(machine: &mut Machine, op: Op, part: &Array, whole: &mut Array) -> Result<(), Trap> {
    let (shape, positions) = locate(machine, op, whole)?;
    if shape != part.shape {
        return Err(format!("the shapes {} and {} differ", format_shape(&part.shape), format_shape(&shape)));
    }
    positions.into_iter().zip(&part.elements).for_each(|(position, &element)| whole.elements[position] = element);
    Ok(())
}
