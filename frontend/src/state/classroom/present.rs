//! Presenting: stepping with two buttons, and keeping the next step from the audience until they have guessed.

use crate::shared::Shared;
use crate::state::{Action, Learn, Move, PaneId, Panel, State, Watch, WatchDependences, WatchLanes};
use toyground_core::playground::*;

/// The type's size, relative to the one that suits the screen.
pub const SIZES: [f64; 7] = [0.7, 0.85, 1.0, 1.15, 1.3, 1.5, 1.75];

#[derive(Clone, Debug, PartialEq)]
pub struct Presentation {
    pub is_on: bool,
    /// An index into [`SIZES`].
    pub size: usize,
    pub predicts: bool,
    pub steps_by_pass: bool,
    question: Option<Question>,
    /// The answer that was held back before a reload. It is asked for again once the program has compiled.
    pub interrupted: Option<Position>,
}

/// A step that is held back. The page stands just before it.
#[derive(Clone, Debug, PartialEq)]
struct Question {
    answer: Position,
    asked_at: Position,
    came_from: Position,
    program: Shared<Program>,
}

impl Default for Presentation {
    fn default() -> Self {
        Presentation { is_on: false, size: 2, predicts: false, steps_by_pass: false, question: None, interrupted: None }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Present {
    Start,
    Stop,
    /// A clicker's two buttons. They turn the slides, if any are playing.
    Forward,
    Back,
    Reveal,
    Predict(bool),
    StepByPass(bool),
    SetSize(usize),
    SwitchPane(PaneId),
    /// Moves the gap after this column of the chosen panes.
    Resize(usize, f64),
}

impl State {
    pub(in crate::state) fn present(&mut self, change: Present) {
        // A QR code that fills the screen would cover the step.
        self.panel.take_if(|panel| matches!(panel, Panel::Share(_)));
        match change {
            Present::Start => self.start_presenting(),
            Present::Stop => self.stop_presenting(),
            Present::Forward if self.question().is_some() => self.reveal(),
            Present::Forward | Present::Back if self.slides.is_playing => {
                self.advance_slide(change == Present::Forward)
            }
            Present::Forward | Present::Back => self.step(self.clicker_move(change == Present::Forward)),
            Present::Reveal => self.reveal(),
            Present::Predict(predicts) => {
                self.presentation.predicts = predicts;
                self.withdraw_question();
            }
            Present::StepByPass(by_pass) => self.presentation.steps_by_pass = by_pass,
            Present::SetSize(size) => self.presentation.size = size.min(SIZES.len() - 1),
            Present::SwitchPane(pane) => {
                self.layout.switch_pane(pane);
                self.caret_request = None;
            }
            Present::Resize(gap, fraction) => self.layout.resize_column(gap, fraction),
        }
    }

    pub(in crate::state) fn start_presenting(&mut self) {
        self.learn(Learn::Show(None));
        // The editor is made anew, and would obey an old request again.
        self.presentation.is_on = true;
        self.panel = None;
        self.caret_request = None;
    }

    pub(in crate::state) fn stop_presenting(&mut self) {
        if !self.presentation.is_on {
            return;
        }
        self.withdraw_question();
        self.presentation.is_on = false;
        self.presentation.predicts = false;
        self.slides.is_playing = false;
        self.panel = None;
        self.caret_request = None;
    }

    pub(in crate::state) fn prepare_panes_for(&mut self, action: &Action) {
        let switches_tab = matches!(
            action,
            Action::Watch(Watch::Show(_))
                | Action::WatchLanes(WatchLanes::Show)
                | Action::WatchDependences(WatchDependences::Show)
        );
        if switches_tab && (self.presentation.is_on || self.is_embedded) {
            self.layout.keep_loops_chosen();
        }
    }

    /// An audience has only these two buttons, so they also reach the stages that have no rewrites.
    fn clicker_move(&self, is_forward: bool) -> Move {
        let (by_rewrite, by_pass) =
            if is_forward { (Move::NextRewrite, Move::NextPass) } else { (Move::PreviousRewrite, Move::PreviousPass) };
        let has_no_ir = self.text_stage().is_some() || self.stage().is_some_and(|it| it.status == StageStatus::Ast);
        let takes_pass = self.presentation.steps_by_pass || has_no_ir || self.destination(by_rewrite).is_none();
        if self.presentation.is_on && takes_pass { by_pass } else { by_rewrite }
    }

    pub(in crate::state) fn step(&mut self, direction: Move) {
        let is_forward = matches!(direction, Move::NextPass | Move::NextRewrite);
        match (self.question().is_some(), self.destination(direction)) {
            (true, _) if is_forward => self.reveal(),
            (true, _) => self.withdraw_question(),
            (false, _) if let (Move::NextPass, Some(kind)) = (direction, self.next_text_stage()) => {
                self.show_text(kind)
            }
            (false, Some(answer)) if is_forward && self.presentation.predicts => self.ask(answer),
            (false, Some(destination)) => self.go(destination),
            // Stopping here would tell that the remaining passes rewrite nothing.
            (false, None) if direction == Move::NextRewrite && self.presentation.predicts => self.step(Move::NextPass),
            (false, None) => {}
        }
    }

    pub(in crate::state) fn ask(&mut self, answer: Position) {
        let Some(asked_at) = just_before(&answer).filter(|_| self.shows_this_document()) else { return };
        let came_from = self.position.clone();
        let program = self.document.program.clone();
        self.go(asked_at.clone());
        self.presentation.question = Some(Question { answer, asked_at, came_from, program });
    }

    pub(in crate::state) fn resume_question(&mut self) {
        if self.shows_this_document()
            && let Some(answer) = self.presentation.interrupted.take()
            && self.question().is_none()
            && answer.stage < self.stages().len()
            && just_before(&answer).as_ref() == Some(&self.position)
        {
            self.ask(answer);
        }
    }

    fn reveal(&mut self) {
        if let Some(question) = self.presentation.question.take() {
            self.go(question.answer);
        }
    }

    fn withdraw_question(&mut self) {
        if let Some(question) = self.presentation.question.take() {
            self.go(question.came_from);
        }
    }

    /// Any other move, and any edit, ends the question.
    pub(in crate::state) fn drop_outdated_question(&mut self) {
        let is_outdated = |it: &mut Question| it.asked_at != self.position || it.program != self.document.program;
        self.presentation.question.take_if(is_outdated);
    }

    /// The step that the audience is to guess.
    pub fn question(&self) -> Option<&Position> {
        self.presentation.question.as_ref().map(|question| &question.answer)
    }

    /// Nothing on the page may tell what comes after the current position. `views/future.rs` sees to that.
    pub fn hides_future(&self) -> bool {
        self.presentation.predicts || self.question().is_some()
    }

    /// The stage's result is still to be guessed.
    pub fn hides_stage(&self, stage: usize) -> bool {
        self.hides_future() && stage >= self.position.stage + usize::from(self.position.step.is_none())
    }

    /// During a question, the changes of the step before would pass for the answer.
    pub(in crate::state) fn ir_mode(&self) -> IrMode {
        match self.layout.ir_mode {
            _ if self.question().is_some() => IrMode::Plain,
            IrMode::SideBySide(Some(stage)) if self.hides_stage(stage) => IrMode::SideBySide(None),
            mode => mode,
        }
    }
}

fn just_before(position: &Position) -> Option<Position> {
    match (position.stage, position.step) {
        (stage, Some(step @ 1..)) => Some(Position::new(stage, Some(step - 1))),
        (stage, _) => Some(Position::new(stage.checked_sub(1)?, None)),
    }
}
