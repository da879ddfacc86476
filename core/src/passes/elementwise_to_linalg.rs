//! `convert-elementwise-to-linalg`: arithmetic on whole tensors gets loops, and a destination.

use crate::dialects::{arith, linalg, mixed, shaped, tensor};
use crate::ir::affine::AffineMap;
use crate::ir::{InsertionPoint, Ir, List, NewOp, Op, Structure};
use crate::rewrite::{Pass, Pattern, apply_each, require};

pub(super) static PASS: Pass = Pass {
    name: "convert-elementwise-to-linalg",
    group: "Tensors",
    summary: "Turns each `arith` or `math` op on tensors into a `linalg.generic`, which can be fused, tiled and bufferized.",
    run: |rw, _| apply_each(rw, pattern_for),
    patterns_for: |ir, op| Vec::from_iter(pattern_for(ir, op)),
    why_idle: |_| "There is no `arith` or `math` op on ranked tensors.".into(),
    ..Pass::DEFAULT
};

fn pattern_for(ir: &Ir, op: Op) -> Option<&'static Pattern> {
    let is_elementwise = ir.scalar_op(op).is_some() && matches!(ir.info(op).dialect(), "arith" | "math");
    // One condition chooses a whole tensor, which needs no loop.
    let chooses_whole = || ir.is(op, &arith::SELECT) && ir.is_scalar(ir.operand_type(op, 0));
    (is_elementwise && ir.is_ranked_tensor(ir.result_type(op)) && !chooses_whole()).then_some(&ELEMENTWISE_TO_GENERIC)
}

static ELEMENTWISE_TO_GENERIC: Pattern = Pattern::new(
    "ElementwiseToGeneric",
    "Puts arithmetic on tensors into the block of a `linalg.generic`.",
    |rw, op| {
        let inputs = List::from_slice(rw.operands(op));
        let ty = rw.result_type(op);
        let rank = rw.rank(ty);
        require(
            inputs.iter().all(|&input| rw.shape(rw.ty(input)) == rw.shape(ty)),
            "its operands do not all have its shape",
        )?;
        let output = inputs.iter().copied().find(|&input| rw.ty(input) == ty).unwrap_or_else(|| {
            let sizes = mixed::values(&shaped::typed_sizes(rw, inputs[0]));
            rw.value(NewOp::new(&tensor::EMPTY).operands(&sizes).result(ty))
        });
        let elements: List<_> = inputs.iter().chain([&output]).map(|&tensor| rw.element(rw.ty(tensor))).collect();
        let (region, body) = rw.create_body(&elements);
        rw.at(InsertionPoint::End(body), |rw| {
            let scalar = NewOp {
                operands: rw.arguments(body)[..inputs.len()].into(),
                results: List::from_slice(&[rw.element(ty)]),
                ..rw.describe(op)
            };
            let element = rw.value(scalar);
            rw.create(NewOp::new(&linalg::YIELD).operands(&[element]));
        });
        let structure =
            Structure { maps: vec![AffineMap::identity(rank); elements.len()], is_reduction: vec![false; rank] };
        let result = rw.value(linalg::generic(rw, &structure, &inputs, &[output], region));
        rw.explain(
            "This {} moves into a `linalg.generic`, which does it element by element, with {} for a destination.",
            &[op.into(), output.into()],
        );
        rw.replace_op(op, &[result]);
        Ok(())
    },
);
