//! A source, and the passes to run on it.

use super::PassEntry;
use crate::source::Language;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Program {
    pub source: String,
    pub language: Language,
    pub passes: Vec<PassEntry>,
}
