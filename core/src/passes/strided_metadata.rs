//! `expand-strided-metadata`: works out the offset, sizes and strides of each view, so that only a cast is left of it.

use crate::rewrite::apply_each;
use std::ops::Range;

use super::to_llvm::by_dialect;
use crate::dialects::{affine, arith, memref, reshape};
use crate::ir::Mixed::{self, Dynamic, Static};
use crate::ir::affine::{AffineExpr, AffineMap, AppliedMap, Operator};
use crate::ir::{DYNAMIC, Ir, List, Op, Slice, Window};
use crate::rewrite::{Match, Pass, Pattern, Rewriter};

pub(crate) static PASS: Pass = Pass {
    name: "expand-strided-metadata",
    group: by_dialect::GROUP,
    summary: "Turns each subview and reshape into arithmetic on its source's offset, sizes and strides, and a \
              `memref.reinterpret_cast`. That arithmetic is `affine.apply`, so `lower-affine` must follow.",
    run: |rw, _| apply_each(rw, pattern_for),
    patterns_for: |ir, op| pattern_for(ir, op).into_iter().collect(),
    why_idle: |_| "There is no `memref.subview`, `collapse_shape` or `expand_shape`.".into(),
    ..Pass::DEFAULT
};

pub(super) fn pattern_for(ir: &Ir, op: Op) -> Option<&'static Pattern> {
    [&memref::SUBVIEW, &memref::COLLAPSE_SHAPE, &memref::EXPAND_SHAPE]
        .iter()
        .any(|def| ir.is(op, def))
        .then_some(&EXPAND_VIEW)
}

pub(super) static EXPAND_VIEW: Pattern = Pattern::new(
    "ExpandView",
    "Takes a view's source apart, computes the view's own numbers, and puts those together with `memref.reinterpret_cast`.",
    expand_view,
);

fn expand_view(rw: &mut Rewriter, op: Op) -> Match {
    let source = rw.operand(op, 0);
    let ty = rw.result_type(op);
    let (base, whole) = memref::extract_metadata(rw, source);
    let mut window = match rw.slice(op) {
        Some(slice) => sliced(rw, &whole, &slice),
        None if rw.is(op, &memref::EXPAND_SHAPE) => {
            let sizes = reshape::output_shape(rw, op);
            let groups = reshape::groups(rw, op);
            let strides = memref::expanded_strides(&groups, &whole.strides, &sizes, Static(1), |a, b| {
                multiply_add(rw, a, b, Static(0))
            });
            Window { offsets: whole.offsets, sizes, strides: strides.into() }
        }
        None => {
            let groups = reshape::groups(rw, op);
            let shape = rw.shape(rw.ty(source)).unwrap_or_default();
            let strides = groups.iter().map(|group| whole.strides[memref::stride_source(shape, group)]).collect();
            let product = |group: Range<usize>| {
                whole.sizes[group].iter().fold(Static(1), |a, &b| multiply_add(rw, a, b, Static(0)))
            };
            Window { sizes: groups.into_iter().map(product).collect(), strides, offsets: whole.offsets }
        }
    };
    // The cast must repeat each number that its type gives.
    let entries = window.offsets.iter_mut().chain(&mut window.sizes).chain(&mut window.strides);
    for (entry, known) in entries.zip(memref::static_metadata(rw, ty)).filter(|&(_, known)| known != DYNAMIC) {
        *entry = Static(known);
    }
    let view = rw.value(window.describe(rw, &memref::REINTERPRET_CAST, &[base]).result(ty));
    rw.explain(
        "The offset, sizes and strides of {} follow from those of {}, so it is only another way to look at {}.",
        &[rw.result(op).into(), source.into(), base.into()],
    );
    rw.replace_op(op, &[view]);
    Ok(())
}

fn sliced(rw: &mut Rewriter, whole: &Window, Slice { window, kept_dims }: &Slice) -> Window {
    let shifts = window.offsets.iter().zip(&whole.strides);
    let offset = shifts.fold(whole.offsets[0], |sum, (&start, &stride)| multiply_add(rw, start, stride, sum));
    Window {
        offsets: List::from_elem(offset, 1),
        sizes: kept_dims.iter().map(|&dim| window.sizes[dim]).collect(),
        strides: kept_dims
            .iter()
            .map(|&dim| multiply_add(rw, window.strides[dim], whole.strides[dim], Static(0)))
            .collect(),
    }
}

/// `a * b + c`, with an op only where it takes one.
fn multiply_add(rw: &mut Rewriter, a: Mixed, b: Mixed, c: Mixed) -> Mixed {
    let mut operands = List::new();
    let [first, second, third] = [a, b, c].map(|entry| match entry.folded(rw) {
        Static(number) => AffineExpr::Constant(number),
        Dynamic(value) => {
            operands.push(value);
            AffineExpr::Symbol(operands.len() - 1)
        }
    });
    let result = match first * second + third {
        AffineExpr::Constant(number) if number != DYNAMIC => return Static(number),
        AffineExpr::Symbol(symbol) => return Dynamic(operands[symbol]),
        result => result,
    };
    let applied = AppliedMap { map: AffineMap { dims: 0, symbols: operands.len(), results: vec![result] }, operands }
        .simplified(rw);
    let is_square =
        |part: &AffineExpr| part.as_binary(Operator::Mul).is_some_and(|(a, b)| a.has_dims() && b.has_dims());
    if applied.map.results[0].any(&is_square) {
        // A product of two induction variables is not affine.
        let [a, b, c] = [a, b, c].map(|entry| entry.to_value(rw));
        let product = arith::apply(rw, &arith::MULI, &[a, b]);
        return Dynamic(arith::apply(rw, &arith::ADDI, &[product, c]));
    }
    Dynamic(affine::apply_map(rw, &affine::APPLY, applied))
}
