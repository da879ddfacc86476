//! A layered layout of nested frames, for a tall and narrow pane. It knows nothing of the IR.
//!
//! Each frame is laid out alone, innermost first, and is then one wide item of its parent. What comes out obeys:
//! - Read like text, siblings are in the order given; only a [`Role::Source`] moves. So two drawings of similar
//!   programs agree without either knowing of the other.
//! - Siblings do not overlap, and lie inside their frame, below its title.
//! - A link moves sideways only between rows, so it never runs through an item or a title.

mod frame;
mod gaps;
mod hops;
mod lanes;
mod ports;
mod rows;
#[cfg(test)]
mod tests;

use super::{Point, Rect};
use frame::Shape;

/// Outermost frames are at least this wide, so that small changes do not rescale the drawing.
const MIN_WIDTH: i32 = 352;

/// Items come in preorder. The first is the frame around all others, and is not drawn.
#[derive(Clone, Copy, Debug)]
pub struct Item {
    pub parent: usize,
    pub role: Role,
    /// For a frame, the size of its title.
    pub width: i32,
    pub height: i32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Plain,
    /// Sinks to just above the first sibling that it links to, unless something links to it.
    Source,
    /// Has a row to itself.
    Alone,
    /// Has children, and a row to itself.
    Frame,
}

#[derive(Clone, Copy, Debug)]
pub struct Link {
    pub from: usize,
    pub to: usize,
    /// Links from one item with the same bundle share a line for as long as they can.
    pub bundle: u64,
}

#[derive(Debug, PartialEq)]
pub struct Drawing {
    /// One for each item.
    pub rects: Vec<Rect>,
    /// One for each link, from its start to its end.
    pub routes: Vec<Vec<Point>>,
}

pub fn lay_out(items: &[Item], links: &[Link]) -> Drawing {
    let mut children = vec![Vec::new(); items.len()];
    for (index, item) in items.iter().enumerate().skip(1) {
        children[item.parent].push(index);
    }
    let hops = hops::split(items, links);

    let mut shapes: Vec<Shape> = items.iter().map(Shape::of_node).collect();
    let mut plans = Vec::new();
    for index in (0..items.len()).rev().filter(|&index| items[index].role == Role::Frame) {
        let (shape, plan) = frame::arrange(&items[index], &children[index], &hops[index], items, &shapes);
        shapes[index] = shape;
        plans.push((index, plan));
    }

    let mut origins = vec![Point::default(); items.len()];
    let mut routes = vec![Vec::new(); links.len()];
    for (index, plan) in plans.into_iter().rev() {
        let origin = origins[index];
        let absolute = |point: Point| Point { x: origin.x + point.x, y: origin.y + point.y };
        for (child, point) in plan.origins {
            origins[child] = absolute(point);
        }
        for (link, point) in plan.waypoints {
            routes[link].push(absolute(point));
        }
    }

    let mut rects: Vec<Rect> = shapes.iter().zip(origins).map(|(shape, origin)| shape.at(origin)).collect();
    stretch_outermost(&mut rects, &children[0], items, links);
    for (route, link) in routes.iter_mut().zip(links) {
        finish_route(route, link, &rects[link.from]);
    }
    Drawing { rects, routes }
}

/// Gives the outermost frames, which are usually functions, one width.
fn stretch_outermost(rects: &mut [Rect], outermost: &[usize], items: &[Item], links: &[Link]) {
    let left = (rects[0].x + frame::PADDING).min(-MIN_WIDTH / 2);
    let right = (rects[0].right() - frame::PADDING).max(MIN_WIDTH / 2);
    rects[0].x = left - frame::PADDING;
    rects[0].width = right - left + 2 * frame::PADDING;

    // A link between outermost items needs the room beside them, and ends on a title where it is now.
    let tree_of = |item: usize| outermost.partition_point(|&top| top <= item);
    if links.iter().all(|link| tree_of(link.from) == tree_of(link.to)) {
        for &index in outermost.iter().filter(|&&index| matches!(items[index].role, Role::Frame | Role::Alone)) {
            rects[index].x = left;
            rects[index].width = right - left;
        }
    }
}

/// Joins the pieces that each frame contributed.
fn finish_route(route: &mut Vec<Point>, link: &Link, start: &Rect) {
    if route.is_empty() {
        // A link from an item to itself hangs below its corner.
        route.extend([10, 26].map(|inset| Point { x: start.x + inset, y: start.bottom() }));
        return;
    }
    route.sort_by_key(|point| point.y);
    route.dedup();
    let is_corner = |at: usize| {
        at == 0 || at + 1 == route.len() || route[at - 1..=at + 1].iter().any(|point| point.x != route[at].x)
    };
    *route = (0..route.len()).filter(|&at| is_corner(at)).map(|at| route[at]).collect();
    if link.from > link.to {
        route.reverse();
    }
}
