//! Creating vector ops, for passes.

use super::transfer::flags_attr;
use super::{
    Axis, BROADCAST, EXTRACT, POSITION, SHAPE_CAST, TRANSFER_READ, TRANSFER_WRITE, TRANSPOSE, TYPE_CAST, shape,
};
use crate::ir::affine::{AffineExpr, AffineMap};
use crate::ir::{DYNAMIC, List, NewOp, Type, Value};
use crate::rewrite::Rewriter;

/// The cells of a buffer that a transfer moves.
pub(crate) struct Cells<'a> {
    pub buffer: Value,
    pub start: &'a [Value],
    pub axes: &'a [Axis],
    pub mask: Option<Value>,
}

impl Cells<'_> {
    pub fn read(&self, rw: &mut Rewriter, padding: Value) -> Value {
        let sizes: List<_> = self.axes.iter().map(|axis| axis.size).collect();
        let new = NewOp::new(&TRANSFER_READ).segment(&[self.buffer]).segment(self.start).segment(&[padding]);
        rw.value(self.completing(rw, new).result(rw.vector_type(&sizes, rw.ty(padding))))
    }

    /// Returns the new tensor, if it writes to one.
    pub fn write(&self, rw: &mut Rewriter, vector: Value) -> Option<Value> {
        let new = NewOp::new(&TRANSFER_WRITE).segment(&[vector]).segment(&[self.buffer]).segment(self.start);
        let result = Some(rw.ty(self.buffer)).filter(|&ty| rw.is_tensor(ty));
        let op = rw.create(self.completing(rw, new).results(result.as_slice()));
        rw.tied_result(op, 1)
    }

    fn completing(&self, rw: &Rewriter, new: NewOp) -> NewOp {
        let results =
            self.axes.iter().map(|axis| axis.along.map_or(AffineExpr::Constant(0), AffineExpr::Dim)).collect();
        let new = new
            .segment(self.mask.as_slice())
            .attr("in_bounds", flags_attr(rw, self.axes.iter().map(|axis| axis.is_in_bounds)));
        new.attr("permutation_map", rw.map_attr(AffineMap { dims: self.start.len(), symbols: 0, results }))
    }
}

pub(crate) fn broadcast(rw: &mut Rewriter, source: Value, shape: &[i64]) -> Value {
    match rw.vector_type(shape, rw.element(rw.ty(source))) {
        ty if ty == rw.ty(source) => source,
        ty => rw.value(NewOp::new(&BROADCAST).operands(&[source]).result(ty)),
    }
}

/// The vector itself, if it has that shape.
pub(crate) fn reshaped(rw: &mut Rewriter, vector: Value, shape: &[i64]) -> Value {
    match rw.vector_type(shape, rw.element(rw.ty(vector))) {
        ty if ty == rw.ty(vector) => vector,
        ty => rw.value(NewOp::new(&SHAPE_CAST).operands(&[vector]).result(ty)),
    }
}

/// The vector with this dimension moved to the front.
pub(crate) fn with_dim_first(rw: &mut Rewriter, vector: Value, first: usize) -> Value {
    let others = (0..rw.rank(rw.ty(vector))).filter(|&dim| dim != first);
    transposed(rw, vector, &std::iter::once(first).chain(others).collect::<List<_>>())
}

pub(crate) fn transposed(rw: &mut Rewriter, vector: Value, order: &[usize]) -> Value {
    if order.is_sorted() {
        return vector;
    }
    let sizes = shape(rw, rw.ty(vector));
    let (permutation, permuted): (List<_>, List<_>) = order.iter().map(|&dim| (dim as i64, sizes[dim])).unzip();
    let new = NewOp::new(&TRANSPOSE).operands(&[vector]).attr("permutation", rw.integers_attr(&permutation));
    rw.value(new.result(rw.vector_type(&permuted, rw.element(rw.ty(vector)))))
}

/// The row or the lane at a fixed position.
pub(crate) fn part(rw: &mut Rewriter, vector: Value, position: &[i64]) -> Value {
    let element = rw.element(rw.ty(vector));
    let ty = match &shape(rw, rw.ty(vector))[position.len()..] {
        [] => element,
        _ if position.is_empty() => return vector,
        rest => rw.vector_type(rest, element),
    };
    rw.value(NewOp::new(&EXTRACT).operands(&[vector]).attr(POSITION, rw.integers_attr(position)).result(ty))
}

/// One lane of a vector of rank 1.
pub(crate) fn lane_at(rw: &mut Rewriter, vector: Value, index: Value) -> Value {
    let new = NewOp::new(&EXTRACT).operands(&[vector, index]).attr(POSITION, rw.integers_attr(&[DYNAMIC]));
    rw.value(new.result(rw.element(rw.ty(vector))))
}

pub(crate) fn type_cast(rw: &mut Rewriter, buffer: Value, ty: Type) -> Value {
    rw.value(NewOp::new(&TYPE_CAST).operands(&[buffer]).result(ty))
}
