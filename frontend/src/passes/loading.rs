//! The wait for the compiler or for a large log, shown where the stages will be.

use crate::state::ReadLog;
use crate::store::Store;
use gloo::utils::document;
use yew::prelude::*;

pub fn loading(store: &Store) -> Option<Html> {
    // The catalog is the first thing that is asked for, and a failure counts as an answer.
    if store.views.catalog.is_current() {
        return None;
    }
    let total = compiler_size();
    let arrived = total.as_ref().map(|_| store.compiler_bytes.to_string());
    Some(html! {
        <label class="compiler-loading muted">{"Loading the compiler…"}<progress value={arrived} max={total} /></label>
    })
}

pub fn reading_log(store: &Store) -> Option<Html> {
    let (read, all) = store.log_progress()?;
    Some(html! {
        <div class="log-loading">
            <label class="muted">{"Reading the log…"}<progress value={read.to_string()} max={all.to_string()} /></label>
            <button class="button" onclick={store.on(ReadLog::Cancel)}>{"Cancel"}</button>
            <span class="muted">{"Nothing leaves your browser."}</span>
        </div>
    })
}

/// `cargo xtask` notes it in a finished site. A host that compresses the module tells only the compressed size.
fn compiler_size() -> Option<String> {
    document().query_selector("meta[name=toyground-compiler-bytes]").ok()??.get_attribute("content")
}
