//! Crossing reduction. A net that skips rows runs straight down a lane beside them.
//!
//! The items' order is fixed, so what is left to choose is each lane's side and its distance. Short lanes choose first
//! and lie innermost; each takes the side where it crosses the fewest lines drawn so far.

use super::hops::Net;
use crate::sort::SharedSort;
use std::ops::RangeInclusive;

const PITCH: i32 = 7;
const CLEARANCE: i32 = 10;
/// Stands for a lane's x while only its side is known.
const FAR: i32 = 1 << 24;

/// A hop in terms of rows. An end without an x is on the frame's border.
#[derive(Clone, Copy)]
pub struct Span {
    pub net: Net,
    pub top_row: usize,
    pub top_x: Option<i32>,
    pub bottom_row: usize,
    pub bottom_x: Option<i32>,
    /// Whether it goes on inside the item at its bottom.
    pub goes_on: bool,
}

impl Span {
    /// The rows that it has to get past, if any.
    pub fn passed_rows(&self) -> Option<RangeInclusive<usize>> {
        let first = self.top_row + usize::from(self.top_x.is_some());
        let last = self.bottom_row - usize::from(self.bottom_x.is_some());
        (first <= last).then_some(first..=last)
    }

    /// Its strokes onto and off a lane, or its one stroke if it needs no lane.
    pub fn ramps(&self, lane: Option<i32>) -> [Option<Stroke>; 2] {
        let stroke = |gap, top: Option<i32>, bottom: Option<i32>| Some(Stroke { gap, top: top?, bottom: bottom? });
        [stroke(self.top_row, self.top_x, lane.or(self.bottom_x)), stroke(self.bottom_row - 1, lane, self.bottom_x)]
    }
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Side {
    Right = 1,
    Left = -1,
}

pub struct Lane {
    pub net: Net,
    pub rows: RangeInclusive<usize>,
    pub side: Side,
    /// Where it goes on inside a frame, at its end. If the lane can lie there, it enters without a bend.
    target: Option<i32>,
    pub x: i32,
}

/// A piece of line in the gap below a row, by its x at the gap's top and bottom.
#[derive(Clone, Copy)]
pub struct Stroke {
    pub gap: usize,
    pub top: i32,
    pub bottom: i32,
}

impl Stroke {
    fn crosses(&self, other: &Stroke) -> bool {
        (self.top - other.top).signum() * (self.bottom - other.bottom).signum() < 0
    }
}

/// The lanes, innermost first, with no x yet.
pub fn choose_sides(spans: &[Span], row_count: usize, is_column: bool) -> Vec<Lane> {
    let mut drawn = vec![Vec::new(); row_count];
    let mut long = Vec::new();
    for span in spans {
        match (span.passed_rows(), span.top_x, span.bottom_x) {
            (None, Some(top), Some(bottom)) => drawn[span.top_row].push(Stroke { gap: span.top_row, top, bottom }),
            _ => long.push(*span),
        }
    }
    let longest = |spans: &[Span]| spans.iter().filter_map(Span::passed_rows).max_by_key(|rows| *rows.end());
    long.shared_sort_by_key(|span| span.net);
    let mut nets: Vec<_> =
        long.chunk_by(|a, b| a.net == b.net).filter_map(|spans| Some((longest(spans)?, spans))).collect();
    nets.shared_sort_by_key(|(rows, _)| rows.end() - rows.start());

    let mut lanes = Vec::new();
    for (rank, (rows, spans)) in (FAR..).zip(nets) {
        let cost = |side: Side| {
            let ramps = ramps(spans, side as i32 * rank);
            let crossed = |ramp: &Stroke| drawn[ramp.gap].iter().filter(|other| ramp.crosses(other)).count();
            let pull: i32 = spans.iter().flat_map(|span| [span.top_x, span.bottom_x]).flatten().sum();
            (ramps.iter().map(crossed).sum::<usize>(), -pull * side as i32)
        };
        // A frame's title is on the left, so whatever comes in from above keeps right.
        let comes_in = spans[0].top_x.is_none() && !is_column;
        let side = if comes_in || cost(Side::Right) <= cost(Side::Left) { Side::Right } else { Side::Left };

        let x = side as i32 * rank;
        let straight = (*rows.start()..*rows.end()).map(|gap| Stroke { gap, top: x, bottom: x });
        for stroke in ramps(spans, x).into_iter().chain(straight) {
            drawn[stroke.gap].push(stroke);
        }
        let target =
            spans.iter().max_by_key(|span| span.bottom_row).and_then(|span| span.bottom_x.filter(|_| span.goes_on));
        lanes.push(Lane { net: spans[0].net, rows, side, target, x: 0 });
    }
    lanes
}

/// The strokes onto and off a lane at `x`.
fn ramps(spans: &[Span], x: i32) -> Vec<Stroke> {
    let [on, _] = spans[0].ramps(Some(x));
    on.into_iter().chain(spans.iter().filter_map(|span| span.ramps(Some(x))[1])).collect()
}

/// Puts each lane of one side on the nearest free track. `reach` is how far each row extends to that side; the result
/// is how far rows and lanes do together.
pub fn place(lanes: &mut [Lane], side: Side, reach: &[i32], is_column: bool) -> i32 {
    let mut taken: Vec<(RangeInclusive<usize>, i32)> = Vec::new();
    for lane in lanes.iter_mut().filter(|lane| lane.side == side) {
        // What comes in from above clears every row, since it comes from a lane beside the whole frame.
        let clears_all = *lane.rows.start() == 0 && lane.target.is_none() && !is_column;
        let rows = if clears_all { reach } else { &reach[lane.rows.clone()] };
        let beside = rows.iter().copied().max().unwrap_or(0);
        // Lanes in neighbouring rows count too: on one track they would look like one line.
        let meets =
            |rows: &RangeInclusive<usize>| *rows.start() <= lane.rows.end() + 1 && *lane.rows.start() <= rows.end() + 1;
        let mut busy: Vec<i32> = taken.iter().filter(|(rows, _)| meets(rows)).map(|&(_, track)| track).collect();
        busy.shared_sort();
        let nearest = (beside + CLEARANCE + PITCH - 1) / PITCH;
        let nearest = nearest.max(lane.target.unwrap_or(0) * side as i32 / PITCH);
        let track = busy.into_iter().fold(nearest, |track, busy| track + i32::from(busy == track));
        lane.x = side as i32 * track * PITCH;
        taken.push((lane.rows.clone(), track));
    }
    taken.iter().map(|(_, track)| track * PITCH).chain(reach.iter().copied()).max().unwrap_or(0)
}
