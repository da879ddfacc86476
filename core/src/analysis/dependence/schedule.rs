//! A new order of turns, and the dependences that it would break.

use super::Dependence;
use crate::analysis::index::Index;
use crate::ir::{Ir, Op};

/// Each turn gets a time, a list of numbers that is computed from its counters. Times compare as words do in a
/// dictionary. Accesses with equal times keep their order.
#[derive(Clone)]
pub(crate) struct Schedule {
    /// For the source and for the sink: the nest, and the time of its turns. The two differ only when nests are fused.
    pub sides: [(Op, Vec<Index>); 2],
    pub lanes: Option<Lanes>,
}

/// Turns with equal times run side by side, one op at a time, each in a lane of a vector.
#[derive(Clone, Copy)]
pub(crate) struct Lanes {
    /// How many loops of the nest lie outside the one whose turns these are.
    pub depth: usize,
    /// With no loop inside, the order of the text is the order of the ops. Else no lane may depend on another.
    pub is_innermost: bool,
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
        let mut overlap = dependence.overlap.clone();
        let times = self.sides[0].1.iter().zip(&self.sides[1].1);
        let delays: Vec<_> = times.map(|(source, sink)| overlap.gap(ir, source, sink)).collect();
        let overtaken = (0..delays.len()).find_map(|at| overlap.narrowed(&delays[..at], Some((&delays[at], -1))));
        let side_by_side = || {
            let lanes = self.lanes.filter(|lanes| !(lanes.is_innermost && dependence.is_forward))?;
            overlap.narrowed(&delays, Some((dependence.gaps.get(lanes.depth)?, 1)))
        };
        let overlap = overtaken.or_else(side_by_side)?;
        // Two nests have no loop in common until they are fused.
        let gaps = if self.fuses() { delays } else { dependence.gaps.clone() };
        Some(Dependence { overlap, gaps, ..dependence.clone() })
    }
}
