//! A pass changes only what its anchor names, as in real MLIR where that is installed.

#[expect(dead_code, reason = "each test uses its own part of this module")]
mod real_mlir;

use toyground_core::driver::{PrintOptions, Source};
use toyground_core::playground::{Language, parse_pipeline};

/// Each function has a dead op and a loop, and each module a dead function.
fn nested_modules() -> String {
    let body = "%dead = arith.constant 7 : i32\naffine.for %i = 0 to 8 { affine.store %x, %m[%i] : memref<8xf32> }";
    let contents = |name: &str| {
        format!(
            "func.func @{name}(%m: memref<8xf32>, %x: f32) {{ {body}\nreturn }}
             llvm.func @low_{name}() {{ %dead = llvm.mlir.constant(7 : i32) : i32\nllvm.return }}
             func.func private @unused_{name}() {{ return }}"
        )
    };
    format!("module {{ {} module {{ {} module {{ {} }} }} }}", contents("outer"), contents("middle"), contents("inner"))
}

/// The IR after the pipeline and its remarks, or its error.
fn apply(source: &str, language: Language, pipeline: &str) -> Result<(String, String), String> {
    let (mut module, mut remarks) = (Source::new("test", source, language).load().unwrap(), String::new());
    for pass in parse_pipeline(pipeline).unwrap() {
        remarks += &module.apply(&pass).map_err(|error| error.to_string())?.to_string();
    }
    Ok((module.print(PrintOptions::default()), remarks))
}

#[test]
fn a_pass_leaves_alone_what_mlir_leaves_alone() {
    let source = nested_modules();
    for (inside, word, left) in [
        ("cse", "constant", 0),
        ("func.func(cse)", "constant", 5),
        ("llvm.func(canonicalize)", "constant", 5),
        ("any(cse)", "constant", 0),
        ("builtin.module(cse)", "constant", 2),
        ("builtin.module(func.func(canonicalize))", "constant", 5),
        ("builtin.module(builtin.module(any(cse)))", "constant", 4),
        ("builtin.module(symbol-dce)", "@unused", 1),
        ("builtin.module(func.func(lower-affine))", "affine.for", 2),
        ("func.func(affine-loop-tile{tile-size=2})", "affine.for", 4),
        ("builtin.module(func.func(affine-loop-unroll{unroll-factor=-1}))", "affine.for", 2),
    ] {
        let pipeline = format!("builtin.module({inside})");
        let (ours, _) = apply(&source, Language::Mlir, &pipeline).unwrap();
        assert_eq!(ours.matches(word).count(), left, "{pipeline}");
        if let Some(theirs) = real_mlir::tool("mlir-opt", &[&format!("--pass-pipeline={pipeline}")], &source) {
            assert_eq!(theirs.unwrap().matches(word).count(), left, "{pipeline} in mlir-opt");
        }
    }
}

#[test]
fn no_pass_changes_a_function_outside_its_anchor() {
    let names = "inline,canonicalize,cse,symbol-dce,loop-invariant-code-motion,affine-loop-fusion,affine-scalrep,\
        affine-loop-tile,affine-super-vectorize,affine-loop-unroll,lower-vector-transfers,lower-affine,\
        convert-scf-to-cf,convert-to-llvm,llvm-optimize";
    let outer_part =
        |text: String| text.split_once("\n  module {").unwrap().0.split_once("module {").unwrap().1.to_owned();
    let source = nested_modules();
    let (before, _) = apply(&source, Language::Mlir, "").unwrap();
    let (after, _) = apply(&source, Language::Mlir, &format!("builtin.module(builtin.module({names}))")).unwrap();
    assert_eq!(after.matches("func.func").count(), 2);
    assert_eq!(outer_part(after), outer_part(before));
}

#[test]
fn an_anchor_that_keeps_a_pass_idle_is_named() {
    let (_, remarks) =
        apply("def main() { var a<1> = [1]; print(a); }", Language::Toy, "func.func(canonicalize)").unwrap();
    assert!(remarks.contains("the anchor `func.func(…)` keeps the pass from some functions"), "{remarks}");
}

#[test]
fn a_pass_on_modules_stands_in_a_function_anchor_only_if_that_covers_all() {
    let toy = "def main() { print([1]); }";
    assert_eq!(apply(toy, Language::Toy, "toy.func(toy-to-affine)"), apply(toy, Language::Toy, "toy-to-affine"));
    for pipeline in ["func.func(symbol-dce)", "func.func(convert-to-llvm)"] {
        let error = apply(&nested_modules(), Language::Mlir, pipeline).unwrap_err();
        assert!(error.contains("works on a whole module, so it cannot stand in `func.func(…)`"), "{error}");
    }
}
