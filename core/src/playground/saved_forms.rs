//! How the parts of a bookmark are serialized.
//!
//! Links and drafts hold JSON, in which a position is tagged and absent fields are left out. A binary format has no
//! names, and could not read that back, so it gets every field in its place.

use super::{SavedPosition, SavedSelection, SavedStep, TextRange};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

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
