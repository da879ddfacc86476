//! Lines up two listings by the identity and the provenance of their ops, so renumbered values are no change.
//!
//! Lines that stay are matched first. Between those, each old op is put at the start of the ops that it became.

use super::emphasis::differing_words;
use super::kinship::Kinship;
use crate::ir::{Block, Ir, Op, Traits};
use crate::session::scene::is_modified;
use crate::sort::SharedSort;
use crate::views::{Change, Line};
use rustc_hash::{FxHashMap, FxHashSet};
use std::ops::Range;

pub struct Side<'a> {
    pub ir: &'a Ir,
    pub lines: Vec<Line>,
}

/// Old lines, the new ones that take their place, and then a line that both sides have.
#[derive(Default)]
pub struct Hunk {
    pub removed: Vec<Line>,
    pub added: Vec<Line>,
    pub same: Option<(Line, Line)>,
}

pub struct Aligner<'a> {
    pub old: Side<'a>,
    pub new: Side<'a>,
    pub kinship: Kinship,
    /// The ops that a single rewrite moved. With `None`, the sides are a whole pass or more apart.
    pub moved: Option<&'a [Op]>,
    pub shows_locations: bool,
}

/// The numbers of an old line and of a new one.
type Pair = (usize, usize);

/// Which of an op's lines this is.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Part<'a> {
    First,
    /// By its text, and by how often the op has had that text. So are aliases, which have no op.
    Other(&'a str, usize),
}

