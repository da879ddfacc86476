//! The interpreter's state and its main loop.

use super::memory::Buffer;
use super::pointers::Addressed;
use super::{Array, Datum, Flow, Lanewise, Progress, Semantics, Trap, View, Watcher};
use crate::diagnostic::Diagnostic;
use crate::ir::symbols::SymbolTable;
use crate::ir::{Block, Ir, List, Op, Scalar, Traits, Value, spell_shape};
use crate::limits;
use crate::source::Span;
use cranelift_entity::SecondaryMap;
use rustc_hash::FxHashMap;
use std::rc::Rc;

/// A trap names this many of the calls that led to it.
const SHOWN_CALLS: usize = 3;

pub(crate) struct Run {
    pub output: String,
    pub trap: Option<Diagnostic>,
}

/// Runs `main`, for at most so many steps.
pub(crate) fn run(ir: &Ir, max_steps: u64, watcher: Option<&mut dyn Watcher>) -> Run {
    let symbols = SymbolTable::new(ir);
    let main = symbols.get(ir.module(), ir.name("main")).filter(|&main| ir.has(main, Traits::FUNCTION));
    let refuse = |span, message| Run { output: String::new(), trap: Some(Diagnostic::error(span, message)) };
    let Some(main) = main else { return refuse(Span::at(0), "there is no `main` function to run") };
    let Some(entry) = ir.body(main).filter(|&entry| ir.arguments(entry).is_empty()) else {
        return refuse(ir.span(main), "`main` must have a body and take no arguments");
    };
    let mut machine = Machine {
        ir,
        symbols,
        values: SecondaryMap::with_capacity(ir.value_slots().len()),
        current: main,
        frames: Vec::new(),
        calls: Vec::new(),
        running: FxHashMap::from_iter([(main, 1)]),
        globals: FxHashMap::default(),
        stack_buffers: Vec::new(),
        addressed: FxHashMap::default(),
        buffer_count: 0,
        live_elements: 0,
        steps_left: max_steps,
        max_steps,
        output: String::new(),
        watcher: watcher.map(|watcher| watcher as _),
    };
    let mut next = ir.first_op(entry);
    while let Some(op) = next {
        match machine.step(op) {
            Ok(following) => next = following,
            Err(trap) => return Run { trap: Some(machine.diagnose(op, trap)), output: machine.output },
        }
    }
    Run { output: machine.output, trap: None }
}

pub(crate) struct Machine<'a> {
    pub ir: &'a Ir,
    pub symbols: SymbolTable,
    /// One slot a value. A recursive call sets aside the slots of its function.
    values: SecondaryMap<Value, Datum>,
    /// The op whose semantics are at work.
    pub(super) current: Op,
    /// The calls and the ops with regions that are under way, each with its progress.
    frames: Vec<(Op, Box<Progress>)>,
    calls: Vec<Call>,
    /// How many calls of each function are under way.
    running: FxHashMap<Op, usize>,
    pub globals: FxHashMap<Op, Datum>,
    pub(super) stack_buffers: Vec<Rc<Buffer>>,
    /// By their numbers, the buffers that are alive and that a pointer may lead to.
    pub(super) addressed: FxHashMap<usize, Addressed>,
    pub(super) buffer_count: usize,
    pub(super) live_elements: usize,
    steps_left: u64,
    max_steps: u64,
    output: String,
    pub(super) watcher: Option<&'a mut dyn Watcher>,
}

struct Call {
    op: Op,
    callee: Op,
    set_aside: Vec<(Value, Datum)>,
    stack_height: usize,
}

