//! Times and rates, for reading.

/// Three digits, in the unit that suits them.
pub fn format_milliseconds(milliseconds: f64) -> String {
    let (number, unit) = match milliseconds {
        1000.0.. => (milliseconds / 1e3, "s"),
        1.0.. => (milliseconds, "ms"),
        0.001.. => (milliseconds * 1e3, "µs"),
        _ => (milliseconds * 1e6, "ns"),
    };
    format!("{} {unit}", three_digits(number))
}

/// Below 1, it has only two.
pub fn three_digits(number: f64) -> String {
    let decimals = [100.0, 10.0, 0.1, 0.01, 0.001].iter().filter(|&&limit| number < limit).count();
    format!("{number:.decimals$}")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn times_are_formatted_for_reading() {
        let times = [1234.0, 68.04, 0.25, 0.0123, 0.000_05].map(format_milliseconds);
        assert_eq!(times, ["1.23 s", "68.0 ms", "250 µs", "12.3 µs", "50.0 ns"]);
    }
}
