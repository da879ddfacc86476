//! The pinned schedule, and its race against the program in the editor. Each runs as it is at the end of its pipeline.

use super::sweep::{Axis, Sweep};
use super::{OutputTab, Task};
use crate::runner::tasks::{Answer, PIPELINE_END, Rival, Speedup, Trial, Work};
use crate::shared::Shared;
use crate::state::worker::difference::first_difference;
use crate::state::{Document, Notice, State};
use toyground_core::playground::{MemoryUse, Program, ScheduleView, equal_up_to_rounding};

#[derive(Clone, Debug, PartialEq)]
pub enum Race {
    /// With `None`, it unpins.
    Pin(Option<Shared<Program>>),
    /// Exchanges the pinned schedule for the one in the editor.
    Swap,
    Start,
    /// Which size the first or the second axis of a sweep varies.
    Vary(usize, Option<usize>),
    /// The values of that axis, as they were typed.
    SetValues(usize, String),
    Sweep,
    /// Puts the sizes of this point of the sweep in the editor.
    UsePoint(usize),
}

/// It belongs to one document.
#[derive(Clone, Default)]
pub struct Racing {
    /// The pinned one first.
    pub sides: Option<Shared<[Side; 2]>>,
    pub axes: [Axis; 2],
    pub sweep: Option<Shared<Sweep>>,
    pub(super) running: Option<(Job, Task)>,
}

/// What a task is for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Job {
    Side(usize),
    /// Timing both sides, in turns.
    BothSides,
    Sweep,
}

/// One schedule, as it was when the race began, and what is known of it so far.
#[derive(Clone, Default)]
pub struct Side {
    program: Shared<Program>,
    pub schedule: Option<ScheduleView>,
    /// Or why it could not be timed.
    pub trial: Option<Result<Shared<Trial>, String>>,
    /// Over the other side.
    pub speedup: Option<Speedup>,
    pub memory: Option<MemoryUse>,
}

impl Racing {
    pub fn job(&self) -> Option<Job> {
        self.running.as_ref().map(|(job, _)| *job)
    }

    /// Each task has a program of its own, so that none is taken for the one before it.
    pub(super) fn run(&mut self, job: Job, program: Program, work: Work, baseline: Option<Shared<Program>>) {
        let rivals = baseline.into_iter().map(|program| Rival { program, stage: PIPELINE_END, output: None }).collect();
        self.running = Some((job, Task { program: Shared::new(program), stage: PIPELINE_END, work, rivals }));
    }

    /// Both sides get their loops, then their times, and last the slow simulation.
    fn continue_race(&mut self) {
        let Some(sides) = self.sides.clone() else { return };
        let first =
            |lacks: fn(&Side) -> bool| sides.iter().position(|it| !matches!(it.trial, Some(Err(_))) && lacks(it));
        let program = |index: usize| (*sides[index].program).clone();
        if let Some(index) = first(|side| side.schedule.is_none()) {
            self.run(Job::Side(index), program(index), Work::Describe, None);
        } else if first(|side| side.trial.is_none()).is_some() {
            self.run(Job::BothSides, program(1), Work::Trial, Some(sides[0].program.clone()));
        } else if let Some(index) = first(|side| side.memory.is_none()) {
            self.run(Job::Side(index), program(index), Work::Profile, None);
        }
    }

    pub(super) fn accept(&mut self, answer: Answer) {
        let Some((job, task)) = self.running.take() else { return };
        if job == Job::Sweep {
            return self.accept_point(answer);
        }
        let Some(sides) = self.sides.as_mut().map(Shared::make_mut) else { return };
        match (job, answer) {
            (Job::Side(index), Answer::Described(schedule)) => sides[index].schedule = Some(schedule),
            (Job::Side(index), Answer::Profiled(memory)) => sides[index].memory = Some(memory),
            (Job::Side(index), _) if task.work == Work::Profile => sides[index].memory = Some(MemoryUse::default()),
            (Job::Side(index), answer) => sides[index].trial = Some(Err(why_failed(answer))),
            (_, answer) => {
                let ([pinned, edited], speedup) = trials_of(answer);
                sides[0].trial = Some(pinned);
                sides[0].speedup = speedup.map(|speedup| Speedup { ratio: 1.0 / speedup.ratio, ..speedup });
                sides[1].trial = Some(edited);
                sides[1].speedup = speedup;
            }
        }
        self.continue_race();
    }