impl Machine<'_> {
    /// Runs one op, and returns the next.
    fn step(&mut self, op: Op) -> Result<Option<Op>, Trap> {
        let ir = self.ir;
        self.current = op;
        self.spend(1)?;
        let result = match ir.def(op).semantics {
            Semantics::Constant => {
                let value = ir.required(op, "value", |_, attr| Some(attr));
                ir.attr_type(value).and_then(|ty| ir.shape(ty)).map(|shape| self.reserve(shape)).transpose()?;
                Datum::from_attr(ir, value)
            }
            Semantics::Lanewise(function) => self.lanewise(op, function)?,
            Semantics::Compute(compute) => compute(self, op)?,
            Semantics::Declaration => return Ok(ir.next_op(op)),
            Semantics::Act(act) => return act(self, op).map(|()| ir.next_op(op)),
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
                return Ok(
                    self.enter(ir.successors(op)[index], self.data(ir.segment(op, ir.def(op).successors[index])))
                );
            }
            Semantics::Yield => {
                let yielded = self.data(ir.operands(op));
                return match self.frames.pop() {
                    None => Ok(None),
                    Some((call, _)) if ir.has(call, Traits::CALL) => Ok(self.finish_call(yielded)),
                    Some((owner, mut progress)) => {
                        (progress.terminator, progress.yielded) = (Some(op), yielded);
                        self.resume(owner, progress)
                    }
                };
            }
        };
        self.set(ir.result(op), result);
        Ok(ir.next_op(op))
    }

    pub fn lanewise(&mut self, op: Op, function: Lanewise) -> Result<Datum, Trap> {
        let ir = self.ir;
        if ir.is_scalar(ir.result_type(op)) {
            let result = match *ir.operands(op) {
                [left, right] => function.apply(ir, op, &[self.scalar(left), self.scalar(right)]),
                ref operands => {
                    function.apply(ir, op, &operands.iter().map(|&operand| self.scalar(operand)).collect::<List<_>>())
                }
            };
            return result.map(Datum::Scalar);
        }
        let shape = self.common_shape(ir.operands(op))?;
        let count = self.reserve(&shape)?;
        let operands: List<_> = ir.operands(op).iter().map(|&operand| self.get(operand).elements()).collect();
        let mut elements = function.map(ir, op, &operands)?;
        // Operands of one element each stand for every lane.
        elements.resize(count, elements.first().copied().unwrap_or(Scalar::Undefined));
        Ok(Array { shape, elements }.into())
    }

    /// The shape of those operands that are not scalars.
    fn common_shape(&self, operands: &[Value]) -> Result<Vec<i64>, Trap> {
        let shapes = operands.iter().filter_map(|&operand| match self.get(operand) {
            Datum::Array(array) if !array.shape.is_empty() => Some(&array.shape),
            _ => None,
        });
        match shapes.collect::<List<_>>()[..] {
            [] => Ok(Vec::new()),
            [first, ref rest @ ..] => match rest.iter().find(|&&other| other != first) {
                Some(other) => Err(format!("the shapes {} and {} differ", spell_shape(first), spell_shape(other))),
                None => Ok(first.clone()),
            },
        }
    }

    fn resume(&mut self, op: Op, mut progress: Box<Progress>) -> Result<Option<Op>, Trap> {
        let Semantics::Regions(advance) = self.ir.def(op).semantics else { return Ok(None) };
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

    fn enter(&mut self, block: Block, mut arguments: List<Datum>) -> Option<Op> {
        self.set_all(&self.ir.arguments(block), &mut arguments);
        self.ir.first_op(block)
    }

    fn finish(&mut self, op: Op, mut results: List<Datum>) -> Option<Op> {
        self.set_all(&self.ir.results(op), &mut results);
        self.ir.next_op(op)
    }

    fn set_all(&mut self, values: &[Value], data: &mut [Datum]) {
        values.iter().zip(data).for_each(|(&value, datum)| self.set(value, std::mem::take(datum)));
    }

    fn call(&mut self, op: Op) -> Result<Option<Op>, Trap> {
        let ir = self.ir;
        let callee = self.symbols.target(ir, op).ok_or("the function that this calls is not defined")?;
        let entry = ir.body(callee).ok_or_else(|| format!("`@{}` has no body to run", ir.symbol_text(callee)))?;
        if self.calls.len() == limits::CALL_DEPTH {
            return Err(format!("calls are nested past the limit of {}", limits::CALL_DEPTH));
        }
        let arguments = self.data(ir.operands(op));
        let running = self.running.entry(callee).or_default();
        *running += 1;
        let locals =
            if *running > 1 { ir.walk(callee) } else { Vec::new() }.into_iter().flat_map(|op| ir.owned_values(op));
        let set_aside: Vec<_> = locals.map(|value| (value, std::mem::take(&mut self.values[value]))).collect();
        self.live_elements += self.reserve(&[set_aside.len() as i64])?;
        self.calls.push(Call { op, callee, set_aside, stack_height: self.stack_buffers.len() });
        self.frames.push((op, Box::default()));
        Ok(self.enter(entry, arguments))
    }

    fn finish_call(&mut self, results: List<Datum>) -> Option<Op> {
        let Call { op, callee, set_aside, stack_height } = self.calls.pop()?;
        self.running.entry(callee).and_modify(|running| *running -= 1);
        self.stack_buffers.split_off(stack_height).iter().for_each(|buffer| self.release(buffer));
        for (value, datum) in set_aside {
            let dropped = std::mem::replace(&mut self.values[value], datum);
            self.live_elements = self.live_elements.saturating_sub(1 + dropped.owned_elements());
        }
        self.finish(op, results)
    }

    fn diagnose(&self, op: Op, trap: Trap) -> Diagnostic {
        // What goes wrong between two turns of a loop is the loop's doing, not its terminator's.
        let is_between_turns =
            matches!(self.ir.def(op).semantics, Semantics::Yield) && !self.ir.has(op, Traits::RETURN);
        let culprit = self.ir.parent(op).filter(|_| is_between_turns).unwrap_or(op);
        let calls = self.calls.iter().rev().take(SHOWN_CALLS);
        calls.fold(Diagnostic::error(self.ir.span(culprit), trap), |error, call| {
            error.with_note(self.ir.span(call.op), format!("in this call of `{}`", self.ir.symbol_text(call.callee)))
        })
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

    pub fn set(&mut self, value: Value, datum: Datum) {
        if let Some(watcher) = &mut self.watcher {
            watcher.on_value(value, &datum, self.calls.last().map(|call| call.op));
        }
        if let (Datum::Scalar(old), Datum::Scalar(new)) = (&mut self.values[value], &datum) {
            *old = *new;
            return;
        }
        self.live_elements += datum.owned_elements();
        let dropped = std::mem::replace(&mut self.values[value], datum);
        self.live_elements = self.live_elements.saturating_sub(dropped.owned_elements());
    }

    pub fn get(&self, value: Value) -> &Datum {
        &self.values[value]
    }

    pub fn data(&self, values: &[Value]) -> List<Datum> {
        values.iter().map(|&value| self.get(value).clone()).collect()
    }

    pub fn scalar(&self, value: Value) -> Scalar {
        if let Datum::Scalar(scalar) = self.get(value) { *scalar } else { Scalar::Undefined }
    }

    /// An integer that decides what happens next, such as an index, a bound or a condition.
    pub fn int(&self, value: Value) -> Result<i64, Trap> {
        match self.scalar(value) {
            Scalar::Int(value) => Ok(value),
            _ => Err("this depends on an uninitialized value".into()),
        }
    }

    pub fn ints(&self, values: &[Value]) -> Result<List<i64>, Trap> {
        // Every access comes here, and collecting into a `Result` is twice as slow.
        let mut ints = List::new();
        for &value in values {
            ints.push(self.int(value)?);
        }
        Ok(ints)
    }

    /// A tensor or a vector. Midway through a lowering, a memref may stand for one.
    pub fn array(&mut self, value: Value) -> Result<Rc<Array>, Trap> {
        match (self.get(value).clone(), self.ir.shape(self.ir.ty(value))) {
            (Datum::Array(array), _) => Ok(array),
            (Datum::MemRef(view), _) => self.load_all(&view).map(Rc::new),
            (_, Some(shape)) => self.undefined(shape).map(Rc::new),
            _ => Err("this uses an uninitialized tensor".into()),
        }
    }

    pub fn undefined(&mut self, shape: &[i64]) -> Result<Array, Trap> {
        self.reserve(shape).map(|_| Array::cycling(shape, &[Scalar::Undefined]))
    }

    pub fn view(&self, value: Value) -> Result<Rc<View>, Trap> {
        if let Datum::MemRef(view) = self.get(value) {
            Ok(Rc::clone(view))
        } else {
            Err("this uses an uninitialized memref".into())
        }
    }
}
