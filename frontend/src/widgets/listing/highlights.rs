//! What is lit in a listing.

use crate::shared::Shared;
use std::collections::HashSet;
use std::ops::Range;
use toyground_core::playground::*;
use toyground_core::playground::{CopiesView, CopyView};

/// In lines.
const SHORT_REASON: usize = 7;

/// What the selection lights up in one listing.
#[derive(Default, PartialEq)]
pub struct Highlights {
    pub(super) ops: HashSet<OpId>,
    value: Option<ValueId>,
    /// That value is an argument that branches pass.
    is_argument: bool,
    pub(super) definition: Option<OpId>,
    backward_slice: HashSet<OpId>,
    forward_slice: HashSet<OpId>,
    /// The ops at work in the iteration, or in the step of a run, that is on show.
    running: Vec<OpId>,
    pub(super) awaits_running: bool,
    /// The listing scrolls to those, rather than to the selection.
    pub(super) running_leads: bool,
    /// The two accesses whose order a pass must not change.
    at_odds: Vec<OpId>,
    leads_to_hazard: bool,
    /// The ops that are the reason for a copy, each with the class of its part.
    parts: Vec<(OpId, &'static str)>,
    sharing: Option<Shared<CopiesView>>,
}

/// The last of a reason's parts is a read only in a conflict, which has three.
pub fn part_class(index: usize, count: usize) -> &'static str {
    match (index, count) {
        (0, 2..) => "defines",
        (2, _) => "reads",
        _ => "writes",
    }
}

pub fn parts_of(copy: Option<(usize, &CopyView)>) -> Vec<(OpId, &'static str)> {
    let parts = copy.map_or(&[][..], |(_, copy)| &copy.parts);
    let classed = parts.iter().enumerate().map(|(index, part)| (part, part_class(index, parts.len())));
    classed.flat_map(|(part, class)| part.ops.iter().map(move |&op| (op, class))).collect()
}

impl Highlights {
    /// For a listing of the current position.
    pub fn here(inspection: Option<&Shared<Inspection>>) -> Self {
        let subject = inspection.and_then(|inspection| inspection.subject.as_ref());
        Highlights {
            ops: inspection.iter().flat_map(|inspection| &inspection.ops).copied().collect(),
            is_argument: subject.is_some_and(|subject| subject.block.is_some()),
            value: subject.and_then(|subject| subject.value),
            definition: subject.and_then(|subject| subject.definition.op),
            backward_slice: subject.iter().flat_map(|subject| &subject.backward_slice).copied().collect(),
            forward_slice: subject.iter().flat_map(|subject| &subject.forward_slice).copied().collect(),
            ..Highlights::default()
        }
    }

    /// For a listing that may be of another stage.
    pub fn anywhere(inspection: Option<&Shared<Inspection>>) -> Self {
        let Highlights { mut ops, value, definition, .. } = Highlights::here(inspection);
        ops.extend(inspection.iter().flat_map(|inspection| &inspection.ops_elsewhere));
        Highlights { ops, value, definition, ..Highlights::default() }
    }

    pub fn with_running(self, running: Option<Vec<OpId>>) -> Self {
        Highlights { awaits_running: running.is_none(), running: running.unwrap_or_default(), ..self }
    }

    pub fn with_run_step(self, op: Option<OpId>, running_leads: bool) -> Self {
        match op {
            Some(op) => Highlights { running: vec![op], awaits_running: false, running_leads, ..self },
            None => self,
        }
    }

    pub fn with_hazard(self, hazard: Option<&HazardView>, leads_to_hazard: bool) -> Self {
        Highlights { leads_to_hazard, at_odds: hazard.map(|hazard| hazard.ops.clone()).unwrap_or_default(), ..self }
    }

    pub fn with_copy(self, copy: Option<(usize, &CopyView)>, sharing: Option<&Shared<CopiesView>>) -> Self {
        let parts = parts_of(copy);
        let at_odds = self.at_odds.into_iter().chain(parts.iter().map(|&(op, _)| op)).collect();
        Highlights { at_odds, parts, sharing: sharing.cloned(), ..self }
    }

