//! The conditions of a goal, as `docs/writing-lessons.md` lists them.

use std::cmp::Ordering;

pub(crate) enum Condition<'a> {
    /// The conditions after it are about this program of the lesson, with the answer's passes, script and TableGen.
    On(&'a str),
    /// With each first text replaced by the second.
    SameOutput(Vec<(&'a str, &'a str)>),
    Same(Part),
    /// The first and the last of the lines of the start that may change, from 1.
    SameSourceExcept(usize, usize),
    Keeps(&'a str),
    Lacks(&'a str),
    Runs(&'a str),
    Lowered,
    PatternsHold,
    IteratorsFit,
    Count(Count<'a>),
}

#[derive(Clone, Copy)]
pub(crate) enum Part {
    Source,
    Payload,
    Passes,
    TableGen,
}

pub(crate) struct Count<'a> {
    pub measure: Measure<'a>,
    /// Only ops that run, and on which the output depends, are counted.
    pub is_live: bool,
    pub stage: &'a str,
    /// How the count may compare with the bound.
    pub orderings: &'static [Ordering],
    pub bound: usize,
}

/// Names of ops are lists with commas, and may end in `*`.
pub(crate) enum Measure<'a> {
    Ops(&'a str),
    Executions(&'a str),
    Values(String),
    Uses(&'a str),
    Feeds(&'a str, &'a str),
    Arguments,
    Members,
    Passes,
    Fires(&'a str),
    Rewrites,
    Peak,
    Copied,
    Loads,
    Stores,
    Misses,
}

impl Measure<'_> {
    pub fn op_names(&self) -> impl Iterator<Item = &str> {
        let lists = match *self {
            Measure::Ops(names) | Measure::Executions(names) | Measure::Uses(names) => vec![names],
            Measure::Feeds(producers, users) => vec![producers, users],
            _ => Vec::new(),
        };
        lists.into_iter().flat_map(|names| names.split(','))
    }
}

/// An error is a clause.
pub(crate) fn parse(conditions: &str) -> Result<Vec<Condition<'_>>, String> {
    let conditions: Vec<_> = conditions.split(';').map(str::trim).filter(|text| !text.is_empty()).collect();
    if conditions.is_empty() {
        return Err("a goal is a label, ` | ` and its conditions".into());
    }
    conditions
        .into_iter()
        .map(|text| condition(text).ok_or_else(|| format!("the condition `{text}` cannot be read")))
        .collect()
}

fn condition(text: &str) -> Option<Condition<'_>> {
    Some(match text.split_whitespace().collect::<Vec<_>>()[..] {
        ["on", name] => Condition::On(name),
        ["same", "output"] => Condition::SameOutput(Vec::new()),
        ["same", "output", "if", ..] => {
            let changes = text.split_once(" if ")?.1.split(" and ");
            let changes =
                changes.map(|change| change.split_once(" becomes ").map(|(old, new)| (old.trim(), new.trim())));
            Condition::SameOutput(changes.collect::<Option<_>>()?)
        }
        ["same", "source"] => Condition::Same(Part::Source),
        ["same", "payload"] => Condition::Same(Part::Payload),
        ["same", "passes"] => Condition::Same(Part::Passes),
        ["same", "tablegen"] => Condition::Same(Part::TableGen),
        ["same", "source", "except", "line" | "lines", lines] => {
            let (first, last) = lines.split_once('-').unwrap_or((lines, lines));
            let (first, last) = first.parse().ok().zip(last.parse().ok())?;
            (1..=last).contains(&first).then_some(Condition::SameSourceExcept(first, last))?
        }
        ["keeps", _, ..] => Condition::Keeps(text["keeps".len()..].trim()),
        ["lacks", pass] => Condition::Lacks(pass),
        ["runs", pass] => Condition::Runs(pass),
        ["lowered"] => Condition::Lowered,
        ["patterns", "hold"] => Condition::PatternsHold,
        ["iterators", "fit"] => Condition::IteratorsFit,
        [ref words @ .., comparison, bound] => Condition::Count(count(words, comparison, bound)?),
        _ => return None,
    })
}

fn count<'a>(words: &[&'a str], comparison: &str, bound: &str) -> Option<Count<'a>> {
    let (words, stage) = match words {
        [words @ .., "at", stage] => (words, *stage),
        _ => (words, "end"),
    };
    let is_live = words.first() == Some(&"live");
    let measure = match words[usize::from(is_live)..] {
        ["ops", names] => Measure::Ops(names),
        ["values", ref ty @ ..] if !ty.is_empty() => Measure::Values(ty.join(" ")),
        ["uses", names] => Measure::Uses(names),
        ["feeds", producers, users] => Measure::Feeds(producers, users),
        ["arguments"] => Measure::Arguments,
        ["members"] => Measure::Members,
        _ if is_live => return None,
        ["executions", names] => Measure::Executions(names),
        ["passes"] => Measure::Passes,
        ["fires", pattern] => Measure::Fires(pattern),
        ["rewrites"] => Measure::Rewrites,
        ["peak"] => Measure::Peak,
        ["copied"] => Measure::Copied,
        ["loads"] => Measure::Loads,
        ["stores"] => Measure::Stores,
        ["misses"] => Measure::Misses,
        _ => return None,
    };
    let orderings: &[Ordering] = match comparison {
        "<" => &[Ordering::Less],
        "<=" => &[Ordering::Less, Ordering::Equal],
        "=" => &[Ordering::Equal],
        ">=" => &[Ordering::Greater, Ordering::Equal],
        ">" => &[Ordering::Greater],
        _ => return None,
    };
    let is_live = is_live || matches!(measure, Measure::Members);
    Some(Count { measure, is_live, stage, orderings, bound: bound.parse().ok()? })
}
