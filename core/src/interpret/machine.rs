//! The interpreter's state and its main loop.

use std::cell::OnceCell;
use std::rc::Rc;

use cranelift_entity::SecondaryMap;
use rustc_hash::FxHashMap;

use super::calls::Call;
use super::memory::Buffer;
use super::pointers::Addressed;
use super::{Datum, Flow, Progress, Semantics, Trap, Watcher};
use crate::diagnostic::Diagnostic;
use crate::ir::opaque::why_opaque;
use crate::ir::symbols::SymbolTable;
use crate::ir::{Block, Ir, List, Op, Traits, Value};
use crate::limits;

#[derive(Clone)]
pub(crate) struct Run {
    pub output: String,
    pub trap: Option<Diagnostic>,
}

/// Runs `main`, for at most so many steps.
pub(crate) fn run(ir: &Ir, max_steps: u64, watcher: Option<&mut dyn Watcher>) -> Run {
    run_with(ir, max_steps, |_| max_steps, watcher)
}

/// `budget` gives the steps that it really gets, from the entry block of `main`.
pub(crate) fn run_with(
    ir: &Ir,
    max_steps: u64,
    budget: impl Fn(Block) -> u64,
    watcher: Option<&mut dyn Watcher>,
) -> Run {
    let symbols = SymbolTable::new(ir);
    let (main, entry) = match ir.runnable_entry() {
        Ok(found) => found,
        Err(error) => return Run { output: String::new(), trap: Some(error) },
    };
    let mut machine = Machine::new(ir, symbols, main, max_steps, watcher.map(|watcher| watcher as _));
    machine.steps_left = budget(entry);
    let print = |machine: &mut Machine, results: List<Datum>| {
        machine.print_results(main, &results).map_err(|trap| Diagnostic::error(ir.span(main), trap))
    };
    let trap = machine.run_function(main, List::new()).and_then(|results| print(&mut machine, results)).err();
    Run { output: machine.output, trap }
}

pub(crate) struct Called {
    pub output: String,
    pub results: Result<List<Datum>, Trap>,
    pub steps: u64,
}

/// Runs any function of a module.
pub(crate) fn call(ir: &Ir, function: Op, arguments: List<Datum>, max_steps: u64, watcher: &mut dyn Watcher) -> Called {
    let mut machine = Machine::new(ir, SymbolTable::new(ir), function, max_steps, Some(watcher));
    let results = machine.run_function(function, arguments).map_err(|trap| trap.message);
    Called { steps: max_steps - machine.steps_left, output: machine.output, results }
}

pub(crate) struct Machine<'a> {
    pub ir: &'a Ir,
    pub symbols: SymbolTable,
    /// One slot a value. A recursive call sets aside the slots of its function.
    pub(super) values: SecondaryMap<Value, Datum>,
    /// The op whose semantics are at work.
    pub(super) current: Op,
    /// The calls and the ops with regions that are under way, each with its progress.
    pub(super) frames: Vec<(Op, Box<Progress>)>,
    pub(super) calls: Vec<Call>,
    /// How many calls of each function are under way.
    pub(super) running: FxHashMap<Op, usize>,
    pub globals: FxHashMap<Op, Datum>,
    pub(super) last_users: OnceCell<FxHashMap<Value, Option<Op>>>,
    pub(super) stack_buffers: Vec<Rc<Buffer>>,
    /// By their numbers, the buffers that are alive and that a pointer may lead to.
    pub(super) addressed: FxHashMap<usize, Addressed>,
    pub(super) buffer_count: usize,
    pub(super) live_elements: usize,
    steps_left: u64,
    max_steps: u64,
    output: String,
    /// By the function that the run started with.
    returned: List<Datum>,
    pub(super) watcher: Option<&'a mut dyn Watcher>,
}

impl<'a> Machine<'a> {
    fn new(ir: &'a Ir, symbols: SymbolTable, first: Op, max_steps: u64, watcher: Option<&'a mut dyn Watcher>) -> Self {
        Machine {
            ir,
            symbols,
            values: SecondaryMap::with_capacity(ir.value_slots().len()),
            current: first,
            frames: Vec::new(),
            calls: Vec::new(),
            running: FxHashMap::from_iter([(first, 1)]),
            globals: FxHashMap::default(),
            last_users: OnceCell::new(),
            stack_buffers: Vec::new(),
            addressed: FxHashMap::default(),
            buffer_count: 0,
            live_elements: 0,
            steps_left: max_steps,
            max_steps,
            output: String::new(),
            returned: List::new(),
            watcher,
        }
    }

    fn run_function(&mut self, function: Op, arguments: List<Datum>) -> Result<List<Datum>, Diagnostic> {
        let mut next = self.ir.body(function).and_then(|entry| self.enter(entry, arguments));
        while let Some(op) = next {
            next = self.step(op).map_err(|trap| self.diagnose(op, trap))?;
        }
        Ok(std::mem::take(&mut self.returned))
    }

