//! Structured ops on tensors or on buffers: each is a whole loop nest, kept in one piece so that passes can reshape it.

mod contractions;
mod elementwise;
mod generic;
mod mapping;
mod movement;
mod named;
mod patterns;
mod payload;
mod run;
mod verify;

use contractions::*;
pub(crate) use contractions::{CONV_1D, CONV_1D_NWC_WCF, MATMUL};
use elementwise::*;
pub(crate) use generic::*;
pub(crate) use mapping::MAP;
pub(crate) use movement::{COPY, FILL, TRANSPOSE};
pub(crate) use named::named;

use crate::interpret::Semantics;
use crate::ir::signature::{ANY, many};
use crate::ir::{
    Definition, Dialect, Effect, Effects, Interfaces, Ir, List, NewOp, Op, OpDef, Structure, TensorUse, Type, Value,
};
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
        &movement::BROADCAST,
        &MAP,
        &mapping::REDUCE,
        &VECMAT,
        &CONTRACT,
        &CONV_1D_NWC_WCF,
        &CONV_2D_NHWC_HWCF,
        &CONV_2D_NHWC_FHWC,
        &CONV_2D_NCHW_FCHW,
        &DEPTHWISE_CONV_2D_NHWC_HWC,
        &POOLING_NHWC_MAX,
        &POOLING_NHWC_SUM,
        &ELEMENTWISE,
        &ADD,
        &SUB,
        &MUL,
        &DIV,
        &MAX,
        &MIN,
        &EXP,
        &LOG,
        &SQRT,
        &TANH,
        &NEGF,
        &ABS,
    ],
    types: &[],
};

const STRUCTURED: OpDef = OpDef {
    operands: &[many("inputs", ANY), many("outputs", ANY)],

    results: &[many("results", ANY)],
    regions: Some(1),
    terminators: &[&YIELD],
    effects: Effects::These(&[Effect::Read(0), Effect::Read(1), Effect::Write(1)]),
    name_hint: Some(argument_name),
    patterns: &[&patterns::BYPASS_CAST],
    semantics: Semantics::Regions(run::run),
    interfaces: Interfaces { destinations: Some(1), bufferizable: Some(tensor_use), ..Interfaces::NONE },
    ..OpDef::DEFAULT
};

const fn looping(structured: fn(&Ir, Op) -> Structure) -> Interfaces {
    Interfaces { structured: Some(structured), ..STRUCTURED.interfaces }
}

fn is_input(ir: &Ir, op: Op, argument: Value) -> Option<bool> {
    let Definition::Argument(block) = ir.definition(argument) else { return None };
    // An argument that was replaced comes before the first.
    Some((argument.as_u32().checked_sub(ir.first_argument(block).as_u32())? as usize) < ir.inputs(op).len())
}

fn argument_name(ir: &Ir, op: Op, value: Value) -> Option<Cow<'static, str>> {
    Some(if is_input(ir, op, value)? { "in" } else { "out" }.into())
}

/// Whether the op's block looks at the elements of this operand.
pub(crate) fn reads(ir: &Ir, op: Op, operand: usize) -> bool {
    ir.body(op).is_some_and(|body| ir.is_used(ir.arguments(body)[operand]))
}

fn tensor_use(ir: &Ir, op: Op, operand: usize) -> TensorUse {
    let is_covered = || ir.structure(op).is_some_and(|structure| structure.maps[operand].is_permutation());
    match (ir.output_range(op).contains(&operand), reads(ir, op, operand)) {
        (false, false) => TensorUse::Shape,
        (false, true) => TensorUse::Read,
        (true, false) if is_covered() => TensorUse::Overwrite,
        (true, _) => TensorUse::Update,
    }
}

/// Gives a structured op its operands, and a result for each output that is a tensor.
pub(crate) fn with_operands(ir: &Ir, new: NewOp, inputs: &[Value], outputs: &[Value]) -> NewOp {
    NewOp { results: tensor_types(ir, outputs), ..new.segment(inputs).segment(outputs) }
}

fn tensor_types(ir: &Ir, values: &[Value]) -> List<Type> {
    ir.types(values).into_iter().filter(|&ty| ir.is_tensor(ty)).collect()
}

/// What the block sees of each operand.
pub(crate) fn element_types(ir: &Ir, operands: &[Value]) -> List<Type> {
    ir.types(operands).into_iter().map(|ty| if ir.is_subscripted(ty) { ir.element(ty) } else { ty }).collect()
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
