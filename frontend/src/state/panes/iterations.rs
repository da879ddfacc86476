//! The state of the Iterations view: what links keep of it, and where the learner stands in the run.

use crate::state::{Document, State};
use serde::{Deserialize, Serialize};
use toyground_core::playground::*;

/// Part of the [`Layout`](crate::state::Layout), so its fields never change meaning either.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct IterationsLayout {
    /// The Loops pane shows this view, and takes the graph's room for it.
    pub is_open: bool,
    pub cache: CacheShape,
    /// The nest that was chosen by hand, until something is selected.
    pub nest: Option<usize>,
    /// With this, the Lanes view takes the place of the iterations.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub lanes: Option<LanePlayhead>,
    /// Likewise the Dependences view, unless the lanes are on show.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub dependences: bool,
    /// Likewise the Memory view.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub memory: bool,
    /// The learner has turned from the fusions to the accesses.
    #[serde(skip)]
    pub prefers_accesses: bool,
    /// They stand in for the layout's own while the view is open.
    pub(in crate::state) splits: [f64; 4],
}

impl Default for IterationsLayout {
    fn default() -> Self {
        IterationsLayout {
            is_open: false,
            cache: CacheShape::default(),
            nest: None,
            lanes: None,
            dependences: false,
            memory: false,
            prefers_accesses: false,
            splits: [0.28, 0.5, 0.36, 0.5],
        }
    }
}

impl IterationsLayout {
    pub(in crate::state) fn is_default(&self) -> bool {
        *self == IterationsLayout::default()
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum Watch {
    Show(bool),
    /// Opens a program at its last stage, with the view on show.
    Open(Document),
    ChooseNest(usize),
    Seek(usize),
    Advance(isize),
    PickCell(Option<CellId>),
    SetCache(CacheShape),
    PreferAccesses(bool),
}

impl State {
    pub(in crate::state) fn watch(&mut self, change: Watch) {
        match change {
            Watch::Show(is_open) => {
                let layout = &mut self.layout.iterations;
                layout.is_open = is_open;
                layout.lanes = None;
                layout.dependences = false;
                layout.memory = false;
            }
            Watch::Open(document) => {
                self.open(document, Bookmark { position: Some(SavedPosition::End), selection: None });
                self.watch(Watch::Show(true));
                self.layout.make_way_for_loops();
            }
            Watch::ChooseNest(nest) => self.layout.iterations.nest = Some(nest),
            Watch::Seek(iteration) => self.iteration = iteration,
            Watch::Advance(steps) => self.iteration = self.iteration().saturating_add_signed(steps),
            Watch::PreferAccesses(prefers) => self.layout.iterations.prefers_accesses = prefers,
            Watch::PickCell(cell) => self.picked_cell = cell,
            Watch::SetCache(cache) => self.layout.iterations.cache = cache,
        }
    }

    /// The iteration that is wanted. The view on show may lag behind it.
    pub fn iteration(&self) -> usize {
        let count = self.views.iterations.view().map_or(0, |view| view.iteration_count);
        self.iteration.min(count.saturating_sub(1))
    }

    pub fn shows_iterations(&self) -> bool {
        let IterationsLayout { is_open, lanes, dependences, memory, .. } = self.layout.iterations;
        is_open && lanes.is_none() && !dependences && !memory
    }

    pub(in crate::state) fn iterations_request(&self) -> Option<Request> {
        let IterationsLayout { cache, nest, .. } = self.layout.iterations;
        let mut playhead = Playhead::default();
        playhead.nest = nest;
        playhead.cache = cache;
        playhead.iteration = self.iteration;
        playhead.cell = self.picked_cell;
        playhead.wants_accesses = self.layout.iterations.prefers_accesses;
        let position = self.position.clone();
        let selection = self.selection();
        let print_options = self.layout.print_options;
        self.shows_iterations().then_some(Request::Iterations { position, selection, playhead, print_options })
    }

    /// Another nest starts from its beginning.
    pub(in crate::state) fn accept_iterations(&mut self, request: Request, response: Response) {
        let nest = |state: &State| state.views.iterations.view().map(|view| view.nest);
        let before = nest(self);
        self.views.store(request, response);
        if nest(self) != before {
            self.rewind();
        }
    }

    pub(in crate::state) fn rewind(&mut self) {
        self.iteration = 0;
        self.picked_cell = None;
    }
}
