//! What a value holds at run time.

use super::View;
use crate::ir::{Attr, AttrKind, Context, Scalar, element_count};
use std::rc::Rc;

#[derive(Clone)]
pub(crate) enum Datum {
    Scalar(Scalar),
    /// A tensor or a vector.
    Array(Rc<Array>),
    Struct(Rc<Vec<Datum>>),
    MemRef(Rc<View>),
}

impl Default for Datum {
    fn default() -> Datum {
        Datum::Scalar(Scalar::Undefined)
    }
}

impl From<i64> for Datum {
    fn from(value: i64) -> Datum {
        Datum::Scalar(Scalar::Int(value))
    }
}

impl From<Array> for Datum {
    fn from(array: Array) -> Datum {
        Datum::Array(Rc::new(array))
    }
}

impl From<View> for Datum {
    fn from(view: View) -> Datum {
        Datum::MemRef(Rc::new(view))
    }
}

impl Datum {
    pub fn from_attr(cx: &Context, attr: Attr) -> Datum {
        match cx.attr_kind(attr) {
            AttrKind::Number(bits, ty) => Datum::Scalar(cx.scalar_from_bits(*bits, *ty)),
            AttrKind::Array(members) => {
                Datum::Struct(Rc::new(members.iter().map(|&member| Datum::from_attr(cx, member)).collect()))
            }
            AttrKind::Dense(_, ty) => {
                let shape = cx.shape(*ty).unwrap_or_default();
                Array::cycling(shape, &cx.as_dense(attr).unwrap_or_default()).into()
            }
            _ => Datum::default(),
        }
    }

    /// A scalar counts as one element.
    pub fn elements(&self) -> &[Scalar] {
        match self {
            Datum::Scalar(scalar) => std::slice::from_ref(scalar),
            Datum::Array(array) => &array.elements,
            Datum::Struct(_) | Datum::MemRef(_) => &[],
        }
    }

    /// How many elements would be freed if this copy were dropped.
    pub(super) fn owned_elements(&self) -> usize {
        match self {
            Datum::Array(array) if Rc::strong_count(array) == 1 => array.elements.len(),
            Datum::Struct(members) if Rc::strong_count(members) == 1 => members.iter().map(Datum::owned_elements).sum(),
            _ => 0,
        }
    }
}

#[derive(Clone)]
pub(crate) struct Array {
    pub shape: Vec<i64>,
    /// In row-major order.
    pub elements: Vec<Scalar>,
}

impl Array {
    /// Repeats the elements until the shape is full.
    pub fn cycling(shape: &[i64], elements: &[Scalar]) -> Array {
        let count = element_count(shape).unwrap_or(0) as usize;
        Array { shape: shape.into(), elements: elements.iter().copied().cycle().take(count).collect() }
    }

    pub fn from_fn<E>(shape: &[i64], mut element: impl FnMut(&[i64]) -> Result<Scalar, E>) -> Result<Array, E> {
        let mut elements = Vec::new();
        for_each_index(shape, |index| element(index).map(|element| elements.push(element)))?;
        Ok(Array { shape: shape.into(), elements })
    }

    /// Where an element lies, or the first of those whose index starts so.
    pub fn position(&self, index: &[i64]) -> usize {
        let padded = index.iter().copied().chain(std::iter::repeat(0));
        self.shape.iter().zip(padded).fold(0, |position, (size, i)| position * size + i) as usize
    }

    pub fn get(&self, index: &[i64]) -> Scalar {
        self.elements[self.position(index)]
    }
}

/// Moves on to the next index in row-major order. Returns false after the last.
pub(crate) fn next_index(index: &mut [i64], shape: &[i64]) -> bool {
    index.iter_mut().zip(shape).rev().any(|(i, &size)| {
        *i = if *i + 1 < size { *i + 1 } else { 0 };
        *i > 0
    })
}

pub(crate) fn for_each_index<E>(shape: &[i64], mut visit: impl FnMut(&[i64]) -> Result<(), E>) -> Result<(), E> {
    let mut index = vec![0; shape.len()];
    let mut has_more = shape.iter().all(|&size| size > 0);
    while has_more {
        visit(&index)?;
        has_more = next_index(&mut index, shape);
    }
    Ok(())
}
