//! What each arithmetic op does to one lane.

use super::super::code::{Code, Kind, Operand};
use super::super::fma::FMA;
use super::Emitter;
use super::indices::Division;
use super::values::Number;
use crate::dialects::arith;
use crate::ir::{Ir, List, Op};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Operation {
    Add,
    Subtract,
    Multiply,
    /// The instructions for `f32`, `f64` and `v128`s of each.
    Float([Code; 4]),
    /// The instructions for `i32`, `i64` and `v128`.
    Bitwise([Code; 3]),
    Divide(Division),
    Compare(&'static str),
    /// The first operand if this predicate holds of the two, and else the second.
    Choose(&'static str),
    /// The second operand if the first is NaN, or if this predicate holds of the second and the first.
    ChooseNumber(&'static str),
    Select,
    Convert,
    ZeroExtend,
    MultiplyAdd,
}

impl Operation {
    pub fn of(ir: &Ir, op: Op) -> Option<Operation> {
        match ir.def(op).name.split_once('.')? {
            ("arith", "cmpi" | "cmpf") | ("llvm", "icmp" | "fcmp") => {
                Some(Operation::Compare(arith::predicate(ir, op)))
            }
            ("arith" | "math" | "vector" | "llvm", name) => Operation::named(name.trim_start_matches("intr.")),
            _ => None,
        }
    }

    /// By the name of an op without its dialect, or of a kind of reduction.
    pub fn named(name: &str) -> Option<Operation> {
        use Operation::*;
        Some(match name {
            "add" | "addi" | "addf" | "fadd" => Add,
            "sub" | "subi" | "subf" | "fsub" => Subtract,
            "mul" | "muli" | "mulf" | "fmul" => Multiply,
            "divf" | "fdiv" => Float(code![f32_div, f64_div, f32x4_div, f64x2_div]),
            "negf" | "fneg" => Float(code![f32_neg, f64_neg, f32x4_neg, f64x2_neg]),
            "absf" | "fabs" => Float(code![f32_abs, f64_abs, f32x4_abs, f64x2_abs]),
            "sqrt" => Float(code![f32_sqrt, f64_sqrt, f32x4_sqrt, f64x2_sqrt]),
            "maximumf" | "maximum" => Float(code![f32_max, f64_max, f32x4_max, f64x2_max]),
            "minimumf" | "minimum" => Float(code![f32_min, f64_min, f32x4_min, f64x2_min]),
            "and" | "andi" => Bitwise(code![i32_and, i64_and, v128_and]),
            "or" | "ori" => Bitwise(code![i32_or, i64_or, v128_or]),
            "xor" | "xori" => Bitwise(code![i32_xor, i64_xor, v128_xor]),
            "divsi" | "sdiv" => Divide(Division::TowardZero),
            "remsi" | "srem" => Divide(Division::Remainder),
            "floordivsi" => Divide(Division::Floor),
            "ceildivsi" => Divide(Division::Ceiling),
            "minsi" | "smin" => Choose("slt"),
            "maxsi" | "smax" => Choose("sgt"),
            "minui" => Choose("ult"),
            "maxui" => Choose("ugt"),
            "minnumf" => ChooseNumber("olt"),
            "maxnumf" => ChooseNumber("ogt"),
            "select" => Select,
            "index_cast" | "extsi" | "trunci" | "sitofp" | "fptosi" | "sext" | "trunc" | "fpext" => Convert,
            "zext" => ZeroExtend,
            "fma" => MultiplyAdd,
            _ => return None,
        })
    }

    /// The one instruction that does it to operands of this kind, or to `v128`s of them, if there is one.
    pub fn code(self, kind: Kind, is_packed: bool) -> Option<Code> {
        let column = kind as usize + 4 * usize::from(is_packed);
        Some(match self {
            Operation::Add => {
                code![i32_add, i64_add, f32_add, f64_add, i32x4_add, i64x2_add, f32x4_add, f64x2_add][column]
            }
            Operation::Subtract => {
                code![i32_sub, i64_sub, f32_sub, f64_sub, i32x4_sub, i64x2_sub, f32x4_sub, f64x2_sub][column]
            }
            Operation::Multiply => {
                code![i32_mul, i64_mul, f32_mul, f64_mul, i32x4_mul, i64x2_mul, f32x4_mul, f64x2_mul][column]
            }
            Operation::Float(codes) => codes[usize::from(kind == Kind::F64) + 2 * usize::from(is_packed)],
            Operation::Bitwise(codes) => codes[if is_packed { 2 } else { kind as usize }],
            _ => return None,
        })
    }
}

impl Emitter<'_> {
    /// `from` is how the last operand is held, and `to` the result.
    pub(super) fn on_lanes(&mut self, operation: Operation, from: Number, to: Number, lanes: &[Operand]) -> Operand {
        match operation {
            Operation::Select => self.select(lanes[1], lanes[2], lanes[0]),
            Operation::Convert if from.kind.is_float() && !to.kind.is_float() => self.truncate(lanes[0], to),
            _ => {
                let operands: List<_> = lanes.iter().map(|&lane| self.untag(lane)).collect();
                let result = self.scalar(operation, from, to, &operands);
                self.tag(result, to)
            }
        }
    }

    /// On plain numbers.
    fn scalar(&mut self, operation: Operation, from: Number, to: Number, operands: &[Operand]) -> Operand {
        let (first, last) = (operands[0], operands[operands.len() - 1]);
        if let Some(code) = operation.code(from.kind, false) {
            let result = self.pure(code, operands);
            return if matches!(operation, Operation::Bitwise(_)) { result } else { self.wrap(result, to) };
        }
        match operation {
            Operation::Divide(division) => {
                let [a, b] = [first, last].map(|operand| {
                    let wide = self.convert_integer(operand, from, Number::INDEX);
                    self.linear(wide)
                });
                let result = self.divide_integers(&a, &b, division, from.bits);
                let result = self.value(&result);
                self.convert_integer(result, Number::INDEX, to)
            }
            Operation::Compare(predicate) => self.compare(predicate, from, first, last),
            Operation::Choose(predicate) => {
                wasm!(self, (select first last {self.compare(predicate, from, first, last)}))
            }
            Operation::ChooseNumber(predicate) => {
                let (is_nan, is_beaten) =
                    (self.compare("uno", from, first, first), self.compare(predicate, from, last, first));
                wasm!(self, (select last first (i32_or is_nan is_beaten)))
            }
            Operation::MultiplyAdd if from.kind == Kind::F32 => self.single_fma(first, operands[1], last),
            Operation::MultiplyAdd => self.call_helper(FMA, operands, &[Kind::F64])[0].into(),
            Operation::ZeroExtend => {
                let wide = wasm!(self, (i64_and {self.convert_integer(first, from, Number::INDEX)} {(1_i64 << from.bits) - 1}));
                self.convert_integer(wide, Number::INDEX, to)
            }
            _ if to.kind.is_float() && from.kind.is_float() => wasm!(self, (f64_promote_f32 first)),
            _ if to.kind.is_float() => {
                let wide = self.convert_integer(first, from, Number::INDEX);
                self.pure(code![f32_convert_i64_s, f64_convert_i64_s][usize::from(to.kind == Kind::F64)], &[wide])
            }
            _ => self.convert_integer(first, from, to),
        }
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
        let (whole, bound) = (wasm!(self, (f64_trunc float)), 2_f64.powi(to.bits as i32 - 1));
        wasm!(self, (select {self.tag(integer, to)} {self.undefined(to)} (i32_and (f64_ge whole {-bound}) (f64_lt whole bound))))
    }
}
