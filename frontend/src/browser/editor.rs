//! The CodeMirror editor of `frontend/glue/editor.ts`.

use serde_json::{Value, json};
use toyground_core::playground::{Language, Problem, Severity, TextRange, Token, TokenKind, highlight};
use wasm_bindgen::prelude::*;
use yew::Callback;

#[wasm_bindgen]
extern "C" {
    type SourceEditor;

    #[wasm_bindgen(constructor)]
    fn new(parent: &web_sys::Element, on_edit: JsValue, on_pick: JsValue) -> SourceEditor;

    #[wasm_bindgen(method)]
    fn open(this: &SourceEditor, text: &str, line_comment: &str, tokenize: JsValue);

    #[wasm_bindgen(method, js_name = showProblems)]
    fn show_problems(this: &SourceEditor, json: &str);

    #[wasm_bindgen(method, js_name = showRelatives)]
    fn show_relatives(this: &SourceEditor, json: &str);

    #[wasm_bindgen(method, js_name = moveCaret)]
    fn move_caret(this: &SourceEditor, offset: u32);

    #[wasm_bindgen(method)]
    fn destroy(this: &SourceEditor);
}

pub struct Editor(SourceEditor);

impl Editor {
    pub fn new(parent: &web_sys::Element, on_edit: Callback<String>, on_pick: Callback<TextRange>) -> Self {
        let on_edit = Closure::<dyn Fn(String)>::new(move |text| on_edit.emit(text));
        let on_pick = Closure::<dyn Fn(u32, u32)>::new(move |from, to| on_pick.emit(TextRange { from, to }));
        Editor(SourceEditor::new(parent, on_edit.into_js_value(), on_pick.into_js_value()))
    }

    pub fn open(&self, text: &str, language: Language) {
        let tokenize = Closure::<dyn Fn(String) -> String>::new(move |text: String| tokens_as_json(&text, language));
        let line_comment = if language == Language::Toy { "#" } else { "//" };
        self.0.open(text, line_comment, tokenize.into_js_value());
    }

    pub fn show_problems(&self, problems: &[Problem]) {
        let squiggle = |problem: &Problem| {
            let severity = match problem.severity {
                Severity::Error => "error",
                Severity::Warning => "warning",
                Severity::Remark | Severity::Note => "info",
            };
            let TextRange { from, to } = problem.range;
            json!({ "from": from, "to": to, "severity": severity, "message": problem.message })
        };
        self.0.show_problems(&problems.iter().map(squiggle).collect::<Value>().to_string());
    }

    /// Lights up the source of the selection, nearest first.
    pub fn show_relatives(&self, ranges: &[TextRange]) {
        self.0.show_relatives(&json!(ranges).to_string());
    }

    pub fn move_caret(&self, offset: u32) {
        self.0.move_caret(offset);
    }
}

fn tokens_as_json(text: &str, language: Language) -> String {
    let units: Vec<u16> = text.encode_utf16().collect();
    let op_name = |Token { range, kind }: &Token| {
        let word = units.get(range.from as usize..range.to as usize).filter(|_| *kind == TokenKind::Op)?;
        match (language, String::from_utf16_lossy(word)) {
            (Language::Mlir, word) => Some(word),
            (Language::Toy, word) => matches!(word.as_str(), "print" | "transpose").then(|| format!("toy.{word}")),
        }
    };
    let tokens = highlight(text, language);
    let tokens: Vec<_> = tokens.iter().map(|it| (it.range.from, it.range.to, it.kind.class(), op_name(it))).collect();
    serde_json::to_string(&tokens).unwrap_throw()
}

impl Drop for Editor {
    fn drop(&mut self) {
        self.0.destroy();
    }
}
