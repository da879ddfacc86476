//! What stands for a value of each type, and how it crosses a branch or a call as plain operands.

use super::super::code::{Kind, Local, LocalName, Operand};
use super::super::linear::Linear;
use super::super::runtime::{NOWHERE, UNDEFINED};
use super::super::simd::groups;
use super::Emitter;
use crate::dialects::llvm;
use crate::exec::Datum;
use crate::ir::{Attr, DYNAMIC, List, Scalar, Type, TypeKind, Value, element_count};
use crate::limits;
use std::rc::Rc;

/// A longer sum is computed, so that chains of additions stay cheap to emit.
const MOST_TERMS: usize = 8;

#[derive(Clone)]
pub(super) enum Held {
    /// An `index` or an `i64` that is surely defined.
    Index(Linear),
    /// A number, a vector or a tensor.
    Lanes(Lanes),
    /// Also a pointer.
    MemRef(Rc<MemRef>),
    /// A struct or an array.
    Members(Rc<[Held]>),
}

#[derive(Clone)]
pub(super) struct Lanes {
    /// In row-major order.
    pub lanes: Rc<[Operand]>,
    /// Whether a lane may hold [`UNDEFINED`], and the module is to notice.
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

/// How a number is held. An `i1` is 0 or 1, and any other integer is sign-extended to its kind.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Number {
    pub kind: Kind,
    pub bits: u32,
}

impl Number {
    pub const INDEX: Number = Number { kind: Kind::I64, bits: 64 };

    pub fn is_narrow(self) -> bool {
        (self.bits as usize) < self.kind.bytes() * 8
    }

    pub fn undefined(self) -> Operand {
        Operand::from_bits(self.kind, UNDEFINED)
    }

    pub fn constant(self, scalar: Scalar) -> Operand {
        match scalar {
            Scalar::Int(number) => Operand::from_bits(self.kind, if self.bits == 1 { number & 1 } else { number }),
            // No program can tell one NaN from another, and this keeps them apart from what is undefined.
            Scalar::Float(number) if number.is_nan() && number.to_bits() != f64::NAN.to_bits() => {
                self.constant(Scalar::Float(f64::NAN))
            }
            Scalar::Float(number) if self.kind == Kind::F32 => {
                Operand::from_bits(Kind::F32, (number as f32).to_bits().into())
            }
            Scalar::Float(number) => number.into(),
            Scalar::Undefined => self.undefined(),
        }
    }
}

impl Held {
    pub fn lanes(lanes: impl Into<Rc<[Operand]>>, is_doubtful: bool) -> Held {
        Held::Lanes(Lanes { lanes: lanes.into(), is_doubtful })
    }
}

