//! Single elements.

use super::{BYPASS_CAST, FROM_ELEMENTS, GENERATE, INSERTING, RANKED, READING, SPLAT, shape_of};
use crate::dialects::{arith, memref::verify_access};
use crate::interpret::{Datum, Semantics};
use crate::ir::signature::{ANY, INDEX, many, one};
use crate::ir::{Folded, Impact, Ir, List, Op, OpDef, Scalar, Traits};
use crate::rewrite::{Pattern, require};
use crate::text::Syntax;
use rustc_hash::FxHashMap;

pub(crate) static EXTRACT: OpDef = OpDef {
    name: "tensor.extract",
    summary: "One element of a tensor.",
    example: "%element = tensor.extract %T[%i] : tensor<4xf64>",
    operands: &[one("tensor", RANKED), many("indices", INDEX)],
    results: &[one("result", ANY)],
    syntax: Syntax::Inferred(" {0}[{1}]{attrs} : {type 0}", |cx, operands| cx.element(operands[0])),
    name_hint: Some(|_, _, _| Some("extracted".into())),
    verify: Some(|ir, op| verify_access(ir, ir.operand_type(op, 0), ir.segment(op, 1).len(), ir.result_type(op))),
    patterns: &[&KNOWN_ELEMENT, &BYPASS_CAST, &COMPUTE_ELEMENT],
    semantics: Semantics::Compute(|machine, op| {
        let operands = machine.ir.operands(op);
        let tensor = machine.array(operands[0])?;
        Ok(Datum::Scalar(tensor.elements[tensor.checked_position(&machine.ints(&operands[1..])?)?]))
    }),
    interfaces: READING,
    ..OpDef::DEFAULT
};

pub(crate) static INSERT: OpDef = OpDef {
    name: "tensor.insert",
    summary: "A tensor like its destination, but for one element. The destination itself stays as it was.",
    example: "%changed = tensor.insert %x into %T[%i] : tensor<4xf64>",
    operands: &[one("element", ANY), one("destination", RANKED), many("indices", INDEX)],
    results: &[one("result", RANKED)],
    syntax: Syntax::Inferred(" {0} into {1}[{2}]{attrs} : {type 1}", |_, operands| operands[1]),
    name_hint: Some(|_, _, _| Some("inserted".into())),
    verify: Some(|ir, op| {
        verify_tied_results(ir, op)?;
        verify_access(ir, ir.operand_type(op, 1), ir.segment(op, 2).len(), ir.operand_type(op, 0))
    }),
    fold: Some(|ir, op| {
        let [element, all] =
            [0, 1].map(|operand| ir.as_splat(ir.constant(ir.operand(op, operand))?).map(Scalar::to_bits));
        (element? == all?).then(|| Folded::value(ir.operand(op, 1)))
    }),
    patterns: &[&BYPASS_CAST],
    semantics: Semantics::Compute(|machine, op| {
        let operands = machine.ir.operands(op);
        let mut tensor = machine.take_tensor(operands[1])?;
        let position = tensor.checked_position(&machine.ints(&operands[2..])?)?;
        tensor.elements[position] = machine.scalar(operands[0]);
        Ok(tensor.into())
    }),
    interfaces: INSERTING,
    ..OpDef::DEFAULT
};

/// An op in destination style has a result for each tensor that it writes into, of the same type.
pub(crate) fn verify_tied_results(ir: &Ir, op: Op) -> Result<(), String> {
    let wanted: List<_> = ir.types(ir.outputs(op)).into_iter().filter(|&ty| ir.is_tensor(ty)).collect();
    match ir.types(&ir.results(op)) {
        results if results == wanted => Ok(()),
        _ if wanted.is_empty() => Err("writes into a buffer, so it has no result".into()),
        _ => Err(format!("needs a result for each tensor that it writes into: `{}`", ir.format_types(&wanted))),
    }
}

static KNOWN_ELEMENT: Pattern =
    Pattern::fold("FoldKnownElement", "The op that made the tensor shows what this element is.", |ir, op| {
        let (&tensor, indices) = ir.operands(op).split_first()?;
        let maker = ir.producer(tensor)?;
        let constant = |element| Folded::Constant(&arith::CONSTANT, ir.number_attr(element, ir.result_type(op)));
        let position = || {
            let mut subscripts = indices.iter().zip(shape_of(ir, tensor));
            subscripts.try_fold(0, |position, (&index, &size)| {
                Some(position * size + ir.constant_int(index).filter(|i| (0..size).contains(i))?)
            })
        };
        match ir.constant(tensor) {
            Some(attr) => ir.as_splat(attr).or_else(|| ir.dense_element(attr, position()? as usize)).map(constant),
            None if ir.is(maker, &FROM_ELEMENTS) => Some(Folded::value(ir.operand(maker, position()? as usize))),
            None if ir.is(maker, &SPLAT) || ir.is(maker, &INSERT) && ir.segment(maker, 2) == indices => {
                Some(Folded::value(ir.operand(maker, 0)))
            }
            None => None,
        }
    });

static COMPUTE_ELEMENT: Pattern =
    Pattern::new("ComputeElement", "Computes the one element that is wanted of a `tensor.generate`.", |rw, op| {
        let maker = rw.defining_op(rw.operand(op, 0), &GENERATE).ok_or("no `tensor.generate` makes its tensor")?;
        let body = rw
            .body(maker)
            .filter(|_| rw.impact(maker) == Impact::None)
            .ok_or("the block of its `tensor.generate` has effects")?;
        let is_plain = |inner| rw.is_pure(inner) && !rw.has(inner, Traits::SCOPED_OPERANDS) && !rw.is_on_tensors(inner);
        require(rw.block_ops(body).all(is_plain), "the block of its `tensor.generate` is more than arithmetic")?;
        let mut copies: FxHashMap<_, _> =
            rw.arguments(body).into_iter().zip(rw.segment(op, 1).iter().copied()).collect();
        let mut ops: Vec<_> = rw.block_ops(body).collect();
        let yielded = rw.operand(ops.pop().ok_or("its block is empty")?, 0);
        ops.into_iter().for_each(|inner| _ = rw.clone_op(inner, &mut copies, &|_, loc| loc));
        rw.explain(
            "Only one element of {} is wanted here, so its block runs for just that index.",
            &[rw.result(maker).into()],
        );
        rw.replace_op(op, &[copies.get(&yielded).copied().unwrap_or(yielded)]);
        Ok(())
    });
