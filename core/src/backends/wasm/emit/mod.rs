//! Turns each op into statements. This file has the walk, and the other files have the ops.

mod access;
mod allocation;
mod blocks;
mod comparisons;
mod control;
mod crossing;
mod functions;
mod indices;
mod lanewise;
mod llvm;
mod loops;
mod main_result;
mod print;
mod scalars;
mod transfers;
mod traps;
mod undefined;
mod unroll;
mod values;
mod vectors;
mod views;

use super::builder::Builder;
use super::code::{Function, Local, Operand};
use super::host::Import;
use super::linear::Linear;
use super::{WasmChecks, fma, runtime};
use crate::diagnostic::Diagnostic;
use crate::interpret::Storage;
use crate::ir::symbols::SymbolTable;
use crate::ir::{Block, Ir, List, Op, Traits, Type, Value};
use crate::limits;
use crate::source::Span;
use functions::Program;
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::BTreeSet;
use values::Held;

/// What the functions of a module add to, one after another.
#[derive(Default)]
pub(super) struct Parts {
    pub imports: BTreeSet<Import>,
    pub functions: Vec<Function>,
    pub data: Vec<u8>,
    pub traps: Vec<(Span, String)>,
    /// The functions of the runtime that are called.
    helpers: BTreeSet<&'static str>,
    /// For each global, the cell that holds its buffer, and where its initial elements lie.
    globals: FxHashMap<Op, (i32, i32)>,
    /// The buffer of each constant string.
    strings: FxHashMap<Op, i32>,
}

/// Emits one function.
struct Emitter<'a> {
    ir: &'a Ir,
    program: &'a Program,
    parts: &'a mut Parts,
    builder: Builder,
    values: FxHashMap<Value, Held>,
    /// The plain number in each `v128` that was made by tagging it.
    untagged: FxHashMap<Local, Operand>,
    /// The counters of each linalg op that is being emitted.
    points: FxHashMap<Op, List<Linear>>,
    /// The product of the turns of the open loops, as far as those are constants.
    turns: i64,
    /// It grows at each place after which a buffer may be gone.
    epoch: u32,
    /// Buffers that this function made and may have freed. Freeing one of those says nothing about any other.
    freed: FxHashSet<Operand>,
    /// The function's newest `alloca`, if it has any.
    stack: Option<Local>,
    refusal: Option<Diagnostic>,
}

impl std::ops::Deref for Emitter<'_> {
    type Target = Builder;
    fn deref(&self) -> &Builder {
        &self.builder
    }
}

impl std::ops::DerefMut for Emitter<'_> {
    fn deref_mut(&mut self) -> &mut Builder {
        &mut self.builder
    }
}

pub(super) fn emit(ir: &Ir, main: Op, checks: WasmChecks, hot_turns: i64) -> Result<Parts, Diagnostic> {
    let (program, mut parts) = (Program::new(ir, SymbolTable::new(ir), main, checks, hot_turns), Parts::default());
    for &function in &program.functions {
        let function = functions::emit_function(ir, &program, &mut parts, function)?;
        parts.functions.push(function);
    }
    let mut cells: Vec<_> = parts.globals.values().map(|&(cell, _)| cell).collect();
    cells.sort_unstable();
    let printer = main_result::emit_printer(ir, &program, &mut parts, main);
    let entry = runtime::entry(&parts.functions[0], printer.as_ref(), parts.data.len(), &cells);
    parts.functions.extend(printer);
    let helper = |&name: &&str| match name {
        runtime::ALLOCATE => runtime::allocate(),
        runtime::FREE => runtime::free(),
        runtime::FREE_STACK => runtime::free_stack(),
        _ => fma::double_fma(),
    };
    parts.functions.extend([entry].into_iter().chain(parts.helpers.iter().map(helper)));
    Ok(parts)
}

impl<'a> Emitter<'a> {
    /// For a function that takes values of these types. Also returns its parameters.
    fn new(ir: &'a Ir, program: &'a Program, parts: &'a mut Parts, inputs: &[Type]) -> (Self, Vec<Local>) {
        let (values, untagged, points, builder, freed, stack, refusal) = Default::default();
        let mut emitter = Emitter {
            ir,
            program,
            parts,
            builder,
            values,
            untagged,
            points,
            turns: 1,
            epoch: 0,
            freed,
            stack,
            refusal,
        };
        let parameters;
        (emitter.builder, parameters) = Builder::new(&emitter.all_kinds(inputs));
        (emitter, parameters)
    }

