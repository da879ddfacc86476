//! What the other dialects' types become in this one; and, for a cast midway through a lowering, their values too.

use super::{array_type, footprint, is_value_type, member_count, member_type, pointer_type, struct_type};
use crate::interpret::{Array, Datum, Machine, Trap, View};
use crate::ir::{Context, Layout, Scalar, Type, TypeKind, Value, element_count};
use std::rc::Rc;

/// The members of a memref's descriptor. One of rank 0 has no sizes and no strides.
pub(crate) mod descriptor {
    /// What `malloc` returned, and `free` needs.
    pub const ALLOCATED: i64 = 0;
    /// Where the elements start.
    pub const ALIGNED: i64 = 1;
    pub const OFFSET: i64 = 2;
    pub const SIZES: i64 = 3;
    pub const STRIDES: i64 = 4;
}

/// `None` for a type that has no counterpart, such as a tensor.
pub(crate) fn lowered_type(cx: &Context, ty: Type) -> Option<Type> {
    let i64 = || cx.integer_type(64);
    let pointer = || pointer_type(cx);
    match cx.type_kind(ty) {
        TypeKind::Index => Some(i64()),
        TypeKind::Vector { shape, element } => {
            let (&lanes, outer) = shape.split_last().unwrap_or((&1, &[]));
            Some(array_type(cx, outer, cx.vector_type(&[lanes], lowered_type(cx, *element)?)))
        }
        TypeKind::MemRef { shape, .. } => {
            let list = array_type(cx, &[shape.len() as i64], i64());
            Some(struct_type(cx, &[pointer(), pointer(), i64(), list, list][..if shape.is_empty() { 3 } else { 5 }]))
        }
        _ => is_value_type(cx, ty).then_some(ty),
    }
}

/// The lanes of a vector, as its lowered type holds them: in arrays of rows.
pub(super) fn nested_rows(cx: &Context, ty: Type, lanes: &[Scalar]) -> Datum {
    match member_count(cx, ty).zip(member_type(cx, ty, &[0])) {
        Some((count, inner)) => {
            let parts = lanes.chunks(lanes.len() / count as usize).map(|part| nested_rows(cx, inner, part));
            Datum::Struct(Rc::new(parts.collect()))
        }
        None => Array { shape: vec![lanes.len() as i64], elements: lanes.into() }.into(),
    }
}

fn flatten(datum: &Datum, numbers: &mut Vec<Scalar>) {
    match datum {
        Datum::Struct(members) => members.iter().for_each(|member| flatten(member, numbers)),
        _ => numbers.extend(datum.elements()),
    }
}

/// The size of each number in a memref, and how many of them make one element.
fn cells(cx: &Context, memref: Type) -> (i64, i64) {
    let element = cx.element(memref);
    (footprint(cx, cx.element(element)).size, cx.shape(element).and_then(element_count).unwrap_or(1))
}

/// What a value holds once it has its lowered type.
pub(crate) fn lowered_datum(machine: &mut Machine, value: Value) -> Result<Datum, Trap> {
    let ir = machine.ir;
    let ty = machine.ir.ty(value);
    Ok(match (machine.get(value).clone(), lowered_type(ir, ty)) {
        (Datum::MemRef(view), _) => {
            let (cell_bytes, lanes) = cells(ir, ty);
            let address = machine.address_of(&view, cell_bytes);
            let list =
                |numbers: &[i64], unit| Datum::Struct(Rc::new(numbers.iter().map(|n| Datum::from(n / unit)).collect()));
            let mut members = vec![address.into(), address.into(), (view.layout.offset / lanes).into()];
            if !view.shape.is_empty() {
                members.extend([list(&view.shape, 1), list(&view.layout.strides, lanes)]);
            }
            Datum::Struct(Rc::new(members))
        }
        (Datum::Array(array), Some(lowered)) => {
            machine.reserve(&array.shape)?;
            nested_rows(ir, lowered, &array.elements)
        }
        (other, _) => other,
    })
}

/// The way back: what a value of a lowered type holds as a `ty`.
pub(crate) fn raised_datum(machine: &mut Machine, value: Value, ty: Type) -> Result<Datum, Trap> {
    let ir = machine.ir;
    let mut numbers = Vec::new();
    flatten(machine.get(value), &mut numbers);
    let Some(shape) = ir.shape(ty) else { return Ok(machine.get(value).clone()) };
    if ir.is_vector(ty) {
        machine.reserve(shape)?;
        return Ok(Array::cycling(shape, &numbers).into());
    }
    let integers = numbers.iter().map(|number| if let Scalar::Int(number) = number { Some(*number) } else { None });
    let integers: Option<Vec<_>> = integers.collect();
    let Some(&[_, aligned, offset, ref lists @ ..]) = integers.as_deref() else {
        return Ok(Datum::default());
    };
    let (cell_bytes, lanes) = cells(ir, ty);
    let (sizes, strides) = lists.split_at(shape.len());
    if sizes.iter().any(|&size| size < 0) {
        return Err(format!("a buffer cannot have the negative size in {sizes:?}"));
    }
    let (whole, start) = machine.buffer_or_freed(aligned, cell_bytes);
    let strides = strides.iter().map(|stride| stride.wrapping_mul(lanes)).collect();
    let layout = Layout { strides, offset: offset.wrapping_mul(lanes).wrapping_add(start) };
    let element_shape = ir.shape(ir.element(ty)).map(Vec::from);
    Ok(View { buffer: Rc::clone(&whole.buffer), shape: sizes.into(), layout, element_shape, is_subview: false }.into())
}
