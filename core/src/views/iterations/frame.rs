//! One iteration of a trace, ready to draw.

use super::grid::{Grid, index_of, last_two};
use super::induction::format_ivs;
use super::subviews::Subview;
use super::trace::{Touch, Trace};
use super::{Area, BufferView, CellHistory, CellId, IterationsView, Playhead, SliceView, Visit};
use crate::formats::PrintOptions;
use crate::ir::Scalar;
use crate::session::OpId;
use crate::session::scene::Snapshot;
use crate::sort::SharedSort;
use crate::views::contents;
use crate::views::loop_names::plain;

/// A buffer with more slices shows only those that the iteration touches.
const MOST_SLICES: usize = 4;
const MOST_LISTED_ACCESSES: usize = 6;
const MOST_VISITS: usize = 200;

pub(super) struct Frame<'a> {
    pub snapshot: &'a Snapshot,
    pub trace: &'a Trace,
    pub print_options: PrintOptions,
}

impl Frame<'_> {
    pub fn fill(&self, view: &mut IterationsView, playhead: &Playhead) {
        let trace = self.trace;
        let Some(last) = trace.iterations.len().checked_sub(1) else { return };
        let now = playhead.iteration.min(last);
        view.iteration = now;
        view.iteration_count = last + 1;
        view.misses_so_far = trace.iterations[now].misses;
        view.nest_misses = trace.misses;
        view.next_tile = trace.tiles_from(now).get(1).map(|tile| tile.first_iteration);
        view.ivs = self.ivs(now);

        view.ops = trace.touches_of(now).iter().map(|touch| touch.op.into()).collect();
        view.ops.shared_sort();
        view.ops.dedup();
        if view.ops.is_empty() {
            view.ops.extend(trace.ivs_of(now).last().map(|iv| OpId::from(iv.op)));
        }

        let mut order: Vec<_> = (0..trace.grids.len()).collect();
        order.shared_sort_by_key(|&grid| trace.grids[grid].is_written);
        view.buffers = order.iter().map(|&grid| self.buffer(grid, now)).collect();
        view.cell = playhead.cell.and_then(|CellId { buffer, number }| self.history(*order.get(buffer)?, number));
    }

    fn ivs(&self, iteration: usize) -> Vec<String> {
        format_ivs(self.snapshot, self.trace.ivs_of(iteration), self.print_options)
    }

    fn buffer(&self, index: usize, now: usize) -> BufferView {
        let trace = self.trace;
        let grid = &self.trace.grids[index];
        let is_own = |touch: &&Touch| usize::from(touch.grid) == index;
        let touches: Vec<_> = trace.touches_of(now).iter().filter(is_own).copied().collect();
        let mut subviews: Vec<_> = trace.tiles_from(now)[0].subviews.iter().filter(|it| it.grid == index).collect();
        subviews.reverse();

        let slice_of = |touch: &Touch| grid.locate(touch.position as usize)[0];
        let mut slices: Vec<_> = match grid.slice_count() {
            count @ ..=MOST_SLICES => (0..count).collect(),
            _ => touches.iter().map(slice_of).collect(),
        };
        slices.shared_sort();
        slices.dedup();
        if slices.is_empty() {
            let earlier = &trace.touches[..trace.iterations[now].first_touch];
            slices.push(earlier.iter().rfind(is_own).map_or(0, slice_of));
        }

        let borders = |axis: usize| {
            // Within a drawn cell, borders would run together.
            let mut starts: Vec<_> = (1..grid.extent[axis]).filter(|&at| grid.tile_starts[axis][at]).collect();
            starts.dedup_by_key(|at| *at / grid.scale[axis]);
            starts.into_iter().map(|at| grid.edge(axis, at)).collect()
        };
        // What the nest would still touch is unknown, so no cell is done.
        let done_before = if trace.is_cut_short { 0 } else { now };
        let elements = grid.contents.as_ref().and_then(|it| it.after(now as u32, grid.last_touch.len()));
        let slice_view = |index| {
            let own =
                elements.iter().flat_map(|elements| &elements[index * grid.cells_a_slice()..][..grid.cells_a_slice()]);
            let numbers = own.map(|&element| self.number(grid, element)).collect();
            SliceView { numbers, ..slice(grid, index, &touches, &subviews, done_before) }
        };
        BufferView {
            name: plain(self.snapshot.format(grid.value, self.print_options)),
            shape: grid.shape.clone(),
            rows: grid.cells[0],
            columns: grid.cells[1],
            scale: grid.scale,
            row_borders: borders(0),
            column_borders: borders(1),
            is_written: grid.is_written,
            slices: slices.into_iter().take(MOST_SLICES).map(slice_view).collect(),
            accesses: format_accesses(grid, &touches),
            subviews: subviews.iter().map(|subview| subview.caption.clone()).collect(),
        }
    }

    fn number(&self, grid: &Grid, element: Scalar) -> String {
        match element {
            Scalar::Undefined => String::new(),
            _ => contents::cell(&self.snapshot.ir, grid.value, element),
        }
    }

    fn history(&self, index: usize, cell: usize) -> Option<CellHistory> {
        let grid = &self.trace.grids[index];
        grid.last_touch.get(cell)?;
        let title = plain(self.snapshot.format(grid.value, self.print_options)) + &grid.format_cell(cell);
        let is_partial = self.trace.is_cut_short || self.trace.iterations.len() < self.trace.iterations_run as usize;
        let mut history = CellHistory { title, is_partial, ..CellHistory::default() };
        let is_here =
            |touch: &&Touch| usize::from(touch.grid) == index && grid.cell_of(touch.position as usize) == cell;
        for iteration in 0..self.trace.iterations.len() {
            let mut touches = self.trace.touches_of(iteration).iter().filter(is_here).peekable();
            if touches.peek().is_none() {
                continue;
            }
            history.visit_count += 1;
            if history.visits.len() < MOST_VISITS {
                let show = |touch: &Touch| format!("{}{}", verb(touch), if touch.is_miss { " (miss)" } else { "" });
                let accesses: Vec<_> = touches.take(MOST_LISTED_ACCESSES).map(show).collect();
                history.visits.push(Visit { iteration, ivs: self.ivs(iteration), accesses: accesses.join(", ") });
            }
        }
        Some(history)
    }
}

