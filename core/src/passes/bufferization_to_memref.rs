//! `convert-bufferization-to-memref`: a clone becomes an allocation and a copy.

use crate::dialects::{bufferization, memref};
use crate::ir::{Ir, Op};
use crate::rewrite::{Pass, Pattern, apply_each};

pub(super) static PASS: Pass = Pass {
    name: "convert-bufferization-to-memref",
    group: "Tensors",
    summary: "Turns each `bufferization.clone` into an allocation and a copy.",
    run: |rw, _| apply_each(rw, pattern_for),
    patterns_for: |ir, op| Vec::from_iter(pattern_for(ir, op)),
    why_idle: |_| "There is no `bufferization.clone`.".into(),
    ..Pass::DEFAULT
};

fn pattern_for(ir: &Ir, op: Op) -> Option<&'static Pattern> {
    ir.is(op, &bufferization::CLONE).then_some(&LOWER_CLONE)
}

pub(crate) static LOWER_CLONE: Pattern =
    Pattern::new("LowerClone", "Turns a clone into an allocation and a copy.", |rw, op| {
        let source = rw.operand(op, 0);
        let ty = memref::allocated_type(rw, rw.result_type(op))
            .filter(|_| rw.is_memref(rw.ty(source)))
            .ok_or("its type does not say which buffer to allocate")?;
        let buffer = memref::allocate_copy(rw, source, ty);
        let result = memref::cast(rw, buffer, rw.result_type(op));
        rw.explain("The clone of {} becomes a new buffer, and a copy into it.", &[source.into()]);
        rw.replace_op(op, &[result]);
        Ok(())
    });
