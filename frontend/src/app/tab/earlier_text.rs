//! Keeping a draft's text when most of it is replaced: at once by typing over a selection, or by degrees.

use super::{Browser, Tab};
use crate::storage::{Draft, Item, KeyValueStore, Record, Trashed, Version};
use std::collections::HashSet;

/// Shorter texts are slips of the keyboard. The first is for a text that one edit replaces, the second for one that
/// many edits wear away.
pub const LEAST_REPLACED: usize = 8;
const LEAST_WORN_AWAY: usize = 20;

/// Earlier states of a draft, which its latest edits have begun to wear away.
pub struct Checkpoints {
    /// The version that those edits have led to.
    latest: Version,
    part: Part,
    /// Before the current run of deletions, as by a held Backspace.
    before_deleting: Option<Draft>,
    /// Before a tenth of it was first replaced, as by one of several pastes.
    before_rewriting: Option<Draft>,
}

/// Which of a draft's two texts.
#[derive(Clone, Copy, PartialEq)]
enum Part {
    Source,
    TableGen,
}

impl Part {
    fn of(self, draft: &Draft) -> &str {
        if self == Part::Source { &draft.program.source } else { &draft.program.td }
    }
}

impl<S: KeyValueStore, B: Browser> Tab<S, B> {
    /// `saved` has just overwritten `last`.
    pub(super) fn keep_earlier_text(&mut self, last: Draft, saved: &Draft) {
        let part = if last.program.td == saved.program.td { Part::Source } else { Part::TableGen };
        let text = part.of(saved);
        let checkpoints = self.checkpoints.take().filter(|it| it.latest == last.version() && it.part == part);
        if [Part::Source, Part::TableGen]
            .iter()
            .any(|part| is_mostly_replaced(part.of(&last), part.of(saved), LEAST_REPLACED))
        {
            if !self.has_earlier_text(|earlier| earlier.program == last.program) {
                self.trash(Item::EarlierText(last));
            }
            return;
        }
        let has_grown = text.len() >= part.of(&last).len();
        let (before_deleting, before_rewriting) =
            checkpoints.map_or((None, None), |it| (it.before_deleting, it.before_rewriting));
        let before_deleting = before_deleting.unwrap_or_else(|| last.clone());
        if self.keep_if_worn_away(&before_deleting, part, text) {
            return;
        }
        let before_rewriting = before_rewriting.unwrap_or(last);
        let is_intact = has_grown && keeps(0.9, part.of(&before_rewriting), text);
        let is_spent = is_intact || self.keep_if_worn_away(&before_rewriting, part, text);
        self.checkpoints = Some(Checkpoints {
            latest: saved.version(),
            part,
            before_deleting: (!has_grown).then_some(before_deleting),
            before_rewriting: (!is_spent).then_some(before_rewriting),
        });
    }

    fn keep_if_worn_away(&mut self, checkpoint: &Draft, part: Part, text: &str) -> bool {
        let old = part.of(checkpoint);
        let is_worn_away = is_mostly_replaced(old, text, LEAST_WORN_AWAY);
        // The same Backspace goes on to take half of what is left, and half again.
        if is_worn_away && !self.has_earlier_text(|it| it.id == checkpoint.id && part.of(it).contains(old)) {
            self.trash(Item::EarlierText(checkpoint.clone()));
        }
        is_worn_away
    }

    fn has_earlier_text(&self, is_wanted: impl Fn(&Draft) -> bool) -> bool {
        self.storage.list::<Trashed>().iter().any(|it| matches!(&it.item, Item::EarlierText(draft) if is_wanted(draft)))
    }
}

/// Less than half of `old` is left in `new`. A text of fewer than `least` characters, white space aside, does not count.
pub fn is_mostly_replaced(old: &str, new: &str, least: usize) -> bool {
    old.chars().filter(|character| !character.is_whitespace()).take(least).count() == least && !keeps(0.5, old, new)
}

/// At least that share of `old` is left in `new`: at its two ends, or as whole lines anywhere. This errs towards
/// less, which at worst keeps an earlier text that nobody wants.
fn keeps(share: f64, old: &str, new: &str) -> bool {
    let is_enough = |kept: usize, whole: usize| kept as f64 >= share * whole as f64;
    if is_enough(common_ends(old.as_bytes(), new.as_bytes()), old.len()) {
        return true;
    }
    let new_lines: HashSet<_> = new.lines().map(str::trim).collect();
    let old_lines = || old.lines().map(str::trim);
    is_enough(old_lines().filter(|line| new_lines.contains(line)).map(str::len).sum(), old_lines().map(str::len).sum())
}

fn common_ends(old: &[u8], new: &[u8]) -> usize {
    let head = old.iter().zip(new).take_while(|(old, new)| old == new).count();
    let tail = old[head..].iter().rev().zip(new[head..].iter().rev()).take_while(|(old, new)| old == new).count();
    head + tail
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn editing_indenting_and_reordering_replace_nothing() {
        let old = "var a = [1, 2];\nvar b = a * a;\nprint(b);";
        let edits = [old.replace("a * a", "a"), old.replace('\n', "\n    "), format!("# x\n{old}\n# y")];
        for new in edits.into_iter().chain(["print(b);\nvar b = a * a;\nvar a = [1, 2];".into()]) {
            assert!(!is_mostly_replaced(old, &new, 8), "{new}");
        }
        for new in ["", "v", "print(b);", "var größe = 3;\nprint(größe);"] {
            assert!(is_mostly_replaced(old, new, 8), "{new}");
        }
        assert!(!is_mostly_replaced("  de f\n", "x", 8));
    }
}
