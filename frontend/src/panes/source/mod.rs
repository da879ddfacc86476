//! The two editors. Each owns its text while the learner types; the state only hands it a new one when a document opens.

mod pasted;
mod program;
mod tablegen;

use super::Pane;
use crate::browser::editor::Editor;
use crate::state::{Edit, EditTableGen, PaneId};
use crate::store::Store;
use crate::widgets::toggle;
use gloo::timers::callback::Timeout;
use program::ProgramEditor;
use std::cell::RefCell;
use std::rc::Rc;
use tablegen::TableGenEditor;
use toyground_core::playground::{Language, Problem, Severity};
use yew::prelude::*;

/// Squiggles wait for a pause, since half a statement is always a mistake.
const SQUIGGLE_DELAY_MS: u32 = 350;

type EditorSlot = Rc<RefCell<Option<Editor>>>;

#[component]
pub fn SourcePane(store: &Store) -> Html {
    let shows_tablegen = store.layout.tablegen;
    // Once it has been on show it stays, for the sake of its undo history.
    let has_tablegen_editor = use_mut_ref(|| false);
    *has_tablegen_editor.borrow_mut() |= shows_tablegen;
    let has_errors = |is_in_td| {
        let is_error = |problem: &Problem| problem.severity == Severity::Error && problem.is_in_td == is_in_td;
        (shows_tablegen != is_in_td && store.problems().iter().any(is_error)).then_some("has-errors")
    };
    let choice = |label, hint, language| {
        let is_current = store.document.program.language == language;
        let class =
            classes!(has_errors(false).filter(|_| is_current), (is_current && shows_tablegen).then_some("in-use"));
        html! { <span {class}>{toggle(label, hint, is_current && !shows_tablegen, store.on(Edit::SwitchLanguage(language)))}</span> }
    };
    let tabs = html! {
        <>
            {choice("Toy", "Write Toy", Language::Toy)}
            {choice("MLIR", "Write MLIR", Language::Mlir)}
            <span class={classes!("second-tab", has_errors(true), store.document.program.has_td().then_some("in-use"))}>
                {toggle("TableGen", "Write ops and patterns of your own", shows_tablegen, store.on(EditTableGen::Show(true)))}
            </span>
        </>
    };
    let tabs = if store.document.is_log {
        html! { <span class="muted">{"This stage, in the log's own words"}</span> }
    } else {
        tabs
    };
    html! {
        <Pane store={store.clone()} id={PaneId::Source} {tabs}>
            <>{pasted::bar(store)}</>
            <ProgramEditor ..store.clone() />
            if *has_tablegen_editor.borrow() { <TableGenEditor ..store.clone() /> }
        </Pane>
    }
}

/// Makes an editor in the element that is given the first, and keeps its names up to date.
#[hook]
fn use_editor<F: FnOnce(&web_sys::Element) -> Editor + 'static>(store: &Store, make: F) -> (NodeRef, EditorSlot) {
    let parent = use_node_ref();
    let editor = use_mut_ref(|| None);
    let slot = editor.clone();
    use_effect_with(parent.clone(), move |parent| _ = slot.replace(parent.cast().as_ref().map(make)));
    let slot = editor.clone();
    use_effect_with(store.names(), move |names| {
        slot.borrow().iter().for_each(|editor| editor.set_names(names.clone()))
    });
    (parent, editor)
}

#[hook]
fn use_squiggles(store: &Store, editor: &EditorSlot, problems: Vec<Problem>) {
    let slot = editor.clone();
    // With the program, since a new text needs its squiggles anew even if they are the same.
    let current = (!store.needs_compiling()).then(|| (store.document.program.clone(), problems));
    use_effect_with(current, move |current| {
        let timer = current.clone().map(|(_, problems)| {
            let delay = if problems.is_empty() { 0 } else { SQUIGGLE_DELAY_MS };
            Timeout::new(delay, move || slot.borrow().iter().for_each(|editor| editor.show_problems(&problems)))
        });
        move || drop(timer)
    });
}
