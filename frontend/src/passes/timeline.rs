use crate::state::{Agreement, Navigate};
use crate::store::Store;
use crate::widgets::counted;
use crate::widgets::{Icon, use_size};
use std::ops::Range;
use toyground_core::playground::{Position, Stage, StageStatus, TextKind, TextStage};
use wasm_bindgen::JsCast;
use web_sys::{Element, HtmlElement};
use yew::prelude::*;

/// On each side of the stage on show. A pipeline of our own has no more passes than this.
const CHIPS_AROUND: usize = 200;

#[component]
pub fn Timeline(store: &Store) -> Html {
    let list = use_node_ref();
    let size = use_size(&list);
    use_effect_with(
        (list.clone(), store.position.stage, store.text_stage(), store.stages().len(), size),
        |(list, ..)| {
            follow_current_stage(list);
        },
    );
    html! {
        <div class="timeline" ref={list} role="group" aria-label="Stages"
            onscroll={|event: Event| mark_ends(&event.target_unchecked_into())}>
            {chips(store)}
            {for store.text_stages().iter().map(|stage| text_chip(stage, store))}
        </div>
    }
}

/// Passes in a row that changed nothing are one chip, unless one of them is on show.
fn chips(store: &Store) -> Html {
    let is_idle = |&(index, stage): &(usize, &Stage)| {
        let is_notable = store.agreement(index).is_some_and(|it| it != Agreement::Same) || !stage.hazards.is_empty();
        stage.status == StageStatus::Unchanged && stage.steps == 0 && !is_notable
    };
    // A log may have thousands.
    let first = store.position.stage.saturating_sub(CHIPS_AROUND);
    let end = store.stages().len().min(store.position.stage + CHIPS_AROUND + 1);
    let stages: Vec<_> = store.stages().iter().enumerate().take(end).skip(first).collect();
    let mut chips = Vec::from_iter((first > 0).then(|| far_chip(0..first, first - 1, store)));
    for run in stages.chunk_by(|a, b| is_idle(a) && is_idle(b)) {
        let is_on_show = store.text_stage().is_none() && run.iter().any(|&(index, _)| index == store.position.stage);
        if run.len() == 1 || is_on_show {
            chips.extend(run.iter().map(|&(index, stage)| chip(index, stage, store)));
        } else {
            chips.push(idle_chip(run, store));
        }
    }
    chips.extend((end < store.stages().len()).then(|| far_chip(end..store.stages().len(), end, store)));
    chips.into_iter().collect()
}

fn far_chip(stages: Range<usize>, nearest: usize, store: &Store) -> Html {
    html! {
        <button key={nearest} class="stage idle" tabindex="-1" onclick={store.on(Navigate::Go(Position::new(nearest, None)))}>
            <span class="stage-name">{counted(stages.len(), "stage")}</span>
            <small class="stage-detail">{if stages.start == 0 { "earlier" } else { "later" }}</small>
        </button>
    }
}

fn idle_chip(run: &[(usize, &Stage)], store: &Store) -> Html {
    let first = run[0].0;
    let names = run.iter().map(|(_, stage)| &*stage.name).collect::<Vec<_>>().join(", ");
    html! {
        <button key={first} class="stage idle idle-run" tabindex="-1" title={names.clone()}
            onclick={store.on(Navigate::Go(Position::new(first, None)))}>
            <span class="stage-name">{format!("{} passes", run.len())}<span class="visually-hidden">{": "}{names}</span></span>
            <small class="stage-detail">{"no change"}</small>
        </button>
    }
}

fn follow_current_stage(list: &NodeRef) -> Option<()> {
    let list = list.cast::<Element>()?;
    let current: HtmlElement = list.query_selector("[aria-current]").ok()??.dyn_into().ok()?;
    list.set_scroll_left(current.offset_left() - (list.client_width() - current.offset_width()) / 2);
    mark_ends(&list);
    list.matches(":focus-within").ok()?.then(|| current.focus().ok())?
}

/// The style sheet fades an end that has more chips beyond it.
fn mark_ends(list: &Element) {
    _ = list.toggle_attribute_with_force("data-more-left", list.scroll_left() > 1);
    _ = list.toggle_attribute_with_force(
        "data-more-right",
        list.scroll_left() + list.client_width() + 1 < list.scroll_width(),
    );
}

fn chip(index: usize, stage: &Stage, store: &Store) -> Html {
    let (class, detail) = match stage.status {
        StageStatus::Ast | StageStatus::Input | StageStatus::Changed => (None, stage.size.as_str()),
        StageStatus::Unchanged if stage.steps > 0 => (None, "only looks"),
        StageStatus::Unchanged => (Some("idle"), "no change"),
        StageStatus::Failed => (Some("failed"), "failed"),
        StageStatus::NotReached => (Some("idle"), "not reached"),
        StageStatus::NotDumped => (Some("idle"), "no dump"),
    };
    let (class, detail) = match (store.agreement(index), stage.hazards.first()) {
        _ if store.hides_stage(index) => (Some("unseen"), "?"),
        (Some(Agreement::Differs), _) if class.is_none() => (Some("wrong"), "wrong"),
        (_, Some(_)) if stage.status == StageStatus::Unchanged => (class, "refused"),
        _ => (class, detail),
    };
    let mark = store.agreement(index).filter(|it| *it != Agreement::Same || class.is_none());
    let mark = mark.map(|it| match it {
        Agreement::Same if store.is_rounded(index) => ("good", Icon::CHECK, "prints the same, up to rounding"),
        Agreement::Same => ("good", Icon::CHECK, "prints the same"),
        Agreement::Differs => ("bad", Icon::CROSS, "prints something else"),
        Agreement::Stopped => ("bad", Icon::ALERT, "stops early"),
    });
    let is_current = index == store.position.stage && store.text_stage().is_none();
    html! {
        <button key={index} class={classes!("stage", class)} aria-current={is_current.then_some("step")}
            tabindex={if is_current { "0" } else { "-1" }} title={format!("{}: {}", [&*stage.name, &stage.options].join(" ").trim(), stage.summary.replace('`', ""))}
            onclick={store.on(Navigate::Go(Position::new(index, None)))}>
            <span class="stage-name">
                {&stage.name}
                if !stage.options.is_empty() { <small>{" "}{&stage.options}</small> }
            </span>
            <small class="stage-detail">
                {detail}
                if let Some((class, icon, label)) = mark {
                    <span {class} role="img" aria-label={label} title={label}>{icon.draw()}</span>
                }
            </small>
        </button>
    }
}

fn text_chip(stage: &TextStage, store: &Store) -> Html {
    let kind = stage.kind;
    let is_current = store.text_stage() == Some(stage.kind);
    // The arrow keys lead to LLVM IR, but not to a side road, so that needs a stop of its own for the Tab key.
    let is_side_road = kind != TextKind::Llvm;
    let source = store.stages().get(stage.from).filter(|_| stage.from + 1 < store.stages().len());
    html! {
        <button class={if is_side_road { "side-road" } else { "stage text-stage" }}
            aria-current={is_current.then_some("step")} tabindex={if is_current || is_side_road { "0" } else { "-1" }}
            title={kind.summary().replace('`', "")} onclick={store.on(Navigate::ShowText(kind))}>
            <span class={(!is_side_road).then_some("stage-name")}>{kind.name()}</span>
            <small>{source.map_or("as text".into(), |it| format!("after {}", it.name))}</small>
        </button>
    }
}
