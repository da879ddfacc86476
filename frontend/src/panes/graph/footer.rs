//! Below the graph: what its lines mean, what is left out, and the zoom.

use super::canvas::ZoomRequest;
use crate::state::Arrange;
use crate::store::Store;
use crate::widgets::toggle;
use crate::widgets::{Icon, icon_button};
use toyground_core::playground::{GraphKind, GraphView, Mark, Relation};
use yew::prelude::*;

pub fn footer(graph: &GraphView, store: &Store, zoom: &Callback<ZoomRequest>) -> Html {
    let is_tree = graph.kind == GraphKind::Dominators;
    let switch = store.on(Arrange::SetGraph(if is_tree { GraphKind::ControlFlow } else { GraphKind::Dominators }));
    let on = |request: ZoomRequest| zoom.reform(move |_| request);
    html! {
        <div class={classes!("graph-footer", (graph.kind != GraphKind::UseDef).then_some("two-rows"))}>
            if graph.notes.is_empty() {
                <p class="graph-keys">{keys(graph)}</p>
            } else {
                <p role="note">{graph.notes.join(" ")}</p>
            }
            if graph.kind != GraphKind::UseDef {
                {toggle("Dominators", "The dominator tree: each block below the last one that every path to it passes", is_tree, switch)}
            }
            if store.graph_is_large() {
                <button class="toggle" title="The whole graph, however small" onclick={on(ZoomRequest::Whole)}>{"All"}</button>
            }
            {icon_button(Icon::MINUS, "Zoom out", Some(on(ZoomRequest::Out)))}
            {icon_button(Icon::PLUS, "Zoom in", Some(on(ZoomRequest::In)))}
        </div>
    }
}

/// Explains the kinds of edge that are on show.
fn keys(graph: &GraphView) -> Html {
    if graph.kind == GraphKind::Dominators {
        return html! { "Each block is below its immediate dominator. Select one to see all that it dominates." };
    }
    let marked = |mark| graph.edges.iter().any(|edge| edge.mark == mark);
    let related = |relation| graph.edges.iter().any(|edge| edge.relation == relation && edge.mark != Mark::New);
    let branches = |is_back| graph.edges.iter().any(|edge| edge.value.is_none() && edge.is_back == is_back);
    let keys = [
        (marked(Mark::New), "new", "new"),
        (marked(Mark::Erased), "erased", "erased"),
        (related(Relation::Upstream), "upstream", "backward slice"),
        (related(Relation::Downstream), "downstream", "forward slice"),
        (branches(false), "branch", "branch"),
        (branches(true), "back", "back edge"),
    ];
    let keys: Vec<_> = keys.into_iter().filter(|(is_shown, ..)| *is_shown).collect();
    html! {
        <>
            if graph.has_unmarked_changes {
                <span>{"Too many changes to mark."}</span>
            } else if keys.is_empty() {
                {if graph.kind == GraphKind::UseDef { "Arrows lead from a value to its uses." } else { "No branches: it runs straight through." }}
            }
            for (_, class, text) in keys { <span class={classes!("graph-key", class)}>{text}</span> }
            if graph.kind == GraphKind::ControlFlow && branches(false) {
                <span>{"Select a block to see what it dominates."}</span>
            }
        </>
    }
}
