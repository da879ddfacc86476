//! Asking a buffer for its sizes, and changing how much its type says about them.

use super::{EXPAND_SHAPE, REINTERPRET_CAST};
use crate::dialects::{arith, reshape};
use crate::interpret::{Datum, Machine, Semantics, Trap};
use crate::ir::signature::{ANY_MEMREF, INDEX, one};
use crate::ir::{
    Context, DYNAMIC, Folded, Interfaces, Ir, Layout, List, Mixed, NewOp, Op, OpDef, Traits, Type, Value, ViewLike,
    Window, format_shape,
};
use crate::rewrite::{Match, Pattern, Rewriter};
use crate::text::Syntax;

pub(crate) static DIM: OpDef = OpDef {
    name: "memref.dim",
    summary: "The size of one dimension of a buffer. It is how a program learns what a `?` stands for.",
    example: "%size = memref.dim %m, %i : memref<2xf64>",
    operands: &[one("buffer", ANY_MEMREF), one("dimension", INDEX)],
    results: &[one("result", INDEX)],
    syntax: Syntax::Inferred("{attrs} {0}, {1} : {type 0}", |cx, _| cx.index_type()),
    name_hint: Some(|_, _, _| Some("dim".into())),
    verify: Some(|ir, op| match ir.shape(ir.operand_type(op, 0)) {
        Some([]) => Err("needs a buffer with at least one dimension".into()),
        _ => Ok(()),
    }),
    fold: Some(|ir, op| {
        Some(match queried_size(ir, op)? {
            Mixed::Static(size) => Folded::Constant(&arith::CONSTANT, ir.index_attr(size)),
            Mixed::Dynamic(size) => Folded::value(size),
        })
    }),
    patterns: &[&BYPASS_CAST],
    interfaces: Interfaces {
        speculatable: Some(|ir, op| {
            let dims = 0..ir.rank(ir.operand_type(op, 0)) as i64;
            ir.constant_int(ir.operand(op, 1)).is_some_and(|dim| dims.contains(&dim))
        }),
        ..Interfaces::NONE
    },
    semantics: Semantics::Compute(|machine, op| {
        let view = machine.view(machine.ir.operand(op, 0))?;
        let dim = machine.int(machine.ir.operand(op, 1))?;
        let size = usize::try_from(dim).ok().and_then(|dim| view.shape.get(dim));
        let missing = || format!("dimension {dim} is out of bounds for a memref of rank {}", view.shape.len());
        size.map(|&size| size.into()).ok_or_else(missing)
    }),
    ..OpDef::DEFAULT
};

pub(crate) static RANK: OpDef = OpDef {
    name: "memref.rank",
    summary: "How many dimensions a buffer has. It is how a program learns what a `*` stands for.",
    example: "%rank = memref.rank %m : memref<2xf64>",
    operands: &[one("buffer", ANY_MEMREF)],
    results: &[one("result", INDEX)],
    traits: Traits::SPECULATABLE,
    syntax: Syntax::Inferred(" {0}{attrs} : {type 0}", |cx, _| cx.index_type()),
    fold: Some(|ir, op| {
        let shape = before_casts(ir, ir.operand(op, 0)).find_map(|buffer| ir.shape(ir.ty(buffer)))?;
        Some(Folded::Constant(&arith::CONSTANT, ir.index_attr(shape.len() as i64)))
    }),
    semantics: Semantics::Compute(|machine, op| {
        Ok((machine.view(machine.ir.operand(op, 0))?.shape.len() as i64).into())
    }),
    ..OpDef::DEFAULT
};

/// The size of a dimension: what is known of it already, or else a new `memref.dim`.
pub(crate) fn size(rw: &mut Rewriter, buffer: Value, dim: usize) -> Mixed {
    known_size(rw, buffer, dim).unwrap_or_else(|| {
        let dim = arith::index(rw, dim as i64);
        Mixed::Dynamic(rw.value(NewOp::new(&DIM).operands(&[buffer, dim]).result(rw.index_type())))
    })
}

