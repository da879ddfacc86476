//! Checks that every value is defined before each of its uses, and is in scope there.

use super::OnFailure;
use super::Undominated;
use super::op_error;
use crate::diagnostic::Diagnostic;
use crate::ir::dominance::{Visit, dominance_order};
use crate::ir::{Block, Ir, Op, Traits, Value};
use crate::limits;
use cranelift_entity::SecondaryMap;

/// Returns whether the round is passed. Explaining a use takes a search, so only the first is explained.
pub(super) fn check(ir: &Ir, on_failure: OnFailure) -> Result<bool, Diagnostic> {
    let mut has_failed = false;
    let mut explanation = None;
    undominated_uses(ir, &mut |user, value| {
        let error = explanation.get_or_insert_with(|| Undominated::new(ir, user, value).diagnostic(ir));
        has_failed |= on_failure(user, error.clone())?;
        Ok(())
    })?;
    Ok(!has_failed)
}

/// The use that [`check`] explains.
pub(crate) fn first_undominated_use(ir: &Ir) -> Option<Undominated> {
    let mut first = None;
    _ = undominated_uses(ir, &mut |user, value| {
        first.get_or_insert((user, value));
        Ok(())
    });
    first.map(|(user, value)| Undominated::new(ir, user, value))
}

fn undominated_uses(ir: &Ir, report: &mut dyn FnMut(Op, Value) -> Result<(), Diagnostic>) -> Result<(), Diagnostic> {
    // Each value in scope maps to how many isolated ops enclose it, plus one.
    let mut levels = SecondaryMap::<Value, u32>::with_capacity(ir.value_slots().len());
    let mut level = 1;
    let mut depth = 0;
    // The blocks that have been entered and not left, and that are never reached.
    let mut unreachable = Vec::new();
    for visit in dominance_order(ir, ir.module()) {
        match visit {
            Visit::Enter(op) => {
                let is_visible = |&value: &Value| {
                    levels[value] == level
                        || unreachable.iter().any(|&block| is_visible_from(ir, value, op, block))
                        || ir.is_opaque(op) && is_in_graph_region(ir, value) && is_in_scope(ir, value, op)
                };
                if let Some(&value) = ir.operands(op).iter().find(|value| !is_visible(value)) {
                    report(op, value)?;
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
                unreachable.extend((!is_reachable).then_some(block));
                ir.arguments(block).into_iter().for_each(|argument| levels[argument] = level);
            }
            Visit::LeaveBlock(block) => {
                unreachable.pop_if(|last| *last == block);
                let results = ir.block_ops(block).flat_map(|op| ir.results(op));
                ir.arguments(block).into_iter().chain(results).for_each(|value| levels[value] = 0);
            }
        }
    }
    Ok(())
}

/// In a graph region the order of ops means nothing. A module has one, and an opaque op may. Only opaque ops may make
/// use of that, so every cycle of values has one in it, and no pattern ever goes round.
fn is_in_graph_region(ir: &Ir, value: Value) -> bool {
    let owner = ir.defining_block(value).and_then(|block| ir.block_owner(block));
    owner.is_some_and(|owner| ir.is_opaque(owner) || ir.has(owner, Traits::SYMBOL_TABLE))
}

/// Nothing runs before a block that is never reached, so every other block of its region dominates it. Its own ops may
/// even stand in any order, but not those nested in them.
fn is_visible_from(ir: &Ir, value: Value, user: Op, unreachable: Block) -> bool {
    let home = ir.defining_block(value);
    let is_beside = home != Some(unreachable) && home.and_then(|home| ir.region_of(home)) == ir.region_of(unreachable);
    (is_beside || ir.block_of(user) == Some(unreachable)) && is_in_scope(ir, value, user)
}

fn is_in_scope(ir: &Ir, value: Value, user: Op) -> bool {
    let home = ir.defining_block(value).and_then(|block| ir.region_of(block));
    let mut around = std::iter::once(user).chain(ir.ancestors(user).take_while(|&op| !ir.has(op, Traits::ISOLATED)));
    let is_live = ir.owner(value).is_some_and(|owner| ir.is_live(owner));
    is_live && around.any(|op| ir.block_of(op).and_then(|block| ir.region_of(block)) == home)
}
