//! The learner's patterns, each with its test and what it did, and the documentation of their ops.

use crate::markdown::Markdown;
use crate::state::{EditTableGen, Navigate};
use crate::store::Store;
use crate::widgets::{Icon, counted, prose};
use toyground_core::playground::{OwnOpDoc, PatternUse, Soundness};
use yew::prelude::*;

pub fn own_patterns(store: &Store) -> Option<Html> {
    // A test would give away what a pattern does.
    let count = Some(store.definitions.view.patterns.len()).filter(|&count| count > 0 && !store.hides_future())?;
    Some(html! {
        <div class="own" role="group" aria-label="Your patterns">
            if store.lacks_pattern_pass() {
                <p class="own-note">
                    {prose("Your patterns run in the pass `apply-patterns`. ")}
                    <button class="link" onclick={store.on(EditTableGen::AddPass)}>{"Add it to the passes"}</button>
                </p>
            }
            <ul class="own-patterns">{for (0..count).map(|index| pattern(index, store))}</ul>
        </div>
    })
}

pub fn own_ops(store: &Store) -> Option<Html> {
    let ops = Some(&store.definitions.view.ops).filter(|ops| !ops.is_empty())?;
    Some(html! { <div class="own" role="group" aria-label="Your ops">{for ops.iter().map(op)}</div> })
}

pub fn way_back(store: &Store) -> Option<Html> {
    let (document, _) = store.tablegen.way_back.as_ref()?;
    Some(html! {
        <p class="own-note">
            {"This is the counterexample. "}
            <button class="link" title={format!("To {}, with your changes to the TableGen", document.title)}
                onclick={store.on(EditTableGen::LeaveCounterexample)}>{"Go back"}</button>
        </p>
    })
}

fn pattern(index: usize, store: &Store) -> Html {
    let name = &store.definitions.view.patterns[index];
    let check = store.check_of(index);
    let (class, icon) = match check.map(|(check, _)| check.soundness) {
        Some(Soundness::Counterexample) => ("bad", Icon::CROSS),
        Some(Soundness::NoCounterexample) => ("good", Icon::CHECK),
        _ => ("muted", Icon::MINUS),
    };
    let current = check.filter(|(_, is_current)| *is_current).map(|(check, _)| check);
    let example = check.and_then(|(check, _)| check.counterexample.as_ref());
    let open = current.and(example).map(|it| store.on(EditTableGen::OpenCounterexample(name.clone(), it.clone())));
    let uses = store.views.compilation.iter().flat_map(|compilation| &compilation.timeline.pattern_uses);
    let used = uses.filter(|_| !store.lacks_pattern_pass() && !store.is_stale()).find(|used| used.name == *name);
    html! {
        <li>
            <span {class}>{icon.draw()}</span>
            <p aria-busy={current.is_none().to_string()}>
                <button class="link" title="Go to its text" disabled={current.is_none()}
                    onclick={current.map(|check| store.on(EditTableGen::Reveal(check.range)))}>{name}</button>
                {" "}{prose(check.map_or("is being tested…", |(check, _)| &check.sentence))}
                if example.is_some() {
                    {" "}<button class="link" disabled={open.is_none()} onclick={open}>{"Open the counterexample"}</button>{"."}
                }
                {used.map(|used| use_of(used, store))}
            </p>
        </li>
    }
}

fn use_of(used: &PatternUse, store: &Store) -> Html {
    let link = match (&used.first, &used.closest) {
        (Some(first), _) => {
            Some((Navigate::Go(first.clone()), if used.count == 1 { "Go there" } else { "Go to the first" }))
        }
        (_, Some((position, op))) => Some((Navigate::WhyNot(position.clone(), *op), "Show why not")),
        _ => None,
    };
    let text = match used.count {
        0 => used.why_idle.clone(),
        1 => "It fires once.".into(),
        count => format!("It fires {}.", counted(count, "time")),
    };
    html! {
        <span class="muted">
            {" "}{prose(&text)}
            if let Some((action, label)) = link { {" "}<button class="link" onclick={store.on(action)}>{label}</button> }
        </span>
    }
}

fn op(op: &OwnOpDoc) -> Html {
    let row = |[role, name, demand]: &[String; 3]| {
        html! { <tr><th scope="row">{role}</th><td><code>{name}</code></td><td>{prose(demand)}</td></tr> }
    };
    html! {
        <details class="own-op" key={op.brief.name.clone()}>
            <summary><code class="tok-op">{&op.brief.name}</code>{" "}{prose(&op.brief.summary)}</summary>
            <table>
                <tr><th scope="row">{"syntax"}</th><td colspan="2"><code>{&op.brief.example}</code></td></tr>
                <tr><th scope="row">{"in a pattern"}</th><td colspan="2"><code>{&op.dag}</code></td></tr>
                {for op.parts.iter().map(row)}
                if !op.traits.is_empty() { <tr><th scope="row">{"traits"}</th><td colspan="2">{op.traits.join(", ")}</td></tr> }
            </table>
            <Markdown text={op.description.clone()} />
            if !op.has_meaning { <p class="muted">{prose("It has no `meaning`, so it runs only once it is lowered.")}</p> }
        </details>
    }
}
