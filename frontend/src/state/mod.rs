//! The page's one reducer. Every change is an [`Action`], which [`State::apply`] hands to its feature's module.
//!
//! Nothing here touches the browser. What the worker should do next follows from the state alone, and anything else that
//! must happen outside is returned as an [`Effect`]. `docs/architecture.md` follows a click all the way round.

mod action;
mod classroom;
mod editor;
mod effect;
mod execution;
mod exports;
mod log;
mod navigation;
mod overlays;
mod panes;
#[cfg(test)]
mod tests;
mod tutorial;
mod worker;

pub use action::Action;
pub use classroom::editable_deck::{EditableDeck, SlideId};
pub use classroom::present::{Present, Presentation, SIZES};
pub use classroom::slides::{Capture, EditSlides, SlideChange, Slides};
pub use editor::Edit;
pub use editor::document::{Document, Origin, PASTED_LOG};
pub use editor::tablegen::EditTableGen;
pub use effect::{BrowserEffect, Effect, StorageEffect};
pub use execution::race::{Job as RaceJob, Race, Side, output_difference};
pub use execution::stepping::StepThrough;
pub use execution::sweep::{Sweep, SweptPoint};
pub use execution::{CHECK_SECONDS, Execute, OutputTab, Task};
pub use exports::{Export, ExportRequest, PictureFormat};
pub use log::{LogFile, ReadLog};
pub use navigation::{Move, Navigate};
pub use overlays::{Notice, Overlay, Panel, Sharing};
pub use panes::Arrange;
pub use panes::chosen::ALL_PANES;
pub use panes::dependences::WatchDependences;
pub use panes::iterations::{IterationsLayout, Watch};
pub use panes::lanes::WatchLanes;
pub use panes::layout::{Layout, PaneId, Split, Theme};
pub use panes::memory::WatchMemory;
pub use tutorial::grading::{Grade, Grading};
pub use tutorial::library::{Fetched, KeptLesson, Library};
pub use tutorial::open_lesson::{Excerpt, OpenLesson};
pub use tutorial::page::{LessonId, Page};
pub use tutorial::writing::{Insertion, Write};
pub use tutorial::{Learn, Tutorial};
pub use worker::Worker;
pub use worker::jobs::Job;
pub use worker::runs::{Agreement, Verdict};
pub use worker::views::Views;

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
    /// As `caret_request`, but the line only comes to the top, and the focus stays where it is.
    pub scroll_request: Option<Shared<u32>>,
    /// As `caret_request`: whether the editor is to show the script, or else the program.
    pub script_request: Option<Shared<bool>>,
    /// Counts the edits that did not come from the editor, which must take them over.
    pub replacements: u32,
    pub log: log::LogState,
    pub hover: editor::hover::Hover,
    pub tablegen: editor::tablegen::TableGenEditor,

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
    /// Counts the learner's moves, after each of which every pane scrolls to the change.
    pub moves: u32,
    /// The change of the IR that the learner has gone on to.
    pub change: Option<usize>,
    /// What the graph's pane can show, once it has been measured.
    graph_room: Option<[i32; 2]>,
    /// The boxes of the graph that the learner folded or opened.
    folds: Vec<Fold>,
    iteration: usize,
    pub picked_cell: Option<CellId>,
    /// The opening and the stage at which a nest was chosen in the Dependences view, and which.
    chosen_dependences: Option<(u32, usize, usize)>,
    /// Likewise for one of the copies of a bufferization.
    chosen_copy: Option<(u32, usize, usize)>,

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
    pub definitions: worker::definitions::OwnDefinitions,
    pending_export: Option<ExportRequest>,
}

impl State {
    pub fn apply(&mut self, action: impl Into<Action>) -> Option<Effect> {
        let action = action.into();
        self.prepare_panes_for(&action);
        let front_pane = self.pane_for(&action);
        match action {
            Action::Edit(action) => self.edit_document(action),
            Action::EditTableGen(action) => self.edit_tablegen(action),
            Action::ReadLog(action) => self.read_log(action),
            Action::Navigate(action) => self.navigate(action),
            Action::Arrange(action) => self.arrange(action),
            Action::Watch(action) => self.watch(action),
            Action::WatchLanes(action) => self.watch_lanes(action),
            Action::WatchDependences(action) => self.watch_dependences(action),
            Action::WatchMemory(action) => self.watch_memory(action),
            Action::Execute(action) => self.execute(action),
            Action::Race(action) => self.race(action),
            Action::StepThrough(action) => self.step_run(action),
            Action::Learn(action) => self.learn(action),
            Action::Write(action) => self.write(action),
            Action::Grade(action) => self.grade(action),
            Action::Present(action) if let Some(step) = self.run_action_for(&action) => self.step_run(step),
            Action::Present(action) => self.present(action),
            Action::Slides(action) => self.edit_slides(action),
            Action::Export(action) => self.start_export(action),
            Action::Overlay(action) => self.show_overlay(action),
            Action::Worker(action) => {
                if let Some(effect) = self.hear_worker(action) {
                    return Some(effect);
                }
            }
            Action::Perform(effect) => return Some(effect),
        }
        self.front_pane = front_pane.or(self.front_pane);
        self.settle()
    }

    /// After any action: whatever was waiting, mostly for the worker, goes on if it now can.
    fn settle(&mut self) -> Option<Effect> {
        self.update_bookmark();
        self.follow_selection();
        self.settle_run();
        self.drop_outdated_question();
        self.catch_up_slides();
        self.insert_when_ready();
        self.resume_question();
        self.layout.set_measuring(self.execution.tab == OutputTab::Measure);
        self.layout.set_racing(self.execution.tab.compares_schedules());
        if self.is_embedded && !self.slides.is_playing {
            self.layout.choose_panes_to_embed();
        }
        self.share_when_ready()
    }
}
