//! The messages between the page and its worker.

use super::*;
use crate::views::{CopiesView, MemoryView};
use serde::{Deserialize, Serialize};

/// Every request after `Compile` is about the last program that compiled, so its views outlast a typing mistake.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Request {
    Catalog,
    Compile {
        program: Program,
        bookmark: Bookmark,
    },
    /// As `Compile`, for the log that [`Playground::read_log`] has been given.
    OpenLog {
        bookmark: Bookmark,
    },
    /// The text of a stage of a log.
    Dump {
        stage: usize,
    },
    SearchLog {
        query: String,
    },
    Outline {
        position: Position,
    },
    Lowering {
        position: Position,
    },
    /// The copies that the position's pass makes, if that is `one-shot-bufferize`.
    Copies {
        position: Position,
    },
    /// Runs a stage, and the one before it.
    Memory {
        stage: usize,
    },
    /// The rewrites of the position's stage. Its step matters only to exact names.
    Steps {
        position: Position,
        print_options: PrintOptions,
    },
    Ir {
        position: Position,
        mode: IrMode,
        print_options: PrintOptions,
    },
    /// One of the timeline's text stages.
    Text(TextKind),
    Graph {
        position: Position,
        selection: Option<Selection>,
        options: GraphOptions,
        print_options: PrintOptions,
    },
    Loops {
        position: Position,
        print_options: PrintOptions,
    },
    /// Runs the program, unless it was last asked about the same nest and cache.
    Iterations {
        position: Position,
        selection: Option<Selection>,
        playhead: Playhead,
        print_options: PrintOptions,
    },
    /// Runs the program, unless it was last asked about the same execution of the same transfer.
    Lanes {
        position: Position,
        selection: Option<Selection>,
        playhead: LanePlayhead,
        print_options: PrintOptions,
    },
    /// Runs the program. `choice` is a place in [`DependencesView::choices`].
    Dependences {
        position: Position,
        choice: Option<usize>,
        print_options: PrintOptions,
    },
    /// Counts the accesses of the stage before this one, and of this one.
    Traffic {
        stage: usize,
        cache: CacheShape,
    },
    Inspect {
        position: Position,
        selection: Option<Selection>,
        print_options: PrintOptions,
    },
    /// Runs the program to see what the selection holds.
    Contents {
        position: Position,
        selection: Selection,
    },
    /// The name at an offset of the editor's text, which need not compile.
    Explain {
        program: Program,
        offset: u32,
    },
    /// These two are about a TableGen text by itself, and leave the last program in place.
    Definitions {
        td: String,
    },
    /// Looks for a counterexample to one of [`Definitions::patterns`].
    CheckPattern {
        td: String,
        index: usize,
    },
    /// A lesson's listing. It compiles a program of its own, and leaves the last one in place.
    Excerpt {
        program: Program,
        bookmark: Bookmark,
        query: String,
    },
    /// Checks the goals that a learner sees. In these three, `lesson` is the text of its file.
    Findings {
        lesson: String,
        answer: Program,
    },
    /// Checks the goals and the further tests.
    Mark {
        lesson: String,
        answer: Program,
    },
    /// `links` are the lesson's. They come with it, so that the worker needs no parser of Markdown.
    Proofread {
        lesson: String,
        links: Vec<LessonLink>,
    },
    /// Runs one stage.
    Run {
        stage: usize,
    },
    /// Takes the run of the position's IR to a goal. `selection` is the value to show in full.
    RunStep {
        position: Position,
        goal: RunGoal,
        selection: Option<Selection>,
        print_options: PrintOptions,
    },
    Export {
        position: Position,
        format: ExportFormat,
    },
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
#[allow(clippy::large_enum_variant, reason = "a response is made, sent and dropped, one at a time")]
pub enum Response {
    Catalog(Catalog),
    Compiled(Compiled),
    PieceRead,
    Dump(DumpView),
    Found(Vec<OpCount>),
    Outline(OutlineView),
    Lowering(LoweringView),
    Copies(CopiesView),
    Memory(MemoryView),
    Steps(Steps),
    Ir(IrView),
    Text(TextView),
    Graph(GraphView),
    Loops(LoopsView),
    Iterations(IterationsView),
    Lanes(LanesView),
    Dependences(DependencesView),
    Traffic(Vec<StageTraffic>),
    Inspection(Inspection),
    Contents(Contents),
    Explanation(Explanation),
    Definitions(Definitions),
    PatternCheck(PatternCheck),
    Excerpt(Vec<Line>),
    Findings(Findings),
    Proofs(Proofs),
    Ran(RunView),
    RunStep(RunStepView),
    Exported(Exported),
    /// No program has compiled yet.
    Nothing,
}

impl Request {
    /// False for those that only show the IR, or are about another text.
    pub(super) fn needs_verified_ir(&self) -> bool {
        use Request::*;
        let only_shows =
            matches!(self, Outline { .. } | Steps { .. } | Ir { .. } | Graph { .. } | Loops { .. } | Inspect { .. });
        let is_about_other = matches!(
            self,
            Catalog
                | Compile { .. }
                | OpenLog { .. }
                | Explain { .. }
                | Definitions { .. }
                | CheckPattern { .. }
                | Excerpt { .. }
                | Findings { .. }
                | Mark { .. }
                | Proofread { .. }
        );
        !only_shows && !is_about_other
    }
}
