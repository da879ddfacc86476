//! Fetching the files of the course, which lie in a folder beside the page.

use super::upload::text_of;
use crate::state::Fetched;
use gloo::utils::window;
use wasm_bindgen::JsCast;
use wasm_bindgen_futures::JsFuture;
use web_sys::{RequestCache, RequestInit, Response};

const UNREACHABLE: &str = "the site cannot be reached";

pub async fn fetch(names: Vec<String>) -> Vec<Fetched> {
    // A teacher may replace these files at any time, and their names stay.
    let options = RequestInit::new();
    options.set_cache(RequestCache::NoCache);
    let start = |name| JsFuture::from(window().fetch_with_str_and_init(&format!("course/{name}"), &options));
    let requests: Vec<_> = names.iter().map(start).collect();
    let mut files = Vec::new();
    for (name, request) in names.into_iter().zip(requests) {
        files.push((name, read(request).await));
    }
    files
}

async fn read(request: JsFuture) -> Result<String, String> {
    let response: Response = request.await.map_err(|_| UNREACHABLE)?.unchecked_into();
    // Some hosts give their front page for any file that they lack.
    let is_page = response.headers().get("Content-Type").ok().flatten().is_some_and(|it| it.starts_with("text/html"));
    match response.status() {
        200 if !is_page => {}
        200 | 404 => return Err("there is no such file".into()),
        status => return Err(format!("the site answers with the status {status}")),
    }
    let blob = JsFuture::from(response.blob().map_err(|_| UNREACHABLE)?).await.map_err(|_| UNREACHABLE)?;
    text_of(&blob.unchecked_into::<web_sys::Blob>().into()).await
}
