//! A clicker is a keyboard with Page Up and Page Down.

use crate::browser::dom;
use crate::state::{Action, Present};
use gloo::events::{EventListener, EventListenerOptions, EventListenerPhase};
use gloo::utils::window;
use wasm_bindgen::JsCast;
use web_sys::HtmlElement;
use yew::prelude::*;

/// Where Space types, or works a control.
const TAKES_SPACE: &str = ".cm-editor, .graph-scroller, input:not([type=range]), select, button:not(.stage), summary";

pub fn listen(dispatch: Callback<Action>) -> [EventListener; 2] {
    // Ahead of the editor: a lecturer who has clicked an expression and walked away must still be able to step.
    let options = EventListenerOptions { phase: EventListenerPhase::Capture, passive: false };
    let keys = EventListener::new_with_options(&window(), "keydown", options, move |event| {
        if let Some(step) = event.dyn_ref().and_then(step_for) {
            event.prevent_default();
            event.stop_propagation();
            dispatch.emit(Action::Present(step));
        }
    });
    // A button that the mouse has pressed lets go of the focus, or Space would press it again.
    let clicks = EventListener::new(&window(), "click", |event| {
        let by_mouse = event.dyn_ref::<MouseEvent>().is_some_and(|click| click.detail() > 0);
        if let Some(button) =
            dom::closest(event, ".header button, .pane-bar button, .slide button").filter(|_| by_mouse)
        {
            let _ = button.unchecked_into::<HtmlElement>().blur();
        }
    });
    [keys, clicks]
}

fn step_for(event: &KeyboardEvent) -> Option<Present> {
    let within = |selector| dom::closest(event, selector).is_some();
    match event.key().as_str() {
        _ if event.ctrl_key() || event.meta_key() || event.alt_key() || within(".panel") => None,
        "PageDown" => Some(Present::Forward),
        "PageUp" => Some(Present::Back),
        " " if !within(TAKES_SPACE) => Some(if event.shift_key() { Present::Back } else { Present::Forward }),
        _ => None,
    }
}
