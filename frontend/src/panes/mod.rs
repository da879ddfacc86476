//! The five panes, in three columns. The style sheets rearrange them for the Iterations view, a comparison, a
//! lesson or a phone.

mod ast;
mod chosen;
mod dependences;
mod descriptor;
mod graph;
mod ir;
mod iterations;
mod lanes;
mod log_notes;
mod loops;
mod measure;
mod memory;
mod output;
mod own;
mod pane;
mod run_step;
mod selection;
mod source;
mod splitter;
mod tabs;

pub use chosen::ChosenPanes;
pub use graph::GraphPicture;
pub use tabs::pane_tabs;

use crate::state::Split;
use crate::store::Store;
use pane::Pane;
use splitter::Splitter;
use toyground_core::playground::IrMode;
use yew::prelude::*;

#[component]
pub fn Workspace(store: &Store) -> Html {
    let at = |split| store.layout.split(split);
    let tracks = |sizes: &[f64]| {
        let tracks: Vec<_> = sizes.iter().map(|size| format!("minmax(0, {:.1}fr)", size * 100.0)).collect();
        format!("--tracks: {}", tracks.join(" var(--gap) "))
    };
    let left = at(Split::RightOfSource);
    let right = at(Split::LeftOfGraph);
    let rows = |split| tracks(&[at(split), 1.0 - at(split)]);
    let is_roomy = store.layout.iterations.is_open;
    let splitter = |split| {
        let home = store.layout.home_of(split);
        html! { <Splitter {split} at={at(split)} {home} {is_roomy} dispatch={&store.dispatch} /> }
    };
    let columns = tracks(&[left, right - left, 1.0 - right]);
    let top = at(Split::BelowSource) * 100.0;
    let low = (100.0 - at(Split::BelowIr) * 100.0).min(95.0 - top);
    let beside_lesson = format!("--middle: {:.1}fr; --low: {low:.1}fr", 100.0 - top - low);
    let compares = matches!(store.layout.ir_mode, IrMode::SideBySide(_)) && store.text_stage().is_none() && !is_roomy;
    let ir = at(Split::BelowIr) * 100.0;
    let comparing = format!("--ir: {ir:.1}fr; --below-ir: {:.1}fr", 100.0 - ir);
    let class = classes!(
        "workspace",
        store.layout.maximized.map(|_| "has-maximized"),
        is_roomy.then_some("roomy"),
        compares.then_some("comparing"),
        store.run_leads().then_some("follows-run"),
        store.layout.tablegen.then_some("writing"),
        store.execution.tab.compares_schedules().then_some("racing"),
    );
    html! {
        <div {class}
            style={format!("{columns}; --top: {top:.1}fr; --bottom: {:.1}fr; {beside_lesson}; {comparing}", 100.0 - top)}>
            <div class="column" style={rows(Split::BelowSource)}>
                <source::SourcePane ..store.clone() />
                {splitter(Split::BelowSource)}
                <output::OutputPane ..store.clone() />
            </div>
            {splitter(Split::RightOfSource)}
            <div class="column" style={rows(Split::BelowIr)}>
                <ir::IrPane ..store.clone() />
                {splitter(Split::BelowIr)}
                <loops::LoopsPane ..store.clone() />
            </div>
            {splitter(Split::LeftOfGraph)}
            <graph::GraphPane ..store.clone() />
        </div>
    }
}

/// What a view that runs the program shows until its first result.
fn waiting(store: &crate::store::Store) -> yew::Html {
    yew::html! { if store.views.compilation.is_some() { <p class="placeholder">{"Running the program…"}</p> } }
}
