//! The Toyground page.
//!
//! [`state`] holds all that the page knows and touches no browser API, so it is tested natively. [`app`] connects it to
//! the worker, to storage and to the address bar. The other modules draw the state and send actions back.

mod allocator;
mod announcements;
mod app;
mod browser;
mod classroom;
mod examples;
mod exports;
mod files;
mod header;
mod keys;
mod markdown;
mod panes;
mod passes;
mod runner;
mod shared;
mod shortcuts;
mod state;
mod storage;
mod store;
mod templates;
mod timings;
mod tutorial;
mod widgets;
mod wire;

fn main() {
    yew::Renderer::<app::App>::new().render();
}
