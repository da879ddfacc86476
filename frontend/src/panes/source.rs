//! The editor. It owns the text while the learner types; the state only hands it a new one when a document opens.

use super::Pane;
use crate::browser::editor::Editor;
use crate::state::{Edit, PaneId};
use crate::store::Store;
use crate::widgets::toggle;
use gloo::timers::callback::Timeout;
use toyground_core::playground::Language;
use yew::prelude::*;

/// Squiggles wait for a pause, since half a statement is always a mistake.
const SQUIGGLE_DELAY_MS: u32 = 350;

#[component]
pub fn SourcePane(store: &Store) -> Html {
    let choice = |label, hint, language| {
        toggle(label, hint, store.document.program.language == language, store.on(Edit::SwitchLanguage(language)))
    };
    let tabs = html! { <>{choice("Toy", "Write Toy", Language::Toy)}{choice("MLIR", "Write MLIR", Language::Mlir)}</> };
    html! { <Pane store={store.clone()} id={PaneId::Source} {tabs}><SourceEditor ..store.clone() /></Pane> }
}

#[component]
fn SourceEditor(store: &Store) -> Html {
    let parent = use_node_ref();
    let editor = use_mut_ref(|| None::<Editor>);
    let program = store.document.program.clone();

    let slot = editor.clone();
    let dispatch = store.dispatch.clone();
    use_effect_with(parent.clone(), move |parent| {
        slot.replace(parent.cast().map(|parent| Editor::new(&parent, &dispatch)));
    });

    let slot = editor.clone();
    let opened = program.clone();
    use_effect_with(store.opening, move |_| {
        slot.borrow().iter().for_each(|editor| editor.open(&opened.source, opened.language));
    });

    let slot = editor.clone();
    let check = store.views.check.as_ref().filter(|check| check.program == program);
    // With the program, since a new text needs its squiggles anew even if they are the same.
    let problems = check.map(|check| (check.program.clone(), (*check.problems).clone()));
    use_effect_with(problems, move |problems| {
        let timer = problems.clone().map(|(_, problems)| {
            let delay = if problems.is_empty() { 0 } else { SQUIGGLE_DELAY_MS };
            Timeout::new(delay, move || slot.borrow().iter().for_each(|editor| editor.show_problems(&problems)))
        });
        move || drop(timer)
    });

    let slot = editor.clone();
    let relatives = store.inspection().map(|it| &it.source).or(store.hazard().map(|it| &it.ranges));
    let relatives = relatives.filter(|_| store.views_match_source()).cloned();
    let scrolls = !store.follows_changes && (store.inspection().is_some() || store.leads_to_hazard());
    use_effect_with((relatives.unwrap_or_default(), store.opening), move |(ranges, _)| {
        slot.borrow().iter().for_each(|editor| editor.show_relatives(ranges, scrolls));
    });

    let slot = editor.clone();
    let is_current = store.views_match_source() && store.views.ir.is_current() && store.ir_is_of_this_position();
    let rewritten = is_current.then(|| store.source_of_change());
    let leads =
        store.follows_changes || store.inspection().is_none() && !(store.hazard().is_some() && store.leads_to_hazard());
    // Only a move scrolls the text. After an edit, it stays where the learner types.
    let followed_move = use_mut_ref(|| None);
    use_effect_with((rewritten, store.moves, store.opening), move |&(rewritten, moves, opening)| {
        if let Some((editor, range)) = slot.borrow().as_ref().zip(rewritten) {
            let has_moved = followed_move.replace(Some((moves, opening))) != Some((moves, opening));
            editor.show_rewritten(range, has_moved && leads);
        }
    });

    let slot = editor.clone();
    use_effect_with(store.views.catalog.view().cloned(), move |catalog| {
        slot.borrow().iter().zip(catalog).for_each(|(editor, catalog)| editor.set_catalog(catalog.clone()));
    });

    let slot = editor.clone();
    use_effect_with(store.hover.answer.clone(), move |answer| {
        slot.borrow().iter().for_each(|editor| editor.show_explanation(answer));
    });

    use_effect_with(store.caret_request.clone(), move |offset| {
        if let Some((editor, offset)) = editor.borrow().as_ref().zip(offset.as_ref()) {
            editor.move_caret(**offset);
        }
    });

    html! { <div class="editor" ref={parent} /> }
}
