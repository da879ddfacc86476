//! The worker's end: compiles a stage, and has the browser run it.

use crate::tasks::{Answer, MEASURED_CACHE, Order, Work};
use js_sys::{Array, Function, Object, Reflect, Uint8Array, WebAssembly};
use std::cell::RefCell;
use std::rc::Rc;
use toyground_core::driver::{WasmChecks, WasmHost};
use toyground_core::playground::{Playground, Program, Request, StageModule};
use wasm_bindgen::prelude::*;

/// The browser first compiles quickly, and optimizes in the background what has run for a while.
const WARM_UP_MILLISECONDS: f64 = 400.0;
const WARM_UP_RUNS: usize = 2;
/// The clock may tick as seldom as once a millisecond, so short runs are timed in batches that last this long.
const BATCH_MILLISECONDS: f64 = 20.0;
const MOST_SAMPLES: usize = 15;
const LEAST_SAMPLES: usize = 5;
/// Once it has the least, a slow program gets no more samples than fit in this time.
const SAMPLING_MILLISECONDS: f64 = 2000.0;

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_namespace = performance)]
    fn now() -> f64;
}

#[derive(Default)]
pub struct Engine {
    playground: Playground,
    program: Option<Program>,
}

impl Engine {
    pub fn answer(&mut self, (program, stage, work): Order) -> Answer {
        if self.program.as_ref() != Some(&program) {
            self.playground.answer(Request::Compile { program: program.clone(), bookmark: Default::default() });
            self.program = Some(program);
        }
        let Some(stage) = self.playground.stage(stage) else { return Answer::failure("this stage does not exist") };
        let checks = match work {
            Work::Simulate => return Answer::Simulated(stage.traffic(MEASURED_CACHE.try_into().unwrap_or_default())),
            Work::Run | Work::Check => WasmChecks::All,
            Work::Time | Work::Download => WasmChecks::Fast,
        };
        let module = match stage.to_wasm(checks) {
            Ok(module) if work == Work::Download => return Answer::Module(module.bytes().into()),
            Ok(module) => module,
            Err(problem) => return Answer::Failed(*problem),
        };
        let host = Rc::new(RefCell::new(Some(module.host())));
        let (main, _imports) = match instantiate(&module, &host) {
            Ok(instance) => instance,
            Err(error) => return Answer::failure(complaint(&error)),
        };
        let start = now();
        let ending = main.call0(&JsValue::NULL);
        let milliseconds = now() - start;
        // With the host gone, what later runs print is dropped.
        let mut host = host.take().unwrap_or_else(|| module.host());
        ending.inspect_err(|error| host.fail(&complaint(error))).ok();
        let mut run = stage.outcome(host);
        match work {
            Work::Time => run.trap.take().map_or_else(|| time(&main), Answer::Failed),
            _ => Answer::Ran(run, milliseconds),
        }
    }
}

type Import = Closure<dyn FnMut(JsValue) -> Result<(), JsValue>>;

/// Returns `main`, and the imports, which must be kept for as long as that is called.
fn instantiate(module: &StageModule, host: &Rc<RefCell<Option<WasmHost>>>) -> Result<(Function, Vec<Import>), JsValue> {
    let compiled = WebAssembly::Module::new(&Uint8Array::from(module.bytes()))?;
    let (imports, functions, mut closures) = (Object::new(), Object::new(), Vec::new());
    for import in Array::iter(&WebAssembly::Module::imports(&compiled)) {
        let name = Reflect::get(&import, &"name".into())?;
        let (host, key) = (Rc::clone(host), name.as_string().unwrap_or_default());
        let takes_float = WasmHost::takes_float(&key);
        let closure = Import::new(move |argument: JsValue| {
            let mut host = host.borrow_mut();
            let Some(host) = host.as_mut() else { return Ok(()) };
            // An `i64` comes as a BigInt, and all else as a number.
            let bits = match argument.as_f64() {
                Some(number) if takes_float => number.to_bits() as i64,
                Some(number) => number as i64,
                None => i64::try_from(argument)?,
            };
            host.call(&key, bits).then_some(()).ok_or(JsValue::NULL)
        });
        Reflect::set(&functions, &name, closure.as_ref())?;
        Reflect::set(&imports, &Reflect::get(&import, &"module".into())?, &functions)?;
        closures.push(closure);
    }
    let exports = WebAssembly::Instance::new(&compiled, &imports)?.exports();
    Ok((Reflect::get(&exports, &"main".into())?.unchecked_into(), closures))
}

fn complaint(error: &JsValue) -> String {
    let message = error.dyn_ref::<js_sys::Error>().map(|error| String::from(error.message())).unwrap_or_default();
    match message.contains("stack") || message.contains("recursion") {
        true => "calls are nested past the limit of the browser's stack".into(),
        false => format!("the browser could not run the module: {message}"),
    }
}

fn time(main: &Function) -> Answer {
    // The milliseconds of one run, on average over at least so many runs and so long a time.
    let average = |least_runs: usize, least_milliseconds: f64| {
        let (start, mut runs, mut stride) = (now(), 0, 1);
        while runs < least_runs || now() - start < least_milliseconds {
            (0..stride).try_for_each(|_| main.call0(&JsValue::NULL).map(drop))?;
            runs += stride;
            // Reading the clock takes longer than a tiny program does.
            stride = 1 + runs / 8;
        }
        Ok::<_, JsValue>((now() - start) / runs as f64)
    };
    let sample = || -> Result<_, JsValue> {
        average(WARM_UP_RUNS, WARM_UP_MILLISECONDS)?;
        let (start, mut samples) = (now(), Vec::<f64>::new());
        while samples.len() < LEAST_SAMPLES || samples.len() < MOST_SAMPLES && now() - start < SAMPLING_MILLISECONDS {
            let sample = average(1, BATCH_MILLISECONDS)?;
            samples.insert(samples.partition_point(|&other| other < sample), sample);
        }
        Ok(samples)
    };
    sample().map_or_else(|error| Answer::failure(complaint(&error)), Answer::Timed)
}
