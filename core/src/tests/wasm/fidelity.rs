//! The back end does not do the learner's passes for them, and its own lowerings lose no check.

use super::assert_runs_alike;
use crate::backends::wasm::{self, WasmChecks};
use crate::formats::parse_pipeline;
use crate::interpret::IntPredicate;
use crate::source::Language;
use crate::tests::load;

pub(super) fn count(source: &str, language: Language, passes: &str, instruction: &str) -> usize {
    let mut ir = load(source, language);
    for entry in parse_pipeline(passes).unwrap() {
        entry.configure().unwrap().run(&mut ir, None).unwrap();
    }
    let lines = wasm::compile(&ir, WasmChecks::Fast).unwrap().text();
    lines.iter().map(|line| line.text.matches(instruction).count()).sum()
}

#[test]
fn only_the_pass_unrolls() {
    let source = "def main() { var a = range(256, 256); print(a @ a); }";
    let products =
        |passes| count(source, Language::Toy, &format!("toy-shape-inference,toy-to-affine,{passes}"), "f64.mul");
    assert_eq!((products("cse"), products("affine-loop-unroll{unroll-factor=4}")), (1, 4));
}

#[test]
fn only_the_pass_forwards_a_store() {
    let source = "func.func @main() {
      %m = memref.alloc() : memref<1000000xf64>\n%x = arith.constant 2.0 : f64
      affine.for %i = 0 to 1000000 {
        affine.store %x, %m[%i] : memref<1000000xf64>\n%y = affine.load %m[%i] : memref<1000000xf64>
        %z = arith.mulf %y, %y : f64\naffine.store %z, %m[%i] : memref<1000000xf64>
      }
      toy.print %m : memref<1000000xf64>\nreturn
    }";
    let accesses = |passes| ["f64.load", "f64.store"].map(|access| count(source, Language::Mlir, passes, access));
    assert_eq!((accesses("cse"), accesses("affine-scalrep")), ([2, 2], [1, 1]));
}

#[test]
fn a_lowered_mod_needs_no_bounds_check() {
    let source = "def main() { var a = range(6, 10) + 1; var b<4, 15> = a; print(b); }";
    assert_eq!(count(source, Language::Toy, "", "out of bounds"), 0);
}

#[test]
fn a_map_still_stops_where_its_arithmetic_would_go_on() {
    let map = |result| format!("affine_map<(d0)[s0] -> ({result})>(%a)[%b]");
    let ops = [
        format!("%r = affine.apply {}", map("d0 mod s0")),
        format!("%r = affine.min {}", map("3, (d0 floordiv s0) ceildiv s0")),
        format!("affine.for %i = 0 to min {} {{ vector.print %i : index }}", map("2, d0 ceildiv s0")),
        "affine.if affine_set<(d0)[s0] : (d0 mod s0 == 0)>(%a)[%b] { vector.print %a : index }".into(),
        "%m = memref.alloca() : memref<9xindex>\naffine.store %a, %m[%a mod symbol(%b)] : memref<9xindex>".into(),
        "scf.parallel (%i, %j) = (%a, %a) to (%a, %b) step (%a, %b) { scf.reduce }".into(),
    ];
    let values = [
        "arith.constant 7",
        "arith.constant 0",
        "arith.constant -1",
        "arith.constant -9223372036854775808",
        "ub.poison",
    ];
    for op in &ops {
        for (a, b) in values.iter().flat_map(|a| values.iter().map(move |b| (a, b))) {
            let source = format!(
                "func.func @f(%a: index, %b: index) {{\n{op}\nreturn\n}}
                func.func @main() {{ %a = {a} : index\n%b = {b} : index\ncall @f(%a, %b) : (index, index) -> ()\nreturn }}"
            );
            assert_runs_alike(&load(&source, Language::Mlir));
        }
    }
}

#[test]
fn a_comparison_is_decided_early_only_if_all_iterations_agree() {
    let mut body = String::new();
    for (number, predicate) in (-1..5).flat_map(|number| IntPredicate::WORDS.iter().map(move |word| (number, word))) {
        let name = format!("%{predicate}{}", number + 1);
        body += &format!(
            "{name}_c = arith.constant {number} : index\n{name} = arith.cmpi {predicate}, %i, {name}_c : index\n"
        );
        body += &format!("vector.print {name} : i1\n");
    }
    assert_runs_alike(&load(
        &format!("func.func @main() {{ affine.for %i = 0 to 4 {{\n{body}}}\nreturn }}"),
        Language::Mlir,
    ));
}
