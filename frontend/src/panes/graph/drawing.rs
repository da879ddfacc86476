//! The graph as SVG. Elements are keyed by identity and placed with CSS, so the browser moves them between steps.

use std::collections::HashMap;
use std::fmt::Write;
use toyground_core::playground::{GraphEdge, GraphNode, GraphView, Mark, NodeKey, NodeShape, Point, Rect, Relation};
use yew::prelude::*;

/// A path can morph only into one with as many curves, so each is padded to a multiple of this.
const CURVES: usize = 6;
/// With more nodes, their texts do not glide: each that can slows down every frame of the page.
const MOST_GLIDING: usize = 60;
const TITLE_HEIGHT: i32 = 24;
const ARROWHEADS: [&str; 7] = ["plain", "branch", "new", "erased", "upstream", "downstream", "subject"];

pub fn node_id(index: usize) -> String {
    format!("graph-node-{index}")
}

/// Whether the program is too large to be drawn whole.
pub fn is_partial(graph: &GraphView) -> bool {
    graph.nodes.iter().any(|node| node.shape == NodeShape::Gap)
}

/// The nodes that are `waiting` are left out, with their edges.
pub fn draw(graph: &GraphView, cursor: Option<usize>, waiting: &[bool]) -> Html {
    let is_drawn = |node: usize| waiting.get(node) != Some(&true);
    let Rect { x, y, width, height } = graph.bounds;
    let glides = graph.nodes.len() <= MOST_GLIDING;
    let nodes = |boxes: bool| -> Html {
        let of_layer = graph.nodes.iter().enumerate().filter(|(_, node)| (node.shape == NodeShape::Open) == boxes);
        let drawn = of_layer.filter(|&(index, _)| is_drawn(index));
        drawn.map(|(index, node)| draw_node(node, index, cursor == Some(index), glides)).collect()
    };
    let arrowhead = |tone: &str| {
        html! {
            <marker id={format!("graph-arrow-{tone}")} class={format!("graph-arrow {tone}")}
                markerUnits="userSpaceOnUse" markerWidth="8" markerHeight="8" refX="7" refY="4" orient="auto">
                <path d="M0 .5 8 4 0 7.5z" />
            </marker>
        }
    };
    html! {
        <svg class={classes!("graph", is_partial(graph).then_some("partial"))} role="none"
            viewBox={format!("{x} {y} {width} {height}")}
            style={format!("--graph-width:{width};--graph-height:{height}")}>
            <defs>{ for ARROWHEADS.map(arrowhead) }</defs>
            <g>{ nodes(true) }</g>
            <g aria-hidden="true">{ draw_edges(graph, is_drawn) }</g>
            <g>{ nodes(false) }</g>
        </svg>
    }
}

fn draw_node(node: &GraphNode, index: usize, has_cursor: bool, glides: bool) -> Html {
    let Rect { x, y, width, height } = node.rect;
    let title = node.title.clone();
    let detail = node.detail.clone();
    let line = |class: &'static str, x: i32, y: i32, content: Html| {
        let style = glides.then(|| format!("transform:translate({x}px,{y}px)"));
        let [x, y] = [x, y].map(|at| (!glides).then(|| at.to_string()));
        html! { <text {class} {style} {x} {y}>{ content }</text> }
    };
    let one_line = || html! { <>{ &title }<tspan class="detail">{ format!(" {detail}") }</tspan></> };
    let two_lines = |indent: i32| {
        html! {
            <>
                { line("title", (width + indent) / 2, if detail.is_empty() { 25 } else { 18 }, html! { &title }) }
                { line("detail", width / 2, 33, html! { &detail }) }
            </>
        }
    };
    let toggle = |triangle: &'static str| {
        html! {
            <g class="graph-toggle" data-toggle=""><rect width="24" height="24" rx="6" /><path d={triangle} /></g>
        }
    };
    let (shape, content) = match node.shape {
        NodeShape::Card => ("card", two_lines(0)),
        NodeShape::Chip => ("chip", line("title", width / 2, 16, one_line())),
        NodeShape::Gap => ("gap", line("title", width / 2, 16, one_line())),
        NodeShape::Folded => ("folded", html! { <>{ two_lines(14) }{ toggle("M10 10v8l6-4z") }</> }),
        NodeShape::Open => ("open", html! { <>{ line("title", 24, 17, one_line()) }{ toggle("M8 10h8l-4 6z") }</> }),
    };
    let is_open = node.shape == NodeShape::Open;
    let expanded = (is_open || node.shape == NodeShape::Folded).then(|| is_open.to_string());
    let class = classes!(
        "graph-node",
        shape,
        mark_class(node.mark),
        relation_class(node.relation),
        has_cursor.then_some("cursor")
    );
    let face_height = if is_open { TITLE_HEIGHT } else { height };
    // Only as styles can these change smoothly, but not every browser reads them so.
    let size = format!("width:{width}px;height:{height}px");
    html! {
        <g key={key_text(node.key)} {class} style={format!("transform:translate({x}px,{y}px)")}
            id={node_id(index)} role="treeitem" aria-label={node.description.clone()} aria-expanded={expanded}
            aria-selected={(node.relation >= Relation::Related).to_string()}>
            if node.shape == NodeShape::Folded {
                <rect class="stack" x="3" y="3" width={width.to_string()} height={height.to_string()} rx="7" />
            }
            <rect class="outline" width={width.to_string()} height={height.to_string()} style={size}
                rx={if node.shape == NodeShape::Chip { "12" } else { "7" }} />
            <g class="face" data-node={index.to_string()} data-op-name={node.op_name.clone()}>
                <rect class="target" width={width.to_string()} height={face_height.to_string()} />
                { content }
            </g>
            { badge(node.mark) }
        </g>
    }
}

