//! The predicates of `cmpi` and `cmpf`.

use super::super::code::{Kind, Operand};
use super::Emitter;
use super::values::Number;

impl Emitter<'_> {
    pub(super) fn compare(&mut self, predicate: &str, number: Number, a: Operand, b: Operand) -> Operand {
        if number.kind.is_float() {
            return self.compare_floats(predicate, number.kind, false, a, b);
        }
        // As a signed number, true is the smaller.
        let (a, b) = if number.bits == 1 && predicate.starts_with('s') { (b, a) } else { (a, b) };
        let codes = match predicate {
            "eq" => code![i32_eq, i64_eq],
            "ne" => code![i32_ne, i64_ne],
            "slt" => code![i32_lt_s, i64_lt_s],
            "sle" => code![i32_le_s, i64_le_s],
            "sgt" => code![i32_gt_s, i64_gt_s],
            "sge" => code![i32_ge_s, i64_ge_s],
            "ult" => code![i32_lt_u, i64_lt_u],
            "ule" => code![i32_le_u, i64_le_u],
            "ugt" => code![i32_gt_u, i64_gt_u],
            _ => code![i32_ge_u, i64_ge_u],
        };
        self.pure(codes[number.kind as usize], &[a, b])
    }

    /// Of two floats of this kind, or of two `v128`s of them. An unordered predicate is an ordered one's opposite.
    pub(super) fn compare_floats(
        &mut self,
        predicate: &str,
        kind: Kind,
        is_packed: bool,
        a: Operand,
        b: Operand,
    ) -> Operand {
        const OPPOSITES: [(&str, &str); 8] = [
            ("ueq", "one"),
            ("ugt", "ole"),
            ("uge", "olt"),
            ("ult", "oge"),
            ("ule", "ogt"),
            ("une", "oeq"),
            ("uno", "ord"),
            ("true", "false"),
        ];
        let column = usize::from(kind == Kind::F64) + 2 * usize::from(is_packed);
        let [less, at_most] =
            [code![f32_lt, f64_lt, f32x4_lt, f64x2_lt], code![f32_le, f64_le, f32x4_le, f64x2_le]].map(|it| it[column]);
        let [not, or] = if is_packed { code![v128_not, v128_or] } else { code![i32_eqz, i32_or] };
        if let Some((_, opposite)) = OPPOSITES.iter().find(|(unordered, _)| *unordered == predicate) {
            let ordered = self.compare_floats(opposite, kind, is_packed, a, b);
            return self.pure(not, &[ordered]);
        }
        match predicate {
            "oeq" => self.pure(code![f32_eq, f64_eq, f32x4_eq, f64x2_eq][column], &[a, b]),
            "olt" => self.pure(less, &[a, b]),
            "ogt" => self.pure(less, &[b, a]),
            "ole" => self.pure(at_most, &[a, b]),
            "oge" => self.pure(at_most, &[b, a]),
            "false" => self.pure(less, &[a, a]),
            _ => {
                let ways =
                    [self.pure(less, &[a, b]), self.pure(if predicate == "one" { less } else { at_most }, &[b, a])];
                self.pure(or, &ways)
            }
        }
    }

    /// Of two `v128`s, if there is an instruction for it.
    pub(super) fn compare_packed(&mut self, predicate: &str, kind: Kind, a: Operand, b: Operand) -> Option<Operand> {
        if kind.is_float() {
            return Some(self.compare_floats(predicate, kind, true, a, b));
        }
        let codes = match predicate {
            "eq" => code![i32x4_eq, i64x2_eq],
            "ne" => code![i32x4_ne, i64x2_ne],
            "slt" => code![i32x4_lt_s, i64x2_lt_s],
            "sle" => code![i32x4_le_s, i64x2_le_s],
            "sgt" => code![i32x4_gt_s, i64x2_gt_s],
            "sge" => code![i32x4_ge_s, i64x2_ge_s],
            _ => return None,
        };
        Some(self.pure(codes[kind as usize], &[a, b]))
    }
}
