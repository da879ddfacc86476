//! A tab for each pane. The style sheet shows them only on a screen that is too narrow for columns.

use crate::browser::focus;
use crate::state::{ALL_PANES, Action, Arrange, PaneId};
use crate::store::{Store, filtered};
use crate::widgets::Icon;
use yew::prelude::*;

pub fn pane_tabs(store: &Store) -> Html {
    let front = store.front_pane();
    let has_errors = store.views.check.as_ref().is_some_and(|check| !check.compiled);
    let onkeydown = filtered(&store.dispatch, move |event: KeyboardEvent| {
        let steps = match event.key().as_str() {
            "ArrowLeft" => ALL_PANES.len() - 1,
            "ArrowRight" => 1,
            _ => return None,
        };
        event.prevent_default();
        let index = (front as usize + steps) % ALL_PANES.len();
        focus::give_to(&format!(".pane-tabs > :nth-child({})", index + 1));
        Some(Action::Arrange(Arrange::ShowPane(ALL_PANES[index])))
    });
    let tab = |pane: PaneId| {
        html! {
            <button role="tab" aria-selected={if pane == front { "true" } else { "false" }}
                tabindex={if pane == front { "0" } else { "-1" }} onclick={store.on(Arrange::ShowPane(pane))}>
                {pane.short_name()}
                if pane == PaneId::Output && has_errors {
                    <span class="error-mark" role="img" aria-label="has an error">{Icon::ALERT.draw()}</span>
                }
            </button>
        }
    };
    html! { <div class="pane-tabs" role="tablist" aria-label="Pane to show" {onkeydown}>{for ALL_PANES.map(tab)}</div> }
}
