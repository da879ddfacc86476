//! The ways to write a float: MLIR's, C's, and a short one for learners.

use rustc_apfloat::Float;
use rustc_apfloat::ieee::{BFloat, Double, Half, Single};

use crate::ir::FloatFormat;

/// Six digits if they read back exactly, else all digits, else the bits.
pub(super) fn mlir_float(value: f64, format: FloatFormat) -> String {
    if value.fract() == 0.0 && value.abs() < 1e6 {
        return c_scientific(value);
    }
    let bits = format.encode(value);
    let digits = match format {
        FloatFormat::F16 => decimal(Half::from_bits(bits.into()), |text| reads_as(text, value, format)),
        FloatFormat::BF16 => decimal(BFloat::from_bits(bits.into()), |text| reads_as(text, value, format)),
        FloatFormat::F32 => decimal(Single::from_bits(bits.into()), |text| text.parse() == Ok(value as f32)),
        FloatFormat::F64 => decimal(Double::from_bits(bits.into()), |text| text.parse() == Ok(value)),
    };
    digits.unwrap_or_else(|| format!("0x{bits:0width$X}", width = format.bits() as usize / 4))
}

fn reads_as(text: &str, value: f64, format: FloatFormat) -> bool {
    text.parse().is_ok_and(|read| format.nearest(read) == value)
}

/// LLVM rounds differently from Rust's formatter, so this goes through a port of its arithmetic.
fn decimal(value: impl Float, reads_back: impl Fn(&str) -> bool) -> Option<String> {
    if !value.is_finite() {
        return None;
    }
    let six_digits = format!("{value:#padding$.6}", padding = 0);
    if reads_back(&six_digits) { Some(six_digits) } else { Some(value.to_string()).filter(|all| all.contains('.')) }
}

/// The fewest digits that read back exactly, always with a point.
pub(crate) fn short_float(value: f64, format: FloatFormat) -> String {
    let text = match format {
        FloatFormat::F64 => format!("{value:?}"),
        FloatFormat::F32 => format!("{:?}", value as f32),
        FloatFormat::F16 | FloatFormat::BF16 => {
            let shortest =
                (0..5).map(|decimals| format!("{value:.decimals$e}")).find(|text| reads_as(text, value, format));
            format!("{:?}", shortest.and_then(|text| text.parse().ok()).unwrap_or(value))
        }
    };
    match text.split_once('e') {
        _ if !value.is_finite() => mlir_float(value, format),
        Some((digits, exponent)) if !digits.contains('.') => format!("{digits}.0e{exponent}"),
        _ => text,
    }
}

fn not_finite(value: f64) -> Option<String> {
    (!value.is_finite()).then(|| value.to_string().to_ascii_lowercase())
}

/// C's `%f`, except that no NaN has a sign.
pub(crate) fn c_fixed(value: f64) -> String {
    not_finite(value).unwrap_or_else(|| format!("{value:.6}"))
}

/// C's `%e`.
pub(crate) fn c_scientific(value: f64) -> String {
    not_finite(value).unwrap_or_else(|| {
        let (digits, exponent) = scientific_parts(value, 6);
        format!("{digits}e{exponent:+03}")
    })
}

/// C's `%g`.
pub(crate) fn c_general(value: f64) -> String {
    let trim = |text: &str| {
        if text.contains('.') { text.trim_end_matches('0').trim_end_matches('.') } else { text }.to_owned()
    };
    not_finite(value).unwrap_or_else(|| match scientific_parts(value, 5) {
        (_, exponent @ -4..6) => trim(&format!("{value:.*}", (5 - exponent) as usize)),
        (digits, exponent) => format!("{}e{exponent:+03}", trim(&digits)),
    })
}

fn scientific_parts(value: f64, decimals: usize) -> (String, i32) {
    let text = format!("{value:.decimals$e}");
    let (digits, exponent) = text.split_once('e').unwrap_or((&text, ""));
    (digits.into(), exponent.parse().unwrap_or(0))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn prints_as_mlir_does() {
        let written = [0.1, 0.7, 1e-7, 1234567.0, -0.0, f64::INFINITY].map(|value| mlir_float(value, FloatFormat::F64));
        let expected = "1.000000e-01 0.69999999999999996 9.9999999999999995E-8 0x4132D68700000000 -0.000000e+00 0x7FF0000000000000";
        assert_eq!(written.join(" "), expected);
    }

    #[test]
    fn prints_as_c_does() {
        let written = [100000.0, 999999.5, 0.0001, 0.00001234, -2.5, 0.0, -f64::NAN].map(c_general);
        assert_eq!(written.join(" "), "100000 1e+06 0.0001 1.234e-05 -2.5 0 nan");
        assert_eq!([c_fixed(0.0000005), c_fixed(f64::NEG_INFINITY)], ["0.000000", "-inf"]);
    }
}
