//! The use-def graph as a file of its own, for the command. The page draws the same layout with its style sheet.

use super::{GraphNode, GraphView, NodeShape, Rect, edge_path};
use std::fmt::Write;

const STYLE: &str = "text{font:12px 'JetBrains Mono',ui-monospace,monospace;fill:#1b2233;text-anchor:middle}\
    .small{font-size:11px}.detail{font:11px Inter,system-ui,sans-serif;fill:#535e76}.start{text-anchor:start}\
    rect{fill:#f4f6fa;stroke:#b4bdcf}.box{fill:none}.opaque{stroke-dasharray:4 3}\
    .edge{fill:none;stroke:#838b9c;marker-end:url(#arrow)}";
const ARROW: &str = r##"<marker id="arrow" markerUnits="userSpaceOnUse" markerWidth="8" markerHeight="8" refX="7" refY="4" orient="auto"><path d="M0 .5 8 4 0 7.5z" fill="#838b9c"/></marker>"##;

pub(crate) fn write(graph: &GraphView) -> String {
    let Rect { x, y, width, height } = graph.bounds;
    let mut svg = format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" viewBox=\"{x} {y} {width} {height}\" width=\"{width}\" height=\"{height}\" \
         style=\"background:#fff\">\n<style>{STYLE}</style>\n{ARROW}\n"
    );
    graph.nodes.iter().filter(|node| node.shape.is_box()).for_each(|it| node(&mut svg, it));
    for edge in &graph.edges {
        let title = escaped(&edge.description);
        _ = writeln!(svg, r#"<path class="edge" d="{}"><title>{title}</title></path>"#, edge_path(&edge.route));
    }
    graph.nodes.iter().filter(|node| !node.shape.is_box()).for_each(|it| node(&mut svg, it));
    svg + "</svg>\n"
}

fn node(svg: &mut String, node: &GraphNode) {
    let Rect { x, y, width, height } = node.rect;
    let [title, detail, description] = [&node.title, &node.detail, &node.description].map(|text| escaped(text));
    let centre = width / 2;
    let (radius, text) = match node.shape {
        NodeShape::Card | NodeShape::Folded => {
            let top = if detail.is_empty() { 25 } else { 18 };
            (
                7,
                format!(
                    r#"<text x="{centre}" y="{top}">{title}</text><text class="detail" x="{centre}" y="33">{detail}</text>"#
                ),
            )
        }
        shape if shape.is_box() => (7, format!(r#"<text class="small start" x="9" y="17">{title} {detail}</text>"#)),
        _ => {
            (height / 2, format!(r#"<text class="small" x="{centre}" y="{}">{title} {detail}</text>"#, height / 2 + 4))
        }
    };
    let class = [(node.shape.is_box(), "box "), (node.is_opaque, "opaque")]
        .map(|(is_so, class)| if is_so { class } else { "" })
        .concat();
    _ = writeln!(
        svg,
        r#"<g transform="translate({x} {y})"><title>{description}</title><rect class="{class}" width="{width}" height="{height}" rx="{radius}"/>{text}</g>"#
    );
}

/// XML cannot hold a control character in any form.
fn escaped(text: &str) -> String {
    let text = text.replace(|c: char| c.is_control() || matches!(c, '\u{fffe}' | '\u{ffff}'), "\u{fffd}");
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}
