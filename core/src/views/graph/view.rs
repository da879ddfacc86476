//! The graph as plain data, ready to draw. Lengths are CSS pixels, and y grows downward.

use crate::session::{OpId, Selection, ValueId};
use serde::{Deserialize, Serialize};

/// How the learner wants the graph drawn.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct GraphOptions {
    pub kind: GraphKind,
    pub folds: Vec<Fold>,
    /// Whether to show what the pass or the rewrite did, or only its result.
    pub marks_changes: bool,
    /// The ops of the change that the learner has gone on to, the best first.
    pub change: Vec<OpId>,
    /// The width and the height that the pane can show legibly, in the drawing's own pixels.
    pub room: [i32; 2],
    /// Of more nodes than this, some are folded away or left out.
    pub most_nodes: usize,
}

impl Default for GraphOptions {
    fn default() -> Self {
        GraphOptions {
            kind: GraphKind::UseDef,
            folds: Vec::new(),
            marks_changes: true,
            change: Vec::new(),
            room: [360, 600],
            most_nodes: 300,
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum GraphKind {
    #[default]
    UseDef,
    ControlFlow,
    /// The blocks of the control-flow graph, each below its immediate dominator.
    Dominators,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct GraphView {
    pub kind: GraphKind,
    /// The node at the heart of what the pass or the rewrite did.
    pub change: Option<usize>,
    /// A whole pass did too much to mark it all.
    pub has_unmarked_changes: bool,
    /// Some op branches, or has a region that is not a function's body.
    pub has_control_flow: bool,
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
    /// Toyground does not know its op.
    pub is_opaque: bool,
    pub mark: Mark,
    pub relation: Relation,
    pub tint: Tint,
    /// A few letters at its edge, such as what is known of its value.
    pub tag: String,
    /// What a click selects.
    pub selects: Option<Selection>,
}

impl GraphNode {
    /// With no mark and no relation, and with its corner at the origin.
    pub(super) fn new(key: NodeKey, shape: NodeShape, title: String, detail: String) -> GraphNode {
        let (width, height) = super::measure::size(shape, &title, &detail);
        GraphNode {
            key,
            shape,
            rect: Rect { x: 0, y: 0, width, height },
            description: format!("{title} {detail}").trim().into(),
            title,
            detail,
            op_name: None,
            is_opaque: false,
            mark: Mark::Same,
            relation: Relation::Unrelated,
            tint: Tint::None,
            tag: String::new(),
            selects: None,
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct GraphEdge {
    /// Indexes into [`GraphView::nodes`].
    pub from: usize,
    pub to: usize,
    /// The value that is used, or `None` for a branch.
    pub value: Option<ValueId>,
    /// Join these with curves that start and end vertically. Between two at the same height, the line turns round.
    pub route: Vec<Point>,
    /// A branch that closes a loop.
    pub is_back: bool,
    pub description: String,
    pub mark: Mark,
    pub relation: Relation,
    pub tint: Tint,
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
    /// A user, and the constant that it has as an operand.
    Constant(OpId, OpId),
    /// Straight-line code that starts in the middle of a block, by its first op.
    Segment(OpId),
    /// By the op that branches, and which of its ways it is.
    Branch(OpId, u32),
    /// By its op, or by the block that is its header.
    Loop(OpId),
    BlockLoop(u32),
    /// A line that is no op, by its block or segment, and its place among such lines.
    Note(u32, u32),
    SegmentNote(OpId, u32),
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
    /// One short line, for an argument, a declaration or a constant that nothing uses.
    Chip,
    /// A scalar constant, on the node that uses it.
    Constant,
    /// A box around other nodes, with its title and detail on one line.
    Open,
    Folded,
    Gap,
    /// Boxes that do not fold, of the control-flow graph.
    Function,
    Loop,
    Block,
    /// An op in such a block.
    Row,
    /// A line in such a block that tells of an analysis.
    Note,
    /// The condition and the arguments of a branch, on its edge.
    Label,
}

impl NodeShape {
    /// Other nodes lie in it.
    pub fn is_box(self) -> bool {
        matches!(self, NodeShape::Open | NodeShape::Function | NodeShape::Loop | NodeShape::Block)
    }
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

/// What an analysis says of a node or an edge.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Tint {
    #[default]
    None,
    /// By the selection.
    Dominated,
    /// In the selection's dominance frontier, or a branch that puts it there.
    Frontier,
    /// On the way to an error.
    Faulty,
    /// What would mend it.
    Proposed,
    /// Not known to run.
    Idle,
    /// The solver has just been there.
    Visited,
    /// Its value is known to be one.
    Constant,
    /// It stores to the slot in hand.
    Storing,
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
