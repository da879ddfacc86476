//! The page's one reducer. Every change is an [`Action`]; what the worker should do next follows from the state alone.

mod action;
mod chosen;
#[cfg(test)]
mod classroom_tests;
mod dependences;
mod difference;
mod document;
mod downloads;
mod editable_deck;
mod execution;
mod front_pane;
mod hover;
mod iterations;
mod jobs;
mod lanes;
mod layout;
mod lesson_jobs;
mod navigation;
mod present;
mod runs;
mod slides;
#[cfg(test)]
mod tests;
mod text_stage;
mod tutorial;
mod views;

pub use action::{Action, Effect, Errand, Notice, Panel, Sharing};
pub use chosen::ALL_PANES;
pub use dependences::WatchDependences;
pub use document::{Document, Origin};
pub use downloads::PictureFormat;
pub use editable_deck::{EditableDeck, SlideId};
pub use execution::{CHECK_SECONDS, Execute, OutputTab, Task};
pub use iterations::{IterationsLayout, Watch};
pub use jobs::Job;
pub use lanes::WatchLanes;
pub use layout::{Layout, PaneId, Split, Theme};
pub use navigation::Move;
pub use present::{Present, Presentation, SIZES};
pub use runs::{Agreement, Verdict};
pub use slides::{Capture, EditSlides, SlideChange, Slides};
pub use tutorial::{Learn, Page, Tutorial};
pub use views::Views;

use crate::shared::Shared;
use crate::storage::{Draft, Trashed};
use toyground_core::playground::*;

#[derive(Clone, Default)]
pub struct State {
    pub document: Document,
    /// Counts the documents opened, which tells an edit from a replacement.
    pub opening: u32,
    /// The document of the other language, to which the language switch returns.
    parked: Option<(Document, Bookmark)>,
    /// Each request is a new `Shared`, so that the editor obeys the same offset twice.
    pub caret_request: Option<Shared<u32>>,
    pub hover: hover::Hover,

    pub position: Position,
    selection: Option<Selection>,
    /// The worker has not yet said what the selection holds.
    selection_is_new: bool,
    /// The position and the selection in the form that outlasts a compilation.
    pub bookmark: Bookmark,
    /// The learner has moved or selected, and the worker has not yet said what bookmark that makes.
    bookmark_lags: bool,
    /// Listings scroll to what a rewrite changed, rather than to the selection.
    pub follows_changes: bool,
    /// The boxes of the graph that the learner folded or opened.
    folds: Vec<Fold>,
    iteration: usize,
    pub picked_cell: Option<CellId>,
    /// The opening and the stage at which a nest was chosen in the Dependences view, and which.
    chosen_dependences: Option<(u32, usize, usize)>,

    pub layout: Layout,
    /// `None` until an action has had a say in it.
    front_pane: Option<PaneId>,
    pub theme: Option<Theme>,
    pub panel: Option<Panel>,
    pub notice: Option<Notice>,
    /// These two are as of the last time that they were on show.
    pub drafts: Shared<Vec<Draft>>,
    pub trash: Shared<Vec<Trashed>>,
    pub tutorial: Tutorial,
    pub presentation: Presentation,
    pub slides: Slides,
    /// The page is in its compact form, for an iframe.
    pub is_embedded: bool,
    picture: Option<PictureFormat>,
    pub execution: execution::Execution,

    /// How much of the compiler has been downloaded.
    pub compiler_bytes: u32,
    pub views: Views,
    errand: Option<Errand>,
}

