//! The interactive graph: it turns pointer and keys into selections, folds, pans and zooms.

use super::arrival::{Arrival, PAUSE_MILLISECONDS};
use super::drawing::{self, node_id};
use super::minimap::Minimap;
use super::targets;
use super::viewport::{Anchor, Viewport, Zoom, minimap_width, whole_scale};
use crate::browser::dom;
use crate::shared::Shared;
use gloo::events::{EventListener, EventListenerOptions};
use gloo::timers::callback::Timeout;
use toyground_core::playground::OpId;
use toyground_core::playground::*;
use wasm_bindgen::JsCast;
use web_sys::Element;
use yew::prelude::*;

const ZOOM_STEP: f64 = 1.25;
/// A press that moves less than this is a click.
const DRAG_THRESHOLD: i32 = 4;

/// The document, the learner's move, the pane's size and the tab. When it changes, the graph scrolls to what matters.
pub type Occasion = (u32, u32, [i32; 2], GraphKind);

#[derive(PartialEq, Properties)]
pub struct Props {
    pub graph: Shared<GraphView>,
    pub size: [i32; 2],
    pub occasion: Occasion,
    /// Scroll to what a rewrite changed, rather than to the selection.
    pub follows_changes: bool,
    /// The ops that are the reason for a copy, each with the class of its part.
    pub parts: Vec<(OpId, &'static str)>,
    /// Each request is a new `Shared`, so that the same one is obeyed twice.
    pub zoom_request: Option<Shared<ZoomRequest>>,
    pub on_select: Callback<Option<Selection>>,
    pub on_fold: Callback<Fold>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum ZoomRequest {
    In,
    Out,
    Fit,
    Whole,
}

#[derive(Default)]
pub struct Canvas {
    scroller: NodeRef,
    zoom: Zoom,
    anchor: Option<Anchor>,
    /// The node that the keys act on.
    cursor: Option<NodeKey>,
    /// Where the pressed mouse was last, and whether it has dragged.
    press: Option<((i32, i32), bool)>,
    /// When it last scrolled, and what was selected. While those stay the same, the learner may look elsewhere.
    revealed: Option<Occasion>,
    selected: Vec<NodeKey>,
    /// The left edge and the width of the graph when it was last centred.
    centred: Option<(i32, i32)>,
    arrival: Arrival,
    _next_batch: Option<Timeout>,
    _wheel: Option<EventListener>,
}

pub enum Message {
    Press(PointerEvent),
    Move(PointerEvent),
    Click(MouseEvent),
    Key(KeyboardEvent),
    Pinch(WheelEvent),
    Leave,
    NextBatch,
}

impl Component for Canvas {
    type Message = Message;
    type Properties = Props;

    fn create(context: &Context<Self>) -> Self {
        let mut canvas = Canvas::default();
        canvas.admit_batch(context);
        canvas
    }

    fn changed(&mut self, context: &Context<Self>, old: &Props) -> bool {
        let props = context.props();
        if let Some(request) = props.zoom_request.as_ref().filter(|_| props.zoom_request != old.zoom_request) {
            self.obey(**request, props);
        }
        self.admit_batch(context);
        true
    }

    fn update(&mut self, context: &Context<Self>, message: Message) -> bool {
        let props = context.props();
        match message {
            Message::Press(event) => {
                // Touch pans by itself.
                let pans = event.pointer_type() == "mouse" && event.button() == 0;
                self.press = pans.then(|| ((event.client_x(), event.client_y()), false));
                return false;
            }
            Message::Move(event) => {
                self.drag(&event, props);
                return false;
            }
            Message::Click(event) => self.click(&event, props),
            Message::Key(event) => self.key(&event, props),
            Message::Leave => return self.cursor.take().is_some(),
            Message::NextBatch => self.admit_batch(context),
            Message::Pinch(event) => {
                let factor = (-event.delta_y().clamp(-25.0, 25.0) / 100.0).exp();
                self.zoom_by(factor, Some((event.client_x().into(), event.client_y().into())), props);
            }
        }
        true
    }

    fn view(&self, context: &Context<Self>) -> Html {
        let link = context.link();
        let Props { graph, size, .. } = context.props();
        let scale = self.zoom.scale(graph.bounds, *size);
        let cursor = self.cursor_in(graph);
        // The page's own keys look at `default_prevented`, so that must be settled before the event moves on.
        let onkeydown = link.batch_callback(|event: KeyboardEvent| {
            let is_ours =
                KEYS.contains(&event.key().as_str()) && !(event.ctrl_key() || event.meta_key() || event.alt_key());
            is_ours.then(|| {
                event.prevent_default();
                Message::Key(event)
            })
        });
        html! {
            <>
                <div ref={self.scroller.clone()} class="graph-scroller" tabindex="0"
                    role="tree" aria-label="Ops and arguments" aria-multiselectable="true"
                    aria-busy={(!self.arrival.is_complete()).to_string()}
                    aria-activedescendant={cursor.map(node_id)} onblur={link.callback(|_| Message::Leave)}
                    onpointerdown={link.callback(Message::Press)} onpointermove={link.callback(Message::Move)}
                    onclick={link.callback(Message::Click)} {onkeydown}>
                    { drawing::draw(graph, scale, cursor, &self.arrival.waiting, &context.props().parts) }
                </div>
                if scale > whole_scale(graph.bounds, *size) {
                    <Minimap graph={graph.clone()} scroller={&self.scroller} width={minimap_width(*size)} {scale} size={*size} />
                }
            </>
        }
    }

    fn rendered(&mut self, context: &Context<Self>, first_render: bool) {
        if first_render {
            let on_pinch = context.link().callback(Message::Pinch);
            self._wheel = self.scroller.get().map(|scroller| listen_for_pinch(&scroller, on_pinch));
        }
        let link = context.link().clone();
        let ask_for_more = || Timeout::new(PAUSE_MILLISECONDS, move || link.send_message(Message::NextBatch));
        self._next_batch = (!self.arrival.is_complete()).then(ask_for_more);
        let props = context.props();
        let extent = Some((props.graph.bounds.x, props.graph.bounds.width)).filter(|_| self.zoom == Zoom::Fit);
        if std::mem::replace(&mut self.centred, extent) != extent
            && extent.is_some()
            && let Some(viewport) = self.viewport(props)
        {
            viewport.centre();
        }
        self.scroll_to_target(props);
    }
}

const KEYS: [&str; 10] = ["ArrowUp", "ArrowDown", "Home", "End", "Enter", " ", "+", "=", "-", "0"];

impl Canvas {
    fn admit_batch(&mut self, context: &Context<Self>) {
        self.arrival.admit(context.props().graph.nodes.iter().map(|node| node.key));
    }

    fn scroll_to_target(&mut self, props: &Props) {
        let mut selected = targets::selected(&props.graph);
        if selected.is_empty() {
            selected.extend(
                props.graph.nodes.iter().filter(|node| props.parts.iter().any(|&(op, _)| node.key == NodeKey::Op(op))),
            );
        }
        let keys: Vec<NodeKey> = selected.iter().map(|node| node.key).collect();
        // Clearing the selection is no reason to scroll.
        let is_new = self.revealed != Some(props.occasion)
            || !props.follows_changes && !keys.is_empty() && keys != self.selected;
        self.selected = keys;
        if !is_new && self.anchor.is_none() {
            return;
        }
        let Some(viewport) = self.viewport(props) else { return };
        self.revealed = Some(props.occasion);
        let changed = targets::changed(&props.graph);
        let nodes =
            if selected.is_empty() || props.follows_changes && !changed.is_empty() { changed } else { selected };
        if let Some(anchor) = self.anchor.take() {
            viewport.hold(&anchor);
        } else if let Some(rect) = targets::extent(&nodes, viewport.shown()) {
            viewport.reveal(rect);
        }
    }

    fn viewport(&self, props: &Props) -> Option<Viewport> {
        Viewport::measure(self.scroller.cast()?, props.graph.bounds)
    }

    fn cursor_in(&self, graph: &GraphView) -> Option<usize> {
        let own = graph.nodes.iter().position(|node| Some(node.key) == self.cursor);
        own.or_else(|| graph.nodes.iter().position(|node| node.relation == Relation::Subject))
    }

    fn obey(&mut self, request: ZoomRequest, props: &Props) {
        match request {
            ZoomRequest::In => self.zoom_by(ZOOM_STEP, None, props),
            ZoomRequest::Out => self.zoom_by(1.0 / ZOOM_STEP, None, props),
            ZoomRequest::Whole => self.zoom = Zoom::Whole,
            ZoomRequest::Fit => {
                self.zoom = Zoom::Fit;
                self.revealed = None;
            }
        }
    }

    fn zoom_by(&mut self, factor: f64, about: Option<(f64, f64)>, props: &Props) {
        if let Some((zoom, anchor)) = self.viewport(props).map(|viewport| viewport.zoomed(factor, about)) {
            self.zoom = zoom;
            self.anchor = Some(anchor);
        }
    }

    fn drag(&mut self, event: &PointerEvent, props: &Props) -> Option<()> {
        let ((x, y), has_dragged) = self.press.filter(|_| event.buttons() & 1 == 1)?;
        let dx = event.client_x() - x;
        let dy = event.client_y() - y;
        if has_dragged || dx.abs().max(dy.abs()) >= DRAG_THRESHOLD {
            self.press = Some(((x + dx, y + dy), true));
            self.viewport(props)?.pan(dx.into(), dy.into());
            self.scroller.cast::<Element>()?.set_pointer_capture(event.pointer_id()).ok()?;
        }
        Some(())
    }

    fn click(&mut self, event: &MouseEvent, props: &Props) {
        if self.press.take().is_some_and(|(_, has_dragged)| has_dragged) {
            return;
        }
        let node = dom::closest_attribute(event, "data-node").and_then(|index: usize| props.graph.nodes.get(index));
        self.cursor = node.map(|node| node.key);
        match node {
            Some(node) if node.selects.is_none() || dom::closest(event, "[data-toggle]").is_some() => {
                toggle(node, props)
            }
            Some(node) => props.on_select.emit(node.selects),
            None => props
                .on_select
                .emit(dom::closest_attribute(event, "data-value").map(|id| Selection::Value(ValueId(id)))),
        }
    }

    fn key(&mut self, event: &KeyboardEvent, props: &Props) {
        let cursor = self.cursor_in(&props.graph).map(|index| &props.graph.nodes[index]);
        let order = &props.graph.nodes;
        let place = order.iter().position(|node| Some(node.key) == cursor.map(|cursor| cursor.key));
        let next = match event.key().as_str() {
            "ArrowDown" => order.get(place.map_or(0, |place| place + 1)),
            "ArrowUp" => order.get(place.unwrap_or(0).saturating_sub(1)),
            "Home" => order.first(),
            "End" => order.last(),
            "+" | "=" => return self.obey(ZoomRequest::In, props),
            "-" => return self.obey(ZoomRequest::Out, props),
            "0" => return self.obey(ZoomRequest::Fit, props),
            _ => return cursor.into_iter().for_each(|node| toggle(node, props)),
        };
        let Some(next) = next else { return };
        // Selecting a gap replaces it with its contents, so the cursor falls back on the subject.
        self.cursor = Some(next.key).filter(|_| next.shape != NodeShape::Gap);
        props.on_select.emit(next.selects);
        if let Some(viewport) = self.viewport(props) {
            viewport.reveal(targets::face(next));
        }
    }
}

fn toggle(node: &GraphNode, props: &Props) {
    if matches!(node.shape, NodeShape::Open | NodeShape::Folded) {
        props.on_fold.emit(Fold { node: node.key, folded: node.shape == NodeShape::Open });
    }
}

/// Browsers report a pinch as a wheel turned with Ctrl held. Yew's own listeners are passive, and could not keep the
/// whole page from zooming.
fn listen_for_pinch(target: &web_sys::EventTarget, on_pinch: Callback<WheelEvent>) -> EventListener {
    EventListener::new_with_options(target, "wheel", EventListenerOptions::enable_prevent_default(), move |event| {
        if let Some(event) = event.dyn_ref::<WheelEvent>().filter(|event| event.ctrl_key() || event.meta_key()) {
            event.prevent_default();
            on_pinch.emit(event.clone());
        }
    })
}
