//! Only the chosen panes, for a presentation or an embedded page.

use super::splitter::Splitter;
use super::{graph, ir, loops, output, source};
use crate::state::{Action, Arrange, PaneId, Present, Split};
use crate::store::{Store, filtered};
use yew::prelude::*;

/// The share of the width that a pane with nothing to show keeps.
const EMPTY_COLUMN: f64 = 0.22;

#[component]
pub fn ChosenPanes(store: &Store) -> Html {
    let columns = store.layout.columns();
    let edges = store.layout.edges();
    let homes = store.layout.home_of_gaps();
    let track = |(&(upper, lower), edges): (&(PaneId, Option<PaneId>), &[f64])| {
        let share = edges[1] - edges[0];
        let is_empty = store.is_empty(upper) && lower.is_none();
        format!("minmax(0, {:.1}fr)", 100.0 * if is_empty { share.min(EMPTY_COLUMN) } else { share })
    };
    let tracks: Vec<_> = columns.iter().zip(edges.windows(2)).map(track).collect();
    let mut children = Vec::new();
    for (index, &(upper, lower)) in columns.iter().enumerate() {
        children.push(html! {
            <div key={upper.name()} class="column">{pane(upper, store)}{lower.map(|lower| pane(lower, store))}</div>
        });
        if let Some(&home) = homes.get(index) {
            let dispatch = filtered(&store.dispatch, move |action| match action {
                Action::Arrange(Arrange::Resize(_, fraction)) => {
                    Some(Action::Present(Present::Resize(index, fraction)))
                }
                _ => None,
            });
            children.push(html! {
                <Splitter key={index} split={Split::RightOfSource} at={edges[index + 1]} {home} is_roomy=false
                    label={format!("Width of column {}", index + 1)} {dispatch} />
            });
        }
    }
    html! {
        <div class="workspace chosen" style={format!("--tracks: {}", tracks.join(" var(--gap) "))}>{children}</div>
    }
}

fn pane(id: PaneId, store: &Store) -> Html {
    let store = store.clone();
    match id {
        PaneId::Source => html! { <source::SourcePane ..store /> },
        PaneId::Ir => html! { <ir::IrPane ..store /> },
        PaneId::Graph => html! { <graph::GraphPane ..store /> },
        PaneId::Loops => html! { <loops::LoopsPane ..store /> },
        PaneId::Output => html! { <output::OutputPane ..store /> },
    }
}
