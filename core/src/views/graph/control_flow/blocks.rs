//! A segment as a box: its title, a row for each op, and below it the labels of its branches.

use super::flow::{Branch, Segment};
use crate::diagnostic::counted;
use crate::ir::Op;
use crate::session::{OpId, Selection};
use crate::views::graph::measure::{SMALL_HEIGHT, at_most};
use crate::views::graph::words::mark_words;
use crate::views::graph::{GraphNode, NodeKey, NodeShape, Relation, Subject};
use rustc_hash::FxHashMap;

const MOST_ROWS: usize = 9;
const ROW_LETTERS: usize = 34;
const LABEL_LETTERS: usize = 20;
const PADDING: i32 = 4;
const NARROWEST: i32 = 96;
pub const LABEL_SPACING: i32 = 8;
/// Below its label, an edge bends towards where the layout has it start.
const BEND: i32 = 10;

pub struct Blocks<'a> {
    subject: &'a Subject<'a>,
    relations: FxHashMap<OpId, Relation>,
    /// The ops that must be seen, the most urgent first.
    pub focus: Vec<Op>,
    gaps: u32,
}

/// The nodes' places count from the corner of the whole.
pub struct Drawn {
    /// The box, and then its rows.
    pub nodes: Vec<GraphNode>,
    /// For each branch, if it has anything to say. They have no x yet.
    pub labels: Vec<Option<GraphNode>>,
    pub size: [i32; 2],
}

impl<'a> Blocks<'a> {
    pub fn new(subject: &'a Subject<'a>) -> Blocks<'a> {
        let inspection = subject.inspection;
        let about = inspection.subject.as_ref();
        let selected = about.and_then(|it| it.definition.op);
        let mut relations = FxHashMap::default();
        relations.extend(about.iter().flat_map(|it| &it.backward_slice).map(|&op| (op, Relation::Upstream)));
        relations.extend(about.iter().flat_map(|it| &it.forward_slice).map(|&op| (op, Relation::Downstream)));
        relations.extend(inspection.ops.iter().map(|&op| (op, Relation::Related)));
        relations.extend(selected.map(|op| (op, Relation::Subject)));

        let changed = subject.changed.iter().copied().take(MOST_ROWS);
        let lit = selected.iter().chain(inspection.ops.first()).map(|op| op.op());
        let focus = if subject.overlay.is_rewrite || !subject.options.change.is_empty() {
            changed.chain(lit).collect()
        } else {
            lit.chain(changed).collect()
        };
        Blocks { subject, relations, focus, gaps: 0 }
    }

    pub fn relation(&self, op: Op) -> Relation {
        self.relations.get(&op.into()).copied().unwrap_or_default()
    }

    pub fn draw(&mut self, segment: &Segment, branches: &[&Branch]) -> Drawn {
        let mut block =
            GraphNode::new(segment.key, NodeShape::Block, at_most(ROW_LETTERS, &segment.title), String::new());
        block.description = segment.title.clone() + mark_words(segment.mark);
        block.mark = segment.mark;
        let mut rows = self.rows(&segment.ops);
        let width = rows.iter().map(|row| row.rect.width + 2 * PADDING).fold(block.rect.width.max(NARROWEST), i32::max);
        let mut labels: Vec<_> = branches.iter().map(|branch| label(branch)).collect();
        let labels_width = labels.iter().flatten().map(|label| label.rect.width + LABEL_SPACING).sum::<i32>();

        let whole_width = width.max(labels_width);
        block.rect.x = (whole_width - width) / 2;
        block.rect.width = width;
        for row in &mut rows {
            row.rect.x = block.rect.x + PADDING;
            row.rect.y = block.rect.height;
            row.rect.width = width - 2 * PADDING;
            block.rect.height += SMALL_HEIGHT;
        }
        block.rect.height += PADDING;
        labels.iter_mut().flatten().for_each(|label| label.rect.y = block.rect.height + PADDING);
        let height = block.rect.height + if labels_width > 0 { PADDING + SMALL_HEIGHT + BEND } else { 0 };
        rows.insert(0, block);
        Drawn { nodes: rows, labels, size: [whole_width, height] }
    }

    /// Of a long segment: the ops around those that must be seen, and the last.
    fn rows(&mut self, ops: &[Op]) -> Vec<GraphNode> {
        let mut centres: Vec<usize> = self.focus.iter().filter_map(|op| ops.iter().position(|it| it == op)).collect();
        if centres.is_empty() {
            centres.push(MOST_ROWS / 3);
        }
        let is_shown = |place: &usize| {
            ops.len() <= MOST_ROWS
                || place + 1 == ops.len()
                || centres.iter().any(|it| it.abs_diff(*place) <= MOST_ROWS / 3)
        };
        let places: Vec<usize> = (0..ops.len()).collect();
        let mut rows = Vec::new();
        for run in places.chunk_by(|a, b| is_shown(a) == is_shown(b)) {
            if is_shown(&run[0]) || run.len() == 1 {
                rows.extend(run.iter().map(|&place| self.row(ops[place])));
            } else {
                let title = format!("… {} …", counted(run.len(), "op"));
                let mut gap = self.gap(title, ops[run[(MOST_ROWS / 3).min(run.len() - 1)]]);
                gap.rect.height = SMALL_HEIGHT;
                rows.push(gap);
            }
        }
        rows
    }

    /// Selecting `op` is what brings it into view.
    pub fn gap(&mut self, title: String, op: Op) -> GraphNode {
        self.gaps += 1;
        let node = GraphNode::new(NodeKey::Gap(self.gaps), NodeShape::Gap, title, String::new());
        GraphNode { selects: Some(Selection::Op(op.into())), ..node }
    }

    fn row(&self, op: Op) -> GraphNode {
        let Subject { overlay, words, .. } = self.subject;
        let ir = overlay.ir_of(op);
        let line = words.line(op);
        // Where it leads, and with what, is on its edges.
        let text = if ir.successors(op).is_empty() { line.split(" : ").next().unwrap_or(line) } else { ir.op_name(op) };
        GraphNode {
            description: format!("{line}{}", mark_words(overlay.mark(op))),
            op_name: Some(ir.op_name(op).into()),
            mark: overlay.mark(op),
            relation: self.relation(op),
            selects: Some(Selection::Op(op.into())),
            ..GraphNode::new(NodeKey::Op(op.into()), NodeShape::Row, at_most(ROW_LETTERS, text), String::new())
        }
    }
}

fn label(branch: &Branch) -> Option<GraphNode> {
    let key = NodeKey::Branch(branch.op.into(), branch.way);
    (!branch.label.is_empty()).then(|| GraphNode {
        description: format!("branch {}", branch.label),
        selects: Some(Selection::Op(branch.op.into())),
        ..GraphNode::new(key, NodeShape::Label, at_most(LABEL_LETTERS, &branch.label), String::new())
    })
}
