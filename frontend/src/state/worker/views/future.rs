//! Predict, in one place. The page draws a copy of the state that lacks the results of the steps still to be guessed,
//! so no view can give them away.
//!
//! The copy is built up from nothing. A new slot does not compile until it is named here, and a new field of a stage is
//! blank. A hidden stage keeps its name, and counts as not reached.

#[cfg(test)]
mod tests;

use super::{Check, Compilation, Slot, Views};
use crate::shared::Shared;
use crate::state::{Move, PaneId, State};
use std::borrow::Cow;
use toyground_core::playground::*;

impl State {
    /// What the page draws.
    pub fn on_show(state: &Shared<State>) -> Shared<State> {
        match state.without_future() {
            Cow::Borrowed(_) => state.clone(),
            Cow::Owned(shown) => Shared::new(shown),
        }
    }

    pub(in crate::state) fn without_future(&self) -> Cow<'_, State> {
        let Some(first_hidden) = self.first_hidden_stage() else { return Cow::Borrowed(self) };
        let mut shown = self.clone();
        shown.views = self.views_so_far();
        let known = self.stage_titles(first_hidden);
        shown.change_series(|series| {
            series.rows.retain(|row| {
                let baseline = row.baseline.as_ref().map_or(&row.variant, |baseline| &baseline.variant);
                known.starts_with(&row.variant.stages) && known.starts_with(&baseline.stages)
            })
        });
        Cow::Owned(shown)
    }

    /// The pane would show a later stage, or tell that no later stage has anything for it.
    pub fn hides_pane(&self, pane: PaneId) -> bool {
        let views = &self.views;
        let looks_ahead = match pane {
            PaneId::Loops if self.lane_playhead().is_some() => {
                views.lanes.view().is_some_and(|it| lanes_look_ahead(it))
            }
            PaneId::Loops if self.shows_memory() => self.hides_stage(self.position.stage),
            PaneId::Loops if self.dependence_choice().is_some() => {
                views.dependences.view().is_some_and(|it| self.dependences_look_ahead(it))
            }
            PaneId::Loops => views.loops.view().is_some_and(|it| loops_look_ahead(it)),
            PaneId::Graph => self.is_at_syntax_tree(),
            _ => false,
        };
        looks_ahead && self.first_hidden_stage().is_some()
    }

    fn first_hidden_stage(&self) -> Option<usize> {
        (0..self.stages().len()).find(|&stage| self.hides_stage(stage))
    }

    /// There, the worker's views are those of the first IR.
    fn is_at_syntax_tree(&self) -> bool {
        self.stage().is_some_and(|stage| stage.status == StageStatus::Ast)
    }

    fn views_so_far(&self) -> Views {
        let views = &self.views;
        let has_ir = !self.is_at_syntax_tree();
        let has_own_loops = views.loops.view().is_some_and(|it| !loops_look_ahead(it));
        // What the program itself prints is no answer to any question.
        let keeps_run = |stage: usize| !self.hides_stage(stage) || self.stages()[stage].status == StageStatus::Input;
        Views {
            check: views.check.as_ref().map(|check| self.check_so_far(check)),
            compilation: views.compilation.as_ref().map(|compilation| Compilation {
                program: compilation.program.clone(),
                timeline: Shared::new(self.timeline_so_far(&compilation.timeline)),
                opening: compilation.opening,
            }),
            worker_has_program: views.worker_has_program,
            catalog: views.catalog.clone(),
            ir: self.ir_so_far().kept_if(has_ir),
            text: views.text.kept_if(self.text_stage().is_some()),
            inspection: views.inspection.map(|inspection| self.inspection_so_far(inspection)),
            steps: views.steps.kept_if(false),
            graph: views.graph.kept_if(has_ir),
            loops: views.loops.blanked_if(loops_look_ahead),
            iterations: self.of_this_position(&views.iterations).kept_if(has_own_loops),
            lanes: self.of_this_position(&views.lanes).blanked_if(lanes_look_ahead),
            dependences: self.of_this_position(&views.dependences).blanked_if(|it| self.dependences_look_ahead(it)),
            traffic: self.of_this_position(&views.traffic).kept_if(!self.hides_stage(self.position.stage)),
            contents: views.contents.kept_if(has_ir),
            run_step: views.run_step.kept_if(has_ir),
            findings: views.findings.kept_if(false),
            outline: views.outline.kept_if(has_ir),
            lowering: views.lowering.kept_if(false),
            copies: views.copies.kept_if(false),
            memory: self.of_this_position(&views.memory).kept_if(!self.hides_stage(self.position.stage)),
            dump: views.dump.kept_if(true),
            found: views.found.kept_if(false),
            runs: views
                .runs
                .iter()
                .enumerate()
                .map(|(stage, run)| if keeps_run(stage) { run.clone() } else { Slot::default() })
                .collect(),
            compiled: views.compiled.of_stages(keeps_run),
        }
    }

    fn ir_so_far(&self) -> Slot<IrView> {
        let known = self.first_hidden_stage().unwrap_or(usize::MAX);
        let words_later_hazards =
            |view: &Shared<IrView>| view.wording.hazards.iter().skip(known).any(|it| !it.is_empty());
        if !self.views.ir.view().is_some_and(words_later_hazards) {
            return self.views.ir.clone();
        }
        self.views.ir.map(|view| {
            let mut view = view.clone();
            view.wording.hazards.truncate(known);
            view
        })
    }

    /// A tab that has been closed still holds its last answer, which may be of any position.
    fn of_this_position<T: Clone>(&self, slot: &Slot<T>) -> Slot<T> {
        slot.kept_if(match slot.request() {
            Some(
                Request::Iterations { position, .. }
                | Request::Lanes { position, .. }
                | Request::Dependences { position, .. },
            ) => *position == self.position,
            Some(Request::Traffic { stage, .. } | Request::Memory { stage }) => *stage == self.position.stage,
            _ => false,
        })
    }

    fn dependences_look_ahead(&self, view: &DependencesView) -> bool {
        view.choices.is_empty() || self.hides_stage(view.stage) || self.hides_stage(self.position.stage)
    }

    fn check_so_far(&self, check: &Check) -> Check {
        let is_known = |problem: &&Problem| !problem.stage.is_some_and(|stage| self.hides_stage(stage));
        let problems = Shared::new(check.problems.iter().filter(is_known).cloned().collect());
        Check { problems, ..check.clone() }
    }

    fn timeline_so_far(&self, whole: &Timeline) -> Timeline {
        let mut timeline = Timeline::default();
        timeline.ast = whole.ast.clone();
        timeline.is_unverified = whole.is_unverified;
        for (index, stage) in whole.stages.iter().enumerate() {
            timeline.stages.push(if self.hides_stage(index) { self.hidden_stage(index, stage) } else { stage.clone() });
        }
        // Which texts there are, and from which stage, tells how far the passes get.
        let at_hand = self.text_stage().or(self.next_text_stage());
        timeline.text_stages = whole.text_stages.iter().filter(|text| Some(text.kind) == at_hand).copied().collect();
        timeline
    }

    fn hidden_stage(&self, index: usize, whole: &Stage) -> Stage {
        let mut stage = Stage::default();
        stage.name = whole.name.clone();
        stage.options = whole.options.clone();
        stage.summary = whole.summary.clone();
        stage.status = match whole.status {
            StageStatus::Ast | StageStatus::Input => whole.status,
            _ => StageStatus::NotReached,
        };
        if index == self.position.stage {
            stage.cannot_run = self.stages()[..index].last().and_then(|before| before.cannot_run.clone());
        }
        // It seems to have one more rewrite, so that the button for that gives nothing away.
        stage.steps = match self.position.step {
            Some(step) if index == self.position.stage => {
                step + 1 + usize::from(self.destination(Move::NextRewrite).is_some() || index + 1 < self.stages().len())
            }
            _ => 1,
        };
        stage
    }

    fn inspection_so_far(&self, whole: &Inspection) -> Inspection {
        // A pass as a whole comes after all its rewrites.
        let time = |position: &Position| (position.stage, position.step.unwrap_or(usize::MAX));
        let mut inspection = whole.clone();
        inspection.history.retain(|entry| time(&entry.position) <= time(&self.position));
        inspection.later_history = 0;
        if let Some(subject) = &mut inspection.subject {
            subject.rules.clear();
        }
        if self.is_at_syntax_tree() && inspection.subject.take().is_some() {
            // The title starts with the op that the expression becomes.
            inspection.title = whole.title.split_once(" from ").map_or("", |(_, source)| source).into();
        }
        inspection
    }
}

// A blank view counts as looking ahead too, so the copy knows which panes it hides.

fn loops_look_ahead(view: &LoopsView) -> bool {
    view.is_ahead || view.lines.is_empty()
}

fn lanes_look_ahead(view: &LanesView) -> bool {
    view.transfers.is_empty()
}

impl<T> Slot<T> {
    fn kept_if(&self, is_kept: bool) -> Self {
        Slot { request: self.request.clone(), view: self.view.clone().filter(|_| is_kept) }
    }

    fn map(&self, change: impl FnOnce(&T) -> T) -> Self {
        Slot { request: self.request.clone(), view: self.view.as_deref().map(change).map(Shared::new) }
    }

    fn blanked_if(&self, looks_ahead: impl FnOnce(&T) -> bool) -> Self
    where
        T: Default,
    {
        if self.view.as_deref().is_some_and(looks_ahead) { self.map(|_| T::default()) } else { self.kept_if(true) }
    }
}
