//! Long lists of equally high rows, of which only those near the viewport are drawn.

use gloo::timers::callback::Timeout;
use std::ops::Range;
use web_sys::Element;
use yew::prelude::*;

const ROW_HEIGHT: usize = 21;
/// Rows are drawn in whole batches, so that most scrolling redraws nothing.
const BATCH: usize = 12;
/// After a jump, the rows in sight are drawn first, and the spare ones a frame later.
const SPARE_ROWS_MILLISECONDS: u32 = 20;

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

#[hook]
pub fn use_visible_rows(count: usize) -> VisibleRows {
    let scrolled = use_state_eq(Scrolled::default);
    let Scrolled { top_batch, rows_in_sight } = *scrolled;
    use_effect_with(*scrolled, {
        let scrolled = scrolled.setter();
        move |_| {
            let draw_the_rest = move || scrolled.set(Scrolled { top_batch, rows_in_sight: None });
            let timer = rows_in_sight.map(|_| Timeout::new(SPARE_ROWS_MILLISECONDS, draw_the_rest));
            move || drop(timer)
        }
    });
    // The pane may grow to the window's height with no scrolling to tell of it.
    let window_height = gloo::utils::window().inner_height().ok().and_then(|height| height.as_f64()).unwrap_or(0.0);
    let top = top_batch.min(count / BATCH) * BATCH;
    let first = if rows_in_sight.is_some() { top } else { top.saturating_sub(BATCH) };
    let end = count.min(first + rows_in_sight.unwrap_or(3 * BATCH + window_height as usize / ROW_HEIGHT));
    let above = first * ROW_HEIGHT;
    let below = (count - end) * ROW_HEIGHT;
    VisibleRows {
        range: first..end,
        style: format!("--row-height: {ROW_HEIGHT}px; padding-block: {above}px {below}px"),
        onscroll: Callback::from(move |event: Event| {
            let scroller = event.target_unchecked_into::<Element>();
            let [top, height] = [scroller.scroll_top(), scroller.client_height()].map(|it| it.max(0) as usize);
            let batch = top / ROW_HEIGHT / BATCH;
            let is_jump = batch.abs_diff(top_batch) * BATCH > end - first;
            scrolled
                .set(Scrolled { top_batch: batch, rows_in_sight: is_jump.then_some(BATCH + height / ROW_HEIGHT + 1) });
        }),
    }
}

/// Scrolls only if some of `rows` are out of sight. If they cannot all fit, the first ones win.
pub fn reveal_rows(scroller: &NodeRef, rows: Range<usize>) {
    let Some(scroller) = scroller.cast::<Element>() else { return };
    let top = (rows.start * ROW_HEIGHT) as i32;
    let bottom = (rows.end * ROW_HEIGHT + ROW_HEIGHT / 2) as i32;
    let shown_from = scroller.scroll_top();
    let height = scroller.client_height();
    if top < shown_from || bottom > shown_from + height {
        let spare = (height - (bottom - top)).max(0);
        scroller.set_scroll_top(top - spare / 2);
    }
}
