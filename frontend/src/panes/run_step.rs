//! Stepping through a run: its controls, what the last op did, the calls under way and the output so far.

use super::selection::grid;
use crate::browser::focus;
use crate::state::{Navigate, StepThrough};
use crate::store::Store;
use crate::widgets::{Icon, counted, grouped, icon_button, prose};
use toyground_core::playground::{CallView, RunStepView, Selection};
use yew::prelude::*;

/// The ways in, below what a stage prints.
pub fn entrances(store: &Store) -> Option<Html> {
    let run = store.views.runs.get(store.stage_to_print().filter(|_| !store.is_stale())?)?.view();
    let has_trap = run.is_some_and(|run| run.trap.is_some() && !run.is_too_large);
    let link = |label: &'static str, action: StepThrough| html! { <button class="link" onclick={store.on(action)}>{label}</button> };
    Some(html! {
        <p class="run-entrances">
            if has_trap { {link("Open the run at the trap", StepThrough::OpenAtTrap)} }
            {link("Step through the run", StepThrough::Open)}
        </p>
    })
}

/// In Output, in the place of what the stage prints.
#[component]
pub fn RunPanel(store: &Store) -> Html {
    // The link that led here has gone, and with it the focus.
    use_effect_with((), |()| {
        if gloo::utils::document().active_element().is_none_or(|it| it.matches("body, .output") == Ok(true)) {
            focus::give_to(".output .run-controls .primary");
        }
    });
    let view = store.run_step().filter(|view| view.step > 0);
    html! {
        <div class="run-panel" role="group" aria-label="Run, step by step">
            {controls(store)}
            {sentence(store)}
            if let Some(view) = view {
                {to_selection(store)}
                if store.inspection().is_some() && !view.grids.is_empty() {
                    <div class="contents" tabindex="0">{for view.grids.iter().map(grid)}</div>
                }
                {calls(view, store)}
                if !view.output.is_empty() {
                    <h3>{if view.is_output_cut { "The end of what is printed so far" } else { "Printed so far" }}</h3>
                    <div class="run-output" tabindex="0"><pre class="printed">{&view.output}</pre></div>
                }
                if store.inspection().is_none() { <p class="hint">{"Select an op to go to where it runs."}</p> }
            }
        </div>
    }
}

/// For below the IR. The style sheet shows it only where Output is out of sight.
pub fn run_bar(store: &Store) -> Option<Html> {
    store.is_stepping().then(|| {
        html! {
            <div class="run-bar">
                {controls(store)}
                {sentence(store)}
                {to_selection(store)}
            </div>
        }
    })
}

fn controls(store: &Store) -> Html {
    let view = store.run_step().filter(|view| view.step > 0);
    let has_earlier = view.is_some_and(|view| view.step > 1);
    let has_later = store.run_step().map_or(!store.is_stale(), |view| view.step > 0 && view.length != Some(view.step));
    let is_nested = has_later && view.is_some_and(|view| view.is_nested);
    let on = |is_possible: bool, action: StepThrough| is_possible.then(|| store.on(action));
    let button = |class: Option<&'static str>, label: &'static str, title: &'static str, onclick: Option<_>| {
        html! { <button class={classes!("button", class)} {title} disabled={onclick.is_none()} {onclick}>{label}</button> }
    };
    let place = view.map(|view| match view.length {
        Some(length) => format!("{} of {}", grouped(view.step), grouped(length)),
        None => grouped(view.step),
    });
    html! {
        <div class="run-controls" role="group" aria-label="Steps of the run"
            aria-busy={(!store.run_step_is_current()).to_string()}>
            {icon_button(Icon::FAR_LEFT, "Start of the run", on(has_earlier, StepThrough::Start))}
            {button(None, "Back", "One op back (Left arrow)", on(has_earlier, StepThrough::Back))}
            {button(Some("primary"), "Step", "Runs one more op (Right arrow)", on(has_later, StepThrough::Forward))}
            {button(None, "Out", "Finishes the innermost loop, region or call", on(is_nested, StepThrough::Out))}
            {icon_button(Icon::FAR_RIGHT, "End of the run", on(has_later, StepThrough::End))}
            <span class="run-place" title="How many ops have run">{place}</span>
            {icon_button(Icon::CROSS, "Stop stepping", Some(store.on(StepThrough::Close)))}
        </div>
    }
}

fn sentence(store: &Store) -> Html {
    let view = store.run_step();
    let text = match view {
        _ if store.is_stale() => "The run starts again once the program compiles.",
        Some(view) => store.why_nothing_runs().filter(|_| view.step == 0).unwrap_or(&view.sentence),
        None => "",
    };
    let class = classes!("run-sentence", view.filter(|view| view.is_trap).map(|_| "bad"));
    html! { <p {class} aria-live="polite" aria-atomic="true">{prose(text)}</p> }
}

fn to_selection(store: &Store) -> Option<Html> {
    let inspection = store.inspection().filter(|it| !it.title.is_empty() && store.run_step().is_some())?;
    let name = inspection.subject.as_ref().map(|subject| &subject.op_name);
    let link = |label: &'static str, title: &'static str, action: StepThrough| {
        html! { <button class="link" {title} onclick={store.on(action)}>{label}</button> }
    };
    Some(html! {
        <div class="run-selection">
            <p>
                <span title={inspection.title.replace('`', "")}>
                    if let Some(name) = name { <code>{name}</code> } else { {"The selection"} }
                </span>
                {link("Previous time", "Goes back to where the selected op last ran", StepThrough::PreviousTime)}
                {link("Next time", "Runs on until the selected op has run", StepThrough::NextTime)}
            </p>
            <p class="run-miss" aria-live="polite">{store.run_miss().map(prose)}</p>
        </div>
    })
}

fn calls(view: &RunStepView, store: &Store) -> Html {
    let call = |call: &CallView| {
        let onclick = store.on(Navigate::Select(call.op.map(Selection::Op)));
        html! {
            <li>
                <code>{"@"}{&call.callee}</code>{", from "}<code>{"@"}{&call.caller}</code>{" on "}
                <button class="link" title="Selects the call" {onclick}>{format!("line {}", call.line)}</button>
            </li>
        }
    };
    html! {
        if !view.calls.is_empty() {
            <h3>{"Calls under way"}</h3>
            <ol aria-label="Calls under way">{for view.calls.iter().map(call)}</ol>
            if view.outer_calls > 0 { <p class="muted">{"and "}{counted(view.outer_calls, "more call")}</p> }
        }
    }
}
