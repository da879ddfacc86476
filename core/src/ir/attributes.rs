//! Attributes: the constant data that ops carry.

use super::affine::{AffineMap, IntegerSet};
use super::opaque::Piece;
use super::{Attr, Context, Name, Type, TypeKind};
use crate::sort::SharedSort;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum AttrKind {
    Unit,
    /// An integer or a float, as [`Scalar::to_bits`] gives it, so that NaNs and the two zeros intern rightly.
    Number(u64, Type),
    String(Name),
    Symbol(Name),
    Type(Type),
    Array(Vec<Attr>),
    /// `array<i64: 1, 2>`, with its element width.
    Integers(u32, Vec<i64>),
    /// Sorted by name.
    Dictionary(Vec<(Name, Attr)>),
    /// The elements of a tensor or a vector in row-major order, or just one if all are equal.
    Dense(Vec<u64>, Type),
    AffineMap(AffineMap),
    IntegerSet(IntegerSet),
    /// `#dialect.name<body>`
    Dialect {
        name: Name,
        body: Name,
    },
    Opaque(Vec<Piece>),
}

/// One number, in a constant or at run time. Integers are sign-extended to 64 bits, so `true` is -1, and every float is
/// held as the `f64` of the same value.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Scalar {
    Int(i64),
    Float(f64),
    /// Poison, or memory that was never written. It spreads, and traps once it would show.
    Undefined,
}

impl Scalar {
    pub fn from_bool(value: bool) -> Scalar {
        Scalar::Int(-i64::from(value))
    }

    pub fn to_bits(self) -> u64 {
        match self {
            Scalar::Int(value) => value as u64,
            Scalar::Float(value) => value.to_bits(),
            Scalar::Undefined => 0,
        }
    }

    /// Wraps or rounds to what a type can hold.
    pub fn fit(self, kind: &TypeKind) -> Scalar {
        match (self, kind) {
            (Scalar::Int(value), TypeKind::Integer(bits)) => Scalar::Int(value << (64 - bits) >> (64 - bits)),
            (Scalar::Float(value), _) if let Some(format) = kind.float_format() => Scalar::Float(format.nearest(value)),
            _ => self,
        }
    }

    /// The bits that it has in memory, as a number of this type.
    pub fn encode(self, kind: &TypeKind) -> u64 {
        match (self, kind.float_format()) {
            (Scalar::Float(value), Some(format)) => format.encode(value),
            _ => self.to_bits() & (u64::MAX >> (64 - kind.bits())),
        }
    }

    pub fn decode(bits: u64, kind: &TypeKind) -> Scalar {
        kind.float_format().map_or(Scalar::Int(bits as i64).fit(kind), |format| Scalar::Float(format.decode(bits)))
    }
}

impl Context {
    pub fn number_attr(&self, value: Scalar, ty: Type) -> Attr {
        self.make_attr(AttrKind::Number(value.fit(self.type_kind(ty)).to_bits(), ty))
    }

    pub fn index_attr(&self, value: i64) -> Attr {
        self.number_attr(Scalar::Int(value), self.index_type())
    }

    pub fn i64_attr(&self, value: i64) -> Attr {
        self.number_attr(Scalar::Int(value), self.integer_type(64))
    }

    pub fn string_attr(&self, text: &str) -> Attr {
        self.make_attr(AttrKind::String(self.name(text)))
    }

    pub fn symbol_attr(&self, text: &str) -> Attr {
        self.make_attr(AttrKind::Symbol(self.name(text)))
    }

    pub fn type_attr(&self, ty: Type) -> Attr {
        self.make_attr(AttrKind::Type(ty))
    }

    pub fn integers_attr(&self, values: &[i64]) -> Attr {
        self.make_attr(AttrKind::Integers(64, values.into()))
    }

    /// `[1, 2]`, which older ops have in place of `array<i64: 1, 2>`.
    pub fn integer_array_attr(&self, values: &[i64]) -> Attr {
        self.make_attr(AttrKind::Array(values.iter().map(|&value| self.i64_attr(value)).collect()))
    }

    pub fn as_integer_array(&self, attr: Attr) -> Option<Vec<i64>> {
        self.as_array(attr)?.iter().map(|&element| self.as_integer(element)).collect()
    }

    pub fn unit_attr(&self) -> Attr {
        self.make_attr(AttrKind::Unit)
    }

    /// `#name<body>`
    pub fn keyword_attr(&self, name: &str, body: &str) -> Attr {
        self.make_attr(AttrKind::Dialect { name: self.name(name), body: self.name(body) })
    }

