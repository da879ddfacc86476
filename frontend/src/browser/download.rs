//! Handing a file to the visitor.

use crate::state::{Action, Notice};
use gloo::timers::callback::Timeout;
use js_sys::{Array, Uint8Array};
use wasm_bindgen::{JsCast, JsValue};
use web_sys::{Blob, BlobPropertyBag, HtmlElement, Url};
use yew::Callback;

/// The browser may ask where to save before it reads the file.
const KEEP_MILLISECONDS: u32 = 300_000;

/// Text goes as `application/octet-stream`: for `text/plain`, some browsers add `.txt` to the name.
pub const ANY_TYPE: &str = "application/octet-stream";

pub fn save(name: &str, media_type: &str, bytes: &[u8], dispatch: &Callback<Action>) {
    if blob(media_type, bytes).and_then(|blob| save_blob(name, &blob)).is_err() {
        let text =
            format!("The browser would not save `{name}`. Nothing is lost: Share and Export can copy your work.");
        dispatch.emit(Action::Notify(Some(Notice::warning(text))));
    }
}

pub fn blob(media_type: &str, bytes: &[u8]) -> Result<Blob, JsValue> {
    let options = BlobPropertyBag::new();
    options.set_type(media_type);
    Blob::new_with_u8_array_sequence_and_options(&Array::of1(&Uint8Array::from(bytes)), &options)
}

pub fn save_blob(name: &str, blob: &Blob) -> Result<(), JsValue> {
    let address = Url::create_object_url_with_blob(blob)?;
    let link: HtmlElement = gloo::utils::document().create_element("a")?.unchecked_into();
    link.set_attribute("href", &address)?;
    link.set_attribute("download", name)?;
    link.click();
    Timeout::new(KEEP_MILLISECONDS, move || drop(Url::revoke_object_url(&address))).forget();
    Ok(())
}
