//! Long lists of equally high rows, of which only those near the viewport are drawn.

use std::ops::Range;
use web_sys::Element;
use yew::prelude::*;

const ROW_HEIGHT: usize = 21;
/// Rows are drawn in whole batches, so that most scrolling redraws nothing.
const BATCH: usize = 12;

pub struct VisibleRows {
    pub range: Range<usize>,
    /// For the element that holds the rows: it stands in for those that are not drawn.
    pub style: String,
    /// For the element that scrolls.
    pub onscroll: Callback<Event>,
}

#[hook]
pub fn use_visible_rows(count: usize) -> VisibleRows {
    let top_batch = use_state_eq(|| 0);
    let window_height = gloo::utils::window().inner_height().ok().and_then(|height| height.as_f64()).unwrap_or(0.0);
    let first = (*top_batch).min(count / BATCH).saturating_sub(1) * BATCH;
    let end = count.min(first + 3 * BATCH + window_height as usize / ROW_HEIGHT);
    let (above, below) = (first * ROW_HEIGHT, (count - end) * ROW_HEIGHT);
    VisibleRows {
        range: first..end,
        style: format!("--row-height: {ROW_HEIGHT}px; padding-block: {above}px {below}px"),
        onscroll: Callback::from(move |event: Event| {
            let top = event.target_unchecked_into::<Element>().scroll_top().max(0) as usize;
            top_batch.set(top / ROW_HEIGHT / BATCH);
        }),
    }
}

/// Scrolls only if some of `rows` are out of sight. If they cannot all fit, the first ones win.
pub fn reveal_rows(scroller: &NodeRef, rows: Range<usize>) {
    let Some(scroller) = scroller.cast::<Element>() else { return };
    let (top, bottom) = ((rows.start * ROW_HEIGHT) as i32, (rows.end * ROW_HEIGHT + ROW_HEIGHT / 2) as i32);
    let (shown_from, height) = (scroller.scroll_top(), scroller.client_height());
    if top < shown_from || bottom > shown_from + height {
        let spare = (height - (bottom - top)).max(0);
        scroller.set_scroll_top(top - spare / 2);
    }
}
