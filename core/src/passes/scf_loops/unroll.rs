//! One iteration does the work of several. The order of the work stays, so it is always legal.

use super::*;
use crate::dialects::affine;
use crate::rewrite::{Pattern, Term, require};

static UNROLL: Pattern =
    Pattern::of_script("UnrollScfLoop", "Makes one iteration of an `scf.for` do the work of several.");

/// A loop that then runs just once gives way to its body.
pub(crate) fn unroll(rw: &mut Rewriter, op: Op, factor: i64) -> Match {
    check_copyable(rw, op)?;
    let [lower, upper, step] = constant_range(rw, op);
    let step = step.filter(|&step| step > 0).ok_or("its step is no positive constant")?;
    let trip_count = lower.zip(upper).map(|(lower, upper)| ((upper - lower).max(0) + step - 1) / step);
    let mut rest = None;
    if factor > 1 && trip_count.is_none_or(|count| count >= factor.into()) {
        let bits = rw.integer_bits(rw.operand_type(op, 0)).unwrap_or(64);
        require(step * i128::from(factor) < 1 << (bits - 1), "its new step would not fit its type")?;
        rest = rw.step_making(&UNROLL, op, |rw| {
            let stride = constant(rw, op, step as i64 * factor);
            let has_rest = trip_count.is_none_or(|count| count % i128::from(factor) != 0);
            let rest = has_rest.then(|| end_of_whole_strides(rw, op, stride)).map(|split| split_at(rw, op, split));
            rw.set_operand(op, 2, stride);
            copy_body(rw, op, step as i64, factor);
            let template = match has_rest {
                true => {
                    "The loop over {} now does {} iterations at a time. A second loop takes any that are left over."
                }
                false => "The loop over {} now does {} iterations at a time.",
            };
            rw.explain(template, &[rw.induction_variables(op)[0].into(), Term::Number(factor)]);
            rest
        })?;
    }
    std::iter::once(op).chain(rest).for_each(|op| _ = rw.apply(&scf::REMOVE_TRIVIAL_LOOP, op));
    Ok(())
}

fn copy_body(rw: &mut Rewriter, op: Op, step: i64, factor: i64) {
    let mut body: Vec<_> = rw.children(op).collect();
    let (Some(end), Some(block)) = (body.pop(), rw.body(op)) else { return };
    let arguments = rw.arguments(block);
    let yielded = List::from_slice(rw.operands(end));
    let mut carried = yielded.clone();
    for iteration in 1..factor {
        let mut copies: FxHashMap<_, _> = arguments[1..].iter().copied().zip(carried).collect();
        let distance = rw.is_used(arguments[0]).then(|| constant(rw, op, iteration * step));
        rw.at(InsertionPoint::Before(end), |rw| {
            copies.extend(
                distance.map(|distance| (arguments[0], arith::compute(rw, ScalarOp::AddI, &[arguments[0], distance]))),
            );
            for &inner in &body {
                let copy = rw.clone_op(inner, &mut copies, &|_, loc| loc);
                rw.walk(copy).into_iter().for_each(|inner| affine::demote_varying_symbols(rw, inner));
            }
        });
        carried = yielded.iter().map(|old| *copies.get(old).unwrap_or(old)).collect();
    }
    rw.set_operands(end, &carried);
}
