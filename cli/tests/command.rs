//! The command, run as a user runs it.

mod running;

use running::toyground;
use std::process::Command;

const PROGRAM: &str = "def main() { print(transpose(transpose([[1, 2]]))); }\n";

#[test]
fn compile_takes_flags_in_any_order_with_one_dash_or_two() {
    let (code, optimized, _) = toyground("compile - -x toy -emit=mlir -opt", PROGRAM);
    assert!(code == 0 && optimized.contains("toy.print") && !optimized.contains("transpose"));
    assert_eq!(toyground("compile --opt --x=toy -chapter 3 --emit mlir -", PROGRAM).1, optimized);
    assert_eq!(toyground("compile - -x toy -emit=jit", PROGRAM).1, "1.000000 2.000000 \n");
}

#[test]
fn passes_come_as_flags_or_as_a_pipeline() {
    let (_, by_flags, dumps) =
        toyground("opt - -x toy --canonicalize=max-iterations=3 -cse --mlir-print-ir-after-all", PROGRAM);
    assert_eq!(dumps.matches("IR Dump After").count(), 2);
    assert_eq!(toyground("opt - -x toy --pass-pipeline builtin.module(canonicalize,cse)", PROGRAM).1, by_flags);
    assert_eq!(toyground("run -", by_flags).1, "1.000000 2.000000 \n");
}

#[test]
fn every_error_exits_1_and_names_its_cause() {
    for (arguments, input, complaint) in [
        (
            "run - -x toy",
            "def main() {\n  print(b);\n}",
            "<stdin>:2:9: error: there is no variable `b`\n  print(b);\n        ^\n",
        ),
        ("run -", "", "no `main` function"),
        ("opt - --canonicalise", "", "did you mean `canonicalize`?"),
        ("opt - --canonicalize=max-iterations=x", "", "takes a whole number"),
        ("opt - --cse=fast", "", "has no option `fast`"),
        ("opt missing.mlir", "", "cannot read `missing.mlir`"),
        ("compile - -x toy", PROGRAM, "--emit"),
        ("compile - -emit=ast", "", "only Toy has an AST"),
    ] {
        let (code, output, errors) = toyground(arguments, input);
        assert!(code == 1 && output.is_empty() && errors.contains(complaint), "{arguments}: {errors}");
    }
}

#[test]
fn trace_prints_a_line_of_json_for_each_rewrite() {
    let trace = toyground("trace - -x toy --canonicalize", PROGRAM).1;
    let steps: Vec<serde_json::Value> = trace.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    assert_eq!(
        steps.iter().map(|step| &step["pattern"]).collect::<Vec<_>>(),
        ["SimplifyRedundantTranspose", "EraseDeadOp"]
    );
    assert_eq!(steps[0]["erased"][0]["name"], "toy.transpose");
}

#[test]
fn link_holds_the_source_and_the_passes() {
    let url = toyground("link - -x toy --cse --base https://example.org/toy/#old", PROGRAM).1;
    let fragment = url.trim().strip_prefix("https://example.org/toy/").unwrap();
    let program = toyground_core::playground::Link::from_fragment(fragment).unwrap().unwrap().program;
    assert_eq!((&program.source[..], &program.passes[0].name[..], program.passes.len()), (PROGRAM, "cse", 1));
}

#[test]
fn stats_count_accesses_through_the_cache_that_the_flags_describe() {
    // 16 elements of 8 bytes are written, and then read for the print. They span 4 lines of 32 bytes, or 2 of 64.
    let stats = |flags: &str| {
        toyground(&format!("run - -x toy --toy-to-affine --stats {flags}"), "def main() { print(range(16)); }")
    };
    assert_eq!(stats("").2, "loads: 16\nstores: 16\nhits: 28\nmisses: 4\n");
    assert_eq!(
        stats("--cache-size 64 --cache-line=64 --cache-ways 1").2,
        "loads: 16\nstores: 16\nhits: 28\nmisses: 4\n"
    );
    assert_eq!(stats("--cache-size 64 --cache-ways 0").2, "loads: 16\nstores: 16\nhits: 24\nmisses: 8\n");
    let (code, _, complaint) = stats("--cache-line 24");
    assert!(code == 1 && complaint.contains("power of two"), "{complaint}");
}

#[test]
fn webassembly_is_run_or_written() {
    assert_eq!(toyground("run - -x toy --engine=wasm", PROGRAM), (0, "1.000000 2.000000 \n".into(), String::new()));
    assert!(toyground("wasm - -x toy --text", PROGRAM).1.contains("(export \"main\""));
    let file = std::path::Path::new(env!("CARGO_TARGET_TMPDIR")).join("module.wasm");
    let mut command = Command::new(env!("CARGO_BIN_EXE_toyground"));
    assert!(command.args(["wasm", "../frontend/examples/cube.toy", "-o"]).arg(&file).status().unwrap().success());
    assert!(std::fs::read(file).unwrap().starts_with(b"\0asm"));

    let dividing = "func.func @main() {\n%0 = arith.constant 0 : i32\n%1 = arith.divsi %0, %0 : i32\nreturn\n}";
    assert_eq!(toyground("run - --engine=wasm", dividing), toyground("run -", dividing));
    assert_eq!(toyground("run - --engine=wasm --stats", dividing).0, 1);
}

#[test]
fn verify_exits_1_only_for_a_counterexample() {
    let pattern = |result: &str| {
        format!(
            "include \"mlir/IR/PatternBase.td\"\ninclude \"toy/Ops.td\"\ndef P : Pat<(AddOp $a, (NegOp $b)), {result}>;"
        )
    };
    let (code, output, _) = toyground("verify -", pattern("(SubOp $a, $b)"));
    assert!(code == 0 && output.contains("no counterexample"), "{output}");
    let (code, output, errors) = toyground("verify -", pattern("(SubOp $b, $a)"));
    assert!(code == 1 && output.contains("func.func @main") && errors.starts_with("<stdin>:3:5: error:"), "{errors}");
}

#[test]
fn memory_gives_the_totals_and_each_leak_at_its_allocation() {
    let program = "func.func @main() {\n%a = memref.alloc() : memref<4xi16>\n%b = memref.alloc() : memref<4xi16>
        memref.copy %a, %b : memref<4xi16> to memref<4xi16>\nmemref.dealloc %a : memref<4xi16>\nreturn\n}";
    for passes in ["", "--toy-to-llvm"] {
        let (code, _, report) = toyground(&format!("run - --memory {passes}"), program);
        assert!(code == 0 && report.starts_with("allocations: 2\npeak bytes: 16\n"), "{report}");
        assert!(report.contains("<stdin>:3:1: warning: this buffer of 8 bytes is never freed"), "{report}");
    }
    assert!(toyground("run - --memory", program).2.contains("copied bytes: 8\n"));
}

#[test]
fn another_entry_point_has_its_result_printed() {
    let program = "func.func private @entry() -> i32 {\n%n = arith.constant 42 : i32\nreturn %n : i32\n}";
    for flags in ["", "--engine=wasm", "--symbol-dce"] {
        assert_eq!(
            toyground(&format!("run - -e entry --entry-point-result=i32 {flags}"), program),
            (0, "42\n".into(), String::new())
        );
    }
    assert_eq!(toyground("run - -e entry --entry-point-result=f32", program).0, 1);
}
