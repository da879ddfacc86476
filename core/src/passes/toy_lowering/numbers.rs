//! Lowers the ops that take a number out of a scalar, or put one in.

use super::kernel::index_to_float;
use super::{allocate_result, operand_buffers, require_shapes};
use crate::dialects::{affine, tensor, toy};
use crate::ir::affine::AppliedMap;
use crate::ir::{NewOp, Op, Value};
use crate::rewrite::conversion::replace_converted;
use crate::rewrite::{Pattern, Rewriter};

pub(super) static ON_BUFFERS: Pattern =
    Pattern::new("LowerNumber", "Loads the number that a scalar's buffer holds, or stores one there.", |rw, op| {
        require_shapes(rw, op)?;
        let no_subscripts = AppliedMap::identity(&[]);
        let result = if rw.is(op, &toy::TO_NUMBER) {
            let buffer = operand_buffers(rw, op)[0];
            rw.explain("The number {} is loaded from the buffer {}.", &[rw.result(op).into(), buffer.into()]);
            affine::load(rw, buffer, no_subscripts)
        } else {
            let buffer = allocate_result(rw, op);
            let number = float_operand(rw, op);
            affine::store(rw, number, buffer, no_subscripts);
            rw.explain(
                "The scalar {} becomes a buffer, which {} is stored to.",
                &[rw.result(op).into(), number.into()],
            );
            buffer
        };
        replace_converted(rw, op, &[result]);
        Ok(())
    });

pub(super) static ON_TENSORS: Pattern = Pattern::new(
    "LowerNumberOnTensors",
    "Extracts the number that a scalar holds, or makes a tensor of one.",
    |rw, op| {
        require_shapes(rw, op)?;
        let new = match rw.is(op, &toy::TO_NUMBER) {
            true => NewOp::new(&tensor::EXTRACT).operands(rw.operands(op)),
            false => NewOp::new(&tensor::FROM_ELEMENTS).operands(&[float_operand(rw, op)]),
        };
        let lowered = rw.create(new.result(rw.result_type(op)));
        rw.explain("The {} that made {} becomes a {}.", &[op.into(), rw.result(op).into(), lowered.into()]);
        rw.replace_op(op, &[rw.result(lowered)]);
        Ok(())
    },
);

fn float_operand(rw: &mut Rewriter, op: Op) -> Value {
    let number = rw.operand(op, 0);
    if rw.is_index(rw.ty(number)) { index_to_float(rw, number) } else { number }
}
