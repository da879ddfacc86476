//! The intrinsics that touch memory.

use super::moved;
use crate::backends::wasm::code::{Instr, Kind, Operand};
use crate::backends::wasm::emit::Emitter;
use crate::backends::wasm::emit::values::Repr;
use crate::backends::wasm::runtime::NOWHERE;
use crate::dialects::llvm::{self, MaskedAccess};
use crate::ir::Op;

impl Emitter<'_> {
    pub(in super::super) fn copy_bytes(&mut self, op: Op) {
        let [to, from] = [0, 1].map(|slot| self.memref(self.ir.operand(op, slot)));
        let bytes = self.index(self.ir.operand(op, 2));
        let is_any = self.differs(&bytes, &0.into());
        self.open(Instr::If, &[is_any]);
        self.check_range(&from, &bytes, false);
        self.check_range(&to, &bytes, true);
        let length = wasm!(self, (i32_wrap_i64 {self.value(&bytes)}));
        for half in 0..self.halves() {
            let [to, from] = [&to, &from].map(|pointer| {
                let (address, offset) = if half == 0 { self.ahead(pointer, 0) } else { self.beside(pointer, 0) };
                wasm!(self, (i32_add address {offset as i32}))
            });
            self.statement(Instr::Plain(code![memory_copy]), &[to, from, length]);
        }
        self.close();
    }

    pub(in super::super) fn masked_access(&mut self, op: Op) {
        let ir = self.ir;
        let access = MaskedAccess::of(ir, op);
        let ty = ir.ty(access.vector);
        let element = ir.element(ty);
        let start = self.memref(access.address);
        let mask = self.lanes(access.mask);
        let given = match if access.is_read { access.otherwise } else { Some(access.vector) } {
            Some(given) => self.repr(given),
            None => self.poison(ty),
        };
        let mut lanes = self.as_lanes(&given).lanes.to_vec();
        for (index, (&flag, lane)) in (0..).zip(mask.lanes.iter().zip(&mut lanes)) {
            self.check_mask_lane(flag, mask.is_doubtful);
            let pointer = moved(&start, &(index * llvm::footprint(ir, element).size).into());
            let kind = self.lane_kind(ty);
            let held = self.local(kind);
            self.set(held, *lane);
            self.open(Instr::If, &[flag]);
            if access.is_read {
                let loaded = self.load_through(&pointer, element);
                let loaded = self.as_lanes(&loaded).lanes[0];
                self.set(held, loaded);
            } else {
                self.store_through(&pointer, element, &Repr::lanes([*lane], true));
            }
            self.close();
            *lane = held.into();
        }
        if access.is_read {
            self.define(access.vector, Repr::lanes(lanes, self.checks_all()));
        }
    }

    /// The pointer leads nowhere. Its offset is the function's newest `alloca`.
    pub(in super::super) fn save_stack(&mut self) -> Repr {
        let newest: Operand =
            self.stack.map_or(0.into(), |stack| self.read(Instr::Copy, Kind::I32, &[stack.into()]).into());
        let offset = wasm!(self, (i64_extend_i32_s newest));
        Repr::MemRef(self.pointer_at(NOWHERE.into(), offset).into())
    }

    pub(in super::super) fn restore_stack(&mut self, op: Op) {
        let saved = self.memref(self.ir.operand(op, 0));
        let kept = wasm!(self, (i32_wrap_i64 {self.value(&saved.offset)}));
        self.pop_stack(kept);
        if let Some(stack) = self.stack {
            self.set(stack, kept);
        }
    }
}
