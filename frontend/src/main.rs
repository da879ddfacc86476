//! The Toyground page.

mod browser {
    pub mod editor;
}

use browser::editor::SourceEditor;
use wasm_bindgen::prelude::*;
use yew::prelude::*;

#[component]
fn App() -> Html {
    let parent = use_node_ref();
    use_effect_with(parent.clone(), |parent| {
        let ignore = || Closure::<dyn Fn()>::new(|| ()).into_js_value();
        let editor = SourceEditor::new(&parent.cast().unwrap_throw(), ignore(), ignore());
        editor.open("", "#", Closure::<dyn Fn() -> String>::new(|| "[]".into()).into_js_value());
        web_sys::Worker::new(concat!("start-worker.js?build=", env!("BUILD_ID"))).unwrap_throw();
    });
    html! { <section aria-label="Source" ref={parent} /> }
}

fn main() {
    yew::Renderer::<App>::new().render();
}
