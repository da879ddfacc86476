//! The ops that stand between tensors and buffers.

use crate::dialects::memref::{self, may_agree};
use crate::dialects::tensor::{self, ANY_TENSOR, RANKED, READING};
use crate::interpret::{Datum, Machine, Semantics, Storage, Trap, View};
use crate::ir::signature::{ANY_ATTR, ANY_MEMREF, Constraint, INDEX, UNIT, many, maybe, one, optional};
use crate::ir::{
    Context, DYNAMIC, Dialect, Effect, Effects, Folded, Interfaces, Ir, Layout, List, Op, OpDef, Scalar, TensorUse,
    Type, Value, format_shape,
};
use crate::text::{Operand, Parser, Syntax};

pub(crate) static DIALECT: Dialect =
    Dialect { ops: &[&ALLOC_TENSOR, &TO_TENSOR, &TO_BUFFER, &MATERIALIZE, &CLONE], types: &[] };

pub(crate) static ALLOC_TENSOR: OpDef = OpDef {
    name: "bufferization.alloc_tensor",
    summary: "A tensor that is sure to get a buffer of its own. With `copy` it holds what another does, and else nothing.",
    example: "%own = bufferization.alloc_tensor() copy(%T) : tensor<4xf64>",
    operands: &[many("dynamic sizes", INDEX), optional("copy", RANKED), optional("size hint", INDEX)],
    results: &[one("result", RANKED)],
    attrs: &[maybe("memory_space", ANY_ATTR)],
    effects: Effects::These(&[Effect::Allocate]),
    syntax: Syntax::Custom {
        parse: |p, new| {
            let sizes = p.bracketed("()", Parser::operand)?;
            let copy = if p.eat("copy") { p.bracketed("()", Parser::operand)? } else { List::new() };
            let hint = p.eat("size_hint").then(|| p.expect("=").and_then(|()| p.operand())).transpose()?;
            p.format(new, "{attrs} : {result}")?;
            new.segments.clear();
            [&sizes[..], &copy, hint.as_slice()].iter().for_each(|slot| new.push_segment(&Operand::values(slot)));
            Ok(())
        },
        print: |p, op| {
            p.format(op, "({0})", &[]);
            for (slot, format) in [(1, " copy({1})"), (2, " size_hint={2}")] {
                if !p.ir.segment(op, slot).is_empty() {
                    p.format(op, format, &[]);
                }
            }
            p.format(op, "{attrs} : {result}", &[]);
        },
    },
    verify: Some(|ir, op| match copied(ir, op) {
        None => tensor::verify_sizes(ir, op),
        Some(_) if !ir.segment(op, 0).is_empty() => Err("has the sizes of what it copies, so it takes none".into()),
        Some(source) if ir.ty(source) != ir.result_type(op) => Err("needs to have the type of what it copies".into()),
        Some(_) => Ok(()),
    }),
    patterns: &[&tensor::FIX_SIZES],
    semantics: Semantics::Compute(|machine, op| match copied(machine.ir, op) {
        Some(source) => machine.array(source).map(Datum::Array),
        None => tensor::filled(machine, op, Scalar::Undefined).map(Datum::from),
    }),
    interfaces: READING,
    ..OpDef::DEFAULT
};

pub(crate) static TO_TENSOR: OpDef = OpDef {
    name: "bufferization.to_tensor",
    summary: "What a buffer holds now, as a tensor. `restrict` promises that nothing else changes the buffer while the tensor is needed, and `writable` lets ops on the tensor do so.",
    example: "%held = bufferization.to_tensor %m restrict : memref<2xf64> to tensor<2xf64>",
    operands: &[one("buffer", ANY_MEMREF)],
    results: &[one("result", ANY_TENSOR)],
    attrs: &[maybe("restrict", UNIT), maybe("writable", UNIT)],
    effects: Effects::These(&[Effect::Read(0)]),
    syntax: Syntax::Format(" {0}{unit restrict}{unit writable}{attrs} : {type 0} to {result}"),
    verify: Some(|ir, op| verify_alike(ir, ir.operand_type(op, 0), ir.result_type(op))),
    fold: Some(|ir, op| {
        // With nothing in between, the buffer still holds the tensor.
        let bridge = ir.defining_op(ir.operand(op, 0), &TO_BUFFER).filter(|&bridge| ir.next_op(bridge) == Some(op))?;
        (ir.operand_type(bridge, 0) == ir.result_type(op)).then(|| Folded::value(ir.operand(bridge, 0)))
    }),
    semantics: Semantics::Compute(|machine, op| {
        machine.load_all(&*machine.view(machine.ir.operand(op, 0))?).map(Datum::from)
    }),
    interfaces: READING,
    ..OpDef::DEFAULT
};

pub(crate) static TO_BUFFER: OpDef = OpDef {
    name: "bufferization.to_buffer",
    summary: "The buffer that a tensor will get. Bufferization leaves one wherever it meets a tensor that is not its own to convert.",
    example: "%buffer = bufferization.to_buffer %T read_only : tensor<4xf64> to memref<4xf64>",
    operands: &[one("tensor", ANY_TENSOR)],
    results: &[one("result", ANY_MEMREF)],
    attrs: &[maybe("read_only", UNIT)],
    // Until then, each makes a buffer of its own.
    effects: Effects::These(&[Effect::Allocate]),
    syntax: Syntax::Format(" {0}{unit read_only}{attrs} : {type 0} to {result}"),
    verify: Some(|ir, op| verify_alike(ir, ir.operand_type(op, 0), ir.result_type(op))),
    semantics: Semantics::Compute(|machine, op| {
        let tensor = machine.array(machine.ir.operand(op, 0))?;
        let view = allocate_result(machine, op, &tensor.shape)?;
        machine.store_all(&view, &tensor).map(|()| view.into())
    }),
    interfaces: Interfaces {
        bufferizable: Some(
            |ir, op, _| if ir.attr(op, "read_only").is_some() { TensorUse::Read } else { TensorUse::Update },
        ),
        ..Interfaces::NONE
    },
    ..OpDef::DEFAULT
};

