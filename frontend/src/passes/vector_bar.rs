//! The live control for `linalg-vectorize`. It edits the pass's option, so the pipeline and the link keep it.

use super::options::with_option;
use super::tile_bar::pass_on_show;
use crate::state::{Action, WatchLanes};
use crate::store::{Store, filtered};
use crate::widgets::{Icon, icon_button};
use web_sys::HtmlInputElement;
use yew::prelude::*;

const PASS: &str = "linalg-vectorize";
const SIZE: &str = "vector-size";

pub fn vector_bar(store: &Store) -> Option<Html> {
    let (entry, pass) = pass_on_show(store).filter(|(_, pass)| pass.name == PASS)?;
    let doc = store.views.catalog.view()?.passes.iter().find(|doc| doc.name == PASS)?;
    let default = &doc.options.iter().find(|option| option.name == SIZE)?.default;
    let text = pass.options.iter().rfind(|(name, _)| name == SIZE).map_or(default, |(_, value)| value).clone();
    let set = store.dispatch.reform({
        let passes = store.document.program.passes.clone();
        move |size: usize| {
            let mut passes = passes.clone();
            passes[entry] = with_option(passes[entry].clone(), SIZE, Some(size.to_string()));
            Action::SetPasses { passes, show: Some(entry) }
        }
    });
    let is_size = |size: &usize| *size > 0;
    let oninput = filtered(&set, move |event: InputEvent| {
        event.target_unchecked_into::<HtmlInputElement>().value().parse().ok().filter(is_size)
    });
    let by = |change: isize| {
        let size = text.parse::<usize>().ok()?.checked_add_signed(change).filter(is_size)?;
        Some(set.reform(move |_| size))
    };
    // What is no size gives way to the last one that was.
    let onblur = {
        let text = text.clone();
        move |event: FocusEvent| event.target_unchecked_into::<HtmlInputElement>().set_value(&text)
    };
    Some(html! {
        <div class="tile-bar vector-bar">
            <div>
                <span>{"Vector size"}</span>
                <span class="stepper">
                    {icon_button(Icon::MINUS, "Fewer lanes", by(-1))}
                    <input type="number" min="1" required=true value={text.clone()} aria-label="Vector size" {oninput} {onblur} />
                    {icon_button(Icon::PLUS, "More lanes", by(1))}
                </span>
            </div>
            <span class="muted">{"Where it does not divide a row, the last vector has lanes out of bounds."}</span>
            <span class="spacer" />
            if store.lane_playhead().is_none() {
                <button class="button" onclick={store.on(Action::WatchLanes(WatchLanes::Show))}>{"Watch the lanes"}</button>
            }
        </div>
    })
}
