//! What `sccp`, `liveness` and `mem2reg` know at a step, for the page to draw.
//!
//! Each step of theirs carries a [`Record`] of just what it adds, and the facts are summed up from those on demand.

use super::mem2reg::{Slot, SlotStep};
use crate::analysis::dataflow::{Analysis, Finding, Lattice, Liveness, Point, Solver, Visit};
use crate::ir::{Block, Ir, Value};
use crate::rewrite::Step;
use cranelift_entity::SecondaryMap;
use std::rc::Rc;

/// The facts just after the last of these steps, which are the first so many of a pass. `ir` is the IR at that moment.
/// `None` if no such pass has taken any of them.
pub(crate) fn facts_after<'a>(ir: &'a Ir, steps: &'a [Step]) -> Option<Facts<'a>> {
    let record_of = |step: &'a Step| step.record.as_deref()?.downcast_ref::<Record>();
    // A script may run several such passes.
    let first = steps.iter().rposition(|step| record_of(step).is_some_and(Record::is_first))?;
    let records: Vec<_> = steps[first..].iter().filter_map(record_of).collect();
    let visits: Vec<_> = records.iter().filter_map(|record| record.visit()).collect();
    let latest = steps.last().and_then(record_of);
    let latest_visit = latest.and_then(Record::visit);
    let mut findings = latest_visit.map(|visit| visit.findings.clone()).unwrap_or_default();
    let known = match records[0] {
        Record::Constants(_) => Known::Constants(ConstantFacts::sum_of(&visits)),
        // The sets can grow with values times blocks, so the log has none, and the visits are made again.
        Record::Liveness(_) if latest.is_some() => {
            let mut liveness = Liveness::new(ir);
            let mut solver = Solver::new(true);
            for point in visits.iter().filter_map(|visit| visit.point) {
                liveness.visit(point, &mut solver);
                findings = solver.take_visit(Some(point)).findings;
            }
            Known::Liveness(liveness)
        }
        // Some other step has come since, and may have changed the IR.
        Record::Liveness(_) => return None,
        Record::Slot { .. } => Known::Slots(SlotFacts::sum_of(&records, latest)),
    };
    // Each visit but the start has taken one point from the front.
    let worklist =
        visits.iter().flat_map(|visit| &visit.queued).skip(visits.len().saturating_sub(1)).copied().collect();
    Some(Facts { worklist, visited: latest_visit.and_then(|visit| visit.point), findings, known })
}

pub(crate) struct Facts<'a> {
    /// The next to be visited comes first.
    pub worklist: Vec<Point>,
    /// What the last step visited, if it was a visit, and what it found there.
    pub visited: Option<Point>,
    pub findings: Vec<Finding>,
    pub known: Known<'a>,
}

pub(crate) enum Known<'a> {
    Constants(ConstantFacts),
    Liveness(Liveness<'a>),
    Slots(SlotFacts<'a>),
}

#[derive(Default)]
pub(crate) struct ConstantFacts {
    /// Any value may be asked for. Those that the rewrites make are not known.
    pub values: SecondaryMap<Value, Lattice>,
    /// In the order in which they were found to run.
    pub running_blocks: Vec<Block>,
    pub running_edges: Vec<(Block, Block)>,
}

impl ConstantFacts {
    fn sum_of(visits: &[&Visit]) -> ConstantFacts {
        let mut facts = ConstantFacts::default();
        for finding in visits.iter().flat_map(|visit| &visit.findings) {
            match *finding {
                Finding::Meets { value, new, .. } => facts.values[value] = new,
                Finding::GivesUp(value) => facts.values[value] = Lattice::Overdefined,
                Finding::BlockRuns(block) => facts.running_blocks.push(block),
                Finding::EdgeRuns { from, to } => facts.running_edges.push((from, to)),
                _ => {}
            }
        }
        facts
    }
}

pub(crate) struct SlotFacts<'a> {
    /// All that have been found so far.
    pub slots: Vec<&'a Slot>,
    /// The one that the last step is about, and what the step does.
    pub in_hand: Option<(&'a Slot, SlotStep)>,
    /// The blocks that have been given an argument for that slot so far.
    pub placed: Vec<Block>,
}

impl<'a> SlotFacts<'a> {
    fn sum_of(records: &[&'a Record], latest: Option<&'a Record>) -> SlotFacts<'a> {
        let mut facts = SlotFacts { slots: Vec::new(), in_hand: None, placed: Vec::new() };
        let Some(Record::Slot { slots: in_hand, step: latest_step, .. }) = latest.or(records.last().copied()) else {
            return facts;
        };
        facts.in_hand = latest.map(|_| (&*in_hand[0], *latest_step));
        for record in records {
            match record {
                Record::Slot { slots, step: SlotStep::Find, .. } => facts.slots.push(&slots[0]),
                Record::Slot { slots, step: SlotStep::Place(block), .. } => {
                    facts.placed.extend(slots.iter().any(|slot| Rc::ptr_eq(slot, &in_hand[0])).then_some(block));
                }
                _ => {}
            }
        }
        facts
    }
}

/// What one step adds to the facts.
pub(super) enum Record {
    Constants(Visit),
    /// Without its findings.
    Liveness(Visit),
    /// Only a step that places many arguments at once has more than one slot.
    Slot {
        slots: Vec<Rc<Slot>>,
        step: SlotStep,
        is_first: bool,
    },
}

impl Record {
    fn visit(&self) -> Option<&Visit> {
        match self {
            Record::Constants(visit) | Record::Liveness(visit) => Some(visit),
            Record::Slot { .. } => None,
        }
    }

    fn is_first(&self) -> bool {
        matches!(self, Record::Slot { is_first: true, .. }) || self.visit().is_some_and(|visit| visit.point.is_none())
    }
}
