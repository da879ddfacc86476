//! What the page shows, as plain data.

use super::*;
pub use crate::diagnostic::Severity;
pub use crate::rewrite::OptionKind;
use serde::{Deserialize, Serialize};

/// Views are made here and only read outside, so each may gain fields.
macro_rules! views {
    ($($view:item)*) => {$(
        #[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
        #[non_exhaustive]
        $view
    )*};
}
pub(super) use views;

views! {
    /// All that the compiler can do, whatever the program.
    pub struct Catalog {
        pub ops: Vec<OpDoc>,
        pub passes: Vec<PassDoc>,
        pub presets: Vec<Preset>,
    }

    pub struct OpDoc {
        pub name: String,
        pub summary: String,
        pub example: String,
    }

    pub struct PassDoc {
        pub name: String,
        pub group: String,
        pub summary: String,
        pub options: Vec<OptionDoc>,
    }

    pub struct OptionDoc {
        pub name: String,
        pub summary: String,
        pub kind: OptionKind,
        /// As it would be spelled in a pipeline.
        pub default: String,
    }

    pub struct Preset {
        pub name: String,
        pub summary: String,
        pub passes: Vec<PassEntry>,
    }

    pub struct Compiled {
        /// From the source and from the passes.
        pub problems: Vec<Problem>,
        /// `None` if the source has errors.
        pub timeline: Option<Timeline>,
    }

    pub struct Problem {
        pub severity: Severity,
        pub message: String,
        pub range: TextRange,
        pub line: u32,
        pub column: u32,
        pub notes: Vec<Problem>,
        /// The stage whose pass reported it.
        pub stage: Option<usize>,
        /// Which of that stage's hazards it tells of.
        pub hazard: Option<usize>,
    }

    pub struct Timeline {
        /// For Toy: the AST, MLIRGen, then each pass that is switched on. For MLIR: the parsed input, then the passes.
        pub stages: Vec<Stage>,
        /// What can follow those as text in another language.
        #[serde(default)]
        pub text_stages: Vec<TextStage>,
        /// In preorder. Empty for MLIR.
        pub ast: Vec<AstNode>,
        /// Where the request's bookmark leads.
        pub position: Position,
        pub selection: Option<Selection>,
    }

    pub struct Stage {
        pub name: String,
        /// The pass's options, as spelled in the pipeline.
        pub options: String,
        pub summary: String,
        pub status: StageStatus,
        /// `13 ops`, or `2 functions` for the AST.
        pub size: String,
        pub steps: usize,
        /// Why the pass changed nothing, or why it failed.
        pub reason: Option<String>,
        /// From this stage on, outputs can only be compared by [`equal_up_to_rounding`].
        pub reorders_sums: bool,
        /// Why there is nothing to run, as in most pasted IR. That is no error.
        pub cannot_run: Option<String>,
        #[serde(default)]
        pub hazards: Vec<HazardView>,
    }

    pub struct AstNode {
        pub depth: u32,
        /// `Function`, `VarDecl`, `BinOp` and so on.
        pub kind: String,
        /// Its name, operator or value.
        pub detail: String,
        pub range: TextRange,
    }

    pub struct Steps {
        pub stage: usize,
        pub steps: Vec<StepView>,
        /// Runs of routine steps, to show as one entry that opens.
        pub runs: Vec<StepRun>,
    }

    pub struct StepView {
        pub name: String,
        pub sentence: String,
    }

    pub struct StepRun {
        pub first: usize,
        pub count: usize,
        pub title: String,
    }

    /// At the AST stage, and at a stage that failed or was not reached, this shows the nearest IR.
    pub struct IrView {
        pub lines: Vec<Line>,
        pub title: String,
        /// The left side of [`IrMode::SideBySide`], as long as `lines`.
        pub other_lines: Vec<Line>,
        pub other_title: String,
        /// The rewrite or trial that is shown.
        pub step: Option<StepView>,
        pub wording: Wording,
    }

    /// What the rest of the page says, in the names of one listing.
    pub struct Wording {
        /// The stage of that listing.
        pub stage: usize,
        /// If the options of its pass speak of loops: a name for each loop that they reach.
        pub loop_names: Vec<String>,
        /// For each stage, its hazards. Empty if the names are the readable ones, which they have already.
        pub hazards: Vec<Vec<HazardWording>>,
    }

    pub struct HazardWording {
        /// For the [`Problem`], and for the [`HazardView`].
        pub remark: String,
        pub sentence: String,
    }

    /// Colour `text` with [`highlight`](super::highlight).
    pub struct Line {
        /// `None` for a removed line, and for the blank ones that align two sides or separate loop nests.
        pub number: Option<u32>,
        pub text: String,
        pub change: Change,
        pub op: Option<OpId>,
        /// The op's full name, on its first line.
        pub op_name: Option<String>,
        pub values: Vec<Mention>,
        /// The parts of a changed line that differ from its other version.
        pub emphasis: Vec<TextRange>,
    }

    pub struct LoopsView {
        /// Empty if no stage has a loop.
        pub lines: Vec<Line>,
        /// Which stage the loops are from, or why there are none.
        pub caption: String,
        /// The loops are those of a stage that is still to come.
        #[serde(default)]
        pub is_ahead: bool,
    }

    /// A selection, seen from a position. With nothing selected, only `bookmark` is filled in.
    pub struct Inspection {
        pub bookmark: Bookmark,
        /// "`%2` from `a * b`, line 8"
        pub title: String,
        /// The source that it stems from, nearest first; later ranges are calls and merged duplicates.
        pub source: Vec<TextRange>,
        pub ast_node: Option<usize>,
        /// The ops to light up at this position.
        pub ops: Vec<OpId>,
        /// The ops to light up in views of other stages.
        pub ops_elsewhere: Vec<OpId>,
        /// What stands for the selection at this position, if anything does.
        pub subject: Option<Subject>,
        /// In order of time.
        pub history: Vec<HistoryEntry>,
        /// How many later entries are left out.
        pub later_history: usize,
        /// The step that removed it, if nothing is left of it by this position.
        pub removed_by: Option<HistoryEntry>,
    }

    pub struct Subject {
        pub definition: OpLine,
        pub op_name: String,
        pub value: Option<ValueId>,
        pub value_name: String,
        pub value_type: String,
        /// `a * a` is two uses of `a`, and one user.
        pub use_count: usize,
        pub user_count: usize,
        /// The first few, in program order.
        pub users: Vec<OpLine>,
        /// The ops that the value depends on, and those that depend on it.
        pub backward_slice: Vec<OpId>,
        pub forward_slice: Vec<OpId>,
        pub rules: Vec<Rule>,
    }

    /// A rewrite that could apply to an op of this kind.
    pub struct Rule {
        pub name: String,
        pub summary: String,
        /// Why it does not apply here. With `None`, a [`Trial`] applies it.
        pub declined: Option<String>,
    }

    pub struct HistoryEntry {
        /// The pass, and the step's name if there is one.
        pub pass: String,
        pub step_name: String,
        pub text: String,
        pub position: Position,
    }

    pub struct Contents {
        /// One for each time that the value was computed, up to a few.
        pub grids: Vec<Grid>,
        /// What was left out, or why there is nothing to show.
        pub note: Option<String>,
    }

    /// A matrix, or one slice or member of something larger.
    pub struct Grid {
        pub label: String,
        /// Cut off with `…` cells where large.
        pub rows: Vec<Vec<String>>,
    }

    /// A name that the editor offers or explains.
    pub struct NameDoc {
        pub name: String,
        /// What kind of name it is: `variable`, `op` and so on.
        pub detail: String,
        pub summary: String,
        /// How it is used, or its definition. It may be empty.
        pub example: String,
    }

    pub struct Completions {
        /// What a chosen name replaces.
        pub range: TextRange,
        pub names: Vec<NameDoc>,
    }

    pub struct Explanation {
        pub range: TextRange,
        pub doc: NameDoc,
    }

    pub struct Findings {
        /// For each goal of an exercise, what it still lacks. `None` if it is met.
        pub missing: Vec<Option<String>>,
    }

    pub struct RunView {
        pub stage: usize,
        pub output: String,
        /// What stopped the program early.
        pub trap: Option<Problem>,
        /// That was the interpreter's limit of steps or of memory, which compiled code does not have.
        #[serde(default)]
        pub is_too_large: bool,
    }

    pub struct Exported {
        pub text: String,
        /// The passes still to come. Inside a pass, that pass is the first of them.
        pub remaining_passes: Vec<PassEntry>,
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Mention {
    pub range: TextRange,
    pub value: ValueId,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct OpLine {
    pub op: Option<OpId>,
    pub text: String,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum StageStatus {
    /// The syntax tree, which has no IR and does not run.
    Ast,
    #[default]
    Input,
    Changed,
    Unchanged,
    Failed,
    /// An earlier pass failed.
    NotReached,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Change {
    #[default]
    Same,
    Added,
    Removed,
}
