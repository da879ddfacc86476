//! The compiler's thread. It answers each request with one response.
//!
//! A second copy of it runs compiled code, and is sent orders instead.

#[path = "../allocator.rs"]
mod allocator;
#[path = "../runner/engine.rs"]
mod engine;
#[path = "../serve.rs"]
mod serve;
#[path = "../runner/tasks.rs"]
mod tasks;
#[path = "../wire.rs"]
mod wire;

use tasks::ToWorker;
use toyground_core::playground::Playground;

fn main() {
    let (mut playground, mut engine) = (Playground::default(), engine::Engine::default());
    serve::serve(move |message| match message {
        ToWorker::Request(request) => wire::pack(&playground.answer(request)),
        ToWorker::Order(order) => wire::pack(&engine.answer(order)),
    });
}
