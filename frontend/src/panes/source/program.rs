//! The editor of the program.

use super::{use_editor, use_squiggles};
use crate::browser::editor::{Editor, ScriptSplit};
use crate::state::{Action, Edit, Navigate};
use crate::store::Store;
use crate::widgets::part_class;
use toyground_core::playground::{Selection, Severity, TextRange};
use yew::prelude::*;

const SCRIPT_PASS: &str = "transform-interpreter";

#[derive(PartialEq, Properties)]
pub struct Props {
    pub store: Store,
    pub on_split: Callback<Option<ScriptSplit>>,
}

#[component]
pub fn ProgramEditor(Props { store, on_split }: &Props) -> Html {
    let on_split = on_split.clone();
    let dispatch = store.dispatch.clone();
    let (parent, editor) = use_editor(store, move |parent| {
        let on_edit = dispatch.reform(|text| Action::Edit(Edit::Text(text)));
        let on_pick = dispatch.reform(|range| Action::Navigate(Navigate::Select(Some(Selection::Source(range)))));
        Editor::new(parent, on_edit, on_pick, dispatch.reform(|offset| Action::Edit(Edit::Explain(offset))), on_split)
    });

    let slot = editor.clone();
    let opened = store.document.program.clone();
    let is_log = store.document.is_log;
    // The text of the stage before stays until the next has come.
    let dump = store.views.dump.view().filter(|_| store.shows_log()).cloned();
    use_effect_with((store.opening, dump.clone()), move |(_, dump)| match slot.borrow().as_ref() {
        Some(editor) if is_log => editor.show(dump.as_ref().map_or("", |dump| &dump.text)),
        Some(editor) => editor.open(&opened.source, Some(opened.language)),
        None => {}
    });

    let slot = editor.clone();
    let replaced = store.document.program.clone();
    use_effect_with(store.replacements, move |_| {
        slot.borrow().iter().filter(|_| !is_log).for_each(|editor| editor.replace(&replaced.source));
    });

    let problems = store.problems().iter().chain(dump.iter().flat_map(|dump| &dump.problem));
    use_squiggles(store, &editor, problems.filter(|problem| !problem.is_in_td).cloned().collect());

    let slot = editor.clone();

    let relatives = store.inspection().map(|it| &it.source).or(store.hazard().map(|it| &it.ranges));
    let relatives =
        relatives.filter(|_| store.views_match_source() && (!is_log || store.inspection_is_current())).cloned();
    let scrolls = !store.follows_changes && (store.inspection().is_some() || store.leads_to_hazard());
    use_effect_with((relatives.unwrap_or_default(), store.opening, dump), move |(ranges, ..)| {
        slot.borrow().iter().for_each(|editor| editor.show_relatives(ranges, scrolls));
    });

    let slot = editor.clone();
    let is_current = store.shows_this_document()
        && store.views_match_source()
        && store.views.ir.is_current()
        && store.ir_is_of_this_position();
    // The first change of a whole pass would lead away from the reason for a copy.
    let shows_change = store.copy().is_none() || store.position.step.is_some();
    let leads =
        store.follows_changes || store.inspection().is_none() && !(store.hazard().is_some() && store.leads_to_hazard());
    // As a whole, that pass is the work of the script, whichever op it changes first.
    let runs_script = store.stage().is_some_and(|stage| stage.name == SCRIPT_PASS) && store.position.step.is_none();
    let failure = failure_of_stage(store).filter(|_| runs_script);
    let rewritten = is_current.then(|| failure.or(store.source_of_change().filter(|_| shows_change)));
    let shows_whole_script = runs_script && failure.is_none() && !store.is_stepping();
    // In a run, the op that has run takes the place of the change.
    let running = store.run_step().map(|step| step.source);
    let rewritten = if store.is_stepping() { running.filter(|_| store.run_step_is_current()) } else { rewritten };
    let leads = leads || store.run_leads();
    // Only a move scrolls the text. After an edit, it stays where the learner types.
    let followed_move = use_mut_ref(|| None);
    use_effect_with((rewritten, store.moves, store.opening), move |&(rewritten, moves, opening)| {
        if let Some((editor, range)) = slot.borrow().as_ref().zip(rewritten) {
            let has_moved = followed_move.replace(Some((moves, opening))) != Some((moves, opening));
            editor.show_rewritten(range, has_moved && leads && !shows_whole_script);
            if has_moved && leads && shows_whole_script {
                editor.show_script(true);
            }
        }
    });

    let slot = editor.clone();
    let parts = store.copy().filter(|_| store.views_match_source() && store.views.copies.is_current());
    let parts = parts.map_or(&[][..], |(_, copy)| &copy.parts);
    let marks =
        parts.iter().enumerate().filter_map(|(index, part)| Some((part.range?, part_class(index, parts.len()))));
    let marks = marks.chain(running.flatten().map(|range| (range, "running")));
    use_effect_with((marks.collect::<Vec<_>>(), store.opening), move |(marks, _)| {
        slot.borrow().iter().for_each(|editor| editor.show_parts(marks));
    });

    let slot = editor.clone();
    use_effect_with(store.hover.answer.clone(), move |answer| {
        slot.borrow().iter().for_each(|editor| editor.show_explanation(answer));
    });

    let slot = editor.clone();
    use_effect_with(store.scroll_request.clone(), move |offset| {
        slot.borrow().iter().zip(offset).for_each(|(editor, offset)| editor.scroll_to(**offset));
    });

    let slot = editor.clone();
    use_effect_with(store.script_request.clone(), move |request| {
        slot.borrow().iter().zip(request).for_each(|(editor, is_shown)| editor.show_script(**is_shown));
    });

    use_effect_with(store.caret_request.clone(), move |offset| {
        if let Some((editor, offset)) = editor.borrow().as_ref().zip(offset.as_ref()) {
            editor.reveal(TextRange { from: **offset, to: **offset });
        }
    });

    html! { <div class={classes!("editor", if is_log { "log" } else { "program" })} ref={parent} hidden={store.layout.tablegen} /> }
}

/// Where the pass on show has failed, if it has.
fn failure_of_stage(store: &Store) -> Option<TextRange> {
    let mut errors = store.problems().iter().filter(|problem| problem.severity == Severity::Error && !problem.is_in_td);
    errors.find(|error| error.stage == Some(store.position.stage)).map(|error| error.range)
}
