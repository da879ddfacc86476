//! A lesson's prose, with links that drive the playground and listings from the compiler.

use super::Lesson;
use crate::markdown::{self, Hooks, use_markdown};
use crate::shared::Shared;
use crate::state::{Action, Learn};
use crate::store::Store;
use crate::widgets::code;
use toyground_core::playground::{Change, Line};
use yew::prelude::*;

/// Its own component, so that typing and stepping do not draw the lesson again.
#[derive(PartialEq, Properties)]
pub struct Text {
    markdown: &'static str,
    lesson: Shared<Lesson>,
    listings: Shared<Vec<Vec<Line>>>,
    followed: String,
    dispatch: Callback<Action>,
}

impl Text {
    pub fn of(markdown: &'static str, store: &Store) -> Option<Html> {
        let tutorial = &store.tutorial;
        let dispatch = store.dispatch.clone();
        let lesson = tutorial.lesson()?.clone();
        let listings = tutorial.listings.clone();
        let text = Text { markdown, lesson, listings, followed: tutorial.followed.clone(), dispatch };
        Some(html! { <LessonText ..text /> })
    }
}

#[component]
fn LessonText(text: &Text) -> Html {
    let tree = use_markdown(text.markdown.into());
    markdown::draw(&tree, text)
}

impl Hooks for Text {
    fn link(&self, destination: &str, label: &Html) -> Option<Html> {
        let follow = Action::Learn(Learn::Follow(destination.starts_with("show ").then_some(destination)?.into()));
        let dispatch = self.dispatch.clone();
        // A link and no button, which could not wrap with its sentence.
        let onclick = move |event: MouseEvent| {
            event.prevent_default();
            dispatch.emit(follow.clone());
        };
        let href = format!("#lesson/{}", self.lesson.file.slug);
        let is_current = self.followed == destination;
        Some(html! { <a class="cue" {href} aria-current={is_current.then_some("step")} {onclick}>{label.clone()}</a> })
    }

    fn code_block(&self, info: &str, text: &str) -> Option<Html> {
        if info == "goals" {
            return Some(Html::default());
        }
        let index = self.lesson.listings.iter().position(|(other, query)| other == info && query == text)?;
        Some(match self.listings.get(index) {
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
