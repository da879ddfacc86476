//! A web worker, from the page's side.

use crate::wire;
use gloo::events::{EventListener, EventListenerOptions};
use gloo::file::Blob;
use js_sys::Array;
use serde::Serialize;
use toyground_core::playground::LogReader;
use wasm_bindgen::JsCast;
use web_sys::{Event, MessageEvent, Worker};

pub enum Report {
    /// So many bytes of its module have arrived.
    Loading(u32),
    /// What is sent before this is lost.
    Ready,
    Answer(Vec<u8>),
    /// It crashed, or could not be loaded.
    Error,
}

/// Dropping it ends the worker.
pub struct Thread {
    worker: Worker,
    _listeners: [EventListener; 2],
}

impl Thread {
    pub fn spawn(on_report: impl Fn(Report) + Clone + 'static) -> Option<Thread> {
        let worker = Worker::new(concat!("start-worker.js?build=", env!("BUILD_ID"))).ok()?;
        let on_message = on_report.clone();
        let messages = EventListener::new(&worker, "message", move |event| on_message(read(event)));
        let options = EventListenerOptions::enable_prevent_default();
        let errors = EventListener::new_with_options(&worker, "error", options, move |event| {
            event.prevent_default();
            on_report(Report::Error);
        });
        Some(Thread { worker, _listeners: [messages, errors] })
    }

    /// False if the browser refuses.
    pub fn send(&self, message: &impl Serialize) -> bool {
        self.worker.post_message(&wire::pack(message)).is_ok()
    }

    /// The piece of a log that starts at this byte, as `log_pieces.rs` takes it.
    pub fn send_piece(&self, file: &Blob, from: u64) -> bool {
        let piece = file.slice(from, file.size().min(from + LogReader::PIECE_BYTES as u64));
        let size = (from == 0).then(|| file.size() as f64);
        self.worker.post_message(&Array::of2(piece.as_ref(), &size.into())).is_ok()
    }
}

fn read(message: &Event) -> Report {
    let data = message.unchecked_ref::<MessageEvent>().data();
    match data.as_f64() {
        Some(bytes) => Report::Loading(bytes as u32),
        None if data.is_string() => Report::Ready,
        None => Report::Answer(wire::bytes_of(message)),
    }
}

impl Drop for Thread {
    fn drop(&mut self) {
        self.worker.terminate();
    }
}
