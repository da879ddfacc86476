//! Random sequences of the affine loop passes must not change what a program prints.

use super::loop_programs::loop_program;
use super::mlir_programs::joined;
use super::stepping::check_stepping;
use super::toy_programs::toy_program;
use super::{load, seeded};
use crate::formats::{default_pipeline, parse_pipeline};
use crate::source::Language;
use crate::{interpret, limits};
use proptest::prelude::*;

pub fn loop_passes() -> impl Strategy<Value = String> {
    let fixed = [
        "affine-loop-fusion",
        "affine-loop-fusion,affine-scalrep",
        "affine-scalrep",
        "loop-invariant-code-motion",
        "canonicalize",
    ];
    let pass = prop_oneof![
        4 => prop::sample::select(fixed.to_vec()).prop_map(String::from),
        2 => prop::collection::vec(0..5_i64, 1..4).prop_map(|sizes| format!("affine-loop-tile{{tile-sizes={}}}", joined(sizes, ","))),
        2 => Just(vec![0, 1, 2]).prop_shuffle().prop_map(|order| format!("affine-loop-interchange{{permutation={}}}", joined(order, ","))),
        1 => prop::sample::select(vec![-1, 2, 3]).prop_map(|factor| format!("affine-loop-unroll{{unroll-factor={factor}}}")),
        2 => (2..6).prop_map(|lanes| format!("affine-super-vectorize{{virtual-vector-size={lanes}}}")),
    ];
    prop::collection::vec(pass, 1..4).prop_map(|passes| passes.join(","))
}

proptest! {
    #![proptest_config(seeded(96))]

    #[test]
    fn the_output_of_random_nests_stays(source in loop_program(), pipeline in loop_passes()) {
        let mut ir = load(&source, Language::Mlir);
        let before = interpret::run(&ir, limits::PAGE_RUN_STEPS, None);
        prop_assert_eq!(before.trap, None, "{}", source);
        for entry in parse_pipeline(&pipeline).unwrap() {
            let outcome = entry.configure().unwrap().run(&mut ir, None);
            prop_assert!(outcome.is_ok(), "{outcome:?} in\n{source}");
            let after = interpret::run(&ir, limits::PAGE_RUN_STEPS, None);
            prop_assert!(after.output == before.output && after.trap.is_none(), "{}: {:?} in\n{source}", entry.name, after.trap);
        }
    }
}

proptest! {
    #![proptest_config(seeded(12))]

    #[test]
    fn every_step_on_random_nests_keeps_the_promises(source in loop_program(), pipeline in loop_passes()) {
        let ir = load(&source, Language::Mlir);
        let output = interpret::run(&ir, limits::PAGE_RUN_STEPS, None).output;
        check_stepping(ir, &parse_pipeline(&pipeline).unwrap(), &output);
    }

    #[test]
    fn every_step_on_lowered_toy_keeps_the_promises(program in toy_program(), pipeline in loop_passes()) {
        let loop_passes = parse_pipeline(&format!("affine-loop-fusion,{pipeline}")).unwrap();
        let pipeline = [default_pipeline(Language::Toy), loop_passes].concat();
        check_stepping(load(&program.source, Language::Toy), &pipeline, &program.output);
    }
}