impl Aligner<'_> {
    pub fn hunks(mut self) -> Vec<Hunk> {
        let (anchors, versions) = self.match_lines();
        for (old, new) in versions {
            emphasize(&mut self.old.lines[old], &mut self.new.lines[new]);
        }
        let end = (self.old.lines.len(), self.new.lines.len());
        let mut cuts = Vec::new();
        let mut next = (0, 0);
        for &(old, new) in anchors.iter().chain([&end]) {
            cuts.extend(self.cuts(next.0..old, next.1..new).into_iter().map(|cut| (cut, false)));
            cuts.push(((old, new), (old, new) != end));
            next = (old + 1, new + 1);
        }
        self.mark_lines(&anchors);

        let mut old_lines = self.old.lines.into_iter();
        let mut new_lines = self.new.lines.into_iter();
        let mut taken = (0, 0);
        let mut hunks = Vec::new();
        for ((old, new), is_anchor) in cuts {
            let mut removed: Vec<Line> = old_lines.by_ref().take(old - taken.0).collect();
            let mut added: Vec<Line> = new_lines.by_ref().take(new - taken.1).collect();
            // A copy, or another op of the same kind, is worth reading word by word too.
            if let ([old], [new, ..]) = (&mut removed[..], &mut added[..])
                && (old.change, new.change) == (Change::Removed, Change::Added)
                && old.op_name.is_some()
                && old.op_name == new.op_name
                && old.op != new.op
            {
                emphasize(old, new);
            }
            let same = if is_anchor { old_lines.next().zip(new_lines.next()) } else { None };
            taken = (old + usize::from(is_anchor), new + usize::from(is_anchor));
            hunks.push(Hunk { removed, added, same });
        }
        hunks
    }

    /// The lines that stay, in order, and the two versions of each that was edited.
    fn match_lines(&self) -> (Vec<Pair>, Vec<Pair>) {
        let old_places: FxHashMap<_, _> = parts(&self.old.lines).zip(0..).collect();
        let old_labels: FxHashMap<_, _> =
            (0..self.old.lines.len()).filter_map(|row| Some((self.old.labelled_block(row)?, row))).collect();
        let mut unchanged = Vec::new();
        let mut alike = Vec::new();
        let mut versions = Vec::new();
        for (new, (op, part)) in parts(&self.new.lines).enumerate() {
            let reads_alike = |old: &usize| is_alike(&self.old.lines[*old], &self.new.lines[new]);
            let block = self.new.labelled_block(new);
            let own = block.map_or(old_places.get(&(op, part)), |block| old_labels.get(&block)).copied();
            let is_edited = match (block, op) {
                (Some(block), _) => own.is_some() && self.old.ir.arguments(block) != self.new.ir.arguments(block),
                (_, Some(op)) => own.is_some() && part == Part::First && self.is_edited(op),
                _ => false,
            };
            let has_moved = part == Part::First && op.zip(self.moved).is_some_and(|(op, moved)| moved.contains(&op));
            match own {
                Some(old) if is_edited && !reads_alike(&old) => versions.push((old, new)),
                Some(old) if is_edited || has_moved => alike.push((old, new)),
                Some(old) => unchanged.push((old, new)),
                None => {
                    let sources = op.into_iter().flat_map(|op| self.kinship.sources(op));
                    let mut twins = sources.filter_map(|&source| old_places.get(&(Some(source), part)).copied());
                    alike.extend(twins.find(reads_alike).map(|old| (old, new)));
                }
            }
        }
        let mut anchors = longest_rising(&unchanged);
        alike.retain(|&(old, new)| {
            let later = anchors.partition_point(|anchor| anchor.1 < new);
            anchors[..later].last().is_none_or(|it| it.0 < old) && anchors.get(later).is_none_or(|it| old < it.0)
        });
        anchors.extend(longest_rising(&alike));
        anchors.shared_sort();
        (anchors, versions)
    }

    fn is_edited(&self, op: Op) -> bool {
        let [old, new] = [self.old.ir, self.new.ir];
        is_modified(old, new, op) || self.shows_locations && old.loc(op) != new.loc(op)
    }

    /// Where to cut a stretch of lines that differ, so that each piece starts with an old op and with what it became.
    fn cuts(&self, old_rows: Range<usize>, new_rows: Range<usize>) -> Vec<Pair> {
        if old_rows.is_empty() || new_rows.is_empty() {
            return Vec::new();
        }
        let runs = self.runs_of_heirs(new_rows.clone());
        let old_op = |row: usize| self.old.lines[row].op.map(|op| op.op());
        let last_rows: FxHashMap<Op, usize> = old_rows.clone().filter_map(|row| Some((old_op(row)?, row))).collect();
        let labels: FxHashMap<_, _> =
            new_rows.clone().filter_map(|row| Some((self.new.labelled_block(row)?, row))).collect();
        let mut pairs = Vec::new();
        for row in old_rows.clone() {
            if let Some(&label) = self.old.labelled_block(row).and_then(|block| labels.get(&block)) {
                pairs.push((row, label));
                continue;
            }
            let Some((op, runs)) = old_op(row).and_then(|op| runs.get_key_value(&op)) else { continue };
            let weight = |run: &&Range<usize>| ((*run).clone().filter(|&row| self.new.matters(row)).count(), run.len());
            let Some(main) = runs.iter().rev().max_by_key(weight) else { continue };
            if self.old.lines[row].op_name.is_some() {
                // What was hoisted out of the way, such as an allocation, does not count as the start.
                let is_nest = last_rows[op] > row || !self.old.ir.regions(*op).is_empty();
                let first =
                    runs.iter().find(|run| is_nest && weight(run).0 > 0 || self.old.ir.has(*op, Traits::SYMBOL));
                pairs.push((row, first.unwrap_or(main).start));
            } else if last_rows[op] == row {
                // A loop's closing brace becomes its step and its branch back.
                pairs.extend(runs[1..].last().map(|run| (row, run.start)));
            }
        }
        pairs.shared_sort_by_key(|&(old, new)| (new, old));
        let pairs = longest_rising(&pairs);

        let groups: Vec<&[Pair]> = pairs.chunk_by(|a, b| a.1 == b.1).collect();
        let mut cuts = Vec::new();
        for (index, group) in groups.iter().enumerate() {
            let next = groups.get(index + 1).map_or((old_rows.end, new_rows.end), |next| next[0]);
            let last = group[group.len() - 1].0;
            // Old lines that became nothing come after the new ones, unless they lie inside the op.
            let end = old_op(last).map(|op| last_rows[&op]).filter(|&end| end < next.0).unwrap_or(last);
            cuts.extend([group[0], (end + 1, next.1)]);
        }
        cuts
    }

    /// For each old op, the runs of new lines that stem from it.
    fn runs_of_heirs(&self, rows: Range<usize>) -> FxHashMap<Op, Vec<Range<usize>>> {
        let mut runs = FxHashMap::<Op, Vec<Range<usize>>>::default();
        for row in rows {
            // A label goes with the op below it.
            let own_row = if self.new.labelled_block(row).is_some() { row + 1 } else { row };
            let Some(op) = self.new.lines[own_row].op.map(|op| op.op()) else { continue };
            for &source in self.kinship.sources(op).iter().chain([&op]) {
                let runs = runs.entry(source).or_default();
                match runs.last_mut() {
                    Some(run) if run.end >= row => run.end = row + 1,
                    _ => runs.push(row..row + 1),
                }
            }
        }
        runs
    }

    fn mark_lines(&mut self, anchors: &[Pair]) {
        let is_touched = |&&(old, new): &&Pair| {
            let Some((op, moved)) = self.new.lines[new].begun_op().zip(self.moved) else { return false };
            let has_new_home = || {
                self.old.ir.block_of(op) != self.new.ir.block_of(op) && self.old.ir.parent(op) != self.new.ir.parent(op)
            };
            self.old.lines[old].begun_op() != Some(op) || moved.contains(&op) || self.is_edited(op) || has_new_home()
        };
        let touched: FxHashSet<Pair> = anchors.iter().filter(is_touched).copied().collect();
        self.old.lines.iter_mut().for_each(|line| line.change = Change::Removed);
        self.new.lines.iter_mut().for_each(|line| line.change = Change::Added);
        for &(old, new) in anchors {
            let change = if touched.contains(&(old, new)) { Change::Touched } else { Change::Same };
            self.old.lines[old].change = change;
            self.new.lines[new].change = change;
        }
        for (old, new) in self.displaced() {
            let begins_op = self.new.lines[new].op_name.is_some();
            self.old.lines[old].change = if begins_op { Change::Touched } else { Change::Same };
            if begins_op {
                self.new.lines[new].change = Change::Touched;
            } else if self.new.lines[new].op.is_some_and(|op| self.old.ir.is_live(op.op())) {
                self.new.lines[new].change = Change::Same;
            }
        }
    }

    /// The lines that would be removed in one place and added in another, whatever their values are now called.
    fn displaced(&self) -> Vec<Pair> {
        let removed = || self.old.lines.iter().enumerate().rev().filter(|(_, line)| line.change == Change::Removed);
        let added = || self.new.lines.iter().enumerate().filter(|(_, line)| line.change == Change::Added);
        let old_rows: FxHashMap<Op, usize> =
            removed().filter_map(|(row, line)| Some((line.begun_op()?, row))).collect();
        let moved = |(new, line): (usize, &Line)| {
            let op = line.begun_op()?;
            old_rows.get(&op).filter(|_| !self.is_edited(op)).map(|&old| (old, new))
        };
        let mut pairs: Vec<Pair> = added().filter_map(moved).collect();

        let (old_taken, new_taken): (FxHashSet<usize>, FxHashSet<usize>) = pairs.iter().copied().unzip();
        let mut by_text = FxHashMap::<_, Vec<usize>>::default();
        for (old, line) in removed().filter(|(old, _)| !old_taken.contains(old)) {
            by_text.entry(whole_text(line)).or_default().push(old);
        }
        for (new, line) in added().filter(|(new, _)| !new_taken.contains(new)) {
            pairs.extend(by_text.get_mut(&whole_text(line)).and_then(Vec::pop).map(|old| (old, new)));
        }
        pairs
    }
}

