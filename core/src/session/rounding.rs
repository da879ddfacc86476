//! Comparing outputs after a pass has added floats in another order.

/// Programs print six digits or six decimals, and the last of them may flip.
const TOLERANCE: f64 = 2e-5;

/// Whether two outputs are the same text, apart from the last digits of their floats.
pub fn equal_up_to_rounding(a: &str, b: &str) -> bool {
    let is_close = |(a, b): (&str, &str)| match (a.parse::<f64>(), b.parse::<f64>()) {
        _ if a == b => true,
        (Ok(a), Ok(b)) => (a - b).is_finite() && (a - b).abs() <= TOLERANCE * a.abs().max(b.abs()).max(1.0),
        _ => false,
    };
    let is_separator = |c: char| c.is_whitespace() || c == ',';
    a.matches(is_separator).eq(b.matches(is_separator))
        && a.split(is_separator).zip(b.split(is_separator)).all(is_close)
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
