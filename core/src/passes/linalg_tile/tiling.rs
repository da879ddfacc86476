//! How one op is to be tiled.

use crate::ir::affine::{AffineExpr, ceil_div};
use crate::ir::*;
use crate::rewrite::Options;

pub(crate) struct Tiling {
    pub structure: Structure,
    /// One for each of the op's loops.
    pub cuts: Vec<Cut>,
    /// All the op's loops, in the order of their loops over tiles.
    pub order: Vec<usize>,
    /// The extent of each loop, where it is static.
    pub extents: Vec<Option<i64>>,
    /// The loops over tiles are one `scf.forall`, so the tiles have no order.
    pub is_parallel: bool,
    /// A tile that is larger than its whole loop gets a static size. In MLIR it does not, and so not in a script.
    pub shrinks_to_fit: bool,
}

/// What becomes of one loop.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Cut {
    Whole,
    /// Tiles of this size.
    Size(Mixed),
    /// At most so many tiles.
    Count(Mixed),
}

impl Cut {
    /// 0 leaves a loop untiled, as a size and as a count.
    pub fn new(number: Mixed, cut: fn(Mixed) -> Cut) -> Cut {
        if number == Mixed::Static(0) { Cut::Whole } else { cut(number) }
    }

    /// 0 for an untiled loop, and [`DYNAMIC`] if it is not known yet.
    pub fn size(self) -> i64 {
        match self {
            Cut::Whole => 0,
            Cut::Size(size) => size.number(),
            Cut::Count(_) => DYNAMIC,
        }
    }

    /// A count becomes a size, if the loop's extent is known.
    pub(super) fn fitted(self, extent: Option<i64>) -> Cut {
        match (self, extent) {
            (Cut::Count(Mixed::Static(count)), Some(extent)) => {
                Cut::Size(Mixed::Static(ceil_div(extent, count).max(1)))
            }
            _ => self,
        }
    }
}

impl Tiling {
    pub(super) fn of(ir: &Ir, op: Op, options: &Options) -> Tiling {
        Tiling::by_sizes(ir, op, options.list("tile-sizes"), options.list("interchange"))
    }

    pub(crate) fn by_sizes(ir: &Ir, op: Op, sizes: &[i64], interchange: &[i64]) -> Tiling {
        let cuts: Vec<_> = sizes.iter().map(|&size| Cut::new(Mixed::Static(size), Cut::Size)).collect();
        Tiling::new(ir, op, &cuts, interchange)
    }

    /// A pass's options serve for every op, so what lies beyond this one's depth is dropped.
    pub(crate) fn new(ir: &Ir, op: Op, cuts: &[Cut], interchange: &[i64]) -> Tiling {
        let (structure, extents): (_, Vec<_>) = match ir.structure(op) {
            Some(structure) => {
                let extents =
                    (0..structure.depth()).map(|loop_dim| structure.static_extent(ir, op, loop_dim)).collect();
                (structure, extents)
            }
            // A `tensor.pad` has a loop for each dimension of its result.
            None => {
                let shape = ir.shape(ir.result_type(op)).unwrap_or_default();
                let extents = shape.iter().map(|&size| (size != DYNAMIC).then_some(size)).collect();
                (Structure { maps: Vec::new(), is_reduction: vec![false; shape.len()] }, extents)
            }
        };
        let loops = 0..structure.depth();
        let mut order: Vec<_> = interchange
            .iter()
            .filter_map(|&loop_dim| usize::try_from(loop_dim).ok())
            .filter(|loop_dim| loops.contains(loop_dim))
            .collect();
        order.extend(loops.clone().filter(|loop_dim| !order.contains(loop_dim)).collect::<Vec<_>>());
        let cuts =
            loops.map(|loop_dim| cuts.get(loop_dim).map_or(Cut::Whole, |cut| cut.fitted(extents[loop_dim]))).collect();
        Tiling { structure, cuts, order, extents, is_parallel: false, shrinks_to_fit: true }
    }

    /// The loops that get a loop over tiles, outermost first.
    pub fn tiled_loops(&self) -> impl Iterator<Item = usize> {
        self.order.iter().copied().filter(|&loop_dim| self.cuts[loop_dim] != Cut::Whole)
    }

    pub(super) fn affects(&self, subscript: &AffineExpr) -> bool {
        subscript.any(&|part| part.as_dim().is_some_and(|loop_dim| self.cuts[loop_dim] != Cut::Whole))
    }

    pub(super) fn cut_subscripts(&self) -> impl Iterator<Item = &AffineExpr> {
        self.structure.maps.iter().flat_map(|map| &map.results).filter(|subscript| self.affects(subscript))
    }

    /// Whether iterations that differ only in these loops still come in their old order.
    pub(super) fn keeps_order_of(&self, loops: &[usize]) -> bool {
        let iterates_repeatedly =
            |loop_dim: usize, size: i64| self.extents[loop_dim].is_none_or(|extent| extent > size.max(1));
        let mut across_tiles =
            self.tiled_loops().filter(|&loop_dim| iterates_repeatedly(loop_dim, self.cuts[loop_dim].size()));
        if self.is_parallel {
            return !across_tiles.any(|loop_dim| loops.contains(&loop_dim));
        }
        let within_tile = (0..self.cuts.len())
            .filter(|&loop_dim| self.cuts[loop_dim].size() != 1 && iterates_repeatedly(loop_dim, 1));
        across_tiles.chain(within_tile).filter(|loop_dim| loops.contains(loop_dim)).is_sorted()
    }
}
