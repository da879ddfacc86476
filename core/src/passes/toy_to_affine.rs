//! `toy-to-affine`: a partial conversion from tensors to buffers and affine loops.

use super::toy_lowering::{self, Body, Kernel, Lowering, lower_control_flow, lower_kernel};
use crate::dialects::affine;
use crate::dialects::loop_syntax::iv_name;
use crate::ir::affine::{AffineMap, AppliedMap};
use crate::ir::{List, Op, Value};
use crate::rewrite::{Match, Pass, Pattern, Rewriter, Term, Unit};

pub(super) static PASS: Pass = Pass {
    name: "toy-to-affine",
    group: "Toy",
    summary: "Turns each tensor into a buffer, and each op on tensors into a nest of affine loops. It needs all shapes to be known.",
    is_in_mlir: false,
    unit: Unit::Module,
    run: |rw, _| LOWERING.run(rw),
    patterns_for: |ir, op| LOWERING.patterns_for(ir, op),
    why_idle: |_| toy_lowering::NOTHING_TO_LOWER.into(),
    ..Pass::DEFAULT
};

static LOWERING: Lowering =
    Lowering { tensor_op: &LOWER_TO_LOOPS, control_flow: &LOWER_CONTROL_FLOW, keeps_tensors: false };

static LOWER_CONTROL_FLOW: Pattern = Pattern::new(
    "LowerControlFlow",
    "Turns a branch or a loop into one of `scf` or `affine`, and each tensor that it carries into a buffer.",
    |rw, op| {
        lower_control_flow(rw, op, &affine::FOR, |rw, from, to| {
            let kernel = Kernel::copy(rw.shape(rw.ty(to)).unwrap_or_default());
            emit_loops(rw, &kernel, &[from], to);
        })
    },
);

static LOWER_TO_LOOPS: Pattern = Pattern::new(
    "LowerToLoops",
    "Turns an op on tensors into a buffer and the affine loops that fill it.",
    lower_to_loops,
);

fn lower_to_loops(rw: &mut Rewriter, op: Op) -> Match {
    lower_kernel(rw, op, |rw, kernel, inputs, output| {
        if matches!(kernel.body, Body::Accumulate) {
            let zero_fill = Kernel::zero_fill(rw.shape(rw.ty(output)).unwrap_or_default());
            emit_loops(rw, &zero_fill, &[], output);
        }
        emit_loops(rw, kernel, inputs, output);
        let terms = [op.into(), rw.result(op).into(), Term::Count(kernel.extents.len(), "loop")];
        match kernel.extents.len() {
            0 => {
                rw.explain("The {} that made {} is a scalar, so it fills its buffer with no loop at all.", &terms[..2])
            }
            _ => rw.explain("The {} that made {} becomes a buffer, filled element by element in a nest of {}.", &terms),
        }
    })
}

fn emit_loops(rw: &mut Rewriter, kernel: &Kernel, inputs: &[Value], output: Value) {
    let outside = rw.insertion_point();
    let mut ivs = List::new();
    for &extent in &kernel.extents {
        let (iv, body) = affine::build_for(rw, AppliedMap::constant(0), AppliedMap::constant(extent), 1);
        rw.suggest_name(iv, &iv_name(ivs.len()));
        rw.set_insertion_point(body);
        ivs.push(iv);
    }
    let subscripts =
        |rw: &Rewriter, map: &AffineMap| AppliedMap::new(map.clone(), &ivs).simplified(rw).in_order_of_use();
    let accumulator = matches!(kernel.body, Body::Accumulate).then_some((&output, &kernel.output));
    let reads = inputs.iter().zip(&kernel.inputs).chain(accumulator);
    let elements: List<_> = reads.map(|(&buffer, map)| affine::load(rw, buffer, subscripts(rw, map))).collect();
    let element = kernel.compute(rw, &elements, &ivs);
    affine::store(rw, element, output, subscripts(rw, &kernel.output));
    rw.set_insertion_point(outside);
}
