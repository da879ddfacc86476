//! The graph as SVG. Elements are keyed by identity and placed with CSS, so the browser moves them between steps.

use std::collections::HashMap;
use toyground_core::playground::OpId;
use toyground_core::playground::edge_path;
use toyground_core::playground::{
    GraphEdge, GraphKind, GraphNode, GraphView, Mark, NodeKey, NodeShape, Rect, Relation, Tint,
};
use yew::prelude::*;

/// With more nodes, their texts do not glide: each that can slows down every frame of the page.
const MOST_GLIDING: usize = 60;
const TITLE_HEIGHT: i32 = 24;
const ARROWHEADS: [&str; 9] =
    ["plain", "branch", "back", "new", "erased", "upstream", "downstream", "subject", "frontier"];

pub fn node_id(index: usize) -> String {
    format!("graph-node-{index}")
}

/// Whether the program is too large to be drawn whole.
pub fn is_partial(graph: &GraphView) -> bool {
    graph.nodes.len() > MOST_GLIDING && graph.nodes.iter().any(|node| node.shape == NodeShape::Gap)
}

/// The nodes that are `waiting` are left out, with their edges. `parts` are the ops that are the reason for a copy.
pub fn draw(
    graph: &GraphView,
    scale: f64,
    cursor: Option<usize>,
    waiting: &[bool],
    parts: &[(OpId, &'static str)],
) -> Html {
    let part = |node: &GraphNode| parts.iter().rfind(|&&(op, _)| node.key == NodeKey::Op(op)).map(|&(_, class)| class);
    let is_drawn = |node: usize| waiting.get(node) != Some(&true);
    let Rect { x, y, width, height } = graph.bounds;
    let glides = graph.nodes.len() <= MOST_GLIDING;
    let nodes = |boxes: bool| -> Html {
        let of_layer = graph.nodes.iter().enumerate().filter(|(_, node)| node.shape.is_box() == boxes);
        let drawn = of_layer.filter(|&(index, _)| is_drawn(index));
        drawn.map(|(index, node)| draw_node(node, index, cursor == Some(index), glides, part(node))).collect()
    };
    let kind = match graph.kind {
        GraphKind::UseDef => None,
        GraphKind::ControlFlow => Some("control-flow"),
        GraphKind::Dominators => Some("dominators"),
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
        <svg class={classes!("graph", is_partial(graph).then_some("partial"), kind)} role="none"
            viewBox={format!("{x} {y} {width} {height}")}
            style={format!("width:{:.1}px", f64::from(width) * scale)}>
            <defs>{ for ARROWHEADS.map(arrowhead) }</defs>
            <g>{ nodes(true) }</g>
            <g aria-hidden="true">{ draw_edges(graph, is_drawn) }</g>
            <g>{ nodes(false) }</g>
        </svg>
    }
}

fn draw_node(node: &GraphNode, index: usize, has_cursor: bool, glides: bool, part: Option<&'static str>) -> Html {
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
        NodeShape::Chip if !node.tag.is_empty() => ("chip tagged", line("title", 9, 16, one_line())),
        NodeShape::Chip => ("chip", line("title", width / 2, 16, one_line())),
        NodeShape::Constant => ("constant", line("title", width / 2, 13, html! { &title })),
        NodeShape::Label => ("label", line("title", width / 2, 13, html! { &title })),
        NodeShape::Row => ("row", line("title", 9, 13, html! { &title })),
        NodeShape::Note => ("row note", line("title", 9, 13, html! { &title })),
        NodeShape::Function => ("frame", line("title", 9, 17, one_line())),
        NodeShape::Loop => ("frame loop", line("title", 9, 17, one_line())),
        NodeShape::Block => ("block", line("title", 9, 16, one_line())),
        NodeShape::Gap => ("gap", line("title", width / 2, height / 2 + 4, one_line())),
        NodeShape::Folded => ("folded", html! { <>{ two_lines(14) }{ toggle("M10 10v8l6-4z") }</> }),
        NodeShape::Open => ("open", html! { <>{ line("title", 24, 17, one_line()) }{ toggle("M8 10h8l-4 6z") }</> }),
    };
    let is_open = node.shape == NodeShape::Open;
    let expanded = (is_open || node.shape == NodeShape::Folded).then(|| is_open.to_string());
    let class = classes!(
        "graph-node",
        shape,
        node.is_opaque.then_some("opaque"),
        mark_class(node.mark),
        relation_class(node.relation),
        tint_class(node.tint),
        part,
        has_cursor.then_some("cursor")
    );
    let face_height = if node.shape.is_box() { TITLE_HEIGHT } else { height };
    let radius = match node.shape {
        NodeShape::Chip | NodeShape::Constant | NodeShape::Label => height / 2,
        NodeShape::Row | NodeShape::Note => 3,
        _ => 7,
    };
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
                rx={radius.to_string()} />
            <g class="face" data-node={index.to_string()} data-op-name={node.op_name.clone()}>
                <rect class="target" width={width.to_string()} height={face_height.to_string()} />
                { content }
            </g>
            { badge(node) }
            { tag(node) }
        </g>
    }
}