impl Side<'_> {
    fn labelled_block(&self, row: usize) -> Option<Block> {
        let first = self.lines.get(row + 1).filter(|_| self.lines[row].text.trim_start().starts_with('^'))?;
        self.ir.block_of(first.begun_op()?)
    }

    fn matters(&self, row: usize) -> bool {
        self.lines[row].begun_op().is_some_and(|op| super::matters(self.ir, op))
    }
}

fn parts(lines: &[Line]) -> impl Iterator<Item = (Option<Op>, Part<'_>)> {
    let mut counts = FxHashMap::<_, usize>::default();
    lines.iter().map(move |line| {
        let op = line.op.map(|op| op.op());
        if line.op_name.is_some() {
            return (op, Part::First);
        }
        let text = line.text.trim_start();
        (op, Part::Other(text, *counts.entry((op, text)).and_modify(|count| *count += 1).or_default()))
    })
}

fn whole_text(line: &Line) -> (&str, Vec<&str>) {
    (line.text.trim_start(), line.elisions.iter().map(|elision| &*elision.other).collect())
}

fn is_alike(old: &Line, new: &Line) -> bool {
    whole_text(old) == whole_text(new)
}

fn emphasize(old: &mut Line, new: &mut Line) {
    // Then the difference is in what is folded away.
    if old.text.trim_start() == new.text.trim_start() {
        *old = old.toggled();
        *new = new.toggled();
    }
    [old.emphasis, new.emphasis] = differing_words(&old.text, &new.text);
}

/// The most pairs, in their order, whose first halves rise. The lines left out are those that moved.
fn longest_rising(pairs: &[Pair]) -> Vec<Pair> {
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
