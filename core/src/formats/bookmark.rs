//! A position and a selection, as links and slides store them.
//!
//! Links and drafts hold JSON, in which a position is tagged and absent fields are left out. A binary format has no
//! names, and could not read that back, so it gets every field in its place.

use crate::source::TextRange;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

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

#[derive(Serialize, Deserialize)]
#[serde(remote = "SavedPosition", tag = "stage", rename_all = "lowercase")]
enum NamedPosition {
    Ast,
    Input,
    Pass {
        index: usize,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        step: Option<SavedStep>,
    },
    End,
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "SavedPosition")]
enum PackedPosition {
    Ast,
    Input,
    Pass { index: usize, step: Option<SavedStep> },
    End,
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "SavedSelection")]
struct NamedSelection {
    span: TextRange,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    op: Option<String>,
    #[serde(default)]
    ordinal: usize,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    value: Option<usize>,
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "SavedSelection")]
struct PackedSelection {
    span: TextRange,
    op: Option<String>,
    ordinal: usize,
    value: Option<usize>,
}

macro_rules! serialize_as {
    ($saved:ty: $named:ty, $packed:ty) => {
        impl Serialize for $saved {
            fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
                if to.is_human_readable() { <$named>::serialize(self, to) } else { <$packed>::serialize(self, to) }
            }
        }

        impl<'de> Deserialize<'de> for $saved {
            fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
                if from.is_human_readable() { <$named>::deserialize(from) } else { <$packed>::deserialize(from) }
            }
        }
    };
}

serialize_as!(SavedPosition: NamedPosition, PackedPosition);
serialize_as!(SavedSelection: NamedSelection, PackedSelection);
