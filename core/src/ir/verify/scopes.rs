//! Checks that every value is defined before each of its uses, and is in scope there.

use super::op_error;
use crate::analysis::dominance::{Visit, dominance_order};
use crate::diagnostic::Diagnostic;
use crate::ir::{Ir, Op, Traits, Value};
use crate::limits;
use cranelift_entity::SecondaryMap;

pub(super) fn check(ir: &Ir) -> Result<(), Diagnostic> {
    // Each value in scope maps to how many isolated ops enclose it, plus one.
    let mut levels = SecondaryMap::<Value, u32>::with_capacity(ir.value_slots().len());
    let (mut level, mut depth, mut unreachable_depth) = (1, 0, None);
    for visit in dominance_order(ir, ir.module()) {
        match visit {
            Visit::Enter(op) => {
                let is_visible = |&value: &Value| match unreachable_depth {
                    // Nothing runs before a block that is never reached, so there only scope counts.
                    Some(_) => is_in_scope(ir, value, op),
                    None => levels[value] == level,
                };
                if let Some(index) = ir.operands(op).iter().position(|value| !is_visible(value)) {
                    return Err(invisible_operand(ir, op, index));
                }
                level += u32::from(ir.has(op, Traits::ISOLATED));
                depth += 1;
                if depth > limits::NESTING + 2 {
                    return Err(op_error(ir, op, &format!("is nested past the limit of {} levels", limits::NESTING)));
                }
            }
            Visit::Leave(op) => {
                level -= u32::from(ir.has(op, Traits::ISOLATED));
                depth -= 1;
                ir.results(op).into_iter().for_each(|result| levels[result] = level);
            }
            Visit::EnterBlock { block, is_reachable } => {
                unreachable_depth = unreachable_depth.or((!is_reachable).then_some(depth));
                ir.arguments(block).into_iter().for_each(|argument| levels[argument] = level);
            }
            Visit::LeaveBlock(block) => {
                unreachable_depth = unreachable_depth.filter(|&start| start != depth);
                let results = ir.block_ops(block).flat_map(|op| ir.results(op));
                ir.arguments(block).into_iter().chain(results).for_each(|value| levels[value] = 0);
            }
        }
    }
    Ok(())
}

fn is_in_scope(ir: &Ir, value: Value, user: Op) -> bool {
    let home = ir.defining_block(value).and_then(|block| ir.region_of(block));
    let mut around = std::iter::once(user).chain(ir.ancestors(user).take_while(|&op| !ir.has(op, Traits::ISOLATED)));
    let is_live = ir.owner(value).is_some_and(|owner| ir.is_live(owner));
    is_live && around.any(|op| ir.block_of(op).and_then(|block| ir.region_of(block)) == home)
}

fn invisible_operand(ir: &Ir, op: Op, index: usize) -> Diagnostic {
    let why = format!("uses its operand {} where the definition does not dominate it", index + 1);
    match ir.owner(ir.operand(op, index)) {
        Some(owner) => op_error(ir, op, &why).with_note(ir.span(owner), "the operand is defined here"),
        None => op_error(ir, op, &why),
    }
}
