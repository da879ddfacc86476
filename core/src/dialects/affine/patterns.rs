//! What canonicalization does to affine loops and conditionals.

use super::{bounds, set_bounds};
use crate::ir::affine::{AffineExpr, AppliedMap, IntegerSet};
use crate::ir::{Context, List, Op};
use crate::rewrite::{Match, Pattern, Rewriter, require};

pub(super) static SIMPLIFY_BOUNDS: Pattern = Pattern::new(
    "SimplifyLoopBounds",
    "Writes constant operands and `affine.apply`s into the bounds of a loop.",
    simplify_bounds,
);

fn simplify_bounds(rw: &mut Rewriter, op: Op) -> Match {
    let before = bounds(rw, op);
    let mut after = before.each_ref().map(|bound| bound.simplified(rw));
    for (bound, pick) in after.iter_mut().zip([i64::max, i64::min]) {
        let constants: Option<List<_>> = bound.map.results.iter().map(AffineExpr::as_constant).collect();
        if let Some(constant) = constants.and_then(|constants| constants.into_iter().reduce(pick)) {
            *bound = AppliedMap::constant(constant);
        }
    }
    require(after != before, "its bounds are as simple as their operands allow")?;
    rw.explain("What is known of the bounds of this {} moves into their maps.", &[op.into()]);
    set_bounds(rw, op, after);
    Ok(())
}

pub(super) static REMOVE_EMPTY_RANGE: Pattern = Pattern::new(
    "RemoveEmptyRange",
    "Removes an affine loop whose constant bounds leave it no iteration.",
    |rw, op| {
        let [lower, upper] = bounds(rw, op).map(|bound| bound.map.as_constant());
        let (lower, upper) = lower.zip(upper).ok_or("its bounds are not constants")?;
        require(lower >= upper, "it runs at least one iteration")?;
        rw.explain("This {} runs no iteration, so it goes.", &[op.into()]);
        rw.replace_op(op, &List::from_slice(rw.segment(op, 2)));
        Ok(())
    },
);

pub(super) static DECIDE_CONDITION: Pattern = Pattern::new(
    "DecideAffineIf",
    "Replaces an affine conditional whose constraints come out as constants by the branch that it takes.",
    decide_condition,
);

fn decide_condition(rw: &mut Rewriter, op: Op) -> Match {
    let IntegerSet { map, is_equality } = rw.required(op, "condition", Context::as_set).clone();
    let AppliedMap { map, operands } = AppliedMap::new(map, rw.operands(op)).simplified(rw);
    require(operands.is_empty(), "its constraints depend on values that are not constants")?;
    let holds = IntegerSet { map, is_equality }.contains(&[]).map_err(|_| "its constraints would trap")?;
    let template = match holds {
        true => "The constraints of this {} always hold, so it gives way to its first branch.",
        false => "The constraints of this {} never hold, so only its `else` branch stays, if it has one.",
    };
    rw.explain(template, &[op.into()]);
    let taken = rw.entry_block(rw.regions(op)[usize::from(!holds)]);
    let yielded = taken.map(|block| rw.inline_body(block, &[])).unwrap_or_default();
    rw.replace_op(op, &yielded);
    Ok(())
}
