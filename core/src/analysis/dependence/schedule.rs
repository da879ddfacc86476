//! A new order of iterations, and the dependences that it would break.

use super::Dependence;
use super::overlap::Overlap;
use super::solver::Row;
use crate::analysis::index::Index;
use crate::ir::{Ir, Op};

/// Each iteration gets a time, a list of numbers that is computed from its induction variables. Times compare as words
/// do in a dictionary. Accesses with equal times keep their order.
#[derive(Clone)]
pub(crate) struct Schedule {
    /// For the source and for the sink: the nest, and the time of its iterations. The two differ only when nests are fused.
    pub sides: [(Op, Vec<Index>); 2],
    pub lanes: Option<Lanes>,
}

/// Iterations with equal times run side by side, one op at a time, each in a lane of a vector.
#[derive(Clone, Copy)]
pub(crate) struct Lanes {
    /// How many loops of the nest lie outside the one whose iterations these are.
    pub depth: usize,
    /// With no loop inside, the order of the text is the order of the ops. Else no lane may depend on another.
    pub is_innermost: bool,
}

/// One iteration of a real run.
pub(crate) struct Timed<'a> {
    pub time: &'a [i64],
    /// The loops that it is in, outermost first, with their induction variables.
    pub ivs: &'a [(Op, i64)],
}

impl Schedule {
    pub fn of_nest(nest: Op, time: Vec<Index>) -> Schedule {
        Schedule { sides: [(nest, time.clone()), (nest, time)], lanes: None }
    }

    pub fn in_lanes(self, depth: usize, is_innermost: bool) -> Schedule {
        Schedule { lanes: Some(Lanes { depth, is_innermost }), ..self }
    }

    pub fn fuses(&self) -> bool {
        self.sides[0].0 != self.sides[1].0
    }

    /// The part of a dependence that this order would break, if there is one. A proven one is preferred.
    pub fn first_broken(&self, ir: &Ir, dependences: &[Dependence]) -> Option<Dependence> {
        let with_assumed = |wanted| dependences.iter().filter(move |dependence| dependence.is_assumed() == wanted);
        with_assumed(false).chain(with_assumed(true)).find_map(|dependence| self.broken_part(ir, dependence))
    }

    pub fn broken_part(&self, ir: &Ir, dependence: &Dependence) -> Option<Dependence> {
        let mut seen = self.in_common_loops(ir, dependence);
        let delays = self.delays(ir, &mut seen.overlap);
        let overtaken = (0..delays.len()).find_map(|at| seen.overlap.narrowed(&delays[..at], Some((&delays[at], -1))));
        let side_by_side = || {
            let gap = seen.gaps.get(self.racing_loop(dependence.is_forward)?)?;
            seen.overlap.narrowed(&delays, Some((gap, 1)))
        };
        Some(Dependence { overlap: overtaken.or_else(side_by_side)?, ..seen })
    }

    /// The same question for two iterations of a run. `is_forward` tells whether the source comes first in the text.
    pub fn breaks(&self, source: Timed, sink: Timed, is_forward: bool) -> bool {
        let is_other_lane = |depth| source.ivs.get(depth) != sink.ivs.get(depth);
        sink.time < source.time || sink.time == source.time && self.racing_loop(is_forward).is_some_and(is_other_lane)
    }

    /// Two nests have no loop in common, and so no distance, until they are fused.
    pub fn in_common_loops(&self, ir: &Ir, dependence: &Dependence) -> Dependence {
        let mut seen = dependence.clone();
        if self.fuses() {
            seen.gaps = self.delays(ir, &mut seen.overlap);
        }
        seen
    }

    /// The sink's time minus the source's.
    fn delays(&self, ir: &Ir, overlap: &mut Overlap) -> Vec<Option<Row>> {
        self.sides[0].1.iter().zip(&self.sides[1].1).map(|(source, sink)| overlap.gap(ir, source, sink)).collect()
    }

    /// The depth of the loop whose lanes must not depend on each other in this way.
    fn racing_loop(&self, is_forward: bool) -> Option<usize> {
        self.lanes.filter(|lanes| !(lanes.is_innermost && is_forward)).map(|lanes| lanes.depth)
    }
}
