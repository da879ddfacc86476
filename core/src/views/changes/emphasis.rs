//! The words in which two versions of a line differ.

use crate::source::TextRange;

/// The two lines write one op, so their words mostly correspond one to one.
pub fn differing_words(old: &str, new: &str) -> [Vec<TextRange>; 2] {
    let sides = [words(old), words(new)];
    let is_same = |(a, b): &(&(TextRange, &str), &(TextRange, &str))| a.1 == b.1;
    let leading = sides[0].iter().zip(&sides[1]).take_while(is_same).count();
    let trailing = sides[0][leading..].iter().rev().zip(sides[1][leading..].iter().rev()).take_while(is_same).count();
    [0, 1].map(|side| {
        let own = &sides[side];
        let other = &sides[1 - side];
        let differs = |&index: &usize| own.len() != other.len() || own[index].1 != other[index].1;
        (leading..own.len() - trailing).filter(differs).map(|index| own[index].0).collect()
    })
}

/// A type is one word, whatever its angle brackets hold.
fn words(line: &str) -> Vec<(TextRange, &str)> {
    let mut from = 0;
    let mut depth = 0_usize;
    let is_separator = |c| {
        depth = (depth + usize::from(c == '<')).saturating_sub(usize::from(c == '>'));
        depth == 0 && " ,()[]".contains(c)
    };
    let located = line.split(is_separator).map(|word| {
        let range = TextRange { from, to: from + word.encode_utf16().count() as u32 };
        from = range.to + 1;
        (range, word)
    });
    located.filter(|(_, word)| !word.is_empty()).collect()
}
