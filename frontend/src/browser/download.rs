//! Handing a file to the visitor.

use crate::state::{Action, Notice, Overlay};
use gloo::file::Blob;
use gloo::timers::callback::Timeout;
use wasm_bindgen::{JsCast, JsValue};
use web_sys::{HtmlElement, Url};
use yew::Callback;

/// The browser may ask where to save before it reads the file.
const KEEP_MILLISECONDS: u32 = 300_000;

/// Text goes as `application/octet-stream`: for `text/plain`, some browsers add `.txt` to the name.
pub const ANY_TYPE: &str = "application/octet-stream";

pub fn save(name: &str, media_type: &str, bytes: &[u8], dispatch: &Callback<Action>) {
    if save_blob(name, Blob::new_with_options(bytes, Some(media_type))).is_err() {
        let text =
            format!("The browser would not save `{name}`. Nothing is lost: Share and Export can copy your work.");
        dispatch.emit(Action::Overlay(Overlay::Notify(Some(Notice::warning(text)))));
    }
}

/// gloo's `ObjectUrl` panics if the browser refuses.
pub fn address_of(blob: &Blob) -> Result<String, JsValue> {
    let address = Url::create_object_url_with_blob(blob.as_ref())?;
    let kept = address.clone();
    Timeout::new(KEEP_MILLISECONDS, move || _ = Url::revoke_object_url(&kept)).forget();
    Ok(address)
}

pub fn save_blob(name: &str, blob: Blob) -> Result<(), JsValue> {
    let address = address_of(&blob)?;
    let link: HtmlElement = gloo::utils::document().create_element("a")?.unchecked_into();
    link.set_attribute("href", &address)?;
    link.set_attribute("download", name)?;
    link.click();
    Ok(())
}
