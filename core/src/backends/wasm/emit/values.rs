//! What stands for a value of each type.

use std::rc::Rc;

use super::super::code::{Kind, LocalName, Operand};
use super::super::linear::Linear;
use super::super::runtime::{NOWHERE, UNDEFINED};
use super::super::simd::groups;
use super::Emitter;
use crate::dialects::llvm;
use crate::interpret::Datum;
use crate::ir::{Attr, DYNAMIC, FloatFormat, List, Scalar, Type, Value, element_count};
use crate::limits;

/// A longer sum is computed, so that chains of additions stay cheap to emit.
const MOST_TERMS: usize = 8;

/// How a value is represented in locals.
#[derive(Clone)]
pub(super) enum Repr {
    /// An `index` or an `i64` that is surely defined.
    Index(Linear),
    /// A number, a vector or a tensor.
    Lanes(Lanes),
    /// Also a pointer.
    MemRef(Rc<MemRef>),
    /// A struct or an array; or an unranked memref, as its rank and a memref of the greatest rank that it may have.
    Members(Rc<[Repr]>),
}

#[derive(Clone)]
pub(super) struct Lanes {
    /// In row-major order.
    pub lanes: Rc<[Operand]>,
    /// Whether a lane may be undefined, and the module is to notice.
    pub is_doubtful: bool,
}

#[derive(Clone)]
pub(super) struct MemRef {
    pub buffer: Operand,
    /// What the buffer's header says for as long as the buffer lives. Only a module with all checks has it.
    pub serial: Operand,
    /// The layout counts elements.
    pub offset: Linear,
    pub sizes: List<Linear>,
    pub strides: List<Linear>,
    pub element: Type,
    /// If it was allocated in this function: the last epoch in which it surely lives.
    pub lives_until: Option<u32>,
}

impl MemRef {
    /// Takes on what is known of its offset, its sizes and its strides.
    fn refine(&mut self, known: &[i64]) {
        let numbers = [&mut self.offset].into_iter().chain(&mut self.sizes).chain(&mut self.strides);
        for (number, &known) in numbers.zip(known).filter(|&(_, &known)| known != DYNAMIC) {
            *number = known.into();
        }
    }
}

/// How a number is held. An `i1` is 0 or 1, and any other integer is sign-extended to its kind. A float of 16 bits is
/// the `f32` of the same value.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Number {
    pub kind: Kind,
    pub bits: u32,
    pub format: Option<FloatFormat>,
}

impl Number {
    pub const INDEX: Number = Number { kind: Kind::I64, bits: 64, format: None };
    pub const DOUBLE: Number = Number { kind: Kind::F64, bits: 64, format: Some(FloatFormat::F64) };

    pub fn is_half(self) -> bool {
        self.format.is_some() && self.bits == 16
    }

    pub fn is_narrow(self) -> bool {
        (self.bits as usize) < self.kind.bytes() * 8
    }

    pub fn constant(self, scalar: Scalar) -> Operand {
        match scalar {
            Scalar::Int(number) => Operand::from_bits(self.kind, if self.bits == 1 { number & 1 } else { number }),
            Scalar::Float(number) => {
                let format = if self.kind == Kind::F32 { FloatFormat::F32 } else { FloatFormat::F64 };
                match Operand::from_bits(self.kind, format.encode(number) as i64) {
                    // This one NaN is taken.
                    bits if bits == self.constant(Scalar::Undefined) => self.constant(Scalar::Float(f64::NAN)),
                    bits => bits,
                }
            }
            Scalar::Undefined => Operand::from_bits(self.kind, UNDEFINED),
        }
    }
}

impl Repr {
    pub fn lanes(lanes: impl Into<Rc<[Operand]>>, is_doubtful: bool) -> Repr {
        Repr::Lanes(Lanes { lanes: lanes.into(), is_doubtful })
    }
}

