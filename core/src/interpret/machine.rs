//! The interpreter's main loop.

use std::rc::Rc;

use super::state::State;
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
    let (main, entry) = match ir.runnable_entry() {
        Ok(found) => found,
        Err(error) => return Run { output: String::new(), trap: Some(error) },
    };
    let mut machine = Machine::new(ir, main, max_steps, watcher.map(|watcher| watcher as _));
    machine.state.steps_left = budget(entry);
    let trap = machine.run_function(main, List::new()).and_then(|results| machine.finish_main(main, &results)).err();
    Run { output: machine.state.output, trap }
}

pub(crate) struct Called {
    pub output: String,
    pub results: Result<List<Datum>, Trap>,
    pub steps: u64,
}

/// Runs any function of a module.
pub(crate) fn call(ir: &Ir, function: Op, arguments: List<Datum>, max_steps: u64, watcher: &mut dyn Watcher) -> Called {
    let mut machine = Machine::new(ir, function, max_steps, Some(watcher));
    let results = machine.run_function(function, arguments).map_err(|trap| trap.message);
    Called { steps: max_steps - machine.state.steps_left, output: machine.state.output, results }
}

pub(crate) struct Machine<'a> {
    pub ir: &'a Ir,
    pub symbols: Rc<SymbolTable>,
    /// The op whose semantics are at work.
    pub(super) current: Op,
    pub state: State,
    pub(super) watcher: Option<&'a mut dyn Watcher>,
}

impl<'a> Machine<'a> {
    fn new(ir: &'a Ir, first: Op, max_steps: u64, watcher: Option<&'a mut dyn Watcher>) -> Self {
        let state = State::new(ir, first, max_steps);
        Machine { ir, symbols: Rc::new(SymbolTable::new(ir)), current: first, state, watcher }
    }

    fn run_function(&mut self, function: Op, arguments: List<Datum>) -> Result<List<Datum>, Diagnostic> {
        let mut next = self.ir.body(function).and_then(|entry| self.enter(entry, arguments));
        while let Some(op) = next {
            next = self.step(op).map_err(|trap| self.diagnose(op, trap))?;
        }
        Ok(std::mem::take(&mut self.state.returned))
    }

    /// Runs a function of another module of this context, within what is left of this run's limits.
    pub fn call_in(&mut self, other: &Ir, function: Op, arguments: List<Datum>) -> Result<List<Datum>, Trap> {
        self.spend(other.op_slots() as u64)?;
        let mut inner = Machine::new(other, function, self.state.max_steps, None);
        inner.state.steps_left = self.state.steps_left;
        inner.state.buffer_count = self.state.buffer_count;
        inner.state.live_elements = self.state.live_elements;
        let results = inner.run_function(function, arguments);
        self.state.steps_left = inner.state.steps_left;
        self.state.buffer_count = inner.state.buffer_count;
        self.print(&inner.state.output)?;
        results.map_err(|trap| trap.message)
    }

    /// Runs one op, and returns the next.
    pub(super) fn step(&mut self, op: Op) -> Result<Option<Op>, Trap> {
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
                self.state.successor = index;
                return Ok(self.enter(ir.successors(op)[index], self.data(ir.successor_operands(op, index))));
            }
            Semantics::Yield => {
                // The regions of a terminator work on its operands later.
                let yielded =
                    if ir.regions(op).is_empty() { self.hand_on(ir.operands(op)) } else { self.data(ir.operands(op)) };
                return match self.state.frames.pop() {
                    None => {
                        self.state.returned = yielded;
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
                self.state.frames.push((op, progress));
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

    pub(super) fn diagnose(&self, op: Op, trap: Trap) -> Diagnostic {
        // What goes wrong between two iterations of a loop is the loop's doing.
        let is_terminator = matches!(self.ir.info(op).semantics, Semantics::Yield);
        let blames_parent = is_terminator && !self.ir.has(op, Traits::RETURN);
        let culprit = self.ir.parent(op).filter(|_| blames_parent).unwrap_or(op);
        self.with_calls_noted(Diagnostic::error(self.ir.span(culprit), trap))
    }

    pub fn spend(&mut self, steps: u64) -> Result<(), Trap> {
        let out_of_steps = || format!("the program ran past the limit of {} steps", self.state.max_steps);
        self.state.steps_left = self.state.steps_left.checked_sub(steps).ok_or_else(out_of_steps)?;
        Ok(())
    }

    pub fn print(&mut self, text: &str) -> Result<(), Trap> {
        if self.state.dropped_output + self.state.output.len() + text.len() > limits::PRINTED_BYTES {
            return Err(format!("the program printed past the limit of {} bytes", limits::PRINTED_BYTES));
        }
        self.state.output.push_str(text);
        Ok(())
    }

    /// How far an enclosing op has come.
    pub fn progress_of(&self, op: Op) -> Option<&Progress> {
        self.state.frames.iter().rfind(|(owner, _)| *owner == op).map(|(_, progress)| &**progress)
    }
}
