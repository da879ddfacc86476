//! The ops that are left once the lowerings have run, and what emits each. Calls, branches, scalar ops and
//! rearrangements need no entry, since they are known by their traits, their semantics and their interfaces.

use Rule::{Expression, Statement};
use cranelift_entity::SecondaryMap;

use super::super::runtime_checks::TRAP_IF;
use super::Emitter;
use super::values::Repr;
use crate::dialects::vector::{self, Reduction};
use crate::dialects::{arith, builtin, cf, llvm, memref, scf, toy, ub};
use crate::interpret::Storage;
use crate::ir::{Ir, Op, OpDef, OpKind};

#[derive(Clone, Copy)]
pub(super) enum Rule {
    /// It defines whatever results the op has.
    Statement(fn(&mut Emitter, Op)),
    /// It returns the op's one result, unless there is no code for this form of the op.
    Expression(fn(&mut Emitter, Op) -> Option<Repr>),
}

pub(super) fn by_kind(ir: &Ir) -> SecondaryMap<OpKind, Option<Rule>> {
    let mut rules = SecondaryMap::new();
    for &(def, rule) in RULES {
        rules[ir.registry.built_in(def.name)] = Some(rule);
    }
    rules
}

static RULES: &[(&OpDef, Rule)] = &[
    (&TRAP_IF, Statement(|e, op| e.runtime_check(op))),
    (&scf::FOR, Statement(|e, op| e.for_loop(op))),
    (&scf::IF, Statement(|e, op| e.conditional(op))),
    (&scf::WHILE, Statement(|e, op| e.while_loop(op))),
    (&scf::INDEX_SWITCH, Statement(|e, op| e.index_switch(op))),
    (&scf::EXECUTE_REGION, Statement(|e, op| e.execute_region(op))),
    (&cf::ASSERT, Statement(|e, op| e.assertion(op))),
    (&toy::PRINT, Statement(|e, op| e.toy_print(op))),
    (&arith::CONSTANT, Expression(|e, op| Some(e.constant(e.ir.attr(op, "value")?, e.ir.result_type(op))))),
    (&ub::POISON, Expression(|e, op| Some(e.poison(e.ir.result_type(op))))),
    (&builtin::UNREALIZED_CAST, Expression(|e, op| e.bridge(op))),
    (&memref::ALLOC, Expression(|e, op| Some(e.alloc(op, Storage::Heap)))),
    (&memref::ALLOCA, Expression(|e, op| Some(e.alloc(op, Storage::Stack)))),
    (&memref::DEALLOC, Statement(|e, op| e.dealloc(op))),
    (&memref::GET_GLOBAL, Expression(|e, op| e.get_global(op))),
    (&memref::LOAD, Expression(|e, op| Some(e.load_op(op)))),
    (&memref::STORE, Statement(|e, op| e.store_op(op))),
    (&memref::DIM, Expression(|e, op| Some(e.dim(op)))),
    (&memref::CAST, Expression(|e, op| Some(e.cast(op)))),
    (&memref::SUBVIEW, Expression(|e, op| Some(e.subview(op)))),
    (&memref::COPY, Statement(|e, op| e.copy_op(op))),
    (&memref::RANK, Expression(|e, op| Some(Repr::Index(e.rank(e.ir.operand(op, 0)))))),
    (&memref::REINTERPRET_CAST, Expression(|e, op| Some(e.reinterpret(op)))),
    (&memref::COLLAPSE_SHAPE, Expression(|e, op| Some(e.collapse_shape(op)))),
    (&memref::EXPAND_SHAPE, Expression(|e, op| Some(e.expand_shape(op)))),
    (&memref::EXTRACT_STRIDED_METADATA, Statement(|e, op| e.extract_metadata(op))),
    (&memref::EXTRACT_ALIGNED_POINTER, Expression(|e, op| Some(e.aligned_pointer(op)))),
    (&memref::ASSUME_ALIGNMENT, Expression(|e, op| Some(e.repr(e.ir.operand(op, 0))))),
    (&vector::TYPE_CAST, Expression(|e, op| Some(e.type_cast(op)))),
    (&vector::TRANSFER_READ, Expression(|e, op| Some(e.transfer_read(op)))),
    (&vector::TRANSFER_WRITE, Statement(|e, op| e.transfer_write(op))),
    (&vector::EXTRACT, Expression(|e, op| Some(e.extract_or_insert(op)))),
    (&vector::INSERT, Expression(|e, op| Some(e.extract_or_insert(op)))),
    (&vector::CREATE_MASK, Expression(|e, op| Some(e.box_mask(op)))),
    (&vector::CONSTANT_MASK, Expression(|e, op| Some(e.box_mask(op)))),
    (&vector::REDUCTION, Expression(|e, op| e.reduction(&Reduction::of(e.ir, op)))),
    (
        &vector::STEP,
        Expression(|e, op| Some(e.constant(vector::counting(e.ir, e.ir.result_type(op)), e.ir.result_type(op)))),
    ),
    (&vector::LOAD, Expression(|e, op| Some(e.transfer_read(op)))),
    (&vector::MASKED_LOAD, Expression(|e, op| Some(e.transfer_read(op)))),
    (&vector::STORE, Statement(|e, op| e.transfer_write(op))),
    (&vector::MASKED_STORE, Statement(|e, op| e.transfer_write(op))),
    (&vector::PRINT, Statement(|e, op| e.vector_print(op))),
    (&llvm::CONSTANT, Expression(|e, op| e.llvm_constant(op))),
    (&llvm::POISON, Expression(|e, op| Some(e.poison(e.ir.result_type(op))))),
    (&llvm::ZERO, Expression(|e, op| Some(e.llvm_zero(op)))),
    (&llvm::ADDRESS_OF, Expression(|e, op| e.address_of(op))),
    (&llvm::ALLOCA, Expression(|e, op| Some(e.llvm_alloca(op)))),
    (&llvm::GEP, Expression(|e, op| e.element_pointer(op))),
    (&llvm::LOAD, Expression(|e, op| Some(e.llvm_load(op)))),
    (&llvm::STORE, Statement(|e, op| e.llvm_store(op))),
    (&llvm::PTRTOINT, Expression(|e, op| Some(e.pointer_to_int(op)))),
    (&llvm::INTTOPTR, Expression(|e, op| Some(e.int_to_pointer(op)))),
    (&llvm::ADDRSPACECAST, Expression(|e, op| Some(e.repr(e.ir.operand(op, 0))))),
    (&llvm::UNDEF, Expression(|e, op| Some(e.poison(e.ir.result_type(op))))),
    (&llvm::MEMCPY, Statement(|e, op| e.copy_bytes(op))),
    (&llvm::MASKED_LOAD, Statement(|e, op| e.masked_access(op))),
    (&llvm::MASKED_STORE, Statement(|e, op| e.masked_access(op))),
    (&llvm::STACK_SAVE, Expression(|e, _| Some(e.save_stack()))),
    (&llvm::STACK_RESTORE, Statement(|e, op| e.restore_stack(op))),
    (&llvm::ASSUME, Statement(|_, _| ())),
    (&llvm::ICMP, Expression(|e, op| Some(e.llvm_compare(op)))),
    (&llvm::EXTRACT_VALUE, Expression(|e, op| e.extract_value(op))),
    (&llvm::INSERT_VALUE, Expression(|e, op| e.insert_value(op))),
    (&llvm::EXTRACT_ELEMENT, Expression(|e, op| Some(e.extract_or_insert_element(op)))),
    (&llvm::INSERT_ELEMENT, Expression(|e, op| Some(e.extract_or_insert_element(op)))),
    (&llvm::SHUFFLE, Expression(|e, op| Some(e.shuffle_vectors(op)))),
];
