//! Finding the nodes to scroll to.

use toyground_core::playground::SharedSort;
use toyground_core::playground::{GraphNode, GraphView, Mark, Rect, Relation};

/// Of a box, this much counts.
const TITLE: [i32; 2] = [220, 48];

/// What the pass or the rewrite changed, its heart first.
pub fn changed(graph: &GraphView) -> Vec<&GraphNode> {
    let heart = graph.change.map(|index| &graph.nodes[index]);
    heart.into_iter().chain(graph.nodes.iter().filter(|node| node.mark != Mark::Same)).collect()
}

/// The selection, and then its relatives.
pub fn selected(graph: &GraphView) -> Vec<&GraphNode> {
    let with = |relation| graph.nodes.iter().filter(move |node| node.relation == relation);
    with(Relation::Subject).chain(with(Relation::Related)).collect()
}

/// A rectangle round the first node, and round as many of the others as fit in the room.
pub fn extent(nodes: &[&GraphNode], room: [i32; 2]) -> Option<Rect> {
    let fits = |rect: &Rect| rect.width <= room[0] && rect.height <= room[1];
    let mut rects: Vec<Rect> = nodes.iter().map(|node| face(node)).collect();
    // As much of a box as leaves some room around it.
    let first = Rect { height: nodes.first()?.rect.height.min(room[1] * 3 / 4), ..rects[0] };
    rects[0] = first;
    rects.shared_sort_by_key(|rect| (rect.y - first.y).abs() + (rect.x - first.x).abs());
    Some(rects.into_iter().fold(first, |all, rect| Some(union(all, rect)).filter(fits).unwrap_or(all)))
}

pub fn face(node: &GraphNode) -> Rect {
    let rect = node.rect;
    if node.shape.is_box() {
        Rect { width: rect.width.min(TITLE[0]), height: rect.height.min(TITLE[1]), ..rect }
    } else {
        rect
    }
}

fn union(a: Rect, b: Rect) -> Rect {
    let x = a.x.min(b.x);
    let y = a.y.min(b.y);
    Rect { x, y, width: a.right().max(b.right()) - x, height: a.bottom().max(b.bottom()) - y }
}
