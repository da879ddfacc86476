//! The address bar.

use gloo::utils::window;
use wasm_bindgen::JsValue;

pub fn fragment() -> String {
    window().location().hash().unwrap_or_default()
}

/// Replaces the fragment with no `hashchange` and no new history entry, and returns the whole address.
pub fn set_fragment(fragment: &str) -> String {
    let current = window().location().href().unwrap_or_default();
    let address = format!("{}{fragment}", current.split('#').next().unwrap_or_default());
    // A sandboxed frame may refuse. The address is still good to copy.
    let _ = window().history().and_then(|history| history.replace_state_with_url(&JsValue::NULL, "", Some(&address)));
    address
}
