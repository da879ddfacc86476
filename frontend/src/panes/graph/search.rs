//! Finding a value, an op or a function by its name. It reads the IR's listing, so it also finds what the graph leaves out.

use crate::state::Navigate;
use crate::store::Store;
use crate::widgets::{Icon, icon_button};
use std::collections::HashSet;
use toyground_core::playground::SharedSort;
use toyground_core::playground::{Change, Line, Selection};
use web_sys::HtmlInputElement;
use yew::prelude::*;

#[derive(PartialEq, Properties)]
pub struct Props {
    pub store: Store,
    pub on_close: Callback<()>,
}

#[component]
pub fn Search(Props { store, on_close }: &Props) -> Html {
    let field = use_node_ref();
    use_effect_with(field.clone(), |field| field.cast::<HtmlInputElement>().iter().for_each(|field| _ = field.focus()));
    let query = use_state_eq(String::new);
    let view = store.views.ir.view().cloned().unwrap_or_default();
    let found = use_memo((view.clone(), (*query).clone()), |(view, query)| find(&view.lines, query));
    let place = found.iter().position(|&it| Some(it) == store.selection());

    let oninput = Callback::from({
        let store = store.clone();
        let query = query.clone();
        move |event: InputEvent| {
            let text = event.target_unchecked_into::<HtmlInputElement>().value();
            store.send(Navigate::Select(find(&view.lines, &text).first().copied()));
            query.set(text);
        }
    });
    let go = Callback::from({
        let store = store.clone();
        let found = found.clone();
        move |is_forward: bool| {
            let by = if is_forward { 1 } else { found.len().saturating_sub(1) };
            if let Some(&next) = found.get(place.map_or(0, |place| (place + by) % found.len())) {
                store.send(Navigate::Select(Some(next)));
            }
        }
    });
    let onkeydown = Callback::from({
        let go = go.clone();
        let on_close = on_close.clone();
        move |event: KeyboardEvent| {
            match event.key().as_str() {
                "Enter" => go.emit(!event.shift_key()),
                "Escape" => on_close.emit(()),
                _ => return,
            }
            event.prevent_default();
        }
    });
    let count = match place {
        _ if query.trim().is_empty() => String::new(),
        Some(place) => format!("{} of {}", place + 1, found.len()),
        None => format!("{} found", found.len()),
    };
    let button =
        |icon, label, is_forward| icon_button(icon, label, (!found.is_empty()).then(|| go.reform(move |_| is_forward)));
    html! {
        <div class="graph-footer graph-search" role="search">
            <input ref={field} type="text" aria-label="Name to find" placeholder="%value, op or @function" spellcheck="false"
                {oninput} {onkeydown} />
            <span aria-live="polite">{count}</span>
            {button(Icon::UP, "Previous match", false)}
            {button(Icon::DOWN, "Next match", true)}
        </div>
    }
}

/// Those with just this name come first, and then those that have it in theirs.
fn find(lines: &[Line], query: &str) -> Vec<Selection> {
    let query = query.trim().to_lowercase();
    let mut values = HashSet::new();
    let mut found = Vec::new();
    let mut consider = |name: &str, selection| {
        let name = name.to_lowercase();
        if !query.is_empty() && name.contains(&query) {
            let is_whole =
                name == query || name.ends_with(&query) && name[..name.len() - query.len()].ends_with(['%', '@', '.']);
            found.push((!is_whole, selection));
        }
    };
    for line in lines.iter().filter(|line| line.change != Change::Removed) {
        let units: Vec<u16> = line.text.encode_utf16().collect();
        for mention in line.values.iter().filter(|mention| values.insert(mention.value)) {
            let name = units.get(mention.range.from as usize..mention.range.to as usize).unwrap_or_default();
            consider(&String::from_utf16_lossy(name), Selection::Value(mention.value));
        }
        if let Some((name, op)) = line.op_name.as_ref().zip(line.op) {
            let symbol = line.text.split([' ', '(']).find(|word| word.starts_with('@'));
            consider(symbol.filter(|it| it.to_lowercase().contains(&query)).unwrap_or(name), Selection::Op(op));
        }
    }
    found.shared_sort_by_key(|&(is_partial, _)| is_partial);
    found.into_iter().map(|(_, selection)| selection).collect()
}
