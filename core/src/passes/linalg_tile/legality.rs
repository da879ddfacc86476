//! Whether a tiling keeps what an op computes. It goes by the maps and the block, not by what the op calls parallel.

use super::Tiling;
use crate::analysis::alias::Aliases;
use crate::analysis::structured::{affine_users_of_indices, check_shared_operands, revisiting_loops};
use crate::interpret::ScalarOp;
use crate::ir::affine::AffineExpr;
use crate::ir::{Impact, Ir, Op, Traits, Value};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Verdict {
    Exact,
    ReordersFloats,
}

pub(super) fn judge(ir: &Ir, aliases: &Aliases, op: Op, tiling: &Tiling) -> Result<Verdict, String> {
    if tiling.tiled_loops().next().is_none() {
        return Err(if tiling.cuts.is_empty() {
            "it has no loop"
        } else {
            "`tile-sizes` gives none of its loops a size other than 0"
        }
        .into());
    }
    if tiling.extents.contains(&Some(0)) {
        return Err("one of its loops runs no iteration, so it does nothing".into());
    }
    check_cuts(ir, op, tiling)?;
    judge_order(ir, aliases, op, tiling)
}

/// Whether the op can be cut down to a tile at all.
pub(super) fn check_cuts(ir: &Ir, op: Op, tiling: &Tiling) -> Result<(), String> {
    tiling.cut_subscripts().try_for_each(|subscript| check_subscript(ir, subscript, tiling.cuts.len()))?;
    check_affine_users(ir, op)
}

/// Whether the op's iterations may come in the order that the tiling gives them.
pub(super) fn judge_order(ir: &Ir, aliases: &Aliases, op: Op, tiling: &Tiling) -> Result<Verdict, String> {
    if !tiling.keeps_order_of(&tiling.order) {
        check_shared_operands(ir, aliases, op, &tiling.structure.maps)?;
        check_effects(ir, aliases, op)?;
    }
    (0..ir.outputs(op).len())
        .try_fold(Verdict::Exact, |worst, output| Ok(worst.max(judge_output(ir, op, tiling, output)?)))
}

/// A tile's part of an operand must be a box whose first corner belongs to the tile's first iteration.
fn check_subscript(ir: &Ir, subscript: &AffineExpr, depth: usize) -> Result<(), String> {
    let why = match subscript.as_linear(depth) {
        None => "is not linear, so it would not start afresh in each tile",
        Some((factors, _)) if factors.iter().any(|&factor| factor < 0) => {
            "runs backwards, so a tile's subview would not start at its first element"
        }
        Some((_, ..0)) => "starts below zero, where no subview can",
        Some(_) => return Ok(()),
    };
    Err(format!("the subscript `{}` {why}", ir.format_affine_expr(subscript)))
}

/// Within a tile, a `linalg.index` gains the tile's origin, which is no affine dimension or symbol.
fn check_affine_users(ir: &Ir, op: Op) -> Result<(), String> {
    match affine_users_of_indices(ir, op).first() {
        None => Ok(()),
        Some(&user) => Err(format!(
            "the `{}` in its block takes a `linalg.index` for a symbol, which in a tile it is not; \
             `lower-affine` must run first",
            ir.op_name(user)
        )),
    }
}

fn check_effects(ir: &Ir, aliases: &Aliases, op: Op) -> Result<(), String> {
    for inner in ir.walk(op).into_iter().skip(1) {
        let is_written = |&buffer: &Value| {
            // A pointer may lead anywhere.
            let may_alias = |&output| !ir.is_memref(ir.ty(buffer)) || aliases.may_alias(ir, buffer, output);
            ir.refers_to_memory(buffer) && !ir.is_on_tensors(op) && ir.outputs(op).iter().any(may_alias)
        };
        match ir.impact(inner) {
            Impact::Writes => {
                return Err(format!(
                    "the `{}` in its block has an effect, and would run in another order",
                    ir.op_name(inner)
                ));
            }
            Impact::Reads if ir.operands(inner).iter().any(is_written) => {
                return Err(format!(
                    "the `{}` in its block may read what the op writes, and would do so in another order",
                    ir.op_name(inner)
                ));
            }
            _ => {}
        }
    }
    Ok(())
}

fn judge_output(ir: &Ir, op: Op, tiling: &Tiling, output: usize) -> Result<Verdict, String> {
    let operand = ir.output_range(op).start + output;
    let map = &tiling.structure.maps[operand];
    let body = ir.body(op).ok_or("it has no block")?;
    let revisiting = revisiting_loops(map);
    let old = ir.arguments(body)[operand];
    if tiling.keeps_order_of(&revisiting) {
        return Ok(Verdict::Exact);
    }
    if tiling.is_parallel {
        return Err("several tiles would write the same element at once, and only one tile's result would count. \
                    Give its reduction loops the size 0, or use `tile_using_for` for them"
            .into());
    }
    // If each iteration just overwrites the element, the last iteration counts, and that is still the last.
    let is_in_subscripts = |part: &AffineExpr| part.as_dim().is_some_and(|loop_dim| revisiting.contains(&loop_dim));
    if !ir.is_used(old) && !map.results.iter().any(|subscript| subscript.any(&is_in_subscripts)) {
        return Ok(Verdict::Exact);
    }
    let new = ir.last_op(body).map(|terminator| ir.operand(terminator, output));
    new.and_then(|new| accumulation(ir, old, new)).ok_or_else(|| {
        "several iterations write the same element, these tiles would reorder them, and they are not just a sum, a product or the like".into()
    })
}

/// Whether `new` is `old` combined with other values by ops of one kind, whose order does not matter.
fn accumulation(ir: &Ir, old: Value, new: Value) -> Option<Verdict> {
    let only_user =
        |value| Some(ir.users(value).collect::<Vec<_>>()).filter(|users| users.len() == 1).map(|users| users[0]);
    let mut running = old;
    let mut kind = None;
    while running != new {
        let combiner = only_user(running)?;
        // Subtracting is adding the negative.
        let is_subtracted_from = ir.operand(combiner, 0) == running;
        let scalar_op = match ir.scalar_op(combiner)? {
            ScalarOp::SubF if is_subtracted_from => ScalarOp::AddF,
            ScalarOp::SubI if is_subtracted_from => ScalarOp::AddI,
            // Every commutative op is associative too, floats' rounding aside.
            scalar_op if ir.has(combiner, Traits::COMMUTATIVE) => scalar_op,
            _ => return None,
        };
        if *kind.get_or_insert(scalar_op) != scalar_op {
            return None;
        }
        running = ir.result(combiner);
    }
    only_user(new)?;
    let is_exact = !kind.is_some_and(ScalarOp::rounds);
    Some(if is_exact { Verdict::Exact } else { Verdict::ReordersFloats })
}
