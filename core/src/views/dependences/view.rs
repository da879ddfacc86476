//! What the page gets for the Dependences view.

use crate::session::OpId;
use crate::source::TextRange;
use crate::views::views;

views! {
    /// A change that a pass declines, or is forced to make, because it breaks a dependence.
    pub struct HazardView {
        pub message: String,
        pub is_forced: bool,
        /// Where the nest stands in the source.
        pub line: u32,
        /// The access that must run first and the one that must follow it, in the IR and in the source.
        pub ops: Vec<OpId>,
        pub ranges: Vec<TextRange>,
    }

    pub struct DependencesView {
        /// The stage's hazards, and then its affine nests. Empty if no stage has one.
        pub choices: Vec<String>,
        pub choice: usize,
        /// The stage whose IR the nests are from.
        pub stage: usize,
        /// As [`Wording::loop_names`](crate::playground::Wording::loop_names), for the chosen nest.
        pub loop_names: Vec<String>,
        pub notes: Vec<String>,
        /// What the analysis finds.
        pub dependences: Vec<DependenceView>,
        /// The analysis gave up, so an empty list proves nothing.
        pub is_too_large: bool,
        /// What a run shows. Empty if it does not reach the nest.
        pub space: IterationSpace,
    }

    pub struct DependenceView {
        /// `read after write`
        pub kind: String,
        pub source: String,
        pub sink: String,
        /// `(1, -1)` and `(<, >)`
        pub distance: String,
        pub direction: String,
        pub is_broken: bool,
    }

    /// The iterations of a nest as dots in a grid, one dot for each.
    pub struct IterationSpace {
        /// Each starts with the name of its axis.
        pub rows: Vec<String>,
        pub columns: Vec<String>,
        /// The row, the column, and the place in the order on show, counted from 1.
        pub dots: Vec<[usize; 3]>,
        /// From one of `dots` to another, and whether the order on show breaks it.
        pub arrows: Vec<(usize, usize, bool)>,
        /// The iterations of one tile, one vector or one fused iteration: the first row and column, and the last.
        pub groups: Vec<[usize; 4]>,
        pub caption: String,
    }
}
