//! One line of a listing.

use super::views;
use crate::session::{OpId, ValueId};
use crate::source::TextRange;
use serde::{Deserialize, Serialize};

views! {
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
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Change {
    #[default]
    Same,
    Added,
    Removed,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Mention {
    pub range: TextRange,
    pub value: ValueId,
}
