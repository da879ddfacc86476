//! Explains the op under the pointer: any element of the page with a `data-op-name`.

use super::{code, prose};
use crate::browser::dom::closest;
use crate::browser::editor::Names;
use gloo::events::EventListener;
use gloo::utils::{document_element, window};
use toyground_core::playground::OpDoc;
use web_sys::Element;
use yew::prelude::*;

#[derive(PartialEq, Properties)]
pub struct Props {
    pub names: Names,
}

#[component]
pub fn OpTooltip(Props { names }: &Props) -> Html {
    let hovered = use_state_eq(|| None::<(String, String)>);
    use_effect_with(hovered.setter(), |hovered| {
        let listeners = ["mouseover", "pointerdown", "keydown", "wheel"].map(|kind| {
            let hovered = hovered.clone();
            EventListener::new(&window(), kind, move |event| {
                let element = closest(event, "[data-op-name]").filter(|_| kind == "mouseover");
                hovered.set(element.and_then(|it| Some((it.get_attribute("data-op-name")?, placement(&it)))));
            })
        });
        move || drop(listeners)
    });
    let Some((name, style)) = hovered.as_ref() else { return Html::default() };
    let Some(op) = find(names, name) else { return Html::default() };
    html! {
        <div key={style.as_str()} class="tooltip" role="tooltip" style={style.clone()}>
            <code class="tok-op">{&op.name}</code>
            <p>{prose(&op.summary)}</p>
            if !op.example.is_empty() { <pre>{code(&op.example)}</pre> }
        </div>
    }
}

/// In source text a name may be quoted, or lack its dialect: `return`, `module`.
fn find<'a>(names: &'a Names, written: &str) -> Option<&'a OpDoc> {
    let name = written.trim_matches('"');
    names.ops().find(|op| ["", "func.", "builtin."].iter().any(|dialect| op.name.strip_prefix(dialect) == Some(name)))
}

/// Below the element, or above it in the lower part of the window.
fn placement(element: &Element) -> String {
    let bounds = element.get_bounding_client_rect();
    let height = f64::from(document_element().client_height());
    let side = if bounds.bottom() < height * 0.7 {
        format!("top: {:.0}px", bounds.bottom() + 6.0)
    } else {
        format!("bottom: {:.0}px", height - bounds.top() + 6.0)
    };
    format!("--left: {:.0}px; {side}", bounds.left())
}
