//! LLVM's vectors have one dimension. A vector with more is an array of rows, and is worked on a row at a time.

use super::lowered_type;
use crate::dialects::llvm::{self, build};
use crate::interpret::next_index;
use crate::ir::{Ir, List, Mixed, Type, Value, element_count};
use crate::rewrite::Rewriter;

/// How many rows a vector of this shape has.
pub(super) fn count(shape: &[i64]) -> i64 {
    element_count(&shape[..shape.len().saturating_sub(1)]).unwrap_or(1)
}

/// Each index into a shape, in row-major order.
pub(super) fn indices(shape: &[i64]) -> impl Iterator<Item = List<i64>> + use<> {
    let shape = List::from_slice(shape);
    std::iter::successors(Some(List::from_elem(0, shape.len())), move |index| {
        let mut next = index.clone();
        next_index(&mut next, &shape).then_some(next)
    })
}

/// The sizes of the arrays in a lowered type, and the type of a row. A scalar is its own row.
pub(super) fn structure(ir: &Ir, mut lowered: Type) -> (List<i64>, Type) {
    let mut sizes = List::new();
    while let Some((length, inner)) = llvm::member_count(ir, lowered).zip(llvm::member_type(ir, lowered, &[0])) {
        sizes.push(length);
        lowered = inner;
    }
    (sizes, lowered)
}

pub(super) fn width(ir: &Ir, row: Type) -> i64 {
    ir.shape(row).map_or(1, |shape| shape[0])
}

pub(super) fn split(rw: &mut Rewriter, vector: Value) -> Vec<Value> {
    indices(&structure(rw, rw.ty(vector)).0).map(|index| build::member(rw, vector, &index)).collect()
}

/// Makes a vector of type `ty`, under its lowered type. `row` is given each row's number, its index and its type.
pub(super) fn from_rows(
    rw: &mut Rewriter,
    ty: Type,
    mut row: impl FnMut(&mut Rewriter, usize, &[i64], Type) -> Value,
) -> Value {
    let lowered = lowered_type(rw, ty);
    let (sizes, row_type) = structure(rw, lowered);
    if sizes.is_empty() {
        return row(rw, 0, &[], row_type);
    }
    indices(&sizes).enumerate().fold(build::poison(rw, lowered), |so_far, (number, index)| {
        let row = row(rw, number, &index, row_type);
        build::with_member(rw, so_far, &index, row)
    })
}

/// `lane` is given each lane's place in the row.
pub(super) fn row_from_lanes(rw: &mut Rewriter, row: Type, mut lane: impl FnMut(&mut Rewriter, i64) -> Value) -> Value {
    (0..width(rw, row)).fold(build::poison(rw, row), |so_far, column| {
        let number = lane(rw, column);
        build::with_lane(rw, so_far, Mixed::Static(column), number)
    })
}

/// As [`from_rows`], where `lane` is given each lane's place in row-major order.
pub(super) fn from_lanes(rw: &mut Rewriter, ty: Type, mut lane: impl FnMut(&mut Rewriter, i64) -> Value) -> Value {
    from_rows(rw, ty, |rw, number, _, row| {
        let first = number as i64 * width(rw, row);
        row_from_lanes(rw, row, |rw, column| lane(rw, first + column))
    })
}

pub(super) fn for_each_lane(rw: &mut Rewriter, vector: Value, mut visit: impl FnMut(&mut Rewriter, i64, Value)) {
    for (number, row) in (0..).zip(split(rw, vector)) {
        let width = width(rw, rw.ty(row));
        for column in 0..width {
            let lane = build::lane(rw, row, Mixed::Static(column));
            visit(rw, number * width + column, lane);
        }
    }
}

/// A row with this number in every lane.
pub(super) fn splat(rw: &mut Rewriter, number: Value, width: i64) -> Value {
    let empty = build::poison(rw, rw.vector_type(&[width], rw.ty(number)));
    let first = build::with_lane(rw, empty, Mixed::Static(0), number);
    if width == 1 { first } else { build::shuffle(rw, [first, empty], vec![0; width as usize]) }
}
