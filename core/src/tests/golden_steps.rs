//! What stepping promises, on the MLIR programs of the golden tests.

use super::load;
use super::stepping::check_stepping;
use crate::formats::parse_pipeline;
use crate::source::Language;
use crate::{interpret, limits};

const FILES: [&str; 6] = [
    include_str!("../../tests/golden/subset/run-control.mlir"),
    include_str!("../../tests/golden/subset/run-memref.mlir"),
    include_str!("../../tests/golden/subset/run-vector.mlir"),
    include_str!("../../tests/golden/subset/simplify-control.mlir"),
    include_str!("../../tests/golden/subset/simplify-data.mlir"),
    include_str!("../../tests/golden/subset/lower-affine.mlir"),
];

#[test]
fn simplifying_and_lowering_keep_every_step_valid_and_the_output_the_same() {
    for case in FILES.iter().flat_map(|file| file.split("// -----\n")) {
        let ir = load(&format!("module {{\n{case}}}"), Language::Mlir);
        let run = interpret::run(&ir, limits::PAGE_RUN_STEPS, None);
        assert_eq!(run.trap, None, "in:\n{case}");
        for pipeline in ["canonicalize,cse", "lower-affine,inline"] {
            check_stepping(ir.clone(), &parse_pipeline(pipeline).unwrap(), &run.output);
        }
    }
}
