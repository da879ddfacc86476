//! Which lines of a listing are on show, and how high each is.

use super::notes::{self, Notes};
use crate::widgets::{Rows, Wrapping};
use std::borrow::Cow;
use std::collections::BTreeSet;
use std::ops::Range;
use toyground_core::playground::{Change, Line};

/// So many lines stay on show before and after a change.
const CONTEXT: usize = 2;
const SHORTEST_FOLD: usize = 3;

/// What the learner has opened. Both count lines.
#[derive(Clone, Default, PartialEq)]
pub struct Opened {
    /// By their first lines.
    pub folds: BTreeSet<usize>,
    pub elisions: BTreeSet<usize>,
}

impl Opened {
    pub fn line<'a>(&self, lines: &'a [Line], index: usize) -> Cow<'a, Line> {
        if self.elisions.contains(&index) { Cow::Owned(lines[index].toggled()) } else { Cow::Borrowed(&lines[index]) }
    }
}

pub struct Plan {
    /// For each row, its line, or the lines that are folded into it.
    pub entries: Vec<Range<usize>>,
    pub rows: Rows,
}

impl Plan {
    /// The notes are those of the last side.
    pub fn new(sides: &[&[Line]], notes: &Notes, folds: &[Range<usize>], opened: &Opened, columns: usize) -> Plan {
        let mut folds = folds.iter().filter(|fold| !opened.folds.contains(&fold.start)).peekable();
        let mut entries = Vec::new();
        let mut next = 0;
        while next < sides[0].len() {
            let entry = folds.next_if(|fold| fold.start == next).cloned().unwrap_or(next..next + 1);
            next = entry.end;
            entries.push(entry);
        }
        // A line that wraps may run on into the blank ones below it, beside the other side's next lines.
        let mut unplaced = vec![0; sides.len()];
        let height = |entry: &Range<usize>| {
            let mut height = 1;
            for (side, (lines, unplaced)) in sides.iter().zip(&mut unplaced).enumerate() {
                if entry.len() == 1 && !lines[entry.start].text.is_empty() {
                    let wrapping = Wrapping::of(&opened.line(lines, entry.start).text, columns);
                    let notes = if side + 1 == sides.len() { notes.of_line(entry.start) } else { &[] };
                    *unplaced = notes::rows(&wrapping, notes, columns);
                }
                let runs_on = lines.get(entry.end).is_some_and(|next| next.text.is_empty() && next.number.is_none());
                height = height.max(if runs_on { 1 } else { *unplaced });
            }
            unplaced.iter_mut().for_each(|rows| *rows = rows.saturating_sub(height));
            height
        };
        Plan { rows: Rows::new(entries.iter().map(height)), entries }
    }

    pub fn rows_of(&self, lines: &Range<usize>) -> Range<usize> {
        self.entries.partition_point(|entry| entry.end <= lines.start)
            ..self.entries.partition_point(|entry| entry.start < lines.end)
    }
}

/// The runs of lines that are far from any change. The first lines of the ops around a change stay, to say where it is.
pub fn unchanged_runs(sides: &[&[Line]]) -> Vec<Range<usize>> {
    let lines = sides[sides.len() - 1];
    let mut is_shown = vec![false; lines.len()];
    let mut inner_indent = 0;
    for (index, line) in lines.iter().enumerate().rev() {
        let changed = sides.iter().map(|side| &side[index]).find(|line| line.change != Change::Same);
        let text = &changed.unwrap_or(line).text;
        let indent = text.len() - text.trim_start().len();
        if changed.is_some() {
            is_shown[index.saturating_sub(CONTEXT)..lines.len().min(index + CONTEXT + 1)].fill(true);
            inner_indent = indent;
        } else if indent < inner_indent && line.op_name.is_some() {
            is_shown[index] = true;
            inner_indent = indent;
        }
    }
    let mut runs = Vec::new();
    let mut start = 0;
    for run in is_shown.chunk_by(|a, b| a == b) {
        if !run[0] && (SHORTEST_FOLD..lines.len()).contains(&run.len()) {
            runs.push(start..start + run.len());
        }
        start += run.len();
    }
    runs
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A function of `count` lines, of which one is added.
    fn function(count: usize, added: usize) -> Vec<Line> {
        let line = |index| {
            let mut line = Line::default();
            line.text = if index == 0 { "func {" } else { "  op" }.into();
            line.op_name = Some("op".into());
            line.change = if index == added { Change::Added } else { Change::Same };
            line
        };
        (0..count).map(line).collect()
    }

    #[test]
    fn all_folds_but_a_change_its_context_and_the_ops_around_it() {
        let lines = function(30, 10);
        let folds = unchanged_runs(&[&lines]);
        assert_eq!(folds, [1..8, 13..30]);
        assert_eq!(Plan::new(&[&lines], &Notes::default(), &folds, &Opened::default(), 80).rows_of(&(10..11)), 4..5);
        let opened = Opened { folds: [1].into(), ..Opened::default() };
        assert_eq!(Plan::new(&[&lines], &Notes::default(), &folds, &opened, 80).rows_of(&(10..11)), 10..11);
        assert_eq!(unchanged_runs(&[&function(30, 99)]), []);
    }
}
