//! A class's marks: who met which goal, and what most often went wrong.

use super::exercise::goals;
use super::lesson::title;
use crate::browser::upload;
use crate::files;
use crate::state::{BrowserEffect, Grade, Grading, LessonId, OpenLesson, Page};
use crate::store::Store;
use crate::widgets::{Icon, counted, icon_button, prose};
use toyground_core::playground::{BYTE_ORDER_MARK, Failure, Findings, Goal, Marked, commonest_failures, marks_table};
use yew::prelude::*;

/// A class seldom has more, and each is drawn again as marks come in.
const ROWS_AT_FIRST: usize = 400;

#[component]
pub fn GradingPage(store: &Store) -> Html {
    let rows = use_state(|| ROWS_AT_FIRST);
    let Some(open) = store.tutorial.lesson() else { return Html::default() };
    let OpenLesson { lesson, grading, .. } = open;
    let marked = grading.marked();
    let hidden = marked.len().saturating_sub(*rows);
    let show_more = Callback::from({
        let rows = rows.clone();
        move |_| rows.set(*rows * 2)
    });
    html! {
        <>
            <h2 tabindex="-1"><a href={Page::Lesson(open.id.clone()).fragment()}>{title(lesson)}</a></h2>
            {actions(open, store)}
            <div role="status">{status(open, &marked)}</div>
            if lesson.is_student_copy {
                <p class="warning">{"This is the students' copy, which has no further tests. Open your own to use those."}</p>
            }
            if store.tutorial.is_tucked { {opened_answer(open, store)} }
            if !marked.is_empty() {
                <div class="grades">
                    {summary(&lesson.goals, &marked)}
                    <div>
                        {table(open, &marked[..marked.len() - hidden], store)}
                        if hidden > 0 {
                            <button class="button" onclick={show_more}>{format!("Show more of the other {hidden}")}</button>
                        }
                    </div>
                </div>
            }
        </>
    }
}

fn actions(open: &OpenLesson, store: &Store) -> Html {
    let is_empty = open.grading.answers.is_empty();
    let export = store.dispatch.reform({
        let (lesson, grading) = (open.lesson.clone(), open.grading.clone());
        move |_| {
            let text = format!("{BYTE_ORDER_MARK}{}", marks_table(&lesson, &grading.marked()));
            BrowserEffect::Download { name: files::name(&lesson.title, "marks", "csv"), text }.into()
        }
    });
    html! {
        <div class="lesson-actions">
            <button class={classes!("button", is_empty.then_some("primary"))} onclick={upload::pick_answers}>
                {"Add answers…"}
            </button>
            if !is_empty {
                <button class="button" disabled={!open.grading.is_done()} onclick={export}>{"Export CSV"}</button>
                <button class="button" onclick={store.on(Grade::Clear)}>{"Clear"}</button>
            }
        </div>
    }
}

fn status(open: &OpenLesson, marked: &[Marked]) -> Html {
    let count = open.grading.answers.len();
    let solved = marked.iter().filter(|(_, findings)| findings.is_solved()).count();
    match open.proofs.as_ref().and_then(|proofs| proofs.obstacle.as_ref()) {
        Some(mistake) => html! {
            <p class="bad">
                {format!("Nothing can be marked until line {} of the lesson is mended: ", mistake.line)}
                {prose(&mistake.message)}
                if let LessonId::Kept(id) = open.id { {" "}<a href={Page::Writing(id).fragment()}>{"Edit the lesson"}</a> }
            </p>
        },
        None if count == 0 => html! {
            <p class="muted">
                {prose("Add or drop a CSV file with the columns `name` and `link`, as a form or a spreadsheet saves it, \
                        and any files that students handed in. Each answer is run afresh, in this browser.")}
            </p>
        },
        None if marked.len() < count => html! {
            <p>
                {format!("Marking {}… ", counted(count, "answer"))}
                <progress aria-label="Answers marked" max={count.to_string()} value={marked.len().to_string()} />
            </p>
        },
        None => html! { <p><b>{format!("{solved} of {count} solved")}</b></p> },
    }
}

fn summary(goals: &[Goal], marked: &[Marked]) -> Html {
    let failures = |goal| {
        let failure = |Failure { count, text }| html! { <small><b>{format!("{count}× ")}</b>{prose(text)}</small> };
        commonest_failures(marked, goal).into_iter().map(failure).collect::<Html>()
    };
    let count = |holds: &dyn Fn(&Findings) -> bool| marked.iter().filter(|(_, findings)| holds(findings)).count();
    let faults = count(&|findings| findings.fault.is_some());
    html! {
        <ul class="goals summary" aria-label="Goals and their commonest failures">
            for (index, goal) in goals.iter().enumerate() {
                <li>
                    <span class="badge">{index + 1}</span>
                    <span>
                        {prose(&goal.label)}
                        if goal.is_further_test { <span class="tag">{"further test"}</span> }
                        <span class="muted">{format!("Met by {} of {}", count(&|it| it.meets(index)), marked.len())}</span>
                        {failures(Some(index))}
                    </span>
                </li>
            }
            if faults > 0 {
                <li>
                    <span class="badge">{Icon::ALERT.draw()}</span>
                    <span>{format!("{} could not be checked", counted(faults, "answer"))}{failures(None)}</span>
                </li>
            }
        </ul>
    }
}

fn table(open: &OpenLesson, marked: &[Marked], store: &Store) -> Html {
    let goals = &open.lesson.goals;
    let cell = |is_met| match is_met {
        true => html! { <td class="good">{Icon::CHECK.draw()}<span class="visually-hidden">{"met"}</span></td> },
        false => html! { <td class="bad">{Icon::CROSS.draw()}<span class="visually-hidden">{"not met"}</span></td> },
    };
    html! {
        <table aria-label="Marks">
            <thead>
                <tr>
                    <th scope="col">{"Name"}</th>
                    for (index, goal) in goals.iter().enumerate() { <th scope="col" title={goal.label.clone()}>{index + 1}</th> }
                    <th scope="col" class="reason">{"First failure"}</th>
                </tr>
            </thead>
            <tbody>
                for (row, &(name, findings)) in marked.iter().enumerate() {
                    <tr aria-current={(open.grading.opened == Some(row)).then_some("true")}>
                        <th scope="row"><button class="link" onclick={store.on(Grade::Open(row))}>{name}</button></th>
                        {for (0..goals.len()).map(|goal| cell(findings.meets(goal)))}
                        <td class="reason">{findings.fault.iter().chain(findings.missing.iter().flatten()).next().map(|it| prose(it))}</td>
                    </tr>
                }
            </tbody>
        </table>
    }
}

/// The one that the playground shows.
fn opened_answer(open: &OpenLesson, store: &Store) -> Option<Html> {
    let Grading { answers, marks, opened, .. } = &open.grading;
    let row = (*opened)?;
    let findings = marks.get(row)?;
    let go = |row: Option<usize>| row.filter(|&row| row < marks.len()).map(|row| store.on(Grade::Open(row)));
    Some(html! {
        <section class="exercise active" aria-label="Open answer">
            <div class="part-head">
                <h3>{&answers[row].name}</h3>
                {icon_button(Icon::UP, "Previous answer", go(row.checked_sub(1)))}
                {icon_button(Icon::DOWN, "Next answer", go(Some(row + 1)))}
            </div>
            if let Some(fault) = &findings.fault { <p class="bad">{prose(fault)}</p> }
            {goals(&open.lesson.goals, Some(findings))}
        </section>
    })
}
