//! Checks against MLIR 22. Where it is not installed, under `$MLIR` or Debian's prefix, they check nothing.

use std::io::Write;
use std::path::PathBuf;
use std::process::{Command, Stdio};

const TO_LLVM: &str = "--pass-pipeline=builtin.module(convert-linalg-to-loops,func.func(lower-vector-multi-reduction),convert-vector-to-scf,convert-math-to-funcs,\
    expand-strided-metadata,lower-affine,convert-scf-to-cf,convert-vector-to-llvm,convert-math-to-llvm,arith-expand,\
    convert-arith-to-llvm,convert-index-to-llvm,finalize-memref-to-llvm,convert-func-to-llvm,convert-cf-to-llvm,\
    convert-ub-to-llvm,reconcile-unrealized-casts)";

pub fn prefix() -> PathBuf {
    std::env::var_os("MLIR").unwrap_or("/usr/lib/llvm-22".into()).into()
}

/// The tool's output, or its complaint. `None` if it is not installed.
pub fn tool(name: &str, flags: &[&str], input: &str) -> Option<Result<String, String>> {
    let mut command = Command::new(prefix().join("bin").join(name));
    let mut child =
        command.args(flags).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().ok()?;
    child.stdin.take().unwrap().write_all(input.as_bytes()).unwrap();
    let output = child.wait_with_output().unwrap();
    let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
    Some(if output.status.success() { Ok(text(&output.stdout)) } else { Err(text(&output.stderr)) })
}

fn succeeding(name: &str, flags: &[&str], input: &str) -> Option<String> {
    Some(tool(name, flags, input)?.unwrap_or_else(|complaint| panic!("{name} says: {complaint}\nabout:\n{input}")))
}

pub fn assert_accepts(generic: &str) {
    succeeding("mlir-opt", &["--allow-unregistered-dialect"], generic);
}

pub fn assert_rejects(source: &str) {
    assert!(tool("mlir-opt", &[], source).is_none_or(|outcome| outcome.is_err()), "mlir-opt accepts:\n{source}");
}

pub fn assert_prints_alike(source: &str, custom: &str, generic: &str) {
    for (flags, ours) in [(&[][..], custom), (&["--mlir-print-op-generic"], generic)] {
        // Some linalg ops show a cache of their maps in MLIR's generic form. It says nothing, and we keep none.
        if let Some(theirs) = succeeding("mlir-opt", flags, source).filter(|text| !text.contains("linalg.memoized")) {
            assert!(theirs.trim_end() == ours.trim_end(), "mlir-opt prints:\n{theirs}\nand we print:\n{ours}");
        }
    }
}

pub fn assert_runs_alike(listing: &str, output: &str) {
    let to_buffers = "(one-shot-bufferize{bufferize-function-boundaries},scf-forall-to-for,";
    let pipeline = if listing.contains("tensor<") { TO_LLVM.replacen('(', to_buffers, 1) } else { TO_LLVM.into() };
    if let Some(lowered) = succeeding("mlir-opt", &[&pipeline], listing) {
        assert_lowered_runs_alike(&lowered, output);
    }
}

/// Returns whether there is an `mlir-runner` to ask.
pub fn assert_lowered_runs_alike(lowered: &str, output: &str) -> bool {
    let libraries = format!("-shared-libs={}", prefix().join("lib/libmlir_c_runner_utils.so.22.1").display());
    if !lowered.contains("@main(") {
        return false;
    }
    let head = lowered.lines().find_map(|line| line.split_once("@main() -> "));
    let result = head.and_then(|(_, rest)| rest.split(' ').next()).unwrap_or("void");
    // It prints no other kind of result.
    if !["void", "i32", "i64", "f32"].contains(&result) {
        return false;
    }
    let theirs = succeeding("mlir-runner", &["-O0", &format!("-entry-point-result={result}"), &libraries], lowered);
    // It prints the result ahead of what the program has buffered.
    let theirs = theirs.map(|text| match text.split_once('\n') {
        Some((first, rest)) if result != "void" && !output.starts_with(first) => format!("{rest}{first}\n"),
        _ => text,
    });
    // The sign of a NaN depends on the processor.
    theirs.inspect(|theirs| assert_eq!(output, theirs.replace("-nan", "nan"), "mlir-runner prints otherwise")).is_some()
}

pub fn assert_lli_runs_alike(llvm_ir: &str, output: &str) {
    // A `main` that returns nothing leaves `lli`'s exit status to chance, so another function calls it.
    let wrapped = format!("{llvm_ir}define i32 @start() {{\n  call void @main()\n  ret i32 0\n}}");
    let library = format!("--dlopen={}", prefix().join("lib/libmlir_c_runner_utils.so.22.1").display());
    if let Some(theirs) = succeeding("lli", &["--entry-function=start", &library], &wrapped) {
        assert_eq!(output, theirs, "lli prints otherwise");
    }
}
