//! All about the selection: what it holds, where it is defined and used, and what becomes of it.

use super::descriptor::descriptor;
use crate::state::Navigate;
use crate::state::WatchMemory;
use crate::store::Store;
use crate::widgets::{Icon, code, counted, icon_button, prose};
use toyground_core::playground::HandleView;
use toyground_core::playground::*;
use web_sys::Element;
use yew::prelude::*;

#[component]
pub fn SelectionPanel(store: &Store) -> Html {
    let lowers_memrefs = store.stages().iter().any(|stage| stage.name.ends_with("-to-llvm"));
    let panel = use_node_ref();
    let subject = store.inspection().and_then(|it| it.subject.as_ref());
    let has_address = store.views.contents.view().and_then(|it| it.descriptor.as_ref()?.subscripts.as_ref()).is_some();
    let news = match subject {
        Some(subject) if subject.copy.is_some() => Some(".copy-note"),
        Some(_) if has_address && lowers_memrefs => Some(".descriptor"),
        _ => None,
    };
    use_effect_with((panel.clone(), news, subject.map(|it| it.definition.op)), |(panel, news, _)| {
        let found = panel.cast::<Element>().zip(*news).and_then(|(panel, news)| panel.query_selector(news).ok()?);
        found.iter().for_each(super::output::reveal);
    });
    let Some(inspection) = store.inspection().filter(|inspection| !inspection.title.is_empty()) else {
        let hint = match store.document.is_log {
            true => "Click an op to follow it through the stages.",
            false => "Click an expression, an op or a value to follow it through the compiler.",
        };
        return html! { if store.stage().is_some() { <p class="hint">{hint}</p> } };
    };
    let handle = inspection.subject.as_ref().and_then(|subject| subject.handle.as_ref());
    let contents = store.views.contents.view().filter(|_| inspection.subject.is_some() && handle.is_none());
    html! {
        <div class="selection" ref={panel} role="group" aria-label="Selection">
            <div class="selection-title">
                <p><b>{"Selected "}</b>{prose(&inspection.title)}</p>
                {icon_button(Icon::CROSS, "Clear the selection", Some(store.on(Navigate::Select(None))))}
            </div>
            if let Some(caveat) = &inspection.caveat { <p class="muted caveat">{prose(caveat)}</p> }
            {inspection.subject.as_ref().and_then(|subject| subject.opaque.as_ref()).map(opaque_note)}
            for note in inspection.subject.iter().flat_map(|subject| &subject.notes) { <p class="op-note">{prose(note)}</p> }
            {handle.map(|handle| handle_note(handle, store))}
            if let Some(copy) = inspection.subject.as_ref().and_then(|subject| subject.copy.as_ref()) {
                <p class="op-note copy-note">
                    {prose(&copy.sentence)}{" "}
                    <button class="link" onclick={store.on(WatchMemory::ShowReason(copy.decided_at.clone()))}>
                        {if copy.is_conflict { "Show the conflict" } else { "Go to the decision" }}
                    </button>
                </p>
            }
            if let Some(entry) = &inspection.removed_by {
                <p class="removed-by">{"Removed by "}{jump(entry, store)}{": "}{prose(&entry.text)}</p>
            }
            if let Some(contents) = contents {
                <div class={classes!("contents", (!store.contents_are_current()).then_some("outdated"))} tabindex="0">
                    {for contents.grids.iter().map(grid)}
                    if let Some(note) = contents.note.as_ref().filter(|_| store.stage().is_none_or(|it| it.cannot_run.is_none())) { <p class="muted">{prose(note)}</p> }
                </div>
            }
            {contents.and_then(|it| it.descriptor.as_ref()).map(|it| descriptor(it, lowers_memrefs))}
            if !inspection.history.is_empty() && handle.is_none() { {history(inspection, store)} }
            {inspection.subject.as_ref().map(|subject| definition_and_uses(subject, store))}
        </div>
    }
}

