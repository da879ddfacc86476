//! Structured ops on buffers: each is a whole loop nest, kept in one piece so that passes can reshape it.

mod generic;
mod named;
mod payload;
mod verify;

pub(crate) use generic::*;
pub(crate) use named::*;

use crate::interpret::{Datum, Flow, Machine, Progress, Semantics, Trap, next_index};
use crate::ir::signature::{ANY, many};
use crate::ir::{Definition, Dialect, Effect, Effects, Interfaces, Ir, List, NewOp, Op, OpDef, Value};
use crate::text::{Operand, Parsed, Parser, Printer};
use std::borrow::Cow;

pub(crate) static DIALECT: Dialect = Dialect {
    ops: &[
        &GENERIC,
        &INDEX,
        &YIELD,
        &MATMUL,
        &BATCH_MATMUL,
        &MATVEC,
        &DOT,
        &CONV_1D,
        &CONV_2D,
        &FILL,
        &COPY,
        &TRANSPOSE,
    ],
    types: &[],
};

const STRUCTURED: OpDef = OpDef {
    operands: &[many("inputs", ANY), many("outputs", ANY)],
    // Only ops on tensors have results. They are read so that the verifier can name them as unsupported.
    results: &[many("results", ANY)],
    regions: Some(1),
    terminators: &[&YIELD],
    effects: Effects::These(&[Effect::Read(0), Effect::Read(1), Effect::Write(1)]),
    name_hint: Some(argument_name),
    semantics: Semantics::Regions(run),
    interfaces: Interfaces { destinations: Some(1), ..Interfaces::NONE },
    ..OpDef::DEFAULT
};

fn argument_name(ir: &Ir, op: Op, value: Value) -> Option<Cow<'static, str>> {
    let Definition::Argument(block) = ir.definition(value) else { return None };
    let is_input = ir.arguments(block).iter().take(ir.segment(op, 0).len()).any(|&input| input == value);
    Some(if is_input { "in" } else { "out" }.into())
}

/// Runs the block once for each point, in row-major order. The induction variables hold the point, and then the extents.
fn run(machine: &mut Machine, op: Op, progress: &mut Progress) -> Result<Flow, Trap> {
    let ir = machine.ir;
    let operands = machine.ir.operands(op);
    let Progress { terminator, yielded, ivs, maps, .. } = progress;
    if terminator.is_none() {
        let structure = ir.structure(op).ok_or("this op has no loops")?;
        let extent = |(operand, dim): (usize, usize)| machine.view(operands[operand]).map(|view| view.shape[dim]);
        let extents: Vec<_> = (0..structure.depth())
            .map(|loop_dim| extent(structure.extent_source(loop_dim)))
            .collect::<Result<_, _>>()?;
        for (loop_dim, &wanted) in extents.iter().enumerate() {
            for (operand, dim) in structure.spanned_by(loop_dim).skip(1) {
                let size = extent((operand, dim))?;
                if size != wanted {
                    return Err(structure.size_mismatch(loop_dim, (operand, dim), [&wanted, &size]));
                }
            }
        }
        *ivs = [vec![0; extents.len()], extents].concat();
        *maps = structure.maps;
    }
    let depth = ivs.len() / 2;
    let (point, extents) = ivs.split_at_mut(depth);
    let subscripts = |operand: usize, point: &[i64]| maps[operand].evaluate(point);
    for (operand, element) in (operands.len() - yielded.len()..).zip(yielded.iter()) {
        machine.store(&*machine.view(operands[operand])?, &subscripts(operand, point)?, element)?;
    }
    let has_more = if terminator.is_none() { !extents.contains(&0) } else { next_index(point, extents) };
    let Some(body) = ir.body(op).filter(|_| has_more) else { return Ok(Flow::Done(List::new())) };
    let mut elements = List::new();
    for (operand, argument) in ir.arguments(body).into_iter().enumerate() {
        elements.push(match machine.get(operands[operand]).clone() {
            Datum::MemRef(view) if ir.is_used(argument) => machine.load(&view, &subscripts(operand, point)?)?,
            Datum::MemRef(_) => Datum::default(),
            scalar => scalar,
        });
    }
    Ok(Flow::Enter(body, elements))
}

/// `ins(%a : type) outs(%b : type)`, where either may be missing.
fn parse_operands(p: &mut Parser, new: &mut NewOp) -> Parsed<()> {
    for keyword in ["ins", "outs"] {
        let mut operands = List::new();
        if p.eat(keyword) {
            p.expect("(")?;
            operands = p.typed_operands()?;
            p.expect(")")?;
        }
        new.push_segment(&Operand::values(&operands));
    }
    Ok(())
}

fn print_operands(p: &mut Printer, op: Op) {
    for (slot, keyword) in [" ins(", " outs("].into_iter().enumerate() {
        match p.ir.segment(op, slot) {
            [] => {}
            operands => _ = p.text(keyword).typed_values(operands).text(")"),
        }
    }
}
