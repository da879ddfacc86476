//! A stack buffer of one element as a slot, for `mem2reg`.

use crate::dialects::{arith, ub};
use crate::ir::{Ir, List, Op, Promotable, SlotAccess, SlotEffect, SlotObstacle, Type, Value, element_count};

pub(super) static PROMOTABLE: Promotable = Promotable {
    held_type: |ir, op| {
        let ty = ir.result_type(op);
        match ir.shape(ty).and_then(element_count) {
            Some(1) => Ok(ir.element(ty)),
            _ => Err("its type does not say that it holds just one element"),
        }
    },
    load: |rw, slot, _| {
        let rank = rw.rank(rw.ty(slot));
        let zero = (rank > 0).then(|| arith::index(rw, 0));
        super::load(rw, slot, &zero.into_iter().cycle().take(rank).collect::<List<_>>())
    },
    undefined: &ub::POISON,
};

/// Of a load or a store. An index that is not known can only be 0.
pub(super) fn access(ir: &Ir, op: Op, slot: Value, _: Type) -> Result<SlotAccess, SlotObstacle> {
    let is_store = ir.is_element_store(op);
    if is_store && ir.operand(op, 0) == slot {
        return Err(SlotObstacle::ADDRESS_IS_STORED);
    }
    let indices = &ir.operands(op)[1 + usize::from(is_store)..];
    if indices.iter().any(|&index| ir.constant_int(index).is_some_and(|index| index != 0)) {
        return Err(SlotObstacle::OddAccess("this access lies outside it"));
    }
    Ok(SlotAccess { effect: if is_store { SlotEffect::Store } else { SlotEffect::Load }, simplify: None })
}
