//! The worklist, and the report of each visit.

use super::{Lattice, ValueSet};
use crate::ir::{Block, Op, Value};
use rustc_hash::FxHashSet;
use std::collections::VecDeque;

/// Visits points, first come first served, until none is left. Only with an `observer` is anything recorded.
pub(crate) fn solve(analysis: &mut dyn Analysis, roots: &[Op], mut observer: Option<&mut dyn FnMut(Visit)>) {
    let mut solver = Solver::new(observer.is_some());
    analysis.start(roots, &mut solver);
    let mut visited = None;
    loop {
        if let Some(observer) = &mut observer {
            observer(solver.take_visit(visited));
        }
        let Some(point) = solver.worklist.pop_front() else { return };
        solver.waiting.remove(&point);
        analysis.visit(point, &mut solver);
        visited = Some(point);
    }
}

pub(crate) trait Analysis {
    /// Puts the first points in these ops on the worklist.
    fn start(&mut self, roots: &[Op], solver: &mut Solver);

    /// Brings the facts of one point up to date, and puts on the worklist whatever rests on those that change.
    fn visit(&mut self, point: Point, solver: &mut Solver);
}

/// A place in the program that has facts to work out.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Point {
    Op(Op),
    Block(Block),
}

/// What one visit of the solver did.
pub(crate) struct Visit {
    /// What it took from the front of the worklist. The start takes nothing.
    pub point: Option<Point>,
    pub findings: Vec<Finding>,
    /// What it added at the back.
    pub queued: Vec<Point>,
}

#[derive(Clone)]
pub(crate) enum Finding {
    /// The op cannot be judged before something is known of this operand.
    Awaits(Value),
    /// This constant leaves the op only one way to go.
    Decides(Value, Lattice),
    BlockRuns(Block),
    EdgeRuns {
        from: Block,
        to: Block,
    },
    /// A value that stood at `old` has met `incoming`, and stands at `new`. That may be no change.
    Meets {
        value: Value,
        old: Lattice,
        incoming: Lattice,
        new: Lattice,
    },
    /// Nothing can be said of where the value comes from, so it is now overdefined.
    GivesUp(Value),
    /// More is known of what the function returns.
    Returns(Op),
    /// These values have joined a set of the block that is visited.
    LiveIn(ValueSet),
    LiveOut(ValueSet),
}

pub(crate) struct Solver {
    worklist: VecDeque<Point>,
    waiting: FxHashSet<Point>,
    pub is_observed: bool,
    findings: Vec<Finding>,
    queued: Vec<Point>,
}

impl Solver {
    pub fn new(is_observed: bool) -> Solver {
        let (worklist, waiting, findings, queued) = Default::default();
        Solver { worklist, waiting, is_observed, findings, queued }
    }

    /// A point that is waiting already keeps its place.
    pub fn enqueue(&mut self, point: Point) {
        if self.waiting.insert(point) {
            self.worklist.push_back(point);
            self.queued.extend(self.is_observed.then_some(point));
        }
    }

    pub fn report(&mut self, finding: Finding) {
        self.findings.extend(self.is_observed.then_some(finding));
    }

    /// All that was reported and queued since the last time.
    pub fn take_visit(&mut self, point: Option<Point>) -> Visit {
        Visit { point, findings: std::mem::take(&mut self.findings), queued: std::mem::take(&mut self.queued) }
    }
}
