//! The compiler's thread. It says `ready` once, then answers each request with one response, both as JSON.
//!
//! A second copy of it runs compiled code, and is sent orders instead.

#[path = "../runner/engine.rs"]
mod engine;
#[path = "../runner/tasks.rs"]
mod tasks;

use gloo::events::EventListener;
use toyground_core::playground::Playground;
use wasm_bindgen::{JsCast, UnwrapThrowExt};
use web_sys::{DedicatedWorkerGlobalScope, MessageEvent};

fn main() {
    let scope: DedicatedWorkerGlobalScope = js_sys::global().unchecked_into();
    let page = scope.clone();
    let (mut playground, mut engine) = (Playground::default(), engine::Engine::default());
    // Whatever is thrown here reaches the page as an `error` event, and the page starts a new worker.
    let on_message = EventListener::new(&scope, "message", move |event| {
        let text = event.unchecked_ref::<MessageEvent>().data().as_string().unwrap_throw();
        let response = match text.strip_prefix(tasks::ORDER_PREFIX) {
            Some(order) => serde_json::to_string(&engine.answer(serde_json::from_str(order).unwrap_throw())),
            None => serde_json::to_string(&playground.answer(serde_json::from_str(&text).unwrap_throw())),
        };
        page.post_message(&response.unwrap_throw().into()).unwrap_throw();
    });
    on_message.forget();
    scope.post_message(&"ready".into()).unwrap_throw();
}
