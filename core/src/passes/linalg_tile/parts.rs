//! The part of each operand that one tile of a structured op needs. Tiling and fusion both cut ops down so.

use super::tiling::Tiling;
use crate::dialects::{affine, linalg, shaped};
use crate::ir::affine::{AffineExpr, AffineMap, AppliedMap};
use crate::ir::*;
use crate::rewrite::Rewriter;

/// Where a tile starts along one loop, and how many iterations it has.
#[derive(Clone, Copy)]
pub(super) struct Stretch {
    pub origin: Mixed,
    pub extent: Mixed,
}

/// The whole of each loop that is tiled, or that a subscript mixes with a tiled one.
pub(super) fn whole_loops(rw: &mut Rewriter, op: Op, tiling: &Tiling) -> Vec<Option<Stretch>> {
    let whole_loop = |iv| {
        let is_needed = tiling.cut_subscripts().any(|subscript| subscript.any(&|part| part.as_dim() == Some(iv)));
        is_needed.then(|| Stretch { origin: Mixed::Static(0), extent: extent(rw, op, tiling, iv) })
    };
    (0..tiling.cuts.len()).map(whole_loop).collect()
}

/// A tensor's size is best asked of an output: then fusion can see that the tiles cover that.
pub(super) fn extent(rw: &mut Rewriter, op: Op, tiling: &Tiling, loop_dim: usize) -> Mixed {
    let is_preferred =
        |&(operand, _): &(usize, usize)| tiling.extents[loop_dim].is_none() && rw.tied_result(op, operand).is_some();
    let (operand, dim) =
        tiling.structure.spanned_by(loop_dim).find(is_preferred).unwrap_or(tiling.structure.extent_source(loop_dim));
    shaped::typed_size(rw, rw.operand(op, operand), dim)
}

/// For each of these operands, its subview or slice with the window of that, or else the operand itself.
pub(super) fn parts(
    rw: &mut Rewriter,
    whole: &[Value],
    tiling: &Tiling,
    stretches: &[Option<Stretch>],
) -> Vec<(Value, Option<Window>)> {
    let maps = &tiling.structure.maps;
    let mut parts = Vec::<(Value, Option<Window>)>::new();
    for (index, map) in maps.iter().enumerate() {
        // An operand that is given twice stays one value, which is how later passes know that it overlaps.
        parts.push(match (0..index).find(|&earlier| (whole[earlier], &maps[earlier]) == (whole[index], map)) {
            Some(earlier) => parts[earlier].clone(),
            None if map.results.iter().any(|subscript| tiling.affects(subscript)) => {
                let window = window(rw, whole[index], map, tiling, stretches);
                (part(rw, whole[index], &window), Some(window))
            }
            None => (whole[index], None),
        });
    }
    parts
}

fn window(
    rw: &mut Rewriter,
    operand: Value,
    map: &AffineMap,
    tiling: &Tiling,
    stretches: &[Option<Stretch>],
) -> Window {
    let part = |pick: fn(Stretch) -> Mixed| {
        stretches.iter().map(|stretch| stretch.map_or(Mixed::Static(0), pick)).collect::<Vec<_>>()
    };
    let origins = part(|stretch| stretch.origin);
    let extents = part(|stretch| stretch.extent);
    let mut offsets = List::new();
    let mut sizes = List::new();
    for (dim, subscript) in map.results.iter().enumerate() {
        let Some((factors, constant)) = subscript.as_linear(map.dims).filter(|_| tiling.affects(subscript)) else {
            offsets.push(Mixed::Static(0));
            sizes.push(shaped::typed_size(rw, operand, dim));
            continue;
        };
        let weighted = |terms: &[AffineExpr]| {
            terms.iter().zip(&factors).fold(AffineExpr::Constant(0), |sum, (term, &factor)| sum + term.clone() * factor)
        };
        // The op inside the tile keeps its map, so the constant term must not be counted in the offset too.
        offsets.push(affine::compute(rw, &affine::APPLY, &origins, |origins| vec![weighted(origins)]));
        // One more than the subscript of the last iteration, in which each induction variable is its extent minus 1.
        let beyond_last = factors.iter().fold(constant.saturating_add(1), |sum, &factor| sum.saturating_sub(factor));
        sizes.push(
            match affine::compute(rw, &affine::APPLY, &extents, |extents| vec![weighted(extents) + beyond_last]) {
                // Only a tile with no iteration ends before its first subscript. It is never reached, and verifies if it is
                // empty.
                Mixed::Static(size) if size <= constant.max(0) => Mixed::Static(0),
                size => size,
            },
        );
    }
    Window::dense(offsets, sizes)
}

pub(super) fn part(rw: &mut Rewriter, operand: Value, window: &Window) -> Value {
    let tile = shaped::slice(rw, operand, window);
    if let Some(name) = rw.source_name(operand) {
        rw.suggest_name(tile, &format!("{}_tile", rw.text(name)));
    }
    tile
}

/// Inside a tile the op counts from 0 again, so what asks for an induction variable must add the tile's origin.
pub(super) fn offset_indices(rw: &mut Rewriter, op: Op, stretches: &[Option<Stretch>]) {
    for index in rw.children(op).filter(|&inner| rw.is(inner, &linalg::INDEX)).collect::<List<_>>() {
        if let Some(stretch) = stretches[linalg::indexed_dim(rw, index)] {
            rw.at(rw.point_after(index), |rw| add_origin(rw, rw.result(index), stretch.origin));
        }
    }
}

/// Makes the users of an index within a tile read the index within the whole.
pub(super) fn add_origin(rw: &mut Rewriter, local: Value, origin: Mixed) {
    let users: Vec<_> = rw.users(local).collect();
    let global = match origin {
        _ if users.is_empty() => return,
        Mixed::Dynamic(origin) => {
            let map = AffineMap { dims: 2, symbols: 0, results: vec![AffineExpr::Dim(0) + AffineExpr::Dim(1)] };
            affine::apply_map(rw, &affine::APPLY, AppliedMap::new(map, &[local, origin]))
        }
        Mixed::Static(_) => affine::sum(rw, &[Mixed::Dynamic(local), origin]).to_value(rw),
    };
    users.into_iter().for_each(|user| rw.replace_operand(user, local, global));
}