    /// Runs a function of another module of this context, within what is left of this run's limits.
    pub fn call_in(&mut self, other: &Ir, function: Op, arguments: List<Datum>) -> Result<List<Datum>, Trap> {
        self.spend(other.op_slots() as u64)?;
        let mut inner = Machine::new(other, SymbolTable::new(other), function, self.max_steps, None);
        inner.steps_left = self.steps_left;
        inner.buffer_count = self.buffer_count;
        inner.live_elements = self.live_elements;
        let results = inner.run_function(function, arguments);
        self.steps_left = inner.steps_left;
        self.buffer_count = inner.buffer_count;
        self.print(&inner.output)?;
        results.map_err(|trap| trap.message)
    }
    /// Runs one op, and returns the next.
    fn step(&mut self, op: Op) -> Result<Option<Op>, Trap> {
        let ir = self.ir;
        self.current = op;
        self.spend(1)?;
        let result = match ir.info(op).semantics {
            Semantics::Constant => {
                let value = ir.required(op, "value", |_, attr| Some(attr));
                ir.attr_type(value).and_then(|ty| ir.shape(ty)).map(|shape| self.reserve(shape)).transpose()?;
                Datum::from_attr(ir, value)
            }
            Semantics::Scalar(scalar_op) => self.lanewise(op, scalar_op)?,
            Semantics::ScalarBy(choose) => self.lanewise(op, choose(ir, op))?,
            Semantics::Compute(compute) => compute(self, op)?,
            Semantics::Declaration => return Ok(ir.next_op(op)),
            Semantics::Opaque => return Err(format!("{}, so the run stops here", why_opaque(ir, ir.op_name(op)))),
            Semantics::Execute(execute) => return execute(self, op).map(|()| ir.next_op(op)),
            Semantics::Regions(_) => return self.resume(op, Box::default()),
            Semantics::Call => return self.call(op),
            Semantics::CallOrLibrary(library) => {
                return match self.symbols.target(ir, op).filter(|&callee| ir.body(callee).is_none()) {
                    Some(declared) => library(self, op, ir.symbol_text(declared)).map(|()| ir.next_op(op)),
                    None => self.call(op),
                };
            }
            Semantics::Branch(choose) => {
                let index = choose(self, op)?;
                return Ok(self.enter(ir.successors(op)[index], self.data(ir.successor_operands(op, index))));
            }
            Semantics::Yield => {
                // The regions of a terminator work on its operands later.
                let yielded =
                    if ir.regions(op).is_empty() { self.hand_on(ir.operands(op)) } else { self.data(ir.operands(op)) };
                return match self.frames.pop() {
                    None => {
                        self.returned = yielded;
                        Ok(None)
                    }
                    Some((call, _)) if ir.has(call, Traits::CALL) => Ok(self.finish_call(yielded)),
                    Some((owner, mut progress)) => {
                        progress.terminator = Some(op);
                        progress.yielded = yielded;
                        self.resume(owner, progress)
                    }
                };
            }
        };
        self.set(ir.result(op), result);
        Ok(ir.next_op(op))
    }

    fn resume(&mut self, op: Op, mut progress: Box<Progress>) -> Result<Option<Op>, Trap> {
        let Semantics::Regions(advance) = self.ir.info(op).semantics else { return Ok(None) };
        self.current = op;
        self.report_start(op, &progress);
        let flow = advance(self, op, &mut progress)?;
        self.report_flow(op, &flow, &progress);
        Ok(match flow {
            Flow::Enter(block, arguments) => {
                self.frames.push((op, progress));
                self.enter(block, arguments)
            }
            Flow::Done(results) => self.finish(op, results),
        })
    }

    pub(super) fn enter(&mut self, block: Block, mut arguments: List<Datum>) -> Option<Op> {
        self.set_all(&self.ir.arguments(block), &mut arguments);
        self.ir.first_op(block)
    }

    pub(super) fn finish(&mut self, op: Op, mut results: List<Datum>) -> Option<Op> {
        self.set_all(&self.ir.results(op), &mut results);
        self.ir.next_op(op)
    }

    fn set_all(&mut self, values: &[Value], data: &mut [Datum]) {
        values.iter().zip(data).for_each(|(&value, datum)| self.set(value, std::mem::take(datum)));
    }

    fn diagnose(&self, op: Op, trap: Trap) -> Diagnostic {
        // What goes wrong between two iterations of a loop is the loop's doing.
        let is_terminator = matches!(self.ir.info(op).semantics, Semantics::Yield);
        let blames_parent = is_terminator && !self.ir.has(op, Traits::RETURN);
        let culprit = self.ir.parent(op).filter(|_| blames_parent).unwrap_or(op);
        self.with_calls_noted(Diagnostic::error(self.ir.span(culprit), trap))
    }

    pub fn spend(&mut self, steps: u64) -> Result<(), Trap> {
        let out_of_steps = || format!("the program ran past the limit of {} steps", self.max_steps);
        self.steps_left = self.steps_left.checked_sub(steps).ok_or_else(out_of_steps)?;
        Ok(())
    }

    pub fn print(&mut self, text: &str) -> Result<(), Trap> {
        if self.output.len() + text.len() > limits::PRINTED_BYTES {
            return Err(format!("the program printed past the limit of {} bytes", limits::PRINTED_BYTES));
        }
        self.output.push_str(text);
        Ok(())
    }

    /// How far an enclosing op has come.
    pub fn progress_of(&self, op: Op) -> Option<&Progress> {
        self.frames.iter().rfind(|(owner, _)| *owner == op).map(|(_, progress)| &**progress)
    }
}
