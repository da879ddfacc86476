//! A script leaves what its program prints alone, or fails at one of its own lines.

use super::dice::{Dice, dice};
use super::pipelines::{REAL_EVERY, listing, real_mlir};
use super::script_programs::scheduled_program;
use super::stepping::check_stepping;
use super::{load, seeded, wasm};
use crate::formats::parse_pipeline;
use crate::ir::Ir;
use crate::ir::verify::verify;
use crate::rewrite::StepLog;
use crate::source::Language;
use crate::{interpret, limits, passes};
use proptest::prelude::*;
use proptest::test_runner::{TestError, TestRunner};
use std::cell::RefCell;
use std::collections::BTreeMap;

const LOWERING: &str = "test-transform-dialect-erase-schedule,one-shot-bufferize{bufferize-function-boundaries},canonicalize,\
                        scf-forall-to-for,convert-bufferization-to-memref,convert-linalg-to-loops,toy-to-llvm";
const STEPS: &str = "TileOp FuseProducer VectorizeWhole HoistSubset PeelLoop UnrollScfLoop InterchangeIterators";

fn output(ir: &Ir) -> String {
    let run = interpret::run(ir, limits::PAGE_RUN_STEPS, None);
    assert_eq!(run.trap, None, "in:\n{}", listing(ir));
    run.output
}

fn check(mut dice: Dice, tally: &mut BTreeMap<String, usize>) {
    let (source, first_line) = scheduled_program(&mut dice);
    let mut ir = load(&source, Language::Mlir);
    let expected = output(&ir);
    let mut log = StepLog::default();
    let outcome = passes::built_in("transform-interpreter", &[]).run_unverified(&mut ir, Some(&mut log));
    if let Err(error) = &outcome {
        assert!(ir.source.line(error.span.start) > first_line + 1, "{error:?}");
    }
    // What the lines before a failure have done is on show too.
    verify(&ir).unwrap_or_else(|error| panic!("{error:?} in:\n{}", listing(&ir)));
    assert_eq!(output(&ir), expected, "in:\n{}", listing(&ir));
    let mut names: Vec<_> = log
        .steps
        .iter()
        .map(|step| &*step.pattern.name)
        .chain([if outcome.is_ok() { "(ran)" } else { "(failed)" }])
        .collect();
    if dice.below(4) == 1 {
        wasm::assert_runs_alike(&ir);
    }
    if dice.below(REAL_EVERY) == 1 {
        real_mlir::assert_accepts(&listing(&ir));
        parse_pipeline(LOWERING)
            .unwrap()
            .iter()
            .for_each(|pass| _ = pass.configure().unwrap().run(&mut ir, None).unwrap());
        names.extend(real_mlir::assert_lowered_runs_alike(&listing(&ir), &expected).then_some("(under mlir-runner)"));
    }
    names.sort_unstable();
    names.dedup();
    names.into_iter().for_each(|name| *tally.entry(name.into()).or_default() += 1);
}

#[test]
fn a_script_keeps_the_output_or_fails_at_one_of_its_lines() {
    let tally = RefCell::new(BTreeMap::new());
    let outcome = TestRunner::new(seeded(100)).run(&dice(160), |dice| {
        check(dice, &mut tally.borrow_mut());
        Ok(())
    });
    if let Err(TestError::Fail(why, dice)) = &outcome {
        panic!("{why}\nwith this source:\n{}", scheduled_program(&mut dice.clone()).0);
    }
    let tally = tally.into_inner();
    println!("How many scripts took each kind of step: {tally:#?}");
    assert!(
        outcome.is_ok() && tally["(ran)"] > tally["(failed)"] && STEPS.split(' ').all(|step| tally.contains_key(step))
    );
}

proptest! {
    #![proptest_config(seeded(10))]

    #[test]
    fn every_step_of_a_script_keeps_the_promises(mut dice in dice(160)) {
        let ir = load(&scheduled_program(&mut dice).0, Language::Mlir);
        let steps = passes::built_in("transform-interpreter", &[]).run(&mut ir.clone(), None);
        prop_assume!(steps.is_ok());
        check_stepping(ir.clone(), &parse_pipeline("transform-interpreter").unwrap(), &output(&ir));
    }
}
