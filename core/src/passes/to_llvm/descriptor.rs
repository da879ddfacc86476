//! A memref in LLVM: a struct with its pointers, its offset, its sizes and its strides. What the memref's type says is
//! used as a constant, and only the rest is read from the struct.

use super::{lowered, lowered_type, unranked};
use crate::dialects::llvm::descriptor::{ALIGNED, ALLOCATED, OFFSET, SIZES, STRIDES};
use crate::dialects::llvm::{self, build};
use crate::ir::Mixed::{self, Dynamic, Static};
use crate::ir::{Context, DYNAMIC, Ir, List, OpDef, Type, Value, element_count};
use crate::rewrite::Rewriter;

#[derive(Clone, Copy)]
pub(super) struct Descriptor {
    value: Value,
    memref: Type,
}

impl Descriptor {
    pub fn of(rw: &mut Rewriter, memref: Value) -> Descriptor {
        Descriptor { memref: rw.ty(memref), value: lowered(rw, memref) }
    }

    pub fn allocated(self, rw: &mut Rewriter) -> Value {
        self.pointer(rw, ALLOCATED)
    }

    pub fn aligned(self, rw: &mut Rewriter) -> Value {
        self.pointer(rw, ALIGNED)
    }

    fn pointer(self, rw: &mut Rewriter, field: i64) -> Value {
        match llvm::element_pointer(rw, self.memref).filter(|_| rw.is_unranked_memref(self.memref)) {
            Some(ty) => unranked::load_field(rw, self.value, Static(field), ty),
            None => build::member(rw, self.value, &[field]),
        }
    }

    pub fn size(self, rw: &mut Rewriter, dim: usize) -> Mixed {
        self.number(rw, rw.shape(self.memref).unwrap_or_default()[dim], &[SIZES, dim as i64])
    }

    pub fn stride(self, rw: &mut Rewriter, dim: usize) -> Mixed {
        self.number(rw, rw.layout(self.memref).strides[dim], &[STRIDES, dim as i64])
    }

    fn number(self, rw: &mut Rewriter, known: i64, position: &[i64]) -> Mixed {
        if known == DYNAMIC { Dynamic(build::member(rw, self.value, position)) } else { Static(known) }
    }

    /// How many elements lie between the aligned pointer and the element at this index.
    pub fn position(self, rw: &mut Rewriter, index: &[Mixed]) -> Mixed {
        let mut position = self.number(rw, rw.layout(self.memref).offset, &[OFFSET]);
        for (dim, &steps) in index.iter().enumerate().filter(|&(_, &steps)| steps != Static(0)) {
            let stride = self.stride(rw, dim);
            let distance = times(rw, steps, stride);
            position = plus(rw, position, distance);
        }
        position
    }

    pub fn address(self, rw: &mut Rewriter, index: &[Mixed]) -> Value {
        let start = self.aligned(rw);
        let position = self.position(rw, index);
        build::advanced(rw, start, stored_type(rw, self.memref), position)
    }
}

/// Where each member of a descriptor is, in the order in which a function takes them.
pub(super) fn fields(rank: usize) -> impl Iterator<Item = List<i64>> {
    let each = move |list| (0..rank as i64).map(move |dim| List::from_slice(&[list, dim]));
    [ALLOCATED, ALIGNED, OFFSET]
        .map(|field| List::from_slice(&[field]))
        .into_iter()
        .chain(each(SIZES))
        .chain(each(STRIDES))
}

/// As [`fields`], for a memref that may be unranked.
pub(super) fn fields_of(cx: &Context, memref: Type) -> Vec<List<i64>> {
    match cx.shape(memref) {
        Some(shape) => fields(shape.len()).collect(),
        None => [unranked::RANK, unranked::DESCRIPTOR].map(|field| List::from_slice(&[field])).into(),
    }
}

