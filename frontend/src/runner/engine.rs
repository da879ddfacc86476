//! The worker's end: compiles a stage, and has the browser run it.

use crate::sampling::{Run, Stopwatch};
use crate::tasks::*;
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
    /// The last baseline, as a sweep has one for all its points.
    baseline: Option<(Rival<Program>, Rc<Contestant>)>,
}

/// A module that has run once, and can run again.
struct Instance {
    main: Function,
    first_run: RunView,
    milliseconds: f64,
    _imports: Vec<Import>,
}

/// An instance that has run to its end and is warmed up.
struct Contestant {
    instance: Instance,
    is_rounded: bool,
}

impl Contestant {
    fn run(&self) -> Result<(), String> {
        self.instance.main.call0(&JsValue::NULL).map(drop).map_err(|error| complaint(&error))
    }

    fn time(&self, baseline: Option<&Contestant>) -> Result<(Quartiles, Option<Comparison>), String> {
        let baseline = baseline.map(|baseline| || baseline.run());
        Stopwatch(&|| now()).time(&|| self.run(), baseline.as_ref().map(|run| run as Run))
    }

    fn trial(&self, quartiles: Quartiles) -> Trial {
        Trial { quartiles, output: self.instance.first_run.output.clone(), is_rounded: self.is_rounded }
    }
}

impl Engine {
    pub fn answer(&mut self, order: Order) -> Answer {
        match order.work {
            Work::Time => self.time_stage(&order).unwrap_or_else(Answer::failure),
            Work::Trial => self.race(&order).unwrap_or_else(Answer::failure),
            _ => self.perform(&order).unwrap_or_else(|problem| Answer::Failed(*problem)),
        }
    }

    fn compile(&mut self, program: &Program) {
        let request = Request::Compile { program: program.clone(), bookmark: Default::default() };
        let compiled = match self.playground.answer(request) {
            Response::Compiled(compiled) => compiled,
            _ => Default::default(),
        };
        self.stages = compiled.timeline.unwrap_or_default().stages;
        self.error = compiled.problems.into_iter().find(|problem| problem.severity == Severity::Error);
        self.program = Some(program.clone());
        self.right_output = None;
    }

    /// Compiles the program if it has to, and returns the stage with its index.
    fn stage(&mut self, program: &Program, index: usize) -> Result<(StageProgram<'_>, usize), Box<Problem>> {
        if self.program.as_ref() != Some(program) {
            self.compile(program);
        }
        let index = if index == PIPELINE_END { self.last_stage()? } else { index };
        Ok((self.playground.stage(index).ok_or_else(|| problem("this stage does not exist".into()))?, index))
    }

    /// After an error, the playground still holds the program before, or the IR from before the pass that failed.
    fn last_stage(&self) -> Result<usize, Box<Problem>> {
        match self.stages.last().map(|stage| stage.status) {
            Some(StageStatus::Input | StageStatus::Changed | StageStatus::Unchanged) => Ok(self.stages.len() - 1),
            _ => Err(self.error.clone().unwrap_or_default().into()),
        }
    }

    /// Any work but a timing.
    fn perform(&mut self, order: &Order) -> Result<Answer, Box<Problem>> {
        let (stage, _) = self.stage(&order.program, order.stage)?;
        let cache = MEASURED_CACHE.try_into().unwrap_or_default();
        Ok(match order.work {
            Work::Simulate => Answer::Simulated(stage.traffic(cache)),
            Work::Describe => Answer::Described(stage.schedule()),
            Work::Profile => Answer::Profiled(stage.memory_use(cache)),
            Work::Download => Answer::Module(stage.to_wasm(WasmChecks::Fast)?.bytes().into()),
            _ => {
                let instance = run(&stage, WasmChecks::All)?;
                Answer::Ran(instance.first_run, instance.milliseconds)
            }
        })
    }

    fn time_stage(&mut self, order: &Order) -> Result<Answer, String> {
        let own = self.contestant(&order.program, order.stage)?;
        let right_output = self.check_output(order.stage, own.instance.first_run.output.clone());
        let rival = order.rivals.iter().find(|rival| right_output.is_some() && rival.output == right_output);
        let baseline = rival.and_then(|rival| self.baseline(rival).ok());
        let (quartiles, comparison) = own.time(baseline.as_deref())?;
        Ok(Answer::Timed(Timing { quartiles, right_output }, comparison))
    }

    /// If only one side can run, that is timed alone.
    fn race(&mut self, order: &Order) -> Result<Answer, String> {
        let baseline = self.baseline(order.rivals.first().ok_or("there is nothing to race against")?);
        let own = self.contestant(&order.program, order.stage);
        if let (Ok(baseline), Ok(own)) = (&baseline, &own)
            && let (quartiles, Some(comparison)) = own.time(Some(baseline))?
        {
            let trials = [baseline.trial(comparison.baseline), own.trial(quartiles)];
            return Ok(Answer::Tried(trials.map(Ok), Some(comparison.speedup)));
        }
        let alone = |side: Result<&Contestant, &String>| Ok(side?.trial(side?.time(None)?.0));
        Ok(Answer::Tried([alone(baseline.as_deref()), alone(own.as_ref())], None))
    }

    fn baseline(&mut self, rival: &Rival<Program>) -> Result<Rc<Contestant>, String> {
        let contestant = match self.baseline.take() {
            Some((last, contestant)) if last == *rival => contestant,
            _ => Rc::new(self.contestant(&rival.program, rival.stage)?),
        };
        self.baseline = Some((rival.clone(), Rc::clone(&contestant)));
        Ok(contestant)
    }

    fn contestant(&mut self, program: &Program, index: usize) -> Result<Contestant, String> {
        let (stage, index) = self.stage(program, index).map_err(|problem| problem.message)?;
        let instance = run(&stage, WasmChecks::Fast).map_err(|problem| problem.message)?;
        if let Some(trap) = instance.first_run.trap {
            return Err(trap.message);
        }
        let contestant = Contestant { instance, is_rounded: self.is_rounded(index) };
        Stopwatch(&|| now()).warm_up(&|| contestant.run())?;
        Ok(contestant)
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
    let (main, _imports) = instantiate(&module, &host).map_err(|error| problem(complaint(&error)))?;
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

fn problem(message: String) -> Box<Problem> {
    let mut problem = Box::<Problem>::default();
    problem.message = message;
    problem
}

fn complaint(error: &JsValue) -> String {
    let message = error.dyn_ref::<js_sys::Error>().map(|error| String::from(error.message())).unwrap_or_default();
    match message.contains("stack") || message.contains("recursion") {
        true => "calls are nested past the limit of the browser's stack".into(),
        false => format!("the browser could not run the module: {message}"),
    }
}
