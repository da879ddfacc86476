//! Reading and writing elements.

use super::allocation::ALIGNMENT;
use super::{BYPASS_CAST, may_agree};
use crate::interpret::{Machine, Semantics, Trap, View, for_each_index};
use crate::ir::affine::AppliedMap;
use crate::ir::signature::{ANY, ANY_MEMREF, AttrSpec, FLAG, INDEX, MEMREF, many, maybe, one};
use crate::ir::{Effect, Effects, Interfaces, Ir, NewOp, Op, OpDef, Type, Value, element_count, format_shape};
use crate::rewrite::{Pattern, Rewriter, require};
use crate::text::Syntax;

/// Hints for the processor. They are kept and printed, but never exploited.
const HINTS: &[AttrSpec] = &[ALIGNMENT, maybe("nontemporal", FLAG)];

pub(crate) static LOAD: OpDef = OpDef {
    name: "memref.load",
    summary: "Reads one element of a buffer, at indices that may be computed in any way.",
    example: "%element = memref.load %m[%i] : memref<2xf64>",
    operands: &[one("buffer", MEMREF), many("indices", INDEX)],
    results: &[one("result", ANY)],
    attrs: HINTS,
    effects: Effects::These(&[Effect::Read(0)]),
    interfaces: Interfaces {
        element_access: Some(|ir, op| (ir.operand(op, 0), AppliedMap::identity(ir.segment(op, 1)))),
        slot_access: Some(super::slots::access),
        ..Interfaces::NONE
    },
    syntax: Syntax::Inferred(" {0}[{1}]{attrs} : {type 0}", |cx, operands| cx.element(operands[0])),
    verify: Some(|ir, op| verify_access(ir, ir.operand_type(op, 0), ir.segment(op, 1).len(), ir.result_type(op))),
    patterns: &[&BYPASS_CAST],
    semantics: Semantics::Compute(|machine, op| {
        let operands = machine.ir.operands(op);
        machine.load(&*machine.view(operands[0])?, &machine.ints(&operands[1..])?)
    }),
    ..OpDef::DEFAULT
};

pub(crate) static STORE: OpDef = OpDef {
    name: "memref.store",
    summary: "Writes one element of a buffer, at indices that may be computed in any way.",
    example: "memref.store %x, %m[%i] : memref<2xf64>",
    operands: &[one("value", ANY), one("buffer", MEMREF), many("indices", INDEX)],
    attrs: HINTS,
    effects: Effects::These(&[Effect::Write(1)]),
    interfaces: Interfaces {
        element_access: Some(|ir, op| (ir.operand(op, 1), AppliedMap::identity(ir.segment(op, 2)))),
        slot_access: Some(super::slots::access),
        ..Interfaces::NONE
    },
    syntax: Syntax::Format(" {0}, {1}[{2}]{attrs} : {type 1}"),
    verify: Some(|ir, op| verify_access(ir, ir.operand_type(op, 1), ir.segment(op, 2).len(), ir.operand_type(op, 0))),
    patterns: &[&BYPASS_CAST],
    semantics: Semantics::Execute(|machine, op| {
        let operands = machine.ir.operands(op);
        machine.store(&*machine.view(operands[1])?, &machine.ints(&operands[2..])?, &machine.get(operands[0]).clone())
    }),
    ..OpDef::DEFAULT
};

pub(crate) static COPY: OpDef = OpDef {
    name: "memref.copy",
    summary: "Copies each element of the first buffer to the second. Their shapes must be equal; their layouts may differ.",
    example: "memref.copy %m, %m : memref<2xf64> to memref<2xf64>",
    operands: &[one("source", ANY_MEMREF), one("target", ANY_MEMREF)],
    effects: Effects::These(&[Effect::Read(0), Effect::Write(1)]),
    syntax: Syntax::Format(" {0}, {1}{attrs} : {type 0} to {type 1}"),
    verify: Some(|ir, op| {
        let from = ir.operand_type(op, 0);
        let to = ir.operand_type(op, 1);
        if ir.element(from) == ir.element(to)
            && ir.shape(from).zip(ir.shape(to)).is_none_or(|(from, to)| may_agree(from, to))
        {
            return Ok(());
        }
        Err(format!(
            "needs one shape and one element type, but has `{}` and `{}`",
            ir.format_type(from),
            ir.format_type(to)
        ))
    }),
    patterns: &[&ERASE_IDLE_COPY, &BYPASS_CAST],
    semantics: Semantics::Execute(run_copy),
    ..OpDef::DEFAULT
};

static ERASE_IDLE_COPY: Pattern =
    Pattern::new("EraseIdleCopy", "Removes a copy of a buffer to itself, or of no elements.", |rw, op| {
        let source = rw.operand(op, 0);
        let is_empty = |&buffer: &Value| rw.shape(rw.ty(buffer)).is_some_and(|shape| shape.contains(&0));
        require(source == rw.operand(op, 1) || rw.operands(op).iter().any(is_empty), "it may change its target")?;
        rw.explain("This copy of {} changes no element, so it goes.", &[source.into()]);
        rw.erase_op(op);
        Ok(())
    });

fn run_copy(machine: &mut Machine, op: Op) -> Result<(), Trap> {
    let from = machine.view(machine.ir.operand(op, 0))?;
    let to = machine.view(machine.ir.operand(op, 1))?;
    copy_view(machine, &from, &to)
}

pub(crate) fn copy_view(machine: &mut Machine, from: &View, to: &View) -> Result<(), Trap> {
    if from.shape != to.shape {
        return Err(format!("the shapes {} and {} differ", format_shape(&from.shape), format_shape(&to.shape)));
    }
    machine.report_copy(&to.buffer, element_count(&to.shape).unwrap_or(0) as u64 * to.lanes() as u64);
    for_each_index(&from.shape, |index| {
        machine.spend(from.lanes() as u64)?;
        let element = machine.load(from, index)?;
        machine.store(to, index, &element)
    })
}

pub(crate) fn load(rw: &mut Rewriter, buffer: Value, indices: &[Value]) -> Value {
    rw.value(NewOp::new(&LOAD).operands(&[buffer]).operands(indices).result(rw.element(rw.ty(buffer))))
}

pub(crate) fn store(rw: &mut Rewriter, value: Value, buffer: Value, indices: &[Value]) {
    rw.create(NewOp::new(&STORE).operands(&[value, buffer]).operands(indices));
}

pub(crate) fn verify_access(ir: &Ir, buffer: Type, index_count: usize, element: Type) -> Result<(), String> {
    if index_count != ir.rank(buffer) {
        return Err(format!("needs one index for each dimension of `{}`, not {index_count}", ir.format_type(buffer)));
    }
    if element != ir.element(buffer) {
        return Err(format!("has a value of type `{}` for `{}`", ir.format_type(element), ir.format_type(buffer)));
    }
    Ok(())
}
