//! `localStorage` and `sessionStorage`. gloo's wrappers panic where the browser blocks them, as in a sandboxed frame.

use crate::storage::KeyValueStore;
use gloo::utils::window;

/// Holds nothing where the browser blocks storage.
pub struct WebStorage(Option<web_sys::Storage>);

impl WebStorage {
    pub const NONE: Self = WebStorage(None);

    pub fn local() -> Self {
        WebStorage(window().local_storage().ok().flatten())
    }

    pub fn session() -> Self {
        WebStorage(window().session_storage().ok().flatten())
    }
}

impl KeyValueStore for WebStorage {
    fn keys(&self) -> Vec<String> {
        let Some(storage) = &self.0 else { return Vec::new() };
        (0..storage.length().unwrap_or(0)).filter_map(|index| storage.key(index).ok()?).collect()
    }

    fn get(&self, key: &str) -> Option<String> {
        self.0.as_ref()?.get_item(key).ok()?
    }

    fn set(&mut self, key: &str, value: &str) -> bool {
        self.0.as_ref().is_some_and(|storage| storage.set_item(key, value).is_ok())
    }

    fn remove(&mut self, key: &str) {
        if let Some(storage) = &self.0 {
            let _ = storage.remove_item(key);
        }
    }
}
