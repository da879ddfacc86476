//! A layered layout of nested frames, for a pane of any shape. It knows nothing of the IR.
//!
//! Each frame is laid out alone, innermost first, and is then one item of its parent. What comes out obeys:
//! - Read like text, column by column, siblings are in the order given; only a [`Role::Source`] moves. So two drawings of
//!   similar programs agree without either knowing of the other.
//! - Siblings do not overlap, and lie inside their frame, below its title.
//! - A link moves sideways only between rows, or above and below columns, so it never runs through an item or a title.

mod columns;
mod frame;
mod gaps;
mod hops;
mod lanes;
mod ports;
mod rows;
#[cfg(test)]
mod tests;
mod wrap;

use super::{Point, Rect};
use crate::sort::SharedSort;
use frame::Shape;

/// The drawing is at least this wide, so that small changes do not rescale it.
const MIN_WIDTH: i32 = 340;
const NARROWEST_ROW: i32 = 200;
const WIDEST_ROW: i32 = 900;
/// The widths of a row in a column to try.
const COLUMN_WIDTHS: [i32; 3] = [600, 400, 260];
/// What a frame's borders and lanes take from the width, as a rule.
const FRAME_WIDTH: i32 = 30;
/// The heights of column to try, in percent of the room's.
const COLUMN_HEIGHTS: [i32; 7] = [400, 250, 170, 130, 110, 95, 80];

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
    /// Has children.
    Frame,
    /// A part of a frame that is too tall, made by [`wrap`]. All its siblings are columns too.
    Column,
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

/// `room` is the width and the height that can be seen at once.
pub fn lay_out(items: &[Item], links: &[Link], room: [i32; 2]) -> Drawing {
    let [width, height] = room;
    let row_width = (width - 2 * FRAME_WIDTH).min(WIDEST_ROW);
    let mut tall = place(items, links, [width - FRAME_WIDTH, row_width]);
    let excess = tall.rects[0].width - width;
    if excess > 0 {
        let narrower = place(items, links, [width - FRAME_WIDTH - excess, row_width - excess - FRAME_WIDTH]);
        if narrower.rects[0].width < tall.rects[0].width {
            tall = narrower;
        }
    }
    if width < 2 * COLUMN_WIDTHS[1] {
        return tall;
    }
    // The first that fits has the widest columns, and the fewest. If none does, the lowest will do.
    let mut best = tall;
    for (rank, column_width) in (0..).zip(COLUMN_WIDTHS) {
        if best.rects[0].height <= height {
            break;
        }
        let place = |items: &[Item], links: &[Link]| place(items, links, [width - FRAME_WIDTH, column_width]);
        let rects = place(items, links).rects;
        // Narrow columns part what could stand side by side, so they must gain something.
        let mut to_beat = best.rects[0].height * (100 - 12 * rank) / 100;
        for percent in COLUMN_HEIGHTS {
            let wrapped = wrap::in_columns(items, links, &rects, height * percent / 100, place);
            if wrapped.rects[0].width <= width && wrapped.rects[0].height < to_beat {
                to_beat = wrapped.rects[0].height;
                best = wrapped;
            }
            if best.rects[0].height <= height {
                break;
            }
        }
    }
    best
}

/// `row_widths` are for the outermost items, and for those in them.
fn place(items: &[Item], links: &[Link], row_widths: [i32; 2]) -> Drawing {
    let children = children(items);
    let hops = hops::split(items, links);
    let mut widths = vec![row_widths[0]; items.len()];
    for (index, item) in items.iter().enumerate().skip(1) {
        widths[index] = if item.parent == 0 { row_widths[1] } else { widths[item.parent] - FRAME_WIDTH };
        widths[index] = widths[index].max(NARROWEST_ROW);
    }

    let mut shapes: Vec<Shape> = items.iter().map(Shape::of_node).collect();
    let mut plans = Vec::new();
    for index in (0..items.len()).rev().filter(|&index| matches!(items[index].role, Role::Frame | Role::Column)) {
        let (shape, plan) = match children[index].first() {
            Some(&first) if items[first].role == Role::Column => {
                columns::arrange(&items[index], &children[index], &hops[index], &shapes)
            }
            _ => frame::arrange(&items[index], &children[index], &hops[index], items, &shapes, widths[index]),
        };
        shapes[index] = shape;
        plans.push((index, plan));
    }

    let mut origins = vec![Point::default(); items.len()];
    let mut waypoints = vec![Vec::new(); links.len()];
    for (index, plan) in plans.into_iter().rev() {
        let origin = origins[index];
        let absolute = |point: Point| Point { x: origin.x + point.x, y: origin.y + point.y };
        for (child, point) in plan.origins {
            origins[child] = absolute(point);
        }
        for (hop, point) in plan.waypoints {
            waypoints[hop.link].push((hop.order, absolute(point)));
        }
    }

    let mut rects: Vec<Rect> = shapes.iter().zip(origins).map(|(shape, origin)| shape.at(origin)).collect();
    let missing = (MIN_WIDTH.min(row_widths[0]) - rects[0].width).max(0);
    rects[0].x -= missing / 2;
    rects[0].width += missing;
    let routes =
        waypoints.into_iter().zip(links).map(|(points, link)| route(points, link, &rects[link.from])).collect();
    Drawing { rects, routes }
}

fn children(items: &[Item]) -> Vec<Vec<usize>> {
    let mut children = vec![Vec::new(); items.len()];
    for (index, item) in items.iter().enumerate().skip(1) {
        children[item.parent].push(index);
    }
    children
}

/// Joins the pieces that each frame contributed.
fn route(mut waypoints: Vec<(usize, Point)>, link: &Link, start: &Rect) -> Vec<Point> {
    if waypoints.is_empty() {
        // A link from an item to itself hangs below its corner.
        return [10, 26].map(|inset| Point { x: start.x + inset, y: start.bottom() }).into();
    }
    waypoints.shared_sort_by_key(|&(order, _)| order);
    let mut points: Vec<Point> = waypoints.into_iter().map(|(_, point)| point).collect();
    points.dedup();
    let is_corner = |at: usize| {
        at == 0 || at + 1 == points.len() || points[at - 1..=at + 1].iter().any(|point| point.x != points[at].x)
    };
    let mut route: Vec<Point> = (0..points.len()).filter(|&at| is_corner(at)).map(|at| points[at]).collect();
    if link.from > link.to {
        route.reverse();
    }
    route
}
