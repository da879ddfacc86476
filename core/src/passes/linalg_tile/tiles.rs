//! Builds the loops over tiles and the subviews, and moves the op inside.

use super::Tiling;
use crate::dialects::loop_syntax::iv_name;
use crate::dialects::mixed::IndexConstants;
use crate::dialects::{affine, arith, linalg, memref, scf};
use crate::interpret::IntPredicate;
use crate::ir::affine::{AffineExpr, AffineMap, AppliedMap};
use crate::ir::{DYNAMIC, List, Mixed, NewOp, Op, OpDef, Value, Window};
use crate::rewrite::{Match, Rewriter, Term};

/// Where a tile starts along one loop, and how many iterations it has.
#[derive(Clone, Copy)]
struct Stretch {
    origin: Mixed,
    extent: Mixed,
}

pub(super) fn tile(rw: &mut Rewriter, op: Op, tiling: &Tiling) -> Match {
    let stretches = build_loops(rw, op, tiling);
    let whole: List<_> = rw.operands(op).iter().copied().zip(&tiling.structure.maps).collect();
    let mut tiled = List::<Value>::new();
    for (index, &(operand, map)) in whole.iter().enumerate() {
        // An operand that is given twice stays one value, which is how later passes know that it overlaps.
        tiled.push(match whole[..index].iter().position(|&earlier| earlier == (operand, map)) {
            Some(earlier) => tiled[earlier],
            None if map.results.iter().any(|subscript| tiling.affects(subscript)) => {
                subview(rw, operand, map, tiling, &stretches)
            }
            None => operand,
        });
    }
    rw.move_op(op, rw.insertion_point());
    if tiled[..] != *rw.operands(op) {
        rw.set_operands(op, &tiled);
    }
    offset_indices(rw, op, &stretches);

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
fn build_loops(rw: &mut Rewriter, op: Op, tiling: &Tiling) -> Vec<Option<Stretch>> {
    let subscripts =
        || tiling.structure.maps.iter().flat_map(|map| &map.results).filter(|subscript| tiling.affects(subscript));
    let whole_loop = |iv| {
        let (operand, dim) = tiling.structure.extent_source(iv);
        let is_needed = subscripts().any(|subscript| subscript.any(&|part| part.as_dim() == Some(iv)));
        is_needed.then(|| Stretch { origin: Mixed::Static(0), extent: size_of(rw, rw.operand(op, operand), dim) })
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
    for (&(iv, _), [lower, upper, step]) in tiled.iter().zip(bounds) {
        let (origin, body) = scf::build_for(rw, lower, upper, step);
        rw.suggest_name(origin, &iv_name(iv));
        rw.set_insertion_point(body);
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
        let extent = stretches[iv].map_or_else(|| size_of(rw, rw.operand(op, operand), dim), |it| it.extent);
        let Some(extent) = extent.as_value() else { return if extent.number() == 0 { zero } else { bound } };
        let is_empty = arith::compare_integers(rw, IntPredicate::Eq, extent, zero);
        rw.value(NewOp::new(&arith::SELECT).operands(&[is_empty, zero, bound]).result(rw.ty(bound)))
    })
}

/// It is static only if the operand's type says so. A tile whose type knew more than the others' might not verify.
fn size_of(rw: &mut Rewriter, operand: Value, dim: usize) -> Mixed {
    let size = memref::size(rw, operand, dim);
    let is_dynamic = rw.shape(rw.ty(operand)).is_some_and(|shape| shape[dim] == DYNAMIC);
    if is_dynamic { Mixed::Dynamic(size.to_value(rw)) } else { size }
}

/// `min(size, whole - origin)`, which is static unless the last tile may be partial.
fn tile_extent(rw: &mut Rewriter, whole: Mixed, origin: Mixed, size: i64) -> Mixed {
    match whole {
        Mixed::Static(whole) if whole <= size || whole % size == 0 => Mixed::Static(whole.min(size)),
        _ if size == 1 => Mixed::Static(1),
        _ => compute(rw, &affine::MIN, &[origin, whole], |inputs| {
            vec![inputs[1].clone() - inputs[0].clone(), size.into()]
        }),
    }
}

fn subview(
    rw: &mut Rewriter,
    operand: Value,
    map: &AffineMap,
    tiling: &Tiling,
    stretches: &[Option<Stretch>],
) -> Value {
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
            sizes.push(size_of(rw, operand, dim));
            continue;
        };
        let weighted = |terms: &[AffineExpr]| {
            terms.iter().zip(&factors).fold(AffineExpr::Constant(0), |sum, (term, &factor)| sum + term.clone() * factor)
        };
        // The op inside the tile keeps its map, so the constant term must not be counted in the offset too.
        offsets.push(compute(rw, &affine::APPLY, &origins, |origins| vec![weighted(origins)]));
        // One more than the subscript of the last iteration, in which each induction variable is its extent minus 1.
        let beyond_last = factors.iter().fold(constant.saturating_add(1), |sum, &factor| sum.saturating_sub(factor));
        sizes.push(match compute(rw, &affine::APPLY, &extents, |extents| vec![weighted(extents) + beyond_last]) {
            // Only a tile with no iteration ends before its first subscript. It is never reached, and verifies if it is
            // empty.
            Mixed::Static(size) if size <= constant.max(0) => Mixed::Static(0),
            size => size,
        });
    }
    let strides = List::from_elem(Mixed::Static(1), sizes.len());
    let tile = memref::subview(rw, operand, &Window { offsets, sizes, strides });
    if let Some(name) = rw.source_name(operand) {
        rw.suggest_name(tile, &format!("{}_tile", rw.text(name)));
    }
    tile
}

/// Applies the expressions that `results` makes of the inputs. An op is created only if one is needed.
fn compute(
    rw: &mut Rewriter,
    def: &'static OpDef,
    inputs: &[Mixed],
    results: impl FnOnce(&[AffineExpr]) -> Vec<AffineExpr>,
) -> Mixed {
    let mut operands = List::new();
    let as_expr = |input: &Mixed| match *input {
        Mixed::Static(number) => AffineExpr::Constant(number),
        Mixed::Dynamic(value) => {
            operands.push(value);
            AffineExpr::Dim(operands.len() - 1)
        }
    };
    let results = results(&inputs.iter().map(as_expr).collect::<Vec<_>>());
    match results[..] {
        [AffineExpr::Constant(number)] => Mixed::Static(number),
        [AffineExpr::Dim(only)] => Mixed::Dynamic(operands[only]),
        _ => {
            let applied = AppliedMap { map: AffineMap { dims: operands.len(), symbols: 0, results }, operands };
            Mixed::Dynamic(affine::apply_map(rw, def, applied.simplified(rw)))
        }
    }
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
            let operands: List<_> =
                rw.operands(user).iter().map(|&operand| if operand == local { global } else { operand }).collect();
            rw.set_operands(user, &operands);
        }
    }
}
