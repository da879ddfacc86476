//! Operators, and the methods of `APInt` and `APFloat`. Plain integers have 64 bits.

use super::Object::{self, ApFloat, ApInt, Bool, Float, Int, Null, Unsigned};
use super::{Fault, cannot_take};
use crate::interpret::unsigned;

pub(super) fn unary(operator: &str, operand: &Object) -> Result<Object, Fault> {
    Ok(match (operator, operand) {
        ("-", Int(a)) => Int(a.wrapping_neg()),
        ("-", Float(a)) => Float(-a),
        ("-", &ApInt(a, bits)) => ap_int(a.wrapping_neg(), bits),
        ("-", &ApFloat(a, bits)) => ApFloat(-a, bits),
        ("-", Unsigned(a)) => Unsigned(a.wrapping_neg()),
        ("~", Unsigned(a)) => Unsigned(!a),
        ("~", Int(a)) => Int(!a),
        ("~", &ApInt(a, bits)) => ap_int(!a, bits),
        _ => return Err(cannot_take(operator, std::slice::from_ref(operand))),
    })
}

pub(super) fn binary(operator: &str, left: &Object, right: &Object) -> Result<Object, Fault> {
    let result = match (left, right) {
        (Bool(a), _) => return binary(operator, &Int((*a).into()), right),
        (_, Bool(b)) => return binary(operator, left, &Int((*b).into())),
        (&Int(a), &Int(b)) => compare(operator, a, b).or(of_integers(operator, a, b)?.map(Int)),
        (&Unsigned(a), &Unsigned(b)) => compare(operator, a, b).or(of_unsigned(operator, a, b)?.map(Unsigned)),
        (Unsigned(_), &Int(b)) => return binary(operator, left, &Unsigned(b as u64)),
        (&Int(a), Unsigned(_)) if !matches!(operator, "<<" | ">>") => {
            return binary(operator, &Unsigned(a as u64), right);
        }
        (&Unsigned(a), Float(_)) => return binary(operator, &Float(a as f64), right),
        (Float(_), &Unsigned(b)) => return binary(operator, left, &Float(b as f64)),
        (_, &Unsigned(b)) => return binary(operator, left, &Int(b as i64)),
        (&Int(a), Float(_)) => return binary(operator, &Float(a as f64), right),
        (Float(_), &Int(b)) => return binary(operator, left, &Float(b as f64)),
        (&Float(a), &Float(b)) => compare(operator, a, b).or(of_floats(operator, a, b).map(Float)),
        (&ApFloat(a, bits), &ApFloat(b, other)) if bits == other => {
            compare(operator, a, b).or(of_floats(operator, a, b).map(|result| ap_float(result, bits)))
        }
        (ApInt(_, bits), ApInt(_, other)) if bits != other => return Err("two `APInt`s differ in width".into()),
        (ApInt(..), _) if matches!(operator, "<" | "<=" | ">" | ">=" | "/" | "%" | ">>") => {
            return Err(format!(
                "an `APInt` has no sign, so no `{operator}`: it has `slt`, `sdiv`, `ashr` and the like"
            ));
        }
        (&ApInt(a, bits), &ApInt(b, _)) => {
            compare(operator, a, b).or(of_integers(operator, a, b)?.map(|result| ap_int(result, bits)))
        }
        (&ApInt(a, bits), &Int(b)) => compare(operator, unsigned(a, bits), b as u64)
            .or(of_integers(operator, a, b)?.map(|result| ap_int(result, bits))),
        _ if std::mem::discriminant(left) == std::mem::discriminant(right) || *left == Null || *right == Null => {
            matches!(operator, "==" | "!=").then(|| Bool((left == right) == (operator == "==")))
        }
        _ => None,
    };
    result.ok_or_else(|| cannot_take(operator, &[left.clone(), right.clone()]))
}

fn compare<T: PartialOrd>(operator: &str, a: T, b: T) -> Option<Object> {
    Some(Bool(match operator {
        "==" => a == b,
        "!=" => a != b,
        "<" => a < b,
        "<=" => a <= b,
        ">" => a > b,
        ">=" => a >= b,
        _ => return None,
    }))
}

fn of_integers(operator: &str, a: i64, b: i64) -> Result<Option<i64>, Fault> {
    Ok(Some(match operator {
        "/" | "%" if b == 0 => return Err("it divides by zero".into()),
        "<<" | ">>" if !(0..64).contains(&b) => return Err(format!("it shifts by {b} bits")),
        "+" => a.wrapping_add(b),
        "-" => a.wrapping_sub(b),
        "*" => a.wrapping_mul(b),
        "/" => a.wrapping_div(b),
        "%" => a.wrapping_rem(b),
        "&" => a & b,
        "|" => a | b,
        "^" => a ^ b,
        "<<" => a << b,
        ">>" => a >> b,
        _ => return Ok(None),
    }))
}

