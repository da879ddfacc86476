//! The loop nests that the program becomes, whichever stage is on show.

use super::iterations::{Iterations, nest_picker};
use super::lanes::{Lanes, transfer_picker};
use super::{Pane, dependences};
use crate::state::WatchMemory;
use crate::state::{Action, Navigate, PaneId, Watch, WatchDependences, WatchLanes};
use crate::store::Store;
use crate::widgets::{Highlights, Lines, Listing, prose, toggle};
use yew::prelude::*;

#[component]
pub fn LoopsPane(store: &Store) -> Html {
    let view = store.views.loops.view().cloned().unwrap_or_default();
    let lines = Lines::Loops(view.clone());
    let on_select = use_callback(store.dispatch.clone(), |selection, dispatch| {
        dispatch.emit(Action::Navigate(Navigate::Select(selection)))
    });
    // For a rewrite, the view has its own rows.
    let follows_ir = store.position.step.is_none() || store.change.is_some();
    let followed = if follows_ir { store.ops_of_change() } else { Vec::new() };
    let shows_lanes = store.lane_playhead().is_some();
    let shows_iterations = store.shows_iterations();
    let shows_dependences = store.dependence_choice().is_some();
    let tab = |label, hint, is_iterations| {
        toggle(
            label,
            hint,
            if is_iterations { shows_iterations } else { !store.layout.iterations.is_open },
            store.on(Watch::Show(is_iterations)),
        )
    };
    let tabs = html! {
        <>
            {tab("Code", "The loop nests as text, beside the use-def graph", false)}
            {tab("Iterations", "Watch a loop nest read and write its buffers", true)}
            {toggle("Dependences", "See which iterations of an affine nest must keep their order", shows_dependences,
                store.on(WatchDependences::Show))}
            if store.offers_lanes() {
                {toggle("Lanes", "Watch a vector transfer, lane by lane", shows_lanes, store.on(WatchLanes::Show))}
            }
            if store.offers_memory() {
                {toggle("Memory", "See when each buffer is allocated, copied to and freed", store.shows_memory(), store.on(WatchMemory::Show))}
            }
        </>
    };
    let tools = html! {
        if shows_iterations {
            {nest_picker(store)}
        } else if shows_lanes {
            {transfer_picker(store)}
        } else if shows_dependences {
            {dependences::picker(store)}
        } else if !lines.is_empty() && !store.shows_memory() {
            <span class="caption" title={view.caption.replace('`', "")}>{prose(&view.caption)}</span>
        }
    };
    html! {
        <Pane store={store.clone()} id={PaneId::Loops} {tabs} {tools}>
            if shows_iterations {
                <Iterations ..store.clone() />
            } else if shows_lanes {
                <Lanes ..store.clone() />
            } else if shows_dependences {
                {dependences::dependences(store)}
            } else if store.shows_memory() {
                {super::memory::memory(store)}
            } else if lines.is_empty() {
                <p class="placeholder">{prose(&view.caption)}</p>
            } else {
                <Listing label="Loop nests" {lines} follows_changes={store.follows_changes} moves={store.moves} {followed}
                    highlights={Highlights::anywhere(store.inspection())} {on_select} />
            }
        </Pane>
    }
}
