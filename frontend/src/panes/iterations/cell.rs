//! The iterations that touch the cell that was picked.

use super::grouped;
use crate::state::Watch;
use crate::store::Store;
use crate::widgets::{Icon, counted, icon_button};
use toyground_core::playground::{CellHistory, Visit};
use yew::prelude::*;

pub fn history(history: &CellHistory, store: &Store) -> Html {
    let visit = |visit: &Visit| {
        html! {
            <li>
                <button aria-current={(visit.iteration == store.iteration()).then_some("step")}
                    onclick={store.on(Watch::Seek(visit.iteration))}>
                    <span class="number">{grouped(visit.iteration as u64 + 1)}</span>
                    <span>{visit.ivs.join(", ")}</span>
                    <span class="muted">{&visit.accesses}</span>
                </button>
            </li>
        }
    };
    let is_cut = history.visits.len() < history.visit_count;
    html! {
        <div class="cell-history" role="group" aria-label="Iterations of the cell">
            <div class="details-bar">
                <h3 aria-live="polite">
                    <code>{&history.title}</code>{" is touched by "}{history.is_partial.then_some("at least ")}
                    {counted(history.visit_count, "iteration")}
                </h3>
                if is_cut { <span class="muted">{format!("These are the first {}.", history.visits.len())}</span> }
                <span class="spacer" />
                {icon_button(Icon::CROSS, "Back to the cache", Some(store.on(Watch::PickCell(None))))}
            </div>
            <ol>{for history.visits.iter().map(visit)}</ol>
        </div>
    }
}
