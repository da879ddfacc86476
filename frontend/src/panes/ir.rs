//! The IR at the current position, or the syntax tree at the first stage.

use super::Pane;
use super::ast::AstTree;
use super::run_step::run_bar;
use crate::state::{Action, Arrange, Navigate, PaneId};
use crate::store::Store;
use crate::widgets::{Highlights, Icon, Lines, Listing, prose, toggle};
use toyground_core::playground::{IrMode, PrintOptions, StageStatus, TextKind};
use web_sys::HtmlSelectElement;
use yew::prelude::*;

#[component]
pub fn IrPane(store: &Store) -> Html {
    if store.stage().is_some_and(|stage| stage.status == StageStatus::Ast) {
        let tabs = html! { <span class="muted">{"There is none yet: this is the syntax tree"}</span> };
        return html! { <Pane store={store.clone()} id={PaneId::Ir} {tabs}><AstTree ..store.clone() /></Pane> };
    }
    if let Some(kind) = store.text_stage() {
        let tabs = html! { <span class="muted">{kind.name()}{". Click a line to find its op and its source"}</span> };
        return html! { <Pane store={store.clone()} id={PaneId::Ir} {tabs}><TextListing ..store.clone() /></Pane> };
    }
    html! {
        <Pane store={store.clone()} id={PaneId::Ir} tabs={modes(store)} tools={html! { <>{change_buttons(store)}{print_options_menu(store)}</> }}>
            <Listings ..store.clone() />
            {run_bar(store)}
        </Pane>
    }
}

fn modes(store: &Store) -> Html {
    let current = std::mem::discriminant(&store.layout.ir_mode);
    let mode = |label, hint, mode| {
        toggle(label, hint, std::mem::discriminant(&mode) == current, store.on(Arrange::SetIrMode(mode)))
    };
    html! {
        <>
            {mode("Changes", "What this pass or rewrite removed and added", IrMode::Changes)}
            {mode("Plain", "The IR alone", IrMode::Plain)}
            {mode("Side by side", "Compare with any other stage", IrMode::SideBySide(None))}
        </>
    }
}

fn change_buttons(store: &Store) -> Option<Html> {
    let (current, count) =
        store.change_count().filter(|&(_, count)| count > 1 && store.layout.ir_mode != IrMode::Plain)?;
    let button = |icon: Icon, label: &'static str, key: char, action: Navigate| {
        let title = format!("{label} ({key}). This is {} of {count}", current + 1);
        html! { <button class="icon-button" aria-label={label} {title} onclick={store.on(action)}>{icon.draw()}</button> }
    };
    Some(html! {
        <span class="change-buttons">
            {button(Icon::UP, "Previous change", 'P', Navigate::PreviousChange)}
            {button(Icon::DOWN, "Next change", 'N', Navigate::NextChange)}
        </span>
    })
}

fn print_options_menu(store: &Store) -> Html {
    let now = store.layout.print_options;
    let switch = |label, hint, is_on, next| toggle(label, hint, is_on, store.on(Arrange::SetPrintOptions(next)));
    html! {
        <span class="switches">
            {switch("Exact", "The text that MLIR itself prints", now.exact, PrintOptions { exact: !now.exact, ..now })}
            {switch("Generic", "One syntax for every op", now.generic, PrintOptions { generic: !now.generic, ..now })}
            {switch("Locations", "Where each op is from", now.locations, PrintOptions { locations: !now.locations, ..now })}
        </span>
    }
}

#[component]
fn Listings(store: &Store) -> Html {
    let view = store.views.ir.view().cloned().unwrap_or_default();

    let on_select = use_callback(store.dispatch.clone(), |selection, dispatch| {
        dispatch.emit(Action::Navigate(Navigate::Select(selection)))
    });
    let inspection = store.inspection();

    let is_elsewhere = store.position.step.is_none()
        && !store.document.is_log
        && store.stage().is_some_and(|it| matches!(it.status, StageStatus::Failed | StageStatus::NotReached));
    let compared = match store.layout.ir_mode {
        IrMode::SideBySide(other) if !view.other_lines.is_empty() => Some(other),
        _ => None,
    };
    let label = compared.map_or_else(|| view.title.clone(), |_| format!("{}, and {}", view.other_title, view.title));
    let other_highlights = compared.map(|_| Highlights::anywhere(inspection)).unwrap_or_default();
    let run_step = store.run_step().filter(|_| store.views.ir.is_current() && store.ir_is_of_this_position());
    let highlights = Highlights::here(inspection)
        .with_running(store.running_ops())
        .with_run_step(run_step.and_then(|step| step.line.op), store.run_leads())
        .with_hazard(store.hazard(), store.leads_to_hazard())
        .with_copy(store.copy(), store.copies());
    let notes =
        run_step.map(|step| &step.notes).or(view.facts.as_ref().map(|facts| &facts.notes)).cloned().unwrap_or_default();
    html! {
        <>
            if compared.is_some() || is_elsewhere {
                <div class="side-titles">
                    if let Some(other) = compared { <div class="side-title">{stage_picker(other, store)}</div> }
                    <div class="side-title">{prose(&view.title)}</div>
                </div>
            }
            if store.dump().is_some_and(|dump| dump.problem.is_some()) {
                <p class="placeholder">{"This stage cannot be read. Source has its text, and Output says why."}</p>
            }
            <Listing {label} lines={Lines::Ir(view.clone())} {on_select} {other_highlights}
                {highlights} {notes}
                follows_changes={store.follows_changes && !store.run_leads()} change={store.change} moves={store.moves} />
        </>
    }
}

#[component]
fn TextListing(store: &Store) -> Html {
    let view = store.views.text.view().cloned().unwrap_or_default();
    let on_select = use_callback(store.dispatch.clone(), |selection, dispatch| {
        dispatch.emit(Action::Navigate(Navigate::Select(selection)))
    });
    let kind = store.text_stage();
    html! {
        <>
            if let Some(reason) = &view.reason { <p class="placeholder">{prose(reason)}</p> }
            <Listing label={kind.map_or("", TextKind::name)} lines={Lines::Text(view.clone())}
                highlights={Highlights::here(store.inspection())} {on_select} text={kind} />
        </>
    }
}

fn stage_picker(chosen: Option<usize>, store: &Store) -> Html {
    let onchange = store.dispatch.reform(|event: Event| {
        Action::Arrange(Arrange::SetIrMode(IrMode::SideBySide(
            event.target_unchecked_into::<HtmlSelectElement>().value().parse().ok(),
        )))
    });
    let has_ir = |status| {
        matches!(status, StageStatus::Input | StageStatus::Changed | StageStatus::Unchanged) || store.document.is_log
    };
    let stages: Vec<_> = store.stages().iter().enumerate().filter(|(_, stage)| has_ir(stage.status)).collect();
    // The worker shows the nearest stage that has IR.
    let chosen =
        chosen.and_then(|chosen| stages.iter().map(|(index, _)| *index).min_by_key(|index| index.abs_diff(chosen)));
    html! {
        <select aria-label="Stage to compare with" {onchange}>
            <option value="" selected={chosen.is_none()}>{"Just before"}</option>
            for (number, (index, stage)) in stages.into_iter().enumerate() {
                <option value={index.to_string()} selected={chosen == Some(index)}>
                    {format!("{}. After {}", number + 1, stage.name)}
                </option>
            }
        </select>
    }
}
