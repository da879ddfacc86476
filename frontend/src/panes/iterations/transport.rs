//! Play, pause, step, next tile and the scrubber.

use super::{choice, grouped};
use crate::state::{Action, Watch};
use crate::store::Store;
use crate::widgets::Icon;
use gloo::timers::callback::Interval;
use web_sys::HtmlInputElement;
use yew::prelude::*;

/// Iterations a second.
const SPEEDS: [usize; 6] = [2, 8, 32, 128, 1024, 8192];
/// Faster play skips iterations.
const MOST_FRAMES_A_SECOND: usize = 16;

#[component]
pub fn Transport(store: &Store) -> Html {
    let is_playing = use_state_eq(|| false);
    let speed = use_state_eq(|| SPEEDS[1]);
    let view = store.views.iterations.view().cloned().unwrap_or_default();
    let now = store.iteration();
    let count = view.iteration_count;
    let is_at_end = now + 1 >= count;
    let watch = store.dispatch.reform(Action::Watch);

    use_effect_with((*is_playing, *speed), {
        let watch = watch.clone();
        move |&(is_playing, speed)| {
            let frames = speed.min(MOST_FRAMES_A_SECOND);
            let tick = move || watch.emit(Watch::Advance((speed / frames) as isize));
            let timer = is_playing.then(|| Interval::new(1000 / frames as u32, tick));
            move || drop(timer)
        }
    });
    use_effect_with(is_at_end, {
        let is_playing = is_playing.clone();
        move |&is_at_end| {
            if is_at_end {
                is_playing.set(false);
            }
        }
    });

    let play = Callback::from({
        let is_playing = is_playing.clone();
        let watch = watch.clone();
        move |_| {
            if is_at_end {
                watch.emit(Watch::Seek(0));
            }
            is_playing.set(!*is_playing);
        }
    });
    let pause_and = watch.reform({
        let is_playing = is_playing.setter();
        move |change| {
            is_playing.set(false);
            change
        }
    });
    let button = |label: &'static str, hint: &'static str, change: Option<Watch>| {
        let onclick = change.map(|change| pause_and.reform(move |_| change.clone()));
        html! { <button class="button" title={hint} disabled={onclick.is_none()} {onclick}>{label}</button> }
    };
    let oninput = pause_and.reform(|event: InputEvent| {
        Watch::Seek(event.target_unchecked_into::<HtmlInputElement>().value_as_number() as usize)
    });
    // Elsewhere on the page, these keys step through rewrites.
    let onkeydown = Callback::from({
        let pause_and = pause_and.clone();
        move |event: KeyboardEvent| {
            let steps = [("ArrowLeft", -1), ("ArrowRight", 1)].into_iter().find(|(key, _)| *key == event.key());
            if let Some((_, steps)) = steps.filter(|_| !event.shift_key() && !event.alt_key()) {
                event.prevent_default();
                pause_and.emit(Watch::Advance(steps));
            }
        }
    });
    let (icon, verb) = if *is_playing { (Icon::PAUSE, "Pause") } else { (Icon::PLAY, "Play") };
    let place = format!("{} of {}", grouped((view.iteration + 1).min(count) as u64), grouped(count as u64));
    let speeds = SPEEDS.into_iter().map(|speed| (speed, format!("{speed}/s")));
    html! {
        <div class="transport" role="group" aria-label="Playback" {onkeydown}>
            <button class="button primary play" disabled={count < 2} onclick={play}>
                {icon.draw()}<span>{verb}</span>
            </button>
            {button("Back", "One iteration back (Left arrow)", (now > 0).then_some(Watch::Advance(-1)))}
            {button("Step", "One iteration on (Right arrow)", (!is_at_end).then_some(Watch::Advance(1)))}
            {button("Next tile", "To the start of the next tile", view.next_tile.map(Watch::Seek))}
            <span class="track">
                // Keyed, so that a new value never meets the old maximum.
                <input key={count} type="range" min="0" max={count.saturating_sub(1).to_string()}
                    value={now.to_string()} aria-label="Iteration" aria-valuetext={place.clone()} {oninput} />
            </span>
            <span class="place" style={format!("min-width: {}ch", 2 * grouped(count as u64).len() + 3)}>{place}</span>
            {choice("Iterations a second", speeds, *speed, Callback::from(move |chosen| speed.set(chosen)))}
        </div>
    }
}
