//! Functions, calls and returns.

use super::super::WasmChecks;
use super::super::code::{Function, Instr, Kind, Local, Operand};
use super::super::layouts::{self, Numbers};
use super::super::runtime::{CALL_DEPTH, FREE, FREE_STACK};
use super::super::text::Identifiers;
use super::rules::{self, Rule};
use super::unranked;
use super::{Emitter, Parts};
use crate::diagnostic::Diagnostic;
use crate::dialects::{arith, llvm, memref, ub};
use crate::ir::symbols::SymbolTable;
use crate::ir::{Ir, Op, OpKind, Traits, Value};
use crate::limits;
use cranelift_entity::SecondaryMap;
use rustc_hash::FxHashMap;
use std::rc::Rc;

/// What is known of the whole program. It spares most programs most checks.
pub(super) struct Program {
    pub checks: WasmChecks,
    pub rules: SecondaryMap<OpKind, Option<Rule>>,
    pub symbols: SymbolTable,
    /// `main`, and then all that it may lead to.
    pub functions: Vec<Op>,
    pub layouts: FxHashMap<Value, Numbers>,
    names: FxHashMap<Op, Rc<str>>,
    is_recursive: bool,
    pub frees: bool,
    pub has_constants: bool,
    /// Whether a subview is told from its buffer, by clearing the lowest bit of its serial.
    pub marks_subviews: bool,
    pub has_undefined_memrefs: bool,
    pub restores_stack: bool,
    /// The greatest rank that an unranked memref may have.
    pub most_rank: usize,
}

impl Program {
    pub fn new(ir: &Ir, symbols: SymbolTable, main: Op, checks: WasmChecks) -> Program {
        let groups = symbols.used_first(ir, &[main]);
        let is_ring = |group: &Vec<Op>| group.len() > 1 || symbols.used_by(ir, group[0]).contains(&group[0]);
        let others = groups.iter().rev().flatten().copied().filter(|&op| op != main && ir.body(op).is_some());
        let functions: Vec<_> = [main].into_iter().chain(others.filter(|&op| ir.has(op, Traits::FUNCTION))).collect();
        let ops = ir.all_ops();
        let mut identifiers = Identifiers::default();
        let may_be_undefined = |op| ir.is(op, &ub::POISON) || checks == WasmChecks::All && ir.is(op, &arith::SELECT);
        let passes_pointer =
            |op| ir.has(op, Traits::CALL) && ir.operands(op).iter().any(|&it| llvm::is_pointer(ir, ir.ty(it)));
        Program {
            checks,
            rules: rules::by_kind(ir),
            layouts: layouts::infer(ir, &symbols, &ops),
            names: functions.iter().map(|&function| (function, identifiers.fresh(ir.symbol_text(function)))).collect(),
            functions,
            is_recursive: groups.len() > limits::CALL_DEPTH || groups.iter().any(is_ring),
            frees: ops.iter().any(|&op| ir.is(op, &memref::DEALLOC) || passes_pointer(op) || has_stack_buffer(ir, op)),
            has_constants: ops.iter().any(|&op| ir.has(op, Traits::SYMBOL) && ir.attr(op, "constant").is_some()),
            marks_subviews: checks == WasmChecks::All
                && [&memref::SUBVIEW, &memref::DEALLOC].into_iter().all(|def| ops.iter().any(|&op| ir.is(op, def))),
            has_undefined_memrefs: ops.iter().any(|&op| may_be_undefined(op) && ir.is_any_memref(ir.result_type(op))),
            restores_stack: ops.iter().any(|&op| ir.is(op, &llvm::STACK_RESTORE)),
            most_rank: ops.iter().filter_map(|&op| unranked::hidden_rank(ir, op)).max().unwrap_or(0),
            symbols,
        }
    }

    pub fn may_free_in(&self, ir: &Ir, root: Op) -> bool {
        self.frees
            && ir
                .walk(root)
                .into_iter()
                .any(|op| ir.is(op, &memref::DEALLOC) || ir.is(op, &llvm::STACK_RESTORE) || ir.has(op, Traits::CALL))
    }
}

fn has_stack_buffer(ir: &Ir, op: Op) -> bool {
    ir.interfaces(op).stack_bytes.is_some()
        || ir.info(op).dialect() == "builtin" && ir.results(op).iter().any(|&it| ir.is_memref(ir.ty(it)))
}

pub(super) fn emit_function(
    ir: &Ir,
    program: &Program,
    parts: &mut Parts,
    function: Op,
) -> Result<Function, Diagnostic> {
    let (inputs, results) = ir.function_signature(function);
    let (mut emitter, parameters) = Emitter::new(ir, program, parts, inputs);
    emitter.origin = Some(function);
    ir.owned_values(function)
        .map(|value| ir.ty(value))
        .chain(results.iter().copied())
        .for_each(|ty| emitter.check_type(ty));
    if ir.walk(function).into_iter().any(|op| has_stack_buffer(ir, op)) {
        let stack = emitter.local(Kind::I32);
        emitter.stack = Some(emitter.word(stack, "stack"));
        emitter.set(stack, 0);
    }
    emitter.region_body(function, &parameters, None);
    let results = emitter.all_kinds(results);
    emitter
        .refusal
        .map_or_else(|| Ok(emitter.builder.finish(program.names[&function].clone(), results, Some(function))), Err)
}

impl Emitter<'_> {
    pub(super) fn call_helper(&mut self, name: &'static str, arguments: &[Operand], results: &[Kind]) -> Vec<Local> {
        self.parts.helpers.insert(name);
        self.perform(Instr::Call(name.into()), arguments, results)
    }

    pub(super) fn call(&mut self, op: Op) {
        let ir = self.ir;
        let program = self.program;
        let Some(callee) = program.symbols.target(ir, op) else {
            return self.refuse("its function is not defined".into());
        };
        let Some(name) = program.names.get(&callee) else {
            let called = self.library_call(op, ir.symbol_text(callee));
            // After a trap, the results stay undefined.
            return called.unwrap_or_else(|why| self.trap_if(Operand::TRUE, &why, &[]));
        };
        if program.is_recursive {
            let is_too_deep = wasm!(self, (i32_gt_u {self.count(CALL_DEPTH, 1)} {limits::CALL_DEPTH as i32}));
            self.trap_if(is_too_deep, &format!("calls are nested past the limit of {}", limits::CALL_DEPTH), &[]);
        }
        let arguments = self.flatten_values(ir.operands(op));
        let kinds = self.all_kinds(&ir.types(&ir.results(op)));
        let results = self.perform(Instr::Call(name.clone()), &arguments, &kinds);
        if program.is_recursive {
            self.count(CALL_DEPTH, -1);
        }
        self.epoch += 1;
        self.define_from(&ir.results(op), &results);
    }

    pub(super) fn return_op(&mut self, op: Op) {
        let results = self.flatten_values(self.ir.operands(op));
        self.pop_stack(0.into());
        self.leave_function(&results);
    }

    /// Frees the function's `alloca`s that are newer than this one.
    pub(super) fn pop_stack(&mut self, kept: Operand) {
        if let Some(stack) = self.stack {
            self.parts.helpers.insert(FREE);
            self.call_helper(FREE_STACK, &[stack.into(), kept], &[]);
        }
    }
}
