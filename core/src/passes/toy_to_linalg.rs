//! `toy-to-linalg`: a partial conversion from tensors to buffers and structured ops, which can then be tiled.

use super::toy_lowering::{self, Body, Kernel, lower_kernel};
use crate::dialects::{arith, linalg, toy};
use crate::ir::{InsertionPoint, List, NewOp, Op, Scalar, Structure, Value};
use crate::rewrite::{Match, Pass, Pattern, Rewriter, Unit};

pub(super) static PASS: Pass = Pass {
    name: "toy-to-linalg",
    group: "Toy",
    summary: "Turns each tensor into a buffer, and each op on tensors into a linalg op, which keeps its loops in one piece. \
              It needs all shapes to be known.",
    is_in_mlir: false,
    unit: Unit::Module,
    run: |rw, _| toy_lowering::lower(rw, &LOWER_TO_LINALG),
    patterns_for: |ir, op| toy_lowering::patterns_for(ir, op, &LOWER_TO_LINALG),
    why_idle: |_| toy_lowering::NOTHING_TO_LOWER.into(),
    ..Pass::DEFAULT
};

static LOWER_TO_LINALG: Pattern = Pattern::new(
    "LowerToLinalg",
    "Turns an op on tensors into a buffer and the linalg op that fills it.",
    lower_to_linalg,
);

fn lower_to_linalg(rw: &mut Rewriter, op: Op) -> Match {
    lower_kernel(rw, op, |rw, kernel, inputs, output| {
        if matches!(kernel.body, Body::Accumulate) {
            let zero_fill = fill(rw, Scalar::Float(0.0), output);
            rw.create(zero_fill);
        }
        let new = match kernel.body {
            Body::Fill(value) => fill(rw, value, output),
            _ if rw.is(op, &toy::MATMUL) => linalg::named(rw, &linalg::MATMUL, inputs, output),
            _ if rw.is(op, &toy::TRANSPOSE) && !kernel.extents.is_empty() => {
                let reversed: Vec<_> = (0..kernel.extents.len() as i64).rev().collect();
                linalg::named(rw, &linalg::TRANSPOSE, inputs, output).attr("permutation", rw.integers_attr(&reversed))
            }
            _ => generic(rw, kernel, inputs, output),
        };
        let structured = rw.create(new);
        rw.explain(
            "The {} that made {} becomes a buffer, filled by a {}.",
            &[op.into(), rw.result(op).into(), structured.into()],
        );
    })
}

fn fill(rw: &mut Rewriter, value: Scalar, output: Value) -> NewOp {
    let value = arith::constant(rw, value, rw.f64_type());
    linalg::named(rw, &linalg::FILL, &[value], output)
}

fn generic(rw: &mut Rewriter, kernel: &Kernel, inputs: &[Value], output: Value) -> NewOp {
    let depth = kernel.extents.len();
    let (region, body) = rw.create_body(&vec![rw.f64_type(); inputs.len() + 1]);
    rw.at(InsertionPoint::End(body), |rw| {
        let index =
            |iv| rw.value(NewOp::new(&linalg::INDEX).attr("dim", rw.i64_attr(iv as i64)).result(rw.index_type()));
        let ivs: List<_> = (0..depth).filter(|_| matches!(kernel.body, Body::Count)).map(index).collect();
        let read = inputs.len() + usize::from(matches!(kernel.body, Body::Accumulate));
        let element = kernel.compute(rw, &rw.arguments(body)[..read], &ivs);
        rw.create(NewOp::new(&linalg::YIELD).operands(&[element]));
    });
    let is_reduction =
        (0..depth).map(|iv| !kernel.output.results.iter().any(|subscript| subscript.as_dim() == Some(iv)));
    let structure = Structure {
        maps: [&kernel.inputs[..], std::slice::from_ref(&kernel.output)].concat(),
        is_reduction: is_reduction.collect(),
    };
    linalg::generic(rw, &structure, inputs, &[output], region)
}
