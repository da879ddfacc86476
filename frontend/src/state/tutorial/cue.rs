//! From a lesson's cue to what the playground shows, and back.

use crate::state::{Action, Document, Edit, Notice, Origin, OutputTab, PaneId, Panel, State};
use crate::state::{Watch, WatchDependences, WatchLanes, WatchMemory};
use toyground_core::playground::*;

impl State {
    pub(super) fn take_cue(&mut self, document: Document, bookmark: Bookmark, views: &[View]) {
        // An exercise has its own way back, and at start-up nothing was on show.
        let is_exercise = self.document.first_title().starts_with("Exercise: ");
        let is_own = matches!(self.document.origin, Origin::Own(_)) && !is_exercise && self.views.check.is_some();
        let back = is_own.then(|| Action::Edit(Edit::Open(self.document.clone(), self.bookmark.clone())));
        self.open(document, bookmark);
        self.layout.print_options = PrintOptions::default();
        self.layout.ir_mode = IrMode::default();
        self.layout.maximized = None;
        self.layout.graph = GraphKind::UseDef;
        self.layout.show_tablegen(false);
        self.layout.widen_source(script_start(&self.document.program.source).is_some());
        self.execution.tab = OutputTab::default();
        views.iter().for_each(|view| self.open_view(view));
        // Beside a tab, the IR shows which ops are at work, and all that a pass added would drown that.
        if self.layout.iterations.is_open {
            self.layout.ir_mode = IrMode::Plain;
        }
        self.notice = back.map(|back| Notice::info("What you wrote is kept in your drafts.").offering("Go back", back));
    }

    fn open_view(&mut self, view: &View) {
        let layout = &mut self.layout;
        match view {
            View::Iterations => self.watch(Watch::Show(true)),
            View::Dependences => self.watch_dependences(WatchDependences::Show),
            View::Memory => self.watch_memory(WatchMemory::Show),
            &View::Lanes { transfer, run } => {
                self.watch_lanes(WatchLanes::ChooseTransfer(transfer));
                self.watch_lanes(WatchLanes::ChooseRun(run));
            }
            View::ControlFlow => (layout.graph, self.front_pane) = (GraphKind::ControlFlow, Some(PaneId::Graph)),
            View::Dominators => (layout.graph, self.front_pane) = (GraphKind::Dominators, Some(PaneId::Graph)),
            View::Plain => layout.ir_mode = IrMode::Plain,
            View::Generic => layout.print_options.generic = true,
            View::Exact => layout.print_options.exact = true,
            View::Llvm => layout.text = Some(TextKind::Llvm),
            View::Wasm => layout.text = Some(TextKind::Wasm),
            View::TableGen => {
                layout.show_tablegen(true);
                self.front_pane = Some(PaneId::Source);
            }
            View::WhyNot => self.panel = Some(Panel::WhyNot),
            View::Lowering => self.panel = Some(Panel::Lowering),
            View::Passes => self.panel = Some(Panel::Pipeline),
            View::Pattern => self.panel = Some(Panel::Pattern),
            View::Find(query) => (self.panel, self.log.query) = (Some(Panel::Find), query.clone()),
            View::Measure => (self.execution.tab, self.front_pane) = (OutputTab::Measure, Some(PaneId::Output)),
            View::Pane(Pane::Source) => self.front_pane = Some(PaneId::Source),
            View::Pane(Pane::Ir) => self.front_pane = Some(PaneId::Ir),
            View::Pane(Pane::Graph) => self.front_pane = Some(PaneId::Graph),
            View::Pane(Pane::Output) => self.front_pane = Some(PaneId::Output),
        }
    }

    /// The cue that would lead to what is on show.
    pub(super) fn cue(&self) -> Cue {
        let layout = &self.layout;
        let lanes = self.lane_playhead().and(self.views.lanes.view());
        let is_open = |panel| self.panel == Some(panel);
        let views = [
            (self.shows_iterations(), View::Iterations),
            (self.dependence_choice().is_some(), View::Dependences),
            (self.shows_memory(), View::Memory),
            (layout.graph == GraphKind::ControlFlow, View::ControlFlow),
            (layout.graph == GraphKind::Dominators, View::Dominators),
            (layout.ir_mode == IrMode::Plain, View::Plain),
            (layout.print_options.generic, View::Generic),
            (layout.print_options.exact, View::Exact),
            (self.text_stage() == Some(TextKind::Llvm), View::Llvm),
            (self.text_stage() == Some(TextKind::Wasm), View::Wasm),
            (layout.tablegen, View::TableGen),
            (is_open(Panel::WhyNot), View::WhyNot),
            (is_open(Panel::Lowering), View::Lowering),
            (is_open(Panel::Pipeline), View::Passes),
            (is_open(Panel::Pattern), View::Pattern),
            (is_open(Panel::Find), View::Find(self.log.query.clone())),
            (self.execution.tab.is_of_measure(), View::Measure),
        ];
        let views = views.into_iter().filter_map(|(is_shown, view)| is_shown.then_some(view));
        let views = views.chain(lanes.map(|lanes| View::Lanes { transfer: lanes.transfer, run: lanes.run })).collect();
        Cue { program: (*self.document.program).clone(), bookmark: self.bookmark.clone(), views }
    }
}
