//! The address bar.

use super::web_storage::WebStorage;
use crate::storage::KeyValueStore;
use gloo::utils::window;
use wasm_bindgen::JsValue;

/// Holds the address of a hosted Toyground, for the links of one that runs from a file.
const HOSTED_KEY: &str = "toyground.hosted";

pub fn fragment() -> String {
    window().location().hash().unwrap_or_default()
}

/// Replaces the fragment with no `hashchange` and no new history entry.
pub fn set_fragment(fragment: &str) {
    let current = window().location().href().unwrap_or_default();
    let address = format!("{}{fragment}", current.split('#').next().unwrap_or_default());
    // A sandboxed frame may refuse.
    let _ = window().history().and_then(|history| history.replace_state_with_url(&JsValue::NULL, "", Some(&address)));
}

/// The value of `name` in the query, which is empty for a bare `?name`.
pub fn option(name: &str) -> Option<String> {
    let query = window().location().search().ok()?;
    web_sys::UrlSearchParams::new_with_str(&query).ok()?.get(name)
}

/// This page, with no query and no fragment.
pub fn page() -> String {
    bare(&window().location().href().unwrap_or_default())
}

pub fn is_a_file() -> bool {
    page().starts_with("file:")
}

/// Where other people find Toyground. A file knows that only once it has been told.
pub fn for_others() -> Option<String> {
    if is_a_file() { WebStorage::local().get(HOSTED_KEY).as_deref().and_then(hosted) } else { Some(page()) }
}

/// For other people, if that can be known.
pub fn link_to(fragment: &str) -> String {
    for_others().unwrap_or_else(page) + fragment
}

/// The page that a web address or a whole link leads to.
pub fn hosted(address: &str) -> Option<String> {
    let url = web_sys::Url::new(address.trim()).ok()?;
    matches!(url.protocol().as_str(), "http:" | "https:").then(|| bare(&url.href()))
}

pub fn remember_hosted(address: &str) {
    WebStorage::local().set(HOSTED_KEY, address);
}

fn bare(address: &str) -> String {
    address.split(['?', '#']).next().unwrap_or_default().into()
}
