//! Where each buffer goes, and how large a cell can be. The browser works out the size from the room that it has.

use toyground_core::playground::BufferView;

/// In pixels: a line of a buffer's captions, and the gaps around it.
const LINE_HEIGHT: usize = 16;
const GAP: usize = 24;
/// The induction variables and the legend, where they have a row of their own.
const KEY_HEIGHT: usize = 40;
/// The room that the choice between one column and two is made for.
const USUAL_ROOM: [usize; 3] = [680, 440, 450];
/// The same as the browser finds it: the width, the height, and the width beside a column of captions.
const ROOM: [&str; 3] = ["100cqw", "100cqh", "100cqw - var(--caption)"];

pub struct Arrangement {
    /// Two inputs and a result, as on a blackboard: the second input above the result, the first beside it, and the
    /// key in the free corner.
    pub is_product: bool,
    pub order: Vec<usize>,
    pub style: String,
}

/// A length: so many cells, and so many pixels.
#[derive(Clone, Copy, Default)]
struct Length {
    cells: usize,
    pixels: usize,
}

impl Arrangement {
    pub fn of(buffers: &[BufferView]) -> Arrangement {
        let is_product = matches!(buffers, [_, b, c] if !b.is_written && c.is_written && c.shape.len() <= 2);
        let order = if is_product { vec![1, 0, 2] } else { (0..buffers.len()).collect() };
        let corner = is_product.then(|| [Length::default(); 2]);
        let slots: Vec<_> = corner.into_iter().chain(order.iter().map(|&index| size(&buffers[index]))).collect();
        let key_height = if is_product { 0 } else { KEY_HEIGHT };
        let usual_cell = |&columns: &usize| {
            let cell = |(axis, it): (usize, Length)| USUAL_ROOM[axis].saturating_sub(it.pixels) / it.cells.max(1);
            demands(&slots, columns, key_height).into_iter().map(cell).min().map(|cell| cell.min(30))
        };
        let columns = if is_product { 2 } else { (1..=slots.len().min(2)).max_by_key(usual_cell).unwrap_or(1) };
        let limit = |(axis, it): (usize, Length)| format!("({} - {}px) / {}", ROOM[axis], it.pixels, it.cells.max(1));
        let limits: Vec<_> = demands(&slots, columns, key_height).into_iter().map(limit).collect();
        let style = format!("--columns: {columns}; --fitting-cell: min({})", limits.join(", "));
        Arrangement { is_product, order, style }
    }
}

/// Width and height, with the title, the labels of slices and the captions.
fn size(buffer: &BufferView) -> [Length; 2] {
    let slices = buffer.slices.len();
    let subview_lines: usize = buffer.subviews.iter().map(|caption| caption.lines().count()).sum();
    let lines = 2 + usize::from(buffer.shape.len() > 2) + subview_lines;
    [
        Length { cells: buffer.columns * slices, pixels: GAP / 2 * slices.saturating_sub(1) },
        Length { cells: buffer.rows, pixels: lines * LINE_HEIGHT },
    ]
}

/// The lengths that must fit, each with an index into [`ROOM`].
fn demands(slots: &[[Length; 2]], columns: usize, key_height: usize) -> Vec<(usize, Length)> {
    let largest = |a: Length, b: Length| Length { cells: a.cells.max(b.cells), pixels: a.pixels.max(b.pixels) };
    let total = |a: Length, b: Length| Length { cells: a.cells + b.cells, pixels: a.pixels + b.pixels + GAP };
    let width =
        |column| slots.iter().skip(column).step_by(columns).map(|slot| slot[0]).fold(Length::default(), largest);
    let heights = slots.chunks(columns).map(|row| row.iter().map(|slot| slot[1]).fold(Length::default(), largest));
    let margin = Length { cells: 0, pixels: GAP / 2 };
    let mut demands = vec![
        (0, (0..columns).map(width).fold(margin, total)),
        (1, heights.fold(Length { cells: 0, pixels: key_height + GAP / 4 }, total)),
    ];
    if columns == 2 {
        // The other column may be only as wide as its captions.
        demands.extend([0, 1].map(|column| (2, [width(column), Length::default()].into_iter().fold(margin, total))));
    }
    demands
}
