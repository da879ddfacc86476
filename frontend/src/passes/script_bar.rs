//! The handles of the transform script on show, and the way from a pass's controls to a script.

use super::controls::Controls;
use crate::state::{Action, Document, Edit, Navigate, Origin};
use crate::store::Store;
use crate::store::filtered;
use toyground_core::playground::*;
use web_sys::Element;
use yew::prelude::*;

#[component]
pub fn ScriptBar(store: &Store) -> Html {
    let row = use_node_ref();
    // The latest handles matter most.
    use_effect_with((row.clone(), store.views.ir.view().map(|view| view.handles.len())), |(row, _)| {
        row.cast::<Element>().iter().for_each(|row| row.set_scroll_left(row.scroll_width()));
    });
    handles(store, row).unwrap_or_default()
}

fn handles(store: &Store, row: NodeRef) -> Option<Html> {
    store.stage().filter(|stage| !stage.lines.is_empty() && store.text_stage().is_none() && !store.hides_future())?;
    let IrView { handles, unlisted_handles, .. } = &**store.views.ir.view()?;
    let selected = store.inspection().and_then(|it| it.subject.as_ref()?.value);
    let chip = |handle: &HandleView| {
        let is_selected = handle.value == selected;
        let class =
            classes!("handle", handle.is_consumed.then_some("consumed"), (handle.count == 0).then_some("empty"));
        let sentence = handle.sentence.replace('`', "");
        html! {
            <button {class} aria-pressed={is_selected.to_string()} aria-label={sentence.clone()} title={sentence}
                onclick={store.on(Navigate::Select(handle.value.filter(|_| !is_selected).map(Selection::Value)))}>
                <code>{&handle.name}</code>
                if !handle.is_consumed { <small>{handle.count}</small> }
            </button>
        }
    };
    Some(html! {
        <div class="tile-bar script-bar">
            <span>{"Handles"}</span>
            if *unlisted_handles > 0 { <span class="muted">{format!("{unlisted_handles} earlier, and")}</span> }
            <div ref={row} role="group" aria-label="Handles">{for handles.iter().map(chip)}</div>
        </div>
    })
}

/// It opens a new draft, so the program with the passes stays as it is.
pub fn write_as_script(store: &Store) -> Option<Html> {
    Controls::of_pass_on_show(store).filter(|_| !store.is_stale())?;
    let AsScript { offset, script, passes, place, .. } = store.stage()?.as_script.clone()?;
    let document = store.document.clone();
    let onclick = filtered(&store.dispatch, move |_: MouseEvent| {
        let (before, after) = document.program.source.split_at_checked(offset as usize)?;
        let source = format!("{}\n\n{script}{after}", before.trim_end());
        let program = Program { source, passes: passes.clone(), ..(*document.program).clone() };
        let bookmark = Bookmark { position: Some(SavedPosition::Pass { index: place, step: None }), selection: None };
        Some(Action::Edit(Edit::Open(
            Document::new(format!("{}, as a script", document.title), program, Origin::Provided),
            bookmark,
        )))
    });
    let title = "Opens a copy of the program in which a transform script does this, as it would in real MLIR";
    Some(html! { <button class="button" {title} {onclick}>{"Write as a script"}</button> })
}