fn of_unsigned(operator: &str, a: u64, b: u64) -> Result<Option<u64>, Fault> {
    let if_signed = of_integers(operator, a as i64, b as i64)?;
    Ok(match operator {
        "/" => Some(a / b),
        "%" => Some(a % b),
        ">>" => Some(a >> b),
        _ => if_signed.map(|bits| bits as u64),
    })
}

fn of_floats(operator: &str, a: f64, b: f64) -> Option<f64> {
    Some(match operator {
        "+" => a + b,
        "-" => a - b,
        "*" => a * b,
        "/" => a / b,
        _ => return None,
    })
}

pub(super) fn ap_int(value: i64, bits: u32) -> Object {
    ApInt(value << (64 - bits) >> (64 - bits), bits)
}

pub(super) fn ap_float(value: f64, bits: u32) -> Object {
    ApFloat(if bits == 32 { f64::from(value as f32) } else { value }, bits)
}

pub(super) fn integer_method(value: i64, bits: u32, name: &str, arguments: &[Object]) -> Result<Option<Object>, Fault> {
    let natural = unsigned(value, bits);
    let log = natural.checked_ilog2().map_or(-1, i64::from);
    let other = match *arguments {
        [] => {
            return Ok(Some(match name {
                "isZero" => Bool(value == 0),
                "isOne" => Bool(natural == 1),
                "isAllOnes" => Bool(value == -1),
                "isNegative" => Bool(value < 0),
                "isNonNegative" => Bool(value >= 0),
                "isStrictlyPositive" => Bool(value > 0),
                "isMinSignedValue" => Bool(value == i64::MIN >> (64 - bits)),
                "isMaxSignedValue" => Bool(value == i64::MAX >> (64 - bits)),
                "isPowerOf2" => Bool(natural.is_power_of_two()),
                "logBase2" => Int(log),
                "exactLogBase2" => Int(if natural.is_power_of_two() { log } else { -1 }),
                "countTrailingZeros" | "countr_zero" => Int(natural.trailing_zeros().min(bits).into()),
                "popcount" => Int(natural.count_ones().into()),
                "getSExtValue" => Int(value),
                "getZExtValue" => Unsigned(natural),
                "getBitWidth" => Int(bits.into()),
                "abs" => ap_int(value.wrapping_abs(), bits),
                _ => return Ok(None),
            }));
        }
        [Int(other) | ApInt(other, _)] => other,
        _ => return Ok(None),
    };
    let other_natural = unsigned(other, bits);
    let signed = |operator| Ok::<_, Fault>(of_integers(operator, value, other)?.map(|result| ap_int(result, bits)));
    Ok(match name {
        "udiv" | "urem" if other_natural == 0 => return Err("it divides by zero".into()),
        "sdiv" => signed("/")?,
        "srem" => signed("%")?,
        "shl" => signed("<<")?,
        "ashr" => signed(">>")?,
        "udiv" => Some(ap_int((natural / other_natural) as i64, bits)),
        "urem" => Some(ap_int((natural % other_natural) as i64, bits)),
        "lshr" => Some(ap_int(natural.unbounded_shr(other_natural.min(64) as u32) as i64, bits)),
        "slt" | "sle" | "sgt" | "sge" => compare(comparison(name), value, other),
        "ult" | "ule" | "ugt" | "uge" => compare(comparison(name), natural, other_natural),
        _ => None,
    })
}

fn comparison(method: &str) -> &'static str {
    match &method[1..] {
        "lt" => "<",
        "le" => "<=",
        "gt" => ">",
        _ => ">=",
    }
}

pub(super) fn float_method(value: f64, bits: u32, name: &str, arguments: &[Object]) -> Option<Object> {
    let is_exactly = |other| matches!(ap_float(other, bits), ApFloat(other, _) if other.to_bits() == value.to_bits());
    Some(match (name, arguments) {
        ("isZero", []) => Bool(value == 0.0),
        ("isPosZero", []) => Bool(is_exactly(0.0)),
        ("isNegZero", []) => Bool(is_exactly(-0.0)),
        ("isNegative", []) => Bool(value.is_sign_negative()),
        ("isNaN", []) => Bool(value.is_nan()),
        ("isInfinity", []) => Bool(value.is_infinite()),
        ("isFinite", []) => Bool(value.is_finite()),
        ("isExactlyValue", &[Float(other)]) => Bool(is_exactly(other)),
        ("isExactlyValue", &[Int(other)]) => Bool(is_exactly(other as f64)),
        ("convertToDouble" | "convertToFloat", []) => Float(value),
        _ => return None,
    })
}
