//! Turns each op into statements. This file has the walk, and the other files have the ops.

mod access;
mod allocation;
mod blocks;
mod casts;
mod comparisons;
mod control;
mod crossing;
mod floats;
mod functions;
mod indices;
mod lanewise;
mod library;
mod llvm;
mod loops;
mod main_result;
mod print;
mod print_memref;
mod reshapes;
mod rules;
mod scalars;
mod transfers;
mod traps;
mod undefined;
mod unranked;
mod values;
mod vectors;
mod views;

use super::builder::Builder;
use super::code::{Function, Local, Operand};
use super::host::Import;
use super::{WasmChecks, fma, runtime};
use crate::diagnostic::Diagnostic;
use crate::dialects;
use crate::ir::symbols::SymbolTable;
use crate::ir::{Block, Ir, Op, Traits, Type, Value};
use crate::limits;
use crate::sort::SharedSort;
use crate::source::Span;
pub(super) use floats::FLOAT_IMPORTS;
use functions::Program;
use rules::Rule;
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::BTreeSet;
pub(super) use traps::shape_holes;
use values::Repr;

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
    values: FxHashMap<Value, Repr>,
    /// The plain number in each `v128` that was made by tagging it.
    untagged: FxHashMap<Local, Operand>,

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

pub(super) fn emit(ir: &Ir, main: Op, checks: WasmChecks) -> Result<Parts, Diagnostic> {
    let program = Program::new(ir, SymbolTable::new(ir), main, checks);
    let mut parts = Parts::default();
    for &function in &program.functions {
        let function = functions::emit_function(ir, &program, &mut parts, function)?;
        parts.functions.push(function);
    }
    let mut cells: Vec<_> = parts.globals.values().map(|&(cell, _)| cell).collect();
    cells.shared_sort();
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
        let mut emitter = Emitter {
            ir,
            program,
            parts,
            builder: Builder::default(),
            values: FxHashMap::default(),
            untagged: FxHashMap::default(),
            epoch: 0,
            freed: FxHashSet::default(),
            stack: None,
            refusal: None,
        };
        let parameters;
        (emitter.builder, parameters) = Builder::new(&emitter.all_kinds(inputs));
        (emitter, parameters)
    }

    /// Emits all but the terminator, and returns that.
    fn block(&mut self, block: Block) -> Op {
        let ir = self.ir;
        let outer = self.origin;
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
    fn inline(&mut self, block: Option<Block>, arguments: Vec<Repr>) -> Vec<Repr> {
        let Some(block) = block else { return Vec::new() };
        self.define_all(&self.ir.arguments(block), arguments);
        let terminator = self.block(block);
        self.reprs(self.ir.operands(terminator))
    }

    fn op(&mut self, op: Op) {
        let ir = self.ir;
        if ir.is_loop(op) && self.program.may_free_in(ir, op) {
            self.epoch += 1;
        }
        if ir.has(op, Traits::SYMBOL) || ir.has(op, Traits::SYMBOL_TABLE) {
            return;
        }
        if ir.has(op, Traits::CALL) {
            return self.call(op);
        }
        let result = match self.program.rules[ir.kind(op)] {
            Some(Rule::Statement(emit)) => return emit(self, op),
            Some(Rule::Expression(emit)) => emit(self, op),
            None if let Some(sources) = ir.lane_sources(op) => return self.rearrange(op, &sources),
            None if let Some(reduction) = dialects::llvm::reduction(ir, op) => self.reduction(&reduction),
            None => ir.scalar_op(op).map(|scalar_op| self.lanewise(op, scalar_op)),
        };
        match result {
            Some(result) => self.define(ir.result(op), result),
            None => self.refuse(format!("there is no code for this `{}`", ir.op_name(op))),
        }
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
