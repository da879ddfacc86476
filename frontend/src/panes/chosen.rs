//! Only the chosen panes, for a presentation or an embedded page.

use super::splitter::Splitter;
use super::{graph, ir, loops, output, source};
use crate::state::{Action, Arrange, PaneId, Present, Split};
use crate::store::{Store, filtered};
use yew::prelude::*;

#[component]
pub fn ChosenPanes(store: &Store) -> Html {
    let columns = store.layout.columns();
    let edges = store.layout.edges();
    let homes = store.layout.home_of_gaps();
    let tracks: Vec<_> = edges.windows(2).map(|it| format!("minmax(0, {:.1}fr)", (it[1] - it[0]) * 100.0)).collect();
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
