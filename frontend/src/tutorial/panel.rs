//! The panel beside the playground: its bar, and the page on show.

use super::contents::contents;
use super::glossary::{card, glossary};
use super::grading::GradingPage;
use super::lesson::lesson;
use super::writing::WritingPage;
use crate::browser::focus;
use crate::state::{Learn, LessonId, Page};
use crate::store::Store;
use crate::widgets::{Icon, icon_button, toggle};
use gloo::utils::document;
use toyground_core::playground::Role;
use web_sys::{ScrollIntoViewOptions, ScrollLogicalPosition};
use yew::prelude::*;

#[component]
pub fn TutorialPanel(store: &Store) -> Html {
    let tutorial = &store.tutorial;
    let open = tutorial.lesson();
    let is_loading = match &tutorial.page {
        Some(Page::Glossary(_)) | None => false,
        Some(_) => open.is_none() && tutorial.library.is_loading(),
    };
    let arrived = tutorial.page.clone().map(|page| (page, tutorial.library.is_loading() && open.is_none()));
    use_moving_focus(arrived, tutorial.is_tucked);
    use_exercise_in_view(store.findings().filter(|_| store.role() == Some(Role::Exercise)).map(|_| store.opening));
    let Some(page) = &tutorial.page else { return Html::default() };
    let (class, shown) = match (page, open) {
        _ if is_loading => ("tutorial-page", html! { <p class="muted">{"Loading the course…"}</p> }),
        (Page::Glossary(term), _) => ("tutorial-page", glossary(term, store)),
        (Page::Lesson(_), Some(open)) => ("tutorial-page", lesson(open, store)),
        (Page::Writing(_), Some(_)) => ("writing-room", html! { <WritingPage ..store.clone() /> }),
        (Page::Grading(_), Some(_)) => ("tutorial-page grading", html! { <GradingPage ..store.clone() /> }),
        _ => ("tutorial-page", contents(store)),
    };
    let is_for_teacher = matches!(page, Page::Writing(_) | Page::Grading(_)) && open.is_some();
    let goals_met = store.findings().filter(|findings| findings.fault.is_none()).map(|findings| {
        let met = findings.missing.iter().filter(|missing| missing.is_none()).count();
        format!(": {met} of {} goals met", findings.missing.len())
    });
    let kinds = classes!("tutorial", tutorial.is_tucked.then_some("tucked"), is_for_teacher.then_some("for-teacher"));
    html! {
        <aside class={kinds} aria-label="Tutorial">
            {bar(page, store)}
            // A list of one, since only there does a new key give a new element, which starts at its top.
            {Html::from_iter([html! { <div key={page.fragment()} {class}>{shown}</div> }])}
            <div aria-live="polite">{card(store)}</div>
            <button class="button primary tutorial-return" onclick={store.on(Learn::Tuck(false))}>
                {"Back to the lesson"}{goals_met}
            </button>
        </aside>
    }
}

fn bar(page: &Page, store: &Store) -> Html {
    let tutorial = &store.tutorial;
    let slugs: Vec<_> = tutorial.library.course.slugs().collect();
    let index = slugs.iter().position(|slug| *page == Page::of_slug(slug));
    let (place, wide_view) = match (page, index) {
        (_, Some(index)) => (format!("Lesson {} of {}", index + 1, slugs.len()), None),
        (_, None) if tutorial.lesson().is_none() => ("Tutorial".into(), None),
        (Page::Writing(_), _) => ("Writing".into(), Some("Preview")),
        (Page::Grading(_), _) => ("Grading".into(), Some("Table")),
        (Page::Lesson(LessonId::Kept(_)), _) => ("Your lesson".into(), None),
        _ => ("Tutorial".into(), None),
    };
    let go = |index: Option<usize>| Some(store.on(Learn::Show(Some(Page::of_slug(slugs.get(index?)?)))));
    let tuck = |is_tucked| store.on(Learn::Tuck(is_tucked));
    html! {
        <div class="tutorial-bar">
            <b>{place}</b>
            if *page != Page::Contents { <a class="toggle" href={Page::Contents.fragment()}>{"All lessons"}</a> }
            <span class="spacer" />
            if let Some(wide_view) = wide_view {
                <span class="when-wide">
                    {toggle(wide_view, "Give the whole window to this", !tutorial.is_tucked, tuck(false))}
                    {toggle("Playground", "Show the playground beside this", tutorial.is_tucked, tuck(true))}
                </span>
            }
            <button class="button when-narrow" onclick={tuck(true)}>{"Playground"}</button>
            if let Some(index) = index {
                {icon_button(Icon::LEFT, "Previous lesson", go(index.checked_sub(1)))}
                {icon_button(Icon::RIGHT, "Next lesson", go(Some(index + 1)))}
            }
            {icon_button(Icon::CROSS, "Close the tutorial", Some(store.on(Learn::Show(None))))}
        </div>
    }
}

/// Whenever what had the focus goes out of sight, what replaces it takes the focus. A page comes with whether it is
/// still loading.
#[hook]
fn use_moving_focus(page: Option<(Page, bool)>, is_tucked: bool) {
    let before = use_mut_ref(|| (page.clone(), is_tucked));
    use_effect_with((page, is_tucked), move |(page, is_tucked)| {
        let (old_page, was_tucked) = before.replace((page.clone(), *is_tucked));
        let selectors: &[&str] = match page {
            None if old_page.is_some() => &["#tutorial-button"],
            Some(_) if old_page != *page => &[".glossary [aria-current]", ".tutorial h2"],
            // On a wide screen this button is not shown, and the focus stays.
            Some(_) if *is_tucked => &[".tutorial-return"],
            Some(_) if was_tucked => &[".cue[aria-current]", ".exercise.active h3", ".tutorial-bar .when-narrow"],
            _ => &[],
        };
        _ = selectors.iter().any(|selector| focus::give_to(selector));
    });
}

/// Scrolls to the exercise once for each opening of it, when its first feedback has made it grow.
#[hook]
fn use_exercise_in_view(opening: Option<u32>) {
    let last = use_mut_ref(|| None);
    use_effect_with(opening, move |&opening| {
        if opening.is_some()
            && last.replace(opening) != opening
            && let Ok(Some(exercise)) = document().query_selector(".exercise")
        {
            let options = ScrollIntoViewOptions::new();
            options.set_block(ScrollLogicalPosition::Nearest);
            exercise.scroll_into_view_with_scroll_into_view_options(&options);
        }
    });
}
