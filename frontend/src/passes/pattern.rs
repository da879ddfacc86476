//! The pattern behind the step on show.

use crate::state::EditTableGen;
use crate::store::Store;
use crate::widgets::{prose, tablegen_code};
use yew::prelude::*;

#[component]
pub fn PatternPanel(store: &Store) -> Html {
    let Some(pattern) = store.pattern_on_show() else { return Html::default() };
    let Some(text) = &pattern.text else {
        return html! {
            <>
                <h2>{&pattern.name}</h2>
                <p>{prose(&pattern.summary)}</p>
                <p class="muted">{"It is written in Rust, as MLIR's would be in C++: it does more than DRR can say."}</p>
            </>
        };
    };
    let helpers = pattern.needs.iter().filter(|need| !need.starts_with("include"));
    let def = text.lines().skip_while(|line| line.starts_with("//")).collect::<Vec<_>>().join("\n");
    let whole = helpers.cloned().chain([def]).collect::<Vec<_>>().join("\n\n");
    html! {
        <>
            <h2>{&pattern.name}</h2>
            <p>{prose(&pattern.summary)}</p>
            <pre class="pattern-text" tabindex="0">{tablegen_code(&whole)}</pre>
            if !pattern.bindings.is_empty() {
                <ul class="bindings" aria-label="In this step">
                    for (name, value) in &pattern.bindings { <li><code class="tok-value">{name}</code>{" is "}{prose(value)}</li> }
                </ul>
            }
            if let Some(range) = pattern.range {
                <button class="button" onclick={store.on(EditTableGen::Reveal(range))}>{"Edit it"}</button>
            } else {
                <button class="button" onclick={store.on(EditTableGen::CopyPattern)}>{"Copy to my patterns"}</button>
            }
        </>
    }
}