    pub fn map_attr(&self, map: AffineMap) -> Attr {
        self.make_attr(AttrKind::AffineMap(map))
    }

    pub fn dense_attr(&self, elements: impl IntoIterator<Item = Scalar>, ty: Type) -> Attr {
        let mut bits: Vec<_> = elements.into_iter().map(Scalar::to_bits).collect();
        if bits.iter().all(|&element| element == bits[0]) {
            bits = bits.first().copied().into_iter().collect();
        }
        self.make_attr(AttrKind::Dense(bits, ty))
    }

    pub fn dictionary_attr(&self, mut entries: Vec<(Name, Attr)>) -> Attr {
        entries.shared_sort_by_key(|&(name, _)| self.text(name));
        self.make_attr(AttrKind::Dictionary(entries))
    }

    pub fn scalar_from_bits(&self, bits: u64, ty: Type) -> Scalar {
        if self.is_float(ty) { Scalar::Float(f64::from_bits(bits)) } else { Scalar::Int(bits as i64) }
    }

    /// The type of a number or a dense attribute.
    pub fn attr_type(&self, attr: Attr) -> Option<Type> {
        match self.attr_kind(attr) {
            AttrKind::Number(_, ty) | AttrKind::Dense(_, ty) => Some(*ty),
            _ => None,
        }
    }

    /// The one value that a number or a dense attribute of equal elements holds.
    pub fn as_splat(&self, attr: Attr) -> Option<Scalar> {
        match self.attr_kind(attr) {
            AttrKind::Number(bits, ty) => Some(self.scalar_from_bits(*bits, *ty)),
            AttrKind::Dense(bits, ty) if bits.len() == 1 => Some(self.scalar_from_bits(bits[0], self.element(*ty))),
            _ => None,
        }
    }

    /// The elements as they are stored: just one if all are equal.
    pub fn as_dense(&self, attr: Attr) -> Option<Vec<Scalar>> {
        let AttrKind::Dense(bits, ty) = self.attr_kind(attr) else { return None };
        let element = self.element(*ty);
        Some(bits.iter().map(|&bits| self.scalar_from_bits(bits, element)).collect())
    }

    /// One of the elements as they are stored.
    pub fn dense_element(&self, attr: Attr, position: usize) -> Option<Scalar> {
        let AttrKind::Dense(bits, ty) = self.attr_kind(attr) else { return None };
        Some(self.scalar_from_bits(*bits.get(position)?, self.element(*ty)))
    }

    pub fn as_integer(&self, attr: Attr) -> Option<i64> {
        match self.attr_kind(attr) {
            AttrKind::Number(bits, ty) if !self.is_float(*ty) => Some(*bits as i64),
            _ => None,
        }
    }

    /// The text of a string or a symbol reference.
    pub fn as_name(&self, attr: Attr) -> Option<Name> {
        match self.attr_kind(attr) {
            AttrKind::String(name) | AttrKind::Symbol(name) => Some(*name),
            _ => None,
        }
    }

    /// What stands between the brackets of `#dialect.name<…>`, if that is its name.
    pub fn as_keyword(&self, attr: Attr, wanted: &str) -> Option<&str> {
        let AttrKind::Dialect { name, body } = self.attr_kind(attr) else { return None };
        (self.text(*name) == wanted).then(|| self.text(*body))
    }

    pub fn as_type(&self, attr: Attr) -> Option<Type> {
        if let AttrKind::Type(ty) = self.attr_kind(attr) { Some(*ty) } else { None }
    }

    pub fn as_array(&self, attr: Attr) -> Option<&[Attr]> {
        if let AttrKind::Array(elements) = self.attr_kind(attr) { Some(elements) } else { None }
    }

    pub fn as_integers(&self, attr: Attr) -> Option<&[i64]> {
        if let AttrKind::Integers(_, values) = self.attr_kind(attr) { Some(values) } else { None }
    }

    pub fn as_dictionary(&self, attr: Attr) -> Option<&[(Name, Attr)]> {
        if let AttrKind::Dictionary(entries) = self.attr_kind(attr) { Some(entries) } else { None }
    }

    pub fn as_map(&self, attr: Attr) -> Option<&AffineMap> {
        if let AttrKind::AffineMap(map) = self.attr_kind(attr) { Some(map) } else { None }
    }

    pub fn as_set(&self, attr: Attr) -> Option<&IntegerSet> {
        if let AttrKind::IntegerSet(set) = self.attr_kind(attr) { Some(set) } else { None }
    }
}
