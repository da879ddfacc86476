//! What the program prints, its problems, and the selection.

use super::Pane;
use super::log_notes::log_notes;
use super::measure::{download_button, format_milliseconds, measure};
use super::own::{own_ops, own_patterns, way_back};
use super::run_step::{RunPanel, entrances};
use super::selection::SelectionPanel;
use crate::runner::tasks::{Answer, Work};
use crate::state::{
    Action, Agreement, CHECK_SECONDS, Edit, EditTableGen, Execute, Navigate, OutputTab, PaneId, Verdict,
};
use crate::store::Store;
use crate::widgets::{Icon, prose, toggle};
use toyground_core::playground::{Language, QuickFix};
use toyground_core::playground::{Position, Problem, RunView, Severity, StageStatus};
use web_sys::Element;
use yew::prelude::*;

/// More than this is cut off, since the browser lays out all of it.
const MOST_PRINTED_CHARACTERS: usize = 50_000;
/// Below more, it would be out of sight.
const MOST_LINES_ABOVE_TRAP: usize = 4;

#[component]
pub fn OutputPane(store: &Store) -> Html {
    if store.document.is_log {
        return html! { <Pane store={store.clone()} id={PaneId::Output}>{log_notes(store)}</Pane> };
    }
    let problems = store.problems();
    let shown = store.execution.tab;
    let errors = || problems.iter().filter(|problem| problem.severity == Severity::Error);
    let tab = |label: String, hint, tab| toggle(label, hint, shown == tab, store.on(Execute::Show(tab)));
    // A note among them says that a list has reached its limit.
    let count = problems.iter().filter(|problem| problem.severity != Severity::Note).count();
    let or_more = if count < problems.len() { "+" } else { "" };
    // Whoever writes patterns wants their tests first, until they ask for a run.
    let has_run = store.stage_to_print().is_some_and(|stage| store.compiled_run(stage).is_some());
    let patterns_lead = store.layout.tablegen && store.tablegen.way_back.is_none() && !has_run;
    let of_measure = match shown {
        _ if shown.is_of_measure() => shown,
        _ if store.document.pinned.is_some() => OutputTab::Race,
        _ => OutputTab::Measure,
    };
    let tabs = html! {
        <>
            {tab("Printed".into(), "What the program prints at this stage", OutputTab::Printed)}
            <span class={classes!(errors().next().map(|_| "has-errors"))}>
                {tab(format!("Problems {count}{or_more}"), "Errors, warnings and remarks", OutputTab::Problems)}
            </span>
            {toggle("Measure", "Times stages and schedules as compiled code", shown.is_of_measure(), store.on(Execute::Show(of_measure)))}
        </>
    };
    html! {
        <Pane store={store.clone()} id={PaneId::Output} {tabs} tools={run_button(store)}>
            <div class="output" tabindex="0" role="group" aria-label="Results">
                if shown == OutputTab::Problems {
                    if problems.is_empty() { <p class="muted">{"No problems."}</p> }
                    {for problems.iter().map(|it| problem(it, store))}
                } else if shown.is_of_measure() {
                    {errors().next().map(|it| problem(it, store))}
                    {nothing_runs(store).filter(|_| store.document.pinned.is_none()).unwrap_or_else(|| measure(store))}
                } else if store.is_stepping() {
                    {errors().next().filter(|_| store.is_stale()).map(|it| problem(it, store))}
                    <RunPanel ..store.clone() />
                } else {
                    {errors().next().map(|it| problem(it, store))}
                    {way_back(store)}
                    if patterns_lead { {own_patterns(store)} }
                    <div class={classes!("results", store.inspection().map(|_| "with-selection"))}>
                        {nothing_runs(store).or_else(|| printed(store))}
                        {store.verdict().filter(|_| !store.hides_future()).map(|it| verdict(it, store))}
                        {entrances(store)}
                        if !patterns_lead { {own_patterns(store)} }
                        {own_ops(store)}
                        <SelectionPanel ..store.clone() />
                    </div>
                }
            </div>
        </Pane>
    }
}

/// Scrolls this pane alone, until the element shows.
pub(super) fn reveal(element: &Element) {
    let Ok(Some(pane)) = element.closest(".output") else { return };
    let [own, room] = [element, &pane].map(Element::get_bounding_client_rect);
    let distance = (own.bottom() - room.bottom() + 6.0).min(own.top() - room.top()).max(0.0);
    pane.set_scroll_top(pane.scroll_top() + distance as i32);
}

fn nothing_runs(store: &Store) -> Option<Html> {
    let why = store.why_nothing_runs()?;
    let next = store.runnable_stages().find(|&stage| stage > store.position.stage && !store.hides_future());
    Some(html! {
        <p class="muted">
            {prose(why)}
            if let Some(stage) = next {
                {" It runs after "}
                <button class="link" onclick={store.on(Navigate::Go(Position::new(stage, None)))}>{&store.stages()[stage].name}</button>{"."}
            }
        </p>
    })
}

/// One button for both, so that it keeps the focus.
fn run_button(store: &Store) -> Html {
    let (action, class, icon, label, hint) = match store.next_task() {
        Some(_) => (Execute::Stop, Some("stop"), Icon::STOP, "Stop", "Stops the compiled code"),
        None => (Execute::Run, None, Icon::PLAY, "Run", "Compiles this stage to WebAssembly, and runs it"),
    };
    let disabled = action == Execute::Run && (store.stage_to_print().is_none() || store.is_stale());
    html! {
        <button class={classes!("toggle", "run-button", class)} title={hint} {disabled}
            onclick={store.on(action)}>
            {icon.draw()}<span class="label">{label}</span>
        </button>
    }
}

