//! The controls of a loop pass, what it gained, and what it refuses.

use super::controls::{Controls, sizes};
use super::vector_bar::{LANE_LABELS, watch_lanes};
use crate::state::{Agreement, WatchDependences};
use crate::store::Store;
use crate::widgets::{Icon, grouped, prose};
use toyground_core::playground::{HazardView, StageStatus};
use yew::prelude::*;

/// What `affine-loop-tile` gives a loop that its options leave out.
const USUAL_TILE_SIZE: usize = 4;

pub fn loop_bar(store: &Store) -> Option<Html> {
    let controls = Controls::of_pass_on_show(store).filter(|_| store.shows_loop_pass())?;
    let is_forced = matches!(controls.option("force"), "" | "true" | "1")
        && controls.pass.options.iter().any(|(name, _)| name == "force");
    let force = |is_on: bool| controls.setter("force", "").reform(move |_: MouseEvent| is_on.then(String::new));
    Some(html! {
        <div class="tile-bar loop-bar">
            {options(&controls, store)}
            {gain(store)}
            <span class="spacer" />
            <div>
                if store.dependence_choice().is_none() {
                    <button class="button" onclick={store.on(WatchDependences::Show)}>
                        {"Show dependences"}
                    </button>
                }
                // One button for both, so that it keeps the focus.
                if is_forced || store.hazard().is_some() {
                    <button class={classes!("button", (!is_forced).then_some("risky"))} onclick={force(!is_forced)}>
                        {if is_forced { "Stop forcing" } else { "Do it anyway" }}
                    </button>
                }
            </div>
            {store.hazard().map(|it| hazard(it, store))}
        </div>
    })
}

fn options(controls: &Controls, store: &Store) -> Option<Html> {
    let stage = store.stage()?;
    let names = store.loop_names();
    let has_loops = !names.is_empty();
    Some(match controls.pass.name.as_str() {
        "affine-loop-tile" if has_loops => {
            let sizes = match controls.option("tile-size").parse() {
                Ok(size @ 1..) => vec![size; names.len()],
                _ => sizes(controls.option("tile-sizes"), names.len(), USUAL_TILE_SIZE),
            };
            controls.tile_sizes(names, &sizes)
        }
        "affine-loop-interchange" if has_loops => controls.loop_order("permutation", names, &[], false),
        "affine-loop-unroll" => {
            let is_full = controls.option("unroll-factor") == "-1";
            let onchange = controls.setter("unroll-factor", "").reform(move |_| (!is_full).then(|| "-1".into()));
            html! {
                <>
                    if !is_full { {controls.number("unroll-factor", ["Unroll factor", "Fewer copies", "More copies"])} }
                    <label><input type="checkbox" checked={is_full} {onchange} />{" Unroll fully"}</label>
                </>
            }
        }
        "affine-super-vectorize" => html! {
            <>
                {controls.number("virtual-vector-size", LANE_LABELS)}
                if stage.status == StageStatus::Changed { {watch_lanes(store)} }
            </>
        },
        _ => return None,
    })
}

/// The whole program's traffic before the pass and after it, through the cache of the Iterations view.
fn gain(store: &Store) -> Option<Html> {
    let [before, after] = store.traffic()? else { return None };
    if before.is_too_large || after.is_too_large {
        return Some(html! { <span class="muted">{"No counts: the program is too large to interpret."}</span> });
    }
    if before.stopped_early || after.stopped_early {
        return Some(html! { <span class="muted">{"No counts: the run stops early."}</span> });
    }
    let before = before.traffic;
    let after = after.traffic;
    let counts = [
        ("loads", before.loads, after.loads),
        ("stores", before.stores, after.stores),
        ("cache misses", before.misses, after.misses),
    ];
    Some(html! {
        <div class="counts" role="group" aria-label="Accesses before and after the pass">
            {for counts.map(|(noun, before, after)| change(noun, before, after))}
        </div>
    })
}

/// A count of which less is better.
pub(super) fn change(noun: &'static str, before: u64, after: u64) -> Html {
    html! {
        <span>
            <span class="muted">{noun}</span>{" "}{grouped(before)}
            if after != before {
                {" → "}<b class={if after < before { "good" } else { "bad" }}>{grouped(after)}</b>
            }
        </span>
    }
}

/// What comes of forcing the pass on show.
pub(super) fn consequence(store: &Store) -> Option<String> {
    let stage = store.position.stage;
    match store.agreement(stage)? {
        Agreement::Differs => store.first_difference(stage).map(|it| format!("The result is wrong. {it}")),
        Agreement::Stopped if store.agreement(stage - 1) == Some(Agreement::Stopped) => None,
        Agreement::Stopped => Some("The program now stops early.".into()),
        Agreement::Same => Some("With these numbers, the program happens to print the same.".into()),
    }
}

fn hazard(hazard: &HazardView, store: &Store) -> Html {
    let stage = store.position.stage;
    let consequence = consequence(store).filter(|_| hazard.is_forced);
    // The controls above it follow the nest that is chosen, which may be another.
    let has_changed_a_nest = store.stages()[stage].status == StageStatus::Changed && !hazard.is_forced;
    let shows_a_nest = store.dependence_choice().flatten().is_some_and(|it| it >= store.stages()[stage].hazards.len());
    html! {
        <p class={classes!("hazard", hazard.is_forced.then_some("forced"))} role="note">
            {Icon::ALERT.draw()}
            <span>
                {consequence.map(|text| html! { <b>{prose(&text)}{" "}</b> })}
                if shows_a_nest || has_changed_a_nest { <b>{format!("The nest at line {}: ", hazard.line)}</b> }
                {store.hazard_sentence().map(prose)}
            </span>
        </p>
    }
}