/// Says what happened without colour.
fn badge(node: &GraphNode) -> Html {
    let sign = match node.mark {
        Mark::Same => return Html::default(),
        Mark::New => "M-3.5 0h7M0-3.5v7",
        Mark::Erased => "M-3.5 0h7",
        Mark::Changed => "M-4 1q2-4 4-1t4-1",
    };
    let style = match node.shape {
        NodeShape::Row => Some("transform:translate(0px,9px) scale(0.8)"),
        NodeShape::Constant => Some("transform:translate(0px,2px) scale(0.7)"),
        _ => None,
    };
    html! { <g class="badge" {style}><circle r="7" /><path d={sign} /></g> }
}

/// At the end of a row, or of a title.
fn tag(node: &GraphNode) -> Option<Html> {
    let (inset, y) = if node.shape == NodeShape::Row { (4, 13) } else { (8, 16) };
    let x = (node.rect.width - inset).to_string();
    (!node.tag.is_empty()).then(|| html! { <text class="tag" {x} y={y.to_string()}>{&node.tag}</text> })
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
            draw_edge(edge, graph.nodes[edge.to].mark != Mark::New, format!("{ends}/{twins}"))
        });
        html! { <g>{ paths.collect::<Html>() }</g> }
    });
    layers.into_iter().collect()
}

fn draw_edge(edge: &GraphEdge, leads_to_old_node: bool, key: String) -> Html {
    let path = edge_path(&edge.route);
    // One that cannot morph from the last is another element.
    let key = format!("{key}/{}", path.matches('C').count());
    let class = classes!(
        "graph-edge",
        edge.value.is_none().then_some("branch"),
        edge.is_back.then_some("back"),
        (edge.mark == Mark::New && leads_to_old_node).then_some("rewired"),
        mark_class(edge.mark),
        relation_class(edge.relation),
        tint_class(edge.tint)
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

fn key_text(key: NodeKey) -> String {
    format!("{key:?}")
}

pub fn mark_class(mark: Mark) -> Option<&'static str> {
    match mark {
        Mark::Same => None,
        Mark::New => Some("new"),
        Mark::Erased => Some("erased"),
        Mark::Changed => Some("changed"),
    }
}

pub fn relation_class(relation: Relation) -> Option<&'static str> {
    match relation {
        Relation::Unrelated => None,
        Relation::Upstream => Some("upstream"),
        Relation::Downstream => Some("downstream"),
        Relation::Related => Some("related"),
        Relation::Subject => Some("subject"),
    }
}

pub fn tint_class(tint: Tint) -> Option<&'static str> {
    match tint {
        Tint::None => None,
        Tint::Dominated => Some("dominated"),
        Tint::Frontier => Some("frontier"),
        Tint::Faulty => Some("faulty"),
        Tint::Proposed => Some("proposed"),
        Tint::Idle => Some("idle"),
        Tint::Visited => Some("visited"),
        Tint::Constant => Some("known"),
        Tint::Storing => Some("storing"),
    }
}
