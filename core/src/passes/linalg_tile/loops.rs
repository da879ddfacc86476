//! The loops over tiles: a nest of `scf.for`, or one `scf.forall`. On tensors, they carry the outputs.

use super::parts::Stretch;
use super::tiling::{Cut, Tiling};
use crate::dialects::loop_syntax::iv_name;
use crate::dialects::mixed::IndexConstants;
use crate::dialects::{affine, scf, tensor};
use crate::ir::affine::{AffineExpr, Operator};
use crate::ir::*;
use crate::rewrite::Rewriter;

pub(super) struct TileLoops {
    /// The outputs, as the innermost body knows them.
    pub carried: List<Value>,
    /// For each of the op's loops that is tiled.
    pub stretches: Vec<Option<Stretch>>,
    built: Built,
}

enum Built {
    Nest(scf::Nest),
    Forall(Op),
}

impl TileLoops {
    /// `extents` has one for each tiled loop, outermost first. `first_extent` may cut the outermost loop short. It leaves
    /// the rewriter inside the loops.
    pub fn open(
        rw: &mut Rewriter,
        tiling: &Tiling,
        extents: &[Mixed],
        outputs: &[Value],
        first_extent: impl FnOnce(&mut Rewriter, Mixed, &mut IndexConstants) -> Mixed,
    ) -> TileLoops {
        let loop_dims: List<_> = tiling.tiled_loops().collect();
        let sizes: List<_> =
            loop_dims.iter().zip(extents).map(|(&dim, &extent)| tile_size(rw, tiling.cuts[dim], extent)).collect();
        let mut constants = IndexConstants::default();
        let (built, carried, ivs): (_, _, List<_>) = if tiling.is_parallel {
            let mut ends = List::from_slice(extents);
            ends[0] = first_extent(rw, ends[0], &mut constants);
            let counts: List<_> = ends.iter().zip(&sizes).map(|(&end, &size)| quotient(rw, end, size)).collect();
            let forall = scf::start_forall(rw, &counts, outputs);
            (Built::Forall(forall), scf::shared_outputs(rw, forall), rw.induction_variables(forall))
        } else {
            let bounds = |(&extent, &size)| [Mixed::Static(0), extent, size].map(|number| constants.value(rw, number));
            let mut bounds: List<_> = extents.iter().zip(&sizes).map(bounds).collect();
            bounds[0][1] = first_extent(rw, Mixed::Dynamic(bounds[0][1]), &mut constants).to_value(rw);
            let mut nest = scf::Nest::carrying(outputs);
            let ivs = bounds.into_iter().map(|bounds| nest.open(rw, bounds)).collect();
            let carried = nest.carried.clone();
            (Built::Nest(nest), carried, ivs)
        };
        let mut stretches = vec![None; tiling.cuts.len()];
        for (at, (&dim, &iv)) in loop_dims.iter().zip(&ivs).enumerate() {
            rw.suggest_name(iv, &iv_name(dim));
            let origin = match tiling.is_parallel {
                true => affine::scaled(rw, Mixed::Dynamic(iv), sizes[at], |iv, size| iv * size),
                false => Mixed::Dynamic(iv),
            };
            stretches[dim] = Some(Stretch { origin, extent: tile_extent(rw, tiling, extents[at], origin, sizes[at]) });
        }
        TileLoops { carried, stretches, built }
    }

    /// Puts each output's tile back into its window, if it has one. Returns the loops, and the finished outputs.
    pub fn close(self, rw: &mut Rewriter, tiles: &[(Value, Option<Window>)]) -> (List<Op>, List<Value>) {
        let tiles = tiles.iter().zip(&self.carried);
        match self.built {
            Built::Nest(nest) => {
                let put_back = |((tile, window), &whole): (&(Value, Option<Window>), _)| {
                    window.as_ref().map_or(*tile, |window| tensor::insert_slice(rw, *tile, whole, window))
                };
                let next: List<_> = tiles.map(put_back).collect();
                (nest.loops.clone(), nest.close(rw, &next))
            }
            Built::Forall(forall) => {
                for ((tile, window), &whole) in tiles {
                    let window = window.clone().unwrap_or_else(|| Window::of_all(rw, *tile));
                    scf::add_insertion(rw, forall, *tile, whole, &window);
                }
                (List::from_slice(&[forall]), rw.results(forall))
            }
        }
    }
}

fn quotient(rw: &mut Rewriter, dividend: Mixed, divisor: Mixed) -> Mixed {
    affine::scaled(rw, dividend, divisor, |dividend, divisor| AffineExpr::binary(Operator::CeilDiv, dividend, divisor))
}

fn tile_size(rw: &mut Rewriter, cut: Cut, extent: Mixed) -> Mixed {
    match cut {
        Cut::Whole => extent,
        Cut::Size(size) => size,
        Cut::Count(count) => {
            let size = quotient(rw, extent, count);
            affine::max(rw, size, Mixed::Static(1))
        }
    }
}

/// `min(size, whole - origin)`, which is static unless the last tile may be partial.
fn tile_extent(rw: &mut Rewriter, tiling: &Tiling, whole: Mixed, origin: Mixed, size: Mixed) -> Mixed {
    match (whole, size) {
        (Mixed::Static(whole), Mixed::Static(size)) if whole < size && tiling.shrinks_to_fit || whole % size == 0 => {
            Mixed::Static(whole.min(size))
        }
        (_, Mixed::Static(1)) => size,
        _ => affine::compute(rw, &affine::MIN, &[origin, whole, size], |inputs| {
            vec![inputs[1].clone() - inputs[0].clone(), inputs[2].clone()]
        }),
    }
}
