//! What stepping promises, on random programs.

use super::toy_programs::toy_program;
use super::{load, seeded};
use crate::formats::{PassEntry, default_pipeline, parse_pipeline};
use crate::ir::print::{Generic, Style};
use crate::ir::verify::verify;
use crate::ir::{Ir, Op};
use crate::rewrite::{Event, LinkKind, Observer, Pattern, Sentence, Step, StepLog, replay};
use crate::source::Language;
use crate::text::{Names, print};
use crate::{interpret, limits};
use proptest::prelude::*;
use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

/// Keeps what the page does not: the IR after every step.
#[derive(Default)]
struct Film {
    log: StepLog,
    frames: Vec<Ir>,
}

impl Observer for Film {
    fn after_step(&mut self, ir: &Ir, pattern: &Pattern, op: Op, sentence: &Sentence, events: &[Event]) {
        self.log.after_step(ir, pattern, op, sentence, events);
        self.frames.push(ir.clone());
    }
}

/// With handles, so that equal text means the same ops and not just equal ones.
fn fingerprint(ir: &Ir) -> (Vec<Op>, String) {
    (ir.all_ops(), print(ir, &Names::exact(ir, true), Style { generic: Generic::All, ..Style::default() }).text)
}

fn assert_log_matches(before: &Ir, after: &Ir, step: &Step) {
    let set = |ops: &[Op]| ops.iter().copied().collect::<BTreeSet<_>>();
    let (old, new) = (set(&before.all_ops()), set(&after.all_ops()));
    let name = &step.pattern.name;
    assert_eq!(set(&step.created), &new - &old, "what {name} created");
    assert_eq!(set(&step.erased), &old - &new, "what {name} erased");
    let retypes = |op| before.owned_values(op).any(|value| before.ty(value) != after.ty(value));
    let contents = |ir: &Ir, op| (ir.operands(op).to_vec(), ir.attr_dictionary(op), ir.types(&ir.results(op)));
    let modified: Vec<_> =
        (&old & &new).into_iter().filter(|&op| retypes(op) || contents(before, op) != contents(after, op)).collect();
    assert_eq!(set(&step.modified), set(&modified), "what {name} modified");
    // An op that moves takes along those inside it.
    let carried: Vec<_> = step.moved.iter().flat_map(|&op| after.walk(op)).collect();
    let stayed = &(&old & &new) - &set(&carried);
    let order = |ir: &Ir| ir.all_ops().into_iter().filter(|op| stayed.contains(op)).collect::<Vec<_>>();
    assert_eq!(order(before), order(after), "{name} moved more than it says");
}

/// Runs the passes, and checks every promise after every step.
pub fn check_stepping(mut ir: Ir, pipeline: &[PassEntry], expected_output: &str) {
    let input = ir.clone();
    let mut origins = BTreeMap::new();
    for entry in pipeline {
        let pass = entry.configure().unwrap();
        let (start, mut film) = (Rc::new(ir.clone()), Film::default());
        pass.run(&mut ir, Some(&mut film)).unwrap();
        let mut before = &*start;
        for (step, after) in film.log.steps.iter().zip(&film.frames) {
            verify(after).unwrap_or_else(|error| panic!("after {}: {error:?}", step.pattern.name));
            assert_log_matches(before, after, step);
            let run = interpret::run(after, limits::PAGE_RUN_STEPS, None);
            assert_eq!((&run.output[..], run.trap), (expected_output, None), "after {}", step.pattern.name);
            let names = Names::readable(after);
            assert!(!step.sentence.format(after, false, &|value| names.format(after, value)).contains("%?"));
            origins.extend(
                step.links.iter().filter(|link| link.kind == LinkKind::Origin).map(|link| (link.to, link.from)),
            );
            before = after;
        }
        assert_eq!(fingerprint(before), fingerprint(&ir), "{} edited outside a step", entry.name);
        if let Some(last) = film.frames.len().checked_sub(1) {
            for step in [0, last / 2, last] {
                let [earlier, later] = replay(&pass, &start, step..=step);
                assert_eq!(fingerprint(&later), fingerprint(&film.frames[step]));
                assert_eq!(
                    fingerprint(&earlier),
                    fingerprint(step.checked_sub(1).map_or(&start, |step| &film.frames[step]))
                );
            }
        }
        for op in ir.all_ops().into_iter().skip(1) {
            let first = std::iter::successors(Some(op), |op| origins.get(op).copied()).last().unwrap();
            assert!(input.is_live(first) && input.span(first).len() > 0, "{} has no source", ir.op_name(op));
            assert_eq!(ir.span(op), input.span(first));
        }
    }
}

fn pipeline() -> impl Strategy<Value = Vec<PassEntry>> {
    let parsed = |text| Just(parse_pipeline(text).unwrap());
    prop_oneof![
        Just(default_pipeline(Language::Toy)),
        parsed("inline,toy-shape-inference,toy-to-linalg,linalg-vectorize{vector-size=2},lower-vector-transfers"),
        parsed("symbol-dce,cse,canonicalize,inline,toy-shape-inference,toy-to-affine,cse,canonicalize"),
        parsed(
            "inline,toy-shape-inference,toy-to-linalg,linalg-tile{tile-sizes=2},linalg-generalize-named-ops,convert-linalg-to-loops"
        ),
    ]
}

proptest! {
    #![proptest_config(seeded(24))]

    #[test]
    fn every_step_is_logged_valid_replayable_and_prints_the_same(program in toy_program(), pipeline in pipeline()) {
        check_stepping(load(&program.source, Language::Toy), &pipeline, &program.output);
    }
}
