//! One module for each thing that the page draws. Each reads a session, and returns plain data.
//!
//! Text ranges count UTF-16 units, as the browser does. In prose, `backticks` mark code.

mod bufferized;
pub(crate) mod catalog;
mod changes;
pub(crate) mod contents;
pub(crate) mod copies;
pub(crate) mod definitions;
pub(crate) mod dependences;
pub(crate) mod memory;

mod descriptor;
pub(crate) mod export;
mod facts;
pub(crate) mod graph;
mod handles;
mod highlight;
mod history;
pub(crate) mod inspect;
pub(crate) mod iterations;
pub(crate) mod lanes;
mod line;
pub(crate) mod listing;
pub(crate) mod log;
mod loop_names;
pub(crate) mod loops;
pub(crate) mod lowering;
mod mlir_opt_command;
pub(crate) mod names;
mod opaque;
pub(crate) mod outline;
pub(crate) mod pasted;
mod patterns;
mod rules;
pub(crate) mod run_step;
mod schedule;
mod script_writer;
mod stage_wasm;
mod text_highlight;
pub(crate) mod text_stage;
pub(crate) mod timeline;
mod wording;

pub use crate::dialects::arith::flag_meaning;
pub use catalog::{Catalog, OpDoc, OptionDoc, PassDoc, Preset};
pub use changes::Changes;
pub use contents::{Contents, Grid, RunView};
pub use copies::{CopiesView, CopyNote, CopyPart, CopyView};
pub use definitions::{Definitions, OwnOpDoc, PatternCheck, Soundness};
pub use dependences::{DependenceView, DependencesView, HazardView, IterationSpace};
pub use descriptor::DescriptorView;
pub use export::{ExportFormat, Exported};
pub use facts::FactsView;
pub use graph::{
    Fold, GraphEdge, GraphKind, GraphNode, GraphOptions, GraphView, Mark, NodeKey, NodeShape, Point, Rect, Relation,
    Tint, edge_path,
};
pub use handles::HandleView;
pub use highlight::{Token, TokenKind, highlight, highlight_lesson, highlight_tablegen};
pub use history::HistoryEntry;
pub use inspect::{Inspection, OpLine, Subject};
pub use iterations::{
    Area, BufferView, CellHistory, CellId, FusedTile, FusionView, IterationsView, NestChoice, Playhead, SliceView,
    StageTraffic, Visit,
};
pub use lanes::{Caption, LaneKind, LanePicture, LanePlayhead, LaneView, LanesView, MemrefSlice, Phase};
pub use line::{Bar, Change, Elision, Line, LineNote, Mention};
pub use listing::IrView;
pub use log::{DumpView, LogSummary};
pub use loops::LoopsView;
pub use lowering::{CastGroup, Leftover, LoweringView, StageCensus};
pub use memory::{LeakView, LifetimeView, MemoryView};
pub use names::{Completions, Explanation, NameDoc, TableGenNames, complete};
pub use opaque::OpaqueNote;
pub use outline::{DialectCount, OutlineEntry, OutlineView};
pub use pasted::{Chunk, Pasted};
pub use patterns::{FailedPart, PatternUse, PatternView};
pub use rules::Rule;
pub use run_step::{CallView, RunGoal, RunStepView};
pub use schedule::{MemoryUse, ScheduleView};
pub use script_writer::AsScript;
pub use stage_wasm::{StageModule, StageProgram};
pub use text_highlight::highlight_text;
pub use text_stage::{TextKind, TextStage, TextView};
pub use timeline::{Compiled, ScriptLine, Stage, StepRun, StepView, Steps, Timeline};
pub use wording::{HazardWording, Wording};

/// Views are made here and only read outside, so each may gain fields.
macro_rules! views {
    ($($view:item)*) => {$(
        #[derive(Clone, Debug, Default, PartialEq, serde::Serialize, serde::Deserialize)]
        #[non_exhaustive]
        $view
    )*};
}
pub(crate) use views;
