//! The two editors. Each owns its text while the learner types; the state only hands it a new one when a document opens.

mod pasted;
mod program;
mod tablegen;

use super::Pane;
use crate::browser::editor::{Editor, ScriptSplit};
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

#[derive(Clone, Copy, PartialEq)]
enum Tab {
    Program,
    Script,
    TableGen,
}

#[component]
pub fn SourcePane(store: &Store) -> Html {
    let shows_tablegen = store.layout.tablegen;
    // Once it has been on show it stays, for the sake of its undo history.
    let has_tablegen_editor = use_mut_ref(|| false);
    *has_tablegen_editor.borrow_mut() |= shows_tablegen;
    let split = use_state_eq(|| None::<ScriptSplit>);
    let on_split = use_callback(split.setter(), |split, setter| setter.set(split));
    let tab_of = |problem: &Problem| match *split {
        _ if problem.is_in_td => Tab::TableGen,
        Some(split) if problem.range.from >= split.start => Tab::Script,
        _ => Tab::Program,
    };
    let shown = match *split {
        _ if shows_tablegen => Tab::TableGen,
        Some(split) if split.shows_script => Tab::Script,
        _ => Tab::Program,
    };
    let has_errors = |tab| {
        let is_error = |problem: &Problem| problem.severity == Severity::Error && tab_of(problem) == tab;
        (shown != tab && store.problems().iter().any(is_error)).then_some("has-errors")
    };
    let part = |label, hint, tab| {
        let show = store.on(Edit::ShowScript(tab == Tab::Script));
        html! { <span class={classes!("in-use", has_errors(tab))}>{toggle(label, hint, shown == tab, show)}</span> }
    };
    let choice = |label, hint, language| {
        let is_current = store.document.program.language == language;
        let class = classes!(
            has_errors(Tab::Program).filter(|_| is_current && split.is_none()),
            (is_current && shows_tablegen).then_some("in-use")
        );
        html! { <span {class}>{toggle(label, hint, is_current && !shows_tablegen, store.on(Edit::SwitchLanguage(language)))}</span> }
    };
    let tabs = html! {
        <>
            {choice("Toy", "Write Toy", Language::Toy)}
            {choice("MLIR", "Write MLIR", Language::Mlir)}
            if split.is_some() {
                <span class="second-tab script-tabs">
                    {part("Program", "The part of the file that is compiled", Tab::Program)}
                    {part("Script", "The part of the file that schedules the program", Tab::Script)}
                </span>
            }
            <span class={classes!("second-tab", has_errors(Tab::TableGen), store.document.program.has_td().then_some("in-use"))}>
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
            <ProgramEditor store={store.clone()} {on_split} />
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
