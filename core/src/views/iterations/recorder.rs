//! Watches a run, and records the first time that it goes through one loop nest.

use super::census::{Census, CensusTaker};
use super::grid::Grid;
use super::induction::Induction;
use super::subviews::{Subview, subviews_behind};
use super::trace::{Iteration, MOST_GRIDS, Tile, Touch, Trace};
use crate::interpret::{self, Access, CacheShape, Datum, Machine, Progress, Storage, Watcher};
use crate::ir::{Block, Ir, List, Op, Scalar, Value};
use crate::limits;
use rustc_hash::{FxHashMap, FxHashSet};

pub(super) fn record(ir: &Ir, nest: Op, cache: CacheShape) -> (Trace, Census) {
    let census = CensusTaker::new(ir, cache);
    let mut recorder = Recorder { ir, nest, census, trace: Trace::default(), run: Default::default() };
    let run = interpret::run(ir, limits::PAGE_RUN_STEPS, Some(&mut recorder));
    // A trap among a structured op's reads leaves an iteration whose induction variables never came.
    if recorder.run.has_read_ahead && recorder.is_recording() {
        recorder.trace.drop_last_iteration();
        recorder.trace.iterations_run -= 1;
    }
    recorder.trace.settle_contents();
    recorder.trace.mark_tile_starts();
    let census = recorder.census.finish(ir, run);
    recorder.trace.is_cut_short = census.is_partial() && !recorder.run.loops.is_empty();
    (recorder.trace, census)
}

struct Recorder<'a> {
    ir: &'a Ir,
    nest: Op,
    census: CensusTaker<'a>,
    trace: Trace,
    run: RunState,
}

#[derive(Default)]
struct RunState {
    has_started: bool,
    /// The loops under way, from the nest inwards, each with its induction variables.
    loops: Vec<(Op, List<i64>)>,
    /// By the numbers of the buffers that are alive.
    buffers: FxHashMap<usize, KnownBuffer>,
    /// The buffer that each grid shows at present.
    shown_buffers: Vec<usize>,
    is_innermost: FxHashMap<Op, bool>,
    /// The loops that were seen to step by more than 1.
    striding: FxHashSet<Op>,
    /// Each op with each grid.
    accessed_in_tile: FxHashSet<(Op, usize)>,
    is_in_iteration: bool,
    tile_has_ended: bool,
    /// A structured op reads its operands before it enters its body, so before it says which iteration this is.
    has_read_ahead: bool,
}

struct KnownBuffer {
    value: Value,
    shape: Vec<i64>,
    grid: Option<usize>,
}

impl Watcher for Recorder<'_> {
    fn on_value(&mut self, value: Value, datum: &Datum, call: Option<Op>) {
        self.census.on_value(value, datum, call);
        let Datum::MemRef(view) = datum else { return };
        let known = || KnownBuffer { value, shape: view.of_scalars().shape, grid: None };
        self.run.buffers.entry(view.buffer.number).or_insert_with(known);
        self.run.tile_has_ended |= self.ir.producer(value).is_some_and(|op| self.ir.is_slice(op));
    }

    fn on_free(&mut self, buffer: usize) {
        self.census.on_free(buffer);
        self.run.buffers.remove(&buffer);
    }

    fn on_start(&mut self, op: Op) {
        self.census.on_start(op);
        let starts_nest = op == self.nest && !std::mem::replace(&mut self.run.has_started, true);
        if starts_nest || !self.run.loops.is_empty() && self.ir.is_loop(op) {
            self.run.loops.push((op, List::new()));
            self.run.is_in_iteration = false;
        }
    }

    fn on_enter(&mut self, op: Op, block: Block, arguments: &[Datum], progress: &Progress) {
        let ir = self.ir;
        let is_iteration = |(innermost, _): &&mut (Op, _)| *innermost == op && ir.body(op) == Some(block);
        let Some((_, ivs)) = self.run.loops.last_mut().filter(is_iteration) else { return };
        let number = |datum: &Datum| if let [Scalar::Int(number)] = datum.elements() { *number } else { 0 };
        let before = ivs.first().copied();
        *ivs = match ir.induction_variables(op).len() {
            // A structured op's own induction variables are its index, then its extents.
            _ if ir.is_structured(op) => progress.ivs[..progress.ivs.len() / 2].into(),
            0 => List::from_slice(&[before.map_or(0, |iteration| iteration + 1)]),
            count => arguments[..count].iter().map(number).collect(),
        };
        let has_no_loop_inside = || !ir.walk(op).into_iter().any(|inner| inner != op && ir.is_loop(inner));
        let is_innermost = *self.run.is_innermost.entry(op).or_insert_with(has_no_loop_inside);
        if !is_innermost && before.is_some_and(|before| ivs[0].saturating_sub(before) > 1) {
            self.run.striding.insert(op);
        }
        self.run.tile_has_ended |= !is_innermost && self.run.striding.contains(&op);
        if std::mem::take(&mut self.run.has_read_ahead) {
            self.write_ivs();
        } else if is_innermost {
            self.begin_iteration();
        } else {
            self.run.is_in_iteration = false;
        }
    }

    fn on_finish(&mut self, op: Op) {
        self.census.on_finish(op);
        self.trace.settle_contents();
        if self.run.loops.pop_if(|(innermost, _)| *innermost == op).is_some() {
            self.run.is_in_iteration = false;
        }
    }

    fn on_access(&mut self, machine: &Machine, access: &Access) {
        self.trace.settle_contents();
        let misses_before = self.census.meter.traffic.misses;
        self.census.on_access(machine, access);
        let Some(&(innermost, _)) = self.run.loops.last() else { return };
        let reads_ahead = access.op == innermost && !access.is_write;
        if !self.run.is_in_iteration || reads_ahead && !self.run.has_read_ahead {
            self.begin_iteration();
            self.run.has_read_ahead = reads_ahead;
        }
        let misses = self.census.meter.traffic.misses - misses_before;
        self.trace.misses += misses;
        if let Some(iteration) = self.trace.iterations.get_mut(self.trace.iterations_run as usize - 1) {
            iteration.misses = self.trace.misses;
        }
        match self.grid_of(access) {
            Some(grid) => self.add_touches(machine, access, grid, misses > 0),
            None => self.trace.has_more_buffers = true,
        }
    }
}

