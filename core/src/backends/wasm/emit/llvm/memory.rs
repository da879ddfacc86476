//! Pointers. Memory is laid out as on a 64-bit machine, since the program has worked out its own sizes for that.

use super::super::Emitter;
use super::super::values::{MemRef, Repr};
use crate::backends::wasm::code::{Instr, Operand};
use crate::backends::wasm::linear::Linear;
use crate::backends::wasm::runtime::{Field, HEADER, NOWHERE, UNDEFINED};
use crate::dialects::llvm;
use crate::interpret::Storage;
use crate::ir::{List, Op, Scalar};

pub(in super::super) fn moved(pointer: &MemRef, bytes: &Linear) -> MemRef {
    MemRef { offset: pointer.offset.plus(bytes, 1), ..pointer.clone() }
}

impl Emitter<'_> {
    /// With all checks, a buffer has a second half for what does not fit beside a value: whether an integer or a narrow
    /// float is defined, and the serial of a pointer.
    pub(in super::super) fn halves(&self) -> i64 {
        1 + i64::from(self.checks_all())
    }

    /// To the start of a buffer of this size.
    pub(in super::super) fn pointer(&mut self, buffer: Operand, size: Linear) -> MemRef {
        let serial = self.load_field(buffer, Field::Serial).into();
        let sizes = List::from_elem(size, 1);
        let strides = List::from_elem(1.into(), 1);
        let element = self.ir.integer_type(8);
        MemRef { buffer, serial, offset: 0.into(), sizes, strides, element, lives_until: None }
    }

    pub(in super::super) fn allocate_bytes(&mut self, count: &Linear, unit: i64, storage: Storage) -> Repr {
        let size = count.times(unit);
        let is_negative = self.less(count, &0.into());
        let sizes = std::slice::from_ref(&size);
        self.trap_if(is_negative, "a buffer cannot have the negative size of {} bytes", &[sizes]);
        let bytes =
            wasm!(self, (i64_trunc_sat_f64_s (f64_mul {self.float(count)} {unit as f64 * self.halves() as f64})));
        let buffer = self.reserve(bytes, sizes, storage, UNDEFINED);
        let mut pointer = self.pointer(buffer, size);
        self.begin_life(&mut pointer, storage);
        Repr::MemRef(pointer.into())
    }

    pub(in super::super) fn free(&mut self, pointer: &MemRef) {
        let is_not_null = wasm!(self, (i32_eqz (i64_eqz {self.numeric_address(pointer)})));
        self.open(Instr::If, &[is_not_null]);
        let complaint = "only a pointer that `malloc` returned may be freed";
        let is_inside = self.differs(&pointer.offset, &0.into());
        self.trap_if(is_inside, complaint, &[]);
        self.check_freeable(pointer, complaint);
        self.end_life(pointer);
        self.close();
    }

    /// The buffer in the upper half, and the offset in the lower, so that a pointer can be made of it again. Null is 0.
    pub(in super::super) fn numeric_address(&mut self, pointer: &MemRef) -> Operand {
        let buffer = wasm!(self, (i64_extend_i32_s (i32_add {pointer.buffer} {-NOWHERE})));
        wasm!(self, (i64_add (i64_shl buffer 32_i64) {self.value(&pointer.offset)}))
    }

    pub(in super::super) fn int_to_pointer(&mut self, op: Op) -> Repr {
        let integer = self.decisive(self.ir.operand(op, 0));
        let address = self.zero_extended(integer, self.number(self.ir.operand_type(op, 0)));
        let offset = wasm!(self, (i64_extend32_s address));
        let buffer = wasm!(self, (i32_add (i32_wrap_i64 (i64_shr_s (i64_sub address offset) 32_i64)) NOWHERE));
        let pointer = self.pointer_at(buffer, offset);
        // A freed buffer's header says 0, which no pointer may match.
        Repr::MemRef(MemRef { serial: wasm!(self, (i32_or {pointer.serial} 1)), ..pointer }.into())
    }

    /// Into a buffer whose header must tell its size.
    pub(super) fn pointer_at(&mut self, buffer: Operand, offset: Operand) -> MemRef {
        let size =
            wasm!(self, (i64_extend_i32_s (i32_div_u {self.load_field(buffer, Field::Bytes)} {self.halves() as i32})));
        let size = self.linear(size);
        moved(&self.pointer(buffer, size), &self.linear(offset))
    }

    pub(in super::super) fn address_of(&mut self, op: Op) -> Option<Repr> {
        let ir = self.ir;
        let global = self.program.symbols.target(self.ir, op)?;
        let size = llvm::footprint(ir, llvm::global_type(ir, global)).size;
        let value = ir.attr(global, "value");
        let is_missing = value.is_none() && llvm::linkage(ir, global) == "external";
        self.trap_if(i32::from(is_missing).into(), "this global is only declared, so it has no buffer", &[]);
        let room = size.saturating_mul(self.halves());
        let text = value.and_then(|value| ir.as_name(value)).map(|text| ir.text(text).as_bytes());
        let buffer = match (text, value.and_then(|value| Some((value, ir.element(ir.attr_type(value)?))))) {
            (Some(text), _) if ir.attr(global, "constant").is_some() => self.constant_string(global, text),
            (_, Some((value, element))) => {
                let bytes = llvm::footprint(ir, element).size as usize;
                let number = self.number(element);
                let numbers = ir.as_dense(value).unwrap_or(Vec::from_iter(ir.as_splat(value)));
                let bits = |scalar: Scalar| match number.is_half() {
                    true => Some(scalar.encode(ir.type_kind(element)) as i64),
                    false => number.constant(scalar).bits(),
                };
                let patterns = numbers.into_iter().filter_map(bits);
                let mut contents: Vec<_> =
                    patterns.flat_map(|bits| bits.to_le_bytes().into_iter().take(bytes)).collect();
                // MLIR writes the strings that it prints as lists of numbers.
                if bytes == 1 && contents.len() as i64 == size && ir.attr(global, "constant").is_some() {
                    let buffer = self.constant_string(global, &contents);
                    return Some(Repr::MemRef(self.pointer(buffer, size.into()).into()));
                }
                let looks_undefined =
                    bytes < 4 || contents.chunks(bytes).any(|word| *word == UNDEFINED.to_le_bytes()[..bytes]);
                if looks_undefined && self.checks_all() {
                    let whole = contents.iter().copied().cycle().take(size as usize);
                    contents = whole.chain(std::iter::repeat_n(0, size as usize)).collect();
                }
                self.global_buffer(global, room, &[size.into()], &contents)
            }
            _ => self.global_buffer(global, room, &[size.into()], &self.with_second_half(text.unwrap_or_default())),
        };
        Some(Repr::MemRef(self.pointer(buffer, size.into()).into()))
    }

    fn with_second_half(&self, text: &[u8]) -> Vec<u8> {
        text.iter().copied().chain(std::iter::repeat(0)).take(text.len() * self.halves() as usize).collect()
    }

    /// It lies in the module's data, header and all, so that a format can be read while compiling.
    fn constant_string(&mut self, global: Op, text: &[u8]) -> Operand {
        let known = self.parts.strings.get(&global).copied();
        let buffer = known.unwrap_or_else(|| {
            let mut header = [0_u32; HEADER as usize / 4];
            header[Field::Serial as usize] = 1;
            header[Field::Storage as usize] = Storage::Constant as u32;
            header[Field::Bytes as usize] = text.len() as u32 * self.halves() as u32;
            self.add_data(header.into_iter().flat_map(u32::to_le_bytes).chain(self.with_second_half(text)))
                + HEADER as i32
        });
        self.parts.strings.insert(global, buffer);
        buffer.into()
    }

    pub(in super::super) fn element_pointer(&mut self, op: Op) -> Option<Repr> {
        let ir = self.ir;
        let mut ty = llvm::element_type(self.ir, op);
        let base = self.memref(ir.operand(op, 0));
        let mut bytes = Linear::default();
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
        Some(Repr::MemRef(moved(&base, &bytes).into()))
    }
}
