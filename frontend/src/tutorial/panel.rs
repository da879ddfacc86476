//! The panel beside the playground: the list of lessons, or one lesson.

use super::exercise::exercise;
use super::text::Text;
use super::{LESSONS, Lesson, Role};
use crate::browser::focus;
use crate::markdown::Markdown;
use crate::state::{Learn, Page};
use crate::store::Store;
use crate::widgets::{Icon, icon_button};
use gloo::utils::document;
use web_sys::{ScrollIntoViewOptions, ScrollLogicalPosition};
use yew::prelude::*;

#[component]
pub fn TutorialPanel(store: &Store) -> Html {
    let tutorial = &store.tutorial;
    let learn = |action| store.on(action);
    use_moving_focus(tutorial.page, tutorial.is_tucked);
    use_exercise_in_view(store.findings().filter(|_| store.role() == Some(Role::Exercise)).map(|_| store.opening));
    let Some(page) = tutorial.page else { return Html::default() };
    let (place, previous, next) = match page {
        Page::Contents => ("Tutorial".into(), None, None),
        Page::Lesson(index) => {
            let next = Some(index + 1).filter(|&next| next < LESSONS.len());
            (format!("Lesson {} of {}", index + 1, LESSONS.len()), index.checked_sub(1), next)
        }
    };
    let go = |index: Option<usize>| index.map(|index| learn(Learn::Show(Some(Page::Lesson(index)))));
    let goals_met = store.findings().map(|findings| {
        format!(": {} of {} goals met", findings.iter().filter(|missing| missing.is_none()).count(), findings.len())
    });
    html! {
        <aside class={classes!("tutorial", tutorial.is_tucked.then_some("tucked"))} aria-label="Tutorial">
            <div class="tutorial-bar">
                <b>{place}</b>
                if page != Page::Contents { <a class="toggle" href={Page::Contents.fragment()}>{"All lessons"}</a> }
                <span class="spacer" />
                <button class="button when-narrow" onclick={learn(Learn::Tuck(true))}>{"Playground"}</button>
                if page != Page::Contents {
                    {icon_button(Icon::LEFT, "Previous lesson", go(previous))}
                    {icon_button(Icon::RIGHT, "Next lesson", go(next))}
                }
                {icon_button(Icon::CROSS, "Close the tutorial", Some(learn(Learn::Show(None))))}
            </div>
            // A list of one, since only there does a new key give a new element, which starts at its top.
            {Html::from_iter([html! {
                <div key={page.fragment()} class="tutorial-page">
                    {tutorial.lesson().map_or_else(|| contents(store), |it| lesson(it, next, store))}
                </div>
            }])}
            <button class="button primary tutorial-return" onclick={learn(Learn::Tuck(false))}>
                {"Back to the lesson"}{goals_met}
            </button>
        </aside>
    }
}

/// Whenever what had the focus goes out of sight, what replaces it takes the focus.
#[hook]
fn use_moving_focus(page: Option<Page>, is_tucked: bool) {
    let before = use_mut_ref(|| (page, is_tucked));
    use_effect_with((page, is_tucked), move |&(page, is_tucked)| {
        let (old_page, was_tucked) = before.replace((page, is_tucked));
        let selectors: &[&str] = match page {
            None if old_page.is_some() => &["#tutorial-button"],
            Some(_) if old_page != page => &[".tutorial h2"],
            // On a wide screen this button is not shown, and the focus stays.
            Some(_) if is_tucked => &[".tutorial-return"],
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

fn contents(store: &Store) -> Html {
    let is_solved = |slug| store.tutorial.is_solved(slug);
    let solved = LESSONS.iter().filter(|file| is_solved(file.slug)).count();
    html! {
        <>
            <h2 tabindex="-1">{"From Toy to machine code"}</h2>
            <p>{"Each lesson follows one idea through the compiler, and ends with an exercise."}</p>
            <p class="muted">{format!("{solved} of {} solved", LESSONS.len())}</p>
            <ol class="lessons">
                for (index, file) in LESSONS.iter().enumerate() {
                    <li>
                        <a class="menu-item" href={Page::Lesson(index).fragment()}>
                            <span class={classes!("badge", is_solved(file.slug).then_some("met"))}>
                                if is_solved(file.slug) {
                                    {Icon::CHECK.draw()}<span class="visually-hidden">{"Solved:"}</span>
                                } else {
                                    {index + 1}
                                }
                            </span>
                            <span>{file.title()}<small>{file.summary()}</small></span>
                        </a>
                    </li>
                }
            </ol>
        </>
    }
}

fn lesson(lesson: &Lesson, next: Option<usize>, store: &Store) -> Html {
    let (page, label) = match next {
        Some(next) => (Page::Lesson(next), format!("Next: {}", LESSONS[next].title())),
        None => (Page::Contents, "That was the last. See all lessons".into()),
    };
    html! {
        <>
            <h2 tabindex="-1">{lesson.file.title()}</h2>
            {Text::of(lesson.body, store)}
            {exercise(lesson, store)}
            <div class="further-reading"><Markdown text={lesson.further_reading} /></div>
            <a class={classes!("button", "next-lesson", store.tutorial.is_solved(lesson.file.slug).then_some("primary"))}
                href={page.fragment()}>{label}</a>
        </>
    }
}
