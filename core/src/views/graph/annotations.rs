//! What an analysis adds to a graph: tints, tags, and lines in blocks.

use super::{GraphNode, NodeKey, NodeShape, Tint, measure};
use crate::ir::Op;
use rustc_hash::FxHashMap;

#[derive(Default)]
pub struct Annotations {
    /// A branch's entry is for its edge, and its text follows the label.
    pub nodes: FxHashMap<NodeKey, Annotation>,
    /// Lines above the ops of a block, and lines below them.
    pub headings: FxHashMap<NodeKey, Vec<Annotation>>,
    pub footings: FxHashMap<NodeKey, Vec<Annotation>>,
    /// A tag gets room for at least so many letters, so that the blocks hold still as it changes.
    pub tag_letters: usize,
    /// Ops to bring into view, the most urgent first.
    pub focus: Vec<Op>,
    /// A sentence to stand below the graph.
    pub note: Option<String>,
}

#[derive(Clone, Default)]
pub struct Annotation {
    pub tint: Tint,
    pub text: String,
}

impl Annotation {
    pub fn new(tint: Tint, text: impl Into<String>) -> Annotation {
        Annotation { tint, text: text.into() }
    }
}

impl Annotations {
    pub fn tint(&mut self, key: NodeKey, tint: Tint) {
        self.nodes.entry(key).or_default().tint = tint;
    }

    pub fn of(&self, key: NodeKey) -> Annotation {
        self.nodes.get(&key).cloned().unwrap_or_default()
    }

    pub fn apply(&self, node: &mut GraphNode) {
        let Some(Annotation { tint, text }) = self.nodes.get(&node.key) else { return };
        node.tint = *tint;
        match node.shape {
            _ if text.is_empty() => {}
            // A card has no room at its edge, where the arrows come in.
            NodeShape::Card | NodeShape::Folded => {
                node.detail = match node.detail.split_once(" · ") {
                    Some((name, _type)) => format!("{name} {text}"),
                    None => format!("{} · {text}", node.detail),
                };
                node.rect.width = node.rect.width.max(measure::size(node.shape, &node.title, &node.detail).0);
            }
            _ => {
                node.tag = text.clone();
                node.rect.width +=
                    measure::tag_width(text, if node.shape == NodeShape::Row { self.tag_letters } else { 0 });
            }
        }
        for words in [text, tint_words(*tint)].into_iter().filter(|words| !words.is_empty()) {
            node.description += &format!(" ({words})");
        }
    }
}

/// For those who cannot see the tint.
fn tint_words(tint: Tint) -> &'static str {
    match tint {
        Tint::Dominated => "dominated",
        Tint::Frontier => "in the frontier",
        Tint::Faulty => "on the path without the definition",
        Tint::Idle => "not known to run",
        Tint::Visited => "just visited",
        Tint::None | Tint::Proposed | Tint::Constant | Tint::Storing => "",
    }
}