fn slice(grid: &Grid, slice: usize, touches: &[Touch], subviews: &[&Subview], done_before: usize) -> SliceView {
    let outer = index_of(slice, grid.outer_shape());
    let first_cell = slice * grid.cells_a_slice();
    let touched = |is_write: bool| {
        let mut marks = vec![false; grid.cells_a_slice()];
        let cells =
            touches.iter().filter(|touch| touch.is_write == is_write).map(|it| grid.cell_of(it.position as usize));
        cells.filter(|cell| cell / grid.cells_a_slice() == slice).for_each(|cell| marks[cell - first_cell] = true);
        (0..marks.len()).filter(|&cell| marks[cell]).map(|cell| grid.area_of_cells(cell, 1)).collect()
    };
    let reaches_slice =
        |it: &&&Subview| outer.iter().enumerate().all(|(dim, at)| (it.first[dim]..=it.last[dim]).contains(at));
    let area = |subview: &&Subview| {
        let first = last_two(&subview.first, 0);
        let last = last_two(&subview.last, 0);
        let [top, left] = [0, 1].map(|axis| grid.edge(axis, first[axis] as usize));
        let [bottom, right] = [0, 1].map(|axis| grid.edge(axis, last[axis] as usize + 1));
        Area { top, left, height: bottom - top, width: right - left }
    };

    let is_done = |last: &u32| (*last as usize) < done_before;
    let mut done = Vec::new();
    let mut cell = 0;
    let rows = grid.last_touch[first_cell..][..grid.cells_a_slice()].chunks(grid.cells[1]);
    for run in rows.flat_map(|row| row.chunk_by(|a, b| is_done(a) == is_done(b))) {
        done.extend(is_done(&run[0]).then(|| grid.area_of_cells(cell, run.len())));
        cell += run.len();
    }

    let subscripts: Vec<_> = outer.iter().map(i64::to_string).collect();
    SliceView {
        label: if outer.is_empty() { String::new() } else { format!("[{}, :, :]", subscripts.join(", ")) },
        first_cell,
        reads: touched(false),
        writes: touched(true),
        subviews: subviews.iter().filter(reaches_slice).map(area).collect(),
        done,
        numbers: Vec::new(),
    }
}

fn format_accesses(grid: &Grid, touches: &[Touch]) -> Vec<String> {
    let show = |cells: &[Touch]| {
        let index = index_of(cells[0].position as usize, &grid.shape);
        let place = match cells.len() {
            _ if index.is_empty() => String::new(),
            1 => format!(" {index:?}"),
            count => format!(" {count} cells from {index:?}"),
        };
        format!("{}{place}: {}", verb(&cells[0]), if cells[0].is_miss { "miss" } else { "hit" })
    };
    let mut accesses = touches.chunk_by(|_, next| !next.is_first);
    let mut written: Vec<_> = accesses.by_ref().take(MOST_LISTED_ACCESSES).map(show).collect();
    written.extend(Some(accesses.count()).filter(|&more| more > 0).map(|more| format!("and {more} more")));
    written
}

fn verb(touch: &Touch) -> &'static str {
    if touch.is_write { "write" } else { "read" }
}
