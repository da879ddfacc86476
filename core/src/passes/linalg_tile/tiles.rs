//! Builds the loops over tiles and the subviews or slices, and moves the op inside. On tensors, the loops carry the outputs.

use super::Tiling;
use crate::dialects::loop_syntax::iv_name;
use crate::dialects::mixed::IndexConstants;
use crate::dialects::{affine, arith, linalg, scf};
use crate::dialects::{shaped, tensor};
use crate::interpret::IntPredicate;
use crate::ir::affine::{AffineExpr, AffineMap, AppliedMap};
use crate::ir::{List, Mixed, NewOp, Op, Value, Window};
use crate::rewrite::{Match, Rewriter, Term};

/// Where a tile starts along one loop, and how many iterations it has.
#[derive(Clone, Copy)]
struct Stretch {
    origin: Mixed,
    extent: Mixed,
}

pub(super) fn tile(rw: &mut Rewriter, op: Op, tiling: &Tiling) -> Match {
    let mut nest = scf::Nest::carrying(&rw.outputs(op)[..rw.results(op).len()]);
    let stretches = build_loops(rw, op, tiling, &mut nest);
    let mut whole = List::from_slice(rw.operands(op));
    let outputs = rw.output_range(op);
    whole[outputs.clone()].iter_mut().zip(&nest.carried).for_each(|(output, &carried)| *output = carried);
    let maps = &tiling.structure.maps;
    let mut parts = Vec::<(Value, Option<Window>)>::new();
    for (index, map) in maps.iter().enumerate() {
        // An operand that is given twice stays one value, which is how later passes know that it overlaps.
        parts.push(match (0..index).find(|&earlier| (whole[earlier], &maps[earlier]) == (whole[index], map)) {
            Some(earlier) => parts[earlier].clone(),
            None if map.results.iter().any(|subscript| tiling.affects(subscript)) => {
                let window = window(rw, whole[index], map, tiling, &stretches);
                (part(rw, whole[index], &window), Some(window))
            }
            None => (whole[index], None),
        });
    }
    rw.move_op(op, rw.insertion_point());
    let tiled: List<_> = parts.iter().map(|&(part, _)| part).collect();
    if tiled[..] != *rw.operands(op) {
        rw.set_operands(op, &tiled);
    }
    offset_indices(rw, op, &stretches);
    let results = rw.results(op);
    let users: Vec<Vec<_>> = results.iter().map(|&result| rw.users(result).collect()).collect();
    let put_back = |(&result, output): (&Value, usize)| {
        rw.set_type(result, rw.ty(tiled[output]));
        parts[output].1.as_ref().map_or(result, |window| tensor::insert_slice(rw, result, whole[output], window))
    };
    let next: List<_> = results.iter().zip(outputs).map(put_back).collect();
    for ((finished, result), users) in nest.close(rw, &next).into_iter().zip(results).zip(users) {
        users.into_iter().for_each(|user| rw.replace_operand(user, result, finished));
        if let Some(name) = rw.source_name(result) {
            rw.suggest_name(finished, &format!("{}_whole", rw.text(name)));
        }
    }

    let sizes: Vec<_> =
        tiling.sizes.iter().map(|&size| if size == 0 { "all".into() } else { size.to_string() }).collect();
    let terms = [op.into(), Term::Text(rw.name(&sizes.join(" × "))), Term::Count(tiling.tiled_loops().count(), "loop")];
    rw.explain(
        "This {} now works on one tile of {} iterations at a time, inside {} that step from tile to tile.",
        &terms,
    );
    Ok(())
}

