//! Layering: a frame's children fill rows the way words fill lines.
//!
//! A child starts a new row if it depends on one in the current row, or does not fit.
//! Sources wait for their first user.

use super::frame::Shape;
use super::hops::Hop;
use super::{Item, Role};
use rustc_hash::{FxHashMap, FxHashSet};

const SPACING: i32 = 14;

pub type Row = Vec<usize>;

pub fn fill(children: &[usize], hops: &[Hop], items: &[Item], shapes: &[Shape], row_width: i32) -> Vec<Row> {
    let mut inputs: FxHashMap<usize, Vec<usize>> = FxHashMap::default();
    for hop in hops {
        if let Some(lower) = hop.lower.child() {
            inputs.entry(lower).or_default().extend(hop.upper.child());
        }
    }
    let sinks = |child: &usize| items[*child].role == Role::Source && !inputs.contains_key(child);
    let mut waiting: FxHashSet<usize> = inputs.values().flatten().copied().filter(sinks).collect();
    let staying: Vec<usize> = children.iter().copied().filter(|child| !waiting.contains(child)).collect();

    let mut filler = Filler { items, shapes, row_width, rows: Vec::new(), row: Row::new(), sources: Row::new() };
    for child in staying {
        let inputs = inputs.get(&child).map_or(&[][..], Vec::as_slice);
        if inputs.iter().any(|input| filler.row.contains(input)) || !filler.fits(&filler.row, &[child]) {
            filler.end_row();
        }
        filler.row.push(child);
        filler.sources.extend(inputs.iter().filter(|input| waiting.remove(input)));
    }
    filler.end_row();
    filler.rows
}

struct Filler<'a> {
    items: &'a [Item],
    shapes: &'a [Shape],
    row_width: i32,
    rows: Vec<Row>,
    row: Row,
    /// Those first used by `row`.
    sources: Row,
}

impl Filler<'_> {
    fn fits(&self, row: &[usize], more: &[usize]) -> bool {
        let both = || row.iter().chain(more);
        let all = |is_one: fn(Role) -> bool| both().all(|&child| is_one(self.items[child].role));
        // A card beside a loop would seem to run along with it.
        let are_alike = all(|role| matches!(role, Role::Plain | Role::Source)) || all(|role| role == Role::Frame);
        row.is_empty() || (are_alike && width(both(), self.shapes) <= self.row_width)
    }

    fn end_row(&mut self) {
        let sources = std::mem::take(&mut self.sources);
        let join_row_above = self.rows.last().is_some_and(|above| self.fits(above, &sources));
        for (index, source) in sources.into_iter().enumerate() {
            let joins = (join_row_above || index > 0) && self.rows.last().is_some_and(|row| self.fits(row, &[source]));
            match self.rows.last_mut() {
                Some(row) if joins => row.push(source),
                _ => self.rows.push(vec![source]),
            }
        }
        if !self.row.is_empty() {
            self.rows.push(std::mem::take(&mut self.row));
        }
    }
}

fn width<'a>(row: impl IntoIterator<Item = &'a usize>, shapes: &[Shape]) -> i32 {
    row.into_iter().map(|&child| shapes[child].width() + SPACING).sum::<i32>() - SPACING
}

/// The x of each child's axis. Rows are centred, so that chains are straight and stay put when their neighbours change.
pub fn spread(rows: &[Row], hops: &[Hop], items: &[Item], shapes: &[Shape]) -> FxHashMap<usize, i32> {
    let mut axes = FxHashMap::default();
    for row in rows {
        let mut left = -width(row, shapes) / 2;
        for &child in row {
            axes.insert(child, if row.len() == 1 { 0 } else { left - shapes[child].left });
            left += shapes[child].width() + SPACING;
        }
    }

    let mut users: FxHashMap<usize, Vec<usize>> = FxHashMap::default();
    for (upper, lower) in hops.iter().filter_map(|hop| hop.upper.child().zip(hop.lower.child())) {
        users.entry(upper).or_default().push(lower);
    }
    for (row, below) in rows.iter().zip(rows.iter().skip(1)) {
        if row.iter().all(|&child| items[child].role == Role::Source) {
            let wish = |child: &usize| {
                let near = users.get(child).into_iter().flatten().filter(|user| below.contains(user));
                let (sum, count) = near.fold((0, 0), |(sum, count), user| (sum + axes[user], count + 1));
                if count == 0 { axes[child] } else { sum / count }
            };
            let placed = closest_fit(row, &row.iter().map(wish).collect::<Vec<_>>(), shapes);
            axes.extend(row.iter().copied().zip(placed));
        }
    }
    axes
}

/// The axes nearest to the wished ones that keep the row's order and spacing: neighbours that would collide are
/// pooled, and move as one to the mean of their wishes.
fn closest_fit(row: &[usize], wishes: &[i32], shapes: &[Shape]) -> Vec<i32> {
    let packed = |at: usize| width(&row[..at], shapes) + SPACING - shapes[row[at]].left;
    let mut pools: Vec<(i32, i32)> = Vec::new();
    for (at, wish) in wishes.iter().enumerate() {
        let mut shift = wish - packed(at);
        let mut count = 1;
        while let Some((other_shift, other_count)) = pools.pop_if(|(other, others)| *other / *others > shift / count) {
            shift += other_shift;
            count += other_count;
        }
        pools.push((shift, count));
    }
    let shifts = pools.into_iter().flat_map(|(shift, count)| (0..count).map(move |_| shift / count));
    shifts.enumerate().map(|(at, shift)| packed(at) + shift).collect()
}
