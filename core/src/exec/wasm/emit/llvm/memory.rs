//! Pointers. Memory is laid out as on a 64-bit machine, since the program has worked out its own sizes for that.

use super::super::Emitter;
use super::super::values::{Held, MemRef};
use crate::dialects::llvm;
use crate::exec::Storage;
use crate::exec::wasm::code::{Instr, Kind, Operand};
use crate::exec::wasm::linear::Linear;
use crate::exec::wasm::runtime::{FREE, Field, HEADER, NOWHERE, UNDEFINED};
use crate::ir::{List, Op, Type};

fn moved(pointer: &MemRef, bytes: &Linear) -> MemRef {
    MemRef { offset: pointer.offset.plus(bytes, 1), ..pointer.clone() }
}

impl Emitter<'_> {
    /// To the start of a buffer of this size.
    fn pointer(&mut self, buffer: Operand, size: Linear) -> MemRef {
        // A freed buffer's serial is 0, which no pointer may agree with.
        let serial = wasm!(self, (i32_or {self.load_field(buffer, Field::Serial)} 1));
        let (sizes, strides, element) =
            (List::from_elem(size, 1), List::from_elem(1.into(), 1), self.ir.integer_type(8));
        MemRef { buffer, serial, offset: 0.into(), sizes, strides, element, lives_until: None }
    }

    pub(super) fn allocate_bytes(&mut self, count: &Linear, unit: i64, storage: Storage) -> Held {
        let (size, is_negative) = (count.times(unit), self.less(count, &0.into()));
        let sizes = std::slice::from_ref(&size);
        self.trap_if(is_negative, "a buffer cannot have the negative size of {} bytes", &[sizes]);
        let bytes = wasm!(self, (i64_trunc_sat_f64_s (f64_mul {self.float(count)} {unit as f64})));
        let buffer = self.reserve(bytes, sizes, storage, UNDEFINED);
        let mut pointer = self.pointer(buffer, size);
        self.begin_life(&mut pointer, storage);
        Held::MemRef(pointer.into())
    }

    pub(super) fn free(&mut self, pointer: &MemRef) {
        let is_not_null = wasm!(self, (i32_eqz (i64_eqz {self.numeric_address(pointer)})));
        self.open(Instr::If, &[is_not_null]);
        let complaint = "only a pointer that `malloc` returned may be freed";
        let is_inside = self.differs(&pointer.offset, &0.into());
        self.trap_if(is_inside, complaint, &[]);
        self.check_freeable(pointer, complaint);
        self.call_helper(FREE, &[pointer.buffer], &[]);
        self.close();
        self.epoch += 1;
    }

    /// The null pointer's is 0.
    pub(super) fn numeric_address(&mut self, pointer: &MemRef) -> Operand {
        wasm!(self, (i64_add (i64_extend_i32_s (i32_add {pointer.buffer} {-NOWHERE})) {self.value(&pointer.offset)}))
    }

    pub(super) fn address_of(&mut self, op: Op) -> Option<Held> {
        let (ir, global) = (self.ir, self.program.symbols.target(self.ir, op)?);
        let (size, value) = (llvm::footprint(ir, llvm::global_type(ir, global)).size, ir.attr(global, "value"));
        let is_missing = value.is_none() && llvm::linkage(ir, global) == "external";
        self.trap_if(i32::from(is_missing).into(), "this global is only declared, so it has no buffer", &[]);
        let text = value.and_then(|value| ir.as_name(value)).map(|text| ir.text(text).as_bytes());
        let buffer = match (text, value.and_then(|value| Some((value, ir.element(ir.attr_type(value)?))))) {
            (Some(text), _) if ir.attr(global, "constant").is_some() => self.constant_string(global, text),
            (_, Some((value, element))) => {
                let (bytes, number) = (llvm::footprint(ir, element).size as usize, self.number(element));
                let numbers = ir.as_dense(value).unwrap_or(Vec::from_iter(ir.as_splat(value)));
                let patterns = numbers.into_iter().filter_map(|scalar| number.constant(scalar).bits());
                let contents: Vec<_> = patterns.flat_map(|bits| bits.to_le_bytes().into_iter().take(bytes)).collect();
                self.global_buffer(global, size, &[size.into()], &contents)
            }
            _ => self.global_buffer(global, size, &[size.into()], text.unwrap_or_default()),
        };
        Some(Held::MemRef(self.pointer(buffer, size.into()).into()))
    }

    /// It lies in the module's data, header and all, so that a format can be read while compiling.
    fn constant_string(&mut self, global: Op, text: &[u8]) -> Operand {
        let known = self.parts.strings.get(&global).copied();
        let buffer = known.unwrap_or_else(|| {
            let mut header = [0_u32; HEADER as usize / 4];
            header[Field::Serial as usize] = 1;
            (header[Field::Storage as usize], header[Field::Bytes as usize]) =
                (Storage::Constant as u32, text.len() as u32);
            self.add_data(header.into_iter().flat_map(u32::to_le_bytes).chain(text.iter().copied())) + HEADER as i32
        });
        self.parts.strings.insert(global, buffer);
        buffer.into()
    }

    pub(super) fn element_pointer(&mut self, op: Op) -> Option<Held> {
        let (ir, mut ty) = (self.ir, llvm::element_type(self.ir, op));
        let (base, mut bytes) = (self.memref(ir.operand(op, 0)), Linear::default());
        for (depth, index) in self.mixed(&llvm::gep_indices(ir, op)).into_iter().enumerate() {
            match index.as_constant().filter(|_| depth > 0) {
                Some(member) => {
                    bytes = bytes.shifted(llvm::member_offset(ir, ty, member));
                    ty = llvm::step_into(ir, ty, member)?;
                }
                None => {
                    ty = if depth > 0 { llvm::step_into(ir, ty, 0)? } else { ty };
                    bytes = bytes.plus(&index, llvm::footprint(ir, ty).size);
                }
            }
        }
        Some(Held::MemRef(moved(&base, &bytes).into()))
    }

    /// Checks an access of a pointer, a number or a vector. Returns the size of each number.
    fn check_access(&mut self, pointer: &MemRef, ty: Type, is_write: bool) -> usize {
        let (cell, size) = (llvm::footprint(self.ir, self.ir.element(ty)).size, &pointer.sizes[0]);
        if self.ir.is_vector(ty) && cell == 1 {
            self.refuse("a vector of `i1` in memory, where its lanes are bits, is unsupported".into());
        }
        let bytes = cell * self.lane_count(ty) as i64;
        let (starts, is_too_short) = (size.shifted(1 - bytes), self.less(size, &bytes.into()));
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

    /// Each member's type, and a pointer to it.
    fn member_pointers(&self, pointer: &MemRef, ty: Type) -> Option<Vec<(Type, MemRef)>> {
        let place = |(index, member)| (member, moved(pointer, &llvm::member_offset(self.ir, ty, index).into()));
        Some((0..).zip(self.member_types(ty)?).map(place).collect())
    }

    pub(super) fn load_through(&mut self, pointer: &MemRef, ty: Type) -> Held {
        if let Some(members) = self.member_pointers(pointer, ty) {
            return Held::Members(members.iter().map(|(ty, pointer)| self.load_through(pointer, *ty)).collect());
        }
        let (cell, number) = (self.check_access(pointer, ty, false), self.number(ty));
        let at = |this: &mut Self, bytes: usize| this.address(pointer.buffer, &pointer.offset.shifted(bytes as i64));
        if llvm::is_pointer(self.ir, ty) {
            let [buffer, offset] = [0, 4].map(|bytes| {
                let place = at(self, bytes);
                self.load(Kind::I32, place)
            });
            let buffer = wasm!(self, (select NOWHERE buffer {self.is_undefined(buffer.into())}));
            let size = wasm!(self, (i64_extend_i32_s {self.load_field(buffer, Field::Bytes)}));
            let (size, offset) = (self.linear(size), wasm!(self, (i64_extend_i32_s offset)));
            return Held::MemRef(moved(&self.pointer(buffer, size), &self.linear(offset)).into());
        }
        let mut lanes = Vec::new();
        for group in self.groups(ty, if cell == number.kind.bytes() { number.kind } else { Kind::V128 }) {
            let place = at(self, group.start * cell);
            let loaded = match cell {
                1 => {
                    let byte =
                        self.read(Instr::Access(code![access: i32_load8_u 0][0], place.1), Kind::I32, &[place.0]);
                    wasm!(self, (select {number.undefined()} byte (i32_gt_u byte 1)))
                }
                _ if cell < number.kind.bytes() => {
                    let word = Operand::from(self.load(Kind::I32, place));
                    wasm!(self, (select {number.undefined()} (i64_extend_i32_s word) {self.is_undefined(word)}))
                }
                _ => self.load(if group.len() > 1 { Kind::V128 } else { number.kind }, place).into(),
            };
            lanes.extend(self.unpacked(loaded, number.kind));
        }
        Held::lanes(lanes, self.checks_all())
    }

    /// A pointer is stored as its buffer and its offset, with 32 bits for each.
    pub(in super::super) fn store_through(&mut self, pointer: &MemRef, ty: Type, held: &Held) {
        if let (Some(members), Held::Members(held)) = (self.member_pointers(pointer, ty), held) {
            return members
                .iter()
                .zip(held.iter())
                .for_each(|((ty, pointer), held)| self.store_through(pointer, *ty, held));
        }
        let (mut cell, mut kind) = (self.check_access(pointer, ty, true), self.number(ty).kind);
        let mut lanes = self.as_lanes(held).lanes.to_vec();
        if let Held::MemRef(stored) = held {
            lanes.push(wasm!(self, (i32_wrap_i64 {self.value(&stored.offset)})));
            (cell, kind) = (4, Kind::I32);
        } else if cell == 4 && kind == Kind::I64 {
            lanes.iter_mut().for_each(|lane| *lane = wasm!(self, (i32_wrap_i64 {*lane})));
            kind = Kind::I32;
        }
        for group in crate::exec::wasm::simd::groups(lanes.len(), lanes.len(), kind) {
            let place = self.address(pointer.buffer, &pointer.offset.shifted((group.start * cell) as i64));
            let packed = self.packed(&lanes[group]);
            match cell {
                1 => self.act(Instr::Access(code![access: i32_store8 0][0], place.1), &[place.0, packed]),
                _ => self.store(packed, place),
            }
        }
    }
}