/// Says what happened without colour.
fn badge(mark: Mark) -> Html {
    let sign = match mark {
        Mark::Same => return Html::default(),
        Mark::New => "M-3.5 0h7M0-3.5v7",
        Mark::Erased => "M-3.5 0h7",
        Mark::Changed => "M-4 1q2-4 4-1t4-1",
    };
    html! { <g class="badge"><circle r="7" /><path d={sign} /></g> }
}

/// Edges share lines, so those that stand out are drawn last.
fn draw_edges(graph: &GraphView, is_drawn: impl Fn(usize) -> bool) -> Html {
    let mut seen = HashMap::new();
    let layers = [false, true].map(|stands_out| {
        let of_layer = graph.edges.iter().filter(|edge| (edge.relation != Relation::Unrelated) == stands_out);
        let paths = of_layer.filter(|edge| is_drawn(edge.from) && is_drawn(edge.to)).map(|edge| {
            let ends = [edge.from, edge.to].map(|node| key_text(graph.nodes[node].key)).join(">");
            let twins: &mut usize = seen.entry(ends.clone()).or_default();
            *twins += 1;
            draw_edge(
                edge,
                graph.nodes[edge.to].mark != Mark::New,
                format!("{ends}/{twins}/{}", curve_count(&edge.route)),
            )
        });
        html! { <g>{ paths.collect::<Html>() }</g> }
    });
    layers.into_iter().collect()
}

fn draw_edge(edge: &GraphEdge, leads_to_old_node: bool, key: String) -> Html {
    let path = path(&edge.route);
    let class = classes!(
        "graph-edge",
        edge.value.is_none().then_some("branch"),
        (edge.mark == Mark::New && leads_to_old_node).then_some("rewired"),
        mark_class(edge.mark),
        relation_class(edge.relation)
    );
    let style = format!("d:path('{path}')");
    html! {
        <g {key} {class} data-value={edge.value.map(|value| value.0.to_string())}>
            <@{"title"}>{ edge.description.clone() }</@>
            <path class="line" d={path.clone()} {style} />
            <path class="target" d={path} />
        </g>
    }
}

fn curve_count(route: &[Point]) -> usize {
    route.len().saturating_sub(1).next_multiple_of(CURVES)
}

fn path(route: &[Point]) -> String {
    let Some(&start) = route.first() else { return String::new() };
    let padding = std::iter::repeat_n(start, curve_count(route) + 1 - route.len());
    let mut text = format!("M{} {}", start.x, start.y);
    let mut from = start;
    for to in padding.chain(route[1..].iter().copied()) {
        let is_loop = from.y == to.y && from.x != to.x;
        // Long handles round the corners, and keep the curve within the gap between two rows.
        let handle = (to.y - from.y) * 7 / 10;
        let (leave, arrive) = if is_loop { (from.y + 16, to.y + 16) } else { (from.y + handle, to.y - handle) };
        let _ = write!(text, "C{} {leave} {} {arrive} {} {}", from.x, to.x, to.x, to.y);
        from = to;
    }
    text
}

fn key_text(key: NodeKey) -> String {
    format!("{key:?}")
}

fn mark_class(mark: Mark) -> Option<&'static str> {
    match mark {
        Mark::Same => None,
        Mark::New => Some("new"),
        Mark::Erased => Some("erased"),
        Mark::Changed => Some("changed"),
    }
}

fn relation_class(relation: Relation) -> Option<&'static str> {
    match relation {
        Relation::Unrelated => None,
        Relation::Upstream => Some("upstream"),
        Relation::Downstream => Some("downstream"),
        Relation::Related => Some("related"),
        Relation::Subject => Some("subject"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn short_routes_have_equally_many_curves_and_keep_their_ends() {
        let route = [(0, 0), (0, 10), (40, 30), (40, 50)].map(|(x, y)| Point { x, y });
        let (short, long) = (path(&route[..2]), path(&route));
        assert_eq!(short.matches('C').count(), long.matches('C').count());
        assert!(long.starts_with("M0 0C") && long.ends_with("C0 24 40 16 40 30C40 44 40 36 40 50"), "{long}");
    }
}
