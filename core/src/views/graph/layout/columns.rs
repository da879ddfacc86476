//! Laying out a frame whose children are columns.
//!
//! A link to a later column leaves its own at the bottom, climbs the alley before the other, and enters that from above.

use super::frame::{PADDING, Plan, Shape};
use super::hops::{End, Hop, Net};
use super::{Item, Point};
use crate::sort::SharedSort;
use rustc_hash::FxHashMap;

const PITCH: i32 = 6;
/// Room for a line to turn round in.
const TURN: i32 = 12;
/// More lines than this squeeze together.
const MOST_LEVELS: i32 = 6;
const RAMP: i32 = 20;

pub fn arrange(frame: &Item, columns: &[usize], hops: &[Hop], shapes: &[Shape]) -> (Shape, Plan) {
    let place = |end: End| end.child().and_then(|child| columns.binary_search(&child).ok());
    let gate = |column: usize, net: Net| shapes[columns[column]].gates[&net];

    // The nets that climb before each column. The one that enters farthest to the left is innermost, so none cross.
    let mut climbers = vec![Vec::new(); columns.len()];
    for hop in hops.iter().filter(|hop| hop.upper != End::Outside) {
        if let Some(column) = place(hop.lower) {
            climbers[column].push((gate(column, hop.net), hop.net));
        }
    }
    let mut axes = Vec::new();
    let mut right = PADDING / 2;
    for (nets, &column) in climbers.iter_mut().zip(columns) {
        nets.shared_sort();
        nets.dedup();
        right += nets.len() as i32 * PITCH;
        axes.push(right - shapes[column].left);
        right += shapes[column].width();
    }
    let rise = |rank: usize, count: usize| rank as i32 * PITCH * (count as i32).min(MOST_LEVELS) / count as i32;
    let most = climbers.iter().map(Vec::len).max().unwrap_or(0) as i32;
    let channel = TURN + PITCH * most.min(MOST_LEVELS);
    let has_entries = hops.iter().any(|hop| hop.upper == End::Outside);
    let top = frame.height + channel + if has_entries { RAMP } else { 0 };
    let bottom_of =
        |range: std::ops::Range<usize>| top + columns[range].iter().map(|&it| shapes[it].height).max().unwrap_or(0);

    let mut waypoints = Vec::new();
    let mut gates = FxHashMap::default();
    for hop in hops {
        let x = |column: usize| axes[column] + gate(column, hop.net);
        let mut pass = |x: i32, y: i32| waypoints.push((*hop, Point { x, y }));
        match (place(hop.upper), place(hop.lower)) {
            (Some(from), Some(to)) => {
                let nets = &climbers[to];
                let rank = nets.iter().position(|&(_, net)| net == hop.net).unwrap_or(0);
                let alley = axes[to] + shapes[columns[to]].left - rank as i32 * PITCH - PITCH / 2;
                let low = bottom_of(from..to) + rise(nets.len() - 1 - rank, nets.len());
                let high = top - rise(rank, nets.len());
                for (x, y) in [(x(from), low), (alley, low), (alley, high), (x(to), high)] {
                    pass(x, y);
                }
            }
            (Some(from), None) => _ = gates.insert(hop.net, x(from)),
            (None, Some(to)) => {
                // The title is on the left, so whatever comes in from above keeps right of it.
                let beside_title = frame.width + PITCH * (gates.len() as i32 + 1);
                let entry = *gates.entry(hop.net).or_insert(x(to).max(beside_title));
                right = right.max(entry);
                pass(entry, frame.height);
                pass(x(to), frame.height + RAMP);
            }
            (None, None) => {}
        }
    }

    // So far x has counted from the left border, but a shape's counts from its middle.
    let width = (right + PADDING / 2).max(frame.width);
    let left = -width / 2;
    waypoints.iter_mut().for_each(|(_, point)| point.x += left);
    gates.values_mut().for_each(|x| *x += left);
    let origins = columns.iter().zip(axes).map(|(&column, x)| (column, Point { x: x + left, y: top })).collect();
    (
        Shape { left, right: left + width, height: bottom_of(0..columns.len()) + channel, gates },
        Plan { origins, waypoints },
    )
}
