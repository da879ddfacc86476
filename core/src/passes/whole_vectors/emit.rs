//! Builds the transfers, and the op's block on vectors. Each value gets a dimension only for the loops that it varies with.

use super::Settings;
use super::plan::{Plan, Reduction, only_user};
use crate::dialects::mixed::IndexConstants;
use crate::dialects::vector::{Axis, Cells};
use crate::dialects::{arith, linalg, memref, shaped, tensor, vector};
use crate::interpret::{ScalarOp, for_each_index};
use crate::ir::*;
use crate::rewrite::{Rewriter, Term};
use rustc_hash::FxHashMap;
use std::convert::Infallible;

/// A vector, and the loop that each of its dimensions runs along. With none, it is a scalar.
#[derive(Clone)]
struct Lanes {
    value: Value,
    dims: List<usize>,
}

/// Some elements of an operand: its number, and the first subscripts.
type Place = (usize, List<i64>);

struct Emitter<'a> {
    op: Op,
    plan: &'a Plan,
    settings: Settings,
    constants: IndexConstants,
    /// What the block's values are in the current copy of it.
    values: FxHashMap<Value, Lanes>,
    /// What the outputs hold by now. Each is written once, at the end.
    outputs: indexmap::IndexMap<Place, Lanes, rustc_hash::FxBuildHasher>,
    has_contraction: bool,
}

pub(super) fn emit(rw: &mut Rewriter, op: Op, plan: &Plan, settings: Settings) {
    let (constants, values, outputs) = Default::default();
    let mut emitter = Emitter { op, plan, settings, constants, values, outputs, has_contraction: false };
    let window: List<_> = plan.unrolled.iter().map(|&dim| plan.extents[dim]).collect();
    let Ok(()) = for_each_index::<Infallible>(&window, |iteration| {
        let mut point = List::from_elem(0, plan.extents.len());
        plan.unrolled.iter().zip(iteration).for_each(|(&dim, &index)| point[dim] = index);
        emitter.copy_block(rw, &point);
        Ok(())
    });
    rw.set_origin(op);
    let mut operands = List::from_slice(rw.operands(op));
    for (place, lanes) in std::mem::take(&mut emitter.outputs) {
        operands[place.0] = emitter.write(rw, operands[place.0], &place, &lanes);
    }
    let template = match emitter.has_contraction {
        true => {
            "This {} reads its operands as whole vectors, and does its {} iterations in `vector.contract`, with no loop."
        }
        false => "This {} reads its operands as whole vectors, and does its {} iterations at once, with no loop.",
    };
    rw.explain(template, &[op.into(), Term::Text(rw.name(&format_shape(&plan.extents)))]);
    rw.also_from(op);
    let finished = &operands[rw.output_range(op)][..rw.results(op).len()];
    rw.replace_op(op, finished);
}

