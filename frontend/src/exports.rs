//! The Export menu: what can be copied, and what can be downloaded.

use crate::browser::{download, offline};
use crate::files;
use crate::state::{Action, BrowserEffect, Export, ExportRequest, Overlay, PictureFormat};
use crate::store::Store;
use toyground_core::playground::{ExportFormat, Language, TextKind, TextStage};
use yew::prelude::*;

pub fn menu(store: &Store) -> Html {
    let refusal = store.why_no_export();
    let has_step = store.stage().is_some() && refusal.is_none();
    let export = |export| has_step.then(|| store.on(Export::Start(export)));
    let exact = ExportFormat::Mlir(store.layout.print_options);
    let command = ExportFormat::MlirOptCommand;
    let on_show = store.text_stage().map_or(exact, ExportFormat::Text);
    let has_graph = has_step && store.views.graph.view().is_some_and(|graph| !graph.nodes.is_empty());
    let picture = |format| has_graph.then(|| store.on(Export::SavePicture(Some(format))));
    let document = store.document.clone();
    let dispatch = store.dispatch.clone();
    let save_source = store.dispatch.reform(move |_| {
        let extension = match document.program.language {
            _ if document.is_log => "log",
            Language::Toy => "toy",
            Language::Mlir => "mlir",
        };
        let name = files::name(&document.title, "", extension);
        download::save(&name, download::ANY_TYPE, document.program.source.as_bytes(), &dispatch);
        Action::Overlay(Overlay::ShowPanel(None))
    });
    let save_tablegen = store.on(BrowserEffect::Download {
        name: files::name(&store.document.title, "", "td"),
        text: store.document.program.td.clone(),
    });
    let text = |stage: &TextStage| {
        let (label, summary) = match stage.kind {
            TextKind::Llvm => ("Copy LLVM IR", "The whole module, for lli or clang"),
            _ => ("Copy WebAssembly", "The whole module, in the text format"),
        };
        item(label, summary, export(ExportRequest::Copy(ExportFormat::Text(stage.kind))))
    };
    html! {
        <>
            if let Some(why) = refusal { <p class="menu-note" role="note"><span class="bad">{why}</span></p> }
            {item("Copy IR", "This step, in MLIR's exact text", export(ExportRequest::Copy(exact)))}
            {item("Copy for mlir-opt", "Use with --allow-unregistered-dialect",
                export(ExportRequest::Copy(ExportFormat::MlirOpt)))}
            if !store.document.is_log {
                {item("Copy this pass as a command", "A shell command for real mlir-opt", export(ExportRequest::Copy(command)))}
            }
            {for store.text_stages().iter().map(text)}
            {item("Edit from here", if store.document.is_log { "Open this IR as a program" } else { "Open this IR as source, with the remaining passes" }, export(ExportRequest::EditFromHere))}
            <hr />
            if !store.document.is_log {
                {item("Download the source", "The text in the editor", Some(save_source))}
            } else if store.document.log_file.is_none() {
                {item("Download the log", "All its lines, as they came", Some(save_source))}
            }
            if store.document.program.has_td() {
                {item("Download the TableGen", "Your ops and patterns, for mlir-tblgen", Some(save_tablegen))}
            }
            {item("Download this stage", "The text of the step on show", export(ExportRequest::Download(on_show)))}
            {item("Download the graph as SVG", "For slides and papers, at any size", picture(PictureFormat::Svg))}
            {item("Download the graph as PNG", "For programs that take no SVG", picture(PictureFormat::Png))}
            if offline::is_finished_site() {
                <hr />
                <a class="menu-item" href={offline::SINGLE_FILE} download={offline::SINGLE_FILE}>
                    <span>{"Download Toyground"}</span>
                    <small>{"One file that runs from a memory stick"}</small>
                </a>
                if offline::is_site_kept() {
                    <p class="menu-note">{"This browser has kept the site for use offline."}</p>
                }
            }
        </>
    }
}

fn item(label: &'static str, summary: &'static str, onclick: Option<Callback<MouseEvent>>) -> Html {
    html! {
        <button class="menu-item" disabled={onclick.is_none()} {onclick}>
            <span>{label}</span>
            <small>{summary}</small>
        </button>
    }
}
