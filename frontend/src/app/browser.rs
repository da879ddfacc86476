//! The real browser, as a [`Tab`](super::tab::Tab) uses it.

use crate::browser::address;
use gloo::utils::window;
use wasm_bindgen::JsValue;
use wasm_bindgen_futures::{JsFuture, spawn_local};

pub struct Window;

impl super::tab::Browser for Window {
    fn now(&self) -> u64 {
        js_sys::Date::now() as u64
    }

    fn fragment(&self) -> String {
        address::fragment()
    }

    fn set_fragment(&mut self, fragment: &str) {
        address::set_fragment(fragment);
    }

    fn push_history(&mut self) {
        // A sandboxed frame may refuse.
        let _ = window().history().and_then(|history| history.push_state(&JsValue::NULL, ""));
    }
}

/// Asks the browser not to clear this site's storage by itself. It may decline, and over plain HTTP it cannot be asked.
pub fn ask_for_persistent_storage() {
    if let Ok(answer) = window().navigator().storage().persist() {
        spawn_local(async { drop(JsFuture::from(answer).await) });
    }
}

/// As `2026-03-09`, where the visitor is.
pub fn today() -> String {
    let date = js_sys::Date::new_0();
    format!("{}-{:02}-{:02}", date.get_full_year(), date.get_month() + 1, date.get_date())
}
