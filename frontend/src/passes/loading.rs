//! The wait for the compiler, shown where its stages will be.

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

/// `cargo xtask` notes it in a finished site. A host that compresses the module tells only the compressed size.
fn compiler_size() -> Option<String> {
    document().query_selector("meta[name=toyground-compiler-bytes]").ok()??.get_attribute("content")
}
