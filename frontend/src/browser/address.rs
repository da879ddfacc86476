//! The address bar.

use super::shelf::BrowserShelf;
use crate::storage::Shelf;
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
    let mut pairs = query.trim_start_matches('?').split('&').map(|pair| pair.split_once('=').unwrap_or((pair, "")));
    pairs.find(|(key, _)| *key == name).map(|(_, value)| value.into())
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
    if is_a_file() { BrowserShelf::local().get(HOSTED_KEY).as_deref().and_then(hosted) } else { Some(page()) }
}

/// The page that a web address or a whole link leads to.
pub fn hosted(address: &str) -> Option<String> {
    let url = web_sys::Url::new(address.trim()).ok()?;
    matches!(url.protocol().as_str(), "http:" | "https:").then(|| bare(&url.href()))
}

pub fn remember_hosted(address: &str) {
    BrowserShelf::local().set(HOSTED_KEY, address);
}

fn bare(address: &str) -> String {
    address.split(['?', '#']).next().unwrap_or_default().into()
}
