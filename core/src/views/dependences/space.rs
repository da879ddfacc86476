//! Lays the iterations of a [`Plane`] out in a grid.

use super::plane::{Axis, Plane};
use super::recorder::{Iteration, Recording};
use super::{IterationSpace, Naming};
use crate::analysis::dependence::Schedule;
use crate::dialects::affine;
use crate::ir::{Ir, List};
use crate::sort::SharedSort;
use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

/// Rows, then columns.
const MOST_SHOWN: [usize; 2] = [8, 12];

/// A row and a column of the grid.
type Cell = [usize; 2];

/// With `is_proposal`, the schedule is one that a pass has in mind. Else it is empty, and iterations keep their order.
pub(super) fn lay_out(
    ir: &Ir,
    naming: &Naming,
    schedule: &Schedule,
    recording: &Recording,
    is_proposal: bool,
) -> IterationSpace {
    let Some(plane) = Plane::choose(ir, schedule, recording) else { return IterationSpace::default() };
    let mut busy: Vec<_> = recording.iterations.iter().filter(|iteration| iteration.time.is_some()).collect();
    let ticks = [0, 1].map(|axis| {
        let tick = |&iteration: &&Iteration| Some(plane.locate(iteration)?[axis].clone());
        let wanted: Vec<_> = plane.witness.iter().filter_map(tick).collect();
        Window::around(&wanted, busy.iter().filter_map(tick).collect(), MOST_SHOWN[axis])
    });
    let cell = |iteration: &Iteration| {
        let [row, column] = plane.locate(iteration)?;
        Some([ticks[0].shown.binary_search(&row).ok()?, ticks[1].shown.binary_search(&column).ok()?])
    };

    busy.shared_sort_by(|a, b| a.time.cmp(&b.time));
    let mut dots = IndexMap::<Cell, &Iteration, FxBuildHasher>::default();
    for iteration in busy {
        if let Some(cell) = cell(iteration) {
            dots.entry(cell).or_insert(iteration);
        }
    }
    let mut space = IterationSpace::default();
    let in_order: Vec<_> = dots.iter().collect();
    for (number, group) in in_order.chunk_by(|a, b| is_proposal && a.1.time == b.1.time).enumerate() {
        let cells: Vec<_> = group.iter().map(|(cell, _)| **cell).collect();
        for &[row, column] in &cells {
            space.dots.push([row, column, 1 + if schedule.lanes.is_some() { number } else { space.dots.len() }]);
        }
        space.groups.extend(box_around(&cells, dots.keys()));
    }

    let dot = |iteration: usize| dots.get_index_of(&cell(&recording.iterations[iteration])?);
    space.arrows =
        plane.arrows.iter().filter_map(|arrow| Some((dot(arrow.from)?, dot(arrow.to)?, arrow.is_broken))).collect();
    space.arrows.retain(|(from, to, _)| from != to);
    // Of two arrows between the same dots, the broken one stays.
    space.arrows.shared_sort_by_key(|&(from, to, is_broken)| (from, to, !is_broken));
    space.arrows.dedup_by_key(|&mut (from, to, _)| (from, to));

    let name = |axis| match axis {
        Axis::Loop(op) => Some(naming.value(affine::induction_variable(ir, op))),
        Axis::Shared(depth) => Some(naming.value(schedule.sides[0].1[depth].only_value()?)),
        Axis::Side => None,
    };
    space.rows = labels(&plane.rows, &ticks[0].shown, name);
    space.columns = labels(&[plane.column], &ticks[1].shown, name);

    let order = if is_proposal { "would run after the change" } else { "run" };
    space.caption = format!("Each dot is an iteration, numbered in the order in which they {order}.");
    let held = plane.held.iter().filter_map(|&(axis, value)| Some(format!("`{}` = {value}", name(axis)?)));
    let held = held.collect::<Vec<_>>().join(", ");
    if !held.is_empty() {
        space.caption += &format!(" These are the iterations with {held}; arrows to others are not drawn.");
    }
    if ticks.iter().any(|window| window.is_cut) {
        space.caption += " This is a part of the space.";
    }
    space
}

/// The ticks of one axis.
struct Window {
    shown: Vec<List<i64>>,
    is_cut: bool,
}

impl Window {
    /// Where the wanted ticks lie too far apart for one stretch, each gets its own.
    fn around(wanted: &[List<i64>], mut all: Vec<List<i64>>, most: usize) -> Window {
        all.shared_sort();
        all.dedup();
        let places = || wanted.iter().filter_map(|tick| all.binary_search(tick).ok());
        let first = places().min().unwrap_or(0);
        let last = places().max().unwrap_or(0);
        let shown = if last < most {
            all.iter().take(most).cloned().collect()
        } else if last - first + 1 < most {
            all[(first - 1).min(all.len() - most)..][..most].to_vec()
        } else {
            [&all[first..][..most / 2], &all[last + 1 - most / 2..=last]].concat()
        };
        Window { shown, is_cut: all.len() > most }
    }
}

/// `None` for a single cell, and if the box would take in a dot of another group.
fn box_around<'a>(cells: &[Cell], dots: impl Iterator<Item = &'a Cell>) -> Option<[usize; 4]> {
    let along = |axis: usize| cells.iter().map(move |cell| cell[axis]);
    let rows = along(0).min()?..=along(0).max()?;
    let columns = along(1).min()?..=along(1).max()?;
    let inside = dots.filter(|[row, column]| rows.contains(row) && columns.contains(column)).count();
    (inside > 1 && inside == cells.len()).then_some([*rows.start(), *columns.start(), *rows.end(), *columns.end()])
}

/// The name of the axis, and then each tick.
fn labels(axes: &[Axis], ticks: &[List<i64>], name: impl Fn(Axis) -> Option<String>) -> Vec<String> {
    let part = |(&axis, &value): (&Axis, &i64)| match axis {
        Axis::Side => (if value == 0 { "first nest" } else { "second nest" }).into(),
        Axis::Loop(_) | Axis::Shared(_) => value.to_string(),
    };
    let title = axes.iter().filter_map(|&axis| name(axis)).collect::<Vec<_>>().join(", ");
    let ticks = ticks.iter().map(|tick| axes.iter().zip(tick).map(part).collect::<Vec<_>>().join(", "));
    [title].into_iter().chain(ticks).collect()
}
