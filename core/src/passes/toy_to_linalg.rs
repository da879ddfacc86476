//! `toy-to-linalg`: a partial conversion to structured ops, which can then be tiled. They work on buffers, or on tensors.

use super::toy_lowering::{
    self, Body, Kernel, Lowering, lower_control_flow, lower_control_flow_on_tensors, lower_kernel,
};
use crate::dialects::tensor;
use crate::dialects::{arith, linalg, scf, toy};
use crate::ir::{InsertionPoint, List, NewOp, Op, Scalar, Structure, Value};
use crate::rewrite::{Match, OptionKind, Pass, PassOption, Pattern, Rewriter, Unit};

pub(super) static PASS: Pass = Pass {
    name: "toy-to-linalg",
    group: "Toy",
    summary: "Turns each tensor into a buffer, and each op on tensors into a linalg op, which keeps its loops in one piece. \
              It needs all shapes to be known.",
    options: &[PassOption {
        name: "tensors",
        summary: "Keeps the tensors, and leaves their buffers to `one-shot-bufferize`.",
        kind: OptionKind::Flag,
        default: "false",
        least: 0,
    }],
    is_in_mlir: false,
    unit: Unit::Module,
    run: |rw, options| match options.flag("tensors") {
        true => ON_TENSORS.run(rw),
        false => ON_BUFFERS.run(rw),
    },
    patterns_for: |ir, op| ON_BUFFERS.patterns_for(ir, op),
    why_idle: |_| toy_lowering::NOTHING_TO_LOWER.into(),
    ..Pass::DEFAULT
};

static ON_BUFFERS: Lowering =
    Lowering { tensor_op: &LOWER_TO_LINALG, control_flow: &LOWER_CONTROL_FLOW, keeps_tensors: false };
static ON_TENSORS: Lowering =
    Lowering { tensor_op: &LOWER_ON_TENSORS, control_flow: &LOWER_CONTROL_FLOW_ON_TENSORS, keeps_tensors: true };

static LOWER_CONTROL_FLOW: Pattern = Pattern::new(
    "LowerControlFlow",
    "Turns a branch or a loop into one of `scf`, and each tensor that it carries into a buffer.",
    |rw, op| {
        lower_control_flow(rw, op, &scf::FOR, |rw, from, to| {
            let copy = linalg::named(rw, &linalg::COPY, &[from], to);
            rw.create(copy);
        })
    },
);

static LOWER_CONTROL_FLOW_ON_TENSORS: Pattern = Pattern::new(
    "LowerControlFlowOnTensors",
    "Turns a branch or a loop into one of `scf` that carries the same tensors.",
    lower_control_flow_on_tensors,
);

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

static LOWER_ON_TENSORS: Pattern = Pattern::new(
    "LowerToLinalgOnTensors",
    "Turns a Toy op into a linalg op on tensors, whose destination is a `tensor.empty`.",
    lower_on_tensors,
);

fn lower_on_tensors(rw: &mut Rewriter, op: Op) -> Match {
    toy_lowering::require_shapes(rw, op)?;
    let inputs = List::from_slice(rw.operands(op));
    if rw.is(op, &toy::CAST) || rw.is(op, &toy::CONSTANT) {
        let ty = rw.result_type(op);
        let result = match rw.attr(op, "value") {
            Some(value) => rw.value(NewOp::new(&arith::CONSTANT).attr("value", value).result(ty)),
            None => tensor::cast(rw, inputs[0], ty),
        };
        rw.explain("This {} computes nothing, so {} needs no loops.", &[op.into(), rw.result(op).into()]);
        rw.replace_op(op, &[result]);
        return Ok(());
    }
    let kernel = toy_lowering::kernel_of(rw, op)?;
    let mut output = rw.value(NewOp::new(&tensor::EMPTY).result(rw.result_type(op)));
    if matches!(kernel.body, Body::Accumulate) {
        let zeros = fill(rw, Scalar::Float(0.0), output);
        output = rw.value(zeros);
    }
    // Only a `linalg.generic` can be fused, and a product gains nothing from that.
    let new = if rw.is(op, &toy::MATMUL) {
        linalg::named(rw, &linalg::MATMUL, &inputs, output)
    } else {
        generic(rw, &kernel, &inputs, output)
    };
    let structured = rw.create(new);
    rw.explain(
        "The {} that made {} becomes a {}, whose result is tied to a new destination.",
        &[op.into(), rw.result(op).into(), structured.into()],
    );
    rw.replace_op(op, &[rw.result(structured)]);
    Ok(())
}

fn fill(rw: &mut Rewriter, value: Scalar, output: Value) -> NewOp {
    let value = arith::constant(rw, value, rw.f64_type());
    linalg::named(rw, &linalg::FILL, &[value], output)
}

fn generic(rw: &mut Rewriter, kernel: &Kernel, inputs: &[Value], output: Value) -> NewOp {
    let depth = kernel.extents.len();
    let (region, body) = rw.create_body(&vec![rw.f64_type(); inputs.len() + 1]);
    rw.at(InsertionPoint::End(body), |rw| {
        let ivs: List<_> =
            (0..depth).filter(|_| matches!(kernel.body, Body::Count)).map(|iv| linalg::index(rw, iv)).collect();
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
