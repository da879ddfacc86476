//! Running and timing stages as compiled code. As with the compiler's jobs, the next task follows from the state alone.

mod measuring;
pub(super) mod race;
#[cfg(test)]
mod race_tests;
pub(super) mod stepping;
#[cfg(test)]
mod stepping_tests;
pub(super) mod sweep;
#[cfg(test)]
mod tests;

use super::{Document, Notice, State};
use crate::runner::tasks::{Answer, Order, Rival, Work};
use crate::shared::Shared;
use crate::timings::Timings;
use toyground_core::playground::*;

/// How long a run that nobody asked for may take.
pub const CHECK_SECONDS: u32 = 10;

#[derive(Clone, Debug, PartialEq)]
pub struct Task {
    pub program: Shared<Program>,
    pub stage: usize,
    pub work: Work,
    pub rivals: Vec<Rival<Shared<Program>>>,
}

impl Task {
    pub fn order(&self) -> Order {
        let owned = |rival: &Rival<Shared<Program>>| Rival {
            program: (*rival.program).clone(),
            stage: rival.stage,
            output: rival.output,
        };
        let rivals = self.rivals.iter().map(owned).collect();
        Order { program: (*self.program).clone(), stage: self.stage, work: self.work, rivals }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum OutputTab {
    #[default]
    Printed,
    Problems,
    /// These three are the views of the Measure tab.
    Measure,
    Race,
    Sweep,
}

impl OutputTab {
    pub fn is_of_measure(self) -> bool {
        self == OutputTab::Measure || self.compares_schedules()
    }

    pub fn compares_schedules(self) -> bool {
        matches!(self, OutputTab::Race | OutputTab::Sweep)
    }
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
    pub timings: Shared<Timings>,
    pub racing: race::Racing,
    stepping: Option<stepping::Stepping>,
}

impl CompiledRuns {
    pub(super) fn of_stages(&self, is_kept: impl Fn(usize) -> bool) -> Self {
        let mut runs = self.clone();
        runs.queue.retain(|(stage, _)| is_kept(*stage));
        runs.answers.retain(|(stage, _)| is_kept(*stage));
        runs
    }

    pub fn is_queued(&self, stage: usize, work: Work) -> bool {
        self.queue.contains(&(stage, work))
    }
}

impl State {
    pub(super) fn execute(&mut self, action: Execute) {
        match action {
            Execute::Show(tab) => self.execution.tab = tab,
            Execute::Open(document) => {
                self.open(document, Bookmark { position: Some(SavedPosition::End), selection: None });
                self.execution.tab = OutputTab::Measure;
                self.execution.chosen = None;
            }
            // The compilation is that of an earlier text.
            Execute::Run | Execute::Download | Execute::Measure if self.is_stale() => {}
            Execute::Run => {
                self.close_run();
                self.execution.tab = OutputTab::Printed;
                let stage = self.without_future().stage_to_print();
                self.ask_for(stage.map(|stage| (self.origin_of(stage), Work::Run)));
            }
            Execute::Download => {
                let stage = self.without_future().stage_to_print();
                self.views.compiled.queue.extend(stage.map(|stage| (stage, Work::Download)));
            }
            Execute::Toggle(stage) => self.toggle_stage(stage),
            Execute::Measure => self.measure(),
            Execute::ForgetEarlier => self.forget_earlier_timings(),
            Execute::Stop => {
                self.ask_for([]);
                self.views.compiled.has_given_up = true;
                self.views.compiled.was_stopped = true;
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
        self.views.compiled.queue = tasks.into_iter().collect();
        self.views.compiled.was_stopped = false;
        self.execution.racing.running = None;
    }

    fn accept_answer(&mut self, task: Task, answer: Answer) {
        if self.execution.racing.running.is_some() {
            return self.execution.racing.accept(answer);
        }
        let runs = &mut self.views.compiled;
        runs.queue.drain(..runs.queue.len().min(1));
        match (task.work, answer) {
            (Work::Run | Work::Check, answer) => {
                runs.answers.retain(|(other, _)| *other != task.stage);
                runs.answers.push((task.stage, Shared::new(answer)));
            }
            (Work::Time | Work::Simulate, answer) => self.accept_measurement(&task, answer),
            (Work::Download, Answer::Failed(problem)) => {
                self.notice = Some(Notice::warning(format!("There is no module to download: {}.", problem.message)));
            }
            _ => {}
        }
    }

    pub fn next_task(&self) -> Option<Task> {
        if let Some((_, task)) = &self.execution.racing.running {
            return Some(task.clone());
        }
        let unchecked = || {
            let mut stages = self.stage_to_print().into_iter().chain(self.runnable_stages());
            let stage = stages.find(|&stage| self.needs_check(stage) && self.compiled_run(stage).is_none())?;
            (!self.views.compiled.has_given_up).then(|| (self.origin_of(stage), Work::Check))
        };
        let (stage, work) = self.views.compiled.queue.first().copied().or_else(unchecked)?;
        let series = (work == Work::Time).then(|| self.series()).flatten();
        let rivals = series.map(|series| series.rivals(self.variant(stage).as_ref())).unwrap_or_default();
        Some(Task { program: self.views.compilation.as_ref()?.program.clone(), stage, work, rivals })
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
}