    /// Those of the line's values that share a buffer, each with the number of that.
    pub(super) fn buffers(&self, line: &Line) -> Vec<(ValueId, usize)> {
        let all = self.sharing.as_ref().map_or(&[][..], |view| &view.sharing);
        let find = |value| all.binary_search_by_key(&value, |&(other, _)| other).ok().map(|at| all[at]);
        line.values.iter().filter_map(|mention| find(mention.value)).collect()
    }

    /// The rows to scroll to.
    pub(super) fn target(&self, lines: &[Line]) -> Option<Range<usize>> {
        if self.is_empty() && self.at_odds.is_empty() {
            return None;
        }
        let running = || runs(lines, |line| self.is_running(line)).next_back();
        let at_odds = || runs(lines, |line| self.is_at_odds(line)).reduce(|first, last| first.start..last.end);
        // Of a reason that is too long for the pane, the write says the most.
        let write = || runs(lines, |line| self.of_line(line)[1] == Some("writes")).next_back();
        let at_odds = || at_odds().filter(|all| all.len() <= SHORT_REASON).or_else(write).or_else(at_odds);
        let leading = self.running_leads.then(running).flatten();
        leading.or_else(|| self.main_run(lines)).or_else(running).or_else(|| at_odds().filter(|_| self.leads_to_hazard))
    }

    pub(super) fn is_empty(&self) -> bool {
        self.ops.is_empty() && self.running.is_empty()
    }

    /// As classes.
    pub(super) fn of_line(&self, line: &Line) -> [Option<&'static str>; 2] {
        let part = || self.parts.iter().rfind(|&&(op, _)| Some(op) == line.op).map_or("at-odds", |&(_, class)| class);
        let running = self.is_running(line).then_some("running").or(self.is_at_odds(line).then(part));
        // A block's label counts as a line of the op around it, but an argument is about one label only.
        let is_elsewhere = self.is_argument
            && line.op == self.definition
            && !line.values.iter().any(|it| Some(it.value) == self.value);
        [line.op.filter(|_| !is_elsewhere).and_then(|op| self.class(op)), running]
    }

    /// The selected value, if the line has it.
    pub(super) fn mentioned(&self, line: &Line) -> Option<ValueId> {
        let mut values = line.values.iter().map(|mention| mention.value).chain(line.bars.iter().map(|bar| bar.value));
        values.find(|&value| Some(value) == self.value)
    }

    fn is_at_odds(&self, line: &Line) -> bool {
        line.op_name.is_some() && line.op.is_some_and(|op| self.at_odds.contains(&op))
    }

    fn is_running(&self, line: &Line) -> bool {
        line.op_name.is_some() && line.change != Change::Removed && line.op.is_some_and(|op| self.running.contains(&op))
    }

    fn class(&self, op: OpId) -> Option<&'static str> {
        let sets = [(&self.ops, "selected"), (&self.backward_slice, "backward"), (&self.forward_slice, "forward")];
        sets.into_iter().find(|(set, _)| set.contains(&op)).map(|(_, class)| class)
    }

    fn lights(&self, line: &Line) -> bool {
        line.op.is_some_and(|op| self.ops.contains(&op))
    }

    /// The longest run of lit lines: the loop that computes a buffer says more than the line that allocates it.
    fn main_run(&self, lines: &[Line]) -> Option<Range<usize>> {
        let defines = |run: &Range<usize>| lines[run.clone()].iter().any(|line| line.op == self.definition);
        let remains = |run: &Range<usize>| lines[run.clone()].iter().any(|line| line.change != Change::Removed);
        runs(lines, |line| self.lights(line)).rev().max_by_key(|run| (remains(run), run.len(), defines(run)))
    }
}

fn runs(lines: &[Line], belongs: impl Fn(&Line) -> bool) -> impl DoubleEndedIterator<Item = Range<usize>> {
    let mut runs: Vec<Range<usize>> = Vec::new();
    for (index, _) in lines.iter().enumerate().filter(|(_, line)| belongs(line)) {
        match runs.last_mut() {
            Some(run) if run.end == index => run.end += 1,
            _ => runs.push(index..index + 1),
        }
    }
    runs.into_iter()
}
