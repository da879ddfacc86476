//! The use-def graph. The core lays it out; here it is drawn and handled.

mod arrival;
mod canvas;
mod drawing;
mod picture;
mod search;
mod viewport;

pub use picture::GraphPicture;

use super::Pane;
use crate::shared::Shared;
use crate::state::{Action, Arrange, Navigate, PaneId};
use crate::store::Store;
use crate::widgets::{Icon, icon_button};
use canvas::{Canvas, ZoomRequest};
use toyground_core::playground::{GraphView, Mark, Relation};
use yew::prelude::*;

#[component]
pub fn GraphPane(store: &Store) -> Html {
    let zoom_request = use_state(|| None);
    let on_select = use_callback(store.dispatch.clone(), |selection, dispatch| {
        dispatch.emit(Action::Navigate(Navigate::Select(selection)))
    });
    let on_fold =
        use_callback(store.dispatch.clone(), |fold, dispatch| dispatch.emit(Action::Arrange(Arrange::Fold(fold))));
    let zoom = |request: ZoomRequest| {
        let zoom_request = zoom_request.setter();
        Callback::from(move |_| zoom_request.set(Some(Shared::new(request))))
    };
    let tools = html! {
        <>
            <button class="toggle" title="Show the whole graph" onclick={zoom(ZoomRequest::Fit)}>{"Fit"}</button>
            <button class="toggle" title="Back to reading size" onclick={zoom(ZoomRequest::Reset)}>{"Reset"}</button>
            {icon_button(Icon::MINUS, "Zoom out", Some(zoom(ZoomRequest::Out)))}
            {icon_button(Icon::PLUS, "Zoom in", Some(zoom(ZoomRequest::In)))}
        </>
    };
    let graph = arrival::use_graph_in_turn(store.views.graph.view().cloned());
    html! {
        <Pane store={store.clone()} id={PaneId::Graph} {tools}>
            if let Some(graph) = graph.as_ref().filter(|graph| !graph.nodes.is_empty()) {
                <Canvas graph={graph.clone()} follows_changes={store.follows_changes}
                    zoom_request={(*zoom_request).clone()} {on_select} {on_fold} />
                {footer(graph)}
            } else if graph.is_some() {
                <p class="placeholder">{"There are no ops to draw."}</p>
            }
        </Pane>
    }
}

/// Explains the kinds of edge that are on show, and what is not.
fn footer(graph: &GraphView) -> Html {
    let marked = |mark| graph.edges.iter().any(|edge| edge.mark == mark);
    let related = |relation| graph.edges.iter().any(|edge| edge.relation == relation && edge.mark != Mark::New);
    let keys = [
        (marked(Mark::New), "new", "new"),
        (marked(Mark::Erased), "erased", "erased"),
        (related(Relation::Upstream), "upstream", "backward slice"),
        (related(Relation::Downstream), "downstream", "forward slice"),
        (graph.edges.iter().any(|edge| edge.value.is_none()), "branch", "branch"),
    ];
    let keys: Vec<_> = keys.into_iter().filter(|(is_shown, ..)| *is_shown).collect();
    html! {
        <p class="graph-footer">
            if keys.is_empty() && graph.notes.is_empty() { {"Each arrow leads from a value to an op that uses it."} }
            for (_, class, text) in keys { <span class={classes!("graph-key", class)}>{text}</span> }
            for note in &graph.notes { <span role="note">{note}</span> }
        </p>
    }
}
