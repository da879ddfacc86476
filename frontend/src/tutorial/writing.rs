//! Writing a lesson: its text, its mistakes, what it can be given out as, and a preview.

use super::lesson::{below_title, title};
use crate::browser::address;
use crate::browser::editor::Editor;
use crate::files;
use crate::state::{Action, BrowserEffect, Insertion, Notice, OpenLesson, Overlay, Page, StorageEffect, Write};
use crate::store::Store;
use crate::widgets::{counted, prose};
use gloo::timers::callback::Timeout;
use std::cell::RefCell;
use std::rc::Rc;
use toyground_core::playground::{Lesson, Mistake, Problem, Role, Severity, TextRange};
use yew::prelude::*;

pub const TEMPLATE: &str = include_str!("../../templates/lesson.md");
/// After so long without a key, the lesson is checked.
const PAUSE_MS: u32 = 400;
const LISTED_MISTAKES: usize = 50;

const INSERTIONS: [(Insertion, &str, &str); 4] = [
    (Insertion::Link, "Link", "A link to it at the caret, or around the selected words"),
    (Insertion::Listing, "Listing", "A listing of it below the caret"),
    (Insertion::Program(Role::Exercise), "Start", "Make it the start of the exercise"),
    (Insertion::Program(Role::Solution), "Solution", "Make it the solution of the exercise"),
];

type EditorSlot = Rc<RefCell<Option<Editor>>>;

#[component]
pub fn WritingPage(store: &Store) -> Html {
    let open = store.tutorial.lesson();
    let (parent, editor) = use_lesson_editor(open.cloned(), store.dispatch.clone());
    let checked = open.filter(|open| open.proofs.is_some()).map(|open| open.lesson.clone());
    let dead_links = use_memo((checked, store.tutorial.library.clone()), |(lesson, library)| {
        lesson.as_ref().map_or_else(Vec::new, |lesson| library.dead_links(lesson))
    });
    let Some(open) = open else { return Html::default() };
    let insert = |(insertion, label, hint)| {
        let editor = editor.clone();
        let selection = move || editor.borrow().as_ref().map(Editor::selection).unwrap_or_default();
        let onclick = store.dispatch.reform(move |_| Write::Insert(insertion, selection()).into());
        html! { <button class="toggle" title={hint} {onclick}>{label}</button> }
    };
    html! {
        <>
            <div class="writing-desk">
                <h2 class="visually-hidden" tabindex="-1">{"Write a lesson"}</h2>
                <div class="writing-tools" role="group" aria-label="Insert the playground's view">
                    <span class="muted">{"Insert the playground's view as"}</span>
                    {for INSERTIONS.map(insert)}
                </div>
                <div class="editor" ref={parent} />
                {mistakes(open, &dead_links, &editor)}
                {exports(open, store)}
            </div>
            <section class="tutorial-page preview" aria-label="Preview">
                <h2>{title(&open.lesson)}</h2>
                {below_title(open, store)}
            </section>
        </>
    }
}

#[hook]
fn use_lesson_editor(open: Option<OpenLesson>, dispatch: Callback<Action>) -> (NodeRef, EditorSlot) {
    let parent = use_node_ref();
    let editor: EditorSlot = use_mut_ref(|| None);
    let lesson = open.as_ref().map(|open| open.lesson.clone()).unwrap_or_default();
    let writing = open.as_ref().map(|open| open.writing.clone()).unwrap_or_default();

    let (slot, first) = (editor.clone(), lesson.clone());
    let on_edit = dispatch.reform(|text| StorageEffect::SaveLesson(text).into());
    use_effect_with(parent.clone(), move |parent| {
        let editor =
            parent.cast().map(|it| Editor::new(&it, on_edit, Callback::noop(), Callback::noop(), Callback::noop()));
        editor.iter().for_each(|editor| editor.open_lesson(&first.text));
        slot.replace(editor);
    });

    // One from before this editor was made is of an older text.
    let obeyed = use_mut_ref(|| writing.replacement.clone());
    let slot = editor.clone();
    use_effect_with(writing.replacement, move |replacement| {
        let is_new = obeyed.replace(replacement.clone()) != *replacement;
        if let Some((editor, (text, selected))) = slot.borrow().as_ref().zip(replacement.as_deref().filter(|_| is_new))
        {
            editor.replace(text);
            selected.iter().for_each(|&range| editor.reveal(range));
        }
    });

    use_effect_with(writing.edits, move |&edit| {
        // It must outlive this page, since grading waits for it too.
        Timeout::new(PAUSE_MS, move || dispatch.emit(Write::Pause(edit).into())).forget();
    });

    let slot = editor.clone();
    use_effect_with(open.and_then(|open| open.proofs), move |proofs| {
        let Some(proofs) = proofs else { return };
        let squiggles: Vec<_> =
            proofs.mistakes.iter().take(LISTED_MISTAKES).map(|it| squiggle(it, &lesson.text)).collect();
        slot.borrow().iter().for_each(|editor| editor.show_problems(&squiggles));
    });
    (parent, editor)
}

