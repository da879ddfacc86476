use crate::state::{Action, Arrange, Split};
use crate::store::filtered;
use web_sys::Element;
use yew::prelude::*;

const KEY_STEP: f64 = 0.02;

#[derive(PartialEq, Properties)]
pub struct Props {
    pub split: Split,
    pub at: f64,
    pub home: f64,
    /// The Iterations view has the graph's place.
    pub is_roomy: bool,
    /// In place of the one that goes with `split`.
    #[prop_or_default]
    pub label: Option<AttrValue>,
    pub dispatch: Callback<Action>,
}

/// The gap between two panes. Drag it or use the arrow keys; a double click puts it back.
#[component]
pub fn Splitter(Props { split, at, home, is_roomy, label, dispatch }: &Props) -> Html {
    let split = *split;
    let at = *at;
    let home = *home;
    let (usual_label, is_vertical) = match split {
        Split::RightOfSource => ("Width of the source", true),
        Split::LeftOfGraph if *is_roomy => ("Width of the loops", true),
        Split::LeftOfGraph => ("Width of the graph", true),
        Split::BelowSource => ("Height of the source", false),
        Split::BelowIr => ("Height of the IR", false),
    };
    let onpointerdown = |event: PointerEvent| {
        let _ = event.target_unchecked_into::<Element>().set_pointer_capture(event.pointer_id());
    };
    let onpointermove = filtered(dispatch, move |event: PointerEvent| {
        let splitter = event.target_unchecked_into::<Element>();
        let area =
            splitter.has_pointer_capture(event.pointer_id()).then(|| splitter.closest(".workspace").ok()?)??;
        let area = area.get_bounding_client_rect();
        let fraction = if is_vertical {
            (f64::from(event.client_x()) - area.left()) / area.width()
        } else {
            (f64::from(event.client_y()) - area.top()) / area.height()
        };
        Some(Action::Arrange(Arrange::Resize(split, fraction)))
    });
    let onkeydown = filtered(dispatch, move |event: KeyboardEvent| {
        let step = match event.key().as_str() {
            "ArrowLeft" | "ArrowUp" => -KEY_STEP,
            "ArrowRight" | "ArrowDown" => KEY_STEP,
            _ => return None,
        };
        event.prevent_default();
        Some(Action::Arrange(Arrange::Resize(split, at + step)))
    });
    let ondblclick = dispatch.reform(move |_| Action::Arrange(Arrange::Resize(split, home)));
    html! {
        <div class="splitter" role="separator" tabindex="0" aria-label={label.clone().unwrap_or(usual_label.into())}
            aria-valuenow={format!("{:.0}", at * 100.0)}
            aria-orientation={if is_vertical { "vertical" } else { "horizontal" }}
            {onpointerdown} {onpointermove} {onkeydown} {ondblclick} />
    }
}
