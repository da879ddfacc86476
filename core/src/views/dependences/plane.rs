//! Chooses the part of an iteration space to draw.
//!
//! A deep nest is cut, never projected: the loops that are not drawn are held at one value. So a dot is one iteration,
//! and an arrow that runs forward in the picture does so in the program. The cut goes through a witness, which after
//! a refusal is an arrow between the two accesses that it names.

use super::recorder::{Arrow, Iteration, Recording};
use crate::analysis::dependence::Schedule;
use crate::dialects::affine;
use crate::ir::{Ir, List, Op};
use rustc_hash::FxHashMap;
use std::cmp::Reverse;

pub(super) struct Plane<'a> {
    /// There are several if the witness crosses more than two loops, and none for a single loop.
    pub rows: List<Axis>,
    pub column: Axis,
    pub held: List<(Axis, i64)>,
    /// The two iterations that the picture must show.
    pub witness: [&'a Iteration; 2],
    /// The arrows of the whole space.
    pub arrows: Vec<Arrow>,
}

/// What places an iteration along one direction.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Axis {
    Loop(Op),
    /// For nests that might fuse: which of them it is, and one of the loops that they would share.
    Side,
    Shared(usize),
}

impl Axis {
    fn of(self, iteration: &Iteration) -> Option<i64> {
        match self {
            Axis::Loop(op) => iteration.ivs.iter().find(|&&(own, _)| own == op).map(|&(_, value)| value),
            Axis::Side => Some(iteration.side as i64),
            Axis::Shared(depth) => iteration.time.as_ref()?.get(depth).copied(),
        }
    }

    fn separates(self, [source, sink]: [&Iteration; 2]) -> bool {
        self.of(source).zip(self.of(sink)).is_some_and(|(source, sink)| source != sink)
    }
}

impl<'a> Plane<'a> {
    /// `None` if no iteration made an access.
    pub fn choose(ir: &Ir, schedule: &Schedule, recording: &'a Recording) -> Option<Plane<'a>> {
        let iterations = &recording.iterations;
        let tilings = tilings(ir, schedule.sides[0].0, iterations);
        let ends = |arrow: &Arrow| [&iterations[arrow.from], &iterations[arrow.to]];
        let is_shown = |arrow: &Arrow| !schedule.fuses() || iterations[arrow.from].side != iterations[arrow.to].side;
        let arrows: Vec<_> = recording.arrows.iter().copied().filter(is_shown).collect();

        // The best witness is broken, lies deep in the nest, fits two axes, and is carried by an outer loop.
        let merit = |arrow: &&Arrow| {
            let axes = common_axes(schedule, &tilings, ends(arrow));
            let crossed: List<_> = (0..axes.len()).filter(|&depth| axes[depth].separates(ends(arrow))).collect();
            let carrier = crossed.first().copied();
            (arrow.is_broken, carrier.is_some(), axes.len(), Reverse(crossed.len().max(2)), Reverse(carrier))
        };
        let candidates = if recording.named_arrows.is_empty() { &arrows } else { &recording.named_arrows };
        let deepest = iterations
            .iter()
            .filter(|iteration| iteration.time.is_some())
            .rev()
            .max_by_key(|iteration| iteration.ivs.len())?;
        let witness = candidates.iter().rev().max_by_key(merit).map_or([deepest; 2], ends);

        let axes = common_axes(schedule, &tilings, witness);
        let mut drawn: List<_> = axes.iter().copied().filter(|axis| axis.separates(witness)).collect();
        let crossed_by_others = axes.iter().filter(|axis| arrows.iter().any(|arrow| axis.separates(ends(arrow))));
        let spare = if schedule.fuses() { axes.clone() } else { axes.iter().rev().copied().collect() };
        for &axis in crossed_by_others.chain(&spare) {
            if drawn.len() < 2 && !drawn.contains(&axis) {
                drawn.push(axis);
            }
        }
        let mut rows: List<_> = axes.iter().copied().filter(|axis| drawn.contains(axis)).collect();
        let column = rows.pop()?;
        let held = axes.iter().filter(|axis| !drawn.contains(axis));
        let held = held.filter_map(|&axis| Some((axis, axis.of(witness[0])?))).collect();
        Some(Plane { rows, column, held, witness, arrows })
    }

    /// The row and the column of an iteration, if it is in the plane. That of an inner loop has those of its outer one.
    pub fn locate(&self, iteration: &Iteration) -> Option<[List<i64>; 2]> {
        if self.held.iter().any(|&(axis, value)| axis.of(iteration) != Some(value)) {
            return None;
        }
        let row = self.rows.iter().map(|axis| axis.of(iteration)).collect::<Option<_>>()?;
        Some([row, List::from_slice(&[self.column.of(iteration)?])])
    }
}

/// Those along which both iterations have a place, outermost first. A loop over tiles adds nothing to the one in a tile.
fn common_axes(schedule: &Schedule, tilings: &[[Op; 2]], [source, sink]: [&Iteration; 2]) -> List<Axis> {
    if schedule.fuses() {
        return [Axis::Side].into_iter().chain((0..schedule.sides[0].1.len()).map(Axis::Shared)).collect();
    }
    let common = source.ivs.iter().zip(&sink.ivs).take_while(|(source, sink)| source.0 == sink.0);
    let loops: List<_> = common.map(|(&(op, _), _)| op).collect();
    let is_over_tiles = |op: Op| tilings.iter().any(|[outer, inner]| *outer == op && loops.contains(inner));
    loops.iter().copied().filter(|&op| !is_over_tiles(op)).map(Axis::Loop).collect()
}

/// Each loop over tiles with the loop in a tile: that starts at the other's induction variable, and has no value in two
/// tiles.
fn tilings(ir: &Ir, nest: Op, iterations: &[Iteration]) -> Vec<[Op; 2]> {
    let with_outer = |inner: Op| {
        let &[start] = ir.segment(inner, 0) else { return None };
        let outer =
            ir.owner(start).filter(|&op| ir.is(op, &affine::FOR) && affine::induction_variable(ir, op) == start)?;
        Some([outer, inner])
    };
    let are_disjoint = |&[outer, inner]: &[Op; 2]| {
        let mut tiles = FxHashMap::default();
        let mut places = iterations.iter().filter_map(|it| Axis::Loop(inner).of(it).zip(Axis::Loop(outer).of(it)));
        places.all(|(point, tile)| *tiles.entry(point).or_insert(tile) == tile)
    };
    let loops = ir.walk(nest).into_iter().filter(|&op| ir.is(op, &affine::FOR));
    loops.filter_map(with_outer).filter(are_disjoint).collect()
}
