//! `liveness`: changes nothing, and is there for its solver to be watched.

use super::facts::Record;
use crate::analysis::dataflow::{Finding, Liveness, Point, ValueSet, Visit, solve};
use crate::ir::Ir;
use crate::rewrite::{BlockNames, Pass, Pattern, Rewriter, Sentence, Term};
use std::rc::Rc;

pub(super) static PASS: Pass = Pass {
    name: "liveness",
    group: "Dataflow",
    summary: "Works out where each value is still needed, going backward through the blocks. It changes nothing.",
    is_in_mlir: false,
    run: |rw, _| {
        if rw.is_observed() {
            step_through(rw);
        }
        Ok(())
    },
    why_idle: |_| "It only looks: its steps show where each value is live.".into(),
    ..Pass::DEFAULT
};

static START: Pattern =
    Pattern::of_analysis("StartSolver", "Takes nothing to be live, and lists every block to visit.");

static VISIT_BLOCK: Pattern = Pattern::of_analysis(
    "VisitBlock",
    "Starts from what a block's successors need, and goes up through it: a use makes a value live, and its definition \
     ends that.",
);

/// A sentence names no more of a set.
const MOST_NAMES: usize = 4;

fn step_through(rw: &mut Rewriter) {
    let mut names = BlockNames::default();
    let mut steps = Vec::new();
    let mut observer = |visit: Visit| {
        steps.push((sentence(rw, &mut names, &visit), Visit { findings: Vec::new(), ..visit }));
    };
    solve(&mut Liveness::new(rw), &rw.roots(), Some(&mut observer));
    for (sentence, visit) in steps {
        let (pattern, op) = match visit.point {
            Some(Point::Block(block)) => (&VISIT_BLOCK, rw.first_op(block).or(rw.block_owner(block))),
            _ => (&START, None),
        };
        rw.note(pattern, op.unwrap_or(rw.module()), sentence);
        rw.attach(Rc::new(Record::Liveness(visit)));
    }
}

fn sentence(ir: &Ir, names: &mut BlockNames, visit: &Visit) -> Sentence {
    let queued = Term::Count(visit.queued.len(), "block");
    let Some(Point::Block(block)) = visit.point else {
        return Sentence::new("Nothing is known to be live yet, and the worklist starts with {}.", &[queued]);
    };
    let mut sentence = Sentence::new("In {}, ", &[names.term(ir, block)]);
    for (number, finding) in visit.findings.iter().enumerate() {
        let (set, gained) = match finding {
            Finding::LiveOut(gained) => ("live-out gains ", gained),
            Finding::LiveIn(gained) => ("live-in gains ", gained),
            _ => continue,
        };
        sentence.push(if number > 0 { ", and " } else { "" }, &[]);
        sentence.push(set, &[]);
        list(&mut sentence, gained);
    }
    if visit.findings.is_empty() {
        sentence.push("live-in and live-out stay as they are", &[]);
    }
    match visit.queued[..] {
        [] => sentence.push(".", &[]),
        [Point::Block(only)] => sentence.push("; {} goes back on the worklist.", &[names.term(ir, only)]),
        _ => sentence.push("; {} go back on the worklist.", &[queued]),
    }
    sentence
}

fn list(sentence: &mut Sentence, values: &ValueSet) {
    for (number, value) in values.iter().take(MOST_NAMES).enumerate() {
        sentence.push(if number > 0 { ", {}" } else { "{}" }, &[value.into()]);
    }
    if values.len() > MOST_NAMES {
        sentence.push(" and {}", &[Term::Count(values.len() - MOST_NAMES, "other")]);
    }
}
