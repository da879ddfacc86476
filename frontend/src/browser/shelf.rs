use crate::storage::Shelf;
use gloo::utils::window;

/// Holds nothing where the browser blocks storage.
pub struct BrowserShelf(Option<web_sys::Storage>);

impl BrowserShelf {
    pub const NONE: Self = BrowserShelf(None);

    pub fn local() -> Self {
        BrowserShelf(window().local_storage().ok().flatten())
    }

    pub fn session() -> Self {
        BrowserShelf(window().session_storage().ok().flatten())
    }
}

impl Shelf for BrowserShelf {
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
