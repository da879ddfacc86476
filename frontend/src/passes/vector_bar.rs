//! The control of `linalg-vectorize`.

use super::controls::Controls;
use super::script_bar::write_as_script;
use crate::state::WatchLanes;
use crate::store::Store;
use yew::prelude::*;

pub const LANE_LABELS: [&str; 3] = ["Vector size", "Fewer lanes", "More lanes"];

pub fn vector_bar(store: &Store) -> Option<Html> {
    let controls = Controls::of_pass_on_show(store).filter(|it| it.pass.name == "linalg-vectorize")?;
    Some(html! {
        <div class="tile-bar vector-bar">
            {controls.number("vector-size", LANE_LABELS)}
            <span class="muted">{"Where it does not divide a row, the last vector has lanes out of bounds."}</span>
            <span class="spacer" />
            {write_as_script(store)}
            {watch_lanes(store)}
        </div>
    })
}

pub fn watch_lanes(store: &Store) -> Option<Html> {
    let onclick = store.on(WatchLanes::Show);
    store.lane_playhead().is_none().then(|| html! { <button class="button" {onclick}>{"Watch the lanes"}</button> })
}
