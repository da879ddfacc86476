//! Folds what the emitter's own checks and addresses compute from constants, so that fixed shapes leave no code.

use super::code::{Code, Operand};

pub(super) fn fold(code: Code, arguments: &[Operand]) -> Option<Operand> {
    let (first, last) = (arguments[0], arguments[arguments.len() - 1]);
    let float = |bits: i64| f64::from_bits(bits as u64);
    let integer = |bits| Operand::from_bits(code.result(), bits);
    let flag = |holds: bool| Operand::from(i32::from(holds));
    Some(match (code.name, first.bits(), last.bits()) {
        ("i32_or" | "i32_add" | "i64_add", Some(0), _) => last,
        ("i32_or" | "i32_add" | "i64_add", _, Some(0)) | ("i32_mul" | "i64_mul", _, Some(1)) => first,
        ("i32_and", Some(0), _) | ("i32_and", _, Some(0)) => Operand::FALSE,
        (name, Some(a), Some(b)) => match name {
            "i32_wrap_i64" | "i64_extend_i32_s" => integer(a),
            "i32_add" | "i64_add" => integer(a.wrapping_add(b)),
            "i32_and" => integer(a & b),
            "i32_eqz" | "i64_eqz" => flag(a == 0),
            "i32_eq" | "i64_eq" => flag(a == b),
            "i32_ne" | "i64_ne" => flag(a != b),
            "i64_lt_s" => flag(a < b),
            "i64_trunc_sat_f64_s" => integer(float(a) as i64),
            "f64_convert_i64_s" => (a as f64).into(),
            "f64_add" => (float(a) + float(b)).into(),
            "f64_mul" => (float(a) * float(b)).into(),
            "f64_lt" => flag(float(a) < float(b)),
            _ => return None,
        },
        _ => return None,
    })
}