/// What is known of the size that a `memref.dim` asks for.
pub(crate) fn queried_size(ir: &Ir, op: Op) -> Option<Mixed> {
    known_size(ir, ir.operand(op, 0), usize::try_from(ir.constant_int(ir.operand(op, 1))?).ok()?)
}

/// The buffer, and what it was before each cast.
pub(crate) fn before_casts(ir: &Ir, buffer: Value) -> impl Iterator<Item = Value> {
    // Casts in a block that is never reached may form a ring, so only so many are looked through.
    const MOST_CASTS: usize = 16;
    let before_cast = |&buffer: &Value| ir.defining_op(buffer, &CAST).map(|cast| ir.operand(cast, 0));
    std::iter::successors(Some(buffer), before_cast).take(MOST_CASTS)
}

/// From the buffer's type, or from the op that made it.
fn known_size(ir: &Ir, buffer: Value, dim: usize) -> Option<Mixed> {
    before_casts(ir, buffer).find_map(|buffer| {
        let shape = ir.shape(ir.ty(buffer))?;
        match (*shape.get(dim)?, ir.producer(buffer)) {
            (DYNAMIC, Some(op)) if ir.is_allocation(op) => Mixed::join(shape, ir.segment(op, 0)).get(dim).copied(),
            (DYNAMIC, Some(op)) if let Some(slice) = ir.slice(op) => {
                Some(slice.window.sizes[*slice.kept_dims.get(dim)?])
            }
            (DYNAMIC, Some(op)) if ir.is(op, &REINTERPRET_CAST) => Some(Window::of(ir, op).sizes[dim]),
            (DYNAMIC, Some(op)) if ir.is(op, &EXPAND_SHAPE) => Some(reshape::output_shape(ir, op)[dim]),
            (DYNAMIC, _) => None,
            (size, _) => Some(Mixed::Static(size)),
        }
    })
}

pub(crate) static CAST: OpDef = OpDef {
    name: "memref.cast",
    summary: "The same buffer under a type that says less, or more, about its rank, its sizes and its layout.",
    example: "%any_length = memref.cast %m : memref<2xf64> to memref<?xf64>",
    operands: &[one("source", ANY_MEMREF)],
    results: &[one("result", ANY_MEMREF)],
    syntax: Syntax::Format(" {0}{attrs} : {type 0} to {result}"),
    name_hint: Some(|_, _, _| Some("cast".into())),
    verify: Some(|ir, op| match (ir.operand_type(op, 0), ir.result_type(op)) {
        (from, to) if may_cast(ir, from, to) => Ok(()),
        (from, to) => Err(format!(
            "may only trade numbers for `?`, or a shape for `*`, and back; so not `{}` for `{}`",
            ir.format_type(from),
            ir.format_type(to)
        )),
    }),
    fold: Some(|ir, op| {
        let source = ir.operand(op, 0);
        before_casts(ir, source).find(|&value| ir.ty(value) == ir.result_type(op)).map(Folded::value)
    }),
    semantics: Semantics::Compute(run_cast),
    interfaces: Interfaces { view_like: Some(ViewLike::Whole), ..Interfaces::NONE },
    ..OpDef::DEFAULT
};

/// The buffer itself, if it has this type.
pub(crate) fn cast(rw: &mut Rewriter, buffer: Value, ty: Type) -> Value {
    if rw.ty(buffer) == ty { buffer } else { rw.value(NewOp::new(&CAST).operands(&[buffer]).result(ty)) }
}

pub(crate) fn may_cast(cx: &Context, from: Type, to: Type) -> bool {
    let layouts_agree = match (cx.shape(from), cx.shape(to)) {
        (Some(a), Some(b)) if cx.written_layout(from) == cx.written_layout(to) => may_agree(a, b),
        (Some(a), Some(b)) => {
            let (old, new) = (cx.layout(from), cx.layout(to));
            // Nothing steps along a dimension of size 1.
            let stride_agrees =
                |dim: usize| a[dim] == 1 || b[dim] == 1 || may_agree(&[old.strides[dim]], &[new.strides[dim]]);
            let are_strided = cx.is_strided(from) && cx.is_strided(to);
            are_strided && may_agree(a, b) && may_agree(&[old.offset], &[new.offset]) && (0..a.len()).all(stride_agrees)
        }
        (a, b) => a.is_some() || b.is_some(),
    };
    layouts_agree && cx.element(from) == cx.element(to) && cx.memory_space(from) == cx.memory_space(to)
}

