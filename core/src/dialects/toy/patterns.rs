//! Toy's canonicalization patterns, under the names that the tutorial gives them.

use super::{CONSTANT, RESHAPE, TRANSPOSE};
use crate::ir::{NewOp, Op};
use crate::rewrite::{Match, Pattern, Rewriter, Term, require};

pub(super) static REDUNDANT_TRANSPOSE: Pattern =
    Pattern::new("SimplifyRedundantTranspose", "Replaces `transpose(transpose(x))` by `x`.", redundant_transpose);

fn redundant_transpose(rw: &mut Rewriter, outer: Op) -> Match {
    let inner = rw.defining_op(rw.operand(outer, 0), &TRANSPOSE).ok_or("its input is not a transpose")?;
    let result = rw.result(outer);
    let original = rw.operand(inner, 0);
    rw.explain("Transposing twice changes nothing, so the uses of {} now read {}.", &[result.into(), original.into()]);
    rw.replace_op(outer, &[original]);
    Ok(())
}

pub(super) static RESHAPE_RESHAPE: Pattern =
    Pattern::new("ReshapeReshapeOptPattern", "Replaces `reshape(reshape(x))` by one reshape of `x`.", reshape_reshape);

fn reshape_reshape(rw: &mut Rewriter, outer: Op) -> Match {
    let inner = rw.defining_op(rw.operand(outer, 0), &RESHAPE).ok_or("its input is not a reshape")?;
    let result = rw.result(outer);
    let original = rw.operand(inner, 0);
    rw.explain("Only the last shape counts, so {} now reshapes {} directly.", &[result.into(), original.into()]);
    rw.set_operands(outer, &[original]);
    // The driver looks at the operands of erased ops only, so it would not notice that this one is now dead.
    if !rw.is_used(rw.result(inner)) {
        rw.erase_op(inner);
    }
    Ok(())
}

pub(super) static FOLD_CONSTANT_RESHAPE: Pattern = Pattern::new(
    "FoldConstantReshapeOptPattern",
    "Replaces the reshape of a constant by a constant of the new shape.",
    fold_constant_reshape,
);

fn fold_constant_reshape(rw: &mut Rewriter, reshape: Op) -> Match {
    let input = rw.operand(reshape, 0);
    let ty = rw.result_type(reshape);
    let constant = rw.defining_op(input, &CONSTANT).ok_or("its input is not a constant")?;
    let value = rw.constant(input).ok_or("its input is not a constant")?;
    let shape = rw.attr_type(value).and_then(|ty| rw.shape(ty)).unwrap_or_default();
    require(
        RESHAPE.interfaces.infer_shape.is_some_and(|infer| infer(rw, reshape, &[shape]).is_ok()),
        "the element counts differ",
    )?;
    let reshaped = rw.dense_attr(rw.as_dense(value).unwrap_or_default(), ty);
    let result = rw.value(NewOp::new(&CONSTANT).attr("value", reshaped).result(ty));
    rw.also_from(constant);
    rw.explain(
        "{} is a constant, so it is reshaped right now: {} becomes a constant of shape {}.",
        &[input.into(), result.into(), Term::Shape(ty)],
    );
    rw.replace_op(reshape, &[result]);
    Ok(())
}

pub(super) static REDUNDANT_RESHAPE: Pattern = Pattern::new(
    "RedundantReshapeOptPattern",
    "Removes a reshape to the shape that its input has already.",
    redundant_reshape,
);

fn redundant_reshape(rw: &mut Rewriter, reshape: Op) -> Match {
    let input = rw.operand(reshape, 0);
    let result = rw.result(reshape);
    require(!rw.is_unranked(rw.ty(input)), "the shape of its input is not known yet")?;
    require(rw.ty(input) == rw.ty(result), "it does change the shape")?;
    rw.explain(
        "{} has shape {} already, so the uses of {} now read it.",
        &[input.into(), Term::Shape(rw.ty(input)), result.into()],
    );
    rw.replace_op(reshape, &[input]);
    Ok(())
}
