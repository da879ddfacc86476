//! Cutting the frames that are too tall into columns, as a newspaper does.

use super::{Drawing, Item, Link, Rect, Role, children};
use crate::sort::SharedSort;

/// What a frame's title, and the lines above and below its columns, take from the height.
const FRAME_HEIGHT: i32 = 84;
const SHORTEST_COLUMN: i32 = 240;

/// `rects` are those of a drawing with no columns, and `place` lays out the items with them.
pub fn in_columns(
    items: &[Item],
    links: &[Link],
    rects: &[Rect],
    height: i32,
    place: impl Fn(&[Item], &[Link]) -> Drawing,
) -> Drawing {
    let children = children(items);
    let mut wrapped: Vec<Item> = Vec::new();
    let mut places = vec![0; items.len()];
    // Each is an item, or a column with its items, and then its parent in `wrapped` and the height that it has.
    let mut pending = vec![(Part::Item(0), 0, height)];
    while let Some((part, parent, height)) = pending.pop() {
        let index = wrapped.len();
        let (parts, inner_height) = match part {
            Part::Column(members) => {
                wrapped.push(Item { parent, role: Role::Column, width: 0, height: 0 });
                (members.into_iter().map(Part::Item).collect(), height)
            }
            Part::Item(item) => {
                places[item] = index;
                wrapped.push(Item { parent, ..items[item] });
                let inner_height = if item == 0 { height } else { (height - FRAME_HEIGHT).max(SHORTEST_COLUMN) };
                let is_too_tall = item != 0 && rects[item].height > height;
                let columns = if is_too_tall { cut(&children[item], rects, inner_height) } else { Vec::new() };
                let parts: Vec<Part> = match columns.len() {
                    0 | 1 => children[item].iter().copied().map(Part::Item).collect(),
                    _ => columns.into_iter().map(Part::Column).collect(),
                };
                (parts, inner_height)
            }
        };
        pending.extend(parts.into_iter().rev().map(|part| (part, index, inner_height)));
    }
    let moved = |link: &Link| Link { from: places[link.from], to: places[link.to], ..*link };
    let Drawing { rects, routes } = place(&wrapped, &links.iter().map(moved).collect::<Vec<_>>());
    Drawing { rects: places.iter().map(|&place| rects[place]).collect(), routes }
}

enum Part {
    Item(usize),
    Column(Vec<usize>),
}

/// Fills columns with whole rows.
fn cut(children: &[usize], rects: &[Rect], height: i32) -> Vec<Vec<usize>> {
    let mut downward = children.to_vec();
    downward.shared_sort_by_key(|&child| rects[child].y);
    let mut rows: Vec<(i32, i32, Vec<usize>)> = Vec::new();
    for child in downward {
        match rows.last_mut() {
            Some((_, bottom, row)) if rects[child].y < *bottom => {
                *bottom = rects[child].bottom().max(*bottom);
                row.push(child);
            }
            _ => rows.push((rects[child].y, rects[child].bottom(), vec![child])),
        }
    }
    let mut columns: Vec<Vec<usize>> = Vec::new();
    let mut column_top = 0;
    for (top, bottom, row) in rows {
        match columns.last_mut() {
            Some(column) if bottom - column_top <= height => column.extend(row),
            _ => {
                column_top = top;
                columns.push(row);
            }
        }
    }
    columns.iter_mut().for_each(|column| column.shared_sort());
    columns
}
