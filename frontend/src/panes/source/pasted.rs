//! A bar above a source that has come from a test or a terminal: its chunks, and the passes that it names.

use crate::state::{Action, Edit};
use crate::store::Store;
use toyground_core::playground::{Chunk, PassEntry, format_pipeline};
use web_sys::HtmlSelectElement;
use yew::prelude::*;

pub fn bar(store: &Store) -> Option<Html> {
    let pasted = store.pasted().filter(|_| !store.layout.tablegen)?;
    let program = &store.document.program;
    let is_in_use =
        |passes: &&Vec<PassEntry>| passes.iter().map(|it| &it.name).eq(program.passes.iter().map(|it| &it.name));
    let offered: Vec<_> = pasted.pipelines.iter().filter(|passes| !is_in_use(passes)).collect();
    let offer = |passes: &Vec<PassEntry>| {
        let text = format_pipeline(passes);
        html! {
            <button class="button" title={format!("Use the passes of this RUN line: {text}")}
                    onclick={store.on(Edit::UsePasses(passes.clone()))}>
                <span>{"Run "}<code>{text}</code></span>
            </button>
        }
    };
    (!pasted.chunks.is_empty() || !offered.is_empty() || pasted.starts_with_command).then(|| {
        html! {
            <div class="pasted-bar">
                if !pasted.chunks.is_empty() { {chunk_picker(&pasted.chunks, store)} }
                {for offered.into_iter().map(offer)}
                if pasted.starts_with_command {
                    <button class="button primary" onclick={store.on(Edit::UseCommand(program.source.clone()))}>
                        {"Move the command into the pipeline"}
                    </button>
                }
            </div>
        }
    })
}

fn chunk_picker(chunks: &[Chunk], store: &Store) -> Html {
    let chosen = store.document.program.chunk.map(|chunk| chunk.min(chunks.len() - 1));
    let onchange = store.dispatch.reform(|event: Event| {
        Action::Edit(Edit::PickChunk(event.target_unchecked_into::<HtmlSelectElement>().value().parse().ok()))
    });
    html! {
        // A new one for each list, as the browser keeps a choice that it was not given.
        <select key={format!("{} {}", store.opening, chunks.len())} aria-label="Chunk to compile" {onchange}>
            <option value="" selected={chosen.is_none()}>{"All chunks as one"}</option>
            for (index, chunk) in chunks.iter().enumerate() {
                <option value={index.to_string()} selected={chosen == Some(index)}>
                    {format!("Chunk {} of {} {}", index + 1, chunks.len(), chunk.title)}
                </option>
            }
        </select>
    }
}
