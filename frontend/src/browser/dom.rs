//! Finding out what an event was aimed at, so that one listener can serve a whole list.

use std::str::FromStr;
use wasm_bindgen::JsCast;
use web_sys::{Element, Event};

pub fn closest(event: &Event, selector: &str) -> Option<Element> {
    event.target()?.dyn_into::<Element>().ok()?.closest(selector).ok()?
}

/// The value of `attribute` on the event's target, or on the nearest ancestor that has it.
pub fn closest_attribute<T: FromStr>(event: &Event, attribute: &str) -> Option<T> {
    closest(event, &format!("[{attribute}]"))?.get_attribute(attribute)?.parse().ok()
}
