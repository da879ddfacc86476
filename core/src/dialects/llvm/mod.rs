//! LLVM's instructions as ops: the last dialect. It has what MLIR's lowerings make of the other dialects here, and each op is one line of LLVM IR.
//!
//! At run time a pointer is an integer, a struct or an array is a `Datum::Struct`, and a vector has one dimension.

mod aggregates;
mod arithmetic;
mod attributes;
mod bridge;
pub(crate) mod build;
mod constants;
mod control;
mod conversions;

mod globals;
mod lanes;
mod memory;
mod memory_intrinsics;
mod pointers;
mod reductions;
mod slots;
mod types;

pub(crate) use aggregates::*;
pub(crate) use arithmetic::*;
pub(super) use attributes::verify_parameter_attr;
pub(crate) use bridge::*;
pub(crate) use constants::*;
pub(crate) use control::*;
pub(crate) use conversions::*;
pub(crate) use globals::*;
pub(crate) use lanes::*;
pub(crate) use memory::*;
pub(crate) use memory_intrinsics::*;
pub(crate) use pointers::*;
pub(crate) use reductions::*;
pub(crate) use types::*;

use crate::ir::signature::{AttrSpec, Constraint, defaulted};
use crate::ir::{Dialect, Ir, Op};

pub(crate) static DIALECT: Dialect = Dialect {
    ops: &[
        &FUNC,
        &CALL,
        &RETURN,
        &BR,
        &COND_BR,
        &GLOBAL,
        &ADDRESS_OF,
        &CONSTANT,
        &POISON,
        &ZERO,
        &ADD,
        &SUB,
        &MUL,
        &SDIV,
        &SREM,
        &UDIV,
        &UREM,
        &SHL,
        &ASHR,
        &LSHR,
        &AND,
        &OR,
        &XOR,
        &FADD,
        &FSUB,
        &FMUL,
        &FDIV,
        &FNEG,
        &SMAX,
        &SMIN,
        &MAXIMUM,
        &MINIMUM,
        &FABS,
        &SQRT,
        &FMA,
        &ICMP,
        &FCMP,
        &SELECT,
        &SEXT,
        &ZEXT,
        &TRUNC,
        &SITOFP,
        &FPTOSI,
        &FPEXT,
        &PTRTOINT,
        &ALLOCA,
        &LOAD,
        &STORE,
        &GEP,
        &EXTRACT_VALUE,
        &INSERT_VALUE,
        &EXTRACT_ELEMENT,
        &INSERT_ELEMENT,
        &SHUFFLE,
        &SWITCH,
        &UNREACHABLE,
        &UNDEF,
        &FREM,
        &UMAX,
        &UMIN,
        &MAXNUM,
        &MINNUM,
        &FMULADD,
        &POWI,
        &CTPOP,
        &CTLZ,
        &CTTZ,
        &ABS,
        &UITOFP,
        &FPTOUI,
        &FPTRUNC,
        &CONSTRAINED_FPTRUNC,
        &BITCAST,
        &INTTOPTR,
        &ADDRSPACECAST,
        &MEMCPY,
        &MASKED_LOAD,
        &MASKED_STORE,
        &STACK_SAVE,
        &STACK_RESTORE,
        &ASSUME,
    ],
    types: &[&POINTER_TYPE, &STRUCT_TYPE, &ARRAY_TYPE, &FUNCTION_TYPE],
};

pub(crate) fn is_llvm(ir: &Ir, op: Op) -> bool {
    ir.op_name(op).starts_with("llvm.")
}

/// An attribute that MLIR's generic form writes out, and of which only the default is in the subset.
const fn only_default(name: &'static str, default: &'static str) -> AttrSpec {
    defaulted(name, Constraint::new("its default, as any other is unsupported", |_, _| false), default)
}
