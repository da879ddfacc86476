//! Memory, locals and other things that run out.

use super::{assert_runs_alike, run};
use crate::backends::wasm::{self, WasmChecks};
use crate::source::Language;
use crate::tests::load;
use crate::tests::mlir_programs::joined;

fn main_with(body: &str) -> String {
    format!("func.func @main() {{\n%c0 = arith.constant 0 : index\n%x = arith.constant 1.5 : f64\n{body}\nreturn\n}}")
}

/// The engine allows one page, which a thousand buffers would not fit in.
#[test]
fn freed_memory_is_reused() {
    let leaf = "func.func @leaf() {\n%m = memref.alloca() : memref<2xf64>\nreturn\n}\n";
    let body = "affine.for %i = 0 to 1000 {\n%m = memref.alloc(%i) : memref<?xf64>\nfunc.call @leaf() : () -> ()
        memref.dealloc %m : memref<?xf64>\n}\nvector.print %x : f64";
    let compiled =
        wasm::compile(&load(&(leaf.to_owned() + &main_with(body)), Language::Mlir), WasmChecks::All).unwrap();
    assert_eq!(super::run_within(&compiled, 1, 1 << 16), ("1.5\n".into(), None));
    let leaking = main_with("affine.for %i = 0 to 1000 {\n%m = memref.alloc(%i) : memref<?xf64>\n}");
    let compiled = wasm::compile(&load(&leaking, Language::Mlir), WasmChecks::All).unwrap();
    assert!(super::run_within(&compiled, 1, 1 << 16).1.unwrap().message.contains("memory limit"));
}

#[test]
fn a_freed_buffer_is_caught_even_after_its_memory_is_reused() {
    let (alloc, ty) = ("memref.alloc() : memref<4xf64>", "memref<4xf64>");
    for body in [
        format!(
            "%m = {alloc}\n%any = memref.cast %m : {ty} to memref<?xf64>\nmemref.dealloc %m : {ty}\nmemref.store %x, %any[%c0] : memref<?xf64>"
        ),
        format!("%old = {alloc}\nmemref.dealloc %old : {ty}\n%new = {alloc}\nmemref.store %x, %old[%c0] : {ty}"),
        format!(
            "%m = {alloc}\naffine.for %i = 0 to 2 {{\nmemref.store %x, %m[%i] : {ty}\nmemref.dealloc %m : {ty}\n}}"
        ),
        format!(
            "%old = {alloc}\nmemref.store %x, %old[%c0] : {ty}\nmemref.dealloc %old : {ty}\n%new = {alloc}
            %y = memref.load %new[%c0] : {ty}\nvector.print %y : f64"
        ),
    ] {
        assert!(run(&main_with(&body), WasmChecks::All).1.is_some());
        assert_runs_alike(&load(&main_with(&body), Language::Mlir));
    }
}

#[test]
fn a_long_function_shares_its_locals() {
    let iteration = |n: usize| {
        format!(
            "%v{} = affine.for %i = 0 to 2 iter_args(%so_far = %v{n}) -> f64 {{
               %half = arith.divf %so_far, %x : f64\n%more = arith.addf %half, %v{} : f64\naffine.yield %more : f64\n}}\n",
            n + 1,
            n / 2
        )
    };
    let source = main_with(&format!(
        "%v0 = arith.negf %x : f64\n{}vector.print %v800 : f64",
        joined((0..800).map(iteration), "")
    ));
    let ir = load(&source, Language::Mlir);
    assert_runs_alike(&ir);
    let lines = wasm::compile(&ir, WasmChecks::Fast).unwrap().text();
    assert!(lines.iter().map(|line| line.text.matches("(local $").count()).sum::<usize>() < 800);
}

#[test]
fn what_no_engine_would_take_is_refused_at_its_place() {
    let wide = "vector<4000xf64>";
    for (source, line) in [
        (main_with("%v = vector.broadcast %x : f64 to vector<1000x1000xf64>"), 4),
        (
            format!("\nfunc.func @f(%v: {wide}) {{\nreturn\n}}\n")
                + &main_with(&format!("%v = ub.poison : {wide}\ncall @f(%v) : ({wide}) -> ()")),
            2,
        ),
    ] {
        let ir = load(&source, Language::Mlir);
        let error = wasm::compile(&ir, WasmChecks::Fast).err().unwrap();
        assert!(error.message.contains("limit"), "{}", error.message);
        assert_eq!(ir.source.line_and_column(error.span.start).0, line);
    }
}