    fn forget_race(&mut self) {
        self.sides = None;
        self.running.take_if(|(job, _)| *job != Job::Sweep);
    }
}

/// The baseline first. A crash of the worker fails both.
pub(super) fn trials_of(answer: Answer) -> ([Result<Shared<Trial>, String>; 2], Option<Speedup>) {
    match answer {
        Answer::Tried(trials, speedup) => (trials.map(|trial| trial.map(Shared::new)), speedup),
        answer => {
            let failure = Err(why_failed(answer));
            ([failure.clone(), failure], None)
        }
    }
}

fn why_failed(answer: Answer) -> String {
    match answer {
        Answer::Failed(problem) => problem.message,
        _ => "the worker's answer could not be read".into(),
    }
}

/// A sentence on where the outputs differ, if they do. Rounding is allowed for only if a pass has reordered a sum.
pub fn output_difference(baseline: &Trial, other: &Trial) -> Option<String> {
    let is_rounded = baseline.is_rounded || other.is_rounded;
    if baseline.output == other.output || is_rounded && equal_up_to_rounding(&baseline.output, &other.output) {
        return None;
    }
    let difference = first_difference(&baseline.output, &other.output, is_rounded);
    Some(difference.map_or("They differ in their spacing or punctuation.".into(), |it| it.to_string()))
}

impl State {
    pub(in crate::state) fn race(&mut self, action: Race) {
        match action {
            Race::Pin(pinned) => self.pin(pinned),
            Race::Swap => self.swap_with_pinned(),
            Race::Start => {
                let Some(pinned) = self.document.pinned.clone() else { return };
                self.ask_for([]);
                let sides = [pinned, self.document.program.clone()].map(|program| Side { program, ..Side::default() });
                self.execution.racing.sides = Some(Shared::new(sides));
                self.execution.racing.continue_race();
            }
            Race::Vary(axis, size) => self.execution.racing.axes[axis].size = size,
            Race::SetValues(axis, text) => self.execution.racing.axes[axis].values = text,
            Race::Sweep => self.start_sweep(),
            Race::UsePoint(point) => self.use_point(point),
        }
    }

    /// The editor holds another program than the one that raced.
    pub fn race_is_stale(&self) -> bool {
        self.execution.racing.sides.as_ref().is_some_and(|sides| *sides[1].program != *self.document.program)
    }

    /// For a document that has come in a link or on a slide.
    pub(in crate::state) fn show_any_race(&mut self) {
        if self.document.pinned.is_some() {
            self.execution.tab = OutputTab::Race;
        }
    }

    fn pin(&mut self, pinned: Option<Shared<Program>>) {
        let mut document = self.document.clone();
        let before = document.pin(pinned);
        if document.pinned.is_some() && document.is_too_large() {
            self.notice = Some(Notice::warning("Both schedules together would be too large for a draft."));
            return;
        }
        let text = if document.pinned.is_some() { "Another schedule is pinned now." } else { "Unpinned." };
        self.notice = before.map(|before| Notice::info(text).offering("Undo", Race::Pin(Some(before))));
        self.document = document;
        self.execution.racing.forget_race();
    }

    /// It opens anew, since the editor's Undo would bring back a text without its passes.
    fn swap_with_pinned(&mut self) {
        let Some(pinned) = &self.document.pinned else { return };
        let program = Document::new("", (**pinned).clone(), self.document.origin).program;
        let mut document = Document { program, ..self.document.clone() };
        document.pin(Some(self.document.program.clone()));
        let mut sides = self.execution.racing.sides.clone().filter(|_| !self.race_is_stale());
        sides.iter_mut().for_each(|sides| sides.make_mut().reverse());
        self.bookmark.selection = None;
        self.open(document, self.bookmark.clone());
        self.parked = None;
        self.execution.racing.sides = sides;
    }
}
