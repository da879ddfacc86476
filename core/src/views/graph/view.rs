//! The graph as plain data, ready to draw. Lengths are CSS pixels, y grows downward, and rows are centred on x = 0.

use crate::session::{OpId, Selection, ValueId};
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct GraphView {
    pub bounds: Rect,
    /// In program order; a box comes before its contents.
    pub nodes: Vec<GraphNode>,
    pub edges: Vec<GraphEdge>,
    /// What was folded or left out to keep the graph legible.
    pub notes: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct GraphNode {
    pub key: NodeKey,
    pub shape: NodeShape,
    pub rect: Rect,
    pub title: String,
    pub detail: String,
    /// The node in full, for hover and screen readers.
    pub description: String,
    /// The op whose documentation explains the node.
    pub op_name: Option<String>,
    pub mark: Mark,
    pub relation: Relation,
    /// What a click selects.
    pub selects: Option<Selection>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct GraphEdge {
    /// Indexes into [`GraphView::nodes`].
    pub from: usize,
    pub to: usize,
    /// The value that is used, or `None` for a branch.
    pub value: Option<ValueId>,
    /// Join these with curves that start and end vertically. Two at the same height make a loop below it.
    pub route: Vec<Point>,
    pub description: String,
    pub mark: Mark,
    pub relation: Relation,
}

/// A node's identity through all stages of one compilation.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[non_exhaustive]
pub enum NodeKey {
    Op(OpId),
    Argument(ValueId),
    Block(u32),
    /// Like ops in a row, such as the stores that fill a buffer, by the first of them.
    Run(OpId),
    /// Ops that are left out, by their place among such gaps.
    Gap(u32),
}

/// The learner's choice for one box. The graph decides for the others.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Fold {
    pub node: NodeKey,
    pub folded: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum NodeShape {
    /// A title over a detail.
    Card,
    /// One short line, for a scalar constant or argument.
    Chip,
    /// A box around other nodes, with its title and detail on one line.
    Open,
    Folded,
    Gap,
}

/// What the pass or the rewrite did.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Mark {
    #[default]
    Same,
    New,
    Erased,
    /// Rewired, retyped or moved; for a folded box, something inside it changed.
    Changed,
}

/// How something relates to the selection, from weakest to strongest.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Relation {
    #[default]
    Unrelated,
    /// In the selected value's backward slice.
    Upstream,
    /// In its forward slice.
    Downstream,
    /// Lit in every pane.
    Related,
    Subject,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Point {
    pub x: i32,
    pub y: i32,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Rect {
    pub x: i32,
    pub y: i32,
    pub width: i32,
    pub height: i32,
}

impl Rect {
    pub fn right(&self) -> i32 {
        self.x + self.width
    }

    pub fn bottom(&self) -> i32 {
        self.y + self.height
    }
}
