//! A segment as a box: its title, a row for each op, and below it the labels of its branches.

use super::flow::{Branch, Segment};
use crate::diagnostic::counted;
use crate::ir::Op;
use crate::session::{OpId, Selection};
use crate::views::graph::annotations::{Annotation, Annotations};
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
    pub annotations: &'a Annotations,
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
    pub fn new(subject: &'a Subject<'a>, annotations: &'a Annotations) -> Blocks<'a> {
        let inspection = subject.inspection;
        let about = inspection.subject.as_ref();
        let selected = about.and_then(|it| it.definition.op);
        let mut relations = FxHashMap::default();
        relations.extend(about.iter().flat_map(|it| &it.backward_slice).map(|&op| (op, Relation::Upstream)));
        relations.extend(about.iter().flat_map(|it| &it.forward_slice).map(|&op| (op, Relation::Downstream)));
        relations
            .extend(inspection.ops.iter().filter(|_| inspection.block.is_none()).map(|&op| (op, Relation::Related)));
        relations.extend(selected.map(|op| (op, Relation::Subject)));

        let changed = subject.changed.iter().copied().take(MOST_ROWS);
        let lit = selected.iter().chain(inspection.ops.first()).map(|op| op.op());
        let mut focus: Vec<Op> = if subject.overlay.is_rewrite || !subject.options.change.is_empty() {
            changed.chain(lit).collect()
        } else {
            lit.chain(changed).collect()
        };
        focus.splice(..0, annotations.focus.iter().copied());
        Blocks { subject, annotations, relations, focus, gaps: 0 }
    }

    pub fn relation(&self, op: Op) -> Relation {
        self.relations.get(&op.into()).copied().unwrap_or_default()
    }

    pub fn draw(&mut self, segment: &Segment, branches: &[&Branch]) -> Drawn {
        let mut block =
            GraphNode::new(segment.key, NodeShape::Block, at_most(ROW_LETTERS, &segment.title), String::new());
        block.description = segment.title.clone();
        self.finish_block(&mut block, segment);

        let mut rows = self.rows(&segment.ops);
        let [headings, footings] = [&self.annotations.headings, &self.annotations.footings]
            .map(|lines| lines.get(&segment.key).map_or(&[][..], Vec::as_slice));
        let mut notes: Vec<_> =
            (0..).zip(headings.iter().chain(footings)).filter_map(|(place, line)| note(segment, place, line)).collect();
        rows.extend(notes.split_off(headings.len().min(notes.len())));
        rows.splice(..0, notes);
        let width = rows.iter().map(|row| row.rect.width + 2 * PADDING).fold(block.rect.width.max(NARROWEST), i32::max);
        let mut labels: Vec<_> =
            branches.iter().map(|branch| label(branch, self.annotations.of(branch.key()))).collect();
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

    /// Gives the box or the card of a segment its marks, and lets it be selected.
    pub fn finish_block(&self, node: &mut GraphNode, segment: &Segment) {
        node.description += mark_words(segment.mark);
        node.mark = segment.mark;
        // A block that starts with a loop is drawn empty, and that op stands for the loop's header.
        let is_own = |&op: &Op| !segment.ops.is_empty() || self.subject.overlay.now.regions(op).is_empty();
        let start = segment.start.filter(is_own).map(OpId::from);
        node.selects = start.map(Selection::Block);
        if start.is_some() && start == self.subject.inspection.block {
            node.relation = Relation::Subject;
        }
        self.annotations.apply(node);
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
        let tag = self.annotations.of(NodeKey::Op(op.into())).text;
        let letters = ROW_LETTERS - if tag.is_empty() { 0 } else { self.annotations.tag_letters };
        let mut row = GraphNode {
            description: format!("{line}{}", mark_words(overlay.mark(op))),
            op_name: Some(ir.op_name(op).into()),
            mark: overlay.mark(op),
            relation: self.relation(op),
            selects: Some(Selection::Op(op.into())),
            ..GraphNode::new(NodeKey::Op(op.into()), NodeShape::Row, at_most(letters, text), String::new())
        };
        self.annotations.apply(&mut row);

        row
    }
}

fn label(branch: &Branch, annotation: Annotation) -> Option<GraphNode> {
    let text = |label: &str| format!("{label} {}", annotation.text).trim().to_owned();
    let title = text(&at_most(LABEL_LETTERS, &branch.label));
    (!title.is_empty()).then(|| GraphNode {
        description: format!("branch {}", text(&branch.label)),
        selects: Some(Selection::Op(branch.op.into())),
        tint: annotation.tint,
        ..GraphNode::new(branch.key(), NodeShape::Label, title, String::new())
    })
}

fn note(segment: &Segment, place: u32, Annotation { tint, text }: &Annotation) -> Option<GraphNode> {
    let key = match segment.key {
        NodeKey::Block(block) => NodeKey::Note(block, place),
        _ => NodeKey::SegmentNote(segment.start?.into(), place),
    };
    let node = GraphNode::new(key, NodeShape::Note, at_most(ROW_LETTERS, text), String::new());
    Some(GraphNode { description: text.trim().into(), tint: *tint, ..node })
}
