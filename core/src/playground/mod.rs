//! The facade that the page talks to: plain requests in, plain views out.
//!
//! The worker owns a [`Playground`] and answers each [`Request`] with one [`Response`]. The free functions are light
//! enough for the page's own thread. Text ranges count UTF-16 units, as the browser does. In prose, `backticks` mark code.

mod ast_view;
mod bookmark;
mod catalog;
mod contents;
mod deck;
mod dependences;
mod diff;
mod encoding;
mod excerpt;
mod focus;
mod goals;
mod graph;
mod highlight;
mod history;
mod inspect;
mod iterations;
mod lanes;
mod lineage;
mod link;
mod listing;
mod loop_names;
mod mlir_opt_command;
mod names;
mod pipeline;
mod request;
mod rounding;
mod rules;
mod saved_forms;
mod scene;
mod server;
mod session;
mod stage_wasm;
mod state;
mod stop;
mod text_highlight;
mod text_stage;
mod timeline;
mod views;
mod wording;

pub use deck::{Deck, Slide};
pub use dependences::{DependenceView, DependencesView, HazardView, IterationSpace};
pub use encoding::encoding_of;
pub use graph::{Fold, GraphEdge, GraphNode, GraphView, Mark, NodeKey, NodeShape, Point, Rect, Relation};
pub use highlight::{Token, TokenKind, highlight};
pub use iterations::{
    Area, BufferView, CacheShape, CellHistory, CellId, IterationsView, NestChoice, Playhead, SliceView, StageTraffic,
    Traffic, Visit,
};
pub use lanes::{Caption, LaneKind, LanePicture, LanePlayhead, LaneView, LanesView, MemrefSlice, Phase};
pub use link::{Link, LinkError};
pub use names::complete;
pub use pipeline::{PassEntry, default_pipeline, parse_pipeline, spell_pipeline};
pub(crate) use pipeline::{affine_pipeline, loop_pipeline, toy_pipeline};
pub use request::*;
pub use rounding::equal_up_to_rounding;
pub use server::Playground;
pub use stage_wasm::{StageModule, StageProgram};
pub use state::*;
pub use text_highlight::highlight_text;
pub use text_stage::{TextKind, TextStage, TextView};
pub use views::*;
