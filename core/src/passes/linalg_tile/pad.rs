//! Tiling a `tensor.pad`: each tile is a smaller pad, around whatever part of the source falls into it.

use super::loops::TileLoops;
use super::parts;
use super::tiling::Tiling;
use crate::dialects::mixed;
use crate::dialects::{affine, tensor};
use crate::ir::*;
use crate::rewrite::Rewriter;
use rustc_hash::FxHashMap;

/// Returns the pad of one tile, and the loops.
pub(super) fn tile(rw: &mut Rewriter, op: Op, tiling: &Tiling) -> (Op, List<Op>) {
    let sizes = tensor::padded_sizes(rw, op);
    let empty = tensor::empty(rw, &sizes, rw.result_type(op));
    let extents: List<_> = tiling.tiled_loops().map(|dim| sizes[dim]).collect();
    let loops = TileLoops::open(rw, tiling, &extents, &[empty], |_, end, _| end);
    let (offsets, sizes) = loops
        .stretches
        .iter()
        .zip(sizes)
        .map(|(tile, all)| tile.map_or((Mixed::Static(0), all), |it| (it.origin, it.extent)))
        .unzip();
    let window = Window::dense(offsets, sizes);
    let copy = slice_of(rw, op, &window);
    let tile = tensor::cast(rw, rw.result(copy), rw.tensor_like(rw.result_type(op), &mixed::numbers(&window.sizes)));
    let (loops, finished) = loops.close(rw, &[(tile, Some(window))]);
    super::tiles::explain(rw, op, tiling);
    rw.replace_op(op, &finished);
    (copy, loops)
}

/// A pad that computes just this window of the op's result. Its type may say less than the window does.
pub(super) fn slice_of(rw: &mut Rewriter, op: Op, window: &Window) -> Op {
    let source = rw.operand(op, 0);
    let [mut low, mut high] = tensor::padding(rw, op);
    let mut taken = Window::of_all(rw, source);
    for dim in 0..low.len() {
        let (offset, size) = (window.offsets[dim], window.sizes[dim]);
        let clamped = |rw: &mut Rewriter, number, most| {
            let number = affine::max(rw, number, Mixed::Static(0));
            affine::min(rw, number, most)
        };
        // Where the window starts and ends, counted from the start of the source.
        let first = affine::difference(rw, offset, low[dim]);
        let last = affine::sum(rw, &[first, size]);
        let [start, end] = [first, last].map(|place| clamped(rw, place, taken.sizes[dim]));
        let before = affine::difference(rw, low[dim], offset);
        low[dim] = clamped(rw, before, size);
        taken.sizes[dim] = affine::difference(rw, end, start);
        // Even an empty slice must start inside its source, if its offset is static.
        taken.offsets[dim] = if taken.sizes[dim] == Mixed::Static(0) { Mixed::Static(0) } else { start };
        let filled = affine::sum(rw, &[low[dim], taken.sizes[dim]]);
        high[dim] = affine::difference(rw, size, filled);
    }
    let part = parts::part(rw, source, &taken);
    let copy = rw.clone_op(op, &mut FxHashMap::default(), &|_, loc| loc);
    tensor::set_padding(rw, copy, part, [&low, &high]);
    if let Some(body) = rw.body(copy) {
        for (index, &offset) in rw.arguments(body).into_iter().zip(&window.offsets) {
            let start = rw.first_op(body).map_or(InsertionPoint::End(body), InsertionPoint::Before);
            rw.at(start, |rw| parts::add_origin(rw, index, offset));
        }
    }
    copy
}