impl Emitter<'_> {
    /// Of a number, or of the numbers in a vector or a memref.
    pub(super) fn number(&self, ty: Type) -> Number {
        let (kind, bits) = match *self.ir.type_kind(self.ir.element(self.ir.element(ty))) {
            TypeKind::F32 => (Kind::F32, 32),
            TypeKind::F64 => (Kind::F64, 64),
            // With room to spare, no `i32` looks undefined.
            TypeKind::Integer(32) if self.checks_all() => (Kind::I64, 32),
            TypeKind::Integer(bits @ ..=32) => (Kind::I32, bits),
            _ => (Kind::I64, 64),
        };
        Number { kind, bits }
    }

    pub(super) fn lane_count(&self, ty: Type) -> usize {
        self.ir.shape(ty).map_or(Some(1), element_count).filter(|&count| count <= limits::WASM_LANES).unwrap_or(0)
            as usize
    }

    /// The lanes of a vector that go into each `v128`, and those that stay scalars.
    pub(super) fn groups(&self, ty: Type, kind: Kind) -> impl Iterator<Item = std::ops::Range<usize>> + use<> {
        groups(self.lane_count(ty), self.ir.shape(ty).and_then(<[i64]>::last).map_or(1, |&row| row as usize), kind)
    }

    pub(super) fn check_type(&mut self, ty: Type) {
        let (ir, held) = (self.ir, if self.ir.is_memref(ty) { self.ir.element(ty) } else { ty });
        let weight = llvm::member_count(ir, held).map(|count| Some(llvm::weight(ir, held).max(count)));
        match ir.shape(held).map(element_count).or(weight) {
            None if ir.is_scalar(held) || llvm::is_pointer(ir, held) => {}
            Some(Some(..=limits::WASM_LANES)) => {}
            Some(Some(_)) => {
                self.refuse(format!("`{}` is past the limit of {} lanes", ir.spell_type(held), limits::WASM_LANES))
            }
            _ => self.refuse(format!("no local can hold a `{}`", ir.spell_type(ty))),
        }
    }

    pub(super) fn define(&mut self, value: Value, mut held: Held) {
        let name = LocalName::Value(value);
        match &mut held {
            Held::Index(index) => {
                if index.terms.len() > MOST_TERMS {
                    *index = self.opaque(index);
                }
                if let ([(local, 1)], 0) = (&index.terms[..], index.constant) {
                    self.name(*local, name);
                }
            }
            Held::Lanes(Lanes { lanes, .. }) => lanes.iter().for_each(|&lane| self.name(lane, name.clone())),
            Held::MemRef(memref) => self.name(memref.buffer, name),
            Held::Members(_) => {}
        }
        self.values.insert(value, held);
    }

    pub(super) fn define_all(&mut self, values: &[Value], held: Vec<Held>) {
        values.iter().zip(held).for_each(|(&value, held)| self.define(value, held));
    }

    /// Only after a refusal can a value be missing.
    pub(super) fn held(&mut self, value: Value) -> Held {
        self.values.get(&value).cloned().unwrap_or_else(|| self.poison(self.ir.ty(value)))
    }

    pub(super) fn all_held(&mut self, values: &[Value]) -> Vec<Held> {
        values.iter().map(|&value| self.held(value)).collect()
    }

    pub(super) fn as_lanes(&mut self, held: &Held) -> Lanes {
        match held {
            Held::Lanes(lanes) => lanes.clone(),
            Held::Index(index) => Lanes { lanes: [self.value(index)].into(), is_doubtful: false },
            Held::MemRef(memref) => Lanes { lanes: [memref.buffer].into(), is_doubtful: false },
            Held::Members(_) => Lanes { lanes: [].into(), is_doubtful: false },
        }
    }

    pub(super) fn lanes(&mut self, value: Value) -> Lanes {
        let held = self.held(value);
        self.as_lanes(&held)
    }

    pub(super) fn constant(&mut self, attr: Attr, ty: Type) -> Held {
        let number = self.number(ty);
        let lanes: Vec<_> =
            Datum::from_attr(self.ir, attr).elements().iter().map(|&lane| number.constant(lane)).collect();
        Held::lanes(lanes, false)
    }

    pub(super) fn poison(&mut self, ty: Type) -> Held {
        if let Some(members) = self.member_types(ty) {
            return Held::Members(members.into_iter().map(|member| self.poison(member)).collect());
        }
        if !self.refers(ty) {
            return Held::lanes(vec![self.number(ty).undefined(); self.lane_count(ty)], self.checks_all());
        }
        let mut operands: Vec<_> = self.kinds(ty).into_iter().map(|kind| Operand::Constant(kind, 0)).collect();
        operands[0] = NOWHERE.into();
        self.assemble(ty, &mut operands.into_iter())
    }

    /// Whether it is held as a memref.
    fn refers(&self, ty: Type) -> bool {
        self.ir.is_memref(ty) || llvm::is_pointer(self.ir, ty)
    }

    /// The offset, the sizes and the strides in a memref's type.
    fn layout_numbers(&self, ty: Type) -> Vec<i64> {
        if !self.ir.is_memref(ty) {
            return vec![DYNAMIC, DYNAMIC, 1];
        }
        let layout = self.ir.layout(ty);
        [&[layout.offset], self.ir.shape(ty).unwrap_or_default(), &layout.strides].concat()
    }

    /// The operands that carry a value of this type. A memref's are its buffer and whatever its type leaves open.
    pub(super) fn kinds(&self, ty: Type) -> Vec<Kind> {
        if let Some(members) = self.member_types(ty) {
            return self.all_kinds(&members);
        }
        if self.refers(ty) {
            let open = self.layout_numbers(ty).into_iter().filter(|&number| number == DYNAMIC);
            return std::iter::repeat_n(Kind::I32, 1 + usize::from(self.checks_all()))
                .chain(open.map(|_| Kind::I64))
                .collect();
        }
        let kind = self.number(ty).kind;
        self.groups(ty, kind).map(|group| if group.len() > 1 { Kind::V128 } else { kind }).collect()
    }

    pub(super) fn all_kinds(&self, types: &[Type]) -> Vec<Kind> {
        types.iter().flat_map(|&ty| self.kinds(ty)).collect()
    }

    pub(super) fn flatten(&mut self, ty: Type, held: &Held) -> Vec<Operand> {
        if let Held::Members(members) = held {
            return self.flatten_all(&self.member_types(ty).unwrap_or_default(), members);
        }
        let Held::MemRef(memref) = held else {
            let lanes = self.as_lanes(held).lanes;
            return self.groups(ty, self.number(ty).kind).map(|group| self.packed(&lanes[group])).collect();
        };
        let mut operands = vec![memref.buffer];
        operands.extend(self.checks_all().then_some(memref.serial));
        let numbers = [&memref.offset].into_iter().chain(&memref.sizes).chain(&memref.strides);
        let open = numbers.zip(self.layout_numbers(ty)).filter(|&(_, known)| known == DYNAMIC);
        operands.extend(open.map(|(number, _)| self.value(number)));
        operands
    }

    pub(super) fn flatten_all(&mut self, types: &[Type], held: &[Held]) -> Vec<Operand> {
        types.iter().zip(held).flat_map(|(&ty, held)| self.flatten(ty, held)).collect()
    }

    pub(super) fn flatten_values(&mut self, values: &[Value]) -> Vec<Operand> {
        let held = self.all_held(values);
        self.flatten_all(&self.ir.types(values), &held)
    }

    /// The reverse of flattening. It takes as many operands as it needs.
    pub(super) fn assemble(&mut self, ty: Type, operands: &mut dyn Iterator<Item = Operand>) -> Held {
        if let Some(members) = self.member_types(ty) {
            return Held::Members(members.into_iter().map(|member| self.assemble(member, operands)).collect());
        }
        let own: Vec<_> = operands.take(self.kinds(ty).len()).collect();
        if !self.refers(ty) {
            let kind = self.number(ty).kind;
            return Held::lanes(
                own.iter().flat_map(|&group| self.unpacked(group, kind)).collect::<Vec<_>>(),
                self.checks_all(),
            );
        }
        let (rank, mut open) = (self.layout_numbers(ty).len() / 2, own[1 + usize::from(self.checks_all())..].iter());
        let mut numbers = Vec::new();
        for known in self.layout_numbers(ty) {
            let operand = (known == DYNAMIC).then(|| open.next().copied()).flatten().unwrap_or(known.into());
            numbers.push(self.linear(operand));
        }
        Held::MemRef(Rc::new(MemRef {
            buffer: own[0],
            serial: own[usize::from(self.checks_all())],
            offset: numbers[0].clone(),
            sizes: numbers[1..=rank].into(),
            strides: numbers[rank + 1..].into(),
            element: self.ir.element(ty),
            lives_until: None,
        }))
    }

    pub(super) fn assemble_all(&mut self, types: &[Type], locals: &[Local]) -> Vec<Held> {
        let mut operands = locals.iter().map(|&local| local.into());
        let held: Vec<_> = types.iter().map(|&ty| self.assemble(ty, &mut operands)).collect();
        // These locals hold nothing else, so those for sizes are never negative.
        let sizes = held.iter().flat_map(|held| if let Held::MemRef(memref) = held { &memref.sizes[..] } else { &[] });
        sizes.flat_map(|size| &size.terms).for_each(|&(size, _)| self.bound(size.into(), &[0.into()], &[]));
        held
    }

    pub(super) fn define_from(&mut self, values: &[Value], locals: &[Local]) {
        let held = self.assemble_all(&self.ir.types(values), locals);
        self.define_all(values, held);
    }

    /// New locals that can carry values of these types.
    pub(super) fn slots(&mut self, types: &[Type]) -> Vec<Local> {
        self.all_kinds(types).into_iter().map(|kind| self.local(kind)).collect()
    }
}
