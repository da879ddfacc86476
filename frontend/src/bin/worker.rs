//! The compiler's thread. It answers each request with one response.
//!
//! A second copy of it runs compiled code, and is sent orders instead.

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

/// The compiler allocates much, and this allocator is quicker than the standard library's.
#[cfg(target_arch = "wasm32")]
#[global_allocator]
static ALLOCATOR: talc::wasm::WasmDynamicTalc = talc::wasm::new_wasm_dynamic_allocator();

fn main() {
    let (mut playground, mut engine) = (Playground::default(), engine::Engine::default());
    serve::serve(move |message| match message {
        ToWorker::Request(request) => wire::pack(&playground.answer(request)),
        ToWorker::Order(order) => wire::pack(&engine.answer(order)),
    });
}
