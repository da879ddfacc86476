//! Affine maps, and the arithmetic on indices that stays symbolic.

use super::super::code::Operand;
use super::super::linear::Linear;
use super::Emitter;
use super::scalars::Operation;
use super::values::{Held, Number};
use crate::dialects::affine::{self, AppliedMap};
use crate::dialects::mixed::Mixed;
use crate::interpret::{DIVISION_BY_ZERO, DIVISION_OVERFLOW};
use crate::ir::affine::{AffineExpr, AffineMap, Fault, Operator};
use crate::ir::{List, Op};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Division {
    TowardZero,
    Floor,
    Ceiling,
    /// With the sign of the dividend.
    Remainder,
    /// Never negative.
    Modulo,
}

impl Emitter<'_> {
    pub(super) fn mixed(&mut self, list: &[Mixed]) -> List<Linear> {
        list.iter().map(|entry| entry.as_value().map_or(entry.number().into(), |value| self.index(value))).collect()
    }

    pub(super) fn evaluate(&mut self, map: &AffineMap, inputs: &[Linear]) -> List<Linear> {
        let (dims, symbols) = inputs.split_at(map.dims);
        map.results.iter().map(|result| self.expression(result, dims, symbols)).collect()
    }

    fn expression(&mut self, expression: &AffineExpr, dims: &[Linear], symbols: &[Linear]) -> Linear {
        let (operator, sides) = match expression {
            AffineExpr::Constant(constant) => return (*constant).into(),
            AffineExpr::Dim(dim) => return dims[*dim].clone(),
            AffineExpr::Symbol(symbol) => return symbols[*symbol].clone(),
            AffineExpr::Binary(operator, sides) => (operator, sides),
        };
        let (a, b) = (self.expression(&sides.0, dims, symbols), self.expression(&sides.1, dims, symbols));
        let division = match operator {
            Operator::Add => return a.plus(&b, 1),
            Operator::Mul => return self.product(&a, &b),
            Operator::FloorDiv => Division::Floor,
            Operator::CeilDiv => Division::Ceiling,
            Operator::Mod => Division::Modulo,
        };
        if division == Division::Modulo {
            let is_negative = self.less(&b, &0.into());
            self.trap_if(is_negative, &String::from(Fault::NegativeModulus), &[]);
        }
        let complaints = [Fault::DivisionByZero, Fault::DivisionOverflow].map(String::from);
        self.check_division(&a, &b, division, 64, [&complaints[0], &complaints[1]]);
        self.divide(&a, &b, division)
    }

    /// The largest of a map's results, or the smallest.
    pub(super) fn extreme_result(&mut self, applied: &AppliedMap, is_maximum: bool) -> Linear {
        let inputs = self.indices(&applied.operands);
        let results = self.evaluate(&applied.map, &inputs).into_iter();
        results.reduce(|a, b| self.extreme(&a, &b, is_maximum)).unwrap_or_default()
    }

    pub(super) fn apply(&mut self, op: Op) -> Held {
        Held::Index(self.extreme_result(&AppliedMap::of(self.ir, op), self.ir.is(op, &affine::MAX)))
    }

    pub(super) fn divide_integers(&mut self, a: &Linear, b: &Linear, division: Division, bits: u32) -> Linear {
        self.check_division(a, b, division, bits, [DIVISION_BY_ZERO, DIVISION_OVERFLOW]);
        self.divide(a, b, division)
    }

    fn check_division(&mut self, a: &Linear, b: &Linear, division: Division, bits: u32, complaints: [&str; 2]) {
        let [by_zero, overflow] = complaints;
        let is_zero = wasm!(self, (i32_eqz {self.differs(b, &0.into())}));
        self.trap_if(is_zero, by_zero, &[]);
        if !matches!(division, Division::Remainder | Division::Modulo) {
            let is_minus_one = wasm!(self, (i32_eqz {self.differs(b, &(-1).into())}));
            let overflows = wasm!(self, (i32_and is_minus_one (i64_eq {self.value(a)} {i64::MIN >> (64 - bits)})));
            self.trap_if(overflows, overflow, &[]);
        }
    }

    fn divide(&mut self, a: &Linear, b: &Linear, division: Division) -> Linear {
        if let Some(divisor @ 1..) = b.as_constant().filter(|_| division != Division::Ceiling)
            && self.is_below(&0.into(), a, 0)
        {
            return self.divide_natural(a, divisor, matches!(division, Division::Remainder | Division::Modulo));
        }
        let (a, b) = (self.value(a), self.value(b));
        // The instruction would trap on 0, and may on -1. It gets neither, so it may be hoisted.
        let is_plain = b.bits().is_some_and(|divisor| divisor != 0 && divisor != -1);
        let is_awkward = if is_plain { Operand::FALSE } else { wasm!(self, (i64_le_u (i64_add b 1_i64) 1_i64)) };
        let safe = wasm!(self, (select 1_i64 b is_awkward));
        let quotient = wasm!(self, (select (i64_sub 0_i64 a) (i64_div_s a safe) is_awkward));
        let rest = wasm!(self, (i64_rem_s a safe));
        let (is_inexact, signs) = (wasm!(self, (i64_ne rest 0_i64)), wasm!(self, (i64_xor a b)));
        let result = match division {
            Division::TowardZero => quotient,
            Division::Floor => {
                wasm!(self, (i64_sub quotient (i64_extend_i32_u (i32_and is_inexact (i64_lt_s signs 0_i64)))))
            }
            Division::Ceiling => {
                wasm!(self, (i64_add quotient (i64_extend_i32_u (i32_and is_inexact (i64_ge_s signs 0_i64)))))
            }
            Division::Remainder => rest,
            Division::Modulo => wasm!(self, (select (i64_add rest b) rest (i64_lt_s rest 0_i64))),
        };
        self.linear(result)
    }

    /// With nothing negative, all ways of rounding down agree, and the result's range is known.
    fn divide_natural(&mut self, a: &Linear, divisor: i64, wants_rest: bool) -> Linear {
        if let Some(dividend) = a.as_constant() {
            return (if wants_rest { dividend % divisor } else { dividend / divisor }).into();
        }
        let (dividend, most) = (self.value(a), self.range(a).1.min(i64::MAX.into()) as i64);
        let (result, most) = match wants_rest {
            true => (wasm!(self, (i64_rem_u dividend divisor)), most.min(divisor - 1)),
            false => (wasm!(self, (i64_div_u dividend divisor)), most / divisor),
        };
        self.bound(result, &[0.into()], &[most.into()]);
        self.linear(result)
    }

    /// For an op on integers of 64 bits that are surely defined.
    pub(super) fn symbolic(&mut self, op: Op, operation: Operation) -> Option<Linear> {
        let ir = self.ir;
        let is_index = |this: &Self, ty| ir.is_scalar(ty) && this.number(ty) == Number::INDEX;
        let mut operands = List::<Linear>::new();
        for &operand in ir.operands(op) {
            operands.push(match self.held(operand) {
                _ if !is_index(self, ir.ty(operand)) || !is_index(self, ir.result_type(op)) => return None,
                Held::Index(index) => index,
                Held::Lanes(held) if !held.is_doubtful => {
                    let plain = self.untag(held.lanes[0]);
                    self.linear(plain)
                }
                _ => return None,
            });
        }
        Some(match (operation, &operands[..]) {
            (Operation::Convert, [only]) => only.clone(),
            (Operation::Add, [a, b]) => a.plus(b, 1),
            (Operation::Subtract, [a, b]) => a.plus(b, -1),
            (Operation::Multiply, [a, b]) => self.product(a, b),
            (Operation::Divide(division), [a, b]) => self.divide_integers(a, b, division, 64),
            (Operation::Choose("slt"), [a, b]) => self.extreme(a, b, false),
            (Operation::Choose("sgt"), [a, b]) => self.extreme(a, b, true),
            _ => return None,
        })
    }
}
