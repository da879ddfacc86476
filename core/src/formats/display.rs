//! How the learner wants the IR shown.

use serde::{Deserialize, Serialize};

/// How IR is written. The default is the readable form: source names, maps inline, long constants and types folded.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct PrintOptions {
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
