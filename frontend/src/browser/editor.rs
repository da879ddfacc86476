//! The CodeMirror editor of `frontend/glue/editor.ts`.

use crate::shared::Shared;
use crate::state::{Action, Edit, Navigate};
use serde_json::{Value, json};
use std::cell::RefCell;
use std::rc::Rc;
use toyground_core::playground::*;
use wasm_bindgen::prelude::*;
use yew::Callback;

#[wasm_bindgen]
extern "C" {
    type SourceEditor;

    #[wasm_bindgen(constructor)]
    fn new(parent: &web_sys::Element, on_edit: JsValue, on_pick: JsValue, on_hover: JsValue) -> SourceEditor;

    #[wasm_bindgen(method)]
    fn open(this: &SourceEditor, text: &str, line_comment: &str, tokenize: JsValue, complete: JsValue);

    #[wasm_bindgen(method, js_name = showExplanation)]
    fn show_explanation(this: &SourceEditor, json: &str);

    #[wasm_bindgen(method, js_name = showProblems)]
    fn show_problems(this: &SourceEditor, json: &str);

    #[wasm_bindgen(method, js_name = showRelatives)]
    fn show_relatives(this: &SourceEditor, json: &str, scrolls: bool);

    #[wasm_bindgen(method, js_name = showRewritten)]
    fn show_rewritten(this: &SourceEditor, json: &str, scrolls: bool);

    #[wasm_bindgen(method, js_name = moveCaret)]
    fn move_caret(this: &SourceEditor, offset: u32);

    #[wasm_bindgen(method)]
    fn destroy(this: &SourceEditor);
}

pub struct Editor {
    view: SourceEditor,
    /// It comes from the worker, after the editor has opened.
    catalog: Rc<RefCell<Shared<Catalog>>>,
}

impl Editor {
    pub fn new(parent: &web_sys::Element, dispatch: &Callback<Action>) -> Self {
        let [edit, pick, hover] = [(); 3].map(|()| dispatch.clone());
        let on_edit = Closure::<dyn Fn(String)>::new(move |text| edit.emit(Action::Edit(Edit::Text(text))));
        let on_pick = Closure::<dyn Fn(u32, u32)>::new(move |from, to| {
            pick.emit(Action::Navigate(Navigate::Select(Some(Selection::Source(TextRange { from, to })))))
        });
        let on_hover = Closure::<dyn Fn(u32)>::new(move |offset| hover.emit(Action::Edit(Edit::Explain(offset))));
        let view =
            SourceEditor::new(parent, on_edit.into_js_value(), on_pick.into_js_value(), on_hover.into_js_value());
        Editor { view, catalog: Rc::default() }
    }

    pub fn open(&self, text: &str, language: Language) {
        let tokenize = Closure::<dyn Fn(String) -> String>::new(move |text: String| tokens_as_json(&text, language));
        let catalog = self.catalog.clone();
        let complete = Closure::<dyn Fn(String, u32, bool) -> String>::new(move |text: String, caret, is_asked_for| {
            serde_json::to_string(&complete(&text, language, caret, is_asked_for, &catalog.borrow().ops)).unwrap_throw()
        });
        let line_comment = if language == Language::Toy { "#" } else { "//" };
        self.view.open(text, line_comment, tokenize.into_js_value(), complete.into_js_value());
    }

    pub fn set_catalog(&self, catalog: Shared<Catalog>) {
        self.catalog.replace(catalog);
    }

    /// Answers the last hover.
    pub fn show_explanation(&self, explanation: &Option<Explanation>) {
        self.view.show_explanation(&serde_json::to_string(explanation).unwrap_throw());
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
        self.view.show_problems(&problems.iter().map(squiggle).collect::<Value>().to_string());
    }

    /// Lights up the source of the selection, nearest first.
    pub fn show_relatives(&self, ranges: &[TextRange], scrolls: bool) {
        self.view.show_relatives(&json!(ranges).to_string(), scrolls);
    }

    /// Marks the source of the change on show.
    pub fn show_rewritten(&self, range: Option<TextRange>, scrolls: bool) {
        self.view.show_rewritten(&json!(range).to_string(), scrolls);
    }

    pub fn move_caret(&self, offset: u32) {
        self.view.move_caret(offset);
    }
}

fn tokens_as_json(text: &str, language: Language) -> String {
    let tokens = highlight(text, language);
    let tokens: Vec<_> = tokens.iter().map(|it| (it.range.from, it.range.to, it.kind.class())).collect();
    serde_json::to_string(&tokens).unwrap_throw()
}

impl Drop for Editor {
    fn drop(&mut self) {
        self.view.destroy();
    }
}
