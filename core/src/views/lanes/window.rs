//! What fits in a picture: a few lanes of the vector, and the cells of the memref around theirs.

use super::MemrefSlice;
use crate::ir::List;
use crate::sort::SharedSort;
use std::ops::{Range, RangeInclusive};

const MOST_LANES: usize = 16;
/// The window grows to this size, or as far as the lanes reach.
const ROWS: i64 = 6;
const COLUMNS: i64 = 12;

/// The lanes that are shown with this one. They form a box, so their cells lie close together.
pub(super) fn lanes_around(shape: &[i64], lane: usize) -> Range<usize> {
    let mut inner = 1;
    for &size in shape.iter().rev() {
        let whole = inner * size as usize;
        if whole > MOST_LANES {
            let base = lane - lane % whole;
            let page = MOST_LANES / inner * inner;
            let first = lane - (lane - base) % page;
            return first..(first + page).min(base + whole);
        }
        inner = whole;
    }
    0..inner
}

/// The index of the lane with this number in row-major order.
pub(super) fn lane_index(shape: &[i64], lane: usize) -> Vec<i64> {
    let mut index = vec![0; shape.len()];
    let mut rest = lane as i64;
    for (place, size) in index.iter_mut().zip(shape).rev() {
        *place = rest % size;
        rest /= size;
    }
    index
}

pub(super) struct Window {
    rows: Side,
    columns: Side,
    /// For each slice, its top left cell.
    corners: Vec<List<i64>>,
}

/// The rows or the columns.
struct Side {
    /// Below rank 2, a side may have no dimension to run along.
    dim: Option<usize>,
    indices: RangeInclusive<i64>,
}

impl Window {
    /// It spreads out the two dimensions in which the cells differ most, and slices through the others.
    pub fn around(cells: &[List<i64>], shape: &[i64]) -> Window {
        let reach = |dim: usize| {
            let indices = || cells.iter().map(|cell| cell[dim]);
            (indices().min().unwrap_or(0), indices().max().unwrap_or(0))
        };
        let mut dims: Vec<_> = (0..shape.len()).collect();
        dims.shared_sort_by_key(|&dim| reach(dim).1 - reach(dim).0);
        let mut drawn = dims.split_off(shape.len().saturating_sub(2));
        drawn.shared_sort();
        let side = |dim: Option<usize>, room| Side {
            dim,
            indices: dim.map_or(0..=0, |dim| widened(reach(dim), shape[dim], room)),
        };
        let columns = side(drawn.pop(), COLUMNS);
        let rows = side(drawn.pop(), ROWS);
        let mut window = Window { rows, columns, corners: Vec::new() };
        for cell in cells {
            let corner = window.corner_of(cell);
            if !window.corners.contains(&corner) {
                window.corners.push(corner);
            }
        }
        window
    }

    /// The slice, row and column of one of the cells that it was made around.
    pub fn place(&self, cell: &[i64]) -> [usize; 3] {
        let offset = |side: &Side| side.dim.map_or(0, |dim| (cell[dim] - side.indices.start()) as usize);
        let corner = self.corner_of(cell);
        [self.corners.iter().position(|other| *other == corner).unwrap_or(0), offset(&self.rows), offset(&self.columns)]
    }

    pub fn slices(&self, text: impl Fn(&[i64]) -> Option<String>) -> Vec<MemrefSlice> {
        let slice = |corner: &List<i64>| {
            let row = |row| self.columns.indices.clone().map(|column| text(&self.moved(corner, row, column))).collect();
            let cells = self.rows.indices.clone().map(row).collect();
            MemrefSlice { label: self.label(corner), rows: self.rows.labels(), columns: self.columns.labels(), cells }
        };
        self.corners.iter().map(slice).collect()
    }

    fn label(&self, corner: &[i64]) -> String {
        let is_drawn = |dim| [self.rows.dim, self.columns.dim].contains(&Some(dim));
        let show = |(dim, index): (usize, &i64)| if is_drawn(dim) { ":".into() } else { index.to_string() };
        let indices: Vec<_> = corner.iter().enumerate().map(show).collect();
        if corner.len() > 2 { format!("[{}]", indices.join(", ")) } else { String::new() }
    }

    fn corner_of(&self, cell: &[i64]) -> List<i64> {
        self.moved(cell, *self.rows.indices.start(), *self.columns.indices.start())
    }

    fn moved(&self, cell: &[i64], row: i64, column: i64) -> List<i64> {
        let mut cell = List::from_slice(cell);
        for (dim, index) in [(self.rows.dim, row), (self.columns.dim, column)] {
            dim.into_iter().for_each(|dim| cell[dim] = index);
        }
        cell
    }
}

impl Side {
    fn labels(&self) -> Vec<String> {
        self.indices.clone().map(|index| self.dim.map(|_| index.to_string()).unwrap_or_default()).collect()
    }
}

/// Takes in neighbours on both sides, as long as there is room and they lead into the memref.
fn widened((mut first, mut last): (i64, i64), size: i64, room: i64) -> RangeInclusive<i64> {
    for _ in 0..room {
        first -= i64::from(first > 0 && last - first + 1 < room);
        last += i64::from(last < size - 1 && last - first + 1 < room);
    }
    first..=last
}
