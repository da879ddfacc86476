//! How a value crosses a branch or a call: flattened into plain operands, and assembled again on the other side.

use super::super::code::{Kind, Local, Operand};
use super::super::layouts;
use super::Emitter;
use super::values::{MemRef, Repr};
use crate::dialects::llvm;
use crate::ir::{DYNAMIC, Type, Value};
use std::rc::Rc;

impl Emitter<'_> {
    /// Whether it is held as a memref.
    pub(super) fn refers(&self, ty: Type) -> bool {
        self.ir.is_memref(ty) || llvm::is_pointer(self.ir, ty)
    }

    /// The offset, the sizes and the strides in a memref's type.
    fn layout_numbers(&self, ty: Type) -> Vec<i64> {
        if !self.ir.is_memref(ty) {
            return vec![DYNAMIC, DYNAMIC, 1];
        }
        layouts::of_type(self.ir, ty)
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
        let kind = self.lane_kind(ty);
        self.groups(ty, kind).map(|group| if group.len() > 1 { Kind::V128 } else { kind }).collect()
    }

    pub(super) fn all_kinds(&self, types: &[Type]) -> Vec<Kind> {
        types.iter().flat_map(|&ty| self.kinds(ty)).collect()
    }

    pub(super) fn flatten(&mut self, ty: Type, repr: &Repr) -> Vec<Operand> {
        if let Repr::Members(members) = repr {
            return self.flatten_all(&self.member_types(ty).unwrap_or_default(), members);
        }
        let Repr::MemRef(memref) = repr else {
            let lanes = self.as_lanes(repr).lanes;
            return self.groups(ty, self.lane_kind(ty)).map(|group| self.packed(&lanes[group])).collect();
        };
        let mut operands = vec![memref.buffer];
        operands.extend(self.checks_all().then_some(memref.serial));
        let numbers = [&memref.offset].into_iter().chain(&memref.sizes).chain(&memref.strides);
        let open = numbers.zip(self.layout_numbers(ty)).filter(|&(_, known)| known == DYNAMIC);
        operands.extend(open.map(|(number, _)| self.value(number)));
        operands
    }

    pub(super) fn flatten_all(&mut self, types: &[Type], repr: &[Repr]) -> Vec<Operand> {
        types.iter().zip(repr).flat_map(|(&ty, repr)| self.flatten(ty, repr)).collect()
    }

    pub(super) fn flatten_values(&mut self, values: &[Value]) -> Vec<Operand> {
        let repr = self.reprs(values);
        self.flatten_all(&self.ir.types(values), &repr)
    }

    /// The reverse of flattening. It takes as many operands as it needs.
    pub(super) fn assemble(&mut self, ty: Type, operands: &mut dyn Iterator<Item = Operand>) -> Repr {
        if let Some(members) = self.member_types(ty) {
            return Repr::Members(members.into_iter().map(|member| self.assemble(member, operands)).collect());
        }
        let own: Vec<_> = operands.take(self.kinds(ty).len()).collect();
        if !self.refers(ty) {
            let kind = self.lane_kind(ty);
            return Repr::lanes(
                own.iter().flat_map(|&group| self.unpacked(group, kind)).collect::<Vec<_>>(),
                self.checks_all(),
            );
        }
        let rank = self.layout_numbers(ty).len() / 2;
        let mut open = own[1 + usize::from(self.checks_all())..].iter();
        let mut numbers = Vec::new();
        for known in self.layout_numbers(ty) {
            let operand = (known == DYNAMIC).then(|| open.next().copied()).flatten().unwrap_or(known.into());
            numbers.push(self.linear(operand));
        }
        Repr::MemRef(Rc::new(MemRef {
            buffer: own[0],
            serial: own[usize::from(self.checks_all())],
            offset: numbers[0].clone(),
            sizes: numbers[1..=rank].into(),
            strides: numbers[rank + 1..].into(),
            element: self.ir.element(ty),
            lives_until: None,
        }))
    }

    pub(super) fn assemble_all(&mut self, types: &[Type], locals: &[Local]) -> Vec<Repr> {
        let mut operands = locals.iter().map(|&local| local.into());
        let repr: Vec<_> = types.iter().map(|&ty| self.assemble(ty, &mut operands)).collect();
        // These locals hold nothing else, so those for sizes are never negative.
        let sizes = repr.iter().flat_map(|repr| if let Repr::MemRef(memref) = repr { &memref.sizes[..] } else { &[] });
        sizes.flat_map(|size| &size.terms).for_each(|&(size, _)| self.bound(size.into(), &[0.into()], &[]));
        repr
    }

    pub(super) fn define_from(&mut self, values: &[Value], locals: &[Local]) {
        let repr = self.assemble_all(&self.ir.types(values), locals);
        self.define_all(values, repr);
    }

    /// New locals that can carry values of these types.
    pub(super) fn slots(&mut self, types: &[Type]) -> Vec<Local> {
        self.all_kinds(types).into_iter().map(|kind| self.local(kind)).collect()
    }
}
