//! The ops that reshape loops, or move things out of them.

use super::*;

pub(crate) static UNROLL: OpDef = OpDef {
    name: "transform.loop.unroll",
    summary: "Copies the body of each loop, so that one iteration does the work of `factor`. A second loop runs any that are left.",
    example: "transform.loop.unroll %loop {factor = 2} : !transform.any_op",
    results: &[],
    attrs: &[required("factor", POSITIVE)],
    syntax: Syntax::Format(TARGET_AND_TYPE),
    ..REWRITE
};

pub(crate) static PEEL: OpDef = OpDef {
    name: "transform.loop.peel",
    summary: "Splits the last, partial step off each loop, so that all tiles of the main loop are whole. With `peel_front` it splits off the first iteration.",
    example: "%main, %rest = transform.loop.peel %for\n  : (!transform.op<\"scf.for\">) -> (!transform.any_op, !transform.any_op)",
    operands: &[one(
        "target",
        Constraint::new("a `!transform.op<\"scf.for\">`, which `transform.cast` makes", |cx, ty| {
            promised_name(cx, ty) == Some("scf.for")
        }),
    )],
    results: &[one("main loop", HANDLE), one("remainder", HANDLE)],
    attrs: &[defaulted("peel_front", FLAG, "false"), defaulted("fail_if_already_divisible", FLAG, "false")],
    name_hint: Some(|ir, op, value| two_names(ir, op, value, ["peeled_loop", "remainder_loop"])),
    ..REWRITE
};

pub(crate) static APPLY_LICM: OpDef = OpDef {
    name: "transform.apply_licm",
    summary: "Moves out of each loop the ops that have no effect, and whose operands come from outside it.",
    example: "transform.apply_licm to %loops : !transform.any_op",
    ..IN_PLACE
};

pub(crate) static HOIST_SUBSETS: OpDef = OpDef {
    name: "transform.loop.hoist_loop_invariant_subsets",
    summary: "Where each iteration reads and writes the same part of a tensor, has the loop carry just that part. So an accumulator stays in registers.",
    example: "transform.loop.hoist_loop_invariant_subsets %loops : !transform.any_op",
    syntax: Syntax::Format(TARGET_AND_TYPE),
    ..IN_PLACE
};

pub(crate) static HOIST_TRANSFERS: OpDef = OpDef {
    name: "transform.structured.hoist_redundant_vector_transfers",
    summary: "Where each iteration of a loop in a function reads and writes the same part of a buffer, reads it once before and writes it once after.",
    example: "%hoisted = transform.structured.hoist_redundant_vector_transfers %function\n  : (!transform.any_op) -> !transform.any_op",
    attrs: &[maybe("verify_non_zero_trip", UNIT)],
    ..REWRITE
};
