//! Programs on tensors print the same with buffers, and then free each of those once.

use std::cell::RefCell;
use std::collections::BTreeMap;

use proptest::prelude::*;
use proptest::test_runner::{TestError, TestRunner};

use super::dice::{Dice, dice};
use super::pipelines::{REAL_EVERY, listing, options, real_mlir, stages};
use super::stepping::check_stepping;
use super::tensor_programs::tensor_program;
use super::toy_programs::toy_program;
use super::{load, seeded, wasm};
use crate::formats::{PassEntry, format_pipeline, parse_pipeline};
use crate::interpret::{self, HeapMeter};
use crate::ir::Ir;
use crate::limits;
use crate::source::Language;

const ON_TENSORS: &str = "canonicalize cse inline loop-invariant-code-motion convert-elementwise-to-linalg \
    linalg-fuse-elementwise-ops linalg-fuse-elementwise-ops linalg-generalize-named-ops linalg-tile linalg-tile linalg-vectorize";
const TO_LLVM: &str = "scf-forall-to-for,convert-bufferization-to-memref,convert-linalg-to-loops,toy-to-llvm";
const FROM_TOY: &str = "inline,canonicalize,toy-shape-inference,canonicalize,toy-to-linalg{tensors}";

/// It ends with the frees.
fn pipeline(dice: &mut Dice) -> Vec<PassEntry> {
    let mut passes = Vec::new();
    for _ in 0..dice.below(8).saturating_sub(3) {
        let name = dice.word(ON_TENSORS);
        passes.push(PassEntry::new(name, &options(name, dice)));
    }
    passes.push(PassEntry::new("convert-elementwise-to-linalg", ""));
    let layout = dice.word("infer infer identity fully-dynamic");
    let copies = dice.pick(&["", "", "", "", "", "", "", "copy-before-write"]);
    let flags = format!("bufferize-function-boundaries function-boundary-type-conversion={layout}-layout-map {copies}");
    passes.push(PassEntry::new("one-shot-bufferize", &flags));
    passes.extend((dice.below(3) == 2).then(|| PassEntry::new(dice.word("canonicalize cse inline"), "")));
    passes.push(PassEntry::new("buffer-deallocation-pipeline", ""));
    passes
}

fn assert_frees_all(ir: &Ir) {
    let mut meter = HeapMeter::default();
    assert_eq!(interpret::run(ir, limits::PAGE_RUN_STEPS, Some(&mut meter)).trap, None);
    assert!(meter.leaks().is_empty(), "a buffer leaks in:\n{}", listing(ir));
}

fn check(source: &str, pipeline: &[PassEntry], dice: &mut Dice, tally: &mut BTreeMap<String, usize>) {
    let to_buffers = stages(load(source, Language::Mlir), pipeline, tally);
    let (freed, output) = &to_buffers[to_buffers.len() - 1];
    assert!(!freed.all_ops().into_iter().any(|op| freed.is_on_tensors(op)), "a tensor is left");
    assert_frees_all(freed);
    wasm::assert_runs_alike(&to_buffers[dice.below(to_buffers.len())].0);
    if dice.below(REAL_EVERY) == 1 {
        let lowered = stages(freed.clone(), &parse_pipeline(TO_LLVM).unwrap(), tally).pop().unwrap().0;
        assert_frees_all(&lowered);
        to_buffers.iter().for_each(|(ir, _)| real_mlir::assert_accepts(&listing(ir)));
        if real_mlir::assert_lowered_runs_alike(&listing(&lowered), output) {
            *tally.entry("(under mlir-runner)".into()).or_default() += 1;
        }
    }
}

#[test]
fn bufferizing_keeps_the_output_and_nothing_leaks() {
    let tally = RefCell::new(BTreeMap::new());
    let cases = (tensor_program(), dice(60)).prop_map(|(source, mut dice)| (source, pipeline(&mut dice), dice));
    let outcome = TestRunner::new(seeded(100)).run(&cases, |(source, pipeline, mut dice)| {
        check(&source, &pipeline, &mut dice, &mut tally.borrow_mut());
        Ok(())
    });
    if let Err(TestError::Fail(why, (source, pipeline, _))) = &outcome {
        panic!("{why}\nwith {}\nin:\n{source}", format_pipeline(pipeline));
    }
    let tally = tally.into_inner();
    println!("How often each pass changed a program: {tally:#?}");
    assert!(outcome.is_ok() && ON_TENSORS.split_whitespace().all(|pass| tally.contains_key(pass)));
}

/// Each step is run, so the programs stay small.
const MOST_OPS: usize = 70;

proptest! {
    #![proptest_config(seeded(16))]

    #[test]
    fn every_step_of_bufferizing_keeps_the_promises(source in tensor_program(), mut dice in dice(60), keeps_signatures: bool) {
        let ir = load(&source, Language::Mlir);
        prop_assume!(ir.all_ops().len() <= MOST_OPS);
        let output = interpret::run(&ir, limits::PAGE_RUN_STEPS, None).output;
        let plain = parse_pipeline("convert-elementwise-to-linalg,one-shot-bufferize").unwrap();
        check_stepping(ir, &if keeps_signatures { plain } else { pipeline(&mut dice) }, &output);
    }

    #[test]
    fn toy_goes_by_way_of_tensors(program in toy_program(), mut dice in dice(60)) {
        let passes = [parse_pipeline(FROM_TOY).unwrap(), pipeline(&mut dice)].concat();
        let (freed, output) = stages(load(&program.source, Language::Toy), &passes, &mut BTreeMap::new()).pop().unwrap();
        prop_assert!(crate::session::equal_up_to_rounding(&output, &program.output));
        assert_frees_all(&freed);
        let lowered = stages(freed, &parse_pipeline(TO_LLVM).unwrap(), &mut BTreeMap::new()).pop().unwrap().0;
        prop_assert!(crate::backends::llvm::export(&lowered).is_ok());
    }
}
