//! The pipeline editor. Each change compiles at once.

use super::options::option_control;
use crate::browser::focus;
use crate::examples::TO_SSA;
use crate::state::{Action, BrowserEffect, Edit};
use crate::state::{Overlay, Panel};
use crate::store::Store;
use crate::widgets::{Field, Icon, prose};
use toyground_core::playground::Language;
use toyground_core::playground::*;
use web_sys::HtmlInputElement;
use yew::prelude::*;

#[component]
pub fn PipelineEditor(store: &Store) -> Html {
    let catalog = store.views.catalog.view().cloned().unwrap_or_default();
    let passes = &store.document.program.passes;
    let preset = |preset: &Preset| {
        let onclick = store.on(Edit::SetPasses { passes: preset.passes.clone(), show: None });
        html! {
            <button class="preset" aria-pressed={(preset.passes == *passes).to_string()}
                title={preset.summary.replace('`', "")} {onclick}>{&preset.name}</button>
        }
    };
    html! {
        <>
            <h2>{"Presets"}</h2>
            <div class="presets">{for catalog.presets.iter().map(preset)}</div>
            if store.document.program.language == Language::Toy {
                {slots_option(store)}
            }
            <h2>{"Passes, in order"}</h2>
            if passes.is_empty() { <p class="muted">{"None yet. Add one below."}</p> }
            <ol class="pass-entries" tabindex="-1">
                {for (0..passes.len()).map(|index| entry(index, &catalog, store))}
            </ol>
            <p class="lowering-offer">
                <button class="link" onclick={store.on(Overlay::ShowPanel(Some(Panel::Lowering)))}>
                    {"Which passes lead on to LLVM?"}
                </button>
            </p>
            <AddPass ..store.clone() />
            {text_form(store)}
        </>
    }
}

fn slots_option(store: &Store) -> Html {
    let program = &store.document.program;
    let passes = parse_pipeline(TO_SSA).unwrap_or_default();
    let lacks_promotion = !program.passes.iter().any(|pass| pass.name == "mem2reg");
    let promote = store.on(Edit::SetPasses { show: Some(passes.len() - 1), passes });
    html! {
        <>
            <h2>{"MLIRGen"}</h2>
            <div class="pass-entry">
                <label title="Each scalar variable becomes a memref.alloca, with loads and stores, for mem2reg to turn into SSA values">
                    <input type="checkbox" checked={program.has_slots} onchange={store.on(Edit::SetSlots(!program.has_slots))} />
                    {"Scalar variables in slots"}
                    <span aria-hidden="true" title="Toyground's own. The tutorial has no such option">{"†"}</span>
                </label>
            </div>
            if program.has_slots && lacks_promotion {
                <p class="lowering-offer">
                    <button class="link" onclick={promote.reform(|event| {
                        // This button goes with the click.
                        focus::give_to(".pass-entries");
                        event
                    })}>{"Use the passes that end in mem2reg"}</button>
                </p>
            }
        </>
    }
}

/// A handler that edits a copy of the pipeline. `change` returns the entry whose stage to show.
fn editing<E: 'static>(
    store: &Store,
    change: impl Fn(&mut Vec<PassEntry>, E) -> Option<usize> + 'static,
) -> Callback<E> {
    let program = store.document.program.clone();
    store.dispatch.reform(move |event| {
        let mut passes = program.passes.clone();
        let show = change(&mut passes, event);
        Action::Edit(Edit::SetPasses { passes, show })
    })
}

fn entry(index: usize, catalog: &Catalog, store: &Store) -> Html {
    let passes = &store.document.program.passes;
    let pass = &passes[index];
    let name = &passes[index].name;
    let doc = catalog.passes.iter().find(|doc| doc.name == *name);
    let replace = editing(store, move |passes, pass| {
        passes[index] = pass;
        None
    });
    let switched = PassEntry { enabled: !pass.enabled, ..pass.clone() };
    let switch = replace.reform(move |_| switched.clone());
    let next = Some(index + 1).filter(|next| *next < passes.len());
    let remove = editing(store, move |passes, _| {
        passes.remove(index);
        // This button will be another pass's, which a second Enter would remove.
        focus::give_to(".pass-entries");
        None
    });
    html! {
        <li class={classes!((!pass.enabled).then_some("off"))}>
            <div class="pass-entry">
                <label title={doc.map(|doc| doc.summary.replace('`', ""))}>
                    <input type="checkbox" checked={pass.enabled} onchange={switch} />
                    {name}{doc.and_then(dagger)}
                    if doc.is_none() && !pass.enabled { <span class="tag">{"not in Toyground"}</span> }
                    if !pass.anchor.is_empty() { <span class="tag">{format!("in {}", pass.anchor.join(" › "))}</span> }
                </label>
                {move_button(Icon::UP, "up", index, index.checked_sub(1), store)}
                {move_button(Icon::DOWN, "down", index, next, store)}
                {Icon::CROSS.button_once(format!("Remove {name}"), remove)}
            </div>
            // One child however many there are, or Yew would make the row above anew and it would lose the focus.
            <>{for doc.iter().flat_map(|doc| &doc.options).map(|option| option_control(option, pass, &replace))}</>
            if let Some(reason) = failure(index, store) { <p class="field-error">{prose(reason)}</p> }
        </li>
    }
}