impl State {
    pub fn apply(&mut self, action: Action) -> Option<Effect> {
        self.prepare_panes_for(&action);
        let front_pane = self.pane_for(&action);
        match action {
            Action::Edit(source) => self.edit(source),
            Action::Rename(name) => self.rename(&name),
            Action::NewProgram => self.new_program(),
            Action::Open(document, bookmark) => self.open(document, bookmark),
            Action::OpenFragment(fragment) if self.open_lesson_fragment(&fragment) => self.stop_presenting(),
            Action::OpenFragment(fragment) if self.open_deck_fragment(&fragment) => {}
            Action::OpenFragment(fragment) => self.open_fragment(&fragment),
            Action::SwitchLanguage(language) => self.switch_language(language),
            Action::SetPasses { passes, show } => self.set_passes(passes, show),

            Action::MoveCaret(offset) => {
                self.layout.maximized.take_if(|pane| *pane != PaneId::Source);
                self.caret_request = Some(Shared::new(offset));
            }
            Action::Explain(offset) => self.hover.asked_at = Some(offset),

            Action::Go(position) => self.go(position),
            Action::ShowText(kind) => self.show_text(kind),
            Action::Move(direction) => self.step(direction),
            Action::Select(selection) => self.select(selection),
            Action::Try(trial) => self.change_trials(|trials| trials.push(trial)),
            Action::UndoTrial => self.change_trials(|trials| drop(trials.pop())),

            Action::Fold(fold) => {
                self.folds.retain(|other| other.node != fold.node);
                self.folds.push(fold);
            }
            Action::Watch(change) => self.watch(change),
            Action::WatchLanes(change) => self.watch_lanes(change),
            Action::Execute(action) => self.execute(action),
            Action::Learn(action) => self.learn(action),
            Action::WatchDependences(change) => self.watch_dependences(change),
            Action::Present(change) => self.present(change),
            Action::Slides(change) => self.edit_slides(change),
            Action::SavePicture(format) => (self.picture, self.panel) = (format, None),
            Action::SetIrMode(mode) => self.layout.ir_mode = mode,
            Action::SetSpelling(spelling) => self.layout.spelling = spelling,
            Action::Resize(split, fraction) => self.layout.resize(split, fraction),
            Action::Maximize(pane) => (self.layout.maximized, self.caret_request) = (pane, None),
            Action::ShowPane(pane) => (self.front_pane, self.layout.maximized) = (Some(pane), None),
            Action::SetTheme(theme) => self.theme = Some(theme),
            Action::ShowPanel(panel) => self.panel = panel,
            Action::Notify(notice) => self.notice = notice,
            Action::Escape => self.escape(),

            Action::Start(errand) => {
                self.panel = None;
                self.errand = Some(errand);
            }
            Action::Perform(effect) => return Some(effect),

            Action::Answered(job, response) => {
                if let Some(effect) = self.accept(job, *response) {
                    return Some(effect);
                }
            }
            Action::Failed(job, why) => self.accept_failure(job, why),
            Action::WorkerReplaced => self.views.worker_has_program = false,
            Action::CompilerLoading(bytes) => self.compiler_bytes = bytes,
            Action::Retry => {
                self.notice = None;
                self.views.ask_again();
                self.tutorial.listings = Shared::default();
            }
        }
        self.front_pane = front_pane.or(self.front_pane);
        self.update_bookmark();
        self.follow_selection();
        self.drop_outdated_question();
        self.catch_up_slides();
        self.resume_question();
        if self.is_embedded && !self.slides.is_playing {
            self.layout.choose_panes_to_embed();
        }
        self.share_when_ready()
    }

    /// A range of the editor's text means nothing to a compilation of some other text.
    pub fn selection(&self) -> Option<Selection> {
        self.selection.filter(|selection| !matches!(selection, Selection::Source(_)) || self.views_match_source())
    }

    /// What is known about the selection, if there is one.
    pub fn inspection(&self) -> Option<&Shared<Inspection>> {
        self.selection().and(self.views.inspection.view())
    }

    pub fn problems(&self) -> &[Problem] {
        self.views.check.as_ref().map_or(&[], |check| &check.problems)
    }

    /// Closes the topmost thing that is open.
    fn escape(&mut self) {
        if self.panel.take().is_some() {
            return;
        }
        // A slide's selection and its one pane are part of the slide.
        if self.presentation.is_on
            && (self.slides.is_playing || self.layout.maximized.is_none() && self.selection.is_none())
        {
            self.stop_presenting();
        } else if self.layout.maximized.take().is_none() {
            self.select(None);
        }
    }

    fn share_when_ready(&mut self) -> Option<Effect> {
        let waits = self.awaits_bookmark();
        self.errand.take_if(|errand| *errand == Errand::Share && !waits)?;
        // The new link takes the place of any other in the address bar, so the tab must remember what that one held.
        self.leave_linked_deck();
        self.document = self.document.clone().off_the_address_bar();
        Some(Effect::Share(self.link().to_fragment()))
    }

    /// With no compilation to ask, the bookmark will never catch up.
    fn awaits_bookmark(&self) -> bool {
        self.bookmark_lags && self.next_job().is_some()
    }

    pub fn link(&self) -> Link {
        Link::new((*self.document.program).clone(), self.bookmark.clone(), self.layout.to_json())
    }
}
