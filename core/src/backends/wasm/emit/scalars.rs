//! What each arithmetic op does to one lane, and to integers in particular.

use super::super::code::{Kind, Operand};
use super::super::opcodes::Code;
use super::Emitter;
use super::values::Number;
use crate::interpret::{Bits, Cast, DIVISION_BY_ZERO, ScalarOp, Shift, unsigned};
use crate::ir::List;

/// The one instruction that does it to operands of this kind, or to `v128`s of them, if there is one.
pub(super) fn instruction(scalar_op: ScalarOp, kind: Kind, is_packed: bool) -> Option<Code> {
    // For 32 bits and for 64, and then for `v128`s of each.
    let codes = match scalar_op {
        ScalarOp::AddI => code![i32_add, i64_add, i32x4_add, i64x2_add],
        ScalarOp::SubI => code![i32_sub, i64_sub, i32x4_sub, i64x2_sub],
        ScalarOp::MulI => code![i32_mul, i64_mul, i32x4_mul, i64x2_mul],
        ScalarOp::And => code![i32_and, i64_and, v128_and, v128_and],
        ScalarOp::Or => code![i32_or, i64_or, v128_or, v128_or],
        ScalarOp::Xor => code![i32_xor, i64_xor, v128_xor, v128_xor],
        ScalarOp::AddF => code![f32_add, f64_add, f32x4_add, f64x2_add],
        ScalarOp::SubF => code![f32_sub, f64_sub, f32x4_sub, f64x2_sub],
        ScalarOp::MulF => code![f32_mul, f64_mul, f32x4_mul, f64x2_mul],
        ScalarOp::DivF => code![f32_div, f64_div, f32x4_div, f64x2_div],
        ScalarOp::NegF => code![f32_neg, f64_neg, f32x4_neg, f64x2_neg],
        ScalarOp::AbsF => code![f32_abs, f64_abs, f32x4_abs, f64x2_abs],
        ScalarOp::Sqrt => code![f32_sqrt, f64_sqrt, f32x4_sqrt, f64x2_sqrt],
        ScalarOp::MaximumF => code![f32_max, f64_max, f32x4_max, f64x2_max],
        ScalarOp::MinimumF => code![f32_min, f64_min, f32x4_min, f64x2_min],
        _ => return None,
    };
    Some(codes[usize::from(kind.bytes() == 8) + 2 * usize::from(is_packed)])
}

pub(super) fn is_bitwise(scalar_op: ScalarOp) -> bool {
    matches!(scalar_op, ScalarOp::And | ScalarOp::Or | ScalarOp::Xor)
}

