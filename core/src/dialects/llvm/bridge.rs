//! What the other dialects' types become in this one; and, for a cast midway through a lowering, their values too.

use std::rc::Rc;

use super::types::MOST_SPACES;
use super::{array_type, footprint, is_llvm_type, member_count, member_type, pointer_into, pointer_type, struct_type};
use crate::interpret::{Array, Datum, Machine, Storage, Trap, View};
use crate::ir::{Context, Layout, Scalar, Type, TypeKind, Value, element_count};
use crate::limits;

/// The members of a memref's descriptor. One of rank 0 has no sizes and no strides. An unranked memref is a rank,
/// and a pointer to such a descriptor.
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

    match cx.type_kind(ty) {
        TypeKind::Index => Some(i64()),
        TypeKind::Vector { shape, element } => {
            let (&lanes, outer) = shape.split_last().unwrap_or((&1, &[]));
            Some(array_type(cx, outer, cx.vector_type(&[lanes], lowered_type(cx, *element)?)))
        }
        TypeKind::MemRef { shape, .. } if cx.is_strided(ty) => {
            Some(descriptor_type(cx, element_pointer(cx, ty)?, shape.len()))
        }
        TypeKind::UnrankedMemRef { .. } => element_pointer(cx, ty).map(|_| struct_type(cx, &[i64(), pointer_type(cx)])),
        _ => is_llvm_type(cx, ty).then_some(ty),
    }
}

/// Whether one of the two is the other's lowered type.
pub(crate) fn is_lowering_of(cx: &Context, a: Type, b: Type) -> bool {
    lowered_type(cx, a) == Some(b) || lowered_type(cx, b) == Some(a)
}

/// The type of the two pointers in a memref's descriptor. LLVM's memory spaces are numbers.
pub(crate) fn element_pointer(cx: &Context, memref: Type) -> Option<Type> {
    let space = cx.memory_space(memref).map_or(Some(0), |space| cx.as_integer(space))?;
    (0..=MOST_SPACES).contains(&space).then(|| pointer_into(cx, space))
}

pub(crate) fn descriptor_type(cx: &Context, pointer: Type, rank: usize) -> Type {
    let i64 = cx.integer_type(64);
    let list = array_type(cx, &[rank as i64], i64);
    struct_type(cx, &[pointer, pointer, i64, list, list][..if rank == 0 { 3 } else { 5 }])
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

/// The size of each number in a memref's element, and how many of them it has.
fn cells(cx: &Context, element: Type) -> (i64, i64) {
    (footprint(cx, cx.element(element)).size, cx.shape(element).and_then(element_count).unwrap_or(1))
}

/// What a value holds once it has its lowered type.
pub(crate) fn lowered_datum(machine: &mut Machine, value: Value) -> Result<Datum, Trap> {
    let ir = machine.ir;
    let ty = machine.ir.ty(value);
    Ok(match (machine.get(value).clone(), lowered_type(ir, ty)) {
        (Datum::MemRef(view), _) => {
            let (cell_bytes, lanes) = cells(ir, ir.element(ty));
            let address = machine.address_of(&view, cell_bytes);
            let list =
                |numbers: &[i64], unit| Datum::Struct(Rc::new(numbers.iter().map(|n| Datum::from(n / unit)).collect()));
            let mut members = vec![address.into(), address.into(), (view.layout.offset / lanes).into()];
            if !view.shape.is_empty() {
                members.extend([list(&view.shape, 1), list(&view.layout.strides, lanes)]);
            }
            let descriptor = Datum::Struct(Rc::new(members));
            if ir.is_memref(ty) {
                return Ok(descriptor);
            }
            let mut numbers = Vec::new();
            flatten(&descriptor, &mut numbers);
            let place = machine.allocate_bytes(8 * numbers.len() as i64, Storage::Stack)?;
            machine.store_at(place, 8, &numbers)?;
            Datum::Struct(Rc::new(vec![(view.shape.len() as i64).into(), place.into()]))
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
    match (ir.shape(ty), &numbers[..]) {
        (_, &[Scalar::Int(rank), Scalar::Int(place)]) if ir.is_unranked_memref(ty) => {
            view_at(machine, place, rank, ir.element(ty)).map(Datum::from)
        }
        _ if ir.is_any_memref(ty) => {
            Ok(described_view(machine, &numbers, ir.element(ty))?.map(Datum::from).unwrap_or_default())
        }
        (Some(shape), _) => machine.reserve(shape).map(|_| Array::cycling(shape, &numbers).into()),
        (None, _) => Ok(machine.get(value).clone()),
    }
}

/// The memref whose descriptor lies at this address.
pub(crate) fn view_at(machine: &mut Machine, place: i64, rank: i64, element: Type) -> Result<View, Trap> {
    if !(0..=limits::RANK as i64).contains(&rank) {
        return Err(format!("a memref cannot have the rank {rank}"));
    }
    let numbers = machine.load_at(place, 8, 3 + 2 * rank as usize)?;
    described_view(machine, &numbers, element)?.ok_or_else(|| "this uses an uninitialized memref".into())
}

/// `None` if a number of the descriptor is undefined.
fn described_view(machine: &mut Machine, numbers: &[Scalar], element: Type) -> Result<Option<View>, Trap> {
    let ir = machine.ir;
    let integers = numbers.iter().map(|number| if let Scalar::Int(number) = number { Some(*number) } else { None });
    let integers: Option<Vec<_>> = integers.collect();
    let Some(&[_, aligned, offset, ref lists @ ..]) = integers.as_deref() else { return Ok(None) };
    let (cell_bytes, lanes) = cells(ir, element);
    let (sizes, strides) = lists.split_at(lists.len() / 2);
    if sizes.iter().any(|&size| size < 0) {
        return Err(format!("a buffer cannot have the negative size in {sizes:?}"));
    }
    let (whole, start) = machine.buffer_or_freed(aligned, cell_bytes);
    let strides = strides.iter().map(|stride| stride.wrapping_mul(lanes)).collect();
    let layout = Layout { strides, offset: offset.wrapping_mul(lanes).wrapping_add(start) };
    let element_shape = ir.shape(element).map(Vec::from);
    Ok(Some(View { buffer: Rc::clone(&whole.buffer), shape: sizes.into(), layout, element_shape, is_subview: false }))
}
