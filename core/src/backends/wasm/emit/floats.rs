//! Arithmetic on one float. WebAssembly has none of 16 bits: those are computed as `f64`s, and the host rounds them.

use super::Emitter;
use super::scalars::instruction;
use super::values::Number;
use crate::backends::wasm::code::{Instr, Kind, Operand};
use crate::backends::wasm::fma::FMA;
use crate::backends::wasm::host::Import;
use crate::backends::wasm::opcodes::Code;
use crate::interpret::{Compute, FloatPredicate, MathFunction, ScalarOp, repeated_product};
use crate::ir::{FloatFormat, List, Rounding, Scalar};

/// What the host computes besides the functions of `math`. Where one takes an integer, that comes as a float.
pub(in crate::backends::wasm) const FLOAT_IMPORTS: [MathFunction; 7] =
    [ROUND_F16, ROUND_BF16, ROUND_F32, F16_BITS, F16_FROM_BITS, POWER_F32, POWER_F64];

const fn binary(name: &'static str, compute: fn(f64, f64) -> f64) -> MathFunction {
    MathFunction { name, compute: Compute::Binary(compute) }
}

const ROUND_F16: MathFunction =
    binary("round_to_f16", |x, mode| FloatFormat::F16.round(x, Rounding::ALL[mode as usize]));
const ROUND_BF16: MathFunction =
    binary("round_to_bf16", |x, mode| FloatFormat::BF16.round(x, Rounding::ALL[mode as usize]));
const ROUND_F32: MathFunction =
    binary("round_to_f32", |x, mode| FloatFormat::F32.round(x, Rounding::ALL[mode as usize]));
const POWER_F32: MathFunction = binary("powi_f32", |x, exponent| repeated_product(x, exponent as i32, false));
const POWER_F64: MathFunction = binary("powi_f64", |x, exponent| repeated_product(x, exponent as i32, true));
pub(super) const F16_BITS: MathFunction =
    MathFunction { name: "f16_bits", compute: Compute::Unary(|x| FloatFormat::F16.encode(x) as f64) };
pub(super) const F16_FROM_BITS: MathFunction =
    MathFunction { name: "f16_from_bits", compute: Compute::Unary(|bits| FloatFormat::F16.decode(bits as u64)) };

/// The functions of C that are instructions, for an `f32` and for an `f64`.
const INSTRUCTIONS: [(&str, [Code; 2]); 5] = [
    ("floor", code![f32_floor, f64_floor]),
    ("ceil", code![f32_ceil, f64_ceil]),
    ("trunc", code![f32_trunc, f64_trunc]),
    ("roundeven", code![f32_nearest, f64_nearest]),
    ("copysign", code![f32_copysign, f64_copysign]),
];

impl Emitter<'_> {
    pub(super) fn on_floats(&mut self, scalar_op: ScalarOp, number: Number, operands: &[Operand]) -> Operand {
        let is_exact = matches!(scalar_op, ScalarOp::NegF | ScalarOp::AbsF);
        match (scalar_op, instruction(scalar_op, number.kind, false), operands) {
            (ScalarOp::Rsqrt, ..) => {
                let root = self.on_floats(ScalarOp::Sqrt, number, operands);
                self.on_floats(ScalarOp::DivF, number, &[number.constant(Scalar::Float(1.0)), root])
            }
            _ if number.is_half() && !is_exact => self.by_way_of_doubles(scalar_op, number, operands),
            (_, Some(code), _) => self.pure(code, operands),
            (ScalarOp::MinNumF, _, &[a, b]) => self.skipping_nan(ScalarOp::MinimumF, number, a, b),
            (ScalarOp::MaxNumF, _, &[a, b]) => self.skipping_nan(ScalarOp::MaximumF, number, a, b),
            (ScalarOp::Fma, _, &[a, b, c]) if number.kind == Kind::F32 => self.single_fma(a, b, c),
            (ScalarOp::Fma, ..) => self.call_helper(FMA, operands, &[Kind::F64])[0].into(),
            (ScalarOp::Math(function), ..) => match INSTRUCTIONS.iter().find(|(name, _)| *name == function.name) {
                Some((_, codes)) => self.pure(codes[usize::from(number.kind == Kind::F64)], operands),
                None if number.kind == Kind::F64 => self.host_computes(function, operands),
                None => self.by_way_of_doubles(scalar_op, number, operands),
            },
            _ => unreachable!("a test compiles the example of every scalar op"),
        }
    }

    fn by_way_of_doubles(&mut self, scalar_op: ScalarOp, number: Number, operands: &[Operand]) -> Operand {
        let doubles: List<_> = operands.iter().map(|&operand| self.as_double(operand)).collect();
        let result = self.on_floats(scalar_op, Number::DOUBLE, &doubles);
        self.rounded(result, number, Rounding::NearestEven)
    }

    fn skipping_nan(&mut self, extreme: ScalarOp, number: Number, a: Operand, b: Operand) -> Operand {
        let [a_is_nan, b_is_nan] = [a, b].map(|x| self.compare_floats(FloatPredicate::Uno, number.kind, false, x, x));
        wasm!(self, (select b (select a {self.on_floats(extreme, number, &[a, b])} b_is_nan) a_is_nan))
    }

    /// An exponent past 32 bits gives an undefined float.
    pub(super) fn power(&mut self, base: Operand, exponent: Operand, from: Number, to: Number) -> Operand {
        let exponent = self.convert_integer(exponent, from, Number::INDEX);
        let arguments = [self.as_double(base), wasm!(self, (f64_convert_i64_s exponent))];
        let power = self.host_computes(if to == Number::DOUBLE { POWER_F64 } else { POWER_F32 }, &arguments);
        let power = self.rounded(power, to, Rounding::NearestEven);
        wasm!(self, (select power {self.undefined(to)} (i64_eq exponent (i64_extend32_s exponent))))
    }

    pub(super) fn as_double(&mut self, float: Operand) -> Operand {
        if self.kind(float) == Kind::F32 { wasm!(self, (f64_promote_f32 float)) } else { float }
    }

    /// An `f64`, as a float of any format.
    pub(super) fn rounded(&mut self, double: Operand, to: Number, rounding: Rounding) -> Operand {
        let round = match to.format {
            Some(FloatFormat::F16) => ROUND_F16,
            Some(FloatFormat::BF16) => ROUND_BF16,
            Some(FloatFormat::F32) if rounding == Rounding::NearestEven => return wasm!(self, (f32_demote_f64 double)),
            Some(FloatFormat::F32) => ROUND_F32,
            _ => return double,
        };
        wasm!(self, (f32_demote_f64 {self.host_computes(round, &[double, f64::from(rounding as u8).into()])}))
    }

    pub(super) fn host_computes(&mut self, function: MathFunction, doubles: &[Operand]) -> Operand {
        let import = Import::Math(function.name, function.arity());
        self.parts.imports.insert(import);
        self.hoisted(Instr::Call(import.callee()), Kind::F64, doubles).into()
    }
}
