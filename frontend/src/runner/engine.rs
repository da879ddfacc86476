//! The worker's end: compiles a stage, and has the browser run it.

use crate::tasks::{Answer, MEASURED_CACHE, Order, PIPELINE_END, Quartiles, Timing, Trial, Work, fingerprint};
use js_sys::{Array, Function, Object, Reflect, Uint8Array, WebAssembly};
use std::cell::RefCell;
use std::rc::Rc;
use toyground_core::driver::{WasmChecks, WasmHost};
use toyground_core::playground::Compute;
use toyground_core::playground::{
    Playground, Problem, Program, Request, Response, RunView, Severity, Stage, StageModule, StageProgram, StageStatus,
    equal_up_to_rounding,
};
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
    stages: Vec<Stage>,
    /// The first, of the source or of a pass.
    error: Option<Problem>,
    /// What the first stage that runs to its end prints, once a timing has needed it.
    right_output: Option<String>,
}

/// A module that has run once, and can run again.
struct Instance {
    main: Function,
    first_run: RunView,
    milliseconds: f64,
    _imports: Vec<Import>,
}

impl Engine {
    pub fn answer(&mut self, (program, stage, work): Order) -> Answer {
        if self.program.as_ref() != Some(&program) {
            self.compile(program);
        }
        self.perform(stage, work).unwrap_or_else(|problem| Answer::Failed(*problem))
    }

    fn compile(&mut self, program: Program) {
        let request = Request::Compile { program: program.clone(), bookmark: Default::default() };
        let compiled = match self.playground.answer(request) {
            Response::Compiled(compiled) => compiled,
            _ => Default::default(),
        };
        self.stages = compiled.timeline.unwrap_or_default().stages;
        self.error = compiled.problems.into_iter().find(|problem| problem.severity == Severity::Error);
        self.program = Some(program);
        self.right_output = None;
    }

    /// After an error, the playground still holds the program before, or the IR from before the pass that failed.
    fn last_stage(&self) -> Result<usize, Box<Problem>> {
        match self.stages.last().map(|stage| stage.status) {
            Some(StageStatus::Input | StageStatus::Changed | StageStatus::Unchanged) => Ok(self.stages.len() - 1),
            _ => Err(self.error.clone().unwrap_or_default().into()),
        }
    }

    fn perform(&mut self, index: usize, work: Work) -> Result<Answer, Box<Problem>> {
        let index = if index == PIPELINE_END { self.last_stage()? } else { index };
        let Some(stage) = self.playground.stage(index) else { return Ok(Answer::failure("this stage does not exist")) };
        let cache = MEASURED_CACHE.try_into().unwrap_or_default();
        Ok(match work {
            Work::Simulate => Answer::Simulated(stage.traffic(cache)),
            Work::Describe => Answer::Described(stage.schedule()),
            Work::Profile => Answer::Profiled(stage.memory_use(cache)),
            Work::Download => Answer::Module(stage.to_wasm(WasmChecks::Fast)?.bytes().into()),
            Work::Run | Work::Check => {
                let instance = run(&stage, WasmChecks::All)?;
                Answer::Ran(instance.first_run, instance.milliseconds)
            }
            Work::Time | Work::Trial => {
                let instance = run(&stage, WasmChecks::Fast)?;
                if let Some(trap) = instance.first_run.trap {
                    return Err(trap.into());
                }
                let quartiles = time(&instance.main).map_err(|error| failure(&error))?;
                let output = instance.first_run.output;
                match work {
                    Work::Trial => Answer::Tried(Trial { quartiles, output, is_rounded: self.is_rounded(index) }),
                    _ => Answer::Timed(Timing { quartiles, right_output: self.check_output(index, output) }),
                }
            }
        })
    }

    fn is_rounded(&self, index: usize) -> bool {
        self.stages[..=index].iter().any(|stage| stage.reorders_sums)
    }

    /// The fingerprint of the right output, if the stage at `index` has printed that.
    fn check_output(&mut self, index: usize, output: String) -> Option<u64> {
        let is_rounded = self.is_rounded(index);
        let output_of = |earlier: usize| {
            let run = run(&self.playground.stage(earlier)?, WasmChecks::Fast).ok()?.first_run;
            run.trap.is_none().then_some(run.output)
        };
        let mut earlier = (0..index).filter(|&earlier| self.stages[earlier].status != StageStatus::Ast);
        let right =
            self.right_output.get_or_insert_with(|| earlier.find_map(output_of).unwrap_or_else(|| output.clone()));
        (output == *right || is_rounded && equal_up_to_rounding(&output, right)).then(|| fingerprint(right))
    }
}

