//! From Markdown to a tree. Only the elements named here can come out: HTML becomes text, and an image its description.

use pulldown_cmark::{CodeBlockKind, Event, HeadingLevel, Parser, Tag};

/// Deeper nesting is flattened, since drawing recurses once a level.
pub const DEEPEST: usize = 24;

pub enum Node {
    Text(String),
    /// With the name of its tag. It has no attributes.
    Element(&'static str, Vec<Node>),
    NumberedList {
        start: u64,
        items: Vec<Node>,
    },
    Link {
        destination: String,
        label: Vec<Node>,
    },
    CodeBlock {
        /// What follows the opening fence.
        info: String,
        text: String,
    },
}

pub fn parse(text: &str) -> Vec<Node> {
    children(&mut Parser::new(text), 0)
}

/// Reads up to the end of the element that is open.
fn children(events: &mut Parser, depth: usize) -> Vec<Node> {
    let mut nodes = Vec::new();
    while let Some(event) = events.next() {
        nodes.push(match event {
            Event::End(_) => break,
            Event::Start(_) if depth == DEEPEST => Node::Text(plain_text(events)),
            Event::Start(tag) => element(events, tag, depth + 1),
            Event::Code(text) => Node::Element("code", vec![Node::Text(text.to_string())]),
            Event::Text(text) | Event::Html(text) | Event::InlineHtml(text) => Node::Text(text.to_string()),
            Event::SoftBreak => Node::Text(" ".into()),
            Event::HardBreak => Node::Element("br", Vec::new()),
            Event::Rule => Node::Element("hr", Vec::new()),
            _ => continue,
        });
    }
    nodes
}

fn element(events: &mut Parser, tag: Tag, depth: usize) -> Node {
    let name = match tag {
        Tag::CodeBlock(kind) => {
            let info = if let CodeBlockKind::Fenced(info) = kind { info.to_string() } else { String::new() };
            return Node::CodeBlock { info, text: plain_text(events) };
        }
        Tag::Image { .. } => return Node::Text(plain_text(events)),
        Tag::Link { dest_url, .. } => {
            return Node::Link { destination: dest_url.to_string(), label: children(events, depth) };
        }
        Tag::List(Some(start)) => return Node::NumberedList { start, items: children(events, depth) },
        Tag::List(None) => "ul",
        Tag::Item => "li",
        Tag::Paragraph | Tag::HtmlBlock => "p",
        // The page and the panel around the text have taken the first two levels.
        Tag::Heading { level: HeadingLevel::H1 | HeadingLevel::H2, .. } => "h3",
        Tag::Heading { .. } => "h4",
        Tag::BlockQuote(_) => "blockquote",
        Tag::Emphasis => "em",
        Tag::Strong => "strong",
        _ => "span",
    };
    Node::Element(name, children(events, depth))
}

/// Reads up to the end of the element that is open, and keeps only the words.
fn plain_text(events: &mut Parser) -> String {
    let mut words = String::new();
    let mut open = 1;
    while open > 0 {
        match events.next() {
            Some(Event::Start(_)) => open += 1,
            Some(Event::End(_)) | None => open -= 1,
            Some(Event::Text(text) | Event::Code(text) | Event::Html(text) | Event::InlineHtml(text)) => words += &text,
            Some(_) => words.push(' '),
        }
    }
    words
}
