//! The bar at the top: examples and drafts, keys, theme, slides, Present, export and Share.

mod programs;
pub mod trash;

pub use programs::programs_button;

use crate::shortcuts::shortcuts_button;
use crate::state::{Action, Arrange, Panel, Present, Theme};
use crate::store::Store;
use crate::widgets::{Icon, Popover, icon_button};
use crate::{classroom, exports};
use yew::prelude::*;

#[component]
pub fn Header(store: &Store) -> Html {
    // On a phone, the second row is tucked away once it has no offer to make.
    let shows_more = use_state_eq(|| false);
    let is_open = *shows_more;
    html! {
        <header class={classes!("header", is_open.then_some("shows-more"))}>
            <h1>{"Toyground"}</h1>
            {programs_button(store)}
            <button class="button more" aria-expanded={is_open.to_string()} onclick={move |_| shows_more.set(!is_open)}>
                {"More"}
            </button>
            <crate::tutorial::TutorialButton ..store.clone() />
            <span class="spacer" />
            {shortcuts_button(store)}
            {theme_button(store)}
            {classroom::slides_button(store)}
            <button id="present" class="button" title="Large type, fewer panes, and a clicker to step"
                onclick={store.on(Present::Start)}>{"Present"}</button>
            <Popover store={store.clone()} panel={Panel::Export} face={html!("Export")} label="Export"
                class="export opens-left">
                if store.panel == Some(Panel::Export) { {exports::menu(store)} }
            </Popover>
            <classroom::ShareButton ..store.clone() />
        </header>
    }
}

pub fn theme_button(store: &Store) -> Html {
    let chosen_theme = store.theme;
    let switch_theme = store.dispatch.reform(move |_| {
        let is_dark = chosen_theme.map_or_else(system_is_dark, |theme| theme == Theme::Dark);
        Action::Arrange(Arrange::SetTheme(if is_dark { Theme::Light } else { Theme::Dark }))
    });
    icon_button(Icon::THEME, "Switch theme", Some(switch_theme))
}

fn system_is_dark() -> bool {
    gloo::utils::window().match_media("(prefers-color-scheme: dark)").ok().flatten().is_some_and(|it| it.matches())
}
