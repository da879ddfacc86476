//! How the panes are arranged, and what each is set to show.

pub(super) mod chosen;
pub(super) mod dependences;
mod front_pane;
pub(super) mod iterations;
pub(super) mod lanes;
pub(super) mod layout;
pub(super) mod memory;

use super::{PaneId, Split, State, Theme};
use toyground_core::playground::{Fold, GraphKind, IrMode, PrintOptions};

const NODES_AT_A_GLANCE: usize = 20;

#[derive(Clone, Debug, PartialEq)]
pub enum Arrange {
    /// Folds or opens a box of the graph.
    Fold(Fold),
    SetGraph(GraphKind),
    /// The graph's pane can show so much legibly.
    SetGraphRoom([i32; 2]),
    SetIrMode(IrMode),
    SetPrintOptions(PrintOptions),
    Resize(Split, f64),
    Maximize(Option<PaneId>),
    /// Brings a pane to the front, where the panes are tabs.
    ShowPane(PaneId),
    SetTheme(Theme),
}

impl State {
    /// It has only a sentence to say, and gives up its room.
    pub fn is_empty(&self, pane: PaneId) -> bool {
        match pane {
            _ if self.layout.maximized == Some(pane) => false,
            PaneId::Loops => {
                !self.layout.iterations.is_open && self.views.loops.view().is_some_and(|it| it.lines.is_empty())
            }
            PaneId::Output => {
                !self.document.is_log
                    && self.why_nothing_runs().is_some()
                    && !self.is_stepping()
                    && self.problems().is_empty()
                    && self.document.pinned.is_none()
                    && !self.document.program.has_td()
                    && self.inspection().is_none()
            }
            PaneId::Source | PaneId::Ir | PaneId::Graph => false,
        }
    }

    /// It cannot be taken in at a glance, so it needs a search and an overview.
    pub fn graph_is_large(&self) -> bool {
        self.views.graph.view().zip(self.graph_room).is_some_and(|(graph, [width, height])| {
            graph.nodes.len() > NODES_AT_A_GLANCE || graph.bounds.width > width || graph.bounds.height > height
        })
    }

    pub(super) fn arrange(&mut self, action: Arrange) {
        match action {
            Arrange::Fold(fold) => {
                self.folds.retain(|other| other.node != fold.node);
                self.folds.push(fold);
            }
            Arrange::SetGraph(kind) => self.layout.graph = kind,
            Arrange::SetGraphRoom(room) => self.graph_room = Some(room),
            Arrange::SetIrMode(mode) => {
                self.layout.ir_mode = mode;
                self.change = None;
            }
            Arrange::SetPrintOptions(options) => self.layout.print_options = options,
            Arrange::Resize(split, fraction) => self.layout.resize(split, fraction),
            Arrange::Maximize(pane) => {
                self.layout.maximized = pane;
                self.caret_request = None;
            }
            Arrange::ShowPane(pane) => {
                self.front_pane = Some(pane);
                self.layout.maximized = None;
            }
            Arrange::SetTheme(theme) => self.theme = Some(theme),
        }
    }
}
