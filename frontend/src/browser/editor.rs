//! The CodeMirror editor of `frontend/glue/editor.ts`.

use crate::shared::Shared;
use crate::state::Page;
use serde_json::{Value, json};
use std::cell::RefCell;
use std::rc::Rc;
use toyground_core::playground::*;
use wasm_bindgen::prelude::*;
use yew::Callback;

const LINKED_TERMS: usize = 3;

#[wasm_bindgen]
extern "C" {
    type SourceEditor;

    #[wasm_bindgen(constructor)]
    fn new(
        parent: &web_sys::Element,
        on_edit: JsValue,
        on_pick: JsValue,
        on_hover: JsValue,
        on_split: JsValue,
    ) -> SourceEditor;

    #[wasm_bindgen(method)]
    fn open(this: &SourceEditor, text: &str, settings: &str, tokenize: JsValue, complete: JsValue, find: JsValue);

    #[wasm_bindgen(method, js_name = showScript)]
    fn show_script(this: &SourceEditor, is_shown: bool);

    #[wasm_bindgen(method)]
    fn replace(this: &SourceEditor, text: &str);

    #[wasm_bindgen(method)]
    fn selection(this: &SourceEditor) -> String;

    #[wasm_bindgen(method)]
    fn reveal(this: &SourceEditor, from: u32, to: u32);
    #[wasm_bindgen(method, js_name = scrollTo)]
    fn scroll_to(this: &SourceEditor, offset: u32);

    #[wasm_bindgen(method, js_name = showExplanation)]
    fn show_explanation(this: &SourceEditor, json: &str);

    #[wasm_bindgen(method, js_name = showProblems)]
    fn show_problems(this: &SourceEditor, json: &str);

    #[wasm_bindgen(method, js_name = showRelatives)]
    fn show_relatives(this: &SourceEditor, json: &str, scrolls: bool);

    #[wasm_bindgen(method, js_name = showParts)]
    fn show_parts(this: &SourceEditor, json: &str);

    #[wasm_bindgen(method, js_name = showRewritten)]
    fn show_rewritten(this: &SourceEditor, json: &str, scrolls: bool);

    #[wasm_bindgen(method)]
    fn destroy(this: &SourceEditor);
}

pub struct Editor {
    view: SourceEditor,
    /// They come from the worker, after the editor has opened.
    names: Rc<RefCell<Names>>,
}

/// How the editor divides a file that has a script.
#[derive(Clone, Copy, PartialEq)]
pub struct ScriptSplit {
    pub start: u32,
    pub shows_script: bool,
}

#[derive(Clone, Default, PartialEq)]
pub struct Names {
    pub catalog: Shared<Catalog>,
    pub definitions: Shared<Definitions>,
    pub glossary: Shared<Glossary>,
}

impl Names {
    pub fn of_tablegen(&self) -> TableGenNames<'_> {
        TableGenNames { library: &self.catalog.tablegen, own_ops: &self.definitions.ops }
    }

    /// The name and the address of each of the first terms that an explanation uses.
    pub fn terms_in(&self, name: &str, summary: &str) -> Vec<(String, String)> {
        let terms = self.glossary.terms_in(&format!("{name} {summary}")).into_iter().take(LINKED_TERMS);
        terms.map(|term| (term.name().into(), Page::Glossary(term.slug()).fragment())).collect()
    }

    /// Built-in ones, and the learner's.
    pub fn ops(&self) -> impl Iterator<Item = &OpDoc> {
        self.catalog.ops.iter().chain(self.definitions.ops.iter().map(|op| &op.brief))
    }
}

impl Editor {
    /// `on_hover` is given an offset, and [`Editor::show_explanation`] answers it.
    pub fn new(
        parent: &web_sys::Element,
        on_edit: Callback<String>,
        on_pick: Callback<TextRange>,
        on_hover: Callback<u32>,
        on_split: Callback<Option<ScriptSplit>>,
    ) -> Self {
        let on_edit = Closure::<dyn Fn(String)>::new(move |text| on_edit.emit(text));
        let on_pick = Closure::<dyn Fn(u32, u32)>::new(move |from, to| on_pick.emit(TextRange { from, to }));
        let on_hover = Closure::<dyn Fn(u32)>::new(move |offset| on_hover.emit(offset));
        let on_split = Closure::<dyn Fn(u32, bool)>::new(move |start, shows_script| {
            on_split.emit((start > 0).then_some(ScriptSplit { start, shows_script }))
        });
        let view = SourceEditor::new(
            parent,
            on_edit.into_js_value(),
            on_pick.into_js_value(),
            on_hover.into_js_value(),
            on_split.into_js_value(),
        );
        Editor { view, names: Rc::default() }
    }

    /// With no language, the text is TableGen.
    pub fn open(&self, text: &str, language: Option<Language>) {
        self.open_as(text, language, false);
    }