impl Emitter<'_> {
    /// `from` is how the last operand is held, and `to` the result.
    pub(super) fn on_lanes(&mut self, scalar_op: ScalarOp, from: Number, to: Number, lanes: &[Operand]) -> Operand {
        let operands: List<_> = lanes.iter().map(|&lane| self.untag(lane)).collect();
        let result = match scalar_op {
            ScalarOp::Select => return self.select(lanes[1], lanes[2], lanes[0]),
            ScalarOp::Cast(Cast::FloatToInt) => return self.truncate(lanes[0], to, true),
            ScalarOp::Cast(Cast::FloatToUnsigned) => return self.truncate(lanes[0], to, false),
            ScalarOp::Shift(shift) => return self.shift(shift, operands[0], operands[1], to),
            ScalarOp::Cast(cast) => self.cast_number(cast, from, to, operands[0]),
            ScalarOp::CmpF(predicate) => self.compare_floats(predicate, from.kind, false, operands[0], operands[1]),
            ScalarOp::PowI => self.power(operands[0], operands[1], from, to),
            _ if to.format.is_some() => self.on_floats(scalar_op, to, &operands),
            _ => self.on_integers(scalar_op, from, &operands),
        };
        self.tag(result, to)
    }

    fn on_integers(&mut self, scalar_op: ScalarOp, number: Number, operands: &[Operand]) -> Operand {
        let first = operands[0];
        let last = operands[operands.len() - 1];
        if let Some(code) = instruction(scalar_op, number.kind, false) {
            let result = self.pure(code, operands);
            return if is_bitwise(scalar_op) { result } else { self.wrap(result, number) };
        }
        if let Some(predicate) = scalar_op.choosing_predicate() {
            return wasm!(self, (select first last {self.compare_integers(predicate, number, first, last)}));
        }
        let wide = match scalar_op {
            ScalarOp::CmpI(predicate) => return self.compare_integers(predicate, number, first, last),
            ScalarOp::Divide(division) => {
                let [a, b] = [first, last].map(|operand| {
                    let wide = self.convert_integer(operand, number, Number::INDEX);
                    self.linear(wide)
                });
                let result = self.divide_integers(&a, &b, division, number.bits);
                self.value(&result)
            }
            ScalarOp::DivUI => self.divide_unsigned(first, last, number).0,
            ScalarOp::RemUI => self.divide_unsigned(first, last, number).1,
            ScalarOp::CeilDivUI => {
                let (quotient, rest) = self.divide_unsigned(first, last, number);
                wasm!(self, (i64_add quotient (i64_extend_i32_u (i64_ne rest 0_i64))))
            }
            ScalarOp::AbsI => {
                let signed = self.convert_integer(first, number, Number::INDEX);
                wasm!(self, (select (i64_sub 0_i64 signed) signed (i64_lt_s signed 0_i64)))
            }
            ScalarOp::Count(bits) => self.count_bits(bits, first, number),
            _ => {
                self.refuse("a power of integers that no function could be written for is unsupported".into());
                0_i64.into()
            }
        };
        self.convert_integer(wide, Number::INDEX, number)
    }

    fn count_bits(&mut self, bits: Bits, integer: Operand, number: Number) -> Operand {
        let wide = self.zero_extended(integer, number);
        let width = i64::from(number.bits);
        match bits {
            Bits::LeadingZeros => wasm!(self, (i64_add (i64_clz wide) {width - 64})),
            Bits::TrailingZeros => wasm!(self, (select width (i64_ctz wide) (i64_eqz wide))),
            Bits::Ones => wasm!(self, (i64_popcnt wide)),
        }
    }

    pub(super) fn zero_extended(&mut self, integer: Operand, from: Number) -> Operand {
        let signed = self.convert_integer(integer, from, Number::INDEX);
        if from.bits == 64 { signed } else { wasm!(self, (i64_and signed {unsigned(-1, from.bits) as i64})) }
    }

    /// The quotient and the remainder, as `i64`s.
    fn divide_unsigned(&mut self, dividend: Operand, divisor: Operand, number: Number) -> (Operand, Operand) {
        let dividend = self.zero_extended(dividend, number);
        let divisor = self.zero_extended(divisor, number);
        let is_zero = wasm!(self, (i64_eqz divisor));
        self.trap_if(is_zero, DIVISION_BY_ZERO, &[]);
        // The instructions never get a 0, so they may be hoisted.
        let safe = wasm!(self, (select 1_i64 divisor is_zero));
        (wasm!(self, (i64_div_u dividend safe)), wasm!(self, (i64_rem_u dividend safe)))
    }

    /// Too long a distance gives an undefined integer.
    fn shift(&mut self, shift: Shift, integer: Operand, distance: Operand, number: Number) -> Operand {
        let distance = self.zero_extended(distance, number);
        let (code, wide) = match shift {
            Shift::Left => (code![i64_shl], self.zero_extended(integer, number)),
            Shift::RightUnsigned => (code![i64_shr_u], self.zero_extended(integer, number)),
            Shift::RightSigned => (code![i64_shr_s], self.convert_integer(integer, number, Number::INDEX)),
        };
        let shifted = self.pure(code, &[wide, distance]);
        let result = self.convert_integer(shifted, Number::INDEX, number);
        if !self.checks_all() {
            return result;
        }
        wasm!(self, (select {self.tag(result, number)} {self.undefined(number)} (i64_lt_u distance {i64::from(number.bits)})))
    }

    /// Drops the bits that a narrow integer does not have.
    fn wrap(&mut self, integer: Operand, number: Number) -> Operand {
        let spare = number.kind.bytes() as i32 * 8 - number.bits as i32;
        match (number.kind, number.bits) {
            _ if spare == 0 => integer,
            (_, 1) => wasm!(self, (i32_and integer 1)),
            (Kind::I32, _) => wasm!(self, (i32_shr_s (i32_shl integer spare) spare)),
            (_, 32) => wasm!(self, (i64_extend32_s integer)),
            _ => wasm!(self, (i64_shr_s (i64_shl integer {i64::from(spare)}) {i64::from(spare)})),
        }
    }

    /// Keeps the sign, and wraps.
    pub(super) fn convert_integer(&mut self, integer: Operand, from: Number, to: Number) -> Operand {
        let signed = if from.bits == 1 { wasm!(self, (i32_sub 0 integer)) } else { integer };
        let moved = match (from.kind, to.kind) {
            (Kind::I32, Kind::I64) => wasm!(self, (i64_extend_i32_s signed)),
            (Kind::I64, Kind::I32) => wasm!(self, (i32_wrap_i64 signed)),
            _ => signed,
        };
        if to.bits <= from.bits { self.wrap(moved, to) } else { moved }
    }
}
