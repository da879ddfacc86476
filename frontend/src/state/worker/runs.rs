//! Whether every stage prints the same.

use crate::runner::tasks::Answer;
use crate::state::State;
use crate::state::worker::views::Slot;
use toyground_core::playground::{RunView, StageStatus, equal_up_to_rounding};

/// How one stage's run compares with that of the first stage that runs to its end.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Agreement {
    Same,
    Differs,
    /// It trapped, or took the worker down.
    Stopped,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    Pending,
    Same,
    /// A stage is too large for the interpreter, and has not run to its end as compiled code either.
    Incomplete,
    /// The first stage that disagrees, and how.
    Not(usize, Agreement),
}

impl State {
    pub fn runnable_stages(&self) -> impl Iterator<Item = usize> {
        let runs = |status| matches!(status, StageStatus::Input | StageStatus::Changed | StageStatus::Unchanged);
        let stages = self.stages().iter().enumerate();
        stages.filter(move |(_, stage)| runs(stage.status) && stage.cannot_run.is_none()).map(|(index, _)| index)
    }

    /// Why the IR on show has nothing to run.
    pub fn why_nothing_runs(&self) -> Option<&str> {
        self.stage()?.cannot_run.as_deref()
    }

    /// The current stage, or else the nearest that runs.
    pub fn stage_to_print(&self) -> Option<usize> {
        let nearest = self.runnable_stages().min_by_key(|stage| stage.abs_diff(self.position.stage));
        nearest.filter(|_| self.why_nothing_runs().is_none())
    }

    /// The first stage that adds floats in another order. From there on, outputs are compared up to rounding.
    pub fn first_rounded_stage(&self) -> Option<usize> {
        self.stages().iter().position(|stage| stage.reorders_sums)
    }

    pub fn is_rounded(&self, stage: usize) -> bool {
        self.first_rounded_stage().is_some_and(|first| first <= stage)
    }

    /// Whether the stage is too large for the interpreter. Once one is, the others are not tried.
    pub fn needs_check(&self, stage: usize) -> bool {
        let is_too_large = |run: &Slot<RunView>| run.is_current() && run.view().is_some_and(|run| run.is_too_large);
        match self.views.runs.get(stage) {
            Some(own) if own.is_current() => is_too_large(own),
            _ => self.views.runs.iter().any(is_too_large),
        }
    }

    /// It is to be run as compiled code instead, and has not been yet.
    pub fn awaits_check(&self, stage: usize) -> bool {
        self.needs_check(stage) && self.compiled_run(stage).is_none() && !self.views.compiled.has_given_up
    }

    pub(in crate::state) fn needs_interpreting(&self, stage: usize) -> bool {
        let is_checked = self.needs_check(stage) && self.compiled_run(stage).is_some();
        !self.views.runs[stage].is_current() && !is_checked && !self.awaits_check(stage)
    }

    /// Nothing is known of how it ends.
    fn is_unchecked(&self, stage: usize) -> bool {
        let has_run = matches!(self.compiled_run(stage), Some(Answer::Ran(..)));
        self.needs_check(stage) && !has_run && !self.awaits_check(stage)
    }

    /// The run that counts for the stage, if it got to its end.
    pub(in crate::state) fn finished(&self, stage: usize) -> Option<&RunView> {
        let run = match self.compiled_run(stage).filter(|_| self.needs_check(stage)) {
            Some(Answer::Ran(run, ..)) => run,
            Some(_) => return None,
            None => self.views.runs[stage].view()?,
        };
        run.trap.is_none().then_some(run)
    }

    /// `None` until the stage and those before it have run, and if it is too large to be run to its end.
    pub fn agreement(&self, stage: usize) -> Option<Agreement> {
        if self.stages().get(stage)?.cannot_run.is_some() {
            return None;
        }
        let finished = |stage: usize| self.finished(stage);
        let so_far: Vec<_> = self.runnable_stages().filter(|&earlier| earlier <= stage).collect();
        if so_far.last() != Some(&stage)
            || self.is_unchecked(stage)
            || so_far.iter().any(|&it| self.needs_interpreting(it) || self.awaits_check(it))
        {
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
            None if self.is_unchecked(stage) => Some(Verdict::Incomplete),
            None => Some(Verdict::Pending),
            Some(Agreement::Same) => None,
            Some(other) => Some(Verdict::Not(stage, other)),
        });
        Some(objection.unwrap_or(Verdict::Same))
    }
}
