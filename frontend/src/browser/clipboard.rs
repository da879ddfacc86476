use wasm_bindgen_futures::JsFuture;

/// False if the browser refuses, or has no clipboard for this page, as on plain HTTP.
pub async fn copy(text: &str) -> bool {
    let clipboard = gloo::utils::window().navigator().clipboard();
    !clipboard.is_undefined() && JsFuture::from(clipboard.write_text(text)).await.is_ok()
}
