//! The command, run as a user runs it.

use std::io::Write;
use std::process::{Command, Stdio};

const PROGRAM: &str = "def main() { print(transpose(transpose([[1, 2]]))); }\n";

/// The exit code, standard output and standard error.
fn toyground(arguments: &str, input: impl AsRef<[u8]>) -> (i32, String, String) {
    let mut command = Command::new(env!("CARGO_BIN_EXE_toyground"));
    command.args(arguments.split_whitespace()).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut child = command.spawn().unwrap();
    _ = child.stdin.take().unwrap().write_all(input.as_ref());
    let output = child.wait_with_output().unwrap();
    (
        output.status.code().unwrap(),
        String::from_utf8(output.stdout).unwrap(),
        String::from_utf8(output.stderr).unwrap(),
    )
}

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
fn text_is_read_as_editors_save_it() {
    let utf16: Vec<_> = format!("\u{feff}{PROGRAM}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let latin1 = [b"# caf\xe9\r\n", PROGRAM.as_bytes()].concat();
    for bytes in [utf16, latin1] {
        assert_eq!(toyground("run - -x toy", bytes).1, "1.000000 2.000000 \n");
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
fn a_long_sum_is_not_nesting_and_deep_nesting_is_refused() {
    let sum = format!("def main() {{ print({}1); }}", "1 + ".repeat(9_999));
    assert_eq!(toyground("compile - -x toy -emit=jit", sum).1, "10000.000000 ");
    let nested = |depth| format!("def main() {{ print({}1{}); }}", "(".repeat(depth), ")".repeat(depth));
    assert_eq!(toyground("run - -x toy", nested(256)).1, "1.000000 ");
    assert!(toyground("run - -x toy", nested(100_000)).2.contains("limit of 300"));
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
fn aliases_that_double_forty_times_are_refused_at_a_limit() {
    let aliases: String = (0..40).map(|n| format!("#a{} = [#a{n}, #a{n}]\n", n + 1)).collect();
    assert!(toyground("opt -", format!("#a0 = 1\n{aliases}module attributes {{x.y = #a40}} {{}}")).2.contains("limit"));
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
