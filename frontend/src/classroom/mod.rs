//! What a teacher uses: presenting, slides, sharing and the embedded page. `docs/teachers.md` describes it.

mod clicker;
mod deck_panel;
mod embed_bar;
mod present_bar;
mod qr;
mod share;
mod slide;
mod slide_editor;

pub use deck_panel::slides_button;
pub use embed_bar::EmbedBar;
pub use present_bar::PresentBar;
pub use share::{ShareButton, copyable};
pub use slide::{question, slide};

use crate::state::{ALL_PANES, Action, Layout, PaneId, Present};
use crate::store::Store;
use crate::widgets::toggle;
use yew::prelude::*;

fn own_pane_switches(store: &Store) -> Html {
    pane_switches("Panes", &store.layout, store.dispatch.reform(|pane| Action::Present(Present::SwitchPane(pane))))
}

/// A switch for each pane.
fn pane_switches(label: &'static str, layout: &Layout, on_switch: Callback<PaneId>) -> Html {
    let chosen = layout.chosen_panes();
    let switch = |pane: PaneId| {
        toggle(pane.short_name(), "Show or hide this pane", chosen.contains(&pane), on_switch.reform(move |_| pane))
    };
    html! { <div class="switches" role="group" aria-label={label}>{for ALL_PANES.map(switch)}</div> }
}
