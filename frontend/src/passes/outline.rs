//! The module's functions, and its ops by dialect.

use crate::state::Navigate;
use crate::store::Store;
use crate::widgets::{counted, grouped};
use toyground_core::playground::{DialectCount, OutlineEntry, Selection};
use yew::prelude::*;

#[component]
pub fn OutlinePanel(store: &Store) -> Html {
    let Some(outline) = store.views.outline.view() else { return html! { <h2>{"Functions"}</h2> } };
    let most = outline.dialects.first().map_or(1, |dialect| dialect.count);
    html! {
        <>
            <h2>{"Functions"}</h2>
            if outline.symbols.is_empty() { <p class="muted">{"There are none."}</p> }
            <div class="outline-symbols" role="group" aria-label="Functions">{for outline.symbols.iter().map(|it| symbol(it, store))}</div>
            if outline.symbols_left_out > 0 {
                <p class="muted">{format!("and {} more, which the graph's search finds", outline.symbols_left_out)}</p>
            }
            <h2>{"Ops by dialect"}</h2>
            <div role="group" aria-label="Ops by dialect">{for outline.dialects.iter().map(|it| dialect(it, most))}</div>
        </>
    }
}

fn symbol(entry: &OutlineEntry, store: &Store) -> Html {
    let size = if entry.ops_inside > 0 { format!(" · {}", counted(entry.ops_inside, "op")) } else { String::new() };
    html! {
        <button class="menu-item" style={format!("--depth: {}", entry.depth.min(6))} title={entry.title.clone()}
                onclick={store.on(Navigate::Select(entry.op.map(Selection::Op)))}>
            <code>{&entry.title}</code><small>{&entry.op_name}{size}</small>
        </button>
    }
}

fn dialect(dialect: &DialectCount, most: usize) -> Html {
    let known = match dialect.opaque {
        0 => String::new(),
        opaque if opaque == dialect.count => "not known".into(),
        opaque => format!("{opaque} not known"),
    };
    html! {
        <details key={dialect.name.as_str()} class="dialect">
            <summary style={format!("--share: {}%", 100 * dialect.count / most)}>
                <code>{if dialect.name.is_empty() { "(none)" } else { &dialect.name }}</code>
                <small class="muted">{known}</small>
                <span>{grouped(dialect.count as u64)}</span>
            </summary>
            for (name, count) in &dialect.ops { <p><code>{name}</code><span>{grouped(*count as u64)}</span></p> }
            if let Some(docs) = dialect.docs.clone() {
                <p><a href={docs} target="_blank" rel="noreferrer">{"MLIR's docs of this dialect"}</a></p>
            }
        </details>
    }
}
