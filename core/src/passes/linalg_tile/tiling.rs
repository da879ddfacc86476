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
            .filter_map(|&counter| usize::try_from(counter).ok())
            .filter(|counter| loops.contains(counter))
            .collect();
        order.extend(loops.clone().filter(|counter| !order.contains(counter)).collect::<Vec<_>>());
        let sizes = loops.clone().map(|counter| sizes.get(counter).copied().unwrap_or(0)).collect();
        let extents = loops.map(|counter| structure.static_extent(ir, op, counter)).collect();
        Tiling { structure, sizes, order, extents }
    }

    /// The loops that get a loop over tiles, outermost first.
    pub fn tiled_loops(&self) -> impl Iterator<Item = usize> {
        self.order.iter().copied().filter(|&counter| self.sizes[counter] > 0)
    }

    pub(super) fn affects(&self, subscript: &AffineExpr) -> bool {
        subscript.any(&|part| part.as_dim().is_some_and(|counter| self.sizes[counter] > 0))
    }

    /// Whether turns that differ only in these loops still come in their old order.
    pub(super) fn keeps_order_of(&self, loops: &[usize]) -> bool {
        let turns_repeatedly = |counter: usize, size: i64| self.extents[counter].is_none_or(|extent| extent > size);
        let across_tiles = self.tiled_loops().filter(|&counter| turns_repeatedly(counter, self.sizes[counter]));
        let within_tile =
            (0..self.sizes.len()).filter(|&counter| self.sizes[counter] != 1 && turns_repeatedly(counter, 1));
        across_tiles.chain(within_tile).filter(|counter| loops.contains(counter)).is_sorted()
    }
}