fn squiggle(mistake: &Mistake, text: &str) -> Problem {
    let mut problem = Problem::default();
    problem.severity = Severity::Error;
    problem.message.clone_from(&mistake.message);
    problem.range = range_of_line(text, mistake.line);
    problem
}

fn range_of_line(text: &str, line: u32) -> TextRange {
    let mut lengths = text.split('\n').map(|line| line.encode_utf16().count() as u32);
    let from = lengths.by_ref().take(line.saturating_sub(1) as usize).map(|length| length + 1).sum();
    TextRange { from, to: from + lengths.next().unwrap_or(0) }
}

fn mistakes(open: &OpenLesson, dead_links: &[Mistake], editor: &EditorSlot) -> Html {
    let of_copy = open.proofs.iter().filter_map(|proofs| proofs.student_copy.as_ref()?.as_ref().err());
    let mistakes: Vec<_> =
        open.proofs.iter().flat_map(|proofs| &proofs.mistakes).chain(of_copy).chain(dead_links).collect();
    let (class, status) = match &open.proofs {
        None => ("muted", "Checking…".into()),
        Some(_) if !mistakes.is_empty() => ("bad", counted(mistakes.len(), "mistake")),
        Some(_) if open.lesson.has_exercise() && open.lesson.has_program(Role::Solution) => {
            ("good", "No mistakes. The solution passes; the start and an empty program fail.".into())
        }
        Some(_) => ("good", "No mistakes.".into()),
    };
    let row = |mistake: &Mistake| {
        let (editor, lesson, line) = (editor.clone(), open.lesson.clone(), mistake.line);
        let onclick =
            move |_| editor.borrow().iter().for_each(|editor| editor.reveal(range_of_line(&lesson.text, line)));
        html! { <li><button class="menu-item" {onclick}><b>{format!("Line {line}: ")}</b>{prose(&mistake.message)}</button></li> }
    };
    html! {
        <div class="mistakes" role="group" aria-label="Checks">
            <p {class} role="status">{status}</p>
            <ul>{for mistakes.into_iter().take(LISTED_MISTAKES).map(row)}</ul>
        </div>
    }
}

fn exports(open: &OpenLesson, store: &Store) -> Html {
    let download = |detail, text: &str| BrowserEffect::Download {
        name: files::name(&open.lesson.title, detail, "md"),
        text: text.into(),
    };
    let copy = open.proofs.as_ref().and_then(|proofs| proofs.student_copy.as_ref()?.as_ref().ok());
    let for_students = |label, onclick: Option<Callback<MouseEvent>>| {
        let hint = "Without the solution and the further tests. It needs a lesson with no mistakes";
        html! { <button class="button" title={hint} disabled={onclick.is_none()} {onclick}>{label}</button> }
    };
    html! {
        <div class="writing-tools exports">
            <span role="group" aria-label="For you">
                <span class="muted">{"For you"}</span>
                <button class="button" onclick={store.on(download("", &open.lesson.text))}>{"Download"}</button>
                if open.lesson.has_exercise() {
                    <a class="button" href={Page::Grading(open.id.clone()).fragment()}>{"Grade answers"}</a>
                }
            </span>
            <span role="group" aria-label="For students">
                <span class="muted">{"For students"}</span>
                {for_students("Download", copy.map(|text| store.on(download("for students", text))))}
                {for_students("Copy a link", copy.cloned().map(|text| store.dispatch.reform(move |_| copy_link(&text))))}
            </span>
        </div>
    }
}

fn copy_link(text: &str) -> Action {
    match Lesson::new(text).to_fragment() {
        Some(fragment) => BrowserEffect::Copy { what: "Link for students", text: address::link_to(&fragment) }.into(),
        None => {
            Overlay::Notify(Some(Notice::warning("This lesson is too large for a link. Give out its file."))).into()
        }
    }
}
