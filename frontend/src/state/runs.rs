//! Whether every stage prints the same.

use super::State;
use toyground_core::playground::{RunView, StageStatus, equal_up_to_rounding};

/// How one stage's run compares with that of the first stage that runs to its end.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Agreement {
    Same,
    Differs,
    /// It trapped, reached a limit or took the worker down.
    Stopped,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    Pending,
    Same,
    /// The first stage that disagrees, and how.
    Not(usize, Agreement),
}

impl State {
    pub(super) fn runnable_stages(&self) -> impl Iterator<Item = usize> {
        let runs = |status| matches!(status, StageStatus::Input | StageStatus::Changed | StageStatus::Unchanged);
        self.stages().iter().enumerate().filter(move |(_, stage)| runs(stage.status)).map(|(index, _)| index)
    }

    /// The current stage, or else the nearest that runs.
    pub fn stage_to_print(&self) -> Option<usize> {
        self.runnable_stages().min_by_key(|stage| stage.abs_diff(self.position.stage))
    }

    /// The first stage that adds floats in another order. From there on, outputs are compared up to rounding.
    pub fn first_rounded_stage(&self) -> Option<usize> {
        self.stages().iter().position(|stage| stage.reorders_sums)
    }

    pub fn is_rounded(&self, stage: usize) -> bool {
        self.first_rounded_stage().is_some_and(|first| first <= stage)
    }

    /// `None` until the stage and those before it have run.
    pub fn agreement(&self, stage: usize) -> Option<Agreement> {
        let runs = &self.views.runs;
        let finished =
            |stage: usize| runs[stage].view().map(|run| -> &RunView { run }).filter(|run| run.trap.is_none());
        let mut so_far = self.runnable_stages().filter(|&earlier| earlier <= stage);
        if !runs.get(stage)?.is_current() || !so_far.all(|earlier| runs[earlier].is_current()) {
            return None;
        }
        Some(match finished(stage).zip(self.runnable_stages().find_map(finished)) {
            None => Agreement::Stopped,
            Some((run, first)) if run.output == first.output => Agreement::Same,
            Some((run, first)) if self.is_rounded(stage) && equal_up_to_rounding(&run.output, &first.output) => {
                Agreement::Same
            }
            Some(_) => Agreement::Differs,
        })
    }

    /// `None` if there are no two stages to compare.
    pub fn verdict(&self) -> Option<Verdict> {
        self.runnable_stages().nth(1)?;
        let objection = self.runnable_stages().find_map(|stage| match self.agreement(stage) {
            None => Some(Verdict::Pending),
            Some(Agreement::Same) => None,
            Some(other) => Some(Verdict::Not(stage, other)),
        });
        Some(objection.unwrap_or(Verdict::Same))
    }
}
