//! Starting the service worker of `frontend/offline/`, which only a finished site has.

use super::address;
use gloo::utils::{document, window};
use js_sys::Reflect;
use wasm_bindgen_futures::{JsFuture, spawn_local};
use web_sys::ServiceWorkerContainer;

pub const SINGLE_FILE: &str = "toyground.html";

/// `cargo xtask` marks the page when it adds the service worker and the single file. A served page has neither.
pub fn is_finished_site() -> bool {
    document().query_selector("meta[name=toyground-build]").is_ok_and(|mark| mark.is_some()) && !address::is_a_file()
}

/// Has the whole site fetched and kept. If the browser refuses, the page works as it did.
pub fn keep_site() {
    if let Some(workers) = service_workers().filter(|_| is_finished_site()) {
        spawn_local(async move { drop(JsFuture::from(workers.register("service-worker.js")).await) });
    }
}

pub fn is_site_kept() -> bool {
    let worker = service_workers().and_then(|workers| workers.controller());
    worker.is_some_and(|worker| worker.script_url().strip_suffix("service-worker.js").is_some_and(is_own_folder))
}

/// Another site's worker may cover this one's folder.
fn is_own_folder(folder: &str) -> bool {
    address::page().strip_prefix(folder).is_some_and(|rest| !rest.contains('/'))
}

/// Plain HTTP has none, and in a sandbox even asking throws.
fn service_workers() -> Option<ServiceWorkerContainer> {
    Reflect::get(&window().navigator(), &"serviceWorker".into()).ok().filter(|it| it.is_object()).map(Into::into)
}
