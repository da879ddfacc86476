//! Reading and writing one element.

use crate::exec::Semantics;
use crate::ir::signature::{ANY, INDEX, MEMREF, many, one};
use crate::ir::{Effect, Effects, Ir, OpDef, Type};
use crate::text::Syntax;

pub(crate) static LOAD: OpDef = OpDef {
    name: "memref.load",
    summary: "Reads one element of a buffer, at indices that may be computed in any way.",
    example: "%element = memref.load %m[%i] : memref<2xf64>",
    operands: &[one("buffer", MEMREF), many("indices", INDEX)],
    results: &[one("result", ANY)],
    effects: Effects::These(&[Effect::Read(0)]),
    syntax: Syntax::Inferred(" {0}[{1}]{attrs} : {type 0}", |cx, operands| cx.element(operands[0])),
    verify: Some(|ir, op| verify_access(ir, ir.operand_type(op, 0), ir.segment(op, 1).len(), ir.result_type(op))),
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
    effects: Effects::These(&[Effect::Write(1)]),
    syntax: Syntax::Format(" {0}, {1}[{2}]{attrs} : {type 1}"),
    verify: Some(|ir, op| verify_access(ir, ir.operand_type(op, 1), ir.segment(op, 2).len(), ir.operand_type(op, 0))),
    semantics: Semantics::Act(|machine, op| {
        let operands = machine.ir.operands(op);
        machine.store(&*machine.view(operands[1])?, &machine.ints(&operands[2..])?, &machine.get(operands[0]).clone())
    }),
    ..OpDef::DEFAULT
};

pub(crate) fn verify_access(ir: &Ir, buffer: Type, index_count: usize, element: Type) -> Result<(), String> {
    if index_count != ir.rank(buffer) {
        return Err(format!("needs one index for each dimension of `{}`, not {index_count}", ir.spell_type(buffer)));
    }
    if element != ir.element(buffer) {
        return Err(format!("has a value of type `{}` for `{}`", ir.spell_type(element), ir.spell_type(buffer)));
    }
    Ok(())
}
