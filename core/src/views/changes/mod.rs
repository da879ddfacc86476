//! What a pass or a rewrite did to a listing, and where to look.

mod align;
mod emphasis;
mod kinship;

pub(super) use align::{Aligner, Hunk, Side};
pub(super) use kinship::Kinship;

use super::{Change, Line, views};
use crate::ir::{Ir, Op, Traits};
use crate::session::lineage::Lineage;
use crate::session::scene::{Scene, is_modified};
use rustc_hash::FxHashSet;
use std::ops::Range;

views! {
    /// The places in a listing that are worth a look.
    pub struct Changes {
        /// In order. Each is an old op with what it became, or some other run of rows that changed.
        pub rows: Vec<Range<usize>>,
        /// The one to open on.
        pub first: usize,
    }
}

/// A listing and, beside it, what it was. The two are equally long, unless `old` is empty.
#[derive(Default)]
pub(super) struct Comparison {
    pub old: Vec<Line>,
    pub new: Vec<Line>,
    pub changes: Changes,
}

/// Constants and signatures change in most passes, and are seldom what the pass is about.
pub(super) fn matters(ir: &Ir, op: Op) -> bool {
    !ir.has(op, Traits::CONSTANT) && !ir.has(op, Traits::SYMBOL)
}

/// The ops of the present IR that stand for what the scene's rewrite did, with any loop that an op has left. If
/// it only erased, that is a neighbour.
pub(super) fn touched_ops(scene: &Scene) -> Vec<Op> {
    let Some((step, before)) = scene.step.as_ref().zip(scene.before.as_ref()) else { return Vec::new() };
    let is_live = |op: &Op| scene.now.ir.is_live(*op);
    let left =
        step.moved.iter().filter_map(|&op| before.ir.parent(op)).filter(|op| is_live(op) && before.ir.is_loop(*op));
    let ops: Vec<Op> =
        [&step.created, &step.modified, &step.moved].into_iter().flatten().copied().chain(left).collect();
    if !ops.is_empty() || !before.ir.is_live(step.op) {
        return ops;
    }
    let later = std::iter::successors(Some(step.op), |&op| before.ir.next_op(op));
    let earlier = std::iter::successors(Some(step.op), |&op| before.ir.previous_op(op));
    let is_listed = |op: &Op| !before.ir.has(*op, Traits::TERMINATOR) || before.ir.has(*op, Traits::RETURN);
    later.filter(is_listed).chain(earlier).chain(before.ir.ancestors(step.op)).find(is_live).into_iter().collect()
}

/// The first op that matters among those that a pass made, among those that it erased, and among those that it edited.
pub(super) fn first_ops_of_pass(lineage: &Lineage, before: &Ir, now: &Ir) -> Vec<Op> {
    let computes = |ir: &Ir, op: Op| matters(ir, op) && (!ir.operands(op).is_empty() || !ir.regions(op).is_empty());
    let ops = now.all_ops();
    let mut made = ops.iter().filter(|&&op| !before.is_live(op) && computes(now, op));
    let fallback = made.clone().next();
    // Not so the stores that stand for a constant.
    let origin = |op: Op| lineage.origins(op).take(kinship::FARTHEST_SEARCH).find(|&origin| before.is_live(origin));
    let made = made.find(|&&op| origin(op).is_some_and(|origin| matters(before, origin))).or(fallback);
    let erased = before.all_ops().into_iter().find(|&op| !now.is_live(op) && matters(before, op));
    let edited = ops.iter().find(|&&op| before.is_live(op) && is_modified(before, now, op));
    [made.copied(), erased, edited.copied()].into_iter().flatten().collect()
}

/// Where some ops are, in a listing that marks no changes.
pub(super) fn rows_of(lines: &[Line], ir: &Ir, ops: impl IntoIterator<Item = Op>) -> Changes {
    let ops: FxHashSet<Op> = ops.into_iter().collect();
    let mut rows: Vec<Range<usize>> = Vec::new();
    for row in (0..lines.len()).filter(|&row| lines[row].begun_op().is_some_and(|op| ops.contains(&op))) {
        match rows.last_mut() {
            Some(last) if last.end == row => last.end += 1,
            _ => rows.push(row..row + 1),
        }
    }
    let weight =
        |run: &Range<usize>| lines[run.clone()].iter().filter_map(Line::begun_op).filter(|&op| matters(ir, op)).count();
    let first = (0..rows.len()).rev().max_by_key(|&index| weight(&rows[index])).unwrap_or(0);
    Changes { rows, first }
}

/// `subject` is the op that a single rewrite is about.
pub(super) fn compare(hunks: Vec<Hunk>, is_side_by_side: bool, sides: [&Ir; 2], subject: Option<Op>) -> Comparison {
    let mut comparison = Comparison::default();
    let mut ranks = Vec::new();
    let subject_line = |line: &Line| line.begun_op().is_some() && line.begun_op() == subject;
    let new_number = hunks.iter().flat_map(|hunk| &hunk.added).find(|line| subject_line(line)).and_then(|it| it.number);
    for Hunk { mut removed, mut added, same } in hunks {
        if !is_side_by_side {
            let stays = |line: Line| match line.change {
                Change::Removed => Some(Line { number: None, ..line }),
                _ => new_number.filter(|_| subject_line(&line)).map(|number| vacated(&line, number)),
            };
            removed = removed.into_iter().filter_map(stays).collect();
        }
        let begins_op = removed.first().is_some_and(|line| line.op_name.is_some());
        let rank = rank(&removed, &added, sides, subject);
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
        comparison.note_change(start, begins_op, rank, &mut ranks);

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
            _ if start == end => {}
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

fn vacated(line: &Line, new_number: u32) -> Line {
    let indent = &line.text[..line.text.len() - line.text.trim_start().len()];
    Line {
        text: format!("{indent}moved to line {new_number}"),
        change: Change::Vacated,
        op: line.op,
        ..Line::default()
    }
}
