//! A lesson's exercise: the task, its goals with what each still lacks, a hint and the solution.

use super::hand_in::HandIn;
use super::text::{Part, Text};
use crate::state::{Learn, OpenLesson, Origin};
use crate::store::Store;
use crate::widgets::{Icon, prose};
use toyground_core::playground::{Findings, Goal, Role};
use yew::prelude::*;

pub fn exercise(open: &OpenLesson, store: &Store) -> Html {
    let lesson = &open.lesson;
    let role = store.role();
    let findings = store.findings();
    let is_active = matches!(role, Some(Role::Exercise | Role::Solution));
    let is_met = findings.is_some_and(Findings::is_solved);
    let has_errors = store.views.check.as_ref().is_some_and(|check| !check.compiled);
    let outcome = match role {
        _ if is_active && has_errors => "The program has an error. The Output pane says where.",
        _ if let Some(fault) = findings.and_then(|findings| findings.fault.as_deref()) => fault,
        Some(Role::Exercise) if is_met => "Solved. Well done!",
        Some(Role::Solution) => "This is the solution. To have it count, make the change in your own attempt.",
        Some(Role::Exercise) => "The goals are checked as you edit.",
        _ => "",
    };
    // One button whose meaning changes, so that it keeps the focus.
    let (label, action) = match role {
        Some(Role::Exercise) if open.can_undo() && store.document.origin == Origin::Provided => {
            ("Undo the reset", Learn::Undo)
        }
        Some(Role::Exercise) => ("Reset the exercise", Learn::Replace(Role::Exercise)),
        Some(Role::Solution) if open.can_undo() => ("Back to your attempt", Learn::Undo),
        Some(Role::Solution) => ("Back to your attempt", Learn::Attempt),
        _ if store.attempt().is_some() => ("Continue the exercise", Learn::Attempt),
        _ => ("Start the exercise", Learn::Attempt),
    };
    html! {
        <section class={classes!("exercise", is_active.then_some("active"))}>
            <h3 tabindex="-1">
                {"Exercise"}
                if store.tutorial.is_solved(&open.id) {
                    <span class="solved-mark">{Icon::CHECK.draw()}{"Solved"}</span>
                }
            </h3>
            {Text::of(Part::Task, open, store)}
            <div aria-live="polite">
                {goals(lesson.shown_goals(), findings)}
                <p class={classes!("outcome", (is_met && role == Some(Role::Exercise)).then_some("good"))}>
                    {prose(outcome)}
                </p>
            </div>
            <button class={classes!("button", (!is_active).then_some("primary"))} data-once=""
                onclick={store.on(action)}>{label}</button>
            if role == Some(Role::Exercise) { <HandIn ..store.clone() /> }
            if !lesson.hint.trim().is_empty() {
                <details>
                    <summary>{"Hint"}</summary>
                    {Text::of(Part::Hint, open, store)}
                </details>
            }
            if lesson.has_program(Role::Solution) || !lesson.solution.trim().is_empty() {
                <details>
                    <summary>{"Solution"}</summary>
                    {Text::of(Part::Solution, open, store)}
                    if lesson.has_program(Role::Solution) {
                        <button class="button" onclick={store.on(Learn::Replace(Role::Solution))}>
                            {"Open the solution"}
                        </button>
                    }
                </details>
            }
        </section>
    }
}

/// With no findings, they have not been checked.
pub fn goals(goals: &[Goal], findings: Option<&Findings>) -> Html {
    let missing = findings.map_or(&[][..], |findings| &findings.missing);
    html! { <ul class="goals" aria-label="Goals">for (index, it) in goals.iter().enumerate() { {goal(it, missing, index)} }</ul> }
}

fn goal(Goal { label, .. }: &Goal, findings: &[Option<String>], index: usize) -> Html {
    let is_met = findings.get(index) == Some(&None);
    // One failed pass stands in the way of several goals, and is named once.
    let finding = findings.get(index).filter(|finding| !findings[..index].contains(finding));
    html! {
        <li>
            <span class={classes!("badge", is_met.then_some("met"))}>
                if is_met { {Icon::CHECK.draw()}<span class="visually-hidden">{"Met:"}</span> }
            </span>
            <span>
                {prose(label)}
                if let Some(Some(missing)) = finding { <small>{prose(missing)}</small> }
            </span>
        </li>
    }
}
