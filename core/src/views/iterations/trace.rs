//! What one run of one loop nest did, iteration by iteration.
//!
//! An iteration is one run of the body of an innermost loop, or the accesses that an outer loop makes between inner ones.

use super::grid::{Grid, last_two};
use super::induction::Induction;
use super::subviews::Subview;
use crate::ir::Op;

pub(super) const MOST_GRIDS: usize = 12;
const MOST_ITERATIONS: usize = 300_000;
const MOST_TILES: usize = 20_000;
/// Of touches, and of induction variables.
const MOST_ENTRIES: usize = 2_000_000;

#[derive(Default)]
pub(super) struct Trace {
    pub grids: Vec<Grid>,
    pub has_more_buffers: bool,
    pub iterations: Vec<Iteration>,
    /// With those that came after the recording was full.
    pub iterations_run: u32,
    /// The interpreter gave up in the middle of the nest.
    pub is_cut_short: bool,
    pub tiles: Vec<Tile>,
    pub touches: Vec<Touch>,
    pub ivs: Vec<Induction>,
    pub misses: u64,
}

/// Its touches and induction variables end where those of the next begin.
pub(super) struct Iteration {
    pub first_touch: usize,
    pub first_iv: usize,
    /// The nest's misses up to its end.
    pub misses: u64,
}

/// Iterations that share their subviews, and the induction variables of all loops that take strides.
pub(super) struct Tile {
    pub first_iteration: usize,
    pub subviews: Vec<Subview>,
}

/// One cell of an access.
#[derive(Clone, Copy)]
pub(super) struct Touch {
    pub op: Op,
    pub position: u32,
    pub grid: u8,
    pub is_write: bool,
    /// Of the access as a whole.
    pub is_miss: bool,
    /// The first cell of its access.
    pub is_first: bool,
}

impl Trace {
    pub fn is_full(&self) -> bool {
        self.iterations.len() >= MOST_ITERATIONS || self.tiles.len() >= MOST_TILES || !self.has_room_for_entries()
    }

    pub fn settle_contents(&mut self) {
        self.grids.iter_mut().filter_map(|grid| grid.contents.as_mut()).for_each(|contents| contents.settle());
    }

    pub fn has_room_for_entries(&self) -> bool {
        self.touches.len().max(self.ivs.len()) < MOST_ENTRIES
    }

    /// For one that does not fit: it is better left out than shown in part.
    pub fn drop_last_iteration(&mut self) {
        let Some(last) = self.iterations.pop() else { return };
        self.touches.truncate(last.first_touch);
        self.ivs.truncate(last.first_iv);
        self.tiles.pop_if(|tile| tile.first_iteration == self.iterations.len());
    }

    pub fn touches_of(&self, iteration: usize) -> &[Touch] {
        self.part(&self.touches, iteration, |iteration| iteration.first_touch)
    }

    pub fn ivs_of(&self, iteration: usize) -> &[Induction] {
        self.part(&self.ivs, iteration, |iteration| iteration.first_iv)
    }

    /// The tile of an iteration, and those after it.
    pub fn tiles_from(&self, iteration: usize) -> &[Tile] {
        &self.tiles[self.tiles.partition_point(|tile| tile.first_iteration <= iteration) - 1..]
    }

    fn part<'a, T>(&self, all: &'a [T], iteration: usize, start: fn(&Iteration) -> usize) -> &'a [T] {
        &all[start(&self.iterations[iteration])..self.iterations.get(iteration + 1).map_or(all.len(), start)]
    }

    /// Marks where each tile starts in each buffer: at its subviews, or else at the corner of what it touches.
    pub fn mark_tile_starts(&mut self) {
        for (index, tile) in self.tiles.iter().enumerate().filter(|_| self.tiles.len() > 1) {
            let first_touch = |tile: &Tile| self.iterations[tile.first_iteration].first_touch;
            let next = self.tiles.get(index + 1).map(first_touch);
            let touches = &self.touches[first_touch(tile)..next.unwrap_or(self.touches.len())];
            for (number, grid) in self.grids.iter_mut().enumerate() {
                let subviews = tile.subviews.iter().filter(|subview| subview.grid == number);
                let mut corners: Vec<_> =
                    subviews.map(|subview| last_two(&subview.first, 0).map(|at| at as usize)).collect();
                if corners.is_empty() {
                    let own = touches.iter().filter(|touch| usize::from(touch.grid) == number);
                    let places =
                        own.map(|touch| grid.locate(touch.position as usize)).map(|[_, row, column]| [row, column]);
                    corners.extend(places.reduce(|a, b| [a[0].min(b[0]), a[1].min(b[1])]));
                }
                for [row, column] in corners {
                    grid.tile_starts[0][row] = true;
                    grid.tile_starts[1][column] = true;
                }
            }
        }
    }
}
