//! The Iterations view: a loop nest's buffers as grids, played through one iteration at a time.

mod arrangement;
mod buffer;
mod cache;
mod cell;
mod fusion;
mod transport;

use crate::state::{Action, Watch};
use crate::store::{Store, filtered};
use crate::widgets::toggle;
use crate::widgets::{grouped, prose, use_size};
use arrangement::Arrangement;
use toyground_core::playground::IterationsView;
use web_sys::HtmlSelectElement;
use yew::prelude::*;

#[component]
pub fn Iterations(store: &Store) -> Html {
    let prefers_accesses = store.layout.iterations.prefers_accesses;
    let Some(view) = store.views.iterations.view() else { return super::waiting(store) };
    let mode = |label, hint, is_accesses: bool| {
        toggle(label, hint, prefers_accesses == is_accesses, store.on(Watch::PreferAccesses(is_accesses)))
    };
    let modes = (!view.fusions.is_empty()).then(|| {
        html! {
            <div class="iteration-modes">
                {mode("Fusion", "The slice of each fused producer that a tile computes", false)}
                {mode("Accesses", "What each iteration reads and writes", true)}
            </div>
        }
    });
    if !view.fusions.is_empty() && !prefers_accesses {
        return html! { <div class="iterations">{modes}<fusion::Fusions view={view.clone()} /></div> };
    }
    if view.nests.is_empty() {
        return html! { <>{modes}<p class="placeholder">{prose(&view.notes.join(" "))}</p></> };
    }

    html! {
        <div class="iterations">
            {modes}
            <div class="iteration-notes" role="note">
                for note in &view.notes { <p>{prose(note)}</p> }
            </div>
            <Buffers ..store.clone() />
            <transport::Transport ..store.clone() />
            <div class="iteration-details">
                if let Some(history) = &view.cell {
                    {cell::history(history, store)}
                } else {
                    {cache::panel(view, store)}
                }
            </div>
        </div>
    }
}

#[component]
fn Buffers(store: &Store) -> Html {
    let room = use_node_ref();
    let size = use_size(&room).unwrap_or([600, 400]).map(|side| side as usize);
    let view = store.views.iterations.view().cloned().unwrap_or_default();
    let Arrangement { is_product, order, columns, cell, caption } =
        Arrangement::of(&view.buffers, size, store.layout.maximized.is_some());
    html! {
        <div class="buffers-room" ref={room}>
            <div class={classes!("buffers", is_product.then_some("product"))}
                style={format!("--columns: {columns}; --cell: {cell}px; --caption: {caption}px")}>
                {key(&view)}
                for index in order { {buffer::buffer(index, &view.buffers[index], cell, store)} }
            </div>
        </div>
    }
}

/// For the pane's title bar.
pub fn nest_picker(store: &Store) -> Option<Html> {
    let view = store.views.iterations.view().filter(|view| !view.nests.is_empty())?;
    let nests = view.nests.iter().map(|nest| (nest.index, nest.label.clone()));
    Some(choice("Loop nest", nests, view.nest, store.dispatch.reform(|nest| Action::Watch(Watch::ChooseNest(nest)))))
}

/// The induction variables, and what the marks mean.
fn key(view: &IterationsView) -> Html {
    let marks = [("read", "read"), ("write", "written"), ("subview", "subview"), ("done", "done")];
    html! {
        <div class="key">
            <ul class="ivs" aria-label="Induction variables">
                for iv in &view.ivs { <li>{iv}</li> }
            </ul>
            if !view.buffers.is_empty() {
                <ul class="marks" aria-label="Legend">
                    for (class, label) in marks { <li><span class={classes!("swatch", class)} />{label}</li> }
                </ul>
            } else if view.iteration_count > 0 {
                <p class="muted">{"This nest touches no buffer."}</p>
            }
        </div>
    }
}

pub(super) fn choice(
    label: &'static str,
    options: impl Iterator<Item = (usize, String)>,
    chosen: usize,
    on_choose: Callback<usize>,
) -> Html {
    let onchange =
        filtered(&on_choose, |event: Event| event.target_unchecked_into::<HtmlSelectElement>().value().parse().ok());
    html! {
        <select class="choice" aria-label={label} title={label} {onchange}>
            for (value, text) in options {
                // Once the learner has chosen an option, only a fresh element obeys `selected`.
                <option key={format!("{value} {chosen}")} value={value.to_string()} selected={value == chosen}>
                    {text}
                </option>
            }
        </select>
    }
}
