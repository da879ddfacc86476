//! Explains the op under the pointer: any element of the page with a `data-op-name`.

use super::{code, prose};
use crate::browser::dom::closest;
use crate::browser::editor::Names;
use gloo::events::EventListener;
use gloo::utils::{document_element, window};
use toyground_core::playground::OpDoc;
use web_sys::Element;
use yew::prelude::*;

const OPAQUE: &str = "Toyground does not know this op, and keeps it as it is written. Click it for more.";

#[derive(PartialEq, Properties)]
pub struct Props {
    pub names: Names,
}

#[component]
pub fn OpTooltip(Props { names }: &Props) -> Html {
    let hovered = use_state_eq(|| None::<(String, bool, String)>);
    use_effect_with(hovered.setter(), |hovered| {
        let listeners = ["mouseover", "pointerdown", "keydown", "wheel"].map(|kind| {
            let hovered = hovered.clone();
            EventListener::new(&window(), kind, move |event| {
                let element = closest(event, "[data-op-name]").filter(|_| kind == "mouseover");
                let is_opaque = closest(event, ".opaque").is_some();
                hovered
                    .set(element.and_then(|it| Some((it.get_attribute("data-op-name")?, is_opaque, placement(&it)))));
            })
        });
        move || drop(listeners)
    });
    let Some((name, is_opaque, style)) = hovered.as_ref() else { return Html::default() };
    let (name, summary, example) = match find(names, name) {
        _ if *is_opaque => (name, OPAQUE, ""),
        Some(op) => (&op.name, &*op.summary, &*op.example),
        None => return Html::default(),
    };
    html! {
        <div key={style.as_str()} class="tooltip" role="tooltip" style={style.clone()}>
            <code class="tok-op">{name}</code>
            <p>{prose(summary)}</p>
            if !example.is_empty() { <pre>{code(example)}</pre> }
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