fn run(stage: &StageProgram, checks: WasmChecks) -> Result<Instance, Box<Problem>> {
    let module = stage.to_wasm(checks)?;
    let host = Rc::new(RefCell::new(Some(module.host())));
    let (main, _imports) = instantiate(&module, &host).map_err(|error| failure(&error))?;
    let start = now();
    let ending = main.call0(&JsValue::NULL);
    let milliseconds = now() - start;
    // With the host gone, what later runs print is dropped.
    let mut host = host.take().unwrap_or_else(|| module.host());
    if let Err(error) = ending {
        host.fail(&complaint(&error));
    }
    Ok(Instance { main, first_run: stage.outcome(host), milliseconds, _imports })
}

/// A closure of any signature.
type Import = Box<dyn AsRef<JsValue>>;

/// Returns `main`, and the imports, which must be kept for as long as that is called.
fn instantiate(module: &StageModule, host: &Rc<RefCell<Option<WasmHost>>>) -> Result<(Function, Vec<Import>), JsValue> {
    let compiled = WebAssembly::Module::new(&Uint8Array::from(module.bytes()))?;
    let imports = Object::new();
    let functions = Object::new();
    let mut closures = Vec::new();
    for import in Array::iter(&WebAssembly::Module::imports(&compiled)) {
        let name = Reflect::get(&import, &"name".into())?;
        let key = name.as_string().unwrap_or_default();
        let closure: Import = match module.host().math_function(&key) {
            Some(Compute::Unary(compute)) => Box::new(Closure::<dyn Fn(f64) -> f64>::new(compute)),
            Some(Compute::Binary(compute)) => Box::new(Closure::<dyn Fn(f64, f64) -> f64>::new(compute)),
            None => call_of_host(Rc::clone(host), key),
        };
        Reflect::set(&functions, &name, (*closure).as_ref())?;
        Reflect::set(&imports, &Reflect::get(&import, &"module".into())?, &functions)?;
        closures.push(closure);
    }
    let exports = WebAssembly::Instance::new(&compiled, &imports)?.exports();
    Ok((Reflect::get(&exports, &"main".into())?.unchecked_into(), closures))
}

fn call_of_host(host: Rc<RefCell<Option<WasmHost>>>, import: String) -> Import {
    let takes_float = WasmHost::takes_float(&import);
    Box::new(Closure::<dyn Fn(JsValue) -> Result<(), JsValue>>::new(move |argument: JsValue| {
        let mut host = host.borrow_mut();
        let Some(host) = host.as_mut() else { return Ok(()) };
        // An `i64` comes as a BigInt, and all else as a number.
        let bits = match argument.as_f64() {
            Some(number) if takes_float => number.to_bits() as i64,
            Some(number) => number as i64,
            None => i64::try_from(argument)?,
        };
        host.call(&import, bits).then_some(()).ok_or(JsValue::NULL)
    }))
}

fn failure(error: &JsValue) -> Box<Problem> {
    let mut problem = Box::<Problem>::default();
    problem.message = complaint(error);
    problem
}

fn complaint(error: &JsValue) -> String {
    let message = error.dyn_ref::<js_sys::Error>().map(|error| String::from(error.message())).unwrap_or_default();
    match message.contains("stack") || message.contains("recursion") {
        true => "calls are nested past the limit of the browser's stack".into(),
        false => format!("the browser could not run the module: {message}"),
    }
}

fn time(main: &Function) -> Result<Quartiles, JsValue> {
    // The milliseconds of one run, on average over at least so many runs and so long a time.
    let average = |least_runs: usize, least_milliseconds: f64| {
        let start = now();
        let mut runs = 0;
        let mut stride = 1;
        while runs < least_runs || now() - start < least_milliseconds {
            (0..stride).try_for_each(|_| main.call0(&JsValue::NULL).map(drop))?;
            runs += stride;
            // Reading the clock takes longer than a tiny program does.
            stride = 1 + runs / 8;
        }
        Ok::<_, JsValue>((now() - start) / runs as f64)
    };
    average(WARM_UP_RUNS, WARM_UP_MILLISECONDS)?;
    let start = now();
    let mut samples = Vec::new();
    while samples.len() < LEAST_SAMPLES || samples.len() < MOST_SAMPLES && now() - start < SAMPLING_MILLISECONDS {
        samples.push(average(1, BATCH_MILLISECONDS)?);
    }
    samples.sort_by(f64::total_cmp);
    let last = samples.len() - 1;
    Ok(Quartiles { lower: samples[last / 4], median: samples[last / 2], upper: samples[last - last / 4] })
}
