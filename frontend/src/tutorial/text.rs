//! A lesson's prose, with links that drive the playground and listings from the compiler.

use super::glossary::course_link;
use crate::markdown::{self, Hooks, parse};
use crate::shared::Shared;
use crate::state::{Action, Excerpt, Learn, Library, OpenLesson, Page};
use crate::store::Store;
use crate::widgets::code;
use toyground_core::playground::{Change, Lesson, Line};
use yew::prelude::*;

#[derive(Clone, Copy, PartialEq)]
pub enum Part {
    Body,
    Task,
    Hint,
    Solution,
    FurtherReading,
}

/// Its own component, so that typing and stepping do not draw the lesson again.
#[derive(PartialEq, Properties)]
pub struct Text {
    part: Part,
    lesson: Shared<Lesson>,
    excerpts: Shared<Vec<Excerpt>>,
    library: Shared<Library>,
    address: String,
    followed: String,
    dispatch: Callback<Action>,
}

impl Text {
    pub fn of(part: Part, open: &OpenLesson, store: &Store) -> Html {
        html! {
            <LessonText {part} lesson={open.lesson.clone()} excerpts={open.excerpts.clone()}
                library={store.tutorial.library.clone()}
                address={Page::Lesson(open.id.clone()).fragment()} followed={open.followed.clone()}
                dispatch={&store.dispatch} />
        }
    }
}

#[component]
fn LessonText(text: &Text) -> Html {
    let tree = use_memo((text.lesson.clone(), text.part), |(lesson, part)| {
        parse::parse(match part {
            Part::Body => &lesson.body,
            Part::Task => &lesson.task,
            Part::Hint => &lesson.hint,
            Part::Solution => &lesson.solution,
            Part::FurtherReading => &lesson.further_reading,
        })
    });
    markdown::draw(&tree, text)
}

impl Hooks for Text {
    fn link(&self, destination: &str, label: &Html) -> Option<Html> {
        if !destination.starts_with("show ") {
            return course_link(destination, label, &self.library, Some(&self.dispatch));
        }
        let follow = Learn::Follow(destination.into());
        // A link and no button, which could not wrap with its sentence.
        let onclick = self.dispatch.reform(move |event: MouseEvent| {
            event.prevent_default();
            follow.clone().into()
        });
        let current = (self.followed == destination).then_some("step");
        Some(html! { <a class="cue" href={self.address.clone()} aria-current={current} {onclick}>{label.clone()}</a> })
    }

    fn code_block(&self, info: &str, text: &str) -> Option<Html> {
        let index = self.lesson.listings.iter().position(|listing| listing.clauses == info && listing.query == text)?;
        Some(match &self.excerpts.get(index)?.lines {
            None => html! { <pre class="excerpt muted">{"Compiling…"}</pre> },
            Some(lines) if lines.is_empty() => {
                html! { <pre class="excerpt bad">{"This listing could not be made."}</pre> }
            }
            Some(lines) => {
                let is_code =
                    !["output", "message", "traffic", "ast", "verdict"].iter().any(|query| text.starts_with(query));
                html! { <pre class="excerpt">{for lines.iter().map(|line| row(line, is_code))}</pre> }
            }
        })
    }
}

/// A long line wraps, and hangs below its own start.
fn row(line: &Line, is_code: bool) -> Html {
    let indent = line.text.len() - line.text.trim_start().len();
    let (tag, sign) = match line.change {
        Change::Same => ("span", ""),
        Change::Added => ("ins", "+ "),
        Change::Removed => ("del", "− "),
        Change::Touched | Change::Vacated => ("span", "~ "),
    };
    let text = if is_code { code(&line.text) } else { line.text.clone().into() };
    html! { <@{tag} style={format!("--hang: {}ch", indent + if is_code { 4 } else { 0 })}>{sign}{text}</@> }
}
