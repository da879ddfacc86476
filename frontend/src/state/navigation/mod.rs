//! Moving through passes and rewrites, and selecting.

mod script;
mod text_stage;

use super::State;
use crate::shared::Shared;
use toyground_core::playground::*;

const MOST_OPS_OF_CHANGE: usize = 40;

#[derive(Clone, Debug, PartialEq)]
pub enum Navigate {
    Go(Position),
    ShowText(TextKind),
    Move(Move),
    /// To the next change of the IR on show, or to the one before. They go round.
    NextChange,
    PreviousChange,
    Select(Option<Selection>),
    /// Goes to an op, and asks why no pattern applies there.
    WhyNot(Position, OpId),
    Try(Trial),
    UndoTrial,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Move {
    PreviousPass,
    NextPass,
    PreviousRewrite,
    NextRewrite,
}

impl State {
    pub(super) fn navigate(&mut self, action: Navigate) {
        match action {
            Navigate::Go(position) => self.go(position),
            Navigate::ShowText(kind) => self.show_text(kind),
            Navigate::Move(direction) => self.step(direction),
            Navigate::NextChange => self.go_to_change(1),
            Navigate::PreviousChange => self.go_to_change(-1),
            Navigate::Select(selection) => self.select(selection),
            Navigate::Try(trial) => self.change_trials(|trials| trials.push(trial)),
            Navigate::WhyNot(position, op) => {
                self.go(position);
                self.select(Some(Selection::Op(op)));
                self.panel = Some(super::Panel::WhyNot);
            }
            Navigate::UndoTrial => self.change_trials(|trials| drop(trials.pop())),
        }
    }

    /// A range of the editor's text means nothing to a compilation of some other text.
    pub fn selection(&self) -> Option<Selection> {
        self.selection.filter(|selection| !matches!(selection, Selection::Source(_)) || self.views_match_source())
    }

    /// What is known about the selection, if there is one.
    pub fn inspection(&self) -> Option<&Shared<Inspection>> {
        self.selection().and(self.views.inspection.view())
    }

    /// Where a move leads, if anywhere. Rewrites run on from one pass into the next that has any.
    pub fn destination(&self, direction: Move) -> Option<Position> {
        let stages = self.stages();
        let Position { stage, step, .. } = &self.position;
        let stage = *stage;
        let step_count = self.stage()?.steps;
        let has_steps = |index: &usize| stages[*index].steps > 0;
        let first_step_of =
            |index: usize| Position::new(index, Some(stages[index].lines.first().map_or(0, |line| line.step)));
        let last_step_of = |index: usize| Position::new(index, Some(stages[index].steps - 1));
        let is_worth_a_look = |index: &usize| stages[*index].status != StageStatus::Unchanged;
        match (direction, *step) {
            // A log has no rewrites, so their keys lead to the passes that did something.
            (Move::NextRewrite, _) if self.document.is_log => {
                Some(Position::new((stage + 1..stages.len()).find(is_worth_a_look)?, None))
            }
            (Move::PreviousRewrite, _) if self.document.is_log => {
                Some(Position::new((0..stage).rfind(is_worth_a_look)?, None))
            }
            (Move::PreviousPass, _) if self.text_stage().is_some() => Some(Position::new(stage, None)),
            (Move::NextPass | Move::NextRewrite, _) if self.text_stage().is_some() => None,
            (Move::NextPass, _) if self.next_text_stage().is_some() => Some(Position::new(stage, None)),

            (Move::PreviousPass, _) => Some(Position::new(stage.checked_sub(1)?, None)),
            (Move::NextPass, _) => (stage + 1 < stages.len()).then(|| Position::new(stage + 1, None)),

            (Move::NextRewrite, _) if let Some(line) = self.neighbouring_line(1) => {
                Some(Position::new(stage, Some(line)))
            }
            (Move::PreviousRewrite, _) if let Some(line) = self.neighbouring_line(-1) => {
                Some(Position::new(stage, Some(line)))
            }
            (Move::NextRewrite, None) if step_count > 0 => Some(first_step_of(stage)),
            (Move::NextRewrite, Some(step)) if step + 1 < step_count => Some(Position::new(stage, Some(step + 1))),
            (Move::NextRewrite, _) => (stage + 1..stages.len()).find(has_steps).map(first_step_of),

            (Move::PreviousRewrite, None) if step_count > 0 => Some(last_step_of(stage)),
            (Move::PreviousRewrite, Some(step @ 1..)) => Some(Position::new(stage, Some(step - 1))),
            (Move::PreviousRewrite, _) => (0..stage).rfind(has_steps).map(last_step_of).or_else(|| {
                let input = stages[..stage].iter().position(|stage| stage.status == StageStatus::Input)?;
                Some(Position::new(input, None))
            }),
        }
    }

