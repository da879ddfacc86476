//! A worker's end of its connection to the page. The workers' binaries include this file.

use crate::wire;
use gloo::events::EventListener;
use serde::de::DeserializeOwned;
use wasm_bindgen::{JsCast, JsValue, UnwrapThrowExt};
use web_sys::DedicatedWorkerGlobalScope;

/// Says `ready` once, then answers each message with one message.
pub fn serve<Question: DeserializeOwned>(mut answer: impl FnMut(Question) -> JsValue + 'static) {
    let scope: DedicatedWorkerGlobalScope = js_sys::global().unchecked_into();
    let page = scope.clone();
    // Whatever is thrown here reaches the page as an `error` event, and the page starts a new worker.
    let on_message = EventListener::new(&scope, "message", move |event| {
        let question = wire::unpack(&wire::bytes_of(event)).unwrap_throw();
        page.post_message(&answer(question)).unwrap_throw();
    });
    on_message.forget();
    scope.post_message(&"ready".into()).unwrap_throw();
}
