//! `a * b + c` with one rounding, for which WebAssembly has no instruction.
//!
//! The exact result is held as a sum of floats. Its lower part is rounded to odd, which keeps a trace of what was lost,
//! so that the last rounding goes the right way.

use super::builder::Builder;
use super::code::{Function, Kind, Local, Operand};
use super::runtime::start;
use super::simd::lanes_of;

pub(super) const FMA: &str = "runtime.fma";

impl Builder {
    /// The product of two `f32`s is exact as an `f64`.
    pub fn single_fma(&mut self, a: Operand, b: Operand, c: Operand) -> Operand {
        let product = wasm!(self, (f64_mul (f64_promote_f32 a) (f64_promote_f32 b)));
        let addend = wasm!(self, (f64_promote_f32 c));
        wasm!(self, (f32_demote_f64 {self.sum_to_odd(product, addend)}))
    }

    /// As [`Builder::single_fma`] on four lanes, two at a time.
    pub fn packed_single_fma(&mut self, operands: [&[Operand]; 3]) -> Option<Local> {
        let mut lanes = Vec::new();
        for at in [0, 2] {
            let [a, b, c] = operands.map(|lanes| self.promoted(lanes[at], lanes[at + 1]));
            let product = wasm!(self, (f64x2_mul a b));
            let pair = wasm!(self, (f32x4_demote_f64x2_zero {self.packed_sum_to_odd(product, c)}));
            lanes.extend(lanes_of(pair.local()?, Kind::F32).take(2));
        }
        Some(self.pack(&lanes))
    }

    /// Two `f32`s as an `f64x2`.
    fn promoted(&mut self, first: Operand, second: Operand) -> Operand {
        let low = match (first, second) {
            (Operand::Lane(vector, _, 0), Operand::Lane(other, _, 1)) if vector == other => vector,
            _ => self.pack(&[first, second, first, second]),
        };
        wasm!(self, (f64x2_promote_low_f32x4 low))
    }

    fn packed_sum_to_odd(&mut self, a: Operand, b: Operand) -> Operand {
        let sum = wasm!(self, (f64x2_add a b));
        let part = wasm!(self, (f64x2_sub sum a));
        let error = wasm!(self, (f64x2_add (f64x2_sub a (f64x2_sub sum part)) (f64x2_sub b part)));
        let is_inexact = wasm!(self, (f64x2_lt {self.pack(&[0.0.into(); 2])} (f64x2_abs error)));
        let truncated = wasm!(self, (i64x2_sub sum (i64x2_shr_u (v128_and (v128_xor sum error) is_inexact) 63)));
        wasm!(self, (v128_or truncated (i64x2_shr_u is_inexact 63)))
    }

    /// The rounded sum, and what that lacks.
    fn exact_sum(&mut self, a: Operand, b: Operand) -> (Operand, Operand) {
        let sum = wasm!(self, (f64_add a b));
        let part = wasm!(self, (f64_sub sum a));
        (sum, wasm!(self, (f64_add (f64_sub a (f64_sub sum part)) (f64_sub b part))))
    }

    /// If the sum is inexact, this is the neighbour whose last bit is set.
    fn sum_to_odd(&mut self, a: Operand, b: Operand) -> Operand {
        let (sum, error) = self.exact_sum(a, b);
        let bits = wasm!(self, (i64_reinterpret_f64 sum));
        let truncated = wasm!(self, (i64_sub bits (i64_shr_u (i64_xor bits (i64_reinterpret_f64 error)) 63_i64)));
        wasm!(self, (select (f64_reinterpret_i64 (i64_or truncated 1_i64)) sum (f64_gt (f64_abs error) 0.0)))
    }

    /// Two floats of 26 bits each, whose products are exact.
    fn halves(&mut self, x: Operand) -> (Operand, Operand) {
        let spread = wasm!(self, (f64_mul x 134_217_729.0));
        let high = wasm!(self, (f64_sub spread (f64_sub spread x)));
        (high, wasm!(self, (f64_sub x high)))
    }

