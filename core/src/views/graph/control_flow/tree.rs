//! The dominator tree of one function: a card for each segment, level by level, with its frontier.

use super::dominance::Dominance;
use super::flow::Flow;
use super::{Drafter, NAME_LETTERS};
use crate::sort::SharedSort;
use crate::views::graph::layout::{Link, Role};
use crate::views::graph::measure::at_most;
use crate::views::graph::{GraphEdge, GraphNode, NodeShape};
use rustc_hash::FxHashMap;
use std::ops::Range;

impl Drafter<'_> {
    pub(super) fn add_tree(&mut self, frame: usize, flow: &Flow, shown: Range<usize>) {
        let dominance = Dominance::new(flow);
        let tree = &dominance.tree;
        // Those that are never reached come last.
        let mut depths = vec![usize::MAX; flow.segments.len()];
        for &segment in tree.preorder() {
            depths[segment] = tree.parent(segment).map_or(0, |parent| depths[parent] + 1);
        }
        let mut order: Vec<usize> = shown.filter(|&segment| flow.segments[segment].start.is_some()).collect();
        order.shared_sort_by_key(|&segment| (depths[segment], tree.number(segment)));

        let mut drawn = FxHashMap::default();
        for index in order {
            let segment = &flow.segments[index];
            let detail = match &dominance.frontier(index)[..] {
                _ if tree.number(index).is_none() => "never reached".into(),
                [] => "no frontier".into(),
                frontier => format!("frontier: {}", dominance.names(frontier)),
            };
            let [title, short] = [&segment.name, &detail].map(|text| at_most(NAME_LETTERS, text));
            let mut card = GraphNode::new(segment.key, NodeShape::Card, title, short);
            card.description = format!("{}, {detail}", segment.title);
            self.blocks.finish_block(&mut card, segment);
            let node = self.draft.nodes.len();
            let item = self.add(frame, Role::Plain, card);
            drawn.insert(index, (item, node));

            let Some((parent, &(from_item, from))) = tree.parent(index).and_then(|it| Some((it, drawn.get(&it)?)))
            else {
                continue;
            };
            let link = self.draft.add_link(Link { from: from_item, to: item, bundle: 0 });
            let description = format!("{} is the immediate dominator of {}", flow.segments[parent].name, segment.name);
            self.edges.push(GraphEdge { from, to: node, description, ..GraphEdge::default() });
            self.plans.push(super::Plan { link, label: None, way_back: None });
        }
    }
}
