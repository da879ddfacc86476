//! The control-flow graph: each function's [`flow`] as [`blocks`], with a box round each of its [`loops`].
//! The same blocks make the dominator [`tree`].

mod blocks;
mod dominance;
mod error;
mod facts;
mod flow;
mod loops;
mod routes;
mod tree;

use super::annotations::Annotations;
use super::draft::{Draft, ROOT};
use super::layout::{Link, Role};
use super::measure::at_most;
use super::words::mark_words;
use super::{GraphEdge, GraphKind, GraphNode, GraphView, NodeKey, NodeShape, Subject};
use crate::diagnostic::counted;
use crate::ir::Op;
use crate::session::Selection;
use blocks::Blocks;
use flow::{Branch, Flow};
use loops::Part;
use routes::Plan;
use rustc_hash::FxHashMap;
use std::ops::Range;

/// Of a larger program, only so many blocks are drawn, around the change or the selection.
const MOST_BLOCKS: usize = 36;
const NAME_LETTERS: usize = 30;

struct Drafter<'a> {
    draft: Draft,
    blocks: Blocks<'a>,
    edges: Vec<GraphEdge>,
    plans: Vec<Plan>,
}

/// What has been drawn of one function.
#[derive(Default)]
struct Function {
    /// For each segment that is drawn, its item and its node.
    segments: FxHashMap<usize, (usize, usize)>,
    /// By the place of the branch in the flow.
    labels: FxHashMap<usize, usize>,
    /// By their headers.
    loops: FxHashMap<usize, DrawnLoop>,
}

/// A back edge runs down to an unseen item at the bottom, up the box's side, and down from another at the top.
struct DrawnLoop {
    frame: usize,
    bottom: usize,
    descent: usize,
}

pub(super) fn draw(subject: &Subject) -> GraphView {
    let ir = subject.overlay.now;
    let has_body = |op: &Op| ir.is_function_like(*op);
    let functions = ir.walk_entering(ir.module(), |op| !has_body(&op)).into_iter().filter(has_body);
    let flows: Vec<(Op, Flow)> =
        functions.map(|op| (op, flow::of_function(subject.overlay, subject.words, op))).collect();
    let kind = match subject.options.kind {
        GraphKind::Dominators => GraphKind::Dominators,
        _ => GraphKind::ControlFlow,
    };
    let annotations = annotate(subject, &flows);
    let blocks = Blocks::new(subject, &annotations);
    let mut drafter = Drafter { draft: Draft::new(), blocks, edges: Vec::new(), plans: Vec::new() };

    // Blocks are counted through all functions.
    let all: Vec<_> = flows.iter().flat_map(|(op, flow)| flow.segments.iter().map(move |it| (*op, it))).collect();
    let holder = |op: &Op| all.iter().position(|(function, segment)| function == op || segment.ops.contains(op));
    let centre = drafter.blocks.focus.iter().find_map(holder).unwrap_or(0);
    let first = centre.saturating_sub(MOST_BLOCKS / 2).min(all.len().saturating_sub(MOST_BLOCKS));
    let shown = first..all.len().min(first + MOST_BLOCKS);
    let first_op = |(function, segment): &(Op, &flow::Segment)| segment.ops.first().copied().unwrap_or(*function);

    drafter.add_gap(shown.start, all[..shown.start].last().map(first_op));
    let mut start = 0;
    for (function, flow) in &flows {
        let own = shown.start.saturating_sub(start)..shown.end.saturating_sub(start).min(flow.segments.len());
        start += flow.segments.len();
        if !own.is_empty() {
            let frame = drafter.add_frame(subject, *function);
            match kind {
                GraphKind::Dominators => drafter.add_tree(frame, flow, own),
                _ => drafter.add_flow(frame, flow, own),
            }
        }
    }
    drafter.add_gap(all.len() - shown.end, all.get(shown.end).map(first_op));

    let Drafter { mut draft, mut edges, plans, .. } = drafter;
    let drawing = draft.lay_out(subject.options.room);
    routes::finish(&mut edges, &plans, &mut draft.nodes, &drawing);
    let node_of = |op: &Op| draft.nodes.iter().position(|node| node.key == NodeKey::Op((*op).into()));
    let note = (shown.len() < all.len()).then(|| format!("This is {} of the {} blocks.", shown.len(), all.len()));
    GraphView {
        kind,
        change: annotations.focus.iter().chain(&subject.changed).find_map(node_of),
        bounds: drawing.rects[ROOT],
        nodes: draft.nodes,
        edges,
        notes: annotations.note.iter().cloned().chain(note).collect(),
        ..GraphView::default()
    }
}

