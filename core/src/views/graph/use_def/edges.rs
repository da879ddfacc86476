//! Turning wires between entries into edges between the nodes that show them.

use super::budget::{Choice, Form};
use super::labels::Labels;
use super::relations::Relations;
use crate::views::Tint;
use crate::views::graph::layout::Link;
use crate::views::graph::{GraphEdge, Mark};
use rustc_hash::FxHashMap;

const EDGES_IN_THREE_NODES: usize = 10;

#[derive(Default)]
pub struct Edges {
    /// With no routes yet, and with ends that count the choice's nodes.
    pub drawn: Vec<GraphEdge>,
    pub links: Vec<Link>,
    pub left_out: usize,
}

pub fn gather(choice: &Choice, labels: &Labels, relations: &Relations, most_nodes: usize) -> Edges {
    let entries = &labels.outline.entries;
    let is_folded = |node: usize| choice.nodes[node].form == Form::Folded;

    let mut edges = Edges::default();
    let mut into_folded: FxHashMap<_, usize> = FxHashMap::default();
    for wire in &labels.outline.wires {
        let (Some(from), Some(to)) = (choice.node_of[wire.from], choice.node_of[wire.to]) else { continue };
        // What an erased box held has an heir, whose edge says enough.
        let is_from_erased_box = entries[wire.from].mark == Mark::Erased && choice.nodes[from].entry != wire.from;
        if is_from_erased_box || (from == to && is_folded(from)) {
            continue;
        }
        let relation = relations.of_wire(wire);
        let identity = (from, to, wire.value, wire.mark);
        if let Some(&twin) = into_folded.get(&identity) {
            edges.drawn[twin].relation = edges.drawn[twin].relation.max(relation);
            continue;
        }
        if edges.drawn.len() == most_nodes * EDGES_IN_THREE_NODES / 3 {
            edges.left_out += 1;
            continue;
        }
        if is_folded(to) {
            into_folded.insert(identity, edges.drawn.len());
        }
        // Uses of one value share a line, unless they look different. Each branch has its own.
        let line = wire.value.map_or((1 << 32) + wire.index as u64, |value| value.as_u32().into());
        edges.links.push(Link { from, to, bundle: line << 2 | wire.mark as u64 });
        edges.drawn.push(GraphEdge {
            tint: Tint::None,
            from,
            to,
            value: wire.value.map(|value| value.into()),
            route: Vec::new(),
            is_back: wire.value.is_none() && to <= from,
            description: labels.of_wire(wire, is_folded(to)),
            mark: wire.mark,
            relation,
        });
    }
    edges
}
