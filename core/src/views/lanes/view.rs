//! What the page is told of a transfer's lanes.

use crate::session::OpId;
use serde::{Deserialize, Serialize};

/// Where the learner stands. A number that is out of range stands for the last that exists. Links store this.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct LanePlayhead {
    /// An index into [`LanesView::transfers`]. With `None`, the selection decides.
    pub transfer: Option<usize>,
    /// Which of the transfer's executions, from 0.
    pub run: usize,
    /// Counts from 1. Step 0 shows the finished transfer as a whole.
    pub step: usize,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct LanesView {
    /// A label for each transfer at this position, lowered or not, in the order of the IR.
    pub transfers: Vec<String>,
    pub transfer: usize,
    /// Why there is no picture, or what the picture leaves out.
    pub notes: Vec<String>,
    /// If there is no transfer here, the nearest stage that has one.
    pub stage_with_transfers: Option<usize>,
    pub run: usize,
    pub run_count: usize,
    /// The next run that has a padded or masked lane. After the last comes the first.
    pub next_partial_run: Option<usize>,
    pub picture: Option<LanePicture>,
}

/// One step of one execution.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct LanePicture {
    pub is_write: bool,
    /// Then `memref` is a tensor.
    pub is_on_tensor: bool,
    pub step: usize,
    pub last_step: usize,
    pub sentence: String,
    /// The ops at work in this step.
    pub ops: Vec<OpId>,
    pub memref: Caption,
    /// The part of the memref around the lanes on show. Only above rank 2 can there be several.
    pub slices: Vec<MemrefSlice>,
    /// Only a lowered transfer has one.
    pub temporary: Option<Caption>,
    pub vector: Caption,
    /// The value that a read gives to lanes with no cell.
    pub padding: Option<String>,
    /// All lanes in row-major order, or of a long vector, those around the step.
    pub lanes: Vec<LaneView>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Caption {
    pub name: String,
    pub detail: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct MemrefSlice {
    /// Such as `[2, :, :]`. It is empty up to rank 2.
    pub label: String,
    /// The index of each row and column. A dimension that the memref lacks has one, which is empty.
    pub rows: Vec<String>,
    pub columns: Vec<String>,
    /// Row by row. `None` lies outside the memref.
    pub cells: Vec<Vec<Option<String>>>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct LaneView {
    pub index: Vec<i64>,
    pub kind: LaneKind,
    /// The slice, row and column of the cell that it stands for, whether or not it touches that cell.
    pub cell: [usize; 3],
    /// What the vector and the temporary buffer hold for it, once they do.
    pub value: Option<String>,
    pub temporary_value: Option<String>,
    /// How far its way between the memref and the next stop is.
    pub copy: Phase,
    /// How far its way between the temporary buffer and the vector is.
    pub vector_access: Phase,
    /// The step that is about this lane, and what happens in it.
    pub step: usize,
    pub sentence: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum LaneKind {
    Copied,
    /// It repeats the cell of an earlier lane.
    Broadcast,
    /// Its cell is out of bounds.
    Padded,
    Masked,
}

impl LaneKind {
    pub fn touches_memory(self) -> bool {
        matches!(self, LaneKind::Copied | LaneKind::Broadcast)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Phase {
    Waiting,
    AtWork,
    Done,
}
