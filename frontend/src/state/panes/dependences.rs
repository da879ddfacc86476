//! The state of the Dependences view and of a loop pass's bar.

use crate::state::{Document, State, Watch};
use toyground_core::playground::*;

#[derive(Clone, Debug, PartialEq)]
pub enum WatchDependences {
    Show,
    /// Opens a program at its last stage, with the view on show.
    Open(Document),
    Choose(usize),
}

impl State {
    pub(in crate::state) fn watch_dependences(&mut self, change: WatchDependences) {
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
        let layout = &self.layout.iterations;
        let here = (self.opening, self.position.stage);
        let choice = self.chosen_dependences.filter(|&(opening, stage, _)| (opening, stage) == here).map(|it| it.2);
        (layout.is_open && layout.dependences && layout.lanes.is_none()).then_some(choice)
    }

    /// The hazard of this stage that the view shows, or else its first.
    pub fn hazard(&self) -> Option<&HazardView> {
        let hazards = &self.stage()?.hazards;
        self.dependence_choice().flatten().and_then(|choice| hazards.get(choice)).or(hazards.first())
    }

    /// What [`Self::hazard`] says, in the names of the IR on show.
    pub fn hazard_sentence(&self) -> Option<&str> {
        let hazard = self.hazard()?;
        let index = self.stage()?.hazards.iter().position(|other| std::ptr::eq(other, hazard))?;
        Some(self.hazard_wording(self.position.stage, index).map_or(&hazard.message, |wording| &wording.sentence))
    }

    /// What a problem says, in the names of the IR on show.
    pub fn message_of<'a>(&'a self, problem: &'a Problem) -> &'a str {
        let wording = problem.stage.zip(problem.hazard).and_then(|(stage, index)| self.hazard_wording(stage, index));
        wording.map_or(&problem.message, |wording| &wording.remark)
    }

    fn hazard_wording(&self, stage: usize, index: usize) -> Option<&HazardWording> {
        self.views.ir.view()?.wording.hazards.get(stage)?.get(index)
    }

    /// For the controls of the pass on show: the loops of the nest that was chosen, or else of the usual one.
    pub fn loop_names(&self) -> &[String] {
        let stage = self.position.stage;
        let is_chosen = self.dependence_choice().flatten().is_some();
        if let Some(view) = self.views.dependences.view().filter(|view| is_chosen && view.stage == stage) {
            return &view.loop_names;
        }
        let wording = self.views.ir.view().map(|view| &view.wording);
        wording.filter(|wording| wording.stage == stage).map_or(&[], |wording| &wording.loop_names)
    }

    pub fn shows_loop_pass(&self) -> bool {
        let stage = self.stage().filter(|stage| stage.status != StageStatus::NotReached);
        stage.is_some_and(|stage| stage.name.starts_with("affine-") || stage.name == "loop-invariant-code-motion")
    }

    /// While a new count is under way the last one stays, unless it is of another pass.
    pub fn traffic(&self) -> Option<&[StageTraffic]> {
        let traffic = self.views.traffic.view()?;
        let stage = self.stage()?;
        (traffic.last()?.stage == stage.name).then_some(traffic)
    }

    pub(in crate::state) fn dependences_request(&self) -> Option<Request> {
        let choice = self.dependence_choice()?;
        Some(Request::Dependences { position: self.position.clone(), choice, print_options: self.layout.print_options })
    }

    pub(in crate::state) fn traffic_request(&self) -> Option<Request> {
        self.shows_loop_pass()
            .then_some(Request::Traffic { stage: self.position.stage, cache: self.layout.iterations.cache })
    }
}
