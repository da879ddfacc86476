//! The editor of the learner's ops and patterns.

use super::{use_editor, use_squiggles};
use crate::browser::editor::Editor;
use crate::state::{EditTableGen, Panel};
use crate::store::Store;
use crate::templates::TEMPLATES;
use crate::widgets::prose;
use gloo::timers::callback::Timeout;
use toyground_core::playground::{Problem, Severity, Soundness, TextRange};
use yew::prelude::*;

/// After so long without a key, the patterns are tested.
const PAUSE_MS: u32 = 300;

#[component]
pub fn TableGenEditor(store: &Store) -> Html {
    let hovered = use_state(|| None);
    let dispatch = store.dispatch.clone();
    let set_hovered = hovered.setter();
    let (parent, editor) = use_editor(store, move |parent| {
        // Each is a new `Shared`, so that the same offset is answered twice.
        let on_hover = Callback::from(move |offset| set_hovered.set(Some(crate::shared::Shared::new(offset))));
        Editor::new(
            parent,
            dispatch.reform(|text| EditTableGen::Text(text).into()),
            Callback::noop(),
            on_hover,
            Callback::noop(),
        )
    });

    let slot = editor.clone();
    let program = store.document.program.clone();
    use_effect_with(store.opening, move |_| slot.borrow().iter().for_each(|editor| editor.open(&program.td, None)));

    let slot = editor.clone();
    let program = store.document.program.clone();
    use_effect_with(store.tablegen.replacements, move |_| {
        slot.borrow().iter().for_each(|editor| editor.replace(&program.td))
    });

    let dispatch = store.dispatch.clone();
    use_effect_with(store.tablegen.edits, move |&edit| {
        // It must outlive this pane, which a presentation may take away.
        Timeout::new(PAUSE_MS, move || dispatch.emit(EditTableGen::Pause(edit).into())).forget();
    });
    use_squiggles(store, &editor, problems(store));

    let slot = editor.clone();
    let pattern = store.pattern_on_show().filter(|_| store.views_match_tablegen() && store.views.ir.is_current());
    let lit = pattern.and_then(|pattern| pattern.range);
    // Only a move scrolls the text. After an edit, it stays where the learner types.
    let followed_move = use_mut_ref(|| None);
    use_effect_with((lit, store.moves, store.layout.tablegen), move |&(lit, moves, is_shown)| {
        let has_moved = lit.is_some() && is_shown && followed_move.replace(Some(moves)) != Some(moves);
        slot.borrow().iter().for_each(|editor| editor.show_rewritten(lit, has_moved));
    });

    let slot = editor.clone();
    use_effect_with(failed_parts(store), move |parts| {
        slot.borrow().iter().for_each(|editor| editor.show_relatives(parts, true))
    });

    let slot = editor.clone();
    let program = store.document.program.clone();
    let names = store.names();
    let bindings = pattern.map(|pattern| pattern.bindings.clone()).unwrap_or_default();
    use_effect_with((*hovered).clone(), move |offset| {
        let explanation =
            offset.as_ref().and_then(|offset| names.of_tablegen().explain(&program.td, **offset, lit, &bindings));
        slot.borrow().iter().for_each(|editor| editor.show_explanation(&explanation));
    });

    use_effect_with(store.tablegen.reveal_request.clone(), move |range| {
        editor.borrow().iter().zip(range).for_each(|(editor, range)| editor.reveal(**range));
    });

    let is_shown = store.layout.tablegen;
    html! {
        <>
            <div class="editor" ref={parent} hidden={!is_shown} />
            if is_shown && !store.document.program.has_td() { {templates(store)} }
        </>
    }
}

/// With a warning at each pattern that has a counterexample.
fn problems(store: &Store) -> Vec<Problem> {
    let checks = (0..store.definitions.view.patterns.len()).filter_map(|index| store.check_of(index));
    let wrong = checks.filter(|(check, is_current)| *is_current && check.soundness == Soundness::Counterexample);
    let warnings = wrong.map(|(check, _)| {
        let mut problem = Problem::default();
        problem.severity = Severity::Warning;
        problem.message = format!("`{}` {}", check.name, check.sentence);
        problem.range = check.range;
        problem
    });
    store.problems().iter().filter(|problem| problem.is_in_td).cloned().chain(warnings).collect()
}

/// Those that *Why not here?* is pointing at.
fn failed_parts(store: &Store) -> Vec<TextRange> {
    let subject = store.inspection().and_then(|inspection| inspection.subject.as_ref());
    let rules = subject.filter(|_| store.panel == Some(Panel::WhyNot) && store.views_match_tablegen()).into_iter();
    rules.flat_map(|subject| &subject.rules).filter_map(|rule| rule.failed_part.as_ref()?.range).collect()
}

fn templates(store: &Store) -> Html {
    html! {
        <div class="templates" role="group" aria-label="Templates">
            <p class="muted">{"Define ops and patterns of your own, as MLIR does. Type above, or start from one of these."}</p>
            for (index, template) in TEMPLATES.iter().enumerate() {
                <button class="menu-item" data-once="" onclick={store.on(EditTableGen::StartFrom(index))}>
                    <span>{template.title}</span>
                    <small>{prose(template.summary)}</small>
                </button>
            }
        </div>
    }
}
