//! The list of lessons: the course in its parts, and those that the visitor has opened or written.

use super::writing::TEMPLATE;
use crate::browser::upload;
use crate::files::Opened;
use crate::header::trash;
use crate::markdown::Markdown;
use crate::state::{EditSlides, KeptLesson, Learn, LessonId, Notice, Overlay, Page, StorageEffect};
use crate::storage::Item;
use crate::store::Store;
use crate::widgets::{Icon, prose};
use toyground_core::playground::{CoursePart, Deck, Lesson};
use yew::prelude::*;

pub fn contents(store: &Store) -> Html {
    let library = &store.tutorial.library;
    let course = &library.course;
    let ids = course.slugs().map(|slug| LessonId::Course(slug.into()));
    let exercises: Vec<_> = ids.filter(|id| library.get(id).is_some_and(|lesson| lesson.has_exercise())).collect();
    let solved = exercises.iter().filter(|id| store.tutorial.is_solved(id)).count();
    let failures: Vec<_> = library.failures().collect();
    html! {
        <>
            <h2 tabindex="-1">{if course.title.is_empty() { "Lessons" } else { &course.title }}</h2>
            <Markdown text={course.introduction.clone()} />
            if let Some(failure) = failures.first() {
                <p class="bad" role="alert">
                    {prose(failure)}
                    if failures.len() > 1 { {format!(" {} more went wrong.", failures.len() - 1)} }
                    {" "}<button class="link" onclick={store.on(Learn::FetchAgain)}>{"Try again"}</button>
                </p>
            }
            <p class="lesson-facts">
                if !exercises.is_empty() { <span>{format!("{solved} of {} solved", exercises.len())}</span> }
                if !library.glossary.terms.is_empty() {
                    <a href={Page::Glossary(String::new()).fragment()}>{"Glossary"}</a>
                }
            </p>
            if !library.kept.is_empty() {
                <section class="course-part" aria-label="Your lessons">
                    <h3>{"Your lessons"}</h3>
                    <ul class="lessons">for it in &library.kept { {kept(it, store)} }</ul>
                </section>
            }
            for it in &course.parts { {part(it, store)} }
            <div class="lesson-actions">
                <button class="button" onclick={upload::pick}>{"Open a lesson…"}</button>
                <button class="button" data-once="" onclick={store.on(StorageEffect::StartLesson(TEMPLATE.into()))}>
                    {"Write a lesson"}
                </button>
            </div>
            {trash::list(store, |item| matches!(item, Item::Lesson(_)))}
        </>
    }
}

fn part(part: &CoursePart, store: &Store) -> Html {
    let library = &store.tutorial.library;
    let row = |slug: &String| {
        let id = LessonId::Course(slug.clone());
        let number = library.course.slugs().position(|other| other == slug)? + 1;
        Some(html! { <li>{entry(&id, library.get(&id)?, Some(number), store)}</li> })
    };
    let slides = part.deck.as_ref().filter(|name| library.text_of(name).is_some()).map(|name| {
        let (name, store) = (name.clone(), store.clone());
        Callback::from(move |_| play_deck(&name, &store))
    });
    html! {
        <section class="course-part">
            <div class="part-head">
                if !part.title.is_empty() { <h3>{&part.title}</h3> }
                if let Some(onclick) = slides {
                    <button class="toggle" aria-label={format!("Slides for {}", part.title)} {onclick}>{"Slides"}</button>
                }
            </div>
            <Markdown text={part.introduction.clone()} />
            <ol class="lessons">{for part.slugs.iter().filter_map(row)}</ol>
        </section>
    }
}

fn play_deck(name: &str, store: &Store) {
    match Deck::from_json(store.tutorial.library.text_of(name).map_or("", |text| text)) {
        Ok(deck) => {
            store.send(StorageEffect::OpenFile(Opened::Slides(deck)));
            store.send(EditSlides::Play(0));
        }
        Err(why) => store.send(Overlay::Notify(Some(Notice::warning(format!("`{name}` was not opened: {why}."))))),
    }
}

fn kept(KeptLesson { version, lesson }: &KeptLesson, store: &Store) -> Html {
    let delete = store.on(StorageEffect::DeleteLesson(version.id));
    html! {
        <li key={version.id} class="draft">
            {entry(&LessonId::Kept(version.id), lesson, None, store)}
            {Icon::CROSS.button_once(format!("Delete the lesson {}", lesson.title), delete)}
        </li>
    }
}

fn entry(id: &LessonId, lesson: &Lesson, number: Option<usize>, store: &Store) -> Html {
    let is_solved = store.tutorial.is_solved(id);
    html! {
        <a class="menu-item" href={Page::Lesson(id.clone()).fragment()}>
            <span class={classes!("badge", is_solved.then_some("met"))}>
                if is_solved { {Icon::CHECK.draw()}<span class="visually-hidden">{"Solved:"}</span> } else { {number} }
            </span>
            <span>
                {super::lesson::title(lesson)}
                if lesson.is_student_copy { <span class="tag">{"for students"}</span> }
                <small>{&lesson.summary}</small>
            </span>
            if let Some(minutes) = lesson.minutes { <small class="minutes">{format!("{minutes} min")}</small> }
        </a>
    }
}
