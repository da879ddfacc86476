//! What the page asks of the Iterations view, and what it gets: one moment of one loop nest, ready to draw.

use crate::interpret::{CacheShape, Traffic};
use crate::session::OpId;
use crate::views::views;
use serde::{Deserialize, Serialize};

/// Where the learner stands in a run. What is out of range stands for the nearest that exists.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Playhead {
    /// An index into [`IterationsView::nests`]. With `None`, the selection's nest, or else the busiest.
    pub nest: Option<usize>,
    pub iteration: usize,
    /// The cell whose iterations to list.
    pub cell: Option<CellId>,
    pub cache: CacheShape,
    /// Where there are fusions, only those are drawn without this, which takes no run.
    pub wants_accesses: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct CellId {
    /// An index into [`IterationsView::buffers`].
    pub buffer: usize,
    /// Counts drawn cells in row-major order, through all slices.
    pub number: usize,
}

/// A rectangle, measured in drawn cells. Its edges may cut through a cell that stands for several elements.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Area {
    pub top: f32,
    pub left: f32,
    pub height: f32,
    pub width: f32,
}

views! {
    pub struct IterationsView {
        /// Empty if no stage has a loop, or if nothing runs.
        pub nests: Vec<NestChoice>,
        pub nest: usize,
        /// Which stage this is from if not the current one, what was left out, and why there is nothing to show.
        pub notes: Vec<String>,

        /// Counted from 0, and below `iteration_count` unless that is 0.
        pub iteration: usize,
        pub iteration_count: usize,
        /// The first iteration of the next tile.
        pub next_tile: Option<usize>,
        /// `j = 8 + 1`: where the tile starts, and how far into it the loop has come.
        pub ivs: Vec<String>,
        /// The ops that access memory in this iteration, or else its loop.
        pub ops: Vec<OpId>,
        /// Those that are only read come first.
        pub buffers: Vec<BufferView>,
        pub cell: Option<CellHistory>,

        /// The whole program's traffic: at the stage before, if there is one, and then at this one.
        pub traffic: Vec<StageTraffic>,
        /// The misses of this nest up to and with this iteration, and in all of its run.
        pub misses_so_far: u64,
        pub nest_misses: u64,
        /// The producers that a script has fused by now, the latest last.
        pub fusions: Vec<FusionView>,
    }

    /// A producer's result, seen along two of its dimensions. Its areas are measured in elements.
    pub struct FusionView {
        /// "`%start`: `linalg.fill`, line 4"
        pub title: String,
        pub shape: Vec<i64>,
        pub rows: usize,
        pub columns: usize,
        /// In the order of the loops. It is empty if they cannot be worked out, or are too many.
        pub tiles: Vec<FusedTile>,
        /// What several tiles compute.
        pub repeated: Vec<Area>,
        /// How much is computed twice, or why that is not known.
        pub verdict: String,
    }

    pub struct FusedTile {
        pub area: Area,
        /// `[0:6, 4:10]`
        pub slice: String,
    }

    pub struct NestChoice {
        pub index: usize,
        pub label: String,
    }

    pub struct BufferView {
        pub name: String,
        pub shape: Vec<i64>,
        /// The drawn cells of each slice.
        pub rows: usize,
        pub columns: usize,
        /// The rows and columns of elements that one drawn cell stands for.
        pub scale: [usize; 2],
        /// Where tiles start, in drawn cells.
        pub row_borders: Vec<f32>,
        pub column_borders: Vec<f32>,
        pub is_written: bool,
        /// One, unless the rank is above 2.
        pub slices: Vec<SliceView>,
        /// This iteration's accesses: `read [2, 1]: miss`.
        pub accesses: Vec<String>,
        /// The current subviews, outermost first, each with its size formulas.
        pub subviews: Vec<String>,
    }

    pub struct SliceView {
        /// `[1, :, :]`, or empty if the slice is the whole buffer.
        pub label: String,
        /// The [`CellId::number`] of its top left cell.
        pub first_cell: usize,
        pub reads: Vec<Area>,
        pub writes: Vec<Area>,
        pub subviews: Vec<Area>,
        /// The cells that the nest has touched for the last time.
        pub done: Vec<Area>,
        /// What each cell holds after this iteration, row by row. Empty for a large buffer.
        pub numbers: Vec<String>,
    }

    pub struct CellHistory {
        /// `c[2, 9]`
        pub title: String,
        /// The first few of `visit_count`.
        pub visits: Vec<Visit>,
        pub visit_count: usize,
        /// Not all iterations were recorded, so there may be more.
        pub is_partial: bool,
    }

    pub struct Visit {
        pub iteration: usize,
        pub ivs: Vec<String>,
        /// `read (miss), write`
        pub accesses: String,
    }

    pub struct StageTraffic {
        pub stage: String,
        pub traffic: Traffic,
        /// The program trapped or reached a limit, so these are the counts up to there.
        pub stopped_early: bool,
        /// That was a limit of the interpreter, and no fault of the program.
        pub is_too_large: bool,
    }
}
