//! Which stages to time, and where their timings go.

use super::Task;
use crate::runner::tasks::{Answer, Work};
use crate::shared::Shared;
use crate::state::{Origin, State};
use crate::timings::{Measurement, Misses, ProgramKey, Series, Variant};

/// How many stages are measured until the learner chooses.
const USUAL_CHOICES: usize = 4;

impl State {
    /// Unless the learner has chosen: the first stage with buffers, and the last few.
    pub fn chosen_stages(&self) -> Vec<usize> {
        let mut stages: Vec<_> = self.distinct_stages().collect();
        if let Some(chosen) = &self.execution.chosen {
            stages.retain(|stage| chosen.contains(stage));
            return stages;
        }
        let lowered = stages.iter().position(|&stage| self.stages()[stage].name.starts_with("toy-to-"));
        stages.drain(..lowered.unwrap_or(0));
        while stages.len() > USUAL_CHOICES {
            stages.remove(1);
        }
        stages
    }

    pub(super) fn toggle_stage(&mut self, toggled: usize) {
        let mut chosen = self.without_future().chosen_stages();
        match chosen.iter().position(|&stage| stage == toggled) {
            Some(index) => _ = chosen.remove(index),
            None => chosen.push(toggled),
        }
        self.execution.chosen = Some(chosen);
    }

    pub(super) fn measure(&mut self) {
        let stages = self.without_future().chosen_stages();
        // Misses are the same every time.
        let lacks_misses =
            |&&stage: &&usize| self.measurement(stage).is_none_or(|it| it.misses == Misses::NotSimulated);
        let times = stages.iter().map(|&stage| (stage, Work::Time));
        let simulations = stages.iter().filter(lacks_misses).map(|&stage| (stage, Work::Simulate));
        let tasks: Vec<_> = times.chain(simulations).collect();
        self.ask_for(tasks);
    }

    pub(super) fn accept_measurement(&mut self, task: &Task, answer: Answer) {
        // Another document has opened, whose series this is not.
        if !self.shows_this_document() {
            return;
        }
        let source = &task.program.whole_text();
        let stages = self.stage_titles(task.stage + 1);
        self.change_series(|series| match answer {
            Answer::Timed(timing, comparison) => series.record_time(&task.program, stages, Ok(timing), comparison),
            Answer::Failed(problem) if task.work == Work::Time => {
                series.record_time(&task.program, stages, Err(problem.message), None)
            }
            Answer::Simulated(traffic) => {
                series.record_misses(source, stages, traffic.map_or(Misses::TooLarge, Misses::Counted))
            }
            _ => {}
        });
    }

    pub(super) fn forget_earlier_timings(&mut self) {
        let current: Vec<_> = self.distinct_stages().filter_map(|stage| self.variant(stage)).collect();
        self.change_series(|series| series.rows.retain(|row| current.contains(&row.variant)));
    }

    pub(in crate::state) fn change_series(&mut self, change: impl FnOnce(&mut Series)) {
        let mut timings = (*self.execution.timings).clone();
        change(timings.of_mut(&self.program_key()));
        self.execution.timings = Shared::new(timings);
    }

    /// The timings of the program in the editor, with any of its texts and under any passes.
    pub fn series(&self) -> Option<&Series> {
        self.execution.timings.of(&self.program_key())
    }

    /// The version of the text in the editor, if that has been timed.
    pub fn timed_version(&self) -> Option<usize> {
        self.series()?.version_of(&self.document.program.whole_text())
    }

    /// That of this stage, for the very text in the editor.
    pub fn measurement(&self, stage: usize) -> Option<&Measurement> {
        self.series()?.row(&self.variant(stage)?)
    }

    /// The first `count` stages, each with all that sets its pass apart from another of that name.
    pub fn stage_titles(&self, count: usize) -> Vec<String> {
        let Some(compilation) = &self.views.compilation else { return Vec::new() };
        let mut titles: Vec<String> =
            self.stages().iter().map(|stage| format!("{} {}", stage.name, stage.options).trim_end().into()).collect();
        // The passes are the last stages.
        let passes = compilation.program.passes.iter().filter(|pass| pass.enabled);
        for (title, pass) in titles.iter_mut().rev().zip(passes.rev()) {
            for op in pass.anchor.iter().rev() {
                *title += &format!(" in {op}");
            }
        }
        titles.truncate(count);
        titles
    }

    pub(super) fn variant(&self, stage: usize) -> Option<Variant> {
        Some(Variant { version: self.timed_version()?, stages: self.stage_titles(stage + 1) })
    }

    fn program_key(&self) -> ProgramKey<'_> {
        ProgramKey {
            title: &self.document.title,
            source: self.document.program.whole_text(),
            opening: self.opening,
            is_edited: matches!(self.document.origin, Origin::Own(_)),
        }
    }
}
