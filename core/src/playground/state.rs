//! What the learner controls: the program, where they stand in its compilation, and what they picked.

use super::PassEntry;
use crate::source::{Span, Utf16Index};
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Program {
    pub source: String,
    pub language: Language,
    pub passes: Vec<PassEntry>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Language {
    #[default]
    Toy,
    Mlir,
}

/// An op's identity through all stages of one compilation. The next compilation renumbers it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub struct OpId(pub u32);

/// A value's identity through all stages of one compilation.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub struct ValueId(pub u32);

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct TextRange {
    pub from: u32,
    pub to: u32,
}

impl TextRange {
    pub(crate) fn of(span: Span, index: &Utf16Index) -> TextRange {
        TextRange { from: index.to_utf16(span.start), to: index.to_utf16(span.end) }
    }

    pub(crate) fn span(self, index: &Utf16Index) -> Span {
        Span { start: index.to_byte(self.from), end: index.to_byte(self.to.max(self.from)) }
    }
}

/// A moment in the compilation. One that is out of range stands for the nearest that exists.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Position {
    /// An index into [`Timeline::stages`](super::Timeline::stages).
    pub stage: usize,
    /// Just after this rewrite of the stage's pass, counted from 0; `None` shows the pass as a whole.
    pub step: Option<usize>,
    /// Rewrites that the learner applied by hand from there. Changes are shown for the last one.
    pub trials: Vec<Trial>,
}

impl Position {
    pub fn new(stage: usize, step: Option<usize>) -> Self {
        Position { stage, step, trials: Vec::new() }
    }
}

/// One [`Rule`](super::Rule), applied by hand to one op.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Trial {
    pub op: OpId,
    pub rule: String,
}

/// What the learner picked. It stays as it is while they step: the views follow it through the rewrites.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Selection {
    /// The smallest piece of source around this range, which may be a bare cursor.
    Source(TextRange),
    Op(OpId),
    Value(ValueId),
}

/// A position and a selection in terms that outlast a compilation, and so may be stored.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Bookmark {
    pub position: Option<SavedPosition>,
    pub selection: Option<SavedSelection>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum SavedPosition {
    Ast,
    /// Just after MLIRGen or parsing.
    Input,
    Pass {
        /// Counts the passes that are switched on, from 0.
        index: usize,
        step: Option<SavedStep>,
    },
    /// The last stage, however many there are.
    End,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct SavedStep {
    pub pattern: String,
    /// Which firing of that pattern within the pass, from 0.
    #[serde(default)]
    pub occurrence: usize,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SavedSelection {
    pub span: TextRange,
    /// The name of an op that stems from the span; without it, the source itself is selected.
    pub op: Option<String>,
    /// Which op of that name from that span, in order of creation, from 0.
    pub ordinal: usize,
    /// Which of the op's values, counting its results and then the arguments of its blocks.
    pub value: Option<usize>,
}

/// How IR is spelled. The default is the readable form: source names, maps inline, long constants and types folded.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Spelling {
    /// The text that MLIR itself prints.
    pub exact: bool,
    pub generic: bool,
    pub locations: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum IrMode {
    /// One listing, with what the pass or the rewrite removed and added.
    #[default]
    Changes,
    Plain,
    /// Two listings with their rows aligned: this stage, or else the moment before, beside the current position.
    SideBySide(Option<usize>),
}
