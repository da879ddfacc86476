//! The Measure tab, which times stages, races two schedules or sweeps sizes.

mod chart;
mod numbers;
mod race;
mod row;
mod sweep;

use crate::runner::tasks::{MEASURED_CACHE, Work};
use crate::state::{Execute, OutputTab};
use crate::store::Store;
use crate::widgets::{Icon, toggle};
use yew::prelude::*;

pub use numbers::format_milliseconds;

pub fn measure(store: &Store) -> Html {
    match store.execution.tab {
        OutputTab::Race | OutputTab::Sweep if store.hides_future() => {
            frame(store, Html::default(), row::note("Hidden for now, since it would show what is to come."))
        }
        OutputTab::Race => race::race(store),
        OutputTab::Sweep => sweep::sweep(store),
        _ => frame(store, Html::default(), stages(store)),
    }
}

/// `button` starts what the view measures.
fn frame(store: &Store, button: Html, body: Html) -> Html {
    let view = |label, hint, tab| toggle(label, hint, store.execution.tab == tab, store.on(Execute::Show(tab)));
    html! {
        <div class="measure">
            <div class="measure-views">
                {view("Stages", "Times the stages of this pipeline", OutputTab::Measure)}
                {view("Race", "Sets this schedule beside a pinned one", OutputTab::Race)}
                {view("Sweep", "Times this schedule with other sizes", OutputTab::Sweep)}
                {button}
            </div>
            {body}
        </div>
    }
}

fn stale_mark() -> Html {
    html! { <span class="stale-mark">{"Stale"}</span> }
}

/// Which stages to time, and the chart of their times and misses.
fn stages(store: &Store) -> Html {
    let chosen = store.chosen_stages();
    let on = |action| store.on(action);
    let choice = |stage: usize| {
        html! {
            <label class="measure-choice">
                <input type="checkbox" checked={chosen.contains(&stage)} onclick={on(Execute::Toggle(stage))} />
                {&store.stages()[stage].name}
            </label>
        }
    };
    let doing = store.next_task().and_then(|task| match task.work {
        Work::Time => Some(("Timing", task.stage)),
        Work::Simulate => Some(("Simulating", task.stage)),
        _ => None,
    });
    let is_timed = store.distinct_stages().any(|stage| store.measurement(stage).is_some());
    let [size, line, ways] = MEASURED_CACHE;
    html! {
        <>
            <div class="measure-bar">
                <button class="button primary" disabled={chosen.is_empty() || store.is_stale()}
                    onclick={on(Execute::Measure)}>
                    {if is_timed { "Time them again" } else { "Time the stages" }}
                </button>
                <span class="muted measure-status" aria-live="polite">
                    {doing.map(|(verb, stage)| format!("{verb} {}…", store.stages()[stage].name))}
                </span>
                {download_button(store)}
            </div>
            {chart::chart(store)}
            <div class="measure-choices" role="group" aria-label="Stages to time">
                {for store.distinct_stages().map(choice)}
            </div>
            <p class="muted measure-method">
                {format!(
                    "Each stage is compiled to WebAssembly, warmed up, and timed in turns with its baseline. A bar is the median \
                     run, and its whisker the middle half. Printing and the checks for uninitialized and freed memory are \
                     left out. Misses are those of a simulated cache: {} KiB, {line}-byte lines, {ways} ways.",
                    size / 1024
                )}
            </p>
        </>
    }
}

pub fn download_button(store: &Store) -> Html {
    html! {
        <button class="link" title="Saves the current stage as a WebAssembly module" disabled={store.is_stale()}
            onclick={store.on(Execute::Download)}>
            {Icon::DOWN.draw()}{" Download the module"}
        </button>
    }
}
