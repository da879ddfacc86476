//! The vocabulary in which an op declares its operands, results and attributes.

use std::borrow::Cow;
use std::ops::Range;
use std::sync::Arc;

use super::{Attr, AttrKind, Context, Ir, Op, Traits, Type, TypeKind, Value};

/// The attribute that says how many operands each slot has, where several vary.
pub(crate) const SEGMENT_SIZES: &str = "operandSegmentSizes";

/// For a switch: how many operands of its last slot each case passes on.
pub(crate) const CASE_SIZES: &str = "case_operand_segments";
pub(crate) const IS_EXACT: &str = "isExact";

/// One named place among an op's operands or results.
#[derive(Clone)]
pub(crate) struct Slot {
    pub name: Cow<'static, str>,
    pub accepts: Constraint<Type>,
    pub arity: Arity,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Arity {
    One,
    Optional,
    Many,
}

pub(crate) const fn one(name: &'static str, accepts: Constraint<Type>) -> Slot {
    Slot { name: Cow::Borrowed(name), accepts, arity: Arity::One }
}

pub(crate) const fn optional(name: &'static str, accepts: Constraint<Type>) -> Slot {
    Slot { name: Cow::Borrowed(name), accepts, arity: Arity::Optional }
}

pub(crate) const fn many(name: &'static str, accepts: Constraint<Type>) -> Slot {
    Slot { name: Cow::Borrowed(name), accepts, arity: Arity::Many }
}

#[derive(Clone)]
pub(crate) struct AttrSpec {
    pub name: Cow<'static, str>,
    pub accepts: Constraint<Attr>,
    pub presence: Presence,
    /// For an attribute that can be written in several ways, the one that is stored.
    pub normal_form: fn(&Context, Attr) -> Attr,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Presence {
    Required,
    Optional,
    /// It is stored only if it differs from this text, which the generic form prints in its absence.
    Default(&'static str),
    /// Where it is left out, this is stored.
    Implied(Attr),
}

pub(crate) const fn required(name: &'static str, accepts: Constraint<Attr>) -> AttrSpec {
    attr_spec(name, accepts, Presence::Required)
}

pub(crate) const fn maybe(name: &'static str, accepts: Constraint<Attr>) -> AttrSpec {
    attr_spec(name, accepts, Presence::Optional)
}

pub(crate) const fn defaulted(name: &'static str, accepts: Constraint<Attr>, default: &'static str) -> AttrSpec {
    attr_spec(name, accepts, Presence::Default(default))
}

const fn attr_spec(name: &'static str, accepts: Constraint<Attr>, presence: Presence) -> AttrSpec {
    AttrSpec { name: Cow::Borrowed(name), accepts, presence, normal_form: |_, attr| attr }
}

impl AttrSpec {
    pub const fn normalized(mut self, normal_form: fn(&Context, Attr) -> Attr) -> AttrSpec {
        self.normal_form = normal_form;
        self
    }
}

/// What a type or an attribute must be.
#[derive(Clone)]
pub(crate) struct Constraint<T> {
    /// It completes "it must be …".
    pub description: Cow<'static, str>,
    test: Test<T>,
}

#[derive(Clone)]
enum Test<T> {
    Function(fn(&Context, T) -> bool),
    Closure(Arc<SharedTest<T>>),
}

type SharedTest<T> = dyn Fn(&Context, T) -> bool + Send + Sync;

impl<T> Constraint<T> {
    pub const fn new(description: &'static str, test: fn(&Context, T) -> bool) -> Self {
        Constraint { description: Cow::Borrowed(description), test: Test::Function(test) }
    }

    pub fn with_data(description: String, test: impl Fn(&Context, T) -> bool + Send + Sync + 'static) -> Self {
        Constraint { description: description.into(), test: Test::Closure(Arc::new(test)) }
    }

    pub fn holds(&self, cx: &Context, item: T) -> bool {
        match &self.test {
            Test::Function(test) => test(cx, item),
            Test::Closure(test) => test(cx, item),
        }
    }
}

pub(crate) const ANY: Constraint<Type> = Constraint::new("of any type", |_, _| true);
pub(crate) const INDEX: Constraint<Type> = Constraint::new("an index", Context::is_index);
pub(crate) const BOOL: Constraint<Type> = Constraint::new("an i1", |cx, ty| cx.integer_bits(ty) == Some(1));
pub(crate) const MEMREF: Constraint<Type> = Constraint::new("a ranked memref", Context::is_memref);
pub(crate) const SUBSCRIPTED: Constraint<Type> = Constraint::new("a ranked tensor or memref", Context::is_subscripted);
pub(crate) const ANY_MEMREF: Constraint<Type> = Constraint::new("a memref", Context::is_any_memref);
pub(crate) const STRIDED_MEMREF: Constraint<Type> =
    Constraint::new("a ranked memref with a strided layout", |cx, ty| cx.is_memref(ty) && cx.is_strided(ty));
pub(crate) const FLOAT_LIKE: Constraint<Type> =
    Constraint::new("a float, or a vector or tensor of floats", |cx, ty| {
        !cx.is_any_memref(ty) && cx.is_float(cx.element(ty))
    });
pub(crate) const INTEGER_LIKE: Constraint<Type> =
    Constraint::new("an integer or index, or a vector or tensor of them", |cx, ty| {
        !cx.is_any_memref(ty) && cx.integer_bits(cx.element(ty)).is_some()
    });
pub(crate) const BOOL_LIKE: Constraint<Type> = Constraint::new("an i1, or a vector or tensor of i1", |cx, ty| {
    !cx.is_any_memref(ty) && cx.integer_bits(cx.element(ty)) == Some(1)
});

pub(crate) const ANY_ATTR: Constraint<Attr> = Constraint::new("an attribute", |_, _| true);
pub(crate) const UNIT: Constraint<Attr> = Constraint::new("a unit", |cx, attr| *cx.attr_kind(attr) == AttrKind::Unit);
/// The promise that a division or a shift drops no set bit. It is written `exact`.
pub(crate) const EXACT: AttrSpec = maybe(IS_EXACT, UNIT);
pub(crate) const I64: Constraint<Attr> = Constraint::new("an i64", |cx, attr| is_number_of(cx, attr, 64));
pub(crate) const I32: Constraint<Attr> = Constraint::new("an i32", |cx, attr| is_number_of(cx, attr, 32));
pub(crate) const INTEGER_ARRAY: Constraint<Attr> = Constraint::new("an array of i64", |cx, attr| {
    cx.as_array(attr).is_some_and(|elements| elements.iter().all(|&element| I64.holds(cx, element)))
});
pub(crate) const FLAG: Constraint<Attr> = Constraint::new("`true` or `false`", |cx, attr| is_number_of(cx, attr, 1));
pub(crate) const DICTIONARIES: Constraint<Attr> = Constraint::new("an array of dictionaries", |cx, attr| {
    cx.as_array(attr).is_some_and(|all| all.iter().all(|&attrs| cx.as_dictionary(attrs).is_some()))
});
pub(crate) const INTEGERS: Constraint<Attr> =
    Constraint::new("an `array<i64: …>`", |cx, attr| matches!(cx.attr_kind(attr), AttrKind::Integers(64, _)));
pub(crate) const ARRAY: Constraint<Attr> = Constraint::new("an array", |cx, attr| cx.as_array(attr).is_some());
pub(crate) const MAP: Constraint<Attr> = Constraint::new("an affine map", |cx, attr| cx.as_map(attr).is_some());
pub(crate) const STRING: Constraint<Attr> =
    Constraint::new("a string", |cx, attr| matches!(cx.attr_kind(attr), AttrKind::String(_)));
pub(crate) const SYMBOL: Constraint<Attr> =
    Constraint::new("a symbol such as `@f`", |cx, attr| matches!(cx.attr_kind(attr), AttrKind::Symbol(_)));
pub(crate) const FUNCTION_TYPE: Constraint<Attr> = Constraint::new("a function type", |cx, attr| {
    cx.as_type(attr).is_some_and(|ty| matches!(cx.type_kind(ty), TypeKind::Function { .. }))
});
pub(crate) const VISIBILITY: Constraint<Attr> = Constraint::new("\"public\", \"private\" or \"nested\"", |cx, attr| {
    STRING.holds(cx, attr)
        && cx.as_name(attr).is_some_and(|name| matches!(cx.text(name), "public" | "private" | "nested"))
});

fn is_number_of(cx: &Context, attr: Attr, bits: u32) -> bool {
    matches!(cx.attr_kind(attr), AttrKind::Number(_, ty) if *cx.type_kind(*ty) == TypeKind::Integer(bits))
}

pub(crate) fn varying_count(slots: &[Slot]) -> usize {
    slots.iter().filter(|slot| slot.arity != Arity::One).count()
}

/// Which of `total` values belong to a slot, when at most one slot varies.
pub(crate) fn slot_range(slots: &[Slot], slot: usize, total: usize) -> Range<usize> {
    let varying_size = (total + 1).saturating_sub(slots.len());
    let size = |slot: &Slot| if slot.arity == Arity::One { 1 } else { varying_size };
    let start = slots[..slot].iter().map(size).sum();
    start..start + size(&slots[slot])
}

impl Ir {
    pub fn segment_range(&self, op: Op, slot: usize) -> Range<usize> {
        let slots = &*self.info(op).operands;
        if varying_count(slots) < 2 {
            return slot_range(slots, slot, self.operands(op).len());
        }
        if self.has(op, Traits::EVEN_SLOTS) {
            let half = self.operands(op).len() / 2;
            return slot * half..(slot + 1) * half;
        }
        let sizes = self.integers(op, SEGMENT_SIZES);
        let start = sizes[..slot].iter().sum::<i64>() as usize;
        start..start + sizes[slot] as usize
    }

    /// The operands in one slot of the op's signature.
    pub fn segment(&self, op: Op, slot: usize) -> &[Value] {
        &self.operands(op)[self.segment_range(op, slot)]
    }

    /// Which operands a branch passes to the successor with this index.
    pub fn successor_range(&self, op: Op, way: usize) -> Range<usize> {
        let slots = self.info(op).successors;
        if !self.has(op, Traits::SWITCH) || way == 0 {
            return self.segment_range(op, slots[way]);
        }
        let sizes = self.integers(op, CASE_SIZES);
        let start = self.segment_range(op, slots[1]).start + sizes[..way - 1].iter().sum::<i64>() as usize;
        start..start + sizes[way - 1] as usize
    }

    pub fn successor_operands(&self, op: Op, way: usize) -> &[Value] {
        &self.operands(op)[self.successor_range(op, way)]
    }

    /// As [`Ir::segment`], where the op may have too few operands.
    pub fn unverified_segment(&self, op: Op, slot: usize) -> Option<&[Value]> {
        let slots = &*self.info(op).operands;
        let sizes = self.integers(op, SEGMENT_SIZES);
        let are_usable = sizes.len() == slots.len() && sizes.iter().all(|&size| size >= 0);
        (!self.info(op).needs_segment_sizes() || are_usable)
            .then(|| self.operands(op).get(self.segment_range(op, slot)))?
    }

    /// An attribute that the signature requires, so that the verifier has seen it.
    pub fn required<'a, T>(&'a self, op: Op, name: &str, read: impl FnOnce(&'a Context, Attr) -> Option<T>) -> T {
        self.attr(op, name).and_then(|attr| read(self, attr)).expect("the verifier checks required attributes")
    }

    /// An `array<…>` attribute, empty if it is absent.
    pub fn integers(&self, op: Op, name: &str) -> &[i64] {
        self.attr(op, name).and_then(|attr| self.as_integers(attr)).unwrap_or_default()
    }
}
