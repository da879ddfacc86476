//! Pan and zoom. The graph lies in an element that scrolls, so wheel and touch need no code.

use toyground_core::playground::Rect;
use wasm_bindgen::JsCast;
use web_sys::{DomRect, Element, HtmlElement, ScrollBehavior, ScrollToOptions};

const SCALES: (f64, f64) = (0.05, 3.0);
/// Room to leave round whatever is scrolled into view.
const MARGIN: f64 = 80.0;

/// At this scale, the smallest type is 9 pixels high.
const LEGIBLE: f64 = 0.83;
const LARGEST_FIT: f64 = 1.7;
/// The layout and the scale follow the pane in steps, so that they hold still through small changes.
const ROOM_STEP: i32 = 20;
const SCALE_STEP: f64 = 0.08;

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Zoom {
    /// The whole graph if that is legible, and else a legible part.
    #[default]
    Fit,
    Whole,
    Scale(f64),
}

impl Zoom {
    pub fn scale(self, bounds: Rect, size @ [width, _]: [i32; 2]) -> f64 {
        let whole = whole_scale(bounds, size).min(LARGEST_FIT);
        let stepped = |scale: f64| LEGIBLE + ((scale - LEGIBLE).max(0.0) / SCALE_STEP).floor() * SCALE_STEP;
        match self {
            Zoom::Fit if whole >= LEGIBLE => stepped(whole),
            Zoom::Fit => stepped((f64::from(width - minimap_width(size)) / f64::from(bounds.width)).min(1.0)),
            Zoom::Whole => whole,
            Zoom::Scale(scale) => scale,
        }
    }
}

/// The largest at which all of the graph is in view.
pub fn whole_scale(bounds: Rect, [width, height]: [i32; 2]) -> f64 {
    (f64::from(width - 1) / f64::from(bounds.width)).min(f64::from(height - 1) / f64::from(bounds.height))
}

pub fn minimap_width([width, _]: [i32; 2]) -> i32 {
    (width / 14).clamp(20, 64)
}

/// How much of a drawing a pane of this size can show legibly.
pub fn legible_room(size @ [width, height]: [i32; 2]) -> [i32; 2] {
    [width - minimap_width(size), height - 1]
        .map(|side| ((f64::from(side) / LEGIBLE) as i32 / ROOM_STEP * ROOM_STEP).max(ROOM_STEP))
}

/// A point of the graph, in fractions of its size, that is to stay at a point of the window.
pub struct Anchor {
    fraction: (f64, f64),
    window: (f64, f64),
}

pub struct Viewport {
    scroller: Element,
    drawing: DomRect,
    bounds: Rect,
}

impl Viewport {
    /// `None` while the pane is hidden.
    pub fn measure(scroller: Element, bounds: Rect) -> Option<Viewport> {
        let drawing = scroller.query_selector("svg").ok()??.get_bounding_client_rect();
        (drawing.width() > 0.0 && drawing.height() > 0.0).then_some(Viewport { scroller, drawing, bounds })
    }

    fn scale(&self) -> f64 {
        self.drawing.width() / f64::from(self.bounds.width)
    }

    /// A presentation enlarges the whole pane. Rectangles are then measured in other pixels than scrolling is.
    fn enlargement(&self) -> f64 {
        let own_width = self.scroller.unchecked_ref::<HtmlElement>().offset_width().max(1);
        self.scroller.get_bounding_client_rect().width() / f64::from(own_width)
    }

    /// The width and the height that show the drawing, in the window's pixels.
    fn room(&self) -> [f64; 2] {
        [self.scroller.client_width(), self.scroller.client_height()].map(|side| f64::from(side) * self.enlargement())
    }

    /// The same, in the drawing's pixels.
    pub fn shown(&self) -> [i32; 2] {
        self.room().map(|side| (side / self.scale()) as i32)
    }

