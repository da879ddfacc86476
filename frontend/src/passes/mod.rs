//! The `Passes` region: the timeline of stages, and below it the rewrites of the current one.

mod controls;
mod facts_bar;
mod find;
mod loading;
mod loop_bar;
mod lowering;
mod memory_bar;
mod options;
mod outline;
mod pattern;
mod pipeline;
mod script_bar;
mod step_bar;
mod step_list;
mod tile_bar;
mod timeline;
mod vector_bar;
mod why_not;

use crate::state::{Move, Navigate, Panel};
use crate::store::Store;
use crate::widgets::{Icon, Popover};
use pipeline::PipelineEditor;
use step_bar::StepBar;
use timeline::Timeline;
use toyground_core::playground::Language;
use yew::prelude::*;

#[component]
pub fn Passes(store: &Store) -> Html {
    html! {
        <section class={classes!("passes", store.is_stale().then_some("stale"))} aria-label="Passes">
            <div class="pass-bar">
                {move_button(store, Move::PreviousPass)}
                {loading::loading(store).or_else(|| loading::reading_log(store))}
                <Timeline ..store.clone() />
                {move_button(store, Move::NextPass)}
                <span class="spacer" />
                if store.document.program.language == Language::Mlir && store.stage().is_some() {
                    <Popover store={store.clone()} panel={Panel::Outline} face={html!("Outline")} label="Outline"
                             class="module-outline opens-left">
                        <outline::OutlinePanel ..store.clone() />
                    </Popover>
                }
                if lowering::is_offered(store) {
                    <Popover store={store.clone()} panel={Panel::Lowering} face={html!("Lowering")}
                        label="Guide to lowering" class="lowering opens-left">
                        <lowering::LoweringPanel ..store.clone() />
                    </Popover>
                }
                if !store.document.is_log {
                    <Popover store={store.clone()} panel={Panel::Pipeline} face={html!("Edit passes")} label="Pipeline"
                             class="pipeline opens-left">
                        <PipelineEditor ..store.clone() />
                    </Popover>
                } else if store.stage().is_some() {
                    <Popover store={store.clone()} panel={Panel::Find} face={html!("Find an op")} label="Find an op"
                             class="find opens-left">
                        <find::FindPanel ..store.clone() />
                    </Popover>
                }
            </div>
            <div class="pass-card">
                <StepBar ..store.clone() />
                <script_bar::ScriptBar ..store.clone() />
                {tile_bar::tile_bar(store)}
                {vector_bar::vector_bar(store)}
                {loop_bar::loop_bar(store)}
                {memory_bar::memory_bar(store)}
                {facts_bar::facts_bar(store)}
            </div>
        </section>
    }
}

fn move_button(store: &Store, direction: Move) -> Html {
    let (icon, label, keys) = match direction {
        Move::PreviousPass => (Icon::FAR_LEFT, "Previous pass", "Shift+Left"),
        Move::NextPass => (Icon::FAR_RIGHT, "Next pass", "Shift+Right"),
        Move::PreviousRewrite => (Icon::LEFT, "Previous rewrite", "Left arrow"),
        Move::NextRewrite => (Icon::RIGHT, "Next rewrite", "Right arrow"),
    };
    // The buttons keep their names, but in a script they go from line to line.
    let face = if store.goes_by_lines() { "Next line" } else { label };
    html! {
        <button class="button move" aria-label={label} title={format!("{label} ({keys})")}
            disabled={store.destination(direction).is_none()} onclick={store.on(Navigate::Move(direction))}>
            if direction == Move::NextRewrite {
                <span class="label">{face}</span>
            }
            {icon.draw()}
        </button>
    }
}
