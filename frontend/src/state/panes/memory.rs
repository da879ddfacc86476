//! The state of the Memory view, and of the bar that goes through a bufferization's copies.

use toyground_core::playground::{CopiesView, CopyView, MemoryView, Position, Request, StageStatus};

use crate::shared::Shared;
use crate::state::{Document, Navigate, State, Watch};

const BUFFERIZE: &str = "one-shot-bufferize";
/// Their bar shows what they do to the heap.
const MEMORY_PASSES: [&str; 3] = [BUFFERIZE, "buffer-deallocation-pipeline", "linalg-fuse-elementwise-ops"];

#[derive(Clone, Debug, PartialEq)]
pub enum WatchMemory {
    Show,
    /// Opens a program at its last stage, with the view on show.
    Open(Document),
    ChooseCopy(usize),
    /// Goes to the step that decides on a copy. The selection goes, so that only the reason is lit.
    ShowReason(Position),
}

impl State {
    pub(in crate::state) fn watch_memory(&mut self, change: WatchMemory) {
        match change {
            WatchMemory::Show => {
                self.watch(Watch::Show(true));
                self.layout.iterations.memory = true;
            }
            WatchMemory::Open(document) => {
                self.watch(Watch::Open(document));
                self.layout.iterations.memory = true;
            }
            WatchMemory::ChooseCopy(index) => {
                self.chosen_copy = Some((self.opening, self.position.stage, index));
                let step = self.copies().and_then(|view| view.copies.get(index)).map(|copy| copy.step);
                self.watch_memory(WatchMemory::ShowReason(Position::new(
                    self.position.stage,
                    self.position.step.and(step),
                )));
            }
            WatchMemory::ShowReason(position) => {
                self.navigate(Navigate::Select(None));
                self.navigate(Navigate::Go(position));
                self.follows_changes = false;
            }
        }
    }

    /// The tab stays out of the way of those who have no tensors.
    pub fn offers_memory(&self) -> bool {
        let has_pass = self.stages().iter().any(|stage| MEMORY_PASSES.contains(&&*stage.name));
        !self.document.is_log && (has_pass || self.shows_memory())
    }

    pub fn shows_memory(&self) -> bool {
        let layout = &self.layout.iterations;
        layout.is_open && layout.memory && layout.lanes.is_none()
    }

    pub fn shows_memory_pass(&self) -> bool {
        let stage = self.stage().filter(|stage| matches!(stage.status, StageStatus::Changed | StageStatus::Unchanged));
        !self.document.is_log && stage.is_some_and(|stage| MEMORY_PASSES.contains(&&*stage.name))
    }

    pub fn memory(&self) -> Option<&Shared<MemoryView>> {
        self.views.memory.view().filter(|view| view.stage == self.position.stage)
    }

    pub fn copies(&self) -> Option<&Shared<CopiesView>> {
        self.views.copies.view().filter(|view| view.stage == self.position.stage && self.shows_bufferization())
    }

    /// At a step, the copy that it decides on. For the pass as a whole, the one that is selected or chosen, or else the first.
    pub fn copy(&self) -> Option<(usize, &CopyView)> {
        let copies = &self.copies()?.copies;
        let here = (self.opening, self.position.stage);
        let chosen = self.chosen_copy.filter(|&(opening, stage, _)| (opening, stage) == here).map(|it| it.2);
        let selected = self.inspection().and_then(|it| it.subject.as_ref()?.copy.as_ref()?.decided_at.step);
        let chosen = copies.iter().position(|copy| Some(copy.step) == selected).or(chosen);
        let fits =
            |&index: &usize| copies.get(index).is_some_and(|it| self.position.step.is_none_or(|step| step == it.step));
        chosen.into_iter().chain(0..copies.len()).find(fits).map(|index| (index, &copies[index]))
    }

    fn shows_bufferization(&self) -> bool {
        self.shows_memory_pass() && self.stage().is_some_and(|stage| stage.name == BUFFERIZE)
    }

    pub(in crate::state) fn copies_request(&self) -> Option<Request> {
        self.shows_bufferization().then(|| Request::Copies { position: self.position.clone() })
    }

    pub(in crate::state) fn memory_request(&self) -> Option<Request> {
        (self.shows_memory() || self.shows_memory_pass()).then_some(Request::Memory { stage: self.position.stage })
    }
}
