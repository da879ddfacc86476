//! A graph before its layout: the items to lay out, and the nodes that lie on each.

use super::layout::{self, Drawing, Item, Link, Role};
use super::{GraphNode, Rect};

const TOP_MARGIN: i32 = 6;
/// The item around all others.
pub const ROOT: usize = 0;

pub struct Draft {
    pub items: Vec<Item>,
    pub links: Vec<Link>,
    /// Until the layout, a node's place counts from the corner of its item.
    pub nodes: Vec<GraphNode>,
    item_of: Vec<usize>,
}

impl Draft {
    pub fn new() -> Draft {
        let root = Item { parent: ROOT, role: Role::Frame, width: 0, height: TOP_MARGIN };
        Draft { items: vec![root], links: Vec::new(), nodes: Vec::new(), item_of: Vec::new() }
    }

    pub fn add_item(&mut self, parent: usize, role: Role, [width, height]: [i32; 2]) -> usize {
        self.items.push(Item { parent, role, width, height });
        self.items.len() - 1
    }

    /// The first node of a frame is stretched round its children.
    pub fn add_node(&mut self, item: usize, node: GraphNode) -> usize {
        self.nodes.push(node);
        self.item_of.push(item);
        self.nodes.len() - 1
    }

    pub fn add_link(&mut self, link: Link) -> usize {
        self.links.push(link);
        self.links.len() - 1
    }

    pub fn lay_out(&mut self, room: [i32; 2]) -> Drawing {
        let drawing = layout::lay_out(&self.items, &self.links, room);
        let mut previous = ROOT;
        for (node, &item) in self.nodes.iter_mut().zip(&self.item_of) {
            let placed = drawing.rects[item];
            node.rect = match self.items[item].role {
                Role::Frame if item != previous => placed,
                _ => Rect { x: placed.x + node.rect.x, y: placed.y + node.rect.y, ..node.rect },
            };
            previous = item;
        }
        drawing
    }
}
