//! A source, and the passes to run on it.

use super::PassEntry;
use super::is_log;
use super::{CHUNK_MARKER, chunks};
use crate::source::Language;
use crate::source::Span;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Program {
    pub source: String,
    pub language: Language,
    pub passes: Vec<PassEntry>,
    /// The learner's ops and patterns, in TableGen.
    #[serde(default)]
    pub td: String,
    /// The part of an MLIR source, between `// -----` lines, that is compiled. It counts from 0. With `None`, all is.
    #[serde(default)]
    pub chunk: Option<usize>,
    /// MLIRGen puts Toy's scalar variables in slots. It means nothing for MLIR.
    #[serde(default)]
    pub has_slots: bool,
}

impl Program {
    /// With no TableGen.
    pub fn new(source: impl Into<String>, language: Language, passes: Vec<PassEntry>) -> Program {
        Program { source: source.into(), language, passes, td: String::new(), chunk: None, has_slots: false }
    }

    /// Its source is the log of another compiler. A text that is valid MLIR too stays a program if it has passes.
    pub fn is_log(&self) -> bool {
        (self.language == Language::Toy || self.passes.is_empty()) && is_log(&self.source)
    }

    /// A chunk that does not exist stands for the last.
    pub(crate) fn chunk_span(&self) -> Option<Span> {
        let chunk = self.chunk.filter(|_| self.language == Language::Mlir)?;
        let range = chunks(&self.source, CHUNK_MARKER).into_iter().take(chunk.saturating_add(1)).next_back()?;
        Some(Span::new(range.start, range.end))
    }

    /// There is nothing in either text.
    pub fn is_blank(&self) -> bool {
        self.source.trim().is_empty() && !self.has_td()
    }

    /// Both texts as one, which tells two versions of a program apart.
    pub fn whole_text(&self) -> String {
        format!("{}{}", self.source, self.td)
    }

    pub fn has_td(&self) -> bool {
        !self.td.trim().is_empty()
    }
}
