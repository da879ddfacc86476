//! Compares a listing with what it reads back as.

/// Subscripts number their values on first use, and a sum of two lists the lower number first. So `[%j, %i + %j]` reads
/// back as `[%j, %j + %i]`, in MLIR too. Nothing else may change.
pub fn assert_same_up_to_subscript_order(reread: &str, listing: &str) {
    assert_eq!(lines(reread), lines(listing));
}

fn lines(listing: &str) -> Vec<String> {
    let is_access = |line: &str| line.contains("affine.load ") || line.contains("affine.store ");
    let sorted = |line: &str| {
        let (before, rest) = line.split_once('[').filter(|_| is_access(line))?;
        let (subscripts, after) = rest.split_once(']')?;
        let subscripts: Vec<_> = subscripts.split(',').map(sorted_words).collect();
        Some(format!("{before}{subscripts:?}{after}"))
    };
    listing.lines().map(|line| sorted(line).unwrap_or_else(|| line.into())).collect()
}

fn sorted_words(subscript: &str) -> Vec<&str> {
    let mut words: Vec<_> = subscript.split([' ', '(', ')']).collect();
    words.sort_unstable();
    words
}