/// The numbers in a memref type: its sizes, its strides and its offset.
fn facts(cx: &Context, ty: Type) -> Vec<i64> {
    let Layout { strides, offset } = cx.layout(ty);
    [cx.shape(ty).unwrap_or_default(), &strides, &[offset]].concat()
}

pub(crate) fn may_agree(a: &[i64], b: &[i64]) -> bool {
    a.len() == b.len() && a.iter().zip(b).all(|(&a, &b)| a == b || a == DYNAMIC || b == DYNAMIC)
}

/// The buffer before a cast that only hid what its type said; or else the buffer itself.
pub(crate) fn uncast(ir: &Ir, buffer: Value) -> Value {
    let says_no_less = |&source: &Value| {
        let mut pairs = facts(ir, ir.ty(source)).into_iter().zip(facts(ir, ir.ty(buffer)));
        let is_hidden = ir.is_unranked_memref(ir.ty(buffer));
        is_hidden || ir.is_memref(ir.ty(source)) && pairs.all(|(before, after)| before == after || after == DYNAMIC)
    };
    ir.defining_op(buffer, &CAST).map(|cast| ir.operand(cast, 0)).filter(says_no_less).unwrap_or(buffer)
}

/// Compiled code would trust the new type, and so read the wrong elements if it lied.
fn run_cast(machine: &mut Machine, op: Op) -> Result<Datum, Trap> {
    let ir = machine.ir;
    let ty = machine.ir.result_type(op);
    let view = machine.view(ir.operand(op, 0))?;
    if ir.is_unranked_memref(ty) {
        return Ok(Datum::MemRef(view));
    }
    let claimed = ir.layout(ty);
    if !may_agree(&view.shape, ir.shape(ty).unwrap_or_default()) {
        return Err(format!(
            "a buffer of shape {} cannot be cast to `{}`",
            format_shape(&view.shape),
            ir.format_type(ty)
        ));
    }
    let in_elements = |scalars: i64| scalars / view.lanes() as i64;
    let (strides, offset): (List<_>, _) =
        (view.layout.strides.iter().copied().map(in_elements).collect(), in_elements(view.layout.offset));
    // Nothing steps along a dimension of size 1, so its stride does not matter.
    let is_stride_right = |dim: usize| view.shape[dim] == 1 || may_agree(&[strides[dim]], &[claimed.strides[dim]]);
    let is_right = (0..strides.len()).all(is_stride_right) && may_agree(&[offset], &[claimed.offset]);
    if !is_right && !view.shape.contains(&0) {
        return Err(format!(
            "a buffer with strides {strides:?} and offset {offset} cannot be cast to `{}`",
            ir.format_type(ty)
        ));
    }
    Ok(Datum::MemRef(view))
}

pub(crate) static BYPASS_CAST: Pattern = Pattern::new(
    "BypassCast",
    "Lets an op use a buffer as it was before a cast hid its sizes or its layout.",
    bypass_cast,
);

fn bypass_cast(rw: &mut Rewriter, op: Op) -> Match {
    let hidden = |slot| Some((slot, uncast(rw, rw.operand(op, slot)))).filter(|&(_, it)| it != rw.operand(op, slot));
    let (slot, source) =
        (0..rw.operands(op).len()).find_map(hidden).ok_or("no cast hides anything about its buffer")?;
    let mut operands = List::from_slice(rw.operands(op));
    let terms = [op.into(), source.into(), std::mem::replace(&mut operands[slot], source).into()];
    rw.explain("This {} can use {} itself, whose type says more than that of {}.", &terms);
    rw.set_operands(op, &operands);
    Ok(())
}
