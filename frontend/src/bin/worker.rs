//! The compiler's thread. It answers each request with one response.
//!
//! A second copy of it runs compiled code, and is sent orders instead.

#[path = "../allocator.rs"]
mod allocator;
#[path = "../runner/engine.rs"]
mod engine;
#[path = "../log_pieces.rs"]
mod log_pieces;
#[path = "../runner/sampling.rs"]
mod sampling;
#[path = "../runner/tasks.rs"]
mod tasks;
#[path = "../wire.rs"]
mod wire;

use gloo::events::EventListener;
use tasks::ToWorker;
use toyground_core::playground::Playground;
use wasm_bindgen::JsCast;
use web_sys::DedicatedWorkerGlobalScope;
use web_sys::MessageEvent;

fn main() {
    console_error_panic_hook::set_once();
    let mut playground = Playground::default();
    let mut engine = engine::Engine::default();
    let mut log_pieces = log_pieces::LogPieces::default();
    let scope: DedicatedWorkerGlobalScope = js_sys::global().unchecked_into();
    let page = scope.clone();
    // A panic reaches the page as an `error` event, and the page starts a new worker.
    let on_message = EventListener::new(&scope, "message", move |event| {
        let answer = match event.unchecked_ref::<MessageEvent>().data().dyn_ref() {
            Some(piece) => wire::pack(&log_pieces.answer(piece, &mut playground)),
            None => match wire::unpack(&wire::bytes_of(event)).expect("the page is of the same build") {
                ToWorker::Request(request) => wire::pack(&playground.answer(request)),
                ToWorker::Order(order) => wire::pack(&engine.answer(order)),
            },
        };
        page.post_message(&answer).expect("bytes can be sent");
    });
    on_message.forget();
    scope.post_message(&"ready".into()).expect("a string can be sent");
}