impl Emitter<'_> {
    /// `point` has the indices of the unrolled loops, and 0 for the others.
    fn copy_block(&mut self, rw: &mut Rewriter, point: &[i64]) {
        let body = rw.body(self.op).expect("a plan is made only for an op with a block");
        let plan = self.plan;
        let place = |operand: usize| (operand, plan.structure.maps[operand].evaluate(point).unwrap_or_default());
        rw.set_origin(self.op);
        for (operand, argument) in rw.arguments(body).into_iter().enumerate() {
            if rw.is_used(argument) {
                let lanes =
                    self.outputs.get(&place(operand)).cloned().unwrap_or_else(|| self.read(rw, &place(operand)));
                self.values.insert(argument, lanes);
            }
        }
        for inner in rw.block_ops(body).collect::<Vec<_>>() {
            rw.set_origin(if rw.next_op(inner).is_some() { inner } else { self.op });
            if let Some(reduction) = plan.reductions.iter().find(|reduction| reduction.combiner == inner) {
                let lanes = self.reduce(rw, reduction);
                self.values.insert(rw.result(inner), lanes);
            } else if rw.next_op(inner).is_none() {
                for (output, &value) in rw.output_range(self.op).zip(rw.operands(inner)) {
                    self.outputs.insert(place(output), self.lanes(value));
                }
            } else if !plan.reductions.iter().any(|reduction| self.product(rw, reduction) == Some(inner)) {
                self.translate(rw, inner);
            }
        }
    }

    /// A value from outside the block is a scalar.
    fn lanes(&self, value: Value) -> Lanes {
        self.values.get(&value).cloned().unwrap_or(Lanes { value, dims: List::new() })
    }

    fn shape(&self, dims: &[usize]) -> List<i64> {
        dims.iter().map(|&dim| self.plan.extents[dim]).collect()
    }

    fn cells(&mut self, rw: &mut Rewriter, (operand, first): &Place) -> (List<Value>, List<Axis>) {
        let subscripts = self.plan.structure.maps[*operand].results.iter().enumerate();
        let axis = |(dim, subscript)| {
            Some(Axis {
                size: self.plan.extents[self.plan.lane_loop_of(subscript)?],
                along: Some(dim),
                is_in_bounds: true,
            })
        };
        let axes = subscripts.filter_map(axis).collect();
        (first.iter().map(|&index| self.constants.value(rw, Mixed::Static(index))).collect(), axes)
    }

    fn read(&mut self, rw: &mut Rewriter, place: &Place) -> Lanes {
        let buffer = rw.operand(self.op, place.0);
        let (start, axes) = self.cells(rw, place);
        let value = match axes.is_empty() {
            _ if !rw.is_subscripted(rw.ty(buffer)) => buffer,
            true => shaped::element(rw, buffer, &start),
            false => {
                let element = rw.element(rw.ty(buffer));
                let padding = arith::constant(rw, rw.scalar_from_bits(0, element), element);
                Cells { buffer, start: &start, axes: &axes, mask: None }.read(rw, padding)
            }
        };
        Lanes { value, dims: self.plan.dims_of(place.0) }
    }

    /// Returns the output afterwards.
    fn write(&mut self, rw: &mut Rewriter, buffer: Value, place: &Place, lanes: &Lanes) -> Value {
        let value = self.aligned(rw, lanes, &self.plan.dims_of(place.0));
        let (start, axes) = self.cells(rw, place);
        if !axes.is_empty() {
            return Cells { buffer, start: &start, axes: &axes, mask: None }.write(rw, value).unwrap_or(buffer);
        }
        if rw.is_tensor(rw.ty(buffer)) {
            return rw
                .value(NewOp::new(&tensor::INSERT).operands(&[value, buffer]).operands(&start).result(rw.ty(buffer)));
        }
        memref::store(rw, value, buffer, &start);
        buffer
    }

    /// Repeated and transposed to run along these loops, which include its own.
    fn aligned(&self, rw: &mut Rewriter, lanes: &Lanes, dims: &[usize]) -> Value {
        let mut order: List<_> = dims.iter().copied().filter(|dim| !lanes.dims.contains(dim)).collect();
        order.extend_from_slice(&lanes.dims);
        let repeated = if order.len() == lanes.dims.len() {
            lanes.value
        } else {
            vector::broadcast(rw, lanes.value, &self.shape(&order))
        };
        let permutation: List<_> = dims.iter().filter_map(|dim| order.iter().position(|other| other == dim)).collect();
        vector::transposed(rw, repeated, &permutation)
    }

    fn translate(&mut self, rw: &mut Rewriter, inner: Op) {
        if rw.is(inner, &linalg::INDEX) {
            let dims = List::from_slice(&[linalg::indexed_dim(rw, inner)]);
            let ty = rw.vector_type(&self.shape(&dims), rw.index_type());
            let value = rw.value(NewOp::new(&arith::CONSTANT).attr("value", vector::counting(rw, ty)).result(ty));
            self.values.insert(rw.result(inner), Lanes { value, dims });
            return;
        }
        let operands: List<_> = rw.operands(inner).iter().map(|&operand| self.lanes(operand)).collect();
        let all: List<_> =
            self.plan.lane_loops().filter(|dim| operands.iter().any(|lanes| lanes.dims.contains(dim))).collect();
        // An operand that has all the loops already need not be transposed.
        let dims = operands.iter().find(|lanes| lanes.dims.len() == all.len()).map_or(all, |lanes| lanes.dims.clone());
        let mut new = rw.describe(inner);
        new.operands = operands.iter().map(|lanes| self.aligned(rw, lanes, &dims)).collect();
        if !dims.is_empty() {
            new.results.iter_mut().for_each(|ty| *ty = rw.vector_type(&self.shape(&dims), *ty));
        }
        let copy = rw.create(new);
        for (old, value) in rw.results(inner).into_iter().zip(rw.results(copy)) {
            self.values.insert(old, Lanes { value, dims: dims.clone() });
        }
    }

    /// The multiplication that goes into a contraction along with this sum.
    fn product(&self, ir: &Ir, reduction: &Reduction) -> Option<Op> {
        let product = ir.producer(reduction.term).filter(|&op| ir.parent(op) == Some(self.op))?;
        let is_fit = self.settings.makes_contractions && reduction.kind == "add" && !ir.is_index(ir.ty(reduction.term));
        (is_fit
            && matches!(ir.scalar_op(product)?, ScalarOp::MulF | ScalarOp::MulI)
            && only_user(ir, reduction.term).is_some())
        .then_some(product)
    }

    fn reduce(&mut self, rw: &mut Rewriter, reduction: &Reduction) -> Lanes {
        let Lanes { value: start, dims } = self.lanes(reduction.accumulator);
        let loops: List<_> = self.plan.lane_loops().collect();
        let Some(product) = self.product(rw, reduction) else {
            let order: List<_> =
                dims.iter().copied().chain(loops.into_iter().filter(|dim| !dims.contains(dim))).collect();
            let terms = self.aligned(rw, &self.lanes(reduction.term), &order);
            return Lanes { value: vector::multi_reduction(rw, reduction.kind, terms, start), dims };
        };
        let mut factors = [0, 1].map(|slot| self.lanes(rw.operand(product, slot)));
        let has_enough_factors = |dim: &usize| {
            factors.iter().filter(|factor| factor.dims.contains(dim)).count() > usize::from(!dims.contains(dim))
        };
        if !loops.iter().all(has_enough_factors) {
            factors = factors.map(|factor| Lanes { value: self.aligned(rw, &factor, &loops), dims: loops.clone() });
        }
        let renumbered = |dims: &[usize]| {
            dims.iter().filter_map(|dim| loops.iter().position(|other| other == dim)).collect::<List<_>>()
        };
        let maps = [&factors[0].dims, &factors[1].dims, &dims].map(|dims| renumbered(dims));
        self.has_contraction = true;
        rw.set_origin(self.op);
        let value = vector::contract(
            rw,
            [factors[0].value, factors[1].value, start],
            maps.each_ref().map(|map| &map[..]),
            loops.len(),
        );
        Lanes { value, dims }
    }
}
