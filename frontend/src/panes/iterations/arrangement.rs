//! Where each buffer goes, and how large a cell can be in the room that there is.

use toyground_core::playground::BufferView;

/// In pixels: a line of a buffer's captions, the gap between two buffers, and the margins round all.
const LINE_HEIGHT: usize = 16;
const GAP: usize = 16;
const MARGINS: [usize; 2] = [24, 12];
/// The induction variables and the legend, where they have a row of their own.
const KEY_HEIGHT: usize = 24;
const CELL_SIZES: std::ops::RangeInclusive<usize> = 3..=64;
const NARROWEST_CAPTION: usize = 150;
/// A grid with up to so many cells a side has cells of this size at least, even if the pane must scroll. In a pane that is
/// not maximized, half of it will do.
const SMALL_GRID: usize = 12;
const LEGIBLE_CELL: usize = 16;

#[derive(Debug)]
pub struct Arrangement {
    /// Two inputs and a result, as on a blackboard: the second input above the result, the first beside it, and the
    /// key in the free corner.
    pub is_product: bool,
    pub order: Vec<usize>,
    pub columns: usize,
    /// In pixels.
    pub cell: usize,
    pub caption: usize,
}

impl Arrangement {
    pub fn of(buffers: &[BufferView], room: [usize; 2], is_maximized: bool) -> Arrangement {
        let digits = buffers.iter().flat_map(|it| &it.shape).map(|size| size.to_string().len()).max().unwrap_or(1);
        let half = room[0].saturating_sub(MARGINS[0] + GAP) / 2;
        let caption = (158 + 14 * digits).min(half.max(NARROWEST_CAPTION));
        let in_rows = (1..=buffers.len().max(1)).map(|columns| (false, (0..buffers.len()).collect(), columns));
        let is_product = matches!(buffers, [_, b, c] if !b.is_written && c.is_written && c.shape.len() <= 2);
        let candidates = in_rows.chain(is_product.then(|| (true, vec![1, 0, 2], 2)));

        let is_small = buffers.iter().all(|it| it.rows.max(it.columns) <= SMALL_GRID);
        let least = match (is_small, is_maximized) {
            (true, true) => LEGIBLE_CELL,
            (true, false) => LEGIBLE_CELL / 2,
            (false, _) => *CELL_SIZES.start(),
        };
        let sized = candidates.map(|(is_product, order, columns)| {
            let mut it = Arrangement { is_product, order, columns, cell: *CELL_SIZES.end(), caption };
            let overflows = |it: &Arrangement, axis: usize| it.size(buffers)[axis] > room[axis];
            while overflows(&it, 0) && it.cell > *CELL_SIZES.start() || overflows(&it, 1) && it.cell > least {
                it.cell -= 1;
            }
            // The blackboard is worth cells that are a little smaller.
            let score = it.cell * if is_product { 5 } else { 4 };
            let excess = it.size(buffers)[1].saturating_sub(room[1]);
            ((!overflows(&it, 0), it.cell >= least, usize::MAX - excess, score), it)
        });
        sized.max_by_key(|(rank, _)| *rank).expect("one column is always a candidate").1
    }

    fn size(&self, buffers: &[BufferView]) -> [usize; 2] {
        let corner = self.is_product.then_some([self.caption, 5 * LINE_HEIGHT]);
        let slots: Vec<_> =
            corner.into_iter().chain(self.order.iter().map(|&index| self.slot(&buffers[index]))).collect();
        let widths = (0..self.columns)
            .filter_map(|column| slots.iter().skip(column).step_by(self.columns).map(|it| it[0]).max());
        let heights = slots.chunks(self.columns).filter_map(|row| row.iter().map(|it| it[1]).max());
        let key = (!self.is_product).then_some(KEY_HEIGHT);
        let total =
            |sizes: &mut dyn Iterator<Item = usize>| sizes.map(|size| size + GAP).sum::<usize>().saturating_sub(GAP);
        [total(&mut { widths }) + MARGINS[0], total(&mut heights.chain(key)) + MARGINS[1]]
    }

    /// Width and height, with the title, the labels of slices and the captions.
    fn slot(&self, buffer: &BufferView) -> [usize; 2] {
        let slices = buffer.slices.len();
        let subview_lines: usize = buffer.subviews.iter().map(|caption| caption.lines().count()).sum();
        let lines = 2 + usize::from(buffer.shape.len() > 2) + subview_lines;
        let width = (buffer.columns * self.cell + GAP) * slices - GAP;
        [width.max(self.caption), buffer.rows * self.cell + lines * LINE_HEIGHT + GAP / 2]
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use toyground_core::playground::SliceView;

    fn product(size: usize) -> Vec<BufferView> {
        let buffer = |is_written| {
            let mut buffer = BufferView::default();
            (buffer.shape, buffer.rows, buffer.columns) = (vec![size as i64; 2], size, size);
            (buffer.slices, buffer.subviews) = (vec![SliceView::default()], vec!["a\nb\nc".into()]);
            buffer.is_written = is_written;
            buffer
        };
        [false, false, true].map(buffer).into()
    }

    #[test]
    fn the_arrangement_follows_the_shape_of_the_room() {
        let wide = Arrangement::of(&product(12), [850, 480], true);
        assert!(!wide.is_product && wide.columns == 3 && wide.cell >= 20, "{wide:?}");
        assert!(Arrangement::of(&product(12), [800, 900], true).is_product);
        assert_eq!(Arrangement::of(&product(12), [300, 900], false).columns, 1);
    }

    #[test]
    fn only_a_maximized_pane_would_rather_scroll_than_shrink_a_small_grid() {
        assert_eq!(Arrangement::of(&product(12), [700, 250], true).cell, LEGIBLE_CELL);
        assert!(Arrangement::of(&product(12), [700, 250], false).cell < LEGIBLE_CELL);
    }
}
