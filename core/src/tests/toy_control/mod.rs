//! Toy programs with control flow print what an independent evaluation says: at every stage of each road, with and
//! without slots, as WebAssembly, and under real MLIR.

mod programs;

use super::dice::{Dice, dice};
use super::pipelines::{REAL_EVERY, listing, options, real_mlir, stages};
use super::stepping::check_stepping;
use super::toy_programs::ToyProgram;
use super::{seeded, wasm};
use crate::formats::{PassEntry, format_pipeline, parse_pipeline};
use crate::interpret::{self, HeapMeter};
use crate::ir::Ir;
use crate::limits;
use crate::load::{self, Reading};
use crate::source::Language;
use proptest::prelude::*;
use proptest::strategy::ValueTree;
use proptest::test_runner::{TestError, TestRunner};
use std::collections::BTreeMap;
use std::panic::{AssertUnwindSafe, catch_unwind};

const TO_SHAPES: &str =
    "sccp? inline canonicalize toy-shape-inference sccp? cse? loop-invariant-code-motion? canonicalize";

/// A pass with a `?` runs for every second program.
const ROADS: [&str; 4] = [
    "toy-to-affine canonicalize cse affine-loop-fusion affine-scalrep affine-loop-invariant-code-motion? canonicalize?",
    "toy-to-affine affine-loop-invariant-code-motion? affine-loop-fusion? affine-loop-tile? affine-loop-unroll? \
     affine-scalrep? lower-affine convert-scf-to-cf mem2reg? sccp? canonicalize?",
    "toy-to-linalg canonicalize? linalg-tile? linalg-vectorize? convert-linalg-to-loops lower-vector-transfers cse?",
    "toy-to-linalg{tensors} canonicalize? cse? linalg-fuse-elementwise-ops? one-shot-bufferize buffer-deallocation-pipeline \
     convert-bufferization-to-memref convert-linalg-to-loops",
];

fn generated(source: &str, has_slots: bool) -> Ir {
    let (context, _) = load::open("test.toy", source);
    let loaded = load::load(&context, Reading { has_slots, ..Reading::strict(Language::Toy) });
    loaded.unwrap_or_else(|errors| panic!("{errors:?}\nin:\n{source}")).0.ir
}

fn pipeline(road: &str, dice: &mut Dice) -> Vec<PassEntry> {
    let mut passes = Vec::new();
    for word in TO_SHAPES.split_whitespace().chain(road.split_whitespace()).chain(["toy-to-llvm"]) {
        match word.strip_suffix('?') {
            Some(_) if dice.below(2) == 0 => {}
            Some(name) => passes.push(PassEntry::new(name, &options(name, dice))),
            None => passes.extend(parse_pipeline(word).unwrap()),
        }
    }
    passes
}

fn check(program: &ToyProgram, has_slots: bool, pipeline: &[PassEntry], dice: &mut Dice) {
    let stages = stages(generated(&program.source, has_slots), pipeline, &mut BTreeMap::new());
    assert_eq!(stages[0].1, program.output);
    let last = &stages[stages.len() - 1].0;
    assert!(crate::backends::llvm::export(last).is_ok(), "the pipeline stops short of LLVM");
    let mut heap = HeapMeter::default();
    interpret::run(last, limits::PAGE_RUN_STEPS, Some(&mut heap));
    assert!(heap.leaks().is_empty(), "a buffer leaks");

    let any = &stages[dice.below(stages.len())].0;
    wasm::assert_runs_alike(any);
    assert_eq!(listing(&super::load(&listing(any), Language::Mlir)), listing(any));
    if dice.below(REAL_EVERY) == 1 {
        real_mlir::assert_lowered_runs_alike(&listing(last), &program.output);
    }
}

#[test]
fn programs_print_the_same_at_every_stage_of_each_road() {
    let outcome = TestRunner::new(seeded(24)).run(&(dice(600), dice(30)), |(mut for_program, mut dice)| {
        let program = programs::program(&mut for_program);
        let has_slots = dice.below(2) == 1;
        let pipeline = pipeline(dice.pick(&ROADS), &mut dice);
        let outcome = catch_unwind(AssertUnwindSafe(|| check(&program, has_slots, &pipeline, &mut dice)));
        prop_assert!(
            outcome.is_ok(),
            "with slots: {has_slots}, and {}\nin:\n{}",
            format_pipeline(&pipeline),
            program.source
        );
        Ok(())
    });
    if let Err(TestError::Fail(why, _)) = &outcome {
        panic!("{why}");
    }
    assert!(outcome.is_ok());
}

#[test]
fn each_step_verifies_and_prints_the_same() {
    let mut runner = TestRunner::new(seeded(1));
    for road in ["toy-to-affine", "toy-to-linalg", "toy-to-linalg{tensors}"] {
        let program = programs::program(&mut dice(600).new_tree(&mut runner).unwrap().current());
        let pipeline = parse_pipeline(&format!("inline,canonicalize,toy-shape-inference,canonicalize,{road}")).unwrap();
        check_stepping(generated(&program.source, road == "toy-to-linalg"), &pipeline, &program.output);
    }
}
