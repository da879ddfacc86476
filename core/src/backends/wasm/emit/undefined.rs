//! How a module with all checks knows that a number is undefined.
//!
//! Most numbers have a pattern of bits to spare, [`UNDEFINED`]. An integer of 64 bits has none, so it is *tagged*: it is
//! the first half of a `v128`, whose second half holds that pattern if it is undefined.

use super::super::code::{Kind, Operand};
use super::super::runtime::UNDEFINED;
use super::Emitter;
use super::values::Number;
use crate::ir::{List, Type};

impl Emitter<'_> {
    pub(super) fn is_tagged(&self, number: Number) -> bool {
        self.checks_all() && number == Number::INDEX
    }

    /// What holds each number of this type, in a local or in a memref.
    pub(super) fn lane_kind(&self, ty: Type) -> Kind {
        let number = self.number(ty);
        if self.is_tagged(number) { Kind::V128 } else { number.kind }
    }

    /// A plain number, as a lane.
    pub(super) fn tag(&mut self, plain: Operand, number: Number) -> Operand {
        if !self.is_tagged(number) {
            return plain;
        }
        let tagged = self.pack(&[plain, 0_i64.into()]);
        self.untagged.insert(tagged, plain);
        tagged.into()
    }

    /// A lane, as a plain number.
    pub(super) fn untag(&self, lane: Operand) -> Operand {
        match lane {
            Operand::Local(tagged) if self.kind(lane) == Kind::V128 => {
                self.untagged.get(&tagged).copied().unwrap_or(Operand::Lane(tagged, Kind::I64, 0))
            }
            _ => lane,
        }
    }

    pub(super) fn undefined(&mut self, number: Number) -> Operand {
        match self.is_tagged(number) {
            true => self.pack(&[UNDEFINED.into(); 2]).into(),
            false => Operand::from_bits(number.kind, UNDEFINED),
        }
    }

    pub(super) fn is_undefined(&mut self, lane: Operand) -> Operand {
        match (self.kind(lane), lane) {
            (Kind::V128, Operand::Local(tagged)) => {
                wasm!(self, (i64_eq {Operand::Lane(tagged, Kind::I64, 1)} UNDEFINED))
            }
            (Kind::I32, _) => wasm!(self, (i32_eq lane {UNDEFINED as i32})),
            (Kind::F32, _) => wasm!(self, (i32_eq (i32_reinterpret_f32 lane) {UNDEFINED as i32})),
            (Kind::F64, _) => wasm!(self, (i64_eq (i64_reinterpret_f64 lane) UNDEFINED)),
            _ => wasm!(self, (i64_eq lane UNDEFINED)),
        }
    }

    pub(super) fn any_undefined(&mut self, lanes: &[Operand]) -> Operand {
        let findings: List<_> = lanes.iter().map(|&lane| self.is_undefined(lane)).collect();
        self.any(findings)
    }

    pub(super) fn unless_undefined(&mut self, result: Operand, number: Number, suspects: &[Operand]) -> Operand {
        wasm!(self, (select {self.undefined(number)} result {self.any_undefined(suspects)}))
    }
}
