//! Builds the loops, the transfers, and the op's block on vectors.

use super::Plan;
use crate::dialects::loop_syntax::iv_name;
use crate::dialects::mixed::IndexConstants;
use crate::dialects::shaped;
use crate::dialects::vector::{self, Cells};
use crate::dialects::{affine, arith, linalg, scf};
use crate::ir::affine::AppliedMap;
use crate::ir::{List, Mixed, Op, Value};
use crate::passes::lane_values::{LaneValues, tail_mask};
use crate::rewrite::{Rewriter, Term};
use rustc_hash::FxHashMap;

pub(super) fn emit(rw: &mut Rewriter, op: Op, plan: &Plan) {
    let body = rw.body(op).expect("a plan is made only for an op with a block");
    let mut operands = List::from_slice(rw.operands(op));
    let arguments = rw.arguments(body);
    let is_read = |rw: &Rewriter, operand: usize| {
        rw.is_subscripted(rw.operand_type(op, operand)) && rw.is_used(arguments[operand])
    };
    let mut paddings = FxHashMap::default();
    for operand in 0..operands.len() {
        let ty = rw.ty(arguments[operand]);
        if is_read(rw, operand) && rw.rank(rw.ty(operands[operand])) > 0 {
            paddings.entry(ty).or_insert_with(|| arith::constant(rw, rw.scalar_from_bits(0, ty), ty));
        }
    }
    let mut nest = scf::Nest::carrying(&rw.outputs(op)[..rw.results(op).len()]);
    let (ivs, mask) = build_loops(rw, op, plan, &mut nest);
    operands[rw.output_range(op)].iter_mut().zip(&nest.carried).for_each(|(output, &carried)| *output = carried);
    let mut starts = FxHashMap::default();
    let mut start_of = |rw: &mut Rewriter, operand: usize| -> List<Value> {
        let at = AppliedMap::new(plan.structure.maps[operand].clone(), &ivs);
        starts.entry(operand).or_insert_with(|| affine::apply_each(rw, &at)).clone()
    };

    let mut values = LaneValues::new(&plan.spreads, plan.lanes, mask);
    for (operand, (&argument, &buffer)) in arguments.iter().zip(&operands).enumerate() {
        if !is_read(rw, operand) {
            values.scalars.insert(argument, buffer);
            continue;
        }
        let start = start_of(rw, operand);
        let vector = if start.is_empty() {
            let only = shaped::element(rw, buffer, &[]);
            vector::broadcast(rw, only, &[plan.lanes])
        } else {
            Cells { buffer, start: &start, axes: &plan.axes[operand..=operand], mask: None }
                .read(rw, paddings[&rw.ty(argument)])
        };
        values.vectors.insert(argument, vector);
    }
    let mut inner_ops: Vec<_> = rw.block_ops(body).collect();
    let yielded = inner_ops.pop().map(|terminator| List::from_slice(rw.operands(terminator))).unwrap_or_default();
    for inner in inner_ops {
        rw.set_origin(inner);
        if rw.is(inner, &linalg::INDEX) {
            values.scalars.insert(rw.result(inner), ivs[linalg::indexed_dim(rw, inner)]);
        } else {
            values.translate(rw, inner);
        }
    }
    rw.set_origin(op);
    let mut next = List::new();
    for (output, value) in rw.output_range(op).zip(yielded) {
        let vector = values.vector(rw, value);
        let start = start_of(rw, output);
        next.extend(
            Cells { buffer: operands[output], start: &start, axes: &plan.axes[output..=output], mask }
                .write(rw, vector),
        );
    }
    let results = nest.close(rw, &next);
    rw.also_from(op);
    let terms = [op.into(), Term::Count(ivs.len(), "loop"), ivs[plan.loop_dim].into(), Term::Number(plan.lanes)];
    rw.explain(
        "This {} becomes a nest of {}. The innermost, over {}, runs {} iterations at once, one in each lane.",
        &terms,
    );
    rw.replace_op(op, &results);
}

/// The vectorized loop goes innermost, and the others keep their order, so each element's terms keep theirs.
/// Returns the induction variables in the op's order, and the mask if one is needed.
fn build_loops(rw: &mut Rewriter, op: Op, plan: &Plan, nest: &mut scf::Nest) -> (List<Value>, Option<Value>) {
    let mut constants = IndexConstants::default();
    let bounds_of = |loop_dim| {
        let (operand, dim) = plan.structure.extent_source(loop_dim);
        let extent = shaped::size(rw, rw.operand(op, operand), dim);
        let step = if loop_dim == plan.loop_dim { plan.lanes } else { 1 };
        (loop_dim, [Mixed::Static(0), extent, Mixed::Static(step)].map(|number| constants.value(rw, number)))
    };
    let order = (0..plan.structure.depth()).filter(|&loop_dim| loop_dim != plan.loop_dim).chain([plan.loop_dim]);
    let loops: List<_> = order.map(bounds_of).collect();
    let mut ivs = List::new();
    for &(loop_dim, bounds) in &loops {
        let value = nest.open(rw, bounds);
        rw.suggest_name(value, &iv_name(loop_dim));
        ivs.insert(loop_dim.min(ivs.len()), value);
    }
    let mask = plan.needs_mask.then(|| {
        let iterations_left = arith::apply(rw, &arith::SUBI, &[loops[loops.len() - 1].1[1], ivs[plan.loop_dim]]);
        tail_mask(rw, iterations_left, plan.lanes)
    });
    (ivs, mask)
}
