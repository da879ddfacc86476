//! Comparing outputs after a pass has added floats in another order.

/// Programs print six digits or six decimals, and the last of them may flip.
const TOLERANCE: f64 = 2e-5;

/// Whether two outputs are the same text, apart from the last digits of their floats.
pub fn equal_up_to_rounding(a: &str, b: &str) -> bool {
    let is_close = |(a, b): (&str, &str)| match (roughly(a), roughly(b)) {
        _ if a == b => true,
        (Some(a), Some(b)) => (a - b).is_finite() && (a - b).abs() <= TOLERANCE * a.abs().max(b.abs()).max(1.0),
        _ => false,
    };
    let is_separator = |c: char| c.is_whitespace() || c == ',';
    a.matches(is_separator).eq(b.matches(is_separator))
        && a.split(is_separator).zip(b.split(is_separator)).all(is_close)
}

/// A printed number, to well within the tolerance. The exact parser would add 13 KB to the page's download.
fn roughly(number: &str) -> Option<f64> {
    let (sign, number) = number.strip_prefix('-').map_or((1.0, number), |rest| (-1.0, rest));
    let (digits, exponent) = number.split_once('e').unwrap_or((number, "0"));
    let (whole, fraction) = digits.split_once('.').unwrap_or((digits, ""));
    let digit = |c: char| c.to_digit(10).map(f64::from);
    let fraction = fraction.chars().try_rfold(0.0, |sum, c| Some((sum + digit(c)?) / 10.0))?;
    let magnitude = whole.chars().try_fold(0.0, |sum, c| Some(sum * 10.0 + digit(c)?))? + fraction;
    (!whole.is_empty()).then_some(sign * magnitude * 10_f64.powi(exponent.parse().ok()?))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_last_digits_may_differ() {
        assert!(equal_up_to_rounding("( 1.00001, nan )\n0.000000 ", "( 1, nan )\n-0.000001 "));
        assert!(equal_up_to_rounding("-1.23457e+20 9.99999e-05", "-123456800000000000000.000000 0.0001"));
        assert!(!equal_up_to_rounding("1e+20", "1e+21") && !equal_up_to_rounding("0", ""));
        for other in ["-1 2", "1.001 2", "1 2 3", "1\n2", "inf 2"] {
            assert!(!equal_up_to_rounding("1 2", other), "{other}");
        }
    }
}
