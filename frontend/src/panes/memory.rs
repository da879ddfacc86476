//! The Memory view: a bar for the life of each buffer, under the curve of the bytes in use.

use toyground_core::playground::{LeakView, LifetimeView, MemoryView, OpId, Selection};
use yew::prelude::*;

use crate::state::Navigate;
use crate::store::Store;
use crate::widgets::{counted, grouped, prose};

pub fn memory(store: &Store) -> Html {
    let Some(view) = store.memory() else { return super::waiting(store) };
    if view.buffers.is_empty() {
        let why =
            if view.totals.is_some() { "This run allocates nothing on the heap.".into() } else { view.notes.join(" ") };
        return html! { <p class="placeholder">{prose(&why)}</p> };
    }
    html! {
        <div class="memory" tabindex="0" role="group" aria-label="Buffers over a run">
            if let Some(totals) = view.totals {
                <p class="totals" role="status">
                    {"Peak "}<b>{format!("{} bytes", grouped(totals.peak_bytes))}</b>

                    {". Copied "}<b>{format!("{} bytes", grouped(totals.copied_bytes))}</b>
                    {". Allocated "}{counted(totals.allocations as usize, "buffer")}{"."}
                </p>
            }
            <div class="lifetimes">
                <span class="muted">{"in use"}</span>
                {curve(view)}
                {for view.buffers.iter().map(|buffer| lifetime(buffer, view.in_use.len(), store))}
                <span />
                <span class="axis muted">
                    {"allocations, copies ("}<i class="copy" />{") and frees, in order →"}
                </span>
            </div>
            {for view.leaks.iter().map(|it| leak(it, store))}
            for note in &view.notes {
                <p class="muted">{prose(note)}</p>
            }
        </div>
    }
}

fn select(op: Option<OpId>, store: &Store) -> Callback<MouseEvent> {
    store.on(Navigate::Select(op.map(Selection::Op)))
}

fn curve(view: &MemoryView) -> Html {
    let peak = view.in_use.iter().copied().max().unwrap_or(0).max(1);
    let steps: String =
        view.in_use.iter().map(|bytes| format!("V{:.3}h1", 1.0 - *bytes as f64 / peak as f64)).collect();
    html! {
        <svg viewBox={format!("0 0 {} 1", view.in_use.len())} preserveAspectRatio="none" role="img"
            aria-label={format!("The bytes in use, up to {peak}")}>
            <path d={format!("M0 1{steps}V1z")} />
        </svg>
    }
}

fn lifetime(buffer: &LifetimeView, events: usize, store: &Store) -> Html {
    let percent = |time: f64| format!("{:.2}%", 100.0 * time / events as f64);
    let length = buffer.end.unwrap_or(events) - buffer.start;
    let style = format!("left: {}; width: {}", percent(buffer.start as f64), percent(length as f64));
    let fate = if buffer.is_leaked { ", never freed" } else { "" };
    let title = format!("{}: {} bytes, from line {}{fate}", buffer.name, grouped(buffer.bytes), buffer.line);
    let is_selected = store.inspection().zip(buffer.op).is_some_and(|(it, op)| it.ops.contains(&op));
    html! {
        <>
            <span class="buffer-name" title={title.clone()}>
                <code>{&buffer.name}</code>{" "}<span class="muted">{format!("{} B", grouped(buffer.bytes))}</span>
            </span>
            <span class="track">
                <button class={classes!("life", buffer.is_leaked.then_some("leaked"), is_selected.then_some("selected"))}
                    {style} aria-label={title.clone()} {title} onclick={select(buffer.op, store)} />
                for &(time, op) in &buffer.copies {
                    <button class="copy" style={format!("left: {}", percent(time as f64 + 0.5))} title="A copy. Select it to see why"
                        aria-label={format!("A copy into {}", buffer.name)} onclick={select(Some(op), store)} />
                }
            </span>
        </>
    }
}

fn leak(leak: &LeakView, store: &Store) -> Html {
    html! {
        <p class="leak">
            <b>{"Leak"}</b>{" at "}
            <button class="link" title="Select its allocation" onclick={select(leak.op, store)}>{format!("line {}", leak.line)}</button>
            {". "}{&leak.sentence}
        </p>
    }
}
