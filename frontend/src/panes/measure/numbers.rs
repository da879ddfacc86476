//! Times, for reading.

/// Three digits, in the unit that suits them.
pub fn format_milliseconds(milliseconds: f64) -> String {
    let (number, unit) = match milliseconds {
        1000.0.. => (milliseconds / 1e3, "s"),
        0.1.. => (milliseconds, "ms"),
        0.001.. => (milliseconds * 1e3, "µs"),
        _ => (milliseconds * 1e6, "ns"),
    };
    let decimals = usize::from(number < 100.0) + usize::from(number < 10.0);
    format!("{number:.decimals$} {unit}")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn times_are_formatted_for_reading() {
        let times = [1234.0, 68.04, 0.25, 0.0123, 0.000_05].map(format_milliseconds);
        assert_eq!(times, ["1.23 s", "68.0 ms", "0.25 ms", "12.3 µs", "50.0 ns"]);
    }
}
