//! The pass's options, fitted to one op.

use crate::ir::affine::AffineExpr;
use crate::ir::{Ir, Op, Structure};
use crate::rewrite::Options;

pub(crate) struct Tiling {
    pub structure: Structure,
    /// One for each of the op's loops. 0 leaves it untiled.
    pub sizes: Vec<i64>,
    /// All the op's loops, in the order of their loops over tiles.
    pub order: Vec<usize>,
    /// The extent of each loop, where it is static.
    pub extents: Vec<Option<i64>>,
}

impl Tiling {
    pub(super) fn of(ir: &Ir, op: Op, options: &Options) -> Tiling {
        Tiling::new(ir, op, options.list("tile-sizes"), options.list("interchange"))
    }

    /// The options serve for every op, so what lies beyond this one's depth is dropped.
    pub(super) fn new(ir: &Ir, op: Op, sizes: &[i64], interchange: &[i64]) -> Tiling {
        let structure = ir.structure(op).expect("only structured ops are tiled");
        let loops = 0..structure.depth();
        let mut order: Vec<_> = interchange
            .iter()
            .filter_map(|&loop_dim| usize::try_from(loop_dim).ok())
            .filter(|loop_dim| loops.contains(loop_dim))
            .collect();
        order.extend(loops.clone().filter(|loop_dim| !order.contains(loop_dim)).collect::<Vec<_>>());
        let sizes = loops.clone().map(|loop_dim| sizes.get(loop_dim).copied().unwrap_or(0)).collect();
        let extents = loops.map(|loop_dim| structure.static_extent(ir, op, loop_dim)).collect();
        Tiling { structure, sizes, order, extents }
    }

    /// The loops that get a loop over tiles, outermost first.
    pub fn tiled_loops(&self) -> impl Iterator<Item = usize> {
        self.order.iter().copied().filter(|&loop_dim| self.sizes[loop_dim] > 0)
    }

    pub(super) fn affects(&self, subscript: &AffineExpr) -> bool {
        subscript.any(&|part| part.as_dim().is_some_and(|loop_dim| self.sizes[loop_dim] > 0))
    }

    /// Whether iterations that differ only in these loops still come in their old order.
    pub(super) fn keeps_order_of(&self, loops: &[usize]) -> bool {
        let iterates_repeatedly =
            |loop_dim: usize, size: i64| self.extents[loop_dim].is_none_or(|extent| extent > size);
        let across_tiles = self.tiled_loops().filter(|&loop_dim| iterates_repeatedly(loop_dim, self.sizes[loop_dim]));
        let within_tile =
            (0..self.sizes.len()).filter(|&loop_dim| self.sizes[loop_dim] != 1 && iterates_repeatedly(loop_dim, 1));
        across_tiles.chain(within_tile).filter(|loop_dim| loops.contains(loop_dim)).is_sorted()
    }
}
