//! The use-def graph. Its [`outline`] is all that could be drawn, the [`budget`] picks what is, and [`labels`] word it.

mod budget;
mod constants;
mod edges;
mod labels;
mod outline;
mod relations;
mod runs;

use super::draft::{Draft, ROOT};
use super::layout::Role;
use super::measure;
use super::overlay::Overlay;
use super::{GraphKind, GraphNode, GraphView, Mark, NodeKey, Relation, Subject};
use crate::diagnostic::counted;
use crate::ir::{Impact, Traits};
use crate::session::Selection;
use crate::views::graph::Op;
use budget::{Choice, Form, Shown};
use labels::Labels;
use outline::{Outline, Thing};
use relations::Relations;

/// What each box around a node takes from the width, with the edges that enter it.
const BOX_WIDTH: i32 = 40;
const DEEPEST: usize = 20;

pub(super) fn draw(subject: &Subject) -> GraphView {
    let &Subject { overlay, words, inspection, options, .. } = subject;
    let is_handle = inspection.subject.as_ref().is_some_and(|it| it.handle.is_some());
    let is_payload = |&op: &Op| overlay.now.is_live(op) && overlay.now.info(op).dialect() != "transform";
    let picked = match subject.selection {
        _ if is_handle => inspection.ops.iter().map(|op| op.op()).find(is_payload),
        Some(Selection::Op(op)) => Some(op.op()),
        Some(Selection::Value(_) | Selection::Dumped { .. }) => {
            inspection.subject.as_ref().and_then(|it| it.definition.op).map(|op| op.op())
        }
        _ => None,
    };
    let outline = Outline::new(overlay, &runs::Policy { folds: &options.folds, picked });
    let relations = Relations::new(&outline, inspection);
    let change = subject.changed.iter().find_map(|&op| outline.home_of(op)).filter(|&entry| entry != 0);
    let rewritten = (1..outline.entries.len()).filter(|&entry| overlay.is_rewrite && outline.is_marked(entry));
    let rewritten = change
        .filter(|_| overlay.is_rewrite || !options.change.is_empty())
        .into_iter()
        .chain(rewritten)
        .take(budget::FOCUS / 2);
    let focus: Vec<usize> = rewritten.chain(relations.focus()).chain(change).collect();
    let choice = budget::choose(&outline, &options.folds, &focus, options.most_nodes);

    let labels = Labels { overlay, words, outline: &outline };
    let annotations = subject.facts.map(|facts| super::facts::annotate(subject, facts)).unwrap_or_default();
    let mut draft = Draft::new();
    // Items are numbered as the choice's nodes are, but constants come between the drawn nodes.
    let mut drawn = vec![ROOT];
    for shown in &choice.nodes[1..] {
        let depth = outline.boxes_around(shown.entry).take(DEEPEST).count() as i32;
        let mut node = node(shown, &labels, &relations, options.room[0] - (depth + 1) * BOX_WIDTH);
        annotations.apply(&mut node);

        let chips = constants::chips(shown, &mut node, &labels, &relations);
        let item = draft.add_item(shown.parent, role(shown, overlay, &outline), [node.rect.width, node.rect.height]);
        drawn.push(draft.add_node(item, node));
        chips.into_iter().for_each(|chip| _ = draft.add_node(item, chip));
    }
    let mut edges = edges::gather(&choice, &labels, &relations, options.most_nodes);
    draft.links = edges.links;

    let drawing = draft.lay_out(options.room);
    for (edge, route) in edges.drawn.iter_mut().zip(drawing.routes) {
        edge.route = route;
        edge.from = drawn[edge.from];
        edge.to = drawn[edge.to];
    }
    GraphView {
        kind: GraphKind::UseDef,
        change: change.and_then(|entry| choice.node_of[entry]).map(|node| drawn[node]),
        bounds: drawing.rects[ROOT],
        nodes: draft.nodes,
        edges: edges.drawn,
        notes: notes(&choice, edges.left_out, !focus.is_empty(), options.most_nodes),
        ..GraphView::default()
    }
}

/// A node with its size, but no place yet.
fn node(shown: &Shown, labels: &Labels, relations: &Relations, room: i32) -> GraphNode {
    let entry = &labels.outline.entries[shown.entry];
    let mut label = labels.of(shown);
    if shown.form == Form::Open {
        label.detail = measure::beside_title(&label.title, &label.detail, room);
    }

    let hidden = match shown.form {
        Form::Leaf | Form::Open => 0..0,
        Form::Folded => shown.entry + 1..entry.end,
        Form::Gap { end, .. } => shown.entry..end,
    };
    let hides_change = hidden.clone().any(|inner| labels.outline.is_marked(inner));
    let hidden_relation = hidden.map(|inner| relations.with_constants(inner)).max().unwrap_or_default();
    let (key, mark) = match shown.form {
        Form::Gap { number, .. } => (NodeKey::Gap(number), Mark::Same),
        _ => (entry.thing.key(), entry.mark),
    };
    GraphNode {
        description: label.description,
        op_name: label.op_name.clone(),
        is_opaque: label.op_name.is_some()
            && entry.thing.first_op().is_some_and(|op| labels.overlay.ir_of(op).is_opaque(op)),
        mark: if mark == Mark::Same && hides_change { Mark::Changed } else { mark },
        relation: relations.of_entry[shown.entry].max(hidden_relation.min(Relation::Related)),
        selects: match entry.thing {
            Thing::Op(op) => Some(Selection::Op(op.into())),
            Thing::Argument(value) => Some(Selection::Value(value.into())),
            // Selecting is what brings a gap into view.
            Thing::Run(op) if matches!(shown.form, Form::Gap { .. }) => Some(Selection::Op(op.into())),
            Thing::Block(block) if matches!(shown.form, Form::Gap { .. }) => {
                labels.overlay.ir_of_block(block).first_op(block).map(|op| Selection::Op(op.into()))
            }
            Thing::Block(_) | Thing::Run(_) => None,
        },
        ..GraphNode::new(key, label.shape, label.title, label.detail)
    }
}

fn role(shown: &Shown, overlay: &Overlay, outline: &Outline) -> Role {
    match (shown.form, outline.entries[shown.entry].thing) {
        (Form::Open, _) => Role::Frame,
        (Form::Folded | Form::Gap { .. }, _) => Role::Alone,
        (Form::Leaf, Thing::Op(op)) => {
            let ir = overlay.ir_of(op);
            if ir.has(op, Traits::TERMINATOR)
                || ir.is_opaque(op) && ir.next_op(op).is_none() && ir.results(op).is_empty()
            {
                Role::Alone
            } else if ir.has(op, Traits::SYMBOL) {
                Role::Plain
            } else if runs::variable_operands(ir, op).next().is_none()
                && (ir.impact(op) < Impact::Writes || ir.is_opaque(op) && !ir.results(op).is_empty())
            {
                Role::Source
            } else {
                Role::Plain
            }
        }
        (Form::Leaf, _) => Role::Plain,
    }
}

fn notes(choice: &Choice, edges_left_out: usize, has_focus: bool, most_nodes: usize) -> Vec<String> {
    let mut sentences = Vec::new();
    if choice.has_gaps {
        let part = if has_focus { "the part around the change or the selection" } else { "its start" };
        sentences.push(format!("The program has over {most_nodes} nodes: this is {part}."));
    } else if choice.folded_to_fit > 0 {
        sentences.push(format!("The program has over {most_nodes} nodes, so some boxes start folded."));
    }
    if edges_left_out > 0 {
        sentences.push(format!("There is no room for {}.", counted(edges_left_out, "more edge")));
    }
    sentences
}
