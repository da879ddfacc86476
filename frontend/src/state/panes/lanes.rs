//! The state of the Lanes view. All of it is part of the layout, so a link can point at one lane.

use crate::state::{Document, State, Watch};
use toyground_core::playground::*;

#[derive(Clone, Debug, PartialEq)]
pub enum WatchLanes {
    Show,
    /// Opens a program at its last stage, with the view on show at this execution of this transfer.
    Open {
        document: Document,
        transfer: usize,
        run: usize,
    },
    ChooseTransfer(usize),
    ChooseRun(usize),
    Seek(usize),
    Advance(isize),
}

impl State {
    pub(in crate::state) fn watch_lanes(&mut self, change: WatchLanes) {
        let mut playhead = self.layout.iterations.lanes.unwrap_or_default();
        match change {
            WatchLanes::Show => {}
            WatchLanes::Open { document, transfer, run } => {
                self.watch(Watch::Open(document));
                playhead.transfer = Some(transfer);
                playhead.run = run;
                playhead.step = 0;
            }
            WatchLanes::ChooseTransfer(index) => (playhead.transfer, playhead.step) = (Some(index), 0),
            WatchLanes::ChooseRun(run) => playhead.run = run,
            WatchLanes::Seek(step) => playhead.step = step,
            WatchLanes::Advance(steps) => playhead.step = self.lane_step().saturating_add_signed(steps),
        }
        self.layout.iterations.is_open = true;
        self.layout.iterations.lanes = Some(playhead);
    }

    /// The tab stays out of the way of those who have no vectors.
    pub fn offers_lanes(&self) -> bool {
        let program = &self.document.program;
        let has_pass = program.passes.iter().any(|pass| pass.name.contains("vector"));
        has_pass
            || ["vector<", "vectorize"].iter().any(|word| program.source.contains(word))
            || self.document.is_log
            || self.lane_playhead().is_some()
    }

    /// `None` unless the view is on show.
    pub fn lane_playhead(&self) -> Option<LanePlayhead> {
        self.layout.iterations.lanes.filter(|_| self.layout.iterations.is_open)
    }

    /// The step that is wanted. The view on show may lag behind it.
    pub fn lane_step(&self) -> usize {
        let last = self.lane_picture().map_or(0, |picture| picture.last_step);
        self.lane_playhead().map_or(0, |playhead| playhead.step.min(last))
    }

    /// The ops at work in whichever view the Loops pane shows. `None` while that view is on its way.
    pub fn running_ops(&self) -> Option<Vec<OpId>> {
        let ops = if self.lane_playhead().is_some() {
            self.views.lanes.is_current().then(|| self.lane_picture().map(|picture| &picture.ops))?
        } else if self.shows_iterations() {
            self.views.iterations.is_current().then(|| self.views.iterations.view().map(|view| &view.ops))?
        } else {
            None
        };
        Some(ops.cloned().unwrap_or_default())
    }

    pub(in crate::state) fn lanes_request(&self) -> Option<Request> {
        let position = self.position.clone();
        let selection = self.selection();
        let print_options = self.layout.print_options;
        Some(Request::Lanes { position, selection, playhead: self.lane_playhead()?, print_options })
    }

    fn lane_picture(&self) -> Option<&LanePicture> {
        self.views.lanes.view()?.picture.as_ref()
    }
}
