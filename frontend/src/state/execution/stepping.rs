//! Stepping through the run of the IR on show. The state holds only a goal, and the worker finds the step.

use super::OutputTab;
use crate::shared::Shared;
use crate::state::{Present, State};
use toyground_core::playground::*;

const START: RunGoal = RunGoal::Step(1);
const END: RunGoal = RunGoal::Step(u64::MAX);

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum StepThrough {
    Open,
    /// At the end of the stage whose output is on show.
    OpenAtTrap,
    Close,
    Start,
    Back,
    Forward,
    Out,
    End,
    PreviousTime,
    NextTime,
}

#[derive(Clone)]
pub struct Stepping {
    opening: u32,
    /// The goal holds for this compilation and this position. Any other run starts from its beginning.
    timeline: Shared<Timeline>,
    position: Position,
    goal: RunGoal,
    /// Until something is selected, the panes follow the op that has run.
    leads: bool,
    /// To go back to. Removed lines and folds would only hide the values.
    ir_mode: IrMode,
}

impl State {
    pub(in crate::state) fn step_run(&mut self, action: StepThrough) {
        // The view may lag behind the goal, as when a key is held down.
        let reached = self.run_step().filter(|_| self.run_step_is_current()).map(|view| view.step);
        let wanted = if let RunGoal::Step(step) = self.run_goal() { Some(step) } else { None };
        let last = self.run_step().and_then(|view| view.length).unwrap_or(u64::MAX);
        let from = reached.or(wanted.map(|step| step.min(last)));
        let goal = match action {
            StepThrough::Open | StepThrough::OpenAtTrap => return self.open_run(action == StepThrough::OpenAtTrap),
            StepThrough::Close => return self.close_run(),
            StepThrough::Start => Some(START),
            StepThrough::End => Some(END),
            StepThrough::Back => from.map(|from| RunGoal::Step(from.saturating_sub(1).max(1))),
            StepThrough::Forward => from.map(|from| RunGoal::Step(from.saturating_add(1).min(last))),
            StepThrough::Out => from.map(|from| RunGoal::Out { from }),
            StepThrough::PreviousTime => from.zip(self.selection()).map(|(from, of)| RunGoal::Previous { from, of }),
            StepThrough::NextTime => from.zip(self.selection()).map(|(from, of)| RunGoal::Next { from, of }),
        };
        if let Some((goal, ir_mode)) = goal.zip(self.stepping().map(|stepping| stepping.ir_mode)) {
            self.aim_at(goal, ir_mode);
        }
    }

    fn open_run(&mut self, is_at_trap: bool) {
        let Some(stage) = self.without_future().stage_to_print() else { return };
        if stage != self.position.stage || is_at_trap || self.text_stage().is_some() {
            self.go(Position::new(stage, None));
        }
        self.close_run();
        self.execution.tab = OutputTab::Printed;
        let ir_mode = std::mem::replace(&mut self.layout.ir_mode, IrMode::Plain);
        self.aim_at(if is_at_trap { END } else { START }, ir_mode);
    }

    pub(in crate::state) fn close_run(&mut self) {
        if let Some(stepping) = self.execution.stepping.take()
            && self.layout.ir_mode == IrMode::Plain
        {
            self.layout.ir_mode = stepping.ir_mode;
        }
    }

    fn aim_at(&mut self, goal: RunGoal, ir_mode: IrMode) {
        self.execution.stepping = self.views.compilation.as_ref().map(|compilation| Stepping {
            opening: self.opening,
            timeline: compilation.timeline.clone(),
            position: self.position.clone(),
            goal,
            leads: true,
            ir_mode,
        });
        self.follows_changes = false;
        self.change = None;
        self.moves += 1;
    }

    /// After any action: a run belongs to its document.
    pub(in crate::state) fn settle_run(&mut self) {
        if self.execution.stepping.as_ref().is_some_and(|stepping| stepping.opening != self.opening) {
            self.close_run();
        }
    }

    pub(in crate::state) fn let_selection_lead(&mut self) {
        let leads = self.selection.is_none();
        self.execution.stepping.iter_mut().for_each(|stepping| stepping.leads = leads);
    }

    /// The arrow keys and a clicker step the run, unless they have a slide to turn or an answer to reveal.
    pub(in crate::state) fn run_action_for(&self, action: &Present) -> Option<StepThrough> {
        match action {
            _ if !self.is_stepping() || self.slides.is_playing || self.question().is_some() => None,
            Present::Back => Some(StepThrough::Back),
            Present::Forward => Some(StepThrough::Forward),
            _ => None,
        }
    }

    /// Another tab of Output puts the run aside.
    fn stepping(&self) -> Option<&Stepping> {
        self.execution.stepping.as_ref().filter(|_| self.execution.tab == OutputTab::Printed)
    }

    pub fn is_stepping(&self) -> bool {
        self.stepping().is_some()
    }

    pub fn run_leads(&self) -> bool {
        self.stepping().is_some_and(|stepping| stepping.leads) && self.run_step().is_some()
    }

    fn run_goal(&self) -> RunGoal {
        let timeline = self.views.compilation.as_ref().map(|compilation| &compilation.timeline);
        let is_of_this_run = |it: &&Stepping| Some(&it.timeline) == timeline && it.position == self.position;
        self.stepping().filter(is_of_this_run).map_or(START, |stepping| stepping.goal)
    }

    pub(in crate::state) fn run_step_request(&self) -> Option<Request> {
        self.stepping()?;
        let position = self.position.clone();
        let print_options = self.layout.print_options;
        Some(Request::RunStep { position, goal: self.run_goal(), selection: self.selection(), print_options })
    }

    /// The step on show. It may lag behind the goal, but is never of another text, stage or spelling.
    pub fn run_step(&self) -> Option<&Shared<RunStepView>> {
        let Request::RunStep { position, print_options, .. } = self.views.run_step.request()? else { return None };
        let is_of_this_ir = *position == self.position && *print_options == self.layout.print_options;
        let is_of_this_text = !self.needs_compiling() && !self.is_stale();
        self.views.run_step.view().filter(|_| self.is_stepping() && is_of_this_ir && is_of_this_text)
    }

    pub fn run_step_is_current(&self) -> bool {
        matches!(self.views.run_step.request(), Some(Request::RunStep { goal, .. }) if *goal == self.run_goal())
    }

    /// Why the step on show is not the one that was asked for, while that is about the selection.
    pub fn run_miss(&self) -> Option<&str> {
        let (RunGoal::Next { of, .. } | RunGoal::Previous { of, .. }) = self.run_goal() else { return None };
        self.run_step().filter(|_| self.run_step_is_current() && self.selection() == Some(of))?.miss.as_deref()
    }
}
