//! The compiler's thread. It says `ready` once, then answers each request with one response, both as JSON.

use gloo::events::EventListener;
use toyground_core::playground::Playground;
use wasm_bindgen::{JsCast, UnwrapThrowExt};
use web_sys::{DedicatedWorkerGlobalScope, MessageEvent};

fn main() {
    let scope: DedicatedWorkerGlobalScope = js_sys::global().unchecked_into();
    let page = scope.clone();
    let mut playground = Playground::default();
    // Whatever is thrown here reaches the page as an `error` event, and the page starts a new worker.
    let on_message = EventListener::new(&scope, "message", move |event| {
        let text = event.unchecked_ref::<MessageEvent>().data().as_string().unwrap_throw();
        let request = serde_json::from_str(&text).unwrap_throw();
        let response = serde_json::to_string(&playground.answer(request)).unwrap_throw();
        page.post_message(&response.into()).unwrap_throw();
    });
    on_message.forget();
    scope.post_message(&"ready".into()).unwrap_throw();
}
