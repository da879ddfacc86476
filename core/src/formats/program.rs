//! A source, and the passes to run on it.

use super::PassEntry;
use crate::source::Language;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Program {
    pub source: String,
    pub language: Language,
    pub passes: Vec<PassEntry>,
    /// The learner's ops and patterns, in TableGen.
    #[serde(default)]
    pub td: String,
}

impl Program {
    /// With no TableGen.
    pub fn new(source: impl Into<String>, language: Language, passes: Vec<PassEntry>) -> Program {
        Program { source: source.into(), language, passes, td: String::new() }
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
