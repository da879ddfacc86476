//! The bar that takes the header's place during a presentation.

use super::{ShareButton, clicker, own_pane_switches, slides_button};
use crate::browser::focus;
use crate::header::{programs_button, theme_button};
use crate::shortcuts::shortcuts_button;
use crate::state::{Present, SIZES};
use crate::store::Store;
use crate::widgets::{Icon, icon_button, toggle};
use gloo::utils::{document, document_element};
use web_sys::HtmlElement;
use yew::prelude::*;

#[component]
pub fn PresentBar(store: &Store) -> Html {
    let bar = use_node_ref();
    use_effect_with((bar.clone(), store.dispatch.clone()), |(bar, dispatch)| {
        // The button that started this is gone.
        let _ = bar.cast::<HtmlElement>().map(|bar| bar.focus());
        let listeners = clicker::listen(dispatch.clone());
        move || {
            drop(listeners);
            leave_full_screen();
            gloo::timers::callback::Timeout::new(0, focus_present_button).forget();
        }
    });
    let on = |change| store.on(change);
    let settings = &store.presentation;
    let size = |size: Option<usize>| size.filter(|&size| size < SIZES.len()).map(|size| on(Present::SetSize(size)));
    let switch_full_screen = Callback::from(|_| {
        if !leave_full_screen() {
            let _ = document_element().request_fullscreen();
        }
    });
    html! {
        <header class="header present-bar" ref={bar} tabindex="-1">
            <h1 class="visually-hidden">{"Toyground"}</h1>
            {programs_button(store)}
            {own_pane_switches(store)}
            <div class="switches" role="group" aria-label="Stepping">
                {toggle("Predict", "Hide what is to come, and ask before each step", settings.predicts,
                    on(Present::Predict(!settings.predicts)))}
                {toggle("By pass", "The clicker steps through whole passes", settings.steps_by_pass,
                    on(Present::StepByPass(!settings.steps_by_pass)))}
            </div>
            <div class="switches" role="group" aria-label="Size of the type">
                {icon_button(Icon::SMALLER_TYPE, "Smaller type", size(settings.size.checked_sub(1)))}
                {icon_button(Icon::LARGER_TYPE, "Larger type", size(Some(settings.size + 1)))}
            </div>
            <span class="spacer" />
            if document().fullscreen_enabled() {
                {icon_button(Icon::SCREEN, "Full screen", Some(switch_full_screen))}
            }
            {shortcuts_button(store)}
            {theme_button(store)}
            {slides_button(store)}
            <button class="button" title="Back to all panes (Esc)" onclick={on(Present::Stop)}>
                {"Stop presenting"}
            </button>
            <ShareButton ..store.clone() />
        </header>
    }
}

/// False if the page did not fill the screen.
fn leave_full_screen() -> bool {
    document().fullscreen_element().inspect(|_| document().exit_fullscreen()).is_some()
}

fn focus_present_button() {
    if let Some(button) = document().get_element_by_id("present") {
        focus::return_to(&button);
    }
}
