//! Changes to whole words and lines. A program survives these far more often than changes to bytes, and so reaches the passes.

use fastrand::Rng;

const NUMBERS: &str = "0 1 2 3 4 7 -1 -2 64 1000 2147483647 -2147483648 4294967296 4611686018427387904 \
                       9223372036854775807 -9223372036854775808";

/// Changes the first `size` bytes in place, and returns their new number. With `None`, it is libFuzzer's turn.
pub fn mutate(data: &mut [u8], size: usize, max_size: usize, seed: u32) -> Option<usize> {
    let text = str::from_utf8(&data[..size]).ok()?;
    let random = &mut Rng::with_seed(seed.into());
    let changed = match random.u8(..8) {
        0..3 => change_word(text, random)?,
        3 | 4 => change_line(text, random)?,
        _ => return None,
    };
    data.get_mut(..max_size)?.get_mut(..changed.len())?.copy_from_slice(changed.as_bytes());
    Some(changed.len())
}

/// Puts an awkward number in the place of a number, and in that of a word another that starts alike.
fn change_word(text: &str, random: &mut Rng) -> Option<String> {
    let words = words(text);
    let &(start, word) = random.choice(&words)?;
    let others: Vec<_> = match word.starts_with(|c: char| c.is_ascii_digit()) {
        true => NUMBERS.split(' ').collect(),
        false => words.iter().map(|&(_, other)| other).filter(|other| other[..1] == word[..1]).collect(),
    };
    let other = random.choice(others)?;
    // A size or a type must often change everywhere at once.
    let everywhere = random.u8(..4) == 0;
    Some(if everywhere {
        text.replace(word, other)
    } else {
        [&text[..start], other, &text[start + word.len()..]].concat()
    })
}

/// Numbers and names, with their offsets. `2x3xf32` has two numbers.
fn words(text: &str) -> Vec<(usize, &str)> {
    let mut words = Vec::new();
    let mut end = 0;
    while let Some(gap) = text[end..].find(|c: char| c.is_ascii_alphanumeric() && c != 'x' || "%@^#".contains(c)) {
        let start = end + gap;
        let rest = &text[end + gap + 1..];
        let is_number = text.as_bytes()[start].is_ascii_digit();
        let goes_on = |c: char| c.is_ascii_digit() || !is_number && (c.is_ascii_alphabetic() || "._".contains(c));
        end = start + 1 + rest.find(|c| !goes_on(c)).unwrap_or(rest.len());
        words.push((start, &text[start..end]));
    }
    words
}

fn change_line(text: &str, random: &mut Rng) -> Option<String> {
    let mut lines: Vec<_> = text.lines().collect();
    let from = random.choice(0..lines.len())?;
    let to = random.choice(0..lines.len())?;
    match random.u8(..3) {
        0 => _ = lines.remove(from),
        1 => lines.insert(to, lines[from]),
        _ => lines.swap(from, to),
    }
    Some(lines.join("\n"))
}
