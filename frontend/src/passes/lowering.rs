//! The guide to lowering.

use toyground_core::playground::format_pipeline;
use toyground_core::playground::{CastGroup, Leftover, LoweringView, OpId, Position, Selection, StageCensus};
use yew::prelude::*;

use crate::state::{BrowserEffect, Edit, Navigate, Panel};
use crate::store::Store;
use crate::widgets::{counted, grouped, prose};

const MOST_OP_NAMES: usize = 4;

/// Its button stays out of the way until the pipeline heads for LLVM. Until then, the pipeline editor leads to it.
pub fn is_offered(store: &Store) -> bool {
    let heads_down =
        store.stages().iter().any(|stage| stage.name.ends_with("-to-llvm") || stage.name == "convert-scf-to-cf");
    !store.document.is_log && (heads_down || store.panel == Some(Panel::Lowering))
}

#[component]
pub fn LoweringPanel(store: &Store) -> Html {
    let Some(view) = store.views.lowering.view().filter(|_| !store.is_stale()) else {
        let why = match () {
            () if store.hides_future() => "Hidden for now, since it would show what is to come.",
            () if store.views.compilation.is_none() || store.is_stale() => "This fills in once the program compiles.",
            () => "Counting…",
        };
        return html! { <><h2>{"Guide to lowering"}</h2><p class="muted">{why}</p></> };
    };
    let here = store.stage().map_or("", |stage| &stage.name);
    html! {
        <>
            <h2>{"Ops of each dialect, after each pass"}</h2>
            {picture(view, store)}
            {finish(view, store)}
            if !view.casts.is_empty() {
                <h2>{"Why casts are left"}</h2>
                <ul class="leftovers" aria-label="Why casts are left">{for view.casts.iter().map(|it| cast(it, store))}</ul>
            }
            <h2>{if store.position.step.is_some() { "Left at this rewrite".into() } else { format!("Left after {here}") }}</h2>
            if view.leftovers.is_empty() {
                <p class="muted">{"Nothing: every op is of the LLVM dialect."}</p>
            } else {
                <ul class="leftovers" aria-label="Left to lower">{for view.leftovers.iter().map(|it| leftover(it, store))}</ul>
            }
        </>
    }
}

fn picture(view: &LoweringView, store: &Store) -> Html {
    let row = |StageCensus { stage, counts, .. }: &StageCensus| {
        let total = counts.iter().sum::<usize>().max(1);
        let cell = |(&count, dialect): (&usize, &String)| {
            let class = classes!(
                (count > 0).then_some("some"),
                matches!(&**dialect, "llvm" | "builtin").then(|| dialect.clone())
            );
            html! { <td {class} style={format!("--share: {}%", 100 * count / total)}>if count > 0 { {grouped(count as u64)} }</td> }
        };
        html! {
            <tr aria-current={(*stage == store.position.stage).then_some("step")}>
                <th scope="row">
                    <button class="link" onclick={store.on(Navigate::Go(Position::new(*stage, None)))}>
                        {store.stages().get(*stage).map(|it| it.name.clone())}
                    </button>
                </th>
                {for counts.iter().zip(&view.dialects).map(cell)}
            </tr>
        }
    };
    html! {
        <div class="census" tabindex="0" role="group" aria-label="Ops of each dialect">
            <table>
                <thead>
                    <tr>
                        <td />
                        for name in &view.dialects { <th scope="col">{if name == "builtin" { "casts" } else { name }}</th> }
                    </tr>
                </thead>
                <tbody>{for view.stages.iter().map(row)}</tbody>
            </table>
        </div>
    }
}

fn finish(view: &LoweringView, store: &Store) -> Html {
    let passes = [&store.document.program.passes[..], &view.finish].concat();
    let is_current = store.views.lowering.is_current() && !store.needs_compiling();
    let append = store.on(Edit::SetPasses { show: passes.len().checked_sub(1), passes });
    let names: Vec<_> =
        view.finish.iter().map(|pass| format!("`{}`", format_pipeline(std::slice::from_ref(pass)))).collect();
    html! {
        <div class="finish">
            <p class="muted">
                if let Some(obstacle) = &view.obstacle {
                    {prose(obstacle)}
                } else if names.is_empty() {
                    {"The pipeline reaches the LLVM dialect."}
                } else {
                    {"Still to run: "}{prose(&names.join(", "))}
                }
            </p>
            if !names.is_empty() {
                <button class="button primary" disabled={!is_current} onclick={append}>{"Finish the lowering"}</button>
            }
            if let Some(text) = view.command.clone() {
                <button class="button" title="With the program, and all passes down to the LLVM dialect"
                    onclick={store.on(BrowserEffect::Copy { what: "Command", text })}>{"Copy mlir-opt command"}</button>
            }
        </div>
    }
}

fn select(op: Option<OpId>, store: &Store) -> Callback<MouseEvent> {
    store.on(Navigate::Select(op.map(Selection::Op)))
}

fn leftover(leftover: &Leftover, store: &Store) -> Html {
    let mut names: Vec<_> = leftover.ops.iter().take(MOST_OP_NAMES).map(|(name, _)| name.as_str()).collect();
    names.extend((leftover.ops.len() > MOST_OP_NAMES).then_some("…"));
    let count = leftover.ops.iter().map(|(_, count)| count).sum();
    html! {
        <li>
            <button class="link" title="Select the first" onclick={select(leftover.first, store)}>{counted(count, "op")}</button>
            <div>
                <p>{names.join(", ")}if let Some(pass) = &leftover.pass { {" → "}<b>{pass}</b> }</p>
                if !leftover.advice.is_empty() { <p class="muted">{prose(&leftover.advice)}</p> }
            </div>
        </li>
    }
}

fn cast(group: &CastGroup, store: &Store) -> Html {
    html! {
        <li>
            <button class="link" title="Select the first" onclick={select(group.first, store)}>{counted(group.count, "cast")}</button>
            <p>
                {prose(&group.reason)}
                if group.other_side.is_some() {
                    {" "}<button class="link" onclick={select(group.other_side, store)}>{"Select that op"}</button>
                }
            </p>
        </li>
    }
}
