//! What the program prints, its problems, and the selection.

use super::Pane;
use super::selection::SelectionPanel;
use crate::state::{Action, Agreement, PaneId, Verdict};
use crate::store::Store;
use crate::widgets::{Icon, prose, toggle};
use toyground_core::playground::{Position, Problem, Severity, StageStatus};
use yew::prelude::*;

/// More than this is cut off, since the browser lays out all of it.
const MOST_PRINTED_CHARACTERS: usize = 50_000;

#[component]
pub fn OutputPane(store: &Store) -> Html {
    let shows_problems = use_state_eq(|| false);
    let problems: Vec<_> = store.problems().iter().filter(|problem| !store.hides_problem(problem)).collect();
    let errors = || problems.iter().filter(|problem| problem.severity == Severity::Error);
    let tab = |label: String, hint, is_problems: bool| {
        let set = shows_problems.setter();
        toggle(label, hint, *shows_problems == is_problems, Callback::from(move |_| set.set(is_problems)))
    };
    let tabs = html! {
        <>
            {tab("Printed".into(), "What the program prints at this stage", false)}
            <span class={classes!(errors().next().map(|_| "has-errors"))}>
                {tab(format!("Problems {}", problems.len()), "Errors, warnings and remarks", true)}
            </span>
        </>
    };
    html! {
        <Pane store={store.clone()} id={PaneId::Output} {tabs}>
            <div class="output" tabindex="0">
                if *shows_problems {
                    if problems.is_empty() { <p class="muted">{"No problems."}</p> }
                    {for problems.iter().map(|it| problem(it, store))}
                } else {
                    {errors().next().map(|it| problem(it, store))}
                    <div class={classes!("results", store.inspection().map(|_| "with-selection"))}>
                        {printed(store)}
                        {store.verdict().filter(|_| !store.hides_future()).map(|it| verdict(it, store))}
                        <SelectionPanel ..store.clone() />
                    </div>
                }
            </div>
        </Pane>
    }
}

fn printed(store: &Store) -> Option<Html> {
    let run = store.views.runs.get(store.stage_to_print()?)?.view()?;
    let cut = run.output.char_indices().nth(MOST_PRINTED_CHARACTERS).map(|(offset, _)| offset);
    Some(html! {
        <>
            if !run.output.is_empty() {
                <pre class="printed">{marked(&run.output[..cut.unwrap_or(run.output.len())], store)}</pre>
            } else if run.trap.is_none() {
                <p class="muted">{"The program prints nothing."}</p>
            }
            if cut.is_some() {
                <p class="muted">{format!("Cut off at the limit of {MOST_PRINTED_CHARACTERS} characters.")}</p>
            }
            {run.trap.as_ref().map(|trap| problem(trap, store))}
        </>
    })
}

/// With the first element that differs, if the stage is wrong.
fn marked(output: &str, store: &Store) -> Html {
    let wrong = store.stage_to_print().and_then(|stage| store.first_difference(stage)).map(|it| it.bytes);
    let Some(wrong) = wrong.filter(|wrong| !wrong.is_empty() && wrong.end <= output.len()) else {
        return html!({ output });
    };
    html! { <>{&output[..wrong.start]}<mark>{&output[wrong.clone()]}</mark>{&output[wrong.end..]}</> }
}

fn verdict(verdict: Verdict, store: &Store) -> Html {
    match verdict {
        Verdict::Pending => html! { <p class="verdict muted">{"Running every stage…"}</p> },
        Verdict::Same => {
            let has_failed = store.stages().iter().any(|stage| stage.status == StageStatus::Failed);
            let text = if has_failed { "Same output up to the failed pass" } else { "Same output at every stage" };
            let rounding = store.first_rounded_stage().map(|stage| {
                format!(", compared up to rounding from {} on, which reorders a sum", store.stages()[stage].name)
            });
            html! { <p class="verdict good">{Icon::CHECK.draw()}{text}{rounding}</p> }
        }
        Verdict::Not(stage, how) => html! {
            <p class="verdict bad">
                {Icon::CROSS.draw()}
                {if how == Agreement::Differs { "The output changes after " } else { "The run stops early after " }}
                <button class="link" onclick={store.on(Action::Go(Position::new(stage, None)))}>
                    {&store.stages()[stage].name}
                </button>
                {store.first_difference(stage).map(|difference| prose(&format!(". {difference}")))}
            </p>
        },
    }
}

fn problem(shown: &Problem, store: &Store) -> Html {
    let severity = match shown.severity {
        Severity::Error => "error",
        Severity::Warning => "warning",
        Severity::Remark => "remark",
        Severity::Note => "note",
    };
    let stage = shown.stage.and_then(|index| Some((index, store.stages().get(index)?)));
    html! {
        <div class={classes!("problem", severity)}>
            <p>
                <b>{severity}</b>
                if shown.line > 0 {
                    {" at "}
                    <button class="link" title="Go there" onclick={store.on(Action::MoveCaret(shown.range.from))}>
                        {format!("{}:{}", shown.line, shown.column)}
                    </button>
                }
                if let Some((index, stage)) = stage {
                    {" in "}
                    <button class="link" onclick={store.on(Action::Go(Position::new(index, None)))}>
                        {&stage.name}
                    </button>
                }
                {": "}{prose(&shown.message)}
            </p>
            {for shown.notes.iter().map(|note| problem(note, store))}
        </div>
    }
}
