//! What each arithmetic op does to one lane.

use super::super::code::{Instr, Kind, Operand};
use super::super::fma::FMA;
use super::super::host::Import;
use super::super::opcodes::Code;
use super::Emitter;
use super::values::Number;
use crate::interpret::{Cast, DIVISION_BY_ZERO, FloatPredicate, IntPredicate, MathFunction, ScalarOp, Shift};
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

/// For a minimum or a maximum of integers: it is the first operand if this holds of the two, and else the second.
pub(super) fn choosing_predicate(scalar_op: ScalarOp) -> Option<IntPredicate> {
    match scalar_op {
        ScalarOp::MinSI => Some(IntPredicate::Slt),
        ScalarOp::MaxSI => Some(IntPredicate::Sgt),
        ScalarOp::MinUI => Some(IntPredicate::Ult),
        ScalarOp::MaxUI => Some(IntPredicate::Ugt),
        _ => None,
    }
}

impl Emitter<'_> {
    /// `from` is how the last operand is held, and `to` the result.
    pub(super) fn on_lanes(&mut self, scalar_op: ScalarOp, from: Number, to: Number, lanes: &[Operand]) -> Operand {
        match scalar_op {
            ScalarOp::Select => self.select(lanes[1], lanes[2], lanes[0]),
            ScalarOp::Cast(Cast::FloatToInt) => self.truncate(lanes[0], to),
            ScalarOp::Shift(shift) => self.shift(shift, self.untag(lanes[0]), self.untag(lanes[1]), to),
            _ => {
                let operands: List<_> = lanes.iter().map(|&lane| self.untag(lane)).collect();
                let result = self.scalar(scalar_op, from, to, &operands);
                self.tag(result, to)
            }
        }
    }

    /// On plain numbers.
    fn scalar(&mut self, scalar_op: ScalarOp, from: Number, to: Number, operands: &[Operand]) -> Operand {
        let first = operands[0];
        let last = operands[operands.len() - 1];
        if let Some(code) = instruction(scalar_op, from.kind, false) {
            let result = self.pure(code, operands);
            return if is_bitwise(scalar_op) { result } else { self.wrap(result, to) };
        }
        if let Some(predicate) = choosing_predicate(scalar_op) {
            return wasm!(self, (select first last {self.compare_integers(predicate, from, first, last)}));
        }
        match scalar_op {
            ScalarOp::Divide(division) => {
                let [a, b] = [first, last].map(|operand| {
                    let wide = self.convert_integer(operand, from, Number::INDEX);
                    self.linear(wide)
                });
                let result = self.divide_integers(&a, &b, division, from.bits);
                let result = self.value(&result);
                self.convert_integer(result, Number::INDEX, to)
            }
            ScalarOp::DivUI => self.divide_unsigned(code![i64_div_u], first, last, to),
            ScalarOp::RemUI => self.divide_unsigned(code![i64_rem_u], first, last, to),
            ScalarOp::CmpI(predicate) => self.compare_integers(predicate, from, first, last),
            ScalarOp::CmpF(predicate) => self.compare_floats(predicate, from.kind, false, first, last),
            ScalarOp::MinNumF => self.choose_number(FloatPredicate::Olt, from.kind, first, last),
            ScalarOp::MaxNumF => self.choose_number(FloatPredicate::Ogt, from.kind, first, last),
            ScalarOp::Fma if from.kind == Kind::F32 => self.single_fma(first, operands[1], last),
            ScalarOp::Fma => self.call_helper(FMA, operands, &[Kind::F64])[0].into(),
            ScalarOp::Math(function) => self.math_function(function, first),
            ScalarOp::Cast(cast) => self.cast_number(cast, from, to, first),
            _ => unreachable!("a test compiles the example of every scalar op"),
        }
    }

    /// The second if the first is NaN, or if the predicate holds of the second and the first.
    fn choose_number(&mut self, predicate: FloatPredicate, kind: Kind, first: Operand, second: Operand) -> Operand {
        let is_nan = self.compare_floats(FloatPredicate::Uno, kind, false, first, first);
        let is_beaten = self.compare_floats(predicate, kind, false, second, first);
        wasm!(self, (select second first (i32_or is_nan is_beaten)))
    }

    /// The host computes it, always on an `f64`, as the interpreter does.
    fn math_function(&mut self, function: MathFunction, argument: Operand) -> Operand {
        let is_single = self.kind(argument) == Kind::F32;
        let argument = if is_single { wasm!(self, (f64_promote_f32 argument)) } else { argument };
        let import = Import::Math(function.name);
        self.parts.imports.insert(import);
        let result = self.hoisted(Instr::Call(import.callee()), Kind::F64, &[argument]);
        if is_single { wasm!(self, (f32_demote_f64 result)) } else { result.into() }
    }

    fn cast_number(&mut self, cast: Cast, from: Number, to: Number, number: Operand) -> Operand {
        match cast {
            Cast::SignExtend | Cast::Truncate | Cast::Index | Cast::PointerToInt => {
                self.convert_integer(number, from, to)
            }
            Cast::ZeroExtend => {
                let wide = self.zero_extended(number, from);
                self.convert_integer(wide, Number::INDEX, to)
            }
            Cast::IntToFloat => {
                let wide = self.convert_integer(number, from, Number::INDEX);
                self.pure(code![f32_convert_i64_s, f64_convert_i64_s][usize::from(to.kind == Kind::F64)], &[wide])
            }
            Cast::FloatToInt => self.truncate(number, to),
            Cast::FloatExtend => wasm!(self, (f64_promote_f32 number)),
        }
    }

    fn zero_extended(&mut self, integer: Operand, from: Number) -> Operand {
        let signed = self.convert_integer(integer, from, Number::INDEX);
        if from.bits == 64 { signed } else { wasm!(self, (i64_and signed {(1_i64 << from.bits) - 1})) }
    }

    fn divide_unsigned(&mut self, code: Code, dividend: Operand, divisor: Operand, number: Number) -> Operand {
        let dividend = self.zero_extended(dividend, number);
        let divisor = self.zero_extended(divisor, number);
        let is_zero = wasm!(self, (i64_eqz divisor));
        self.trap_if(is_zero, DIVISION_BY_ZERO, &[]);
        // The instruction never gets a 0, so it may be hoisted.
        let safe = wasm!(self, (select 1_i64 divisor is_zero));
        let result = self.pure(code, &[dividend, safe]);
        self.convert_integer(result, Number::INDEX, number)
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
            _ => wasm!(self, (i64_extend32_s integer)),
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

    /// A float that does not fit gives an undefined integer.
    fn truncate(&mut self, float: Operand, to: Number) -> Operand {
        let float = if self.kind(float) == Kind::F32 { wasm!(self, (f64_promote_f32 float)) } else { float };
        let wide = wasm!(self, (i64_trunc_sat_f64_s float));
        let integer = self.convert_integer(wide, Number::INDEX, to);
        if !self.checks_all() {
            return integer;
        }
        let whole = wasm!(self, (f64_trunc float));
        let bound = 2_f64.powi(to.bits as i32 - 1);
        wasm!(self, (select {self.tag(integer, to)} {self.undefined(to)} (i32_and (f64_ge whole {-bound}) (f64_lt whole bound))))
    }
}
