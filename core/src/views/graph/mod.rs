//! The use-def graph.
//!
//! An [`overlay`] is the IR together with what was just erased from it. Its [`outline`] is all that could be drawn, the
//! [`budget`] picks what is, [`labels`] and [`measure`] size each node, and [`layout`] places them.

mod budget;
mod edges;
mod labels;
mod layout;
mod measure;
mod outline;
mod overlay;
mod relations;
mod runs;
#[cfg(test)]
mod tests;
mod view;
mod words;

pub use view::*;

use super::Inspection;
use crate::formats::PrintOptions;
use crate::ir::{Impact, Traits};
use crate::session::Selection;
use crate::session::scene::Scene;
use budget::{Choice, Form, Shown};
use labels::Labels;
use layout::{Item, Role};
use outline::{Outline, Thing};
use overlay::Overlay;
use relations::Relations;
use words::Words;

const TOP_MARGIN: i32 = 6;

pub(crate) fn graph_view(
    scene: &Scene,
    selection: Option<Selection>,
    inspection: &Inspection,
    folds: &[Fold],
    marks_changes: bool,
    print_options: PrintOptions,
) -> GraphView {
    let now = &scene.now;
    let before = scene.before.as_ref().filter(|_| marks_changes).unwrap_or(now);
    let is_legible = scene.step.is_some() || Overlay::is_legible(&now.ir, &before.ir);
    let before = if is_legible { before } else { now };

    let overlay = Overlay::new(&now.ir, &before.ir, scene.step.as_ref().filter(|_| marks_changes));
    let words = Words::new(&overlay, now.names(print_options), before.names(print_options));
    let mut graph = draw(&overlay, &words, selection, inspection, folds);
    if !is_legible {
        graph.notes.push("Too many changes to mark: step through the pass.".into());
    }
    graph
}

fn draw(
    overlay: &Overlay,
    words: &Words,
    selection: Option<Selection>,
    inspection: &Inspection,
    folds: &[Fold],
) -> GraphView {
    let picked = match selection {
        Some(Selection::Op(op)) => Some(op.op()),
        Some(Selection::Value(_)) => inspection.subject.as_ref().and_then(|it| it.definition.op).map(|op| op.op()),
        _ => None,
    };
    let outline = Outline::new(overlay, &runs::Policy { folds, picked });
    let relations = Relations::new(&outline, inspection);
    let rewritten =
        (1..outline.entries.len()).filter(|&entry| overlay.is_rewrite && outline.entries[entry].mark != Mark::Same);
    let focus: Vec<usize> = rewritten.take(budget::FOCUS / 2).chain(relations.focus()).collect();
    let choice = budget::choose(&outline, folds, &focus);

    let labels = Labels { overlay, words, outline: &outline };
    let mut nodes: Vec<GraphNode> = choice.nodes[1..].iter().map(|shown| node(shown, &labels, &relations)).collect();
    let item = |(shown, node): (&Shown, &GraphNode)| {
        let role = role(shown, overlay, &outline);
        Item { parent: shown.parent, role, width: node.rect.width, height: node.rect.height }
    };
    let module = Item { parent: 0, role: Role::Frame, width: 0, height: TOP_MARGIN };
    let items: Vec<Item> = [module].into_iter().chain(choice.nodes[1..].iter().zip(&nodes).map(item)).collect();
    let mut edges = edges::gather(&choice, &labels, &relations);

    let drawing = layout::lay_out(&items, &edges.links);
    for (node, rect) in nodes.iter_mut().zip(&drawing.rects[1..]) {
        node.rect = *rect;
    }
    for (edge, route) in edges.drawn.iter_mut().zip(drawing.routes) {
        edge.route = route;
    }
    let notes = notes(&choice, edges.left_out, !focus.is_empty());
    GraphView { bounds: drawing.rects[0], nodes, edges: edges.drawn, notes }
}

/// A node with its size, but no place yet.
fn node(shown: &Shown, labels: &Labels, relations: &Relations) -> GraphNode {
    let entry = &labels.outline.entries[shown.entry];
    let label = labels.of(shown);
    let (width, height) = measure::size(label.shape, &label.title, &label.detail);
    let hidden = match shown.form {
        Form::Leaf | Form::Open => 0..0,
        Form::Folded => shown.entry + 1..entry.end,
        Form::Gap { end, .. } => shown.entry..end,
    };
    let hides_change = labels.outline.entries[hidden.clone()].iter().any(|inner| inner.mark != Mark::Same);
    let hidden_relation = relations.of_entry[hidden].iter().copied().max().unwrap_or_default();
    let (key, mark) = match shown.form {
        Form::Gap { number, .. } => (NodeKey::Gap(number), Mark::Same),
        _ => (entry.thing.key(), entry.mark),
    };
    GraphNode {
        key,
        shape: label.shape,
        rect: Rect { x: 0, y: 0, width, height },
        title: label.title,
        detail: label.detail,
        description: label.description,
        op_name: label.op_name.clone(),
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
    }
}

fn role(shown: &Shown, overlay: &Overlay, outline: &Outline) -> Role {
    match (shown.form, outline.entries[shown.entry].thing) {
        (Form::Open, _) => Role::Frame,
        (Form::Folded | Form::Gap { .. }, _) => Role::Alone,
        (Form::Leaf, Thing::Op(op)) => {
            let ir = overlay.ir_of(op);
            if ir.has(op, Traits::TERMINATOR) || ir.has(op, Traits::SYMBOL) {
                Role::Alone
            } else if ir.operands(op).is_empty() && ir.impact(op) < Impact::Writes {
                Role::Source
            } else {
                Role::Plain
            }
        }
        (Form::Leaf, _) => Role::Plain,
    }
}

fn notes(choice: &Choice, edges_left_out: usize, has_focus: bool) -> Vec<String> {
    let mut sentences = Vec::new();
    if choice.has_gaps {
        let part = if has_focus {
            "the neighbourhood of the selection or the rewrite"
        } else {
            "its start; select an op to see its neighbourhood"
        };
        sentences.push(format!("The program has over {} nodes, so this is {part}.", budget::NODES));
    } else if choice.folded_to_fit > 0 {
        sentences.push(format!("The program has over {} nodes, so some boxes start folded.", budget::NODES));
    }
    if edges_left_out > 0 {
        sentences.push(format!("There is no room for {}.", labels::count(edges_left_out, "more edge")));
    }
    sentences
}
