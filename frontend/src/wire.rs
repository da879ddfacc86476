//! The form of the messages between the page and its workers. Both binaries include this file.
//!
//! They are postcard: the fields in their order, with no names. Both ends are of one build, so they agree on that order.

use js_sys::Uint8Array;
use serde::Serialize;
use serde::de::DeserializeOwned;
use wasm_bindgen::{JsCast, JsValue, UnwrapThrowExt};
use web_sys::{Event, MessageEvent};

pub fn pack(message: &impl Serialize) -> JsValue {
    Uint8Array::from(&*postcard::to_allocvec(message).unwrap_throw()).into()
}

/// The bytes of a `message` event.
pub fn bytes_of(event: &Event) -> Vec<u8> {
    event.unchecked_ref::<MessageEvent>().data().dyn_ref().map(Uint8Array::to_vec).unwrap_or_default()
}

pub fn unpack<T: DeserializeOwned>(bytes: &[u8]) -> Option<T> {
    postcard::from_bytes(bytes).ok()
}
