//! The pinned schedule beside the one in the editor.

use super::numbers::{format_milliseconds, three_digits};
use super::row::{self, note};
use super::{frame, stale_mark};
use crate::runner::tasks::Trial;
use crate::state::{Race, RaceJob, Side, output_difference};
use crate::store::Store;
use crate::widgets::{Icon, grouped, prose};
use toyground_core::playground::{Program, format_pipeline};
use yew::prelude::*;

const NAMES: [&str; 2] = ["the pinned schedule", "the one in the editor"];

pub fn race(store: &Store) -> Html {
    let pin = store.on(Race::Pin(Some(store.document.program.clone())));
    // One button for both, so that it keeps the focus.
    let main_button =
        |label: &'static str, onclick| html! { <button class="button primary" data-once="" {onclick}>{label}</button> };
    let Some(pinned) = &store.document.pinned else {
        let text =
            "Pin the program with its passes, as they are now. Then change its script or its passes, and race the two.";
        return frame(store, main_button("Pin this schedule", pin), html! { <p class="muted">{text}</p> });
    };
    let racing = &store.execution.racing;
    let is_stale = store.race_is_stale();
    let blank = Default::default();
    let sides: &[Side; 2] = racing.sides.as_deref().unwrap_or(&blank);
    let is_running = matches!(racing.job(), Some(RaceJob::Side(_) | RaceJob::BothSides));
    let row = |title: &'static str, cell: &dyn Fn(&Side, &Side) -> Option<Html>| {
        let cell = |index: usize| {
            let is_awaited = is_running && !matches!(sides[index].trial, Some(Err(_)));
            let content =
                cell(&sides[index], &sides[1 - index]).unwrap_or_else(|| note(if is_awaited { "…" } else { "–" }));
            html! { <td class={classes!((index == 1 && is_stale).then_some("outdated"))}>{content}</td> }
        };
        html! { <tr><th scope="row">{title}</th>{cell(0)}{cell(1)}</tr> }
    };
    let link = |label: &'static str, title: &'static str, onclick| html! { <button class="link" data-once="" {title} {onclick}>{label}</button> };
    let body = html! {
        <>
            <p class="race-verdict" aria-live="polite">{verdict(store, sides)}</p>
            <table class="race" aria-label="Race">
                <tr>
                    <td />
                    <th scope="col">
                        {"Pinned "}
                        {link("Swap", "Brings it into the editor, and pins the one that is there", store.on(Race::Swap))}{" "}
                        {link("Unpin", "Drops the pinned schedule", store.on(Race::Pin(None)))}
                    </th>
                    <th scope="col">
                        {"In the editor "}{link("Pin", "Pins this one instead", pin)}{" "}{is_stale.then(stale_mark)}
                    </th>
                </tr>
                <tr><th scope="row">{"Sizes"}</th>{sizes(pinned)}{sizes(&store.document.program)}</tr>
                {row("Time", &time)}
                {row("GFLOP/s", &rate)}
                {row("Cache misses", &misses)}
                {row("Bytes allocated", &bytes)}
                {row("Loops", &loops)}
            </table>
        </>
    };
    frame(store, main_button("Race them", store.on(Race::Start)), body)
}

fn trial(side: &Side) -> Option<&Trial> {
    side.trial.as_ref()?.as_deref().ok()
}

fn verdict(store: &Store, sides: &[Side; 2]) -> Html {
    if store.race_is_stale() {
        return note("The program has changed since this race. Race them again.");
    }
    if let (Some(pinned), Some(edited), Some(speedup)) = (trial(&sides[0]), trial(&sides[1]), sides[1].speedup) {
        if let Some(difference) = output_difference(pinned, edited) {
            let text =
                format!("The editor's output differs from the pinned one, so times are not compared. {difference}");
            return html! { <span class="bad">{Icon::CROSS.draw()}{" "}{prose(&text)}</span> };
        }
        let (class, words) = row::compare(speedup);
        let output = match &pinned.output {
            output if output.is_empty() => "Neither prints anything to check.",
            output if *output == edited.output => "Same output.",
            _ => "Same output, up to the rounding of a reordered sum.",
        };
        return html! { <>{"In the editor: "}<b {class}>{format!("{words} {}.", NAMES[0])}</b>{" "}{output}</> };
    }
    note(&match store.execution.racing.job() {
        Some(RaceJob::Side(index)) => format!("Compiling {}…", NAMES[index]),
        Some(RaceJob::BothSides) => "Timing both, in turns…".into(),
        _ if store.execution.racing.sides.is_none() => "Change the script or the passes, and race them.".into(),
        _ if sides.iter().any(|side| matches!(side.trial, Some(Err(_)))) => {
            "Not both could run, so they are not compared.".into()
        }
        _ => "The race was stopped.".into(),
    })
}

/// They tell two schedules apart before either has run.
fn sizes(program: &Program) -> Html {
    let sizes: Vec<_> = program.sizes().iter().map(|size| size.value.to_string()).collect();
    let text = if sizes.is_empty() { "none".into() } else { sizes.join(", ") };
    html! { <td title={format!("Passes: {}", format_pipeline(&program.passes))}>{text}</td> }
}

fn time(side: &Side, other: &Side) -> Option<Html> {
    Some(match side.trial.as_ref()? {
        Ok(own) => {
            row::time_bar(own.quartiles, own.quartiles.upper.max(trial(other).map_or(0.0, |it| it.quartiles.upper)))
        }
        Err(why) => html! { <span class="bad">{prose(why)}</span> },
    })
}

fn rate(side: &Side, _: &Side) -> Option<Html> {
    let milliseconds = trial(side)?.quartiles.median;
    Some(match side.schedule.as_ref()?.float_operations {
        None => note("operations not countable"),
        Some(0) => note("no float operations"),
        Some(count) => {
            let title = format!(
                "{} float operations before any pass, in {}",
                grouped(count),
                format_milliseconds(milliseconds)
            );
            html! { <span {title}>{three_digits(count as f64 / milliseconds / 1e6)}</span> }
        }
    })
}

fn misses(side: &Side, other: &Side) -> Option<Html> {
    let memory = side.memory.as_ref()?;
    let others = other.memory.as_ref().and_then(|memory| memory.traffic).map_or(1, |traffic| traffic.misses);
    Some(match memory.traffic {
        Some(traffic) => row::misses_bar(traffic, traffic.misses.max(others)),
        None => note(if memory.is_too_large { "too large to simulate" } else { "could not be simulated" }),
    })
}

fn bytes(side: &Side, _: &Side) -> Option<Html> {
    let memory = side.memory.as_ref()?;
    Some(match memory.allocated_bytes {
        Some(bytes) => html!({ grouped(bytes) }),
        None => note(if memory.is_too_large { "too large to count" } else { "could not be counted" }),
    })
}

/// What both sides have recedes.
fn loops(side: &Side, other: &Side) -> Option<Html> {
    let line = |text: &String| {
        let is_shared = other.schedule.as_ref().is_some_and(|other| other.loops.contains(text));
        let depth = text.len() - text.trim_start().len();
        html! { <div class={classes!(is_shared.then_some("muted"), (depth == 0).then_some("outermost"))} style={format!("--indent: {depth}ch")}>{text.trim_start()}</div> }
    };
    Some(match &side.schedule.as_ref()?.loops[..] {
        [] => note("no loop ops at the end"),
        lines => html! { <div class="race-loops">{for lines.iter().map(line)}</div> },
    })
}
