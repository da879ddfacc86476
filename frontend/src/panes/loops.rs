//! The loop nests that the program becomes, whichever stage is on show.

use super::Pane;
use crate::shared::Shared;
use crate::state::{Action, PaneId};
use crate::store::Store;
use crate::widgets::{Highlights, Listing, prose};
use yew::prelude::*;

#[component]
pub fn LoopsPane(store: &Store) -> Html {
    let view = store.views.loops.view().cloned().unwrap_or_default();
    let lines = use_memo(view.clone(), |view| Shared::new(view.lines.clone()));
    let on_select =
        use_callback(store.dispatch.clone(), |selection, dispatch| dispatch.emit(Action::Select(selection)));
    let tools = html! { if !lines.is_empty() { <span class="caption">{prose(&view.caption)}</span> } };
    html! {
        <Pane store={store.clone()} id={PaneId::Loops} {tools}>
            if lines.is_empty() {
                <p class="placeholder">{prose(&view.caption)}</p>
            } else {
                <Listing label="Loop nests" lines={(*lines).clone()}
                    highlights={Highlights::anywhere(store.inspection())} {on_select} />
            }
        </Pane>
    }
}
