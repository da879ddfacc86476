//! Building ops that tensors and memrefs both have, for passes that work on either.

use crate::dialects::{memref, tensor};
use crate::ir::{DYNAMIC, Ir, List, Mixed, NewOp, Value, Window};
use crate::rewrite::Rewriter;

/// The size of a dimension: what is known of it already, or else a new op that asks.
pub(crate) fn size(rw: &mut Rewriter, whole: Value, dim: usize) -> Mixed {
    if rw.is_tensor(rw.ty(whole)) { tensor::size(rw, whole, dim) } else { memref::size(rw, whole, dim) }
}

/// As [`size`], but static only if the type says so. A type that knew more than those beside it might not verify.
pub(crate) fn typed_size(rw: &mut Rewriter, whole: Value, dim: usize) -> Mixed {
    let size = size(rw, whole, dim);
    let is_dynamic = rw.shape(rw.ty(whole)).is_some_and(|shape| shape[dim] == DYNAMIC);
    if is_dynamic { Mixed::Dynamic(size.to_value(rw)) } else { size }
}

pub(crate) fn typed_sizes(rw: &mut Rewriter, whole: Value) -> List<Mixed> {
    (0..rw.rank(rw.ty(whole))).map(|dim| typed_size(rw, whole, dim)).collect()
}

/// A subview or a slice, of the same rank.
pub(crate) fn slice(rw: &mut Rewriter, whole: Value, window: &Window) -> Value {
    if rw.is_tensor(rw.ty(whole)) {
        tensor::extract_slice(rw, whole, window)
    } else {
        memref::subview(rw, whole, window)
    }
}

pub(crate) fn element(rw: &mut Rewriter, whole: Value, indices: &[Value]) -> Value {
    let def = if rw.is_tensor(rw.ty(whole)) { &tensor::EXTRACT } else { &memref::LOAD };
    rw.value(NewOp::new(def).operands(&[whole]).operands(indices).result(rw.element(rw.ty(whole))))
}

/// The value before a cast that only hid what its type said; or else the value itself.
pub(crate) fn uncast(ir: &Ir, whole: Value) -> Value {
    if ir.is_tensor(ir.ty(whole)) { tensor::uncast(ir, whole) } else { memref::uncast(ir, whole) }
}
