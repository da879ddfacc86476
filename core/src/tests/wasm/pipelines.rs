//! Generated programs and the golden files, at each stage of a pipeline.

use super::assert_runs_alike;
use crate::formats::parse_pipeline;
use crate::interpret;
use crate::ir::Ir;
use crate::source::Language;
use crate::tests::toy_programs::toy_program;
use crate::tests::{load, seeded, tiling, vectors};
use proptest::prelude::*;
use proptest::sample::select;
use std::path::Path;

pub(super) const TO_LLVM: &str = "lower-vector-transfers,lower-affine,convert-scf-to-cf,convert-to-llvm";
const TO_SHAPES: &str = "inline,canonicalize,toy-shape-inference,canonicalize";

pub(super) fn assert_each_stage_runs_alike(mut ir: Ir, pipeline: &str) {
    assert_runs_alike(&ir);
    for entry in parse_pipeline(pipeline).unwrap() {
        let pass = entry.configure().unwrap();
        if pass.run_unverified(&mut ir, None).unwrap().0 {
            assert_runs_alike(&ir);
        }
    }
}

/// Ways on from linalg ops.
fn lowering() -> impl Strategy<Value = &'static str> {
    select(vec![
        "convert-linalg-to-loops,canonicalize",
        "convert-linalg-to-affine-loops,lower-affine",
        "linalg-vectorize{vector-size=2}",
        "linalg-vectorize{vector-size=3},convert-linalg-to-loops,lower-vector-transfers,toy-to-llvm",
        "linalg-vectorize{vector-size=5},lower-vector-transfers",
    ])
}

proptest! {
    #![proptest_config(seeded(24))]

    #[test]
    fn toy_programs(program in toy_program(), tiling in tiling::tiling_pass(), lowering in lowering()) {
        assert_each_stage_runs_alike(load(&program.source, Language::Toy), &format!("{TO_SHAPES},toy-to-linalg,{tiling},{lowering}"));
    }

    #[test]
    fn toy_programs_down_to_llvm(program in toy_program(), is_fused: bool) {
        let fusion = if is_fused { "affine-loop-fusion,affine-scalrep," } else { "" };
        assert_each_stage_runs_alike(load(&program.source, Language::Toy), &format!("{TO_SHAPES},toy-to-affine,{fusion}toy-to-llvm"));
    }

    #[test]
    fn linalg_ops(case in tiling::case(), tiling in tiling::tiling_pass(), lowering in lowering()) {
        assert_each_stage_runs_alike(load(&case.source(), Language::Mlir), &format!("{tiling},{lowering}"));
    }

    #[test]
    fn transfers(case in vectors::case(), is_narrow: bool, lowering in select(vec!["lower-vector-transfers", "convert-vector-to-scf"])) {
        let source = if is_narrow { case.source().replace("i64", "i32") } else { case.source() };
        assert_each_stage_runs_alike(load(&source, Language::Mlir), &format!("{lowering},{TO_LLVM}"));
    }
}

/// Among them is a case for each of the interpreter's traps.
#[test]
fn golden_files() {
    let (folders, mut count) =
        (std::fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/golden")).unwrap(), 0);
    for file in folders.flat_map(|folder| std::fs::read_dir(folder.unwrap().path()).unwrap()) {
        let path = file.unwrap().path();
        let (language, separator) = match path.extension().unwrap().to_str() {
            Some("toy") => (Language::Toy, "# -----\n"),
            Some("mlir") => (Language::Mlir, "// -----\n"),
            _ => continue,
        };
        for case in std::fs::read_to_string(&path).unwrap().split(separator) {
            let (context, _) = crate::load::open("test", case);
            let Ok((generated, _)) = crate::load::load(&context, load::Reading::strict(language)) else { continue };
            let trap = interpret::run(&generated.ir, 1_000_000, None).trap;
            if trap.is_none_or(|trap| {
                !trap.message.contains("steps")
                    && !trap.message.contains("`main` function")
                    && !trap.message.contains("`main` must")
            }) {
                assert_runs_alike(&generated.ir);
                count += 1;
            }
        }
    }
    assert!(count > 30, "only {count} cases ran");
}
