//! Writes a contraction, an outer product or a reduction along several dimensions as arithmetic on whole vectors.

use crate::rewrite::apply_each;
use std::convert::Infallible;

use super::to_llvm;
use crate::dialects::arith;
use crate::dialects::vector::{self, Contraction};
use crate::interpret::for_each_index;
use crate::ir::{Ir, List, Op, Type, Value, element_count};
use crate::rewrite::{Match, Pass, Pattern, Rewriter, Term, Unit};

pub(crate) static PASS: Pass = Pass {
    name: "lower-vector-multi-reduction",
    group: "Vector",
    summary: "Turns each `vector.multi_reduction` into arithmetic on slices of its source.",
    unit: Unit::Function,
    run: |rw, _| apply_each(rw, pattern_for),
    patterns_for: |ir, op| pattern_for(ir, op).into_iter().collect(),
    why_idle: |_| "There is no `vector.multi_reduction`.".into(),
    ..Pass::DEFAULT
};

fn pattern_for(ir: &Ir, op: Op) -> Option<&'static Pattern> {
    ir.is(op, &vector::MULTI_REDUCTION).then_some(&EXPAND_CONTRACTION)
}

pub(crate) static EXPAND_CONTRACTION: Pattern = Pattern::new(
    "ExpandContraction",
    "For each point of an op's reduction loops, spreads a slice of each factor over the result's shape and combines those.",
    expand,
);

fn expand(rw: &mut Rewriter, op: Op) -> Match {
    let nest = Contraction::of(rw, op);
    let ty = rw.result_type(op);
    let shape = List::from_slice(rw.shape(ty).unwrap_or_default());
    let reduced: List<_> = (0..nest.extents.len()).filter(|dim| !nest.result_dims.contains(dim)).collect();
    let extents: List<_> = reduced.iter().map(|&dim| nest.extents[dim]).collect();
    let points = element_count(&extents).unwrap_or(i64::MAX);
    to_llvm::require_room(points)?;

    let order = [&reduced[..], &nest.result_dims].concat();
    let factors: List<_> =
        nest.factors.iter().map(|(value, dims)| aligned(rw, &nest, *value, dims, &order, ty)).collect();
    let mut total = nest.accumulator;
    let Ok(()) = for_each_index::<Infallible>(&extents, |point| {
        let mut slice = |&factor: &Value| {
            let sizes = rw.shape(rw.ty(factor)).unwrap_or_default();
            let position: List<_> = point.iter().zip(sizes).map(|(&i, &size)| i.min(size - 1)).collect();
            let part = if rw.is_scalar(rw.ty(factor)) { factor } else { vector::part(rw, factor, &position) };
            if rw.is_scalar(ty) { part } else { vector::broadcast(rw, part, &shape) }
        };
        let terms: List<_> = factors.iter().map(&mut slice).collect();
        total = Some(match total {
            Some(total) if nest.is_fused => arith::apply(rw, &vector::FMA, &[terms[0], terms[1], total]),
            _ => {
                let product =
                    if terms.len() == 2 { arith::compute(rw, nest.multiplier(rw, ty), &terms) } else { terms[0] };
                total.map_or(product, |total| arith::compute(rw, nest.combiner, &[total, product]))
            }
        });
        Ok(())
    });
    rw.explain(
        "This {} becomes {} of arithmetic on a whole {}, in the order of its loops.",
        &[op.into(), Term::Count(points as usize, "round"), Term::Type(ty)],
    );
    rw.replace_op(op, total.as_slice());
    Ok(())
}

/// The factor with the result's element type and a dimension for each loop in `order`, of size 1 where it had none.
fn aligned(
    rw: &mut Rewriter,
    nest: &Contraction,
    mut factor: Value,
    dims: &[usize],
    order: &[usize],
    result: Type,
) -> Value {
    let element = rw.element(result);
    if rw.element(rw.ty(factor)) != element {
        factor = arith::convert(rw, if rw.is_float(element) { &arith::EXTF } else { &arith::EXTSI }, factor, element);
    }
    if rw.is_scalar(rw.ty(factor)) {
        return factor;
    }
    let permutation: List<_> = order.iter().filter_map(|dim| dims.iter().position(|own| own == dim)).collect();
    let transposed = vector::transposed(rw, factor, &permutation);
    let sizes: List<_> = order.iter().map(|dim| if dims.contains(dim) { nest.extents[*dim] } else { 1 }).collect();
    vector::reshaped(rw, transposed, &sizes)
}
