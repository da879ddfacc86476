//! An `llvm.alloca` as a slot, for `mem2reg`. A pointer has no type, so an access may take the slot's bits for another.

use super::{BITCAST, INTTOPTR, LOAD, PTRTOINT, STORE, TRUNC, UNDEF, build, element_type, footprint, is_pointer};
use crate::ir::{Ir, NewOp, Op, OpDef, Promotable, Scalar, SlotAccess, SlotEffect, SlotObstacle, Type, Value};
use crate::rewrite::{Rewriter, Term};

/// However many values it has room for, its own address reaches only the first.
pub(super) static PROMOTABLE: Promotable =
    Promotable { held_type: |ir, op| Ok(element_type(ir, op)), load: build::load, undefined: &UNDEF };

const IS_VOLATILE: SlotObstacle = SlotObstacle::OddAccess("this access is volatile, so it must happen");

pub(super) fn of_load(ir: &Ir, op: Op, _: Value, held: Type) -> Result<SlotAccess, SlotObstacle> {
    let ty = ir.result_type(op);
    match width(ir, ty).zip(width(ir, held)) {
        _ if ir.attr(op, "volatile_").is_some() => Err(IS_VOLATILE),
        _ if ty == held => Ok(SlotAccess { effect: SlotEffect::Load, simplify: None }),
        Some((wanted, there)) if wanted <= there => {
            Ok(SlotAccess { effect: SlotEffect::Load, simplify: Some(load_whole) })
        }
        _ => Err(SlotObstacle::OddAccess("this load takes it for a type that its value cannot be converted to")),
    }
}

pub(super) fn of_store(ir: &Ir, op: Op, slot: Value, held: Type) -> Result<SlotAccess, SlotObstacle> {
    let ty = ir.operand_type(op, 0);
    match width(ir, ty).zip(width(ir, held)) {
        _ if ir.operand(op, 0) == slot => Err(SlotObstacle::ADDRESS_IS_STORED),
        _ if ir.attr(op, "volatile_").is_some() => Err(IS_VOLATILE),
        _ if ty == held => Ok(SlotAccess { effect: SlotEffect::Store, simplify: None }),
        Some((given, room)) if given == room => {
            Ok(SlotAccess { effect: SlotEffect::Store, simplify: Some(store_whole) })
        }
        _ => Err(SlotObstacle::OddAccess("this store is of a type that cannot be converted to the slot's")),
    }
}

pub(super) fn of_copy(ir: &Ir, op: Op, slot: Value, held: Type) -> Result<SlotAccess, SlotObstacle> {
    if ir.attr(op, "isVolatile").and_then(|flag| ir.as_splat(flag)) != Some(Scalar::Int(0)) {
        return Err(IS_VOLATILE);
    }
    let is_whole = width(ir, held).is_some_and(|bits| ir.constant_int(ir.operand(op, 2)) == Some(i64::from(bits / 8)));
    // Copies alone do not show what kind of numbers the bytes are.
    let is_typed = || ir.users(slot).any(|user| ir.is(user, &LOAD) || ir.is(user, &STORE));
    if !is_whole || ir.operand(op, 0) == ir.operand(op, 1) || !is_typed() {
        return Err(SlotObstacle::OddAccess(
            "this copy is not known to move just one number between it and other memory",
        ));
    }
    let effect = if ir.operand(op, 0) == slot { SlotEffect::Store } else { SlotEffect::Load };
    Ok(SlotAccess { effect, simplify: Some(split_copy) })
}

pub(super) fn of_address(ir: &Ir, op: Op, _: Value, _: Type) -> Result<SlotAccess, SlotObstacle> {
    if ir.is_used(ir.result(op)) {
        return Err(SlotObstacle::Escape("`llvm.getelementptr` makes another name for its memory"));
    }
    let erase = |rw: &mut Rewriter, op: Op, slot: Value, _| {
        rw.explain("Nothing uses this address in {}, so it goes.", &[slot.into()]);
        rw.erase_op(op);
    };
    Ok(SlotAccess { effect: SlotEffect::None, simplify: Some(erase) })
}

/// In bits, of a number or a pointer that fills its bytes.
fn width(ir: &Ir, ty: Type) -> Option<u32> {
    let bits = if is_pointer(ir, ty) { 64 } else { ir.is_scalar(ty).then(|| ir.type_kind(ty).bits())? };
    (i64::from(bits) == 8 * footprint(ir, ty).size).then_some(bits)
}

fn load_whole(rw: &mut Rewriter, op: Op, slot: Value, held: Type) {
    let ty = rw.result_type(op);
    rw.explain(
        "This load takes {} for a {}, so it loads the {} there and converts it.",
        &[slot.into(), Term::Type(ty), Term::Type(held)],
    );
    let whole = build::load(rw, slot, held);
    let converted = reinterpret(rw, whole, ty);
    rw.replace_op(op, &[converted]);
}

fn store_whole(rw: &mut Rewriter, op: Op, slot: Value, held: Type) {
    let value = rw.operand(op, 0);
    rw.explain(
        "{} holds a {}, so {} is converted before it is stored.",
        &[slot.into(), Term::Type(held), value.into()],
    );
    let converted = reinterpret(rw, value, held);
    build::store(rw, converted, slot);
    rw.erase_op(op);
}

fn split_copy(rw: &mut Rewriter, op: Op, slot: Value, held: Type) {
    rw.explain("This copy moves all of {}, so it becomes a load and a store.", &[slot.into()]);
    let value = build::load(rw, rw.operand(op, 1), held);
    build::store(rw, value, rw.operand(op, 0));
    rw.erase_op(op);
}

/// The value's lowest bits, which come first in memory, as another type. The way leads through integers.
fn reinterpret(rw: &mut Rewriter, value: Value, to: Type) -> Value {
    let from = rw.ty(value);
    let [wide, narrow] = [from, to].map(|ty| rw.integer_type(width(rw, ty).unwrap_or(64)));
    let casts: [(&'static OpDef, Type); 3] = [
        (if is_pointer(rw, from) { &PTRTOINT } else { &BITCAST }, wide),
        (&TRUNC, narrow),
        (if is_pointer(rw, to) { &INTTOPTR } else { &BITCAST }, to),
    ];
    casts.into_iter().fold(value, |value, (cast, ty)| match rw.ty(value) == ty {
        true => value,
        false => rw.value(NewOp::new(cast).operands(&[value]).result(ty)),
    })
}
