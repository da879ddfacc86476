//! The bar at the top: examples and drafts, keys, theme, slides, Present, export and Share.

use crate::browser::upload;
use crate::examples::{EXAMPLES, Example};
use crate::shortcuts::shortcuts_button;
use crate::state::{Action, Effect, Origin, Panel, Present, Theme};
use crate::storage::Draft;
use crate::store::Store;
use crate::widgets::{Icon, Popover, counted, icon_button};
use crate::{classroom, exports};
use toyground_core::playground::{Bookmark, Language};
use wasm_bindgen::JsValue;
use yew::prelude::*;

#[component]
pub fn Header(store: &Store) -> Html {
    html! {
        <header class="header">
            <h1>{"Toyground"}</h1>
            {programs_button(store)}
            <crate::tutorial::TutorialButton ..store.clone() />
            <span class="spacer" />
            {shortcuts_button(store)}
            {theme_button(store)}
            {classroom::slides_button(store)}
            <button id="present" class="button" title="Large type, fewer panes, and a clicker to step"
                onclick={store.on(Action::Present(Present::Start))}>{"Present"}</button>
            <Popover store={store.clone()} panel={Panel::Export} face={html!("Export")} label="Export"
                class="export opens-left">
                if store.panel == Some(Panel::Export) { {exports::menu(store)} }
            </Popover>
            <classroom::ShareButton ..store.clone() />
        </header>
    }
}

pub fn programs_button(store: &Store) -> Html {
    let title = html! {
        <>
            <span class="visually-hidden">{"Examples and drafts: "}</span>
            <span class="program-title">{&store.document.title}</span>
            if matches!(store.document.origin, Origin::Own(_)) { <span class="muted">{"edited"}</span> }
        </>
    };
    html! {
        <Popover store={store.clone()} panel={Panel::Programs} face={title} label="Examples and drafts"
            class="programs">
            {programs(store)}
        </Popover>
    }
}

pub fn theme_button(store: &Store) -> Html {
    let chosen_theme = store.theme;
    let switch_theme = store.dispatch.reform(move |_| {
        let is_dark = chosen_theme.map_or_else(system_is_dark, |theme| theme == Theme::Dark);
        Action::SetTheme(if is_dark { Theme::Light } else { Theme::Dark })
    });
    icon_button(Icon::THEME, "Switch theme", Some(switch_theme))
}

fn system_is_dark() -> bool {
    gloo::utils::window().match_media("(prefers-color-scheme: dark)").ok().flatten().is_some_and(|it| it.matches())
}

fn programs(store: &Store) -> Html {
    let example = |example: &'static Example| {
        let onclick = store.dispatch.reform(|_| example.action());
        html! {
            <button class="menu-item" {onclick}>
                <span>{example.title}{language_tag(example.language())}</span>
                <small>{example.summary}</small>
            </button>
        }
    };
    let open_file = store.dispatch.reform(|event| {
        upload::pick(event);
        Action::ShowPanel(None)
    });
    html! {
        <>
            <div>
                <button class="menu-item" onclick={open_file}>
                    <span>{"Open a file…"}</span>
                    <small>{"A .toy or .mlir file, or slides. Or drop it on the page"}</small>
                </button>
                <hr />
                <div role="group" aria-label="Examples">
                    <h2>{"Examples"}</h2>
                    {for EXAMPLES.iter().map(example)}
                </div>
            </div>
            if !store.drafts.is_empty() {
                <div role="group" aria-label="Your drafts">
                    <h2>{"Your drafts"}</h2>
                    {for store.drafts.iter().map(|it| draft(it, store))}
                </div>
            }
        </>
    }
}

fn draft(draft: &Draft, store: &Store) -> Html {
    let saved = js_sys::Date::new(&JsValue::from(draft.saved_at as f64));
    let day = String::from(saved.to_locale_date_string("default", &JsValue::UNDEFINED));
    let lines = counted(draft.program.source.lines().count(), "line");
    let delete = store.on(Action::Perform(Effect::DeleteDraft(draft.clone())));
    html! {
        <div class="draft">
            <button class="menu-item" onclick={store.on(Action::Open(draft.open(), Bookmark::default()))}>
                <span>{&draft.title}{language_tag(draft.program.language)}</span>
                <small>{format!("{lines}, saved {day} at {:02}:{:02}", saved.get_hours(), saved.get_minutes())}</small>
            </button>
            {icon_button(Icon::CROSS, "Delete this draft", Some(delete))}
        </div>
    }
}

fn language_tag(language: Language) -> Html {
    html! { if language == Language::Mlir { <span class="tag">{"MLIR"}</span> } }
}
