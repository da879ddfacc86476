//! The simulated cache: its geometry, and the program's traffic at this stage and the one before.

use super::{choice, grouped};
use crate::state::{Action, Watch};
use crate::store::{Store, filtered};
use toyground_core::playground::{CacheShape, IterationsView, StageTraffic};
use yew::prelude::*;

const SIZES: &[u32] = &[128, 256, 512, 1024, 2048, 4096, 8192, 16384, 32768];
const LINES: &[u32] = &[8, 16, 32, 64, 128];
const WAYS: &[u32] = &[1, 2, 4, 8, 16, 0];

pub fn panel(view: &IterationsView, store: &Store) -> Html {
    let most_misses = view.traffic.iter().map(|it| it.traffic.misses).max().unwrap_or(0).max(1);
    let labels = ["before", "this stage"].into_iter().skip(2_usize.saturating_sub(view.traffic.len()));
    html! {
        <div class="cache" role="group" aria-label="Simulated cache">
            <div class="details-bar">
                <h3>{"Simulated cache"}</h3>
                {control(store, 0, "Cache size", SIZES, bytes)}
                {control(store, 1, "Line size", LINES, |line| format!("{} lines", bytes(line)))}
                {control(store, 2, "Ways", WAYS, ways)}
                <span class="spacer" />
                if view.iteration_count > 0 {
                    <span class="muted">
                        {format!("This nest: {} of {} misses", grouped(view.misses_so_far), grouped(view.nest_misses))}
                    </span>
                }
            </div>
            <table>
                <thead>
                    <tr>
                        for heading in ["Whole program", "loads", "stores", "hits", "misses"] {
                            <th scope="col">{heading}</th>
                        }
                        <td class="gain">{gain(&view.traffic)}</td>
                    </tr>
                </thead>
                <tbody>
                    for (label, stage) in labels.zip(&view.traffic) { {row(label, stage, most_misses)} }
                </tbody>
            </table>
        </div>
    }
}

/// Offers those values of one of size, line and ways that make a cache with the other two.
fn control(store: &Store, part: usize, label: &'static str, usual: &[u32], show: fn(u32) -> String) -> Html {
    let parts = <[u32; 3]>::from(store.layout.iterations.cache);
    let with = move |value: u32| {
        let mut parts = parts;
        parts[part] = value;
        CacheShape::try_from(parts).ok()
    };
    let from_link = Some(parts[part]).filter(|value| !usual.contains(value));
    let values = usual.iter().copied().chain(from_link).filter(|&value| with(value).is_some());
    let on_choose =
        filtered(&store.dispatch, move |value: usize| Some(Action::Watch(Watch::SetCache(with(value as u32)?))));
    choice(label, values.map(|value| (value as usize, show(value))), parts[part] as usize, on_choose)
}

fn bytes(count: u32) -> String {
    if count.is_multiple_of(1024) { format!("{} KiB", count / 1024) } else { format!("{count} B") }
}

fn ways(count: u32) -> String {
    match count {
        0 => "fully associative".into(),
        1 => "direct-mapped".into(),
        _ => format!("{count} ways"),
    }
}

fn row(
    label: &'static str,
    StageTraffic { stage, traffic, stopped_early, is_too_large, .. }: &StageTraffic,
    most_misses: u64,
) -> Html {
    html! {
        <tr>
            <th scope="row" title={stage.clone()}>{label}{" "}<span class="muted">{stage}</span></th>
            for count in [traffic.loads, traffic.stores, traffic.hits, traffic.misses] { <td>{grouped(count)}</td> }
            <td class="bar">
                if *is_too_large {
                    {"up to the interpreter's limit"}
                } else if *stopped_early {
                    {"up to where it stops"}
                } else if traffic.accesses() == 0 {
                    {"it touches no buffer"}
                } else {
                    <div style={format!("width: {}%", traffic.misses * 100 / most_misses)} />
                }
            </td>
        </tr>
    }
}

/// Only two whole runs that both use memory can be compared.
fn gain(stages: &[StageTraffic]) -> Option<String> {
    let [before, after] = stages else { return None };
    let misses = |it: &StageTraffic| (it.traffic.misses > 0 && !it.stopped_early).then_some(it.traffic.misses);
    let before = misses(before)?;
    let after = misses(after)?;
    let word = if after < before { "fewer" } else { "more" };
    Some(match before.max(after) as f64 / before.min(after) as f64 {
        _ if before == after => "as many misses".into(),
        ratio if ratio < 1.5 => format!("{word} misses, by {}", grouped(before.abs_diff(after))),
        ratio if after < before => format!("{ratio:.1}× fewer misses"),
        ratio => format!("{ratio:.1}× as many misses"),
    })
}
