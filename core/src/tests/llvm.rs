//! Programs print the same after every step on the way down to the LLVM dialect.

use super::stepping::check_stepping;
use super::toy_programs::toy_program;
use super::{load, seeded, vectors};
use crate::formats::parse_pipeline;
use crate::source::Language;
use crate::{interpret, limits};
use proptest::prelude::*;

const DOWN: &str = "lower-affine,convert-scf-to-cf,convert-to-llvm";

const FILES: [&str; 4] = [
    include_str!("../../tests/golden/subset/run-control.mlir"),
    include_str!("../../tests/golden/subset/run-memref.mlir"),
    include_str!("../../tests/golden/subset/run-vector.mlir"),
    include_str!("../../tests/golden/llvm/scf-to-cf.mlir"),
];

#[test]
fn each_kind_of_op_keeps_its_meaning_at_every_step() {
    for case in FILES.iter().flat_map(|file| file.split("// -----\n")).filter(|case| case.contains("@main")) {
        let ir = load(&format!("module {{\n{case}}}"), Language::Mlir);
        let run = interpret::run(&ir, limits::PAGE_RUN_STEPS, None);
        assert_eq!(run.trap, None, "in:\n{case}");
        check_stepping(ir, &parse_pipeline(DOWN).unwrap(), &run.output);
    }
}

/// Each step is run, so the programs stay small.
const MOST_OPS: usize = 60;

proptest! {
    #![proptest_config(seeded(12))]

    #[test]
    fn toy_programs_reach_llvm_and_are_optimized_there(program in toy_program()) {
        let mut ir = load(&program.source, Language::Toy);
        for pass in parse_pipeline("inline,toy-shape-inference,toy-to-affine,canonicalize,cse").unwrap() {
            pass.configure().unwrap().run(&mut ir, None).unwrap();
        }
        prop_assume!(ir.all_ops().len() <= MOST_OPS);
        check_stepping(ir, &parse_pipeline("toy-to-llvm,llvm-optimize{max-ops=250}").unwrap(), &program.output);
    }

    #[test]
    fn transfers_reach_llvm_directly(case in vectors::case()) {
        let ir = load(&case.source(), Language::Mlir);
        let before = interpret::run(&ir, limits::PAGE_RUN_STEPS, None);
        check_stepping(ir, &parse_pipeline(DOWN).unwrap(), &before.output);
    }
}
