//! Builds the loops, the transfers, and the op's block on vectors.

use super::Plan;
use super::block::{Spread, UNIFORM, is_integer_division};
use crate::dialects::affine::{self, AppliedMap};
use crate::dialects::loop_syntax::counter_name;
use crate::dialects::mixed::{IndexConstants, Mixed};
use crate::dialects::vector::{self, Cells};
use crate::dialects::{arith, linalg, memref, scf};
use crate::ir::{List, NewOp, Op, Scalar, Value};
use crate::rewrite::{Rewriter, Term};
use rustc_hash::FxHashMap;

pub(super) fn emit(rw: &mut Rewriter, op: Op, plan: &Plan) {
    let body = rw.body(op).expect("a plan is made only for an op with a block");
    let (operands, arguments) = (List::from_slice(rw.operands(op)), rw.arguments(body));
    let is_read =
        |rw: &Rewriter, operand: usize| rw.is_memref(rw.ty(operands[operand])) && rw.is_used(arguments[operand]);
    let mut paddings = FxHashMap::default();
    for operand in 0..operands.len() {
        let ty = rw.ty(arguments[operand]);
        if is_read(rw, operand) && rw.rank(rw.ty(operands[operand])) > 0 {
            paddings.entry(ty).or_insert_with(|| arith::constant(rw, rw.scalar_from_bits(0, ty), ty));
        }
    }
    let (counters, mask) = build_loops(rw, op, plan);
    let mut starts = FxHashMap::default();
    let mut start_of = |rw: &mut Rewriter, operand: usize| -> List<Value> {
        let at = AppliedMap::new(plan.structure.maps[operand].clone(), &counters);
        starts.entry(operand).or_insert_with(|| affine::apply_each(rw, &at)).clone()
    };

    let mut values = Values { plan, mask, scalars: FxHashMap::default(), vectors: FxHashMap::default() };
    for (operand, (&argument, &buffer)) in arguments.iter().zip(&operands).enumerate() {
        if !is_read(rw, operand) {
            values.scalars.insert(argument, buffer);
            continue;
        }
        let start = start_of(rw, operand);
        let vector = if start.is_empty() {
            let only = memref::load(rw, buffer, &[]);
            vector::broadcast(rw, only, &[plan.lanes])
        } else {
            Cells { buffer, start: &start, axes: &plan.axes[operand..=operand], mask: None }
                .read(rw, paddings[&rw.ty(argument)])
        };
        values.vectors.insert(argument, vector);
    }
    let mut inner_ops: Vec<_> = rw.block_ops(body).collect();
    let yielded = inner_ops.pop().map(|terminator| List::from_slice(rw.operands(terminator))).unwrap_or_default();
    inner_ops.into_iter().for_each(|inner| values.translate(rw, inner, &counters));
    rw.set_origin(op);
    for (output, value) in rw.segment_range(op, 1).zip(yielded) {
        let (vector, start) = (values.vector(rw, value), start_of(rw, output));
        Cells { buffer: operands[output], start: &start, axes: &plan.axes[output..=output], mask }.write(rw, vector);
    }
    rw.also_from(op);
    let terms =
        [op.into(), Term::Count(counters.len(), "loop"), counters[plan.counter].into(), Term::Number(plan.lanes)];
    rw.explain(
        "This {} becomes a nest of {}. The innermost, over {}, takes {} turns at once, one in each lane.",
        &terms,
    );
    rw.erase_op(op);
}

/// The vectorized loop goes innermost, and the others keep their order, so each element's terms keep theirs.
/// Returns the counters in the op's order, and the mask if one is needed.
fn build_loops(rw: &mut Rewriter, op: Op, plan: &Plan) -> (List<Value>, Option<Value>) {
    let mut constants = IndexConstants::default();
    let bounds_of = |counter| {
        let (operand, dim) = plan.structure.extent_source(counter);
        let (extent, step) =
            (memref::size(rw, rw.operand(op, operand), dim), if counter == plan.counter { plan.lanes } else { 1 });
        (counter, [Mixed::Static(0), extent, Mixed::Static(step)].map(|number| constants.value(rw, number)))
    };
    let order = (0..plan.structure.depth()).filter(|&counter| counter != plan.counter).chain([plan.counter]);
    let loops: List<_> = order.map(bounds_of).collect();
    let mut counters = List::new();
    for &(counter, [lower, upper, step]) in &loops {
        let (value, body) = scf::build_for(rw, lower, upper, step);
        rw.suggest_name(value, &counter_name(counter));
        rw.set_place(body);
        counters.insert(counter.min(counters.len()), value);
    }
    let mask = plan.needs_mask.then(|| {
        let turns_left = arith::apply(rw, &arith::SUBI, &[loops[loops.len() - 1].1[1], counters[plan.counter]]);
        rw.value(
            NewOp::new(&vector::CREATE_MASK)
                .operands(&[turns_left])
                .result(rw.vector_type(&[plan.lanes], rw.integer_type(1))),
        )
    });
    (counters, mask)
}

/// What stands for each value of the block: its first lane, or all its lanes, or both.
struct Values<'a> {
    plan: &'a Plan,
    mask: Option<Value>,
    scalars: FxHashMap<Value, Value>,
    vectors: FxHashMap<Value, Value>,
}

impl Values<'_> {
    fn translate(&mut self, rw: &mut Rewriter, op: Op, counters: &[Value]) {
        let results = rw.results(op);
        rw.set_origin(op);
        if rw.is(op, &linalg::INDEX) {
            self.scalars.insert(results[0], counters[linalg::counter_of(rw, op)]);
        } else if results.iter().any(|result| self.plan.spreads[result] == Spread::Varying) {
            let mut new = rw.describe(op);
            new.operands = new.operands.iter().map(|&operand| self.vector(rw, operand)).collect();
            new.results[0] = rw.vector_type(&[self.plan.lanes], new.results[0]);
            if let Some(mask) = self.mask.filter(|_| is_integer_division(rw, op)) {
                let ones = arith::constant(rw, Scalar::Int(1), new.results[0]);
                let harmless = NewOp::new(&arith::SELECT).operands(&[mask, new.operands[1], ones]);
                new.operands[1] = rw.value(harmless.result(new.results[0]));
            }
            self.vectors.insert(results[0], rw.value(new));
        } else {
            let copy = rw.clone_op(op, &mut self.scalars, &|_, loc| loc);
            affine::demote_varying_symbols(rw, copy);
        }
    }

    fn vector(&mut self, rw: &mut Rewriter, value: Value) -> Value {
        if let Some(&vector) = self.vectors.get(&value) {
            return vector;
        }
        let mut vector = vector::broadcast(rw, self.scalars.get(&value).copied().unwrap_or(value), &[self.plan.lanes]);
        if let Some(&spread @ Spread::Stepping(step)) = self.plan.spreads.get(&value)
            && spread != UNIFORM
        {
            let ty = rw.ty(vector);
            let offsets = rw.dense_attr((0..self.plan.lanes).map(|lane| Scalar::Int(lane.wrapping_mul(step))), ty);
            let offsets = rw.value(NewOp::new(&arith::CONSTANT).attr("value", offsets).result(ty));
            vector = arith::apply(rw, &arith::ADDI, &[vector, offsets]);
        }
        self.vectors.insert(value, vector);
        vector
    }
}
