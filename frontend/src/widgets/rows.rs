//! Long lists, of whose rows only those near the viewport are drawn.

use gloo::timers::callback::Timeout;
use std::ops::Range;
use std::rc::Rc;
use web_sys::Element;
use yew::prelude::*;

const ROW_HEIGHT: usize = 21;
/// Lines are drawn in whole batches, so that most scrolling redraws nothing.
const BATCH: usize = 12;
/// After a jump, the rows in sight are drawn first, and the spare ones a frame later.
const SPARE_ROWS_MILLISECONDS: u32 = 20;

/// Where each row of a list starts, and where the last ends, in lines of text.
#[derive(PartialEq)]
pub struct Rows(Vec<usize>);

impl Rows {
    pub fn new(heights: impl Iterator<Item = usize>) -> Rows {
        let bottoms = heights.scan(0, |bottom, height| {
            *bottom += height;
            Some(*bottom)
        });
        Rows([0].into_iter().chain(bottoms).collect())
    }

    /// How many lines of text fit in so many pixels.
    pub fn lines_in(height: i32) -> usize {
        height as usize / ROW_HEIGHT
    }

    pub fn lines(&self, rows: Range<usize>) -> usize {
        self.0[rows.end] - self.0[rows.start]
    }

    /// Scrolls only if some of `rows` are out of sight. If they cannot all fit, the first ones win.
    pub fn reveal(&self, scroller: &NodeRef, rows: Range<usize>) {
        let Some(scroller) = scroller.cast::<Element>() else { return };
        let [top, bottom] = [rows.start, rows.end].map(|row| (self.0[row.min(self.0.len() - 1)] * ROW_HEIGHT) as i32);
        let bottom = bottom + ROW_HEIGHT as i32 / 2;
        let shown_from = scroller.scroll_top();
        let height = scroller.client_height();
        if top < shown_from || bottom > shown_from + height {
            // What follows a change says more than what comes before it.
            let above = (height - (bottom - top)).max(0) / 3;
            scroller.set_scroll_top(top - above / ROW_HEIGHT as i32 * ROW_HEIGHT as i32);
        }
    }
}

pub struct VisibleRows {
    pub range: Range<usize>,
    /// For the element that holds the rows: it stands in for those that are not drawn.
    pub style: String,
    /// For the element that scrolls.
    pub onscroll: Callback<Event>,
}

#[derive(Clone, Copy, Default, PartialEq)]
struct Scrolled {
    top_batch: usize,
    /// Just after a jump, how many rows from the top batch on will fill the pane.
    rows_in_sight: Option<usize>,
}

impl Reducible for Scrolled {
    /// `None` draws the spare rows. Its timer may fire after another scroll, so it names no place.
    type Action = Option<Scrolled>;

    fn reduce(self: Rc<Self>, next: Option<Scrolled>) -> Rc<Self> {
        next.unwrap_or(Scrolled { rows_in_sight: None, ..*self }).into()
    }
}

#[hook]
pub fn use_visible_rows(rows: &Rows) -> VisibleRows {
    let tops = &rows.0;
    let count = tops[tops.len() - 1];
    let scrolled = use_reducer_eq(Scrolled::default);
    let Scrolled { top_batch, rows_in_sight } = *scrolled;
    use_effect_with(*scrolled, {
        let scrolled = scrolled.dispatcher();
        move |_| {
            let draw_the_rest = move || scrolled.dispatch(None);
            let timer = rows_in_sight.map(|_| Timeout::new(SPARE_ROWS_MILLISECONDS, draw_the_rest));
            move || drop(timer)
        }
    });
    // The pane may grow to the window's height with no scrolling to tell of it.
    let window_height = gloo::utils::window().inner_height().ok().and_then(|height| height.as_f64()).unwrap_or(0.0);
    let top = top_batch.min(count / BATCH) * BATCH;
    let first = if rows_in_sight.is_some() { top } else { top.saturating_sub(BATCH) };
    let end = count.min(first + rows_in_sight.unwrap_or(3 * BATCH + window_height as usize / ROW_HEIGHT));
    let range = tops.partition_point(|&top| top <= first) - 1..tops.partition_point(|&top| top < end);
    let above = tops[range.start] * ROW_HEIGHT;
    let below = (count - tops[range.end]) * ROW_HEIGHT;
    VisibleRows {
        range,
        style: format!("--row-height: {ROW_HEIGHT}px; padding-block: {above}px {below}px"),
        onscroll: Callback::from(move |event: Event| {
            let scroller = event.target_unchecked_into::<Element>();
            let [top, height] = [scroller.scroll_top(), scroller.client_height()].map(|it| it.max(0) as usize);
            let batch = top / ROW_HEIGHT / BATCH;
            let is_jump = batch.abs_diff(top_batch) * BATCH > end - first;
            let rows_in_sight = is_jump.then_some(BATCH + height / ROW_HEIGHT + 1);
            scrolled.dispatch(Some(Scrolled { top_batch: batch, rows_in_sight }));
        }),
    }
}
