//! The whole graph in a strip beside it, with the part that is in view. A press or a drag moves there.

use super::drawing::{mark_class, relation_class};
use crate::shared::Shared;
use gloo::events::EventListener;
use toyground_core::playground::{GraphNode, GraphView, Mark, NodeShape, Rect, Relation};
use web_sys::{Element, ScrollBehavior, ScrollToOptions};
use yew::prelude::*;

#[derive(PartialEq, Properties)]
pub struct Props {
    pub graph: Shared<GraphView>,
    pub scroller: NodeRef,
    pub width: i32,
    /// These two change what is in view, with no scrolling to tell of it.
    pub scale: f64,
    pub size: [i32; 2],
}

#[component]
pub fn Minimap(props: &Props) -> Html {
    let window = use_node_ref();
    use_effect_with((props.scroller.clone(), props.graph.bounds, props.scale, props.size), {
        let window = window.clone();
        move |(scroller, ..)| {
            let listener = scroller.cast::<Element>().zip(window.cast::<Element>()).map(|(scroller, window)| {
                follow(&scroller, &window);
                EventListener::new(&scroller.clone(), "scroll", move |_| follow(&scroller, &window))
            });
            move || drop(listener)
        }
    });
    let scroller = props.scroller.clone();
    let go = Callback::from(move |event: PointerEvent| _ = go_to(&scroller, &event));
    let layer = |class: Classes, belongs: &dyn Fn(&GraphNode) -> bool| {
        let outline = |Rect { x, y, width, height }| format!("M{x} {y}h{width}v{height}h-{width}Z");
        html! { <path {class} d={props.graph.nodes.iter().filter(|it| belongs(it)).map(|it| outline(it.rect)).collect::<String>()} /> }
    };
    let is_leaf = |node: &GraphNode| !node.shape.is_box() && node.shape != NodeShape::Gap;
    let Rect { x, y, width, height } = props.graph.bounds;
    html! {
        <div class="minimap" style={format!("width: {}px", props.width)} aria-hidden="true" title="Click or drag to move"
            onpointerdown={go.clone()} onpointermove={go}>
            <svg viewBox={format!("{x} {y} {width} {height}")} preserveAspectRatio="none">
                {layer("boxes".into(), &|node| node.shape.is_box())}
                {layer("leaves".into(), &is_leaf)}
                for mark in [Mark::New, Mark::Erased, Mark::Changed] {
                    {layer(classes!(mark_class(mark)), &|node| is_leaf(node) && node.mark == mark)}
                }
                {layer(classes!(relation_class(Relation::Related)), &|node| is_leaf(node) && node.relation >= Relation::Related)}
            </svg>
            <div class="minimap-window" ref={window} />
        </div>
    }
}

/// Scrolling redraws nothing but this one style.
fn follow(scroller: &Element, window: &Element) {
    let percent = |part: i32, whole: i32| 100.0 * f64::from(part) / f64::from(whole.max(1));
    let [left, width] =
        [scroller.scroll_left(), scroller.client_width()].map(|it| percent(it, scroller.scroll_width()));
    let [top, height] =
        [scroller.scroll_top(), scroller.client_height()].map(|it| percent(it, scroller.scroll_height()));
    _ = window.set_attribute("style", &format!("left:{left:.2}%;top:{top:.2}%;width:{width:.2}%;height:{height:.2}%"));
}

fn go_to(scroller: &NodeRef, event: &PointerEvent) -> Option<()> {
    let scroller = scroller.cast::<Element>().filter(|_| event.buttons() & 1 == 1)?;
    let map: Element = event.target_dyn_into()?;
    _ = map.set_pointer_capture(event.pointer_id());
    let area = map.get_bounding_client_rect();
    let centred = |fraction: f64, whole: i32, shown: i32| fraction * f64::from(whole) - f64::from(shown) / 2.0;
    let across = (f64::from(event.client_x()) - area.x()) / area.width();
    let down = (f64::from(event.client_y()) - area.y()) / area.height();
    let options = ScrollToOptions::new();
    options.set_left(centred(across, scroller.scroll_width(), scroller.client_width()));
    options.set_top(centred(down, scroller.scroll_height(), scroller.client_height()));
    options.set_behavior(ScrollBehavior::Instant);
    scroller.scroll_to_with_scroll_to_options(&options);
    Some(())
}