fn annotate(subject: &Subject, flows: &[(Op, Flow)]) -> Annotations {
    let flows: Vec<&Flow> = flows.iter().map(|(_, flow)| flow).collect();
    match subject.undominated {
        Some(error) if subject.options.kind != GraphKind::Dominators => error::annotate(subject, &flows, error),
        _ if let Some(facts) = subject.facts => {
            let mut annotations = super::facts::annotate(subject, facts);
            facts::annotate(subject, &flows, &facts.known, &mut annotations);
            annotations
        }
        _ => flows.iter().find_map(|flow| dominance::of_selection(subject, flow)).unwrap_or_default(),
    }
}

impl Drafter<'_> {
    fn add(&mut self, parent: usize, role: Role, node: GraphNode) -> usize {
        let item = self.draft.add_item(parent, role, [node.rect.width, node.rect.height]);
        self.draft.add_node(item, node);
        item
    }

    fn add_gap(&mut self, count: usize, nearest: Option<Op>) {
        if let Some(op) = nearest {
            let gap = self.blocks.gap(format!("… {} …", counted(count, "block")), op);
            self.add(ROOT, Role::Alone, gap);
        }
    }

    fn add_frame(&mut self, subject: &Subject, op: Op) -> usize {
        let ir = subject.overlay.now;
        let name = at_most(NAME_LETTERS, &format!("@{}", ir.symbol_text(op)));
        let mark = subject.overlay.mark(op);
        let node = GraphNode {
            description: format!("{}{}", subject.words.line(op), mark_words(mark)),
            op_name: Some(ir.op_name(op).into()),
            mark,
            relation: self.blocks.relation(op),
            selects: Some(Selection::Op(op.into())),
            ..GraphNode::new(NodeKey::Op(op.into()), NodeShape::Function, name, String::new())
        };
        self.add(ROOT, Role::Frame, node)
    }

    fn add_flow(&mut self, frame: usize, flow: &Flow, shown: Range<usize>) {
        let mut function = Function::default();
        self.add_parts(frame, &loops::only(loops::nest(flow), &shown), flow, &shown, &mut function);

        for (index, branch) in flow.branches.iter().enumerate() {
            let Some((from, to)) = function.segments.get(&branch.from).zip(function.segments.get(&branch.to)) else {
                continue;
            };
            let closed = function.loops.get(&branch.to).filter(|it| (it.frame..it.bottom).contains(&from.0));
            let link = self.draft.add_link(Link {
                from: from.0,
                to: closed.map_or(to.0, |it| it.bottom),
                bundle: index as u64,
            });
            let label = function.labels.get(&index).copied();
            self.plans.push(Plan { link, label, way_back: closed.map(|it| (it.frame, it.descent)) });
            let description =
                format!("to {}: {}", flow.segments[branch.to].title, branch.label).trim_end_matches(": ").into();
            self.edges.push(GraphEdge {
                from: from.1,
                to: to.1,
                is_back: to.0 <= from.0,
                tint: self.blocks.annotations.of(branch.key()).tint,
                description,
                ..GraphEdge::default()
            });
        }
    }

    fn add_parts(&mut self, parent: usize, parts: &[Part], flow: &Flow, shown: &Range<usize>, function: &mut Function) {
        for part in parts {
            match part {
                &Part::Segment(segment) => self.add_segment(parent, segment, flow, shown, function),
                Part::Loop(header, inner) => {
                    let key = match flow.segments[*header].key {
                        NodeKey::Block(block) => NodeKey::BlockLoop(block),
                        NodeKey::Segment(op) => NodeKey::Loop(op),
                        other => other,
                    };
                    let node = GraphNode::new(key, NodeShape::Loop, "loop".into(), String::new());
                    let frame = self.add(parent, Role::Frame, node);
                    let top = self.draft.add_item(frame, Role::Alone, [20, 8]);
                    self.add_parts(frame, inner, flow, shown, function);
                    let bottom = self.draft.add_item(frame, Role::Alone, [20, 0]);
                    if let Some(&(to, _)) = function.segments.get(header) {
                        let descent = self.draft.add_link(Link { from: top, to, bundle: 0 });
                        function.loops.insert(*header, DrawnLoop { frame, bottom, descent });
                    }
                }
            }
        }
    }

    fn add_segment(
        &mut self,
        parent: usize,
        segment: usize,
        flow: &Flow,
        shown: &Range<usize>,
        function: &mut Function,
    ) {
        let leaves = |(_, branch): &(usize, &Branch)| branch.from == segment && shown.contains(&branch.to);
        let (places, branches): (Vec<usize>, Vec<&Branch>) = flow.branches.iter().enumerate().filter(leaves).unzip();
        let drawn = self.blocks.draw(&flow.segments[segment], &branches);
        let item = self.draft.add_item(parent, Role::Plain, drawn.size);
        function.segments.insert(segment, (item, self.draft.nodes.len()));
        drawn.nodes.into_iter().for_each(|node| _ = self.draft.add_node(item, node));
        for (place, label) in places.into_iter().zip(drawn.labels) {
            function.labels.extend(label.map(|label| (place, self.draft.add_node(item, label))));
        }
    }
}
