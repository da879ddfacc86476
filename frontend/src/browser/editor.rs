//! The CodeMirror editor of `frontend/glue/editor.ts`.

use wasm_bindgen::prelude::*;

#[wasm_bindgen]
extern "C" {
    pub type SourceEditor;

    #[wasm_bindgen(constructor)]
    pub fn new(parent: &web_sys::Element, on_edit: JsValue, on_pick: JsValue) -> SourceEditor;

    #[wasm_bindgen(method)]
    pub fn open(this: &SourceEditor, text: &str, line_comment: &str, tokenize: JsValue);
}
