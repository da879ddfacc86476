//! Conversions of one number.

use super::Emitter;
use super::floats::{F16_BITS, F16_FROM_BITS};
use super::values::Number;
use crate::backends::wasm::code::{Kind, Operand};
use crate::backends::wasm::opcodes::Code;
use crate::interpret::Cast;
use crate::ir::{FloatFormat, Rounding};

impl Emitter<'_> {
    /// Of plain numbers.
    pub(super) fn cast_number(&mut self, cast: Cast, from: Number, to: Number, number: Operand) -> Operand {
        match cast {
            Cast::ZeroExtend | Cast::UnsignedIndex => {
                let wide = self.zero_extended(number, from);
                self.convert_integer(wide, Number::INDEX, to)
            }
            Cast::IntToFloat => {
                let wide = self.convert_integer(number, from, Number::INDEX);
                self.nearest_float(code![f32_convert_i64_s, f64_convert_i64_s], wide, to)
            }
            Cast::UnsignedToFloat => {
                let wide = self.zero_extended(number, from);
                self.nearest_float(code![f32_convert_i64_u, f64_convert_i64_u], wide, to)
            }
            Cast::FloatExtend if to.kind == Kind::F32 => number,
            Cast::FloatExtend => self.as_double(number),
            Cast::FloatTruncate(rounding) => {
                let double = self.as_double(number);
                self.rounded(double, to, rounding)
            }
            Cast::Bits => {
                let bits = self.bits_of(number, from);
                self.with_bits(bits, to)
            }
            _ => self.convert_integer(number, from, to),
        }
    }

    /// `codes` convert to an `f32` and to an `f64`.
    fn nearest_float(&mut self, codes: [Code; 2], integer: Operand, to: Number) -> Operand {
        if to.format == Some(FloatFormat::F32) {
            return self.pure(codes[0], &[integer]);
        }
        let double = self.pure(codes[1], &[integer]);
        self.rounded(double, to, Rounding::NearestEven)
    }

    /// As the low end of an `i64`.
    pub(super) fn bits_of(&mut self, number: Operand, from: Number) -> Operand {
        match from.format {
            None => self.zero_extended(number, from),
            Some(FloatFormat::F64) => wasm!(self, (i64_reinterpret_f64 number)),
            Some(FloatFormat::F32) => wasm!(self, (i64_extend_i32_u (i32_reinterpret_f32 number))),
            Some(FloatFormat::BF16) => wasm!(self, (i64_shr_u (i64_extend_i32_u (i32_reinterpret_f32 number)) 16_i64)),
            Some(FloatFormat::F16) => {
                let double = self.as_double(number);
                wasm!(self, (i64_trunc_sat_f64_s {self.host_computes(F16_BITS, &[double])}))
            }
        }
    }

    /// The number whose bits are the low end of this `i64`.
    pub(super) fn with_bits(&mut self, bits: Operand, to: Number) -> Operand {
        match to.format {
            None => self.convert_integer(bits, Number::INDEX, to),
            Some(FloatFormat::F64) => wasm!(self, (f64_reinterpret_i64 bits)),
            Some(FloatFormat::F32) => wasm!(self, (f32_reinterpret_i32 (i32_wrap_i64 bits))),
            Some(FloatFormat::BF16) => wasm!(self, (f32_reinterpret_i32 (i32_shl (i32_wrap_i64 bits) 16))),
            Some(FloatFormat::F16) => {
                let bits = wasm!(self, (f64_convert_i64_s (i64_and bits 0xFFFF_i64)));
                wasm!(self, (f32_demote_f64 {self.host_computes(F16_FROM_BITS, &[bits])}))
            }
        }
    }

    /// Returns a lane. A float that does not fit gives an undefined integer.
    pub(super) fn truncate(&mut self, float: Operand, to: Number, is_signed: bool) -> Operand {
        let float = self.as_double(float);
        let wide = self.pure(code![i64_trunc_sat_f64_u, i64_trunc_sat_f64_s][usize::from(is_signed)], &[float]);
        let integer = self.convert_integer(wide, Number::INDEX, to);
        if !self.checks_all() {
            return integer;
        }
        let whole = wasm!(self, (f64_trunc float));
        let span = 2_f64.powi(to.bits as i32);
        let least = if is_signed { -span / 2.0 } else { 0.0 };
        let fits = wasm!(self, (i32_and (f64_ge whole least) (f64_lt whole {least + span})));
        wasm!(self, (select {self.tag(integer, to)} {self.undefined(to)} fits))
    }
}
