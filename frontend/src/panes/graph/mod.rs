//! The use-def graph and the control-flow graph. The core lays them out; here they are drawn and handled.

mod arrival;
mod canvas;
mod drawing;
mod footer;
mod minimap;

mod picture;
mod search;
mod targets;
mod viewport;

pub use picture::GraphPicture;

use super::Pane;
use crate::shared::Shared;
use crate::state::{Action, Arrange, Navigate, PaneId};
use crate::store::Store;
use crate::widgets::parts_of;
use crate::widgets::{Icon, toggle, use_returning_focus, use_size};
use canvas::{Canvas, ZoomRequest};
use search::Search;
use toyground_core::playground::GraphKind;
use yew::prelude::*;

#[component]
pub fn GraphPane(store: &Store) -> Html {
    let zoom_request = use_state(|| None);
    let is_searching = use_state_eq(|| false);
    let search_button = use_returning_focus(*is_searching);
    let zoom =
        use_callback(zoom_request.setter(), |request, zoom_request| zoom_request.set(Some(Shared::new(request))));
    let search = use_callback(is_searching.setter(), |is_on, is_searching| is_searching.set(is_on));
    let is_use_def = store.layout.graph == GraphKind::UseDef && !store.is_unverified();
    let show = |kind| store.on(Arrange::SetGraph(kind));
    let offers_control_flow = !is_use_def || store.views.graph.view().is_some_and(|graph| graph.has_control_flow);
    let tabs = html! {
        <>
            if offers_control_flow && !store.is_unverified() {
                {toggle("Use-def", "An arrow from each value to the ops that use it", is_use_def, show(GraphKind::UseDef))}
            }
            if offers_control_flow {
                {toggle("Control flow", "Blocks, and the branches between them", !is_use_def, show(GraphKind::ControlFlow))}
            }
        </>
    };
    let opens_search = !*is_searching;
    let tools = html! {
        <>
            <button class="toggle" title="Show as much as stays legible" onclick={zoom.reform(|_| ZoomRequest::Fit)}>{"Fit"}</button>
            if *is_searching || store.graph_is_large() {
                <button ref={search_button} class="icon-button" aria-label="Search the graph" title="Search by name"
                    aria-expanded={is_searching.to_string()} onclick={search.reform(move |_| opens_search)}>
                    {Icon::SEARCH.draw()}
                </button>
            }
        </>
    };
    html! {
        <Pane store={store.clone()} id={PaneId::Graph} {tabs} {tools}>
            <Room store={store.clone()} zoom_request={(*zoom_request).clone()} />
            if *is_searching {
                <Search store={store.clone()} on_close={search.reform(|()| false)} />
            } else if let Some(graph) = store.views.graph.view().filter(|graph| !graph.nodes.is_empty()) {
                {footer::footer(graph, store, &zoom)}
            }
        </Pane>
    }
}

#[derive(PartialEq, Properties)]
struct RoomProps {
    store: Store,
    zoom_request: Option<Shared<ZoomRequest>>,
}

/// Tells the layout how much room there is, and draws what comes of that.
#[component]
fn Room(RoomProps { store, zoom_request }: &RoomProps) -> Html {
    let room = use_node_ref();
    let size = use_size(&room);
    use_effect_with((size.map(viewport::legible_room), store.dispatch.clone()), |(room, dispatch)| {
        room.iter().for_each(|&room| dispatch.emit(Action::Arrange(Arrange::SetGraphRoom(room))));
    });
    let on_select = use_callback(store.dispatch.clone(), |selection, dispatch| {
        dispatch.emit(Action::Navigate(Navigate::Select(selection)))
    });
    let on_fold =
        use_callback(store.dispatch.clone(), |fold, dispatch| dispatch.emit(Action::Arrange(Arrange::Fold(fold))));
    let latest = store.views.graph.view();
    let graph = arrival::use_graph_in_turn(latest.cloned());
    // Until the graph is that of this move, there is nothing new to scroll to.
    let occasion = use_mut_ref(Default::default);
    if store.graph_is_current() && graph.as_ref() == latest {
        occasion.replace((store.opening, store.moves, size.unwrap_or_default(), store.layout.graph));
    }
    let occasion = *occasion.borrow();
    html! {
        <div class="graph-room" ref={room} aria-busy={(graph.as_ref() != latest).to_string()}>
            if let Some((graph, size)) = graph.clone().filter(|graph| !graph.nodes.is_empty()).zip(size) {
                <Canvas {graph} {size} {occasion} follows_changes={store.follows_changes} parts={parts_of(store.copy())}
                    zoom_request={zoom_request.clone()} {on_select} {on_fold} />
            } else if let Some(graph) = graph.filter(|graph| graph.nodes.is_empty()) {
                <p class="placeholder">
                    {if graph.kind == GraphKind::UseDef { "There are no ops to draw." } else { "No function has a body." }}
                </p>
            }
        </div>
    }
}
