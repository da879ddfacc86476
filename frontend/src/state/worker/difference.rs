//! Where a stage that is wrong first prints something else.

use crate::state::{Agreement, State};
use std::fmt;
use std::ops::Range;
use toyground_core::playground::equal_up_to_rounding;

#[derive(Debug, PartialEq)]
pub struct Difference<'a> {
    /// Both count from 1.
    line: usize,
    element: usize,
    right: Option<&'a str>,
    wrong: Option<&'a str>,
    /// Of the wrong element, in the wrong output.
    pub bytes: Range<usize>,
}

impl State {
    pub fn first_difference(&self, stage: usize) -> Option<Difference<'_>> {
        self.agreement(stage).filter(|&agreement| agreement == Agreement::Differs)?;
        let output = |stage: usize| self.finished(stage).map(|run| &run.output);
        first_difference(self.runnable_stages().find_map(output)?, output(stage)?, self.is_rounded(stage))
    }
}

pub fn first_difference<'a>(right: &'a str, wrong: &'a str, is_rounded: bool) -> Option<Difference<'a>> {
    let mut rights = elements(right);
    let mut wrongs = elements(wrong);
    loop {
        let right = rights.next().map(|(_, it)| it);
        let (start, wrong_element) = wrongs.next().unzip();
        match right.zip(wrong_element) {
            Some((a, b)) if a == b || is_rounded && equal_up_to_rounding(a, b) => continue,
            _ => right.or(wrong_element)?,
        };
        let start = start.unwrap_or(wrong.len());
        let lines = || wrong[..start].split('\n');
        let line = lines().count();
        let element = elements(lines().next_back()?).count() + 1;
        let bytes = start..start + wrong_element.map_or(0, str::len);
        return Some(Difference { line, element, right, wrong: wrong_element, bytes });
    }
}

/// The numbers of an output, each with its offset.
fn elements(output: &str) -> impl Iterator<Item = (usize, &str)> {
    let mut next = 0;
    let located = output.split([' ', '\n', ',', '(', ')']).map(move |word| {
        let start = next;
        next += word.len() + 1;
        (start, word)
    });
    located.filter(|(_, word)| !word.is_empty())
}

impl fmt::Display for Difference<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "The first difference is element {} of line {}: ", self.element, self.line)?;
        match (self.wrong, self.right) {
            (Some(wrong), Some(right)) => write!(f, "`{wrong}` in place of `{right}`."),
            (Some(wrong), None) => write!(f, "`{wrong}` is one too many."),
            (None, right) => write!(f, "`{}` is missing.", right.unwrap_or_default()),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn told(right: &str, wrong: &str, is_rounded: bool) -> String {
        let difference = first_difference(right, wrong, is_rounded).unwrap();
        format!("{difference} [{}]", &wrong[difference.bytes.clone()]).replace("The first difference is ", "")
    }

    #[test]
    fn the_place_counts_numbers_and_not_punctuation() {
        assert_eq!(
            told("( 1, 2 )\n( 3, 4 )\n", "( 1, 2 )\n( 3, 55 )\n", false),
            "element 2 of line 2: `55` in place of `4`. [55]"
        );
        assert_eq!(told("1 2", "1.00001 3", true), "element 2 of line 1: `3` in place of `2`. [3]");
        assert_eq!(told("1\n2\n", "1\n", false), "element 1 of line 2: `2` is missing. []");
        assert_eq!(told("1 ", "1 2 ", false), "element 2 of line 1: `2` is one too many. [2]");
        assert_eq!(first_difference("1 2", "1 2", false), None);
    }
}
