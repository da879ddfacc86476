//! Runs a WebAssembly module, in wasmi.

use toyground_core::driver::{Compute, WasmHost};
use wasmi::{Caller, CompilationMode, Config, Engine, Error, Linker, Module, Store, TrapCode, Val};

/// Fuel is spent at about one unit an instruction.
const FUEL: u64 = 5_000_000_000;
/// The module keeps its own count of calls, which stops it first.
const CALL_DEPTH: usize = 100_000;
const STACK_BYTES: usize = 256 << 20;

/// Runs `main`. The host then knows what was printed, and what went wrong.
pub fn run(bytes: &[u8], host: WasmHost) -> WasmHost {
    run_with_fuel(bytes, host, FUEL)
}

fn run_with_fuel(bytes: &[u8], host: WasmHost, fuel: u64) -> WasmHost {
    let mut config = Config::default();
    config.consume_fuel(true).compilation_mode(CompilationMode::Eager);
    config.set_max_recursion_depth(CALL_DEPTH).set_max_stack_height(STACK_BYTES);
    let mut store = Store::new(&Engine::new(&config), host);
    if let Err(error) = call_main(&mut store, bytes, fuel) {
        store.data_mut().fail(&match error.as_trap_code() {
            Some(TrapCode::OutOfFuel) => format!("the program ran past the limit of {fuel} instructions"),
            Some(TrapCode::StackOverflow) => format!("calls are nested past the stack's limit of {STACK_BYTES} bytes"),
            _ => format!("the WebAssembly engine stopped: {error}"),
        });
    }
    store.into_data()
}

fn call_main(store: &mut Store<WasmHost>, bytes: &[u8], fuel: u64) -> Result<(), Error> {
    let module = Module::new(store.engine(), bytes)?;
    let mut linker = Linker::new(store.engine());
    for import in module.imports() {
        let (name, Some(ty)) = (import.name().to_owned(), import.ty().func()) else { continue };
        if let Some(compute) = store.data().math_function(&name) {
            match compute {
                Compute::Unary(compute) => linker.func_wrap(import.module(), import.name(), compute)?,
                Compute::Binary(compute) => linker.func_wrap(import.module(), import.name(), compute)?,
            };
            continue;
        }
        let hand_on = move |mut caller: Caller<WasmHost>, arguments: &[Val], _: &mut [Val]| {
            let argument = match arguments {
                [Val::I32(integer)] => (*integer).into(),
                [Val::I64(integer)] => *integer,
                [Val::F64(float)] => float.to_bits() as i64,
                _ => 0,
            };
            caller.data_mut().call(&name, argument).then_some(()).ok_or_else(|| Error::new("the host said to stop"))
        };
        linker.func_new(import.module(), import.name(), ty.clone(), hand_on)?;
    }
    store.set_fuel(fuel)?;
    linker.instantiate_and_start(&mut *store, &module)?.get_typed_func::<(), ()>(&*store, "main")?.call(store, ())
}

#[cfg(test)]
mod tests {
    use super::*;
    use toyground_core::driver::{Source, WasmChecks};
    use toyground_core::playground::Language;

    #[test]
    fn an_endless_loop_reaches_the_limit_and_keeps_its_output() {
        let text = "func.func @main() {\nvector.print str \"so far\"\ncf.br ^again\n^again:\ncf.br ^again\n}";
        let module = Source::new("loop.mlir", text, Language::Mlir).load().unwrap().to_wasm(WasmChecks::All).unwrap();
        let (output, trap) = module.outcome(run_with_fuel(module.bytes(), module.host(), 1000));
        assert_eq!(output, "so far");
        assert!(trap.unwrap().to_string().starts_with("loop.mlir:1:1: error: the program ran past the limit of 1000"));
    }
}
