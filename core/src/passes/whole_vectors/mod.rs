//! Vectorizing as a script does it: a linalg op of fixed sizes becomes ops on vectors of just those sizes, with no loop.
//!
//! `linalg-vectorize` makes loops over vectors of one row instead.

mod emit;
mod plan;
mod slices;

use crate::analysis::alias::Aliases;
use crate::diagnostic::Diagnostic;
use crate::dialects::mixed;
use crate::dialects::{linalg, tensor};
use crate::ir::*;
use crate::passes::lower_affine;
use crate::rewrite::{Match, Pattern, Rewriter, require};
use plan::Plan;

#[derive(Clone, Copy)]
pub(crate) struct Settings {
    pub takes_pads: bool,
    /// If not, a sum of products stays a `vector.multi_reduction`.
    pub makes_contractions: bool,
}

static VECTORIZE: Pattern =
    Pattern::of_script("VectorizeWhole", "Turns a linalg op of fixed sizes into ops on vectors of those sizes.");

static SPLIT_PAD: Pattern =
    Pattern::new("SplitPad", "Writes a `tensor.pad` as a fill, with the source inserted into it.", split_pad);

/// All that is inside the roots. What cannot be vectorized gets a remark.
pub(crate) fn vectorize_all(rw: &mut Rewriter, aliases: &Aliases, settings: Settings) -> Result<(), Diagnostic> {
    for pad in rw.targets_where(|op| settings.takes_pads && rw.is(op, &tensor::PAD)) {
        _ = rw.apply(&SPLIT_PAD, pad);
    }
    for op in rw.structured_targets() {
        if let Err(why) = Plan::new(rw, aliases, op) {
            rw.remark(op, format!("this `{}` is not vectorized: {why}", rw.op_name(op)));
            continue;
        }
        // Vectors have arithmetic, but no affine maps.
        lower_affine::lower(rw, rw.children(op).collect())?;
        if let Ok(plan) = Plan::new(rw, aliases, op) {
            rw.check_growth(op, plan.copies().saturating_mul(rw.walk(op).len()))?;
            _ = rw.step_making(&VECTORIZE, op, |rw| emit::emit(rw, op, &plan, settings));
        }
    }
    rw.scopes().into_iter().for_each(|scope| slices::fold_into_transfers(rw, scope));
    Ok(())
}

fn split_pad(rw: &mut Rewriter, op: Op) -> Match {
    let body = rw.body(op).ok_or("it has no block")?;
    let value = rw.last_op(body).map(|end| rw.operand(end, 0)).ok_or("it yields nothing")?;
    let constant =
        rw.producer(value).filter(|&maker| rw.block_of(maker) == Some(body) && rw.has(maker, Traits::CONSTANT));
    require(constant.is_some() || rw.defining_block(value) != Some(body), "its padding depends on the index")?;
    require(rw.impact(op) == Impact::None, "its block has an effect")?;
    constant.into_iter().for_each(|constant| rw.move_op(constant, InsertionPoint::Before(op)));
    let sizes = tensor::padded_sizes(rw, op);
    let empty = tensor::empty(rw, &sizes, rw.result_type(op));
    let fill = linalg::named(rw, &linalg::FILL, &[value], empty);
    let filled = rw.value(fill);
    let source = rw.operand(op, 0);
    let [offsets, _] = tensor::padding(rw, op);
    let window = Window { offsets, ..Window::of_all(rw, source) };
    // A source that would start at the very end is empty, and no slice may start there.
    let has_room = window.check_within(&mixed::numbers(&sizes)).is_ok();
    let padded = if has_room { tensor::insert_slice(rw, source, filled, &window) } else { filled };
    rw.explain(
        "This {} becomes a tensor full of {}, with {} inserted into it.",
        &[op.into(), value.into(), source.into()],
    );
    rw.replace_op(op, &[padded]);
    Ok(())
}
