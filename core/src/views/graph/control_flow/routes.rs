//! Finishing the edges of the control-flow graph, once the layout has placed the blocks.

use super::blocks::LABEL_SPACING;
use crate::sort::SharedSort;
use crate::views::graph::layout::Drawing;
use crate::views::graph::{GraphEdge, GraphNode, Point};

/// How far inside a loop's box its back edge runs.
const INSET: i32 = 5;
const TURN: i32 = 8;

/// What the layout knows of an edge.
pub struct Plan {
    pub link: usize,
    pub label: Option<usize>,
    /// For a back edge, whose link leads to the bottom of its loop: the loop's item, and the link from its top to its header.
    pub way_back: Option<(usize, usize)>,
}

pub fn finish(edges: &mut [GraphEdge], plans: &[Plan], nodes: &mut [GraphNode], drawing: &Drawing) {
    for (edge, plan) in edges.iter_mut().zip(plans) {
        edge.route = drawing.routes[plan.link].clone();
        if let Some((frame, descent)) = plan.way_back {
            let frame = drawing.rects[frame];
            let descent = &drawing.routes[descent];
            let latch = edge.route[edge.route.len() - 1];
            let bottom = (frame.bottom() - INSET - TURN).max(latch.y);
            let left = frame.x + INSET;
            let corners = [(latch.x, bottom), (left, bottom), (left, descent[0].y)];
            edge.route.extend(corners.map(|(x, y)| Point { x, y }).iter().chain(descent));
            edge.route.dedup();
        }
    }
    let mut order: Vec<usize> = (0..edges.len()).collect();
    order.shared_sort_by_key(|&edge| (edges[edge].from, edges[edge].route[0].x));
    let blocks: Vec<Vec<usize>> = order.chunk_by(|&a, &b| edges[a].from == edges[b].from).map(Vec::from).collect();
    for leaving in blocks {
        let block = nodes[edges[leaving[0]].from].rect;
        let labels = leaving.iter().filter_map(|&edge| plans[edge].label);
        let width = labels.map(|label| nodes[label].rect.width + LABEL_SPACING).sum::<i32>() - LABEL_SPACING;
        let mut left = block.x + (block.width - width) / 2;
        for edge in leaving {
            let route = &mut edges[edge].route;
            let mut start = vec![Point { x: route[0].x, y: block.bottom() }];
            if let Some(label) = plans[edge].label {
                let rect = &mut nodes[label].rect;
                rect.x = left;
                left += rect.width + LABEL_SPACING;
                let x = (rect.x + rect.width / 2).clamp(block.x + TURN, block.right() - TURN);
                start = vec![Point { x, y: block.bottom() }, Point { x, y: rect.bottom() - TURN }];
            }
            // Only a loop too deep for a box has an edge that leaves a block at its top.
            if route[0].y > block.bottom() {
                route.splice(..0, start);
            }
        }
    }
}
