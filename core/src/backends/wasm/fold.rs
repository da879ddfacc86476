//! Folds what the emitter's own checks and addresses compute from constants, so that fixed shapes leave no code.

use super::code::Operand;
use super::opcodes::Code;

pub(super) fn fold(code: Code, arguments: &[Operand]) -> Option<Operand> {
    let first = arguments[0];
    let last = arguments[arguments.len() - 1];
    let float = |bits: i64| f64::from_bits(bits as u64);
    let integer = |bits| Operand::from_bits(code.result(), bits);
    let flag = |holds: bool| Operand::from(i32::from(holds));
    Some(match (code, first.bits(), last.bits()) {
        (Code::i32_or | Code::i32_add | Code::i64_add, Some(0), _) => last,
        (Code::i32_or | Code::i32_add | Code::i64_add, _, Some(0)) | (Code::i32_mul | Code::i64_mul, _, Some(1)) => {
            first
        }
        (Code::i32_and, Some(0), _) | (Code::i32_and, _, Some(0)) => Operand::FALSE,
        (_, Some(a), Some(b)) => match code {
            Code::i32_wrap_i64 | Code::i64_extend_i32_s => integer(a),
            Code::i32_add | Code::i64_add => integer(a.wrapping_add(b)),
            Code::i32_and => integer(a & b),
            Code::i64_shl => integer(a.wrapping_shl(b as u32)),
            Code::i32_eqz | Code::i64_eqz => flag(a == 0),
            Code::i32_eq | Code::i64_eq => flag(a == b),
            Code::i32_ne | Code::i64_ne => flag(a != b),
            Code::i64_lt_s => flag(a < b),
            Code::i64_trunc_sat_f64_s => integer(float(a) as i64),
            Code::f64_convert_i64_s => (a as f64).into(),
            Code::f64_add => (float(a) + float(b)).into(),
            Code::f64_mul => (float(a) * float(b)).into(),
            Code::f64_lt => flag(float(a) < float(b)),
            _ => return None,
        },
        _ => return None,
    })
}
