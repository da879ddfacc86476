//! Loads and stores through pointers.

use std::rc::Rc;

use super::super::Emitter;
use super::super::values::{MemRef, Repr};
use super::memory::moved;
use crate::backends::wasm::code::{Instr, Kind, Operand};
use crate::backends::wasm::emit::values::Number;
use crate::backends::wasm::linear::Linear;
use crate::backends::wasm::runtime::NOWHERE;
use crate::backends::wasm::simd::groups;
use crate::dialects::llvm;
use crate::ir::Type;

impl Emitter<'_> {
    /// Checks an access of a pointer, a number or a vector. Returns the size of each number.
    fn check_access(&mut self, pointer: &MemRef, ty: Type, is_write: bool) -> usize {
        let cell = llvm::footprint(self.ir, self.ir.element(ty)).size;

        if self.ir.is_vector(ty) && llvm::is_packed(self.ir, self.ir.element(ty)) {
            self.refuse(
                "a vector in memory whose lanes are packed into bytes, as those of `i1` are, is unsupported".into(),
            );
        }
        self.check_range(pointer, &(cell * self.lane_count(ty) as i64).into(), is_write);
        cell as usize
    }

    pub(super) fn check_range(&mut self, pointer: &MemRef, bytes: &Linear, is_write: bool) {
        let size = &pointer.sizes[0];
        let starts = size.plus(bytes, -1).shifted(1);
        let is_too_short = wasm!(self, (i32_or {self.less(size, bytes)} {self.less(bytes, &0.into())}));
        let is_outside = wasm!(self, (i32_or is_too_short {self.outside(&pointer.offset, &starts)}));
        if is_outside != Operand::FALSE {
            self.open(Instr::If, &[is_outside]);
            let is_null = wasm!(self, (i32_eq {pointer.buffer} NOWHERE));
            self.trap_if(
                if pointer.lives_until.is_some() { Operand::FALSE } else { is_null },
                "this uses a pointer that leads to no buffer",
                &[],
            );
            let message = "{} bytes at offset {} are out of bounds for a buffer of {} bytes";
            self.trap_if(Operand::TRUE, message, &[&[bytes.clone(), pointer.offset.clone()], &pointer.sizes]);
            self.close();
        }
        self.check_usable(pointer, is_write);
    }

    /// The place in the buffer's second half that belongs to the one so many bytes on.
    pub(super) fn beside(&mut self, pointer: &MemRef, bytes: usize) -> (Operand, u32) {
        self.address(pointer.buffer, &pointer.offset.plus(&pointer.sizes[0], 1).shifted(bytes as i64))
    }

    /// Each member's type, and a pointer to it.
    fn member_pointers(&self, pointer: &MemRef, ty: Type) -> Option<Vec<(Type, MemRef)>> {
        let place = |(index, member)| (member, moved(pointer, &llvm::member_offset(self.ir, ty, index).into()));
        Some((0..).zip(self.member_types(ty)?).map(place).collect())
    }

    pub(in super::super) fn load_through(&mut self, pointer: &MemRef, ty: Type) -> Repr {
        if let Some(members) = self.member_pointers(pointer, ty) {
            return Repr::Members(members.iter().map(|(ty, pointer)| self.load_through(pointer, *ty)).collect());
        }
        if llvm::is_pointer(self.ir, ty) {
            return Repr::MemRef(self.load_pointer(pointer));
        }
        let cell = self.check_access(pointer, ty, false);
        let number = self.number(ty);

        let mut lanes = Vec::new();
        let kind = self.lane_kind(ty);
        for group in self.groups(ty, if cell == kind.bytes() { kind } else { Kind::V128 }) {
            let place = self.ahead(pointer, group.start * cell);
            let loaded = match cell {
                1 | 2 => self.load_narrow(pointer, group.start * cell, cell, number),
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

    pub(super) fn ahead(&mut self, pointer: &MemRef, bytes: usize) -> (Operand, u32) {
        self.address(pointer.buffer, &pointer.offset.shifted(bytes as i64))
    }

    pub(in super::super) fn load_pointer(&mut self, pointer: &MemRef) -> Rc<MemRef> {
        self.check_range(pointer, &8.into(), false);
        let [buffer, offset] = [0, 4].map(|bytes| {
            let place = self.ahead(pointer, bytes);
            self.load(Kind::I32, place)
        });
        let buffer = wasm!(self, (select NOWHERE buffer {self.is_undefined(buffer.into())}));
        let offset = wasm!(self, (i64_extend_i32_s offset));
        let loaded = self.pointer_at(buffer, offset);
        let place = self.beside(pointer, 0);
        let serial = if self.checks_all() { self.load(Kind::I32, place).into() } else { loaded.serial };
        MemRef { serial, ..loaded }.into()
    }

    /// A number of one or two bytes has no bits to spare. It is defined if the byte beside it is 0.
    fn load_narrow(&mut self, pointer: &MemRef, bytes: usize, cell: usize, number: Number) -> Operand {
        let (address, offset) = self.ahead(pointer, bytes);
        let bits = self.read(Instr::Access(code![i32_load8_u, i32_load16_u][cell - 1], offset), Kind::I32, &[address]);
        let bits = wasm!(self, (i64_extend_i32_u bits));
        let lane = self.with_bits(bits, number);
        if !self.checks_all() {
            return lane;
        }
        let (address, offset) = self.beside(pointer, bytes);
        let is_undefined = self.read(Instr::Access(code![i32_load8_u], offset), Kind::I32, &[address]);
        wasm!(self, (select {self.undefined(number)} lane is_undefined))
    }

    fn store_narrow(&mut self, pointer: &MemRef, bytes: usize, cell: usize, number: Number, lane: Operand) {
        let store = code![i32_store8, i32_store16][cell - 1];
        let bits = wasm!(self, (i32_wrap_i64 {self.bits_of(lane, number)}));
        let (address, offset) = self.ahead(pointer, bytes);
        self.statement(Instr::Access(store, offset), &[address, bits]);
        if self.checks_all() {
            let (address, offset) = self.beside(pointer, bytes);
            let is_undefined = self.is_undefined(lane);
            self.statement(Instr::Access(store, offset), &[address, is_undefined]);
        }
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
        } else if cell < 4 {
            let number = self.number(ty);
            return lanes
                .into_iter()
                .enumerate()
                .for_each(|(at, lane)| self.store_narrow(pointer, at * cell, cell, number, lane));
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
            let place = self.ahead(pointer, group.start * cell);
            let packed = self.packed(&lanes[group]);
            self.store(packed, place);
        }
    }
}
