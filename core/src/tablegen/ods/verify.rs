//! What the traits of one of the learner's ops demand. Its constraints are checked as any op's are.

use super::OwnOp;
use super::signature::{Place, Signature};
use crate::dialects::toy;
use crate::ir::signature::slot_range;
use crate::ir::{Ir, List, Op, Type};

pub(super) fn verify(ir: &Ir, op: Op) -> Result<(), String> {
    let signature = &OwnOp::expect(ir.info(op)).signature;
    // As in MLIR, a tensor whose shape is not known yet may stand beside any other.
    let fit = |a: Type, b: Type| ir.is_tensor(a) && ir.is_tensor(b) && (ir.is_unranked(a) || ir.is_unranked(b));
    let same_element = |a, b| ir.element(a) == ir.element(b);
    let same_shape = |a, b| ir.shape(a) == ir.shape(b) && ir.is_tensor(a) == ir.is_tensor(b) || fit(a, b);
    let is_lenient = signature.is_toy() || signature.has_trait("SameOperandsAndResultType");
    for tie in &signature.ties {
        let types: List<_> = tie.iter().flat_map(|&place| types_at(ir, op, signature, place)).collect();
        agree(ir, &types, "one type", |a, b| a == b || is_lenient && fit(a, b) && same_element(a, b))?;
    }
    let results = ir.types(&ir.results(op));
    let all: List<_> = ir.types(ir.operands(op)).into_iter().chain(results.clone()).collect();
    if signature.has_trait("SameOperandsAndResultElementType") {
        agree(ir, &all, "one element type", same_element)?;
    }
    if signature.has_trait("SameOperandsAndResultShape") {
        agree(ir, &all, "one shape", same_shape)?;
    }
    if signature.has_trait("Elementwise") {
        let shaped = all.iter().copied().filter(|&ty| ir.element(ty) != ty);
        agree(ir, &shaped.chain(results).collect::<List<_>>(), "one shape", same_shape)?;
        if all.iter().any(|&ty| ir.element(ty) != ty) && ir.operands(op).iter().all(|&it| ir.is_scalar(ir.ty(it))) {
            return Err("works element by element, so numbers give it only a number".into());
        }
    }
    if ir.interfaces(op).infer_shape.is_some() { toy::verify_shapes(ir, op) } else { Ok(()) }
}

fn agree(ir: &Ir, types: &[Type], wanted: &str, are_alike: impl Fn(Type, Type) -> bool) -> Result<(), String> {
    let Some(&first) = types.iter().find(|&&ty| !ir.is_unranked(ty)).or(types.first()) else { return Ok(()) };
    match types.iter().find(|&&other| !are_alike(first, other)) {
        Some(&other) => {
            Err(format!("needs {wanted}, but has both `{}` and `{}`", ir.format_type(first), ir.format_type(other)))
        }
        None => Ok(()),
    }
}

pub(super) fn types_at(ir: &Ir, op: Op, signature: &Signature, place: Place) -> List<Type> {
    let results = ir.results(op);
    match place {
        Place::Operand(slot) => ir.types(ir.segment(op, slot)),
        Place::Result(slot) => ir.types(&results[slot_range(&ir.info(op).results, slot, results.len())]),
        Place::Attr(index) => {
            ir.attr(op, &signature.attrs[index].name).and_then(|it| ir.attr_type(it)).into_iter().collect()
        }
    }
}
