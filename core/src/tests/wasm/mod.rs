//! WebAssembly must print what the interpreter prints, and stop where and why it stops.

mod arithmetic;
mod bounds;
mod fidelity;
mod jumps;
mod kernels;
mod layouts;
mod meanings;
mod pipelines;
mod resources;

use super::load;
use crate::backends::wasm::{self, Compiled, WasmChecks, WasmHost};
use crate::diagnostic::Diagnostic;
use crate::ir::Ir;
use crate::source::Language;
use crate::{interpret, limits};
use wasmi::{Caller, Config, Engine, Error, Linker, Module, Store, StoreLimits, StoreLimitsBuilder, Val};

fn run_repeatedly(compiled: &Compiled, times: usize) -> (String, Option<Diagnostic>) {
    run_within(compiled, times, 1 << 26)
}

/// Calls `main` so many times, and returns what the last call printed and what stopped it.
fn run_within(compiled: &Compiled, times: usize, memory_bytes: usize) -> (String, Option<Diagnostic>) {
    let engine =
        Engine::new(Config::default().set_max_recursion_depth(2 * limits::CALL_DEPTH).set_max_stack_height(1 << 26));
    let (module, mut linker) = (Module::new(&engine, &compiled.bytes).unwrap(), Linker::new(&engine));
    for import in module.imports() {
        let name = import.name().to_owned();
        if let Some(compute) = compiled.host().math_function(&name) {
            match compute {
                interpret::Compute::Unary(compute) => {
                    linker.func_wrap(import.module(), import.name(), compute).unwrap()
                }
                interpret::Compute::Binary(compute) => {
                    linker.func_wrap(import.module(), import.name(), compute).unwrap()
                }
            };
            continue;
        }
        let hand_on = move |mut caller: Caller<(WasmHost, StoreLimits)>, arguments: &[Val], _: &mut [Val]| {
            let argument = &arguments[0];
            let bits =
                argument.i64().or(argument.i32().map(i64::from)).or(argument.f64().map(|it| it.to_bits() as i64));
            caller.data_mut().0.call(&name, bits.unwrap()).then_some(()).ok_or_else(|| Error::new("stop"))
        };
        linker.func_new(import.module(), import.name(), import.ty().func().unwrap().clone(), hand_on).unwrap();
    }
    let mut store = Store::new(&engine, (compiled.host(), StoreLimitsBuilder::new().memory_size(memory_bytes).build()));
    store.limiter(|data| &mut data.1);
    let main =
        linker.instantiate_and_start(&mut store, &module).unwrap().get_typed_func::<(), ()>(&store, "main").unwrap();
    for _ in 0..times {
        store.data_mut().0 = compiled.host();
        if let Err(error) = main.call(&mut store, ()) {
            store.data_mut().0.fail(&format!("the engine stopped: {error}"));
        }
    }
    store.into_data().0.finish()
}

fn run(source: &str, checks: WasmChecks) -> (String, Option<String>) {
    let (output, trap) = run_repeatedly(&wasm::compile(&load(source, Language::Mlir), checks).unwrap(), 1);
    (output, trap.map(|trap| trap.message))
}

/// A transfer is checked at its corners, so it may name another of its cells than the interpreter does. The limits differ.
fn gist(trap: &Diagnostic) -> (crate::source::Span, String) {
    let message = if trap.message.contains("limit") { "limit" } else { &trap.message };
    let is_cell_vague = message.contains("`in_bounds`");
    (trap.span, message.chars().filter(|&c| !is_cell_vague || c.is_alphabetic()).collect())
}

pub(super) fn assert_runs_alike(ir: &Ir) {
    let expected = interpret::run(ir, limits::PAGE_RUN_STEPS, None);
    let needs_all_checks =
        |trap: &Diagnostic| ["uninitialized", "freed", "constant"].iter().any(|it| trap.message.contains(it));
    for checks in [WasmChecks::All, WasmChecks::Fast] {
        if checks == WasmChecks::Fast && expected.trap.as_ref().is_some_and(needs_all_checks) {
            continue;
        }
        let compiled = wasm::compile(ir, checks).unwrap_or_else(|error| panic!("{error:?} in:\n{}", ir.source.text));
        // The second call must find nothing left over from the first.
        let (output, trap) = run_repeatedly(&compiled, 2);
        let (got, wanted) = ((&output, trap.as_ref().map(gist)), (&expected.output, expected.trap.as_ref().map(gist)));
        assert_eq!(got, wanted, "with {checks:?} checks , of:\n{}", ir.source.text);
        assert_text_is_the_module(ir, &compiled);
    }
}

fn assert_text_is_the_module(ir: &Ir, compiled: &Compiled) {
    let lines = compiled.text();
    assert!(
        lines.iter().filter_map(|line| line.op).all(|op| ir.is_live(op)),
        "a line stems from an op that is not there"
    );
    let text: String = lines.into_iter().map(|line| line.text + "\n").collect();
    let assembled = wat::parse_str(&text).unwrap_or_else(|error| panic!("{error}\nin:\n{text}"));
    assert!(standard_sections(&assembled) == standard_sections(&compiled.bytes), "the bytes are not those of:\n{text}");
}

/// A module without the custom sections at its end, which hold names and messages.
fn standard_sections(module: &[u8]) -> &[u8] {
    let mut at = 8;
    while module.get(at).is_some_and(|&id| id != 0) {
        let digits = 1 + module[at + 1..].iter().take_while(|&&byte| byte >= 0x80).count();
        let size = module[at + 1..][..digits].iter().rev().fold(0, |size, byte| size << 7 | usize::from(byte & 0x7F));
        at += 1 + digits + size;
    }
    &module[..at]
}
