//! A web worker, from the page's side.

use crate::wire;
use gloo::events::{EventListener, EventListenerOptions};
use serde::Serialize;
use web_sys::Worker;

/// What a worker runs. Each is downloaded when it is first wanted.
#[derive(Clone, Copy, PartialEq)]
pub enum Module {
    /// The compiler as far as affine loops, as `trim` leaves it. Asked for more, it gives an empty answer.
    Starter,
    Compiler,
    Markdown,
}

/// Dropping it ends the worker.
pub struct Thread {
    worker: Worker,
    _listeners: [EventListener; 2],
}

impl Thread {
    /// The worker's first message only says that it is ready. What is sent before that is lost.
    pub fn spawn(
        module: Module,
        on_message: impl Fn(Vec<u8>) + 'static,
        on_error: impl Fn() + 'static,
    ) -> Option<Thread> {
        let name = match module {
            Module::Starter => "starter",
            Module::Compiler => "worker",
            Module::Markdown => "markdown",
        };
        let worker = Worker::new(&format!("start-worker.js?module={name}&build={}", env!("BUILD_ID"))).ok()?;
        let messages = EventListener::new(&worker, "message", move |event| on_message(wire::bytes_of(event)));
        let options = EventListenerOptions::enable_prevent_default();
        let errors = EventListener::new_with_options(&worker, "error", options, move |event| {
            event.prevent_default();
            on_error();
        });
        Some(Thread { worker, _listeners: [messages, errors] })
    }

    /// False if the browser refuses.
    pub fn send(&self, message: &impl Serialize) -> bool {
        self.worker.post_message(&wire::pack(message)).is_ok()
    }
}

impl Drop for Thread {
    fn drop(&mut self) {
        self.worker.terminate();
    }
}