    /// MLIR that can be selected and copied, but not changed.
    pub fn show(&self, text: &str) {
        self.open_as(text, Some(Language::Mlir), true);
    }

    pub fn open_lesson(&self, text: &str) {
        let tokenize =
            Closure::<dyn Fn(String) -> String>::new(|text: String| tokens_as_json(&highlight_lesson(&text)));
        let settings = json!({ "label": "Lesson text", "lineComment": "", "hasLongTokens": true, "isReadOnly": false });
        self.view.open(text, &settings.to_string(), tokenize.into_js_value(), JsValue::UNDEFINED, JsValue::UNDEFINED);
    }

    fn open_as(&self, text: &str, language: Option<Language>, is_read_only: bool) {
        let tokenize = Closure::<dyn Fn(String, bool) -> String>::new(move |text: String, is_script| {
            let language = if is_script { Some(Language::Mlir) } else { language };
            tokens_as_json(&language.map_or_else(|| highlight_tablegen(&text), |language| highlight(&text, language)))
        });
        let find = match language.filter(|_| !is_read_only) {
            Some(_) => Closure::<dyn Fn(String) -> String>::new(|text: String| script_as_json(&text)).into_js_value(),
            None => JsValue::UNDEFINED,
        };
        let names = self.names.clone();
        let complete = Closure::<dyn Fn(String, u32, bool) -> String>::new(move |text: String, caret, is_asked_for| {
            let names = names.borrow();
            let completions = match language {
                Some(language) => {
                    let is_in_script = script_offset(&text).is_some_and(|start| start <= caret as usize);
                    let language = if is_in_script { Language::Mlir } else { language };
                    complete(&text, language, caret, is_asked_for, &names.ops().cloned().collect::<Vec<_>>())
                }
                None => names.of_tablegen().complete(&text, caret, is_asked_for),
            };
            serde_json::to_string(&completions).unwrap_throw()
        });
        let settings = json!({
            "label": if language.is_some() { "Program text" } else { "TableGen text" },
            "lineComment": if language == Some(Language::Toy) { "#" } else { "//" },
            "hasLongTokens": language.is_none(),
            "isReadOnly": is_read_only,
        });
        self.view.open(text, &settings.to_string(), tokenize.into_js_value(), complete.into_js_value(), find);
    }

    /// Turns to the script, or else to the program.
    pub fn show_script(&self, is_shown: bool) {
        self.view.show_script(is_shown);
    }

    /// As an edit that can be undone.
    pub fn replace(&self, text: &str) {
        self.view.replace(text);
    }

    pub fn selection(&self) -> TextRange {
        serde_json::from_str(&self.view.selection()).unwrap_throw()
    }

    /// Selects it, and takes the focus.
    pub fn reveal(&self, range: TextRange) {
        self.view.reveal(range.from, range.to);
    }

    /// Brings the line of this offset to the top.
    pub fn scroll_to(&self, offset: u32) {
        self.view.scroll_to(offset);
    }

    pub fn set_names(&self, names: Names) {
        self.names.replace(names);
    }

    /// Answers the last hover.
    pub fn show_explanation(&self, explanation: &Option<Explanation>) {
        let with_terms = |Explanation { range, doc, .. }: &Explanation| json!({ "range": range, "doc": doc, "terms": self.names.borrow().terms_in(&doc.name, &doc.summary) });
        self.view.show_explanation(&json!(explanation.as_ref().map(with_terms)).to_string());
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

    /// Marks the reason for a copy, and scrolls to its write.
    pub fn show_parts(&self, parts: &[(TextRange, &str)]) {
        self.view.show_parts(&json!(parts).to_string());
    }

    /// Marks the source of the change on show.
    pub fn show_rewritten(&self, range: Option<TextRange>, scrolls: bool) {
        self.view.show_rewritten(&json!(range).to_string(), scrolls);
    }
}

fn tokens_as_json(tokens: &[Token]) -> String {
    let tokens: Vec<_> = tokens.iter().map(|it| (it.range.from, it.range.to, it.kind.class())).collect();
    serde_json::to_string(&tokens).unwrap_throw()
}

/// In the editor's units.
fn script_offset(text: &str) -> Option<usize> {
    script_start(text).map(|start| text[..start].encode_utf16().count())
}

fn script_as_json(text: &str) -> String {
    let start = script_offset(text);
    let sizes = start.map_or(Vec::new(), |_| script_size_ranges(text));
    let is_function = |line: &str| ["def ", "func.func", "toy.func"].iter().any(|it| line.trim_start().starts_with(it));
    let is_whole_file = text.contains("transform.with_named_sequence") && text.lines().any(is_function);
    json!({ "start": start, "sizes": sizes, "isWholeFile": is_whole_file }).to_string()
}

impl Drop for Editor {
    fn drop(&mut self) {
        self.view.destroy();
    }
}
