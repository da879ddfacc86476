//! Handing a file to the visitor.

use gloo::timers::callback::Timeout;
use js_sys::{Array, Uint8Array};
use wasm_bindgen::{JsCast, JsValue};
use web_sys::{Blob, BlobPropertyBag, HtmlElement, Url};

/// The browser may ask where to save before it reads the file.
const KEEP_MILLISECONDS: u32 = 300_000;

/// Text goes as `application/octet-stream`: for `text/plain`, some browsers add `.txt` to the name.
pub const ANY_TYPE: &str = "application/octet-stream";

pub fn save(name: &str, media_type: &str, bytes: &[u8]) {
    let _ = blob(media_type, bytes).and_then(|blob| save_blob(name, &blob));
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