/// What the compiled code printed if that has run, and else what the interpreter did.
fn printed(store: &Store) -> Option<Html> {
    let stage = store.stage_to_print()?;
    let runs = &store.views.compiled;
    let note = |text: String| html! { <p class="run-note muted">{text}</p> };
    if store.next_task().is_some_and(|task| task.work == Work::Run) {
        return Some(note("Running as WebAssembly…".into()));
    }
    let interpreted = store.views.runs.get(stage)?;
    Some(match store.compiled_run(stage) {
        Some(Answer::Ran(run, milliseconds)) => {
            let lead = if store.needs_check(stage) { "Too large to interpret, so it ran" } else { "It ran" };
            let time = if *milliseconds < 1.0 { "under 1 ms".into() } else { format_milliseconds(*milliseconds) };
            html! {
                <>
                    {text_of(run, store)}
                    <p class="run-note muted">
                        {format!("{lead} as WebAssembly, with all checks, in {time}. ")}{download_button(store)}
                    </p>
                </>
            }
        }
        Some(Answer::Failed(why)) => problem(why, store),
        _ if store.awaits_check(stage) || !interpreted.is_current() && interpreted.view()?.is_too_large => {
            note("Too large to interpret, so it runs as WebAssembly…".into())
        }
        _ => html! {
            <>
                {interpreted.view().map(|run| text_of(run, store))}
                if runs.was_stopped {
                    {note("You stopped the compiled code.".into())}
                } else if runs.has_given_up && store.needs_check(stage) {
                    {note(format!("As WebAssembly it did not end within {CHECK_SECONDS} seconds. Run has no such limit."))}
                }
            </>
        },
    })
}

fn text_of(run: &RunView, store: &Store) -> Html {
    let cut = run.output.char_indices().nth(MOST_PRINTED_CHARACTERS).map(|(offset, _)| offset);
    let trap = run.trap.as_ref().map(|trap| problem_in(trap, " in the run after ", store));
    let is_long = run.output.lines().nth(MOST_LINES_ABOVE_TRAP).is_some() || cut.is_some();
    html! {
        <>
            if is_long { {trap.clone()} }
            if !run.output.is_empty() {
                <pre class="printed" tabindex="0">{marked(&run.output[..cut.unwrap_or(run.output.len())], store)}</pre>
            } else if run.trap.is_none() {
                <p class="muted">{"The program prints nothing."}</p>
            }
            if cut.is_some() {
                <p class="muted">{format!("Cut off at the limit of {MOST_PRINTED_CHARACTERS} characters.")}</p>
            }
            if !is_long { {trap} }
        </>
    }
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
            let text = if store.stages().iter().any(|stage| stage.status == StageStatus::Failed) {
                "Same output up to the failed pass"
            } else if store.stages().iter().any(|stage| stage.cannot_run.is_some()) {
                "Same output at every stage that can run"
            } else {
                "Same output at every stage"
            };
            let rounding = store.first_rounded_stage().map(|stage| {
                format!(", compared up to rounding from {} on, which reorders a sum", store.stages()[stage].name)
            });
            html! { <p class="verdict good">{Icon::CHECK.draw()}{text}{rounding}</p> }
        }
        Verdict::Incomplete => {
            html! { <p class="verdict muted">{"Not every stage has run to its end, so they are not compared."}</p> }
        }
        Verdict::Not(stage, how) => html! {
            <p class="verdict bad">
                {Icon::CROSS.draw()}
                {if how == Agreement::Differs { "The output changes after " } else { "The run stops early after " }}
                <button class="link" onclick={store.on(Navigate::Go(Position::new(stage, None)))}>
                    {&store.stages()[stage].name}
                </button>
                if let Some((step, pattern)) = store.views.runs[stage].view().and_then(|run| run.changed_by.as_ref()) {
                    {", first at "}
                    <button class="link" onclick={store.on(Navigate::Go(Position::new(stage, Some(*step))))}>
                        {format!("rewrite {}, {pattern}", step + 1)}
                    </button>
                }
                {store.first_difference(stage).map(|difference| prose(&format!(". {difference}")))}
            </p>
        },
    }
}

pub(super) fn problem(shown: &Problem, store: &Store) -> Html {
    problem_in(shown, " in ", store)
}

/// `relation` stands before the name of its stage.
fn problem_in(shown: &Problem, relation: &str, store: &Store) -> Html {
    let severity = shown.severity.name();
    let (place, go): (_, Action) = match shown.is_in_td {
        true => ("TableGen ", EditTableGen::Reveal(shown.range).into()),
        false => ("", Edit::MoveCaret(shown.range.from).into()),
    };
    let stage = shown.stage.and_then(|index| Some((index, store.stages().get(index)?)));
    html! {
        <div class={classes!("problem", severity)}>
            <p>
                <b>{severity}</b>
                if shown.line > 0 {
                    {" at "}
                    <button class="link" title="Go there" onclick={store.on(go)}>
                        {format!("{place}{}:{}", shown.line, shown.column)}
                    </button>
                }
                if let Some((index, stage)) = stage {
                    {relation}
                    <button class="link" onclick={store.on(Navigate::Go(Position::new(index, None)))}>
                        {&stage.name}
                    </button>
                }
                {": "}{prose(store.message_of(shown))}
            </p>
            {shown.fix.as_ref().map(|it| fix(it, store))}
            {for shown.notes.iter().map(|note| problem_in(note, relation, store))}
        </div>
    }
}

fn fix(fix: &QuickFix, store: &Store) -> Html {
    let label = match fix {
        QuickFix::Replace { label, .. } => label,
        QuickFix::SwitchTo(Language::Toy) => "Read it as Toy",
        QuickFix::SwitchTo(Language::Mlir) => "Read it as MLIR",
    };
    html! { <button class="button fix" onclick={store.on(Edit::Fix(fix.clone()))}>{label}</button> }
}
