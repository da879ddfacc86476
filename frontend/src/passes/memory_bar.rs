//! What a pass does to the heap; and for bufferization, its copies one by one, each with its reason.

use toyground_core::playground::{CopyView, HeapUse, Position, Selection};
use yew::prelude::*;

use super::controls::Controls;
use super::loop_bar::{change, consequence};
use crate::state::{Navigate, WatchMemory};
use crate::store::Store;
use crate::widgets::part_class;
use crate::widgets::prose;
use crate::widgets::{Icon, icon_button};

pub fn memory_bar(store: &Store) -> Option<Html> {
    let controls = Controls::of_pass_on_show(store).filter(|_| store.shows_memory_pass())?;
    let copy = store.copy().map(|(_, copy)| copy);
    Some(html! {
        <div class="tile-bar loop-bar memory-bar">
            {chooser(store)}
            {totals(store)}
            <span class="spacer" />
            <div>
                if let Some(copy) = copy.filter(|_| store.position.step.is_none()) {
                    <button class="button" title="There, the ops still work on tensors"
                        onclick={store.on(WatchMemory::ShowReason(Position::new(store.position.stage, Some(copy.step))))}>
                        {"Go to the decision"}
                    </button>
                }
                if !store.shows_memory() {
                    <button class="button" onclick={store.on(WatchMemory::Show)}>{"Show memory"}</button>
                }
                {force_buttons(&controls, copy, store)}
            </div>
            {copy.map(|copy| reason(copy, store))}
        </div>
    })
}

fn chooser(store: &Store) -> Option<Html> {
    let view = store.copies()?;
    let current = store.copy().map(|(index, _)| index);
    let passed = view.copies.partition_point(|copy| store.position.step.is_some_and(|step| copy.step < step));
    let previous = current.unwrap_or(passed).checked_sub(1);
    let next = Some(current.map_or(passed, |index| index + 1)).filter(|&index| index < view.copies.len());
    let go = |index: Option<usize>| index.map(|index| store.on(WatchMemory::ChooseCopy(index)));
    let text = match (store.copy(), view.count) {
        (Some((index, copy)), count) => {
            let kind = if copy.is_forced {
                ", forced away"
            } else if copy.moves_data {
                ""
            } else {
                ", only a new buffer"
            };
            format!("Copy {} of {count}{kind}", index + 1)
        }
        (None, 0) => "No copy: everything is in place".into(),
        (None, 1) => "1 copy".into(),
        (None, count) => format!("{count} copies"),
    };
    Some(html! {
        <div role="group" aria-label="Copies">
            <b>{text}</b>
            if previous.or(next).is_some() {
                {icon_button(Icon::LEFT, "Previous copy", go(previous))}
                {icon_button(Icon::RIGHT, "Next copy", go(next))}
            }
            if !view.sharing.is_empty() {
                <span class="muted">{"Values of one colour share a buffer."}</span>
            }
        </div>
    })
}

fn totals(store: &Store) -> Option<Html> {
    let view = store.memory()?;
    let after = view.totals?;
    // Up to here the counts were only a forecast, of the very same pass.
    let before = view.totals_before.filter(|_| store.copies().is_none()).unwrap_or(after);
    let count = |noun, of: fn(HeapUse) -> u64| change(noun, of(before), of(after));
    Some(html! {
        <div class="counts" role="group" aria-label="The heap before and after the pass">
            {count("buffers", |it| it.allocations)}
            {count("peak bytes", |it| it.peak_bytes)}
            {count("copied bytes", |it| it.copied_bytes)}
        </div>
    })
}

/// The first is one button for forcing and for stopping, so that it keeps the focus.
fn force_buttons(controls: &Controls, copy: Option<&CopyView>, store: &Store) -> Html {
    let set =
        |lines: Option<String>| controls.setter("force-lines", "force").reform(move |_: MouseEvent| lines.clone());
    let is_forcing = controls.pass.options.iter().any(|(name, _)| name.starts_with("force"));
    let force = copy.filter(|copy| !copy.is_forced).and_then(|copy| copy.write_line).map(|line| {
        // Lines that an edit has left with no conflict are dropped.
        let forced = store.copies().into_iter().flat_map(|view| &view.copies).filter(|copy| copy.is_forced);
        let lines: Vec<_> = forced.filter_map(|copy| copy.write_line).chain([line]).map(|it| it.to_string()).collect();
        ("Force it in place", Some("risky"), set(Some(lines.join(","))))
    });
    let stop = is_forcing.then(|| ("Stop forcing", None, set(None)));
    let button =
        |(label, class, onclick)| html! { <button class={classes!("button", class)} {onclick}>{label}</button> };
    force.into_iter().chain(stop).map(button).collect()
}

fn reason(copy: &CopyView, store: &Store) -> Html {
    let parts = &copy.parts;
    html! {
        <p class={classes!("hazard", copy.is_forced.then_some("forced"))} role="note">
            <span>
                if copy.is_forced {
                    {consequence(store).map(|text| html! { <b>{prose(&text)}{" "}</b> })}
                }
                // At its step, the sentence stands just above.
                if store.position.step.is_none() {
                    {prose(&copy.sentence)}
                }
                for (index, part) in parts.iter().enumerate() {
                    <button class={classes!("part", part_class(index, parts.len()))} title="Select it"
                        onclick={store.on(Navigate::Select(part.ops.last().map(|&op| Selection::Op(op))))}>
                        {format!("{}: line {}", part.label, part.line)}
                    </button>
                }
            </span>
        </p>
    }
}