pub(super) fn from_fields(rw: &mut Rewriter, memref: Type, values: &[Value]) -> Value {
    let empty = build::poison(rw, lowered_type(rw, memref));
    fields_of(rw, memref)
        .into_iter()
        .zip(values)
        .fold(empty, |so_far, (position, &value)| build::with_member(rw, so_far, &position, value))
}

/// `pointers` are the allocated and the aligned one.
pub(super) fn describe(
    rw: &mut Rewriter,
    memref: Type,
    pointers: [Value; 2],
    offset: Mixed,
    sizes: &[Mixed],
    strides: &[Mixed],
) -> Value {
    let numbers = [&[offset], sizes, strides].concat();
    let pointer = llvm::element_pointer(rw, memref).expect("a pattern first asks `require_lowerable`");
    let mut values = pointers.map(|it| build::in_space(rw, it, pointer)).to_vec();
    for (index, number) in numbers.iter().enumerate() {
        let earlier = numbers[..index].iter().position(|other| other == number).map(|at| values[pointers.len() + at]);
        values.push(earlier.unwrap_or_else(|| build::value_of(rw, *number)));
    }
    from_fields(rw, memref, &values)
}

/// For a contiguous buffer whose type gives its whole shape.
pub(super) fn describe_fixed(rw: &mut Rewriter, memref: Type, pointers: [Value; 2]) -> Value {
    let fixed = |numbers: &[i64]| numbers.iter().copied().map(Static).collect::<List<_>>();
    let sizes = fixed(rw.shape(memref).unwrap_or_default());
    let strides = fixed(&rw.layout(memref).strides);
    describe(rw, memref, pointers, Static(0), &sizes, &strides)
}

/// What one element of a memref is in memory. A vector is its lanes side by side, as `vector.type_cast` needs.
pub(super) fn stored_type(ir: &Ir, memref: Type) -> Type {
    match ir.element(memref) {
        element if is_stored_as_it_is(ir, element) => lowered_type(ir, element),
        vector => {
            let lanes = ir.shape(vector).and_then(element_count).unwrap_or(1);
            llvm::array_type(ir, &[lanes], lowered_type(ir, ir.element(vector)))
        }
    }
}

/// LLVM pads a vector's rows to a power of two, and packs narrow lanes into bytes.
pub(super) fn is_stored_as_it_is(ir: &Ir, element: Type) -> bool {
    let is_padded = ir.shape(element).and_then(<[i64]>::last).is_some_and(|lanes| lanes.count_ones() != 1);
    let is_packed = ir.is_vector(element) && llvm::is_packed(ir, ir.element(element));
    !is_padded && !is_packed
}

/// Indices under their lowered type.
pub(super) fn lowered_index(rw: &mut Rewriter, index: &[Mixed]) -> List<Mixed> {
    index.iter().map(|&entry| entry.as_value().map_or(entry, |value| Dynamic(lowered(rw, value)))).collect()
}

pub(super) fn plus(rw: &mut Rewriter, a: Mixed, b: Mixed) -> Mixed {
    match (a, b) {
        (Static(a), Static(b)) => Static(a.saturating_add(b)),
        (Static(0), other) | (other, Static(0)) => other,
        _ => combine(rw, &llvm::ADD, a, b),
    }
}

/// A static size that overflows stays huge, so that `malloc` refuses it.
pub(super) fn times(rw: &mut Rewriter, a: Mixed, b: Mixed) -> Mixed {
    match (a, b) {
        (Static(a), Static(b)) => Static(a.saturating_mul(b)),
        (Static(0), _) | (_, Static(0)) => Static(0),
        (Static(1), other) | (other, Static(1)) => other,
        _ => combine(rw, &llvm::MUL, a, b),
    }
}

pub(super) fn combine(rw: &mut Rewriter, def: &'static OpDef, a: Mixed, b: Mixed) -> Mixed {
    let operands = [a, b].map(|number| build::value_of(rw, number));
    Dynamic(build::apply(rw, def, &operands))
}