    /// Emits all but the terminator, and returns that.
    fn block(&mut self, block: Block) -> Op {
        let (ir, outer) = (self.ir, self.origin);
        let terminator = ir.last_op(block).expect("a verified block has a terminator");
        for op in ir.block_ops(block).take_while(|&op| op != terminator) {
            self.origin = Some(op);
            ir.owned_values(op).for_each(|value| self.check_type(ir.ty(value)));
            if self.statement_count > limits::WASM_STATEMENTS {
                self.refuse(format!("its function grows past the limit of {} statements", limits::WASM_STATEMENTS));
            }
            if self.refusal.is_none() {
                self.op(op);
            }
        }
        self.origin = outer;
        terminator
    }

    /// Emits a block whose arguments are these, and returns what its terminator hands on.
    fn inline(&mut self, block: Option<Block>, arguments: Vec<Held>) -> Vec<Held> {
        let Some(block) = block else { return Vec::new() };
        self.define_all(&self.ir.arguments(block), arguments);
        let terminator = self.block(block);
        self.all_held(self.ir.operands(terminator))
    }

    fn op(&mut self, op: Op) {
        let ir = self.ir;
        if ir.has(op, Traits::LOOP) && self.program.may_free_in(ir, op) {
            self.epoch += 1;
        }
        match ir.def(op).name {
            _ if ir.has(op, Traits::SYMBOL) || ir.has(op, Traits::SYMBOL_TABLE) => {}
            _ if ir.has(op, Traits::CALL) => self.call(op),
            _ if ir.def(op).structured.is_some() => self.structured(op),
            "scf.for" | "affine.for" => self.for_loop(op),
            "scf.if" | "affine.if" => self.conditional(op),
            "scf.while" => self.while_loop(op),
            "scf.parallel" => self.parallel_loop(op),
            "memref.store" | "affine.store" => self.store_op(op),
            "memref.copy" => self.copy(op),
            "memref.dealloc" => self.dealloc(op),
            "llvm.store" => {
                let (value, pointer) = (self.held(ir.operand(op, 0)), self.memref(ir.operand(op, 1)));
                self.store_through(&pointer, ir.operand_type(op, 0), &value);
            }
            "vector.transfer_write" => self.transfer_write(op),
            "vector.print" => self.vector_print(op),
            "toy.print" => self.toy_print(op),
            name => match (ir.results(op).len() == 1).then(|| self.result_of(op)).flatten() {
                Some(result) => self.define(ir.result(op), result),
                None => self.refuse(format!("there is no code for this `{name}`")),
            },
        }
    }

    /// For the ops that have one result.
    fn result_of(&mut self, op: Op) -> Option<Held> {
        let ir = self.ir;
        Some(match ir.def(op).name {
            "arith.constant" => self.constant(ir.attr(op, "value")?, ir.result_type(op)),
            "ub.poison" => self.poison(ir.result_type(op)),
            "builtin.unrealized_conversion_cast" => self.bridge(op)?,
            "affine.apply" | "affine.min" | "affine.max" => self.apply(op),
            "linalg.index" => self.linalg_index(op)?,
            "memref.alloc" => self.alloc(op, Storage::Heap),
            "memref.alloca" => self.alloc(op, Storage::Stack),
            "memref.get_global" => self.get_global(op)?,
            "memref.load" | "affine.load" => self.load_op(op),
            "memref.dim" => self.dim(op),
            "memref.cast" => self.cast(op),
            "memref.subview" => self.subview(op),
            "vector.type_cast" => self.type_cast(op),
            "vector.transfer_read" => self.transfer_read(op),
            "vector.broadcast" | "vector.transpose" | "vector.shape_cast" => self.rearrange(op),
            "vector.extract" | "vector.insert" => self.extract_or_insert(op),
            "vector.create_mask" | "vector.constant_mask" => self.box_mask(op),
            "vector.reduction" => self.reduction(op)?,
            "llvm.icmp" if crate::dialects::llvm::is_pointer(ir, ir.operand_type(op, 0)) => self.compare_pointers(op),
            _ => match scalars::Operation::of(ir, op) {
                Some(operation) => self.lanewise(op, operation),
                None => self.llvm_result(op)?,
            },
        })
    }

    /// Emitting goes on to the end of the open ops, but the function is thrown away.
    fn refuse(&mut self, why: String) {
        let span = self.span();
        self.refusal.get_or_insert_with(|| Diagnostic::error(span, format!("this cannot become WebAssembly: {why}")));
    }

    fn span(&self) -> Span {
        self.origin.map_or(Span::at(0), |op| self.ir.span(op))
    }

    fn checks_all(&self) -> bool {
        self.program.checks == WasmChecks::All
    }
}
