//! The predicates of `cmpi` and `cmpf`.

use super::super::code::{Kind, Operand};
use super::Emitter;
use super::values::Number;
use crate::interpret::{FloatPredicate, IntPredicate};

impl Emitter<'_> {
    pub(super) fn compare_integers(
        &mut self,
        predicate: IntPredicate,
        number: Number,
        a: Operand,
        b: Operand,
    ) -> Operand {
        // As a signed number, true is the smaller.
        let (a, b) = if number.bits == 1 && predicate.is_signed() { (b, a) } else { (a, b) };
        let codes = match predicate {
            IntPredicate::Eq => code![i32_eq, i64_eq],
            IntPredicate::Ne => code![i32_ne, i64_ne],
            IntPredicate::Slt => code![i32_lt_s, i64_lt_s],
            IntPredicate::Sle => code![i32_le_s, i64_le_s],
            IntPredicate::Sgt => code![i32_gt_s, i64_gt_s],
            IntPredicate::Sge => code![i32_ge_s, i64_ge_s],
            IntPredicate::Ult => code![i32_lt_u, i64_lt_u],
            IntPredicate::Ule => code![i32_le_u, i64_le_u],
            IntPredicate::Ugt => code![i32_gt_u, i64_gt_u],
            IntPredicate::Uge => code![i32_ge_u, i64_ge_u],
        };
        self.pure(codes[number.kind as usize], &[a, b])
    }

    /// Of two floats of this kind, or of two `v128`s of them. An unordered predicate is an ordered one's opposite.
    pub(super) fn compare_floats(
        &mut self,
        predicate: FloatPredicate,
        kind: Kind,
        is_packed: bool,
        a: Operand,
        b: Operand,
    ) -> Operand {
        let column = usize::from(kind == Kind::F64) + 2 * usize::from(is_packed);
        let [less, at_most] =
            [code![f32_lt, f64_lt, f32x4_lt, f64x2_lt], code![f32_le, f64_le, f32x4_le, f64x2_le]].map(|it| it[column]);
        let [not, or] = if is_packed { code![v128_not, v128_or] } else { code![i32_eqz, i32_or] };
        if let Some(opposite) = predicate.ordered_opposite() {
            let ordered = self.compare_floats(opposite, kind, is_packed, a, b);
            return self.pure(not, &[ordered]);
        }
        match predicate {
            FloatPredicate::Oeq => self.pure(code![f32_eq, f64_eq, f32x4_eq, f64x2_eq][column], &[a, b]),
            FloatPredicate::Olt => self.pure(less, &[a, b]),
            FloatPredicate::Ogt => self.pure(less, &[b, a]),
            FloatPredicate::Ole => self.pure(at_most, &[a, b]),
            FloatPredicate::Oge => self.pure(at_most, &[b, a]),
            FloatPredicate::False => self.pure(less, &[a, a]),
            _ => {
                let ways = [
                    self.pure(less, &[a, b]),
                    self.pure(if predicate == FloatPredicate::One { less } else { at_most }, &[b, a]),
                ];
                self.pure(or, &ways)
            }
        }
    }

    /// Of two `v128`s of integers, if there is an instruction for it.
    pub(super) fn compare_packed(
        &mut self,
        predicate: IntPredicate,
        kind: Kind,
        a: Operand,
        b: Operand,
    ) -> Option<Operand> {
        let codes = match predicate {
            IntPredicate::Eq => code![i32x4_eq, i64x2_eq],
            IntPredicate::Ne => code![i32x4_ne, i64x2_ne],
            IntPredicate::Slt => code![i32x4_lt_s, i64x2_lt_s],
            IntPredicate::Sle => code![i32x4_le_s, i64x2_le_s],
            IntPredicate::Sgt => code![i32x4_gt_s, i64x2_gt_s],
            IntPredicate::Sge => code![i32x4_ge_s, i64x2_ge_s],
            _ => return None,
        };
        Some(self.pure(codes[kind as usize], &[a, b]))
    }
}
