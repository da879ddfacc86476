//! Marking a class's answers: one answer, and the table and the summary of all.

use super::Findings;
use super::goals::Exercise;
use crate::formats::{Lesson, Program, write_table};
use crate::sort::SharedSort;

/// Of each goal.
const LISTED_FAILURES: usize = 3;

/// Against the goals, and the further tests too.
pub(crate) fn mark(lesson: &Lesson, answer: &Program) -> Findings {
    match Exercise::of(lesson) {
        Ok(exercise) => exercise.findings(answer, &lesson.goals),
        Err(why) => Findings::of_fault(format!("The lesson has a mistake: {why}.")),
    }
}

/// A name, and what was found of its answer.
pub type Marked<'a> = (&'a str, &'a Findings);

/// CSV, with a column for each goal after those that every lesson has.
pub fn marks_table(lesson: &Lesson, marks: &[Marked]) -> String {
    let yes_or_no = |holds| if holds { "yes" } else { "no" }.to_owned();
    let labels = lesson.goals.iter().zip(1..).map(|(goal, number)| format!("{number}. {}", goal.label));
    let header = ["name", "solved", "goals met", "feedback"].map(String::from).into_iter().chain(labels).collect();
    let rows = marks.iter().map(|&(name, findings)| {
        let met = (0..lesson.goals.len()).map(|goal| findings.meets(goal));
        let count = met.clone().filter(|&is_met| is_met).count();
        let fixed = [name.into(), yes_or_no(findings.is_solved()), count.to_string(), feedback(lesson, findings)];
        fixed.into_iter().chain(met.map(yes_or_no)).collect()
    });
    write_table(std::iter::once(header).chain(rows))
}

fn feedback(lesson: &Lesson, findings: &Findings) -> String {
    let mut sentences = Vec::from_iter(findings.fault.clone());
    for (index, (goal, missing)) in lesson.goals.iter().zip(&findings.missing).enumerate() {
        // One failed pass stands in the way of several goals, and is named once.
        if let Some(text) = missing.as_ref().filter(|_| !findings.missing[..index].contains(missing)) {
            sentences.push(format!("Not met: {}. {text}", goal.label.trim_end_matches('.')));
        }
    }
    sentences.join(" ")
}

#[derive(Clone, Debug, PartialEq)]
pub struct Failure<'a> {
    pub count: usize,
    pub text: &'a str,
}

/// Of one goal, or with `None` of the answers that could not be checked. The commonest comes first.
pub fn commonest_failures<'a>(marks: &[Marked<'a>], goal: Option<usize>) -> Vec<Failure<'a>> {
    let text_of = |(_, findings): &Marked<'a>| match goal {
        Some(goal) => findings.missing.get(goal)?.as_deref(),
        None => findings.fault.as_deref(),
    };
    let mut texts: Vec<_> = marks.iter().filter_map(text_of).collect();
    texts.shared_sort();
    let mut failures: Vec<_> =
        texts.chunk_by(|a, b| a == b).map(|same| Failure { count: same.len(), text: same[0] }).collect();
    failures.shared_sort_by_key(|failure| std::cmp::Reverse(failure.count));
    failures.truncate(LISTED_FAILURES);
    failures
}
