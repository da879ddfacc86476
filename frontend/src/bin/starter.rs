//! The compiler's thread on a first visit. `trim` cuts out of it what the default pipeline does not need.

#[path = "../allocator.rs"]
mod allocator;
#[path = "../serve.rs"]
mod serve;
#[path = "../runner/tasks.rs"]
#[allow(dead_code, reason = "orders go to the whole compiler")]
mod tasks;
#[path = "../wire.rs"]
mod wire;

use tasks::ToWorker;
use toyground_core::playground::Playground;

fn main() {
    let mut playground = Playground::default();
    serve::serve(move |message| match message {
        ToWorker::Request(request) => wire::pack(&playground.answer(request)),
        ToWorker::Order(_) => unreachable!("orders go to the whole compiler"),
    });
}
