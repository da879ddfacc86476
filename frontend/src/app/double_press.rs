//! A control that deletes or restores moves another under the pointer or the focus. A double click, or a key that is
//! held, must not press that one too. Such controls are marked `data-once`.

use crate::browser::dom;
use gloo::events::{EventListener, EventListenerOptions, EventListenerPhase};
use gloo::utils::window;
use std::cell::Cell;
use std::rc::Rc;
use wasm_bindgen::JsCast;
use web_sys::{Event, KeyboardEvent, UiEvent};

pub fn listen() -> [EventListener; 3] {
    let options = EventListenerOptions { phase: EventListenerPhase::Capture, passive: false };
    let last_press_was_once = Rc::new(Cell::new(false));
    ["mousedown", "click", "keydown"].map(|kind| {
        let was_once = last_press_was_once.clone();
        EventListener::new_with_options(&window(), kind, options, move |event| {
            if !is_repeat(event) {
                was_once.set(dom::closest(event, "[data-once]").is_some());
            } else if was_once.get() {
                event.prevent_default();
                event.stop_propagation();
            }
        })
    })
}

fn is_repeat(event: &Event) -> bool {
    match event.dyn_ref::<KeyboardEvent>() {
        Some(key) => key.repeat() && key.key() == "Enter",
        None => event.dyn_ref::<UiEvent>().is_some_and(|click| click.detail() > 1),
    }
}