/// Leaves the rewriter inside the loops. An untiled loop has a stretch only if a subscript mixes it with a tiled one.
fn build_loops(rw: &mut Rewriter, op: Op, tiling: &Tiling, nest: &mut scf::Nest) -> Vec<Option<Stretch>> {
    let subscripts =
        || tiling.structure.maps.iter().flat_map(|map| &map.results).filter(|subscript| tiling.affects(subscript));
    let whole_loop = |iv| {
        let (operand, dim) = tiling.structure.extent_source(iv);
        let is_needed = subscripts().any(|subscript| subscript.any(&|part| part.as_dim() == Some(iv)));
        is_needed
            .then(|| Stretch { origin: Mixed::Static(0), extent: shaped::typed_size(rw, rw.operand(op, operand), dim) })
    };
    let mut stretches: Vec<_> = (0..tiling.sizes.len()).map(whole_loop).collect();
    let tiled: Vec<_> = tiling.tiled_loops().filter_map(|iv| Some((iv, stretches[iv]?.extent))).collect();

    let mut constants = IndexConstants::default();
    let bounds = |&(iv, extent): &(usize, Mixed)| {
        [Mixed::Static(0), extent, Mixed::Static(tiling.sizes[iv])].map(|number| constants.value(rw, number))
    };
    let mut bounds: Vec<_> = tiled.iter().map(bounds).collect();
    if let Some([zero, upper, _]) = bounds.first_mut().filter(|_| subscripts().any(|it| it.as_dim().is_none())) {
        *upper = unless_empty(rw, op, tiling, &stretches, [*upper, *zero]);
    }
    let mut origins = Vec::new();
    for (&(iv, _), bounds) in tiled.iter().zip(bounds) {
        let origin = nest.open(rw, bounds);
        rw.suggest_name(origin, &iv_name(iv));
        origins.push(Mixed::Dynamic(origin));
    }
    for (&(iv, whole), origin) in tiled.iter().zip(origins) {
        stretches[iv] = Some(Stretch { origin, extent: tile_extent(rw, whole, origin, tiling.sizes[iv]) });
    }
    stretches
}

/// The bound, or zero if an untiled loop runs no iteration. Then no subscript is ever worked out, and so a subview for one
/// such as `i + 2 * k` need not fit its operand.
fn unless_empty(
    rw: &mut Rewriter,
    op: Op,
    tiling: &Tiling,
    stretches: &[Option<Stretch>],
    [bound, zero]: [Value; 2],
) -> Value {
    let may_be_empty = |&iv: &usize| tiling.sizes[iv] == 0 && tiling.extents[iv].is_none();
    (0..tiling.sizes.len()).filter(may_be_empty).fold(bound, |bound, iv| {
        let (operand, dim) = tiling.structure.extent_source(iv);
        let extent = stretches[iv].map_or_else(|| shaped::typed_size(rw, rw.operand(op, operand), dim), |it| it.extent);
        let Some(extent) = extent.as_value() else { return if extent.number() == 0 { zero } else { bound } };
        let is_empty = arith::compare_integers(rw, IntPredicate::Eq, extent, zero);
        rw.value(NewOp::new(&arith::SELECT).operands(&[is_empty, zero, bound]).result(rw.ty(bound)))
    })
}

/// `min(size, whole - origin)`, which is static unless the last tile may be partial.
fn tile_extent(rw: &mut Rewriter, whole: Mixed, origin: Mixed, size: i64) -> Mixed {
    match whole {
        Mixed::Static(whole) if whole <= size || whole % size == 0 => Mixed::Static(whole.min(size)),
        _ if size == 1 => Mixed::Static(1),
        _ => affine::compute(rw, &affine::MIN, &[origin, whole], |inputs| {
            vec![inputs[1].clone() - inputs[0].clone(), size.into()]
        }),
    }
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

fn part(rw: &mut Rewriter, operand: Value, window: &Window) -> Value {
    let tile = shaped::slice(rw, operand, window);
    if let Some(name) = rw.source_name(operand) {
        rw.suggest_name(tile, &format!("{}_tile", rw.text(name)));
    }
    tile
}

/// Inside a tile the op counts from 0 again, so what asks for an induction variable must add the tile's origin.
fn offset_indices(rw: &mut Rewriter, op: Op, stretches: &[Option<Stretch>]) {
    for index in rw.children(op).filter(|&inner| rw.is(inner, &linalg::INDEX)).collect::<List<_>>() {
        let Some(Stretch { origin: Mixed::Dynamic(origin), .. }) = stretches[linalg::indexed_dim(rw, index)] else {
            continue;
        };
        let local = rw.result(index);
        let map = AffineMap { dims: 2, symbols: 0, results: vec![AffineExpr::Dim(0) + AffineExpr::Dim(1)] };
        let users: Vec<_> = rw.users(local).collect();
        let global = rw.at(rw.point_after(index), |rw| {
            affine::apply_map(rw, &affine::APPLY, AppliedMap::new(map, &[local, origin]))
        });
        for user in users {
            rw.replace_operand(user, local, global);
        }
    }
}
