//! Running and timing stages as compiled code. As with the compiler's jobs, the next task follows from the state alone.

use super::{Document, Notice, State};
use crate::runner::tasks::{Answer, Work};
use crate::shared::Shared;
use toyground_core::playground::*;

/// How long a run that nobody asked for may take.
pub const CHECK_SECONDS: u32 = 10;
/// How many stages are measured until the learner chooses.
const USUAL_CHOICES: usize = 4;
/// Of schedules that the pipeline no longer has, only the latest are kept.
const MOST_MEASUREMENTS: usize = 24;

#[derive(Clone, Debug, PartialEq)]
pub struct Task {
    pub program: Shared<Program>,
    pub stage: usize,
    pub work: Work,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum OutputTab {
    #[default]
    Printed,
    Problems,
    Measure,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Execute {
    Show(OutputTab),
    /// Opens a program at its last stage, ready to be measured.
    Open(Document),
    Run,
    Download,
    /// Adds a stage to those that are measured, or takes it out.
    Toggle(usize),
    Measure,
    ForgetEarlier,
    Stop,
    /// A check has had its time.
    GiveUpChecks,
    Answered(Task, Box<Answer>),
}

/// What belongs to one compilation.
#[derive(Clone, Default)]
pub struct CompiledRuns {
    /// What the learner asked for, in order.
    queue: Vec<(usize, Work)>,
    answers: Vec<(usize, Shared<Answer>)>,
    /// The learner stopped a run, or a check took too long. No more are started unasked.
    pub has_given_up: bool,
    pub was_stopped: bool,
}

/// What outlasts a change of the passes, so that one schedule can be set beside another.
#[derive(Clone, Default)]
pub struct Execution {
    pub tab: OutputTab,
    /// By their places among the stages. With `None`, the usual ones.
    chosen: Option<Vec<usize>>,
    source: Option<Shared<Program>>,
    pub measurements: Vec<Measurement>,
}

#[derive(Clone, PartialEq)]
pub struct Measurement {
    /// The passes up to and with its stage.
    pub pipeline: String,
    pub title: String,
    pub time: Option<Shared<Answer>>,
    pub traffic: Option<Shared<Answer>>,
}

impl State {
    pub(super) fn execute(&mut self, action: Execute) {
        match action {
            Execute::Show(tab) => self.execution.tab = tab,
            Execute::Open(document) => {
                self.open(document, Bookmark { position: Some(SavedPosition::End), selection: None });
                (self.execution.tab, self.execution.chosen) = (OutputTab::Measure, None);
            }
            Execute::Run => {
                self.execution.tab = OutputTab::Printed;
                self.ask_for(self.stage_to_print().map(|stage| (self.origin_of(stage), Work::Run)));
            }
            Execute::Download => {
                let stage = self.stage_to_print();
                self.views.compiled.queue.extend(stage.map(|stage| (stage, Work::Download)));
            }
            Execute::Toggle(stage) => {
                let is_chosen = |other: &usize| self.chosen_stages().contains(other) != (*other == stage);
                self.execution.chosen = Some(self.distinct_stages().filter(is_chosen).collect());
            }
            Execute::Measure => self.measure(),
            Execute::ForgetEarlier => {
                let current: Vec<_> = self.distinct_stages().map(|stage| self.pipeline_to(stage)).collect();
                self.execution.measurements.retain(|measurement| current.contains(&measurement.pipeline));
            }
            Execute::Stop => {
                self.ask_for([]);
                (self.views.compiled.has_given_up, self.views.compiled.was_stopped) = (true, true);
                self.execution.measurements.retain(|measurement| measurement.time.is_some());
            }
            Execute::GiveUpChecks => self.views.compiled.has_given_up = true,
            Execute::Answered(task, answer) if Some(&task) == self.next_task().as_ref() => {
                self.accept_answer(task, *answer)
            }
            Execute::Answered(..) => {}
        }
    }

    /// Puts these tasks in the place of any that wait.
    fn ask_for(&mut self, tasks: impl IntoIterator<Item = (usize, Work)>) {
        (self.views.compiled.queue, self.views.compiled.was_stopped) = (tasks.into_iter().collect(), false);
    }

    fn measure(&mut self) {
        let (stages, program) = (self.chosen_stages(), self.views.compilation.as_ref().map(|it| it.program.clone()));
        self.execution.measurements = self.measurements().to_vec();
        self.execution.source = program;
        for &stage in &stages {
            let (pipeline, Stage { name, options, .. }) = (self.pipeline_to(stage), &self.stages()[stage]);
            let title = format!("{name} {options}").trim_end().to_owned();
            self.execution.measurements.retain(|other| other.pipeline != pipeline);
            self.execution.measurements.push(Measurement { pipeline, title, time: None, traffic: None });
        }
        let excess = self.execution.measurements.len().saturating_sub(MOST_MEASUREMENTS.max(stages.len()));
        self.execution.measurements.drain(..excess);
        self.ask_for(
            [Work::Time, Work::Simulate].into_iter().flat_map(|work| stages.iter().map(move |&stage| (stage, work))),
        );
    }

    fn accept_answer(&mut self, Task { stage, work, .. }: Task, answer: Answer) {
        let (pipeline, runs) = (self.pipeline_to(stage), &mut self.views.compiled);
        runs.queue.drain(..runs.queue.len().min(1));
        let measurement = self.execution.measurements.iter_mut().find(|it| it.pipeline == pipeline);
        match (work, measurement, answer) {
            (Work::Run | Work::Check, _, answer) => {
                runs.answers.retain(|(other, _)| *other != stage);
                runs.answers.push((stage, Shared::new(answer)));
            }
            (Work::Time, Some(measurement), answer) => measurement.time = Some(Shared::new(answer)),
            (Work::Simulate, Some(measurement), answer) => measurement.traffic = Some(Shared::new(answer)),
            (Work::Download, _, Answer::Failed(problem)) => {
                self.notice = Some(Notice::warning(format!("There is no module to download: {}.", problem.message)));
            }
            _ => {}
        }
    }

    pub fn next_task(&self) -> Option<Task> {
        let unchecked = || {
            let mut stages = self.stage_to_print().into_iter().chain(self.runnable_stages());
            let stage = stages.find(|&stage| self.needs_check(stage) && self.compiled_run(stage).is_none())?;
            (!self.views.compiled.has_given_up).then(|| (self.origin_of(stage), Work::Check))
        };
        let (stage, work) = self.views.compiled.queue.first().copied().or_else(unchecked)?;
        Some(Task { program: self.views.compilation.as_ref()?.program.clone(), stage, work })
    }

    /// How the stage ran as compiled code, if it has.
    pub fn compiled_run(&self, stage: usize) -> Option<&Answer> {
        let stage = self.origin_of(stage);
        self.views.compiled.answers.iter().find(|(other, _)| *other == stage).map(|(_, answer)| &**answer)
    }

    /// The stages that have IR of their own.
    pub fn distinct_stages(&self) -> impl Iterator<Item = usize> {
        self.runnable_stages().filter(|&stage| self.stages()[stage].status != StageStatus::Unchanged)
    }

    /// The stage itself, or the one whose IR it left unchanged.
    fn origin_of(&self, stage: usize) -> usize {
        self.distinct_stages().take_while(|&other| other <= stage).last().unwrap_or(stage)
    }

    /// Unless the learner has chosen: the first stage with buffers, and the last few.
    pub fn chosen_stages(&self) -> Vec<usize> {
        let mut stages: Vec<_> = self.distinct_stages().collect();
        if let Some(chosen) = &self.execution.chosen {
            stages.retain(|stage| chosen.contains(stage));
            return stages;
        }
        let lowered = stages.iter().position(|&stage| self.stages()[stage].name.starts_with("toy-to-"));
        stages.drain(..lowered.unwrap_or(0));
        stages.drain(stages.len().min(1)..stages.len().saturating_sub(USUAL_CHOICES - 1).max(stages.len().min(1)));
        stages
    }

    pub fn pipeline_to(&self, stage: usize) -> String {
        let passes = self.stages().iter().take(stage + 1).map(|stage| format!("{}{{{}}}", stage.name, stage.options));
        passes.collect::<Vec<_>>().join(",")
    }

    /// Those of the source on show, under any passes.
    pub fn measurements(&self) -> &[Measurement] {
        let shown = self.views.compilation.as_ref().map(|compilation| &compilation.program);
        let is_current = shown.zip(self.execution.source.as_ref()).is_some_and(|(a, b)| a.source == b.source);
        if is_current { &self.execution.measurements } else { &[] }
    }
}
