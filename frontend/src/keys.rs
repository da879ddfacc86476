//! The keys that work all over the page. `shortcuts.rs` lists them for the visitor.

use crate::browser::{dom, focus};
use crate::state::{Action, Move, Navigate, Overlay, Panel, Present};
use gloo::events::{EventListener, EventListenerOptions};
use wasm_bindgen::JsCast;
use yew::{Callback, KeyboardEvent};

pub fn listen(dispatch: Callback<Action>) -> EventListener {
    let options = EventListenerOptions::enable_prevent_default();
    EventListener::new_with_options(&gloo::utils::window(), "keydown", options, move |event| {
        let Some(event) = event.dyn_ref::<KeyboardEvent>() else { return };
        if event.default_prevented() || event.ctrl_key() || event.meta_key() || event.alt_key() {
            return;
        }
        if event.key() == "F6" {
            event.prevent_default();
            focus::go_round(!event.shift_key());
        } else if let Some(action) = action_for(event) {
            event.prevent_default();
            dispatch.emit(action);
        }
    })
}

fn action_for(event: &KeyboardEvent) -> Option<Action> {
    let within = |selector| dom::closest(event, selector).is_some();
    let by_pass = event.shift_key() || within(".timeline");
    let direction = match event.key().as_str() {
        _ if within(".cm-editor") => return None,
        "Escape" => return Some(Action::Overlay(Overlay::Escape)),
        _ if within("textarea, select, input:not([type=range], [type=checkbox])") => return None,
        "?" => {
            return focus::give_to(".shortcuts > button")
                .then_some(Action::Overlay(Overlay::ShowPanel(Some(Panel::Keys))));
        }
        "n" | "N" => return Some(Action::Navigate(Navigate::NextChange)),
        "p" | "P" => return Some(Action::Navigate(Navigate::PreviousChange)),
        "ArrowLeft" if by_pass => Move::PreviousPass,
        "ArrowRight" if by_pass => Move::NextPass,
        // While slides play, the arrows turn them, but from the step bar they still step.
        "ArrowLeft" if within(".passes") => Move::PreviousRewrite,
        "ArrowRight" if within(".passes") => Move::NextRewrite,
        "ArrowLeft" => return Some(Action::Present(Present::Back)),
        "ArrowRight" => return Some(Action::Present(Present::Forward)),
        _ => return None,
    };
    Some(Action::Navigate(Navigate::Move(direction)))
}