fn dagger(doc: &PassDoc) -> Option<Html> {
    doc.is_ours.then(|| html! { <span aria-hidden="true" title="Toyground's own. MLIR has no such pass">{"†"}</span> })
}

/// At the end of the list it is not `disabled`, since it must be able to keep the focus.
fn move_button(icon: Icon, direction: &'static str, from: usize, to: Option<usize>, store: &Store) -> Html {
    let label = AttrValue::from(format!("Move {} {direction}", store.document.program.passes[from].name));
    let onclick = to.map(|to| {
        editing(store, move |passes, _: MouseEvent| {
            passes.swap(from, to);
            // The rows stay in place and swap their contents, so the focus has to follow the pass.
            focus::give_to(&format!(".pass-entries > :nth-child({}) [data-move={direction}]", to + 1));
            Some(to)
        })
    });
    html! {
        <button class="icon-button" data-move={direction} aria-label={&label} title={label}
            aria-disabled={to.is_none().then_some("true")} {onclick}>{icon.draw()}</button>
    }
}

/// Why the pass at this entry failed, if it did.
fn failure(index: usize, store: &Store) -> Option<&String> {
    let passes = &store.views.compilation.as_ref()?.program.passes;
    let is_on_show = *passes == store.document.program.passes && passes[index].enabled;
    let from_the_end = passes.iter().skip(index + 1).filter(|pass| pass.enabled).count();
    let stage = store.stages().iter().nth_back(from_the_end)?;
    stage.reason.as_ref().filter(|_| is_on_show && stage.status == StageStatus::Failed)
}

#[component]
fn AddPass(store: &Store) -> Html {
    let query = use_state(String::new);
    let catalog = store.views.catalog.view().cloned().unwrap_or_default();
    let words = query.to_ascii_lowercase();
    let mut found: Vec<_> = catalog.passes.iter().filter(|doc| matches(doc, &words)).collect();
    found.shared_sort_by_key(|doc| !doc.name.contains(words.trim()));
    let choice = |doc: &PassDoc| {
        let name = doc.name.clone();
        let onclick = editing(store, move |passes, _| {
            passes.push(PassEntry::new(&name, ""));
            Some(passes.len() - 1)
        });
        html! {
            <button class="menu-item" aria-label={format!("Add {}", doc.name)} {onclick}>
                <span>{&doc.name}{dagger(doc)}<span class="tag">{&doc.group}</span></span>
                <small>{prose(&doc.summary)}</small>
            </button>
        }
    };
    let oninput = Callback::from({
        let query = query.clone();
        move |event: InputEvent| query.set(event.target_unchecked_into::<HtmlInputElement>().value())
    });
    html! {
        <>
            <h2>{"Add a pass"}</h2>
            <input type="search" aria-label="Search passes" placeholder="Search names and descriptions"
                value={(*query).clone()} {oninput} />
            <div class="pass-choices">
                if found.is_empty() { <p class="muted">{"No pass matches."}</p> }
                {for found.into_iter().map(choice)}
            </div>
        </>
    }
}

fn matches(doc: &PassDoc, lowercase_words: &str) -> bool {
    let text = format!("{} {} {}", doc.name, doc.group, doc.summary).to_ascii_lowercase();
    lowercase_words.split_whitespace().all(|word| text.contains(word))
}

fn text_form(store: &Store) -> Html {
    let program = store.document.program.clone();
    let text = format_pipeline(&program.passes);
    let command = program.opt_command();
    let dispatch = store.dispatch.clone();
    let on_change = Callback::from(move |text: String| {
        if let Some((passes, _)) = split_command(&text) {
            dispatch.emit(Action::Edit(Edit::UsePasses(passes?)));
            return Ok(());
        }
        let mut passes = parse_pipeline(&text)?;
        // The text does not show the passes that are switched off, so it must not delete them.
        for (index, pass) in program.passes.iter().enumerate().filter(|(_, pass)| !pass.enabled) {
            passes.insert(index.min(passes.len()), pass.clone());
        }
        dispatch.emit(Action::Edit(Edit::SetPasses { passes, show: None }));
        Ok(())
    });
    let copy = store.on(BrowserEffect::Copy { what: "Command", text: command.clone() });
    html! {
        <>
            <h2>{"As text"}</h2>
            <Field label="Pipeline text" value={text} multiline=true placeholder="canonicalize,cse, or an mlir-opt command" {on_change} />
            <div class="command">
                <code>{command}</code>
                <button class="button" aria-label="Copy command" onclick={copy}>{"Copy"}</button>
            </div>
        </>
    }
}