    /// The name of what is on show, and a sentence about it. There is none while a question holds it back.
    pub fn sentence(&self) -> Option<(&str, String)> {
        let stage = self.stage().filter(|_| self.question().is_none())?;
        let is_on_a_step = self.position.step.is_some() || !self.position.trials.is_empty();
        let step = self.views.ir.view().and_then(|view| view.step.as_ref()).filter(|_| is_on_a_step);
        Some(match (step, stage.status, &stage.reason) {
            _ if let Some(kind) = self.text_stage() => (kind.name(), kind.summary().into()),
            (Some(step), ..) => (&step.name, step.sentence.clone()),
            (None, StageStatus::Failed, Some(reason)) => (&stage.name, format!("failed. {reason}")),
            (None, _, reason) => (&stage.name, reason.as_ref().unwrap_or(&stage.summary).clone()),
        })
    }

    pub(super) fn go(&mut self, position: Position) {
        if self.shows_this_document() {
            if self.document.is_log && position.stage != self.position.stage {
                self.leave_dump();
            }
            self.layout.text = None;
            self.stand_at(position);
            self.bookmark_lags = true;
            self.moves += 1;
        }
    }

    /// Which change of the IR is the current one, and how many there are.
    pub fn change_count(&self) -> Option<(usize, usize)> {
        let changes = &self.views.ir.view().filter(|_| self.text_stage().is_none())?.changes;
        let count = changes.rows.len();
        Some((self.change.unwrap_or(changes.first).min(count.checked_sub(1)?), count))
    }

    /// The first few ops of that change, old and new, if the IR on show is of this position.
    pub fn ops_of_change(&self) -> Vec<OpId> {
        let Some((view, (current, _))) = self.views.ir.view().zip(self.change_count()) else { return Vec::new() };
        let rows = &view.changes.rows[current];
        let lines = view.other_lines.get(rows.clone()).into_iter().chain([&view.lines[rows.clone()]]).flatten();
        let is_current = self.views.ir.is_current() && self.ir_is_of_this_position();
        lines.filter_map(|line| line.op).take(if is_current { MOST_OPS_OF_CHANGE } else { 0 }).collect()
    }

    /// The source of the rewrite on show, or else that of the current change.
    pub fn source_of_change(&self) -> Option<TextRange> {
        let view = self.views.ir.view()?;
        view.step_source.filter(|_| self.change.is_none()).or_else(|| view.sources[self.change_count()?.0])
    }

    /// A pass that refuses one nest may change another. Then the change comes first, unless dependences are on show.
    pub fn leads_to_hazard(&self) -> bool {
        self.change_count().is_none() || self.dependence_choice().is_some() || self.copy().is_some()
    }

    fn go_to_change(&mut self, by: isize) {
        if let Some((current, count)) = self.change_count() {
            self.change = Some((current + count).saturating_add_signed(by) % count);
            self.follows_changes = true;
            self.moves += 1;
        }
    }

    /// Takes the nearest position that exists.
    pub(super) fn stand_at(&mut self, position: Position) {
        let stage = position.stage.min(self.stages().len().saturating_sub(1));
        let last_step = self.stages().get(stage).and_then(|stage| stage.steps.checked_sub(1));
        self.position = Position::new(stage, position.step.zip(last_step).map(|(step, last)| step.min(last)));
        self.follows_changes = self.position.step.is_some();
        self.change = None;
    }

    pub(super) fn select(&mut self, selection: Option<Selection>) {
        // A listing that is about to be replaced holds handles of the compilation before.
        let is_handle = matches!(selection, Some(Selection::Op(_) | Selection::Value(_)));
        let is_of_another_dump = self.document.is_log && !self.ir_is_of_this_position();
        if is_handle && (!self.shows_this_document() || self.views.shows_dead_handles() || is_of_another_dump) {
            return;
        }
        self.selection = selection;
        self.selection_is_new = true;
        self.let_selection_lead();
        self.bookmark_lags = self.shows_this_document();
        self.follows_changes &= selection.is_none();
    }

    /// A new selection overrules a nest or a transfer that was chosen by hand, unless it turns out to hold nothing, as
    /// when the caret is put in a comment.
    pub(super) fn follow_selection(&mut self) {
        if !self.selection_is_new || !self.inspection_is_current() {
            return;
        }
        self.selection_is_new = false;
        if self.inspection().is_some_and(|it| it.subject.is_some() || !it.ops.is_empty()) {
            self.layout.iterations.nest = None;
            self.layout.iterations.lanes.iter_mut().for_each(|playhead| playhead.transfer = None);
        }
    }

    pub(super) fn change_trials(&mut self, change: impl FnOnce(&mut Vec<Trial>)) {
        change(&mut self.position.trials);
        self.change = None;
        self.moves += 1;
        self.follows_changes = true;
    }

    /// False just after opening a document, while the views are still those of the one before.
    pub fn shows_this_document(&self) -> bool {
        self.views.compilation.as_ref().is_some_and(|compilation| compilation.opening == self.opening)
    }
}
