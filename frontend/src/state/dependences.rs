//! The state of the Dependences view and of a loop pass's bar.

use super::{Document, State, Watch};
use toyground_core::playground::*;

#[derive(Clone, Debug, PartialEq)]
pub enum WatchDependences {
    Show,
    /// Opens a program at its last stage, with the view on show.
    Open(Document),
    Choose(usize),
}

impl State {
    pub(super) fn watch_dependences(&mut self, change: WatchDependences) {
        match change {
            WatchDependences::Show => {}
            WatchDependences::Open(document) => self.watch(Watch::Open(document)),
            WatchDependences::Choose(choice) => {
                self.chosen_dependences = Some((self.opening, self.position.stage, choice))
            }
        }
        self.watch(Watch::Show(true));
        self.layout.iterations.dependences = true;
    }

    /// `None` unless the view is on show. A choice holds only at the stage where it was made.
    pub fn dependence_choice(&self) -> Option<Option<usize>> {
        let (layout, here) = (&self.layout.iterations, (self.opening, self.position.stage));
        let choice = self.chosen_dependences.filter(|&(opening, stage, _)| (opening, stage) == here).map(|it| it.2);
        (layout.is_open && layout.dependences && layout.lanes.is_none()).then_some(choice)
    }

    /// The hazard of this stage that the view shows, or else its first.
    pub fn hazard(&self) -> Option<&HazardView> {
        let hazards = &self.stage()?.hazards;
        self.dependence_choice().flatten().and_then(|choice| hazards.get(choice)).or(hazards.first())
    }

    pub fn shows_loop_pass(&self) -> bool {
        let stage = self.stage().filter(|stage| stage.status != StageStatus::NotReached);
        stage.is_some_and(|stage| stage.name.starts_with("affine-") || stage.name == "loop-invariant-code-motion")
    }

    /// While a new count is under way the last one stays, unless it is of another pass.
    pub fn traffic(&self) -> Option<&[StageTraffic]> {
        let (traffic, stage) = (self.views.traffic.view()?, self.stage()?);
        (traffic.last()?.stage == stage.name).then_some(traffic)
    }

    pub(super) fn dependences_request(&self) -> Option<Request> {
        Some(Request::Dependences { stage: self.position.stage, choice: self.dependence_choice()? })
    }

    pub(super) fn traffic_request(&self) -> Option<Request> {
        self.shows_loop_pass()
            .then_some(Request::Traffic { stage: self.position.stage, cache: self.layout.iterations.cache })
    }
}
