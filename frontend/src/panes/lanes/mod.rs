//! The Lanes view: a vector transfer with an arrow for each lane, stepped through one lane at a time.

mod controls;
mod drawing;
mod geometry;

use super::iterations::choice;
use crate::state::{Action, Navigate, WatchLanes};
use crate::store::Store;
use crate::widgets::prose;
use toyground_core::playground::{LanesView, Position};
use yew::prelude::*;

#[component]
pub fn Lanes(store: &Store) -> Html {
    let Some(view) = store.views.lanes.view() else { return super::waiting(store) };
    let Some(picture) = &view.picture else { return placeholder(view, store) };
    let watch = store.dispatch.reform(Action::WatchLanes);
    html! {
        <div class="lanes">
            <div class="iteration-notes" role="note">
                for note in &view.notes { <p>{prose(note)}</p> }
            </div>
            if view.run_count > 1 { {controls::runs(view, store, &watch)} }
            <div class="lanes-room" tabindex="0" role="group" aria-label="Lanes of the transfer"
                onkeydown={controls::step_keys(&watch)}>
                {drawing::drawing(picture, &watch)}
            </div>
            {drawing::legend(picture)}
            <p class="lane-sentence" aria-live="polite">{prose(&picture.sentence)}</p>
            {controls::steps(picture, store.lane_step(), &watch)}
        </div>
    }
}

/// For the pane's title bar.
pub fn transfer_picker(store: &Store) -> Option<Html> {
    let view = store.views.lanes.view().filter(|view| !view.transfers.is_empty())?;
    let on_choose = store.dispatch.reform(|index| Action::WatchLanes(WatchLanes::ChooseTransfer(index)));
    Some(choice("Transfer", view.transfers.iter().cloned().enumerate(), view.transfer, on_choose))
}

fn placeholder(view: &LanesView, store: &Store) -> Html {
    let way_there = view.stage_with_transfers.and_then(|stage| {
        let name = &store.stages().get(stage)?.name;
        let onclick = store.on(Navigate::Go(Position::new(stage, None)));
        Some(html! { <button class="button" {onclick}>{format!("Go to {name}")}</button> })
    });
    html! {
        <div class="placeholder no-lanes">
            <p>{prose(&view.notes.join(" "))}</p>
            {way_there}
        </div>
    }
}
