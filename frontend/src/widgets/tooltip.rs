//! Explains the op under the pointer: any element of the page with a `data-op-name`.

use super::{code, prose};
use crate::browser::dom::closest;
use crate::browser::editor::Names;
use gloo::events::EventListener;
use gloo::timers::callback::Timeout;
use gloo::utils::{document_element, window};
use std::cell::Cell;
use std::rc::Rc;
use toyground_core::playground::OpDoc;
use wasm_bindgen::JsCast;
use web_sys::Element;
use yew::prelude::*;

const OPAQUE: &str = "Toyground does not know this op, and keeps it as it is written. Click it for more.";

/// How long it stays while the pointer crosses it.
const GRACE_MILLISECONDS: u32 = 700;
/// In pixels, between it and the op.
const GAP: f64 = 6.0;

#[derive(PartialEq, Properties)]
pub struct Props {
    pub names: Names,
}

#[derive(PartialEq)]
struct Hovered {
    name: String,
    is_opaque: bool,
    style: String,
}

#[component]
pub fn OpTooltip(Props { names }: &Props) -> Html {
    let hovered = use_state_eq(|| None::<Hovered>);
    let tooltip = use_node_ref();
    use_effect_with((hovered.setter(), tooltip.clone()), |(hovered, tooltip)| {
        let pending = Rc::new(Cell::new(None));
        let listeners = ["mouseover", "pointerdown", "keydown", "wheel"].map(|kind| {
            let (hovered, tooltip, pending) = (hovered.clone(), tooltip.clone(), pending.clone());
            EventListener::new(&window(), kind, move |event| {
                pending.set(None);
                if kind != "keydown" && closest(event, ".tooltip a").is_some() {
                    return;
                }
                let next = hovered_by(event).filter(|_| kind == "mouseover");
                if kind == "mouseover" && may_be_heading_for_link(event.unchecked_ref(), &tooltip) {
                    let hovered = hovered.clone();
                    pending.set(Some(Timeout::new(GRACE_MILLISECONDS, move || hovered.set(next))));
                } else {
                    hovered.set(next);
                }
            })
        });
        move || drop(listeners)
    });
    let Some(Hovered { name, is_opaque, style }) = hovered.as_ref() else { return Html::default() };
    let (name, summary, example) = match find(names, name) {
        _ if *is_opaque => (name, OPAQUE, ""),
        Some(op) => (&op.name, &*op.summary, &*op.example),
        None => return Html::default(),
    };
    let terms = names.terms_in(name, summary);
    let close = Callback::from({
        let hovered = hovered.setter();
        move |_| hovered.set(None)
    });
    html! {
        <div key={style.as_str()} ref={tooltip} class="tooltip" role="tooltip" style={style.clone()}>
            <code class="tok-op">{name}</code>
            <p>{prose(summary)}</p>
            if !example.is_empty() { <pre>{code(example)}</pre> }
            if !terms.is_empty() {
                <p class="glossary-links">
                    {"Glossary:"}
                    for (term, href) in terms { <a {href} onclick={&close}>{term}</a> }
                </p>
            }
        </div>
    }
}

fn hovered_by(event: &Event) -> Option<Hovered> {
    let element = closest(event, "[data-op-name]")?;
    let is_opaque = closest(event, ".opaque").is_some();
    Some(Hovered { name: element.get_attribute("data-op-name")?, is_opaque, style: placement(&element) })
}

/// All of the tooltip but its links lets the pointer through, so that it is never in the way of a click.
fn may_be_heading_for_link(event: &MouseEvent, tooltip: &NodeRef) -> bool {
    let is_shown = |it: &Element| {
        let style = window().get_computed_style(it).ok().flatten();
        style.is_some_and(|style| style.get_property_value("visibility").is_ok_and(|value| value == "visible"))
    };
    let has_link = |it: &Element| it.query_selector("a").is_ok_and(|link| link.is_some());
    tooltip.cast().filter(has_link).filter(is_shown).is_some_and(|tooltip| {
        let bounds = tooltip.get_bounding_client_rect();
        (bounds.left() - GAP..=bounds.right()).contains(&event.client_x().into())
            && (bounds.top() - GAP - 1.0..=bounds.bottom() + GAP + 1.0).contains(&event.client_y().into())
    })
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
        format!("top: {:.0}px", bounds.bottom() + GAP)
    } else {
        format!("bottom: {:.0}px", height - bounds.top() + GAP)
    };
    format!("--left: {:.0}px; {side}", bounds.left())
}