    /// A finite float that is not zero, as one of a size from 1 to 2 and a power of two.
    fn split_exponent(&mut self, x: Operand) -> (Operand, Operand) {
        let is_tiny = wasm!(self, (f64_lt (f64_abs x) {f64::MIN_POSITIVE}));
        let bits = wasm!(self, (i64_reinterpret_f64 (select (f64_mul x {2_f64.powi(64)}) x is_tiny)));
        let exponent =
            wasm!(self, (i64_sub (i64_and (i64_shr_u bits 52_i64) 0x7FF_i64) (select 1087_i64 1023_i64 is_tiny)));
        (wasm!(self, (f64_reinterpret_i64 (i64_or (i64_and bits {!(0x7FF_i64 << 52)}) {1023_i64 << 52}))), exponent)
    }

    fn clamp(&mut self, x: Operand, reach: i64) -> Operand {
        wasm!(self, (select reach (select {-reach} x (i64_lt_s x {-reach})) (i64_gt_s x reach)))
    }

    /// Multiplies by a power of two in two steps, of which only the second may round.
    fn scale(&mut self, x: Operand, exponent: Operand) -> Operand {
        let second = self.clamp(exponent, 1022);
        let rest = wasm!(self, (i64_sub exponent second));
        [self.clamp(rest, 700), second].into_iter().fold(
            x,
            |x, exponent| wasm!(self, (f64_mul x (f64_reinterpret_i64 (i64_shl (i64_add exponent 1023_i64) 52_i64)))),
        )
    }
}

pub(super) fn double_fma() -> Function {
    let (mut f, parameters) = start([("a", Kind::F64), ("b", Kind::F64), ("c", Kind::F64)]);
    let [a, b, c] = parameters.map(Operand::from);
    let [is_a_plain, is_b_plain, is_c_plain] =
        [a, b, c].map(|x| wasm!(f, (i32_and (f64_ne x 0.0) (f64_lt (f64_abs x) {f64::INFINITY}))));
    let unfused = wasm!(f, (f64_add (f64_mul a b) c));
    let has_exact_product = wasm!(f, (i32_eqz (i32_and is_a_plain is_b_plain)));
    f.return_if(has_exact_product, &[unfused]);
    let one_term = wasm!(f, (select (f64_mul a b) c (f64_eq c 0.0)));
    let has_one_term = wasm!(f, (i32_eqz is_c_plain));
    f.return_if(has_one_term, &[one_term]);

    // Near 1, nothing overflows or underflows. An addend far below the product only needs to leave its trace.
    let [(x, x_exponent), (y, y_exponent), (z, z_exponent)] = [a, b, c].map(|number| f.split_exponent(number));
    let exponent = wasm!(f, (i64_add x_exponent y_exponent));
    let lead = wasm!(f, (i64_sub z_exponent exponent));
    let is_product_lost = wasm!(f, (i64_gt_s lead 110_i64));
    f.return_if(is_product_lost, &[c]);
    let lead = f.clamp(lead, 200);
    let addend = f.scale(z, lead);
    let (x1, x2) = f.halves(x);
    let (y1, y2) = f.halves(y);
    let high = wasm!(f, (f64_mul x y));
    let upper_error = wasm!(f, (f64_add (f64_add (f64_sub (f64_mul x1 y1) high) (f64_mul x1 y2)) (f64_mul x2 y1)));
    let low = wasm!(f, (f64_add upper_error (f64_mul x2 y2)));
    let (sum, sum_error) = f.exact_sum(high, addend);
    let rest = f.sum_to_odd(sum_error, low);
    let (rounded, error) = f.exact_sum(sum, rest);

    // A subnormal result is rounded once more. If that meets a tie, the first rounding's error decides it.
    let result = f.scale(rounded, exponent);
    let undo = wasm!(f, (i64_sub 0_i64 exponent));
    let lost = wasm!(f, (f64_sub rounded {f.scale(result, undo)}));
    let mirrored = wasm!(f, (f64_add rounded lost));
    let other = f.scale(mirrored, exponent);
    let is_tie =
        wasm!(f, (i32_and (f64_eq {f.scale(other, undo)} mirrored) (f64_le (f64_abs result) {f64::MIN_POSITIVE})));
    let chosen = wasm!(f, (select other result (i32_and is_tie (f64_gt (f64_mul lost error) 0.0))));
    f.leave_function(&[chosen]);
    f.finish(FMA.into(), vec![Kind::F64], None)
}