fn handle_note(handle: &HandleView, store: &Store) -> Html {
    let line = handle.made_at.clone().filter(|line| *line != store.position);
    html! {
        <p class="op-note">
            {prose(&handle.sentence)}{" "}
            {line.map(|line| html! { <button class="link" onclick={store.on(Navigate::Go(line))}>{"Go to its line"}</button> })}
        </p>
    }
}

fn opaque_note(note: &OpaqueNote) -> Html {
    html! {
        <p class="muted opaque-note">
            {prose(&note.text)}
            if let Some(docs) = note.docs.clone() {
                {" "}<a href={docs} target="_blank" rel="noreferrer">{"MLIR's docs of its dialect"}</a>
            }
        </p>
    }
}

pub(super) fn grid(grid: &Grid) -> Html {
    html! {
        <table class="grid">
            if !grid.label.is_empty() { <caption>{prose(&grid.label)}</caption> }
            <tbody>
                for row in &grid.rows { <tr>for cell in row { <td>{cell}</td> }</tr> }
            </tbody>
        </table>
    }
}

fn history(inspection: &Inspection, store: &Store) -> Html {
    // A pass as a whole comes after all its rewrites.
    let time = |position: &Position| (position.stage, position.step.unwrap_or(usize::MAX));
    html! {
        <>
            <h3>{"History"}</h3>
            <ol class="history" aria-label="History">
                for entry in &inspection.history {
                    <li class={classes!((time(&entry.position) > time(&store.position)).then_some("future"))}>
                        {jump(entry, store)}{" "}{prose(&entry.text)}
                    </li>
                }
            </ol>
            if inspection.later_history > 0 {
                <p class="muted">{"and "}{counted(inspection.later_history, "later step")}</p>
            }
        </>
    }
}

fn jump(entry: &HistoryEntry, store: &Store) -> Html {
    html! {
        <button class="link" title="Go to this step" onclick={store.on(Navigate::Go(entry.position.clone()))}>
            {&entry.pass}
            if !entry.step_name.is_empty() { {" · "}{&entry.step_name} }
        </button>
    }
}

fn uses(subject: &Subject) -> String {
    match subject.use_count {
        0 => "No uses".into(),
        count if count == subject.user_count => counted(count, "use"),
        count => format!("{}, in {}", counted(count, "use"), counted(subject.user_count, "op")),
    }
}

fn definition_and_uses(subject: &Subject, store: &Store) -> Html {
    let line = |line: &OpLine| {
        let onclick = line.op.map(|op| store.on(Navigate::Select(Some(Selection::Op(op)))));
        html! { <button class="op-line" title={line.text.clone()} {onclick}>{code(&line.text)}</button> }
    };
    let doc = store.views.catalog.view().and_then(|it| it.ops.iter().find(|doc| doc.name == subject.op_name));
    html! {
        <>
            <h3>{"Definition"}</h3>
            {line(&subject.definition)}
            // Neither a keyboard nor a finger can hover over the op's name.
            {doc.filter(|_| subject.opaque.is_none()).map(|doc| html! { <p class="muted">{prose(&doc.summary)}</p> })}
            if subject.value.is_some() {
                if subject.value_type.is_empty() {
                    <p class="muted">{"No known op tells the type of "}<code>{&subject.value_name}</code>{"."}</p>
                } else {
                    <p><code>{&subject.value_name}</code>{" has type "}<code>{&subject.value_type}</code></p>
                }
                <h3>{uses(subject)}</h3>
                <div role="group" aria-label="Uses">{for subject.users.iter().map(line)}</div>
                if subject.user_count > subject.users.len() {
                    <p class="muted">{format!("and {} more", subject.user_count - subject.users.len())}</p>
                }
            }
            <h3>{"Slices"}</h3>
            <p class="slice backward">{"Backward: it depends on "}{counted(subject.backward_slice.len(), "op")}</p>
            <p class="slice forward">{"Forward: it feeds "}{counted(subject.forward_slice.len(), "op")}</p>
        </>
    }
}
