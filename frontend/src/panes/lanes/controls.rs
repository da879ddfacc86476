//! Choosing an execution of the transfer, and stepping through it.

use crate::state::WatchLanes;
use crate::store::{Store, filtered};
use crate::widgets::{Icon, icon_button};
use toyground_core::playground::{LanePicture, LanesView};
use web_sys::HtmlInputElement;
use yew::prelude::*;

type Watch = Callback<WatchLanes>;

pub fn runs(view: &LanesView, store: &Store, watch: &Watch) -> Html {
    let last = view.run_count - 1;
    let now = store.lane_playhead().map_or(0, |playhead| playhead.run.min(last));
    let choose = watch.reform(WatchLanes::ChooseRun);
    let to = |run: Option<usize>| run.filter(|&run| run <= last).map(|run| choose.reform(move |_| run));
    let onkeydown = arrow_keys(&choose.reform(move |runs| now.saturating_add_signed(runs).min(last)));
    html! {
        <div class="transport lane-runs" role="group" aria-label="Executions" {onkeydown}>
            <span class="muted">{"Execution"}</span>
            {icon_button(Icon::LEFT, "Previous execution", to(now.checked_sub(1)))}
            {icon_button(Icon::RIGHT, "Next execution", to(Some(now + 1)))}
            {scrubber("Execution", now, last, format!("{} of {}", view.run + 1, view.run_count), &choose)}
            <button class="button" title="The next execution that has a padded or masked lane"
                disabled={view.next_partial_run.is_none()} onclick={to(view.next_partial_run)}>{"Next partial"}</button>
        </div>
    }
}

pub fn steps(picture: &LanePicture, now: usize, watch: &Watch) -> Html {
    let button = |label: &'static str, hint: &'static str, class: Option<&'static str>, change, is_possible: bool| {
        let onclick = watch.reform(move |_| WatchLanes::clone(&change));
        // A disabled button would drop the focus, and with it the arrow keys.
        html! {
            <button class={classes!("button", class)} title={hint} aria-disabled={(!is_possible).to_string()} {onclick}>
                {label}
            </button>
        }
    };
    let last = picture.last_step;
    let place = if picture.step == 0 { "all lanes".into() } else { format!("{} of {last}", picture.step) };
    html! {
        <div class="transport" role="group" aria-label="Steps of the transfer" onkeydown={step_keys(watch)}>
            {button("Step", "One lane on (Right arrow)", Some("primary"), WatchLanes::Advance(1), now < last)}
            {button("Back", "One lane back (Left arrow)", None, WatchLanes::Advance(-1), now > 0)}
            {button("All lanes", "The whole transfer at once", None, WatchLanes::Seek(0), now > 0)}
            {scrubber("Lane", now, last, place, &watch.reform(WatchLanes::Seek))}
        </div>
    }
}

pub fn step_keys(watch: &Watch) -> Callback<KeyboardEvent> {
    arrow_keys(&watch.reform(WatchLanes::Advance))
}

/// Elsewhere on the page, these keys step through rewrites.
fn arrow_keys(advance: &Callback<isize>) -> Callback<KeyboardEvent> {
    filtered(advance, |event: KeyboardEvent| {
        let (_, steps) = [("ArrowLeft", -1), ("ArrowRight", 1)].into_iter().find(|(key, _)| *key == event.key())?;
        (!event.shift_key() && !event.alt_key()).then(|| event.prevent_default())?;
        Some(steps)
    })
}

fn scrubber(label: &'static str, now: usize, last: usize, place: String, seek: &Callback<usize>) -> Html {
    let oninput =
        seek.reform(|event: InputEvent| event.target_unchecked_into::<HtmlInputElement>().value_as_number() as usize);
    let widest = (2 * (last + 1).to_string().len() + 3).max(8);
    html! {
        <>
            <span class="track">
                // Keyed, so that a new value never meets the old maximum.
                <input key={last} type="range" min="0" max={last.to_string()} value={now.to_string()}
                    aria-label={label} aria-valuetext={place.clone()} {oninput} />
            </span>
            <span class="place" style={format!("min-width: {widest}ch")}>{place}</span>
        </>
    }
}
