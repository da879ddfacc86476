//! The keys that work anywhere outside a text field.

use crate::browser::dom;
use crate::state::{Action, Move, Present};
use gloo::events::{EventListener, EventListenerOptions};
use wasm_bindgen::JsCast;
use yew::{Callback, KeyboardEvent};

pub fn listen(dispatch: Callback<Action>) -> EventListener {
    let options = EventListenerOptions::enable_prevent_default();
    EventListener::new_with_options(&gloo::utils::window(), "keydown", options, move |event| {
        if let Some(action) = event.dyn_ref().and_then(action_for) {
            event.prevent_default();
            dispatch.emit(action);
        }
    })
}

fn action_for(event: &KeyboardEvent) -> Option<Action> {
    let within = |selector| dom::closest(event, selector).is_some();
    if event.default_prevented() || event.ctrl_key() || event.meta_key() || event.alt_key() || within(".cm-editor") {
        return None;
    }
    let by_pass = event.shift_key() || within(".timeline");
    let direction = match event.key().as_str() {
        "Escape" => return Some(Action::Escape),
        _ if within("textarea, select, input:not([type=range], [type=checkbox])") => return None,
        "ArrowLeft" if by_pass => Move::PreviousPass,
        "ArrowRight" if by_pass => Move::NextPass,
        // While slides play, the arrows turn them, but from the step bar they still step.
        "ArrowLeft" if within(".passes") => Move::PreviousRewrite,
        "ArrowRight" if within(".passes") => Move::NextRewrite,
        "ArrowLeft" => return Some(Action::Present(Present::Back)),
        "ArrowRight" => return Some(Action::Present(Present::Forward)),
        _ => return None,
    };
    Some(Action::Move(direction))
}