    /// Zooms about a point of the window, or else about the middle. Call [`Self::hold`] once that is drawn.
    pub fn zoomed(&self, factor: f64, about: Option<(f64, f64)>) -> (Zoom, Anchor) {
        let pane = self.scroller.get_bounding_client_rect();
        let window = about.unwrap_or((pane.x() + pane.width() / 2.0, pane.y() + pane.height() / 2.0));
        let drawing = &self.drawing;
        let fraction = ((window.0 - drawing.x()) / drawing.width(), (window.1 - drawing.y()) / drawing.height());
        let scale = self.scale() / self.enlargement();
        let scale = (scale * factor).clamp(SCALES.0.min(scale), SCALES.1);
        (Zoom::Scale(scale), Anchor { fraction, window })
    }

    pub fn hold(&self, anchor: &Anchor) {
        let x = self.drawing.x() + anchor.fraction.0 * self.drawing.width();
        let y = self.drawing.y() + anchor.fraction.1 * self.drawing.height();
        self.scroll(x - anchor.window.0, y - anchor.window.1, ScrollBehavior::Instant);
    }

    /// Nodes stand around x = 0, mostly with edges at the sides. So that is what a pane too narrow should show.
    pub fn centre(&self) {
        let axis = self.drawing.x() - f64::from(self.bounds.x) * self.scale();
        let middle = self.scroller.get_bounding_client_rect().x() + self.room()[0] / 2.0;
        self.scroll(axis - middle, 0.0, ScrollBehavior::Instant);
    }

    pub fn pan(&self, dx: f64, dy: f64) {
        self.scroll(-dx, -dy, ScrollBehavior::Instant);
    }

    /// Scrolls no further than it must. The style sheet says whether smoothly.
    pub fn reveal(&self, rect: Rect) {
        let pane = self.scroller.get_bounding_client_rect();
        let scale = self.scale();
        let left = self.drawing.x() - pane.x() + f64::from(rect.x - self.bounds.x) * scale;
        let top = self.drawing.y() - pane.y() + f64::from(rect.y - self.bounds.y) * scale;
        let dx = shift_into_view(left, f64::from(rect.width) * scale, self.room()[0]);
        let dy = shift_into_view(top, f64::from(rect.height) * scale, self.room()[1]);
        self.scroll(dx, dy, ScrollBehavior::Auto);
    }

    fn scroll(&self, dx: f64, dy: f64, behavior: ScrollBehavior) {
        let options = ScrollToOptions::new();
        options.set_left(dx / self.enlargement());
        options.set_top(dy / self.enlargement());
        options.set_behavior(behavior);
        self.scroller.scroll_by_with_scroll_to_options(&options);
    }
}

/// Of something too long for the room, the start is shown.
fn shift_into_view(start: f64, length: f64, room: f64) -> f64 {
    let margin = ((room - length) / 2.0).clamp(0.0, MARGIN);
    if start < 0.0 {
        start - margin
    } else if start + length > room {
        (start + length + margin - room).min(start - margin).max(0.0)
    } else {
        0.0
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_what_is_out_of_view_scrolls() {
        assert_eq!(shift_into_view(10.0, 40.0, 500.0), 0.0);
        assert_eq!(shift_into_view(-100.0, 40.0, 500.0), -100.0 - MARGIN);
        assert_eq!(shift_into_view(600.0, 40.0, 500.0), 140.0 + MARGIN);
        assert_eq!(shift_into_view(600.0, 900.0, 500.0), 600.0);
    }

    #[test]
    fn fitting_never_makes_the_text_illegible() {
        let scale = |zoom: Zoom, width, height| zoom.scale(Rect { x: 0, y: 0, width, height }, [600, 500]);
        assert!((1.5..=LARGEST_FIT).contains(&scale(Zoom::Fit, 300, 200)));
        assert!((LEGIBLE..=1.0).contains(&scale(Zoom::Fit, 300, 5000)));
        assert_eq!(scale(Zoom::Fit, 3000, 5000), LEGIBLE);
        assert!(scale(Zoom::Whole, 3000, 5000) < 0.1);
    }
}
