//! The glossary: all of it as a page, and one term as a card below a lesson.

use crate::markdown::{self, Hooks, parse};
use crate::shared::Shared;
use crate::state::{Action, Learn, LessonId, Library, Page};
use crate::store::Store;
use crate::widgets::{Icon, icon_button};
use toyground_core::playground::Term;
use yew::prelude::*;

pub fn glossary(wanted: &str, store: &Store) -> Html {
    html! { <Terms wanted={wanted.to_owned()} library={store.tutorial.library.clone()} /> }
}

#[derive(PartialEq, Properties)]
struct Props {
    wanted: String,
    library: Shared<Library>,
}

#[component]
fn Terms(Props { wanted, library }: &Props) -> Html {
    let links = Links { library, dispatch: None };
    let wanted = js_sys::decode_uri_component(wanted).map(String::from).unwrap_or_default();
    let wanted = library.glossary.get(&wanted);
    html! {
        <>
            <h2 tabindex="-1">{"Glossary"}</h2>
            <dl class="glossary">
                for term in &library.glossary.terms {
                    <div tabindex="-1" aria-current={(Some(term) == wanted).then_some("true")}>
                        <dt>{term.name()}</dt>
                        <dd>{links.meaning(term)}</dd>
                    </div>
                }
            </dl>
        </>
    }
}

/// It leaves the reader's place in the lesson as it is.
pub fn card(store: &Store) -> Option<Html> {
    let library = &store.tutorial.library;
    let term = library.glossary.get(store.tutorial.lesson()?.defined.as_ref()?)?;
    Some(html! {
        <div class="term-card" role="group" aria-label="Glossary">
            <div class="part-head">
                <b>{term.name()}</b>
                <a class="toggle" href={Page::Glossary(term.slug()).fragment()}>{"All terms"}</a>
                {icon_button(Icon::CROSS, "Close the definition", Some(store.on(Learn::Define(None))))}
            </div>
            {Links { library, dispatch: Some(&store.dispatch) }.meaning(term)}
        </div>
    })
}

struct Links<'a> {
    library: &'a Library,
    dispatch: Option<&'a Callback<Action>>,
}

impl Links<'_> {
    fn meaning(&self, term: &Term) -> Html {
        markdown::draw(&parse::parse(&term.meaning), self)
    }
}

impl Hooks for Links<'_> {
    fn link(&self, destination: &str, label: &Html) -> Option<Html> {
        course_link(destination, label, self.library, self.dispatch)
    }
}

/// To `term WORD` or `lesson SLUG`, if the course has that. With `dispatch`, a term opens as a card.
pub fn course_link(
    destination: &str,
    label: &Html,
    library: &Library,
    dispatch: Option<&Callback<Action>>,
) -> Option<Html> {
    match destination.split_once(' ')? {
        ("lesson", slug) => {
            library.get(&LessonId::Course(slug.into()))?;
            Some(html! { <a href={Page::of_slug(slug).fragment()}>{label.clone()}</a> })
        }
        ("term", word) => {
            let slug = library.glossary.get(word)?.slug();
            let href = Page::Glossary(slug.clone()).fragment();
            let define = move |event: MouseEvent| {
                event.prevent_default();
                Learn::Define(Some(slug.clone())).into()
            };
            Some(html! { <a class="term" {href} onclick={dispatch.map(|it| it.reform(define))}>{label.clone()}</a> })
        }
        _ => None,
    }
}
