//! A buffer as it is drawn: slices of its last two dimensions, scaled down so that no side has too many cells.

use super::Area;
use super::contents::Contents;
use crate::ir::{List, Value};

const MOST_CELLS_A_SIDE: usize = 40;
const MOST_NUMBERS: usize = 1024;

pub(super) struct Grid {
    /// The result of the op that allocated it.
    pub value: Value,
    pub shape: Vec<i64>,
    /// The rows and columns of elements in a slice, in a drawn cell, and the drawn cells in a slice.
    pub extent: [usize; 2],
    pub scale: [usize; 2],
    pub cells: [usize; 2],
    pub is_written: bool,
    /// For each drawn cell, the last iteration to touch it. It goes on past the end of the recording.
    pub last_touch: Vec<u32>,
    /// For each row and each column of elements, whether a tile starts there.
    pub tile_starts: [Vec<bool>; 2],
    /// Only where each cell is one element, and there are few.
    pub contents: Option<Contents>,
}

const NEVER: u32 = u32::MAX;

impl Grid {
    /// The buffer must have an element.
    pub fn new(value: Value, shape: Vec<i64>) -> Grid {
        let extent = last_two(&shape, 1).map(|size| size as usize);
        let scale = extent.map(|size| size.div_ceil(MOST_CELLS_A_SIDE));
        let cells = [0, 1].map(|axis| extent[axis].div_ceil(scale[axis]));
        let slices = shape.iter().rev().skip(2).product::<i64>() as usize;
        let last_touch = vec![NEVER; slices * cells[0] * cells[1]];
        let tile_starts = extent.map(|size| vec![false; size]);
        let has_numbers = scale == [1, 1] && slices * cells[0] * cells[1] <= MOST_NUMBERS;
        let contents = has_numbers.then(Contents::default);
        Grid { value, shape, extent, scale, cells, is_written: false, last_touch, tile_starts, contents }
    }

    pub fn cells_a_slice(&self) -> usize {
        self.cells[0] * self.cells[1]
    }

    pub fn slice_count(&self) -> usize {
        self.last_touch.len() / self.cells_a_slice()
    }

    /// The sizes of the dimensions that tell slices apart.
    pub fn outer_shape(&self) -> &[i64] {
        &self.shape[..self.shape.len().saturating_sub(2)]
    }

    /// The slice, row and column of the element at a position in the buffer.
    pub fn locate(&self, position: usize) -> [usize; 3] {
        let [rows, columns] = self.extent;
        [position / (rows * columns), position / columns % rows, position % columns]
    }

    /// The number of the drawn cell that holds an element.
    pub fn cell_of(&self, position: usize) -> usize {
        if self.scale == [1, 1] {
            return position;
        }
        let [slice, row, column] = self.locate(position);
        slice * self.cells_a_slice() + row / self.scale[0] * self.cells[1] + column / self.scale[1]
    }

    /// A run of drawn cells within one row.
    pub fn area_of_cells(&self, first: usize, count: usize) -> Area {
        let row = first % self.cells_a_slice() / self.cells[1];
        let column = first % self.cells[1];
        Area { top: row as f32, left: column as f32, height: 1.0, width: count as f32 }
    }

    /// Where an edge between elements is drawn. The last cell of a side may hold fewer elements than the others.
    pub fn edge(&self, axis: usize, element: usize) -> f32 {
        if element == self.extent[axis] { self.cells[axis] as f32 } else { element as f32 / self.scale[axis] as f32 }
    }

    /// `[2, 9]`, or `[2…3, 8…9]` for a cell that stands for several elements.
    pub fn format_cell(&self, number: usize) -> String {
        let slice = number / self.cells_a_slice();
        let within = number % self.cells_a_slice();
        let range = |axis: usize, cell: usize| {
            let first = cell * self.scale[axis];
            let last = ((cell + 1) * self.scale[axis]).min(self.extent[axis]) - 1;
            if first == last { first.to_string() } else { format!("{first}…{last}") }
        };
        let inner = [range(0, within / self.cells[1]), range(1, within % self.cells[1])];
        let outer = index_of(slice, self.outer_shape()).into_iter().map(|index| index.to_string());
        let subscripts: Vec<_> = outer.chain(inner.into_iter().skip(2 - self.shape.len().min(2))).collect();
        format!("[{}]", subscripts.join(", "))
    }
}

/// The index of the element at a position in row-major order.
pub(super) fn index_of(position: usize, shape: &[i64]) -> List<i64> {
    let mut index = List::from_slice(shape);
    let mut rest = position as i64;
    for entry in index.iter_mut().rev() {
        (*entry, rest) = (rest % *entry, rest / *entry);
    }
    index
}

/// The entries for the row and the column, where a rank below 2 has them.
pub(super) fn last_two(list: &[i64], missing: i64) -> [i64; 2] {
    [2, 1].map(|from_end| list.len().checked_sub(from_end).map_or(missing, |dim| list[dim]))
}