impl Recorder<'_> {
    fn is_recording(&self) -> bool {
        self.trace.iterations.len() == self.trace.iterations_run as usize
    }

    fn begin_iteration(&mut self) {
        let trace = &mut self.trace;
        self.run.is_in_iteration = true;
        trace.iterations_run += 1;
        if trace.is_full() || trace.iterations.len() + 1 < trace.iterations_run as usize {
            return;
        }
        if std::mem::take(&mut self.run.tile_has_ended) || trace.tiles.is_empty() {
            trace.tiles.push(Tile { first_iteration: trace.iterations.len(), subviews: Vec::new() });
            self.run.accessed_in_tile.clear();
        }
        let first_touch = trace.touches.len();
        let first_iv = trace.ivs.len();
        trace.iterations.push(Iteration { first_touch, first_iv, misses: trace.misses });
        self.write_ivs();
    }

    fn write_ivs(&mut self) {
        let Some(iteration) = self.trace.iterations.last().filter(|_| self.is_recording()) else { return };
        self.trace.ivs.truncate(iteration.first_iv);
        for &(op, ref values) in &self.run.loops {
            self.trace.ivs.extend(values.iter().zip(0..).map(|(&value, dim)| Induction { op, dim, value }));
        }
    }

    /// A temporary that is allocated afresh in each iteration keeps one grid. `None` if there are too many grids.
    fn grid_of(&mut self, access: &Access) -> Option<usize> {
        let buffer = &access.view.buffer;
        let RunState { buffers, shown_buffers, .. } = &mut self.run;
        let known = buffers.get(&buffer.number)?;
        if known.grid.is_some() {
            return known.grid;
        }
        let grids = &mut self.trace.grids;
        let is_vacant = |(grid, shown): (&Grid, &usize)| {
            let is_gone = buffer.storage == Storage::Stack
                && self
                    .ir
                    .owner(grid.value)
                    .is_some_and(|allocation| self.ir.ancestors(allocation).any(|ancestor| ancestor == self.nest));
            (grid.value, &grid.shape) == (known.value, &known.shape) && (is_gone || !buffers.contains_key(shown))
        };
        let vacant = grids.iter().zip(&*shown_buffers).position(is_vacant);
        let grid = match vacant {
            Some(vacant) => vacant,
            None if grids.len() == MOST_GRIDS => return None,
            None => {
                grids.push(Grid::new(known.value, known.shape.clone()));
                shown_buffers.push(buffer.number);
                grids.len() - 1
            }
        };
        shown_buffers[grid] = buffer.number;
        if let Some(contents) = &mut grids[grid].contents {
            // The nest has not touched a new grid's buffer yet, so it held the same from the start.
            contents.start(vacant.map_or(0, |_| self.trace.iterations_run - 1), buffer);
        }
        buffers.get_mut(&buffer.number)?.grid = Some(grid);
        Some(grid)
    }

    fn add_touches(&mut self, machine: &Machine, access: &Access, index: usize, is_miss: bool) {
        let ir = self.ir;
        let is_recording = self.is_recording();
        let trace = &mut self.trace;
        let grid = &mut trace.grids[index];
        let &Access { op, is_write, positions, .. } = access;
        grid.is_written |= is_write;
        for &position in positions {
            let cell = grid.cell_of(position);
            grid.last_touch[cell] = trace.iterations_run - 1;
        }
        if !is_recording {
            return;
        }
        if let Some(contents) = grid.contents.as_mut().filter(|_| is_write) {
            contents.expect_store(trace.iterations_run - 1, &access.view.buffer, positions);
        }
        if !trace.has_room_for_entries() {
            return trace.drop_last_iteration();
        }
        let touch = |(lane, &position): (usize, &usize)| Touch {
            op,
            position: position as u32,
            grid: index as u8,
            is_write,
            is_miss,
            is_first: lane == 0,
        };
        trace.touches.extend(positions.iter().enumerate().map(touch));
        let Some(tile) = trace.tiles.last_mut() else { return };
        // An op's subviews stay the same throughout a tile.
        if !self.run.accessed_in_tile.insert((op, index)) {
            return;
        }
        let number = access.view.buffer.number;
        let is_accessed =
            |&&it: &&Value| matches!(machine.get(it), Datum::MemRef(view) if view.buffer.number == number);
        for subview in ir.operands(op).iter().filter(is_accessed).flat_map(|&memref| subviews_behind(ir, memref)) {
            if tile.subviews.iter().all(|known| known.op != subview) {
                tile.subviews.extend(Subview::observe(machine, subview, index, &trace.grids[index]));
            }
        }
    }
}
