//! One lesson, as a learner reads it.

use super::exercise::exercise;
use super::text::{Part, Text};
use crate::state::{LessonId, OpenLesson, Page, StorageEffect};
use crate::store::Store;
use toyground_core::playground::Lesson;
use yew::prelude::*;

pub fn lesson(open: &OpenLesson, store: &Store) -> Html {
    html! {
        <>
            <h2 tabindex="-1">{title(&open.lesson)}</h2>
            {below_title(open, store)}
            {onward(&open.id, store)}
            {for_teachers(open, store)}
        </>
    }
}

pub fn title(lesson: &Lesson) -> &str {
    if lesson.title.is_empty() { "Untitled" } else { &lesson.title }
}

pub fn below_title(open: &OpenLesson, store: &Store) -> Html {
    html! {
        <>
            {facts(&open.lesson, store)}
            {Text::of(Part::Body, open, store)}
            if open.lesson.has_exercise() { {exercise(open, store)} }
            <div class="further-reading">{Text::of(Part::FurtherReading, open, store)}</div>
        </>
    }
}

/// Its length, and what it assumes.
fn facts(lesson: &Lesson, store: &Store) -> Html {
    let assumed = |words: &String| match store.tutorial.library.get(&LessonId::Course(words.clone())) {
        Some(other) => html! { <a href={Page::of_slug(words).fragment()}>{title(other)}</a> },
        None => html! { {words} },
    };
    html! {
        <p class="lesson-facts">
            if let Some(minutes) = lesson.minutes { <span>{format!("{minutes} min")}</span> }
            for (index, words) in lesson.assumes.iter().enumerate() {
                {if index == 0 { " Assumes " } else { ", " }}{assumed(words)}
            }
        </p>
    }
}

fn onward(id: &LessonId, store: &Store) -> Option<Html> {
    let library = &store.tutorial.library;
    let LessonId::Course(slug) = id else { return None };
    let later = library.course.slugs().skip_while(|other| other != slug).skip(1);
    let next = later.map(|slug| LessonId::Course(slug.into())).find_map(|id| Some((library.get(&id)?, id)));
    let (page, label) = match next {
        Some((lesson, id)) => (Page::Lesson(id), format!("Next: {}", title(lesson))),
        None => (Page::Contents, "That was the last. See all lessons".into()),
    };
    let class = classes!("button", "next-lesson", store.tutorial.is_solved(id).then_some("primary"));
    Some(html! { <a {class} href={page.fragment()}>{label}</a> })
}

fn for_teachers(OpenLesson { id, lesson, .. }: &OpenLesson, store: &Store) -> Html {
    let text = lesson.clone();
    let copy = store.dispatch.reform(move |_| StorageEffect::StartLesson(text.text.clone()).into());
    html! {
        <details class="for-teachers">
            <summary>{"For teachers"}</summary>
            <div class="lesson-actions">
                if let LessonId::Kept(id) = id {
                    <a class="button" href={Page::Writing(*id).fragment()}>{"Edit this lesson"}</a>
                } else {
                    <button class="button" data-once="" onclick={copy}>{"Write a variant"}</button>
                }
                if lesson.has_exercise() {
                    <a class="button" href={Page::Grading(id.clone()).fragment()}>{"Grade answers"}</a>
                }
            </div>
        </details>
    }
}
