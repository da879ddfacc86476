//! Finding the nodes to go to.

use toyground_core::playground::{GraphNode, GraphView, Mark, NodeShape, Rect, Relation};

/// Row by row. The nodes of a row have their middles on one line; an open box counts where its title is.
pub fn reading_order(graph: &GraphView) -> Vec<&GraphNode> {
    let mut nodes: Vec<&GraphNode> = graph.nodes.iter().collect();
    let middle = |node: &GraphNode| node.rect.y + if node.shape == NodeShape::Open { 0 } else { node.rect.height / 2 };
    nodes.sort_by_key(|node| (middle(node), node.rect.x));
    nodes
}

/// What the rewrite changed, or else the selection.
pub fn worth_seeing(graph: &GraphView, follows_changes: bool) -> Vec<&GraphNode> {
    let changed: Vec<_> = graph.nodes.iter().filter(|node| follows_changes && node.mark != Mark::Same).collect();
    if !changed.is_empty() {
        return changed;
    }
    // If not all fits, the top is shown, so nothing above the subject may count.
    let subject = graph.nodes.iter().find(|node| node.relation == Relation::Subject);
    let top = subject.map_or(i32::MIN, |subject| subject.rect.y);
    graph.nodes.iter().filter(|node| node.relation >= Relation::Related && node.rect.y >= top).collect()
}

pub fn union(a: Rect, b: Rect) -> Rect {
    let x = a.x.min(b.x);
    let y = a.y.min(b.y);
    Rect { x, y, width: a.right().max(b.right()) - x, height: a.bottom().max(b.bottom()) - y }
}
