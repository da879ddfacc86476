//! Hunks as one listing or as two, with the rows of each change.

use super::{Changes, Hunk, matters};
use crate::ir::{Ir, Op};
use crate::views::{Change, Line};
use rustc_hash::FxHashMap;

/// A listing and, beside it, what it was. The two are equally long, unless `old` is empty.
#[derive(Default)]
pub(in crate::views) struct Comparison {
    pub old: Vec<Line>,
    pub new: Vec<Line>,
    pub changes: Changes,
}

/// `subject` is the op that a single rewrite is about.
pub(in crate::views) fn compare(
    mut hunks: Vec<Hunk>,
    is_side_by_side: bool,
    sides: [&Ir; 2],
    subject: Option<Op>,
) -> Comparison {
    let mut comparison = Comparison::default();
    let mut ranks = Vec::new();
    if !is_side_by_side {
        follow_moves(&mut hunks, sides[0], subject);
    }
    for Hunk { mut removed, mut added, same } in hunks {
        let begins_op = removed.first().is_some_and(|line| line.op_name.is_some());
        let rank = rank(&removed, &added, sides, subject);
        let has_changed = removed.iter().chain(&added).any(|line| line.change != Change::Same);
        let start = comparison.new.len();
        if is_side_by_side {
            let height = removed.len().max(added.len());
            removed.resize_with(height, Line::default);
            added.resize_with(height, Line::default);
            comparison.old.extend(removed);
        } else {
            comparison.new.extend(removed);
        }
        comparison.new.extend(added);
        if has_changed {
            comparison.note_change(start, begins_op, rank, &mut ranks);
        }

        if let Some((old, new)) = same {
            let rank =
                (new.change == Change::Touched).then(|| self::rank(std::slice::from_ref(&old), &[], sides, subject));
            let start = comparison.new.len();
            comparison.old.extend(is_side_by_side.then_some(old));
            comparison.new.push(new);
            if let Some(rank) = rank {
                comparison.note_change(start, false, rank, &mut ranks);
            }
        }
    }
    comparison.changes.first = (0..ranks.len()).rev().max_by_key(|&index| ranks[index]).unwrap_or(0);
    comparison
}

impl Comparison {
    /// The rows from `start` on have changed.
    fn note_change(&mut self, start: usize, begins_op: bool, rank: Rank, ranks: &mut Vec<Rank>) {
        let end = self.new.len();
        match self.changes.rows.last_mut().zip(ranks.last_mut()) {
            Some((last, last_rank)) if last.end == start && !begins_op => {
                last.end = end;
                *last_rank = rank.max(*last_rank);
            }
            _ => {
                self.changes.rows.push(start..end);
                ranks.push(rank);
            }
        }
    }
}

/// How good a change is to open on.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Rank {
    Minor,
    /// Something was only added, or only removed.
    OneSided,
    Replacement,
    Subject,
    SubjectAndHeirs,
}

fn rank(removed: &[Line], added: &[Line], sides: [&Ir; 2], subject: Option<Op>) -> Rank {
    let any_matters = |lines: &[Line], ir| lines.iter().filter_map(Line::begun_op).any(|op| matters(ir, op));
    let has_subject = removed.iter().chain(added).filter_map(Line::begun_op).any(|op| Some(op) == subject);
    match (any_matters(removed, sides[0]), any_matters(added, sides[1])) {
        _ if has_subject && !added.is_empty() => Rank::SubjectAndHeirs,
        _ if has_subject => Rank::Subject,
        (true, true) => Rank::Replacement,
        (false, false) => Rank::Minor,
        _ => Rank::OneSided,
    }
}

/// In one listing, an op that moved stands only in its new place, below its old version if that differs. A note says where
/// it was, unless it is one of the many constants that a pass gathers.
fn follow_moves(hunks: &mut [Hunk], old: &Ir, subject: Option<Op>) {
    let mut new_places = FxHashMap::default();
    let mut numbers_by_text = FxHashMap::default();
    for (index, line) in
        hunks.iter().enumerate().flat_map(|(index, hunk)| hunk.added.iter().map(move |line| (index, line)))
    {
        new_places.extend(line.begun_op().map(|op| (op, (index, line.number))));
        if line.change == Change::Touched {
            numbers_by_text.insert(line.text.trim_start().to_owned(), line.number);
        }
    }
    let mut old_versions = FxHashMap::default();
    for (index, hunk) in hunks.iter_mut().enumerate() {
        let mut run = Vec::new();
        for mut line in std::mem::take(&mut hunk.removed) {
            line.number = None;
            let op = line.begun_op();
            let place = op.and_then(|op| new_places.get(&op));
            let is_elsewhere =
                place.is_some_and(|place| place.0 != index) && op.is_some_and(|op| old.regions(op).is_empty());
            if line.change == Change::Removed && !is_elsewhere {
                hunk.removed.extend(note(std::mem::take(&mut run)));
                hunk.removed.push(line);
                continue;
            }
            let Some(op) = op else { continue };
            let number = place.map(|place| &place.1).or_else(|| numbers_by_text.get(line.text.trim_start()));
            if let Some(&Some(number)) = number.filter(|_| Some(op) == subject || matters(old, op)) {
                run.push((line.clone(), number));
            }
            if line.change == Change::Removed {
                old_versions.insert(op, line);
            }
        }
        hunk.removed.extend(note(run));
    }
    for hunk in hunks.iter_mut().filter(|_| !old_versions.is_empty()) {
        let with_old =
            |line: Line| line.begun_op().and_then(|op| old_versions.get(&op).cloned()).into_iter().chain([line]);
        hunk.added = std::mem::take(&mut hunk.added).into_iter().flat_map(with_old).collect();
    }
}

/// For lines in a row that have moved, each with its new number.
fn note(run: Vec<(Line, u32)>) -> Option<Line> {
    let (first, number) = run.first()?;
    let (indent, text) = first.text.split_at(first.text.len() - first.text.trim_start().len());
    let what = match run.len() {
        1 => text.split(' ').next()?.into(),
        count => format!("{count} ops"),
    };
    let text = format!("{indent}{what} moved to line {number}");
    Some(Line { text, change: Change::Vacated, op: first.op, ..Line::default() })
}
