//! Lines up two listings. Lines are matched by the identity of their ops, so renumbered values are no change.

use super::{Change, Line};
use crate::ir::Op;
use crate::source::TextRange;
use rustc_hash::FxHashMap;

/// A stretch of lines that differ, and the unchanged line that follows it, on both sides.
pub(crate) struct Hunk {
    pub removed: Vec<Line>,
    pub added: Vec<Line>,
    pub same: Option<(Line, Line)>,
}

/// `is_changed` tells whether the first line of an op that is on both sides differs, or should be shown as moved.
pub(crate) fn hunks(mut before: Vec<Line>, mut after: Vec<Line>, is_changed: impl Fn(Op) -> bool) -> Vec<Hunk> {
    let places: FxHashMap<_, _> = identities(&before).zip(0..).collect();
    let pairs: Vec<(usize, usize)> =
        identities(&after).enumerate().filter_map(|(new, identity)| Some((*places.get(&identity)?, new))).collect();
    let (changed, unchanged): (Vec<_>, Vec<_>) = pairs
        .into_iter()
        .partition(|&(_, new)| after[new].op_name.is_some() && after[new].op.is_some_and(|op| is_changed(op.op())));
    for (old, new) in changed {
        [before[old].emphasis, after[new].emphasis] = differing_words(&before[old].text, &after[new].text);
    }
    let mut old_lines = before.into_iter();
    let mut new_lines = after.into_iter();
    let mut next = (0, 0);
    let marked = |lines: &mut std::vec::IntoIter<Line>, count, change| {
        lines.take(count).map(|line| Line { change, ..line }).collect()
    };
    let anchors = longest_rising(&unchanged).into_iter().chain([(usize::MAX - 1, usize::MAX - 1)]);
    let hunk = |(old, new): (usize, usize)| {
        let removed = marked(&mut old_lines, old - next.0, Change::Removed);
        let added = marked(&mut new_lines, new - next.1, Change::Added);
        next = (old + 1, new + 1);
        Hunk { removed, added, same: old_lines.next().zip(new_lines.next()) }
    };
    anchors.map(hunk).collect()
}

/// Which line of which op each line is. An alias has no op, and goes by its text.
fn identities(lines: &[Line]) -> impl Iterator<Item = (Option<u32>, usize, &str)> {
    let mut counts = FxHashMap::<u32, usize>::default();
    lines.iter().map(move |line| match line.op {
        Some(op) => (Some(op.0), *counts.entry(op.0).and_modify(|count| *count += 1).or_default(), ""),
        None => (None, 0, &line.text[..]),
    })
}

/// The most pairs, in their order, whose first halves rise. The lines left out are those that moved.
fn longest_rising(pairs: &[(usize, usize)]) -> Vec<(usize, usize)> {
    let mut ends = Vec::<usize>::new();
    let mut previous = Vec::new();
    for (index, &(old, _)) in pairs.iter().enumerate() {
        let length = ends.partition_point(|&end| pairs[end].0 < old);
        previous.push(length.checked_sub(1).map(|shorter| ends[shorter]));
        if length == ends.len() { ends.push(index) } else { ends[length] = index }
    }
    let mut rising: Vec<_> =
        std::iter::successors(ends.last().copied(), |&index| previous[index]).map(|index| pairs[index]).collect();
    rising.reverse();
    rising
}

/// The two lines write one op, so their words mostly correspond one to one.
fn differing_words(old: &str, new: &str) -> [Vec<TextRange>; 2] {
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
