//! Loads and stores through pointers.

use super::super::Emitter;
use super::super::values::{MemRef, Repr};
use super::memory::moved;
use crate::backends::wasm::code::{Instr, Kind, Operand};
use crate::backends::wasm::runtime::{Field, NOWHERE};
use crate::backends::wasm::simd::groups;
use crate::dialects::llvm;
use crate::ir::Type;

impl Emitter<'_> {
    /// Checks an access of a pointer, a number or a vector. Returns the size of each number.
    fn check_access(&mut self, pointer: &MemRef, ty: Type, is_write: bool) -> usize {
        let cell = llvm::footprint(self.ir, self.ir.element(ty)).size;
        let size = &pointer.sizes[0];
        if self.ir.is_vector(ty) && cell == 1 {
            self.refuse("a vector of `i1` in memory, where its lanes are bits, is unsupported".into());
        }
        let bytes = cell * self.lane_count(ty) as i64;
        let starts = size.shifted(1 - bytes);
        let is_too_short = self.less(size, &bytes.into());
        let is_outside = wasm!(self, (i32_or is_too_short {self.outside(&pointer.offset, &starts)}));
        if is_outside != Operand::FALSE {
            self.open(Instr::If, &[is_outside]);
            let is_null = wasm!(self, (i32_eq {pointer.buffer} NOWHERE));
            self.trap_if(
                if pointer.lives_until.is_some() { Operand::FALSE } else { is_null },
                "this uses a pointer that leads to no buffer",
                &[],
            );
            let message = format!("{bytes} bytes at offset {{}} are out of bounds for a buffer of {{}} bytes");
            self.trap_if(Operand::TRUE, &message, &[std::slice::from_ref(&pointer.offset), &pointer.sizes]);
            self.close();
        }
        self.check_usable(pointer, is_write);
        cell as usize
    }

    /// The place in the buffer's second half that belongs to the one so many bytes on.
    fn beside(&mut self, pointer: &MemRef, bytes: usize) -> (Operand, u32) {
        self.address(pointer.buffer, &pointer.offset.plus(&pointer.sizes[0], 1).shifted(bytes as i64))
    }

    /// Each member's type, and a pointer to it.
    fn member_pointers(&self, pointer: &MemRef, ty: Type) -> Option<Vec<(Type, MemRef)>> {
        let place = |(index, member)| (member, moved(pointer, &llvm::member_offset(self.ir, ty, index).into()));
        Some((0..).zip(self.member_types(ty)?).map(place).collect())
    }

    pub(super) fn load_through(&mut self, pointer: &MemRef, ty: Type) -> Repr {
        if let Some(members) = self.member_pointers(pointer, ty) {
            return Repr::Members(members.iter().map(|(ty, pointer)| self.load_through(pointer, *ty)).collect());
        }
        let cell = self.check_access(pointer, ty, false);
        let number = self.number(ty);
        let at = |this: &mut Self, bytes: usize| this.address(pointer.buffer, &pointer.offset.shifted(bytes as i64));
        if llvm::is_pointer(self.ir, ty) {
            let [buffer, offset] = [0, 4].map(|bytes| {
                let place = at(self, bytes);
                self.load(Kind::I32, place)
            });
            let buffer = wasm!(self, (select NOWHERE buffer {self.is_undefined(buffer.into())}));
            let size = wasm!(self, (i64_extend_i32_s (i32_div_u {self.load_field(buffer, Field::Bytes)} {self.halves() as i32})));
            let size = self.linear(size);
            let offset = wasm!(self, (i64_extend_i32_s offset));
            let place = self.beside(pointer, 0);
            let loaded = moved(&self.pointer(buffer, size), &self.linear(offset));
            return Repr::MemRef(MemRef { serial: self.load(Kind::I32, place).into(), ..loaded }.into());
        }
        let mut lanes = Vec::new();
        let kind = self.lane_kind(ty);
        for group in self.groups(ty, if cell == kind.bytes() { kind } else { Kind::V128 }) {
            let place = at(self, group.start * cell);
            let loaded = match cell {
                1 => {
                    let byte = self.read(Instr::Access(code![i32_load8_u], place.1), Kind::I32, &[place.0]);
                    wasm!(self, (select {self.undefined(number)} byte (i32_gt_u byte 1)))
                }
                _ if cell < kind.bytes() => {
                    let half = if cell == 4 { Kind::I32 } else { Kind::I64 };
                    let lower = Operand::from(self.load(half, place));
                    let place = self.beside(pointer, group.start * cell);
                    let upper = Operand::from(self.load(half, place));
                    let is_undefined = wasm!(self, (i32_and {self.is_undefined(lower)} {self.is_undefined(upper)}));
                    let lane = if cell == 4 { wasm!(self, (i64_extend_i32_s lower)) } else { self.tag(lower, number) };
                    wasm!(self, (select {self.undefined(number)} lane is_undefined))
                }
                _ => self.load(if group.len() > 1 { Kind::V128 } else { number.kind }, place).into(),
            };
            lanes.extend(self.unpacked(loaded, kind));
        }
        Repr::lanes(lanes, self.checks_all())
    }

    /// A pointer is stored as its buffer and its offset, with 32 bits for each.
    pub(in super::super) fn store_through(&mut self, pointer: &MemRef, ty: Type, repr: &Repr) {
        if let (Some(members), Repr::Members(repr)) = (self.member_pointers(pointer, ty), repr) {
            return members
                .iter()
                .zip(repr.iter())
                .for_each(|((ty, pointer), repr)| self.store_through(pointer, *ty, repr));
        }
        let mut cell = self.check_access(pointer, ty, true);
        let mut kind = self.lane_kind(ty);
        let mut lanes = self.as_lanes(repr).lanes.to_vec();
        if let Repr::MemRef(stored) = repr {
            lanes.push(wasm!(self, (i32_wrap_i64 {self.value(&stored.offset)})));
            cell = 4;
            kind = Kind::I32;
            if self.checks_all() {
                let place = self.beside(pointer, 0);
                self.store(stored.serial, place);
            }
        } else if cell == 4 && kind == Kind::I64 {
            for (at, lane) in lanes.iter_mut().enumerate() {
                let upper = wasm!(self, (i32_wrap_i64 (i64_shr_s {*lane} 32_i64)));
                let place = self.beside(pointer, at * cell);
                self.store(upper, place);
                *lane = wasm!(self, (i32_wrap_i64 {*lane}));
            }
            kind = Kind::I32;
        } else if kind == Kind::V128 {
            for (at, lane) in lanes.iter_mut().enumerate() {
                let tag = self.unpacked(*lane, Kind::I64)[1];
                let place = self.beside(pointer, at * cell);
                self.store(tag, place);
                *lane = self.untag(*lane);
            }
            kind = Kind::I64;
        }
        for group in groups(lanes.len(), lanes.len(), kind) {
            let place = self.address(pointer.buffer, &pointer.offset.shifted((group.start * cell) as i64));
            let packed = self.packed(&lanes[group]);
            match cell {
                1 => self.statement(Instr::Access(code![i32_store8], place.1), &[place.0, packed]),
                _ => self.store(packed, place),
            }
        }
    }
}