impl Emitter<'_> {
    /// Of a number, or of the numbers in a vector or a memref.
    pub(super) fn number(&self, ty: Type) -> Number {
        let element = self.ir.type_kind(self.ir.element(self.ir.element(ty)));
        let kind = match (element.float_format(), element.bits()) {
            (Some(_), 64) => Kind::F64,
            (Some(_), _) => Kind::F32,
            // With room to spare, no `i32` looks undefined.
            (None, 32) if self.checks_all() => Kind::I64,
            (None, ..=32) => Kind::I32,
            (None, _) => Kind::I64,
        };
        Number { kind, bits: element.bits(), format: element.float_format() }
    }

    pub(super) fn lane_count(&self, ty: Type) -> usize {
        self.ir.shape(ty).map_or(Some(1), element_count).filter(|&count| count <= limits::WASM_LANES).unwrap_or(0)
            as usize
    }

    /// The lanes of a vector that go into each `v128`, and those that stay scalars.
    pub(super) fn groups(&self, ty: Type, kind: Kind) -> impl Iterator<Item = std::ops::Range<usize>> + use<> {
        // A tile with a reduction size of 1 is vectorized to a shape such as 4x8x1, whose rows are still of 8.
        let row = self.shape(ty).iter().rfind(|&&size| size != 1).map_or(1, |&size| size as usize);
        groups(self.lane_count(ty), row, kind)
    }

    pub(super) fn check_type(&mut self, ty: Type) {
        let ir = self.ir;
        let repr = if self.ir.is_any_memref(ty) { self.ir.element(ty) } else { ty };
        let weight = llvm::member_count(ir, repr).map(|count| Some(llvm::weight(ir, repr).max(count)));
        match ir.shape(repr).map(element_count).or(weight) {
            None if ir.is_scalar(repr) || llvm::is_pointer(ir, repr) => {}
            Some(Some(..=limits::WASM_LANES)) => {}
            Some(Some(_)) => {
                self.refuse(format!("`{}` is past the limit of {} lanes", ir.format_type(repr), limits::WASM_LANES))
            }
            _ => self.refuse(format!("no local can hold a `{}`", ir.format_type(ty))),
        }
    }

    pub(super) fn define(&mut self, value: Value, mut repr: Repr) {
        let name = LocalName::Value(value);
        match &mut repr {
            Repr::Index(index) => {
                if index.terms.len() > MOST_TERMS {
                    *index = self.opaque(index);
                }
                if let ([(local, 1)], 0) = (&index.terms[..], index.constant) {
                    self.name(*local, name);
                }
            }
            Repr::Lanes(Lanes { lanes, .. }) => lanes.iter().for_each(|&lane| self.name(lane, name.clone())),
            Repr::MemRef(memref) => {
                self.name(memref.buffer, name);
                if let Some(known) = self.program.layouts.get(&value) {
                    Rc::make_mut(memref).refine(known);
                }
            }
            Repr::Members(_) => {}
        }
        self.values.insert(value, repr);
    }

    pub(super) fn define_all(&mut self, values: &[Value], repr: Vec<Repr>) {
        values.iter().zip(repr).for_each(|(&value, repr)| self.define(value, repr));
    }

    /// Only after a refusal can a value be missing.
    pub(super) fn repr(&mut self, value: Value) -> Repr {
        self.values.get(&value).cloned().unwrap_or_else(|| self.poison(self.ir.ty(value)))
    }

    pub(super) fn reprs(&mut self, values: &[Value]) -> Vec<Repr> {
        values.iter().map(|&value| self.repr(value)).collect()
    }

    pub(super) fn as_lanes(&mut self, repr: &Repr) -> Lanes {
        match repr {
            Repr::Lanes(lanes) => lanes.clone(),
            Repr::Index(index) => {
                let plain = self.value(index);
                Lanes { lanes: [self.tag(plain, Number::INDEX)].into(), is_doubtful: false }
            }
            Repr::MemRef(memref) => Lanes { lanes: [memref.buffer].into(), is_doubtful: false },
            Repr::Members(_) => Lanes { lanes: [].into(), is_doubtful: false },
        }
    }

    pub(super) fn lanes(&mut self, value: Value) -> Lanes {
        let repr = self.repr(value);
        self.as_lanes(&repr)
    }

    pub(super) fn constant(&mut self, attr: Attr, ty: Type) -> Repr {
        let number = self.number(ty);
        let lanes: Vec<_> = Datum::from_attr(self.ir, attr)
            .elements()
            .iter()
            .map(|&lane| self.tag(number.constant(lane), number))
            .collect();
        Repr::lanes(lanes, false)
    }

    pub(super) fn poison(&mut self, ty: Type) -> Repr {
        if let Some(members) = self.member_types(ty) {
            return Repr::Members(members.into_iter().map(|member| self.poison(member)).collect());
        }
        if !self.refers(ty) {
            return Repr::lanes(vec![self.undefined(self.number(ty)); self.lane_count(ty)], self.checks_all());
        }
        let mut operands: Vec<_> = self.kinds(ty).into_iter().map(|kind| Operand::Constant(kind, 0)).collect();
        operands[0] = NOWHERE.into();
        self.assemble(ty, &mut operands.into_iter())
    }
}
