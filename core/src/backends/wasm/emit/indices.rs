//! The arithmetic on indices that stays symbolic.

use super::super::code::Operand;
use super::super::linear::Linear;
use super::Emitter;
use super::values::{Number, Repr};
use crate::interpret::{Cast, DIVISION_BY_ZERO, DIVISION_OVERFLOW, Division, IntPredicate, ScalarOp};
use crate::ir::{List, Mixed, Op};

impl Emitter<'_> {
    pub(super) fn mixed(&mut self, list: &[Mixed]) -> List<Linear> {
        list.iter().map(|entry| entry.as_value().map_or(entry.number().into(), |value| self.index(value))).collect()
    }

    pub(super) fn divide_integers(&mut self, a: &Linear, b: &Linear, division: Division, bits: u32) -> Linear {
        let is_zero = wasm!(self, (i32_eqz {self.differs(b, &0.into())}));
        self.trap_if(is_zero, DIVISION_BY_ZERO, &[]);
        if division != Division::Remainder {
            let is_minus_one = wasm!(self, (i32_eqz {self.differs(b, &(-1).into())}));
            let overflows = wasm!(self, (i32_and is_minus_one (i64_eq {self.value(a)} {i64::MIN >> (64 - bits)})));
            self.trap_if(overflows, DIVISION_OVERFLOW, &[]);
        }
        self.divide(a, b, division)
    }

    fn divide(&mut self, a: &Linear, b: &Linear, division: Division) -> Linear {
        if let Some(divisor @ 1..) = b.as_constant().filter(|_| division != Division::Ceiling)
            && self.is_below(&0.into(), a, 0)
        {
            return self.divide_natural(a, divisor, division == Division::Remainder);
        }
        let a = self.value(a);
        let b = self.value(b);
        // The instruction would trap on 0, and may on -1. It gets neither, so it may be hoisted.
        let is_plain = b.bits().is_some_and(|divisor| divisor != 0 && divisor != -1);
        let is_awkward = if is_plain { Operand::FALSE } else { wasm!(self, (i64_le_u (i64_add b 1_i64) 1_i64)) };
        let safe = wasm!(self, (select 1_i64 b is_awkward));
        let quotient = wasm!(self, (select (i64_sub 0_i64 a) (i64_div_s a safe) is_awkward));
        let rest = wasm!(self, (i64_rem_s a safe));
        let is_inexact = wasm!(self, (i64_ne rest 0_i64));
        let signs = wasm!(self, (i64_xor a b));
        let result = match division {
            Division::TowardZero => quotient,
            Division::Floor => {
                wasm!(self, (i64_sub quotient (i64_extend_i32_u (i32_and is_inexact (i64_lt_s signs 0_i64)))))
            }
            Division::Ceiling => {
                wasm!(self, (i64_add quotient (i64_extend_i32_u (i32_and is_inexact (i64_ge_s signs 0_i64)))))
            }
            Division::Remainder => rest,
        };
        self.linear(result)
    }

    /// With nothing negative, all ways of rounding down agree, and the result's range is known.
    fn divide_natural(&mut self, a: &Linear, divisor: i64, wants_rest: bool) -> Linear {
        if let Some(dividend) = a.as_constant() {
            return (if wants_rest { dividend % divisor } else { dividend / divisor }).into();
        }
        let dividend = self.value(a);
        let most = self.range(a).1.min(i64::MAX.into()) as i64;
        let (result, most) = match wants_rest {
            true => (wasm!(self, (i64_rem_u dividend divisor)), most.min(divisor - 1)),
            false => (wasm!(self, (i64_div_u dividend divisor)), most / divisor),
        };
        self.bound(result, &[0.into()], &[most.into()]);
        self.linear(result)
    }

    /// For an op on integers of 64 bits that are surely defined.
    pub(super) fn symbolic(&mut self, op: Op, scalar_op: ScalarOp) -> Option<Repr> {
        let ir = self.ir;
        let is_index = |this: &Self, ty| ir.is_scalar(ty) && this.number(ty) == Number::INDEX;
        let mut operands = List::<Linear>::new();
        for &operand in ir.operands(op) {
            operands.push(match self.repr(operand) {
                _ if !is_index(self, ir.ty(operand)) => return None,
                Repr::Index(index) => index,
                Repr::Lanes(repr) if !repr.is_doubtful => {
                    let plain = self.untag(repr.lanes[0]);
                    self.linear(plain)
                }
                _ => return None,
            });
        }
        if let (ScalarOp::CmpI(predicate), [a, b]) = (scalar_op, &operands[..]) {
            return self.proven_order(predicate, a, b).map(|holds| Repr::lanes([i32::from(holds).into()], false));
        }
        if !is_index(self, ir.result_type(op)) {
            return None;
        }
        Some(Repr::Index(match (scalar_op, &operands[..]) {
            (ScalarOp::Cast(Cast::Index | Cast::UnsignedIndex), [only]) => only.clone(),
            (ScalarOp::AddI, [a, b]) => a.plus(b, 1),
            (ScalarOp::SubI, [a, b]) => a.plus(b, -1),
            (ScalarOp::MulI, [a, b]) => self.product(a, b),
            (ScalarOp::Divide(division), [a, b]) => self.divide_integers(a, b, division, 64),
            (ScalarOp::MinSI, [a, b]) => self.extreme(a, b, false),
            (ScalarOp::MaxSI, [a, b]) => self.extreme(a, b, true),
            _ => return None,
        }))
    }

    /// A lowered `mod` or `floordiv` tests signs. Deciding those keeps its range known, and so spares bounds checks.
    fn proven_order(&self, predicate: IntPredicate, a: &Linear, b: &Linear) -> Option<bool> {
        let (low, high, gap) = match predicate {
            IntPredicate::Slt => (a, b, 1),
            IntPredicate::Sle => (a, b, 0),
            IntPredicate::Sgt => (b, a, 1),
            IntPredicate::Sge => (b, a, 0),
            IntPredicate::Eq => return Some(a.plus(b, -1).as_constant()? == 0),
            IntPredicate::Ne => return Some(a.plus(b, -1).as_constant()? != 0),
            _ => return None,
        };
        if self.is_below(low, high, gap) { Some(true) } else { self.is_below(high, low, 1 - gap).then_some(false) }
    }
}