pub(crate) static MATERIALIZE: OpDef = OpDef {
    name: "bufferization.materialize_in_destination",
    summary: "Has a tensor end up in a given buffer, or in the buffer of a given tensor.",
    example: "bufferization.materialize_in_destination %T in writable %row : (tensor<4xf64>, memref<4xf64>) -> ()",
    operands: &[
        one("source", ANY_TENSOR),
        one("destination", Constraint::new("a tensor or a memref", |cx, ty| cx.is_tensor(ty) || cx.is_any_memref(ty))),
    ],
    results: &[optional("result", ANY_TENSOR)],
    attrs: &[maybe("restrict", UNIT), maybe("writable", UNIT)],
    effects: Effects::These(&[Effect::Write(1)]),
    syntax: Syntax::Format(" {0} in{unit restrict}{unit writable} {1}{attrs} : {signature}"),
    verify: Some(verify_materialization),
    semantics: Semantics::Execute(|machine, op| {
        let ir = machine.ir;
        let source = machine.array(ir.operand(op, 0))?;
        let Some(result) = ir.tied_result(op, 1) else {
            return machine.store_all(&*machine.view(ir.operand(op, 1))?, &source);
        };
        let shape = machine.sizes(ir.operand(op, 1))?;
        if shape[..] != source.shape {
            return Err(format!("the shapes {} and {} differ", format_shape(&source.shape), format_shape(&shape)));
        }
        machine.set(result, Datum::Array(source));
        Ok(())
    }),
    interfaces: Interfaces {
        destinations: Some(1),
        bufferizable: Some(|_, _, operand| if operand == 1 { TensorUse::Overwrite } else { TensorUse::Read }),
        ..Interfaces::NONE
    },
    ..OpDef::DEFAULT
};

pub(crate) static CLONE: OpDef = OpDef {
    name: "bufferization.clone",
    summary: "A new buffer on the heap, which holds what another does.",
    example: "%twin = bufferization.clone %m : memref<2xf64> to memref<2xf64>",
    operands: &[one("source", ANY_MEMREF)],
    results: &[one("result", ANY_MEMREF)],
    effects: Effects::These(&[Effect::Read(0), Effect::Allocate]),
    syntax: Syntax::Format(" {0}{attrs} : {type 0} to {result}"),
    verify: Some(|ir, op| match ir.types(&[ir.operand(op, 0), ir.result(op)])[..] {
        [from, to] if from == to || memref::may_cast(ir, from, to) => Ok(()),
        _ => Err("between types that no `memref.cast` could join is unsupported".into()),
    }),
    semantics: Semantics::Compute(|machine, op| {
        let source = machine.view(machine.ir.operand(op, 0))?;
        let view = allocate_result(machine, op, &source.shape)?;
        memref::copy_view(machine, &source, &view).map(|()| view.into())
    }),
    ..OpDef::DEFAULT
};

/// The tensor that an `alloc_tensor` copies.
pub(crate) fn copied(ir: &Ir, op: Op) -> Option<Value> {
    ir.segment(op, 1).first().copied()
}

fn verify_alike(cx: &Context, a: Type, b: Type) -> Result<(), String> {
    match cx.shape(a) == cx.shape(b) && cx.element(a) == cx.element(b) {
        true => Ok(()),
        false => Err(format!(
            "needs one shape and one element type, but has `{}` and `{}`",
            cx.format_type(a),
            cx.format_type(b)
        )),
    }
}

fn verify_materialization(ir: &Ir, op: Op) -> Result<(), String> {
    tensor::verify_tied_results(ir, op)?;
    let [source, destination] = [0, 1].map(|operand| ir.operand_type(op, operand));
    let is_buffer = ir.is_any_memref(destination);
    if ir.attr(op, "writable").is_some() != is_buffer || ir.attr(op, "restrict").is_some() && !is_buffer {
        return Err("needs `writable` for a buffer, and takes neither that nor `restrict` for a tensor".into());
    }
    match (ir.shape(source), ir.shape(destination)) {
        (Some(from), Some(to)) if may_agree(from, to) && ir.element(source) == ir.element(destination) => Ok(()),
        _ => verify_alike(ir, source, destination),
    }
}

/// A buffer that suits the type of the op's result. Where that leaves a stride open, it leaves no gap.
fn allocate_result(machine: &mut Machine, op: Op, shape: &[i64]) -> Result<View, Trap> {
    let ir = machine.ir;
    let ty = ir.result_type(op);
    if ir.shape(ty).is_some_and(|claimed| !may_agree(shape, claimed)) {
        return Err(format!("a buffer of shape {} cannot be a `{}`", format_shape(shape), ir.format_type(ty)));
    }
    let mut layout = if ir.has_identity_layout(ty) { Layout::row_major(shape) } else { ir.layout(ty) };
    let reach = |size: i64, stride: i64| (size - 1).max(0).saturating_mul(stride);
    let mut span = 1_i64;
    let mut before_start = 0_i64;
    for (stride, &size) in layout.strides.iter_mut().zip(shape).rev() {
        if *stride == DYNAMIC {
            *stride = span;
        }
        span = span.saturating_add(reach(size, stride.saturating_abs()));
        before_start = before_start.saturating_sub(reach(size, *stride).min(0));
    }
    if layout.offset == DYNAMIC {
        layout.offset = before_start;
    }
    machine.allocate_strided(shape.into(), layout, ir.shape(ir.element(ty)), Storage::Heap)
}
