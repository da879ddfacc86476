//! Provenance through a whole compilation: which op stems from which, and when.

use crate::ir::{List, Op};
use crate::rewrite::{LinkKind, Step};
use rustc_hash::FxHashMap;

/// A stage and one of its steps. Moments are ordered by time.
pub(crate) type Moment = (usize, usize);

#[derive(Clone, Copy)]
pub(crate) struct Edge {
    /// The op at the far end.
    pub op: Op,
    pub kind: LinkKind,
    pub moment: Moment,
}

#[derive(Clone, Default)]
pub(crate) struct Life {
    pub sources: List<Edge>,
    pub successors: List<Edge>,
    /// The steps that were about this op.
    pub steps: List<Moment>,
    pub death: Option<Moment>,
}

impl Life {
    /// What it was made for or copied from. An op of the input has no origin.
    pub fn origin(&self) -> Option<Edge> {
        self.sources.iter().copied().find(|edge| edge.kind == LinkKind::Origin)
    }
}

#[derive(Default)]
pub(crate) struct Lineage {
    lives: FxHashMap<Op, Life>,
    uneventful: Life,
}

impl Lineage {
    pub fn record(&mut self, moment: Moment, step: &Step) {
        self.lives.entry(step.op).or_default().steps.push(moment);
        for link in &step.links {
            self.lives.entry(link.to).or_default().sources.push(Edge { op: link.from, kind: link.kind, moment });
            self.lives.entry(link.from).or_default().successors.push(Edge { op: link.to, kind: link.kind, moment });
        }
        step.erased.iter().for_each(|&op| self.lives.entry(op).or_default().death = Some(moment));
    }

    /// For two dumps, between which no step is known.
    pub fn record_heir(&mut self, moment: Moment, old: Op, new: Op) {
        self.lives.entry(new).or_default().sources.push(Edge { op: old, kind: LinkKind::Origin, moment });
        let life = self.lives.entry(old).or_default();
        life.successors.push(Edge { op: new, kind: LinkKind::Origin, moment });
        life.death = Some(moment);
    }

    /// A copy in which nothing happens to an op after this moment. Where later ops come from is still known.
    pub fn until(&self, end: Moment) -> Lineage {
        let mut lives = self.lives.clone();
        for life in lives.values_mut() {
            life.successors.retain(|edge| edge.moment <= end);
            life.steps.retain(|moment| *moment <= end);
            life.death.take_if(|moment| *moment > end);
        }
        Lineage { lives, uneventful: Life::default() }
    }

    pub fn life(&self, op: Op) -> &Life {
        self.lives.get(&op).unwrap_or(&self.uneventful)
    }

    /// The op, what it was made for or copied from, and so on back to an op of the input.
    pub fn origins(&self, op: Op) -> impl Iterator<Item = Op> {
        std::iter::successors(Some(op), |&op| Some(self.life(op).origin()?.op))
    }

    /// The op and all that stem from it. Merges count only once they have happened, by `now`.
    pub fn descendants(&self, op: Op, now: Moment) -> Vec<Op> {
        self.reach(op, now, (0, 0), |life| &life.successors, |arrival, edge| arrival <= edge)
    }

    /// The op and all that it stems from, nearest first.
    pub fn ancestors(&self, op: Op, now: Moment) -> Vec<Op> {
        self.reach(op, now, (usize::MAX, usize::MAX), |life| &life.sources, |arrival, edge| arrival >= edge)
    }

    /// A path must run one way in time: what merges into an op has no part in the copies made of it earlier.
    fn reach(
        &self,
        first: Op,
        now: Moment,
        start: Moment,
        edges: fn(&Life) -> &[Edge],
        is_in_order: fn(Moment, Moment) -> bool,
    ) -> Vec<Op> {
        let mut found = vec![first];
        let mut arrivals = FxHashMap::from_iter([(first, start)]);
        let mut pending = std::collections::VecDeque::from([first]);
        while let Some(op) = pending.pop_front() {
            for edge in edges(self.life(op)) {
                let is_open =
                    is_in_order(arrivals[&op], edge.moment) && (edge.kind != LinkKind::Merge || edge.moment <= now);
                if is_open && arrivals.get(&edge.op).is_none_or(|&known| !is_in_order(known, edge.moment)) {
                    found.extend(arrivals.insert(edge.op, edge.moment).is_none().then_some(edge.op));
                    pending.push_back(edge.op);
                }
            }
        }
        found
    }
}
