//! Taking a file from the visitor, who picks it, drops it on the page, or pastes its text.

use super::dom;
use crate::files::{self, Opened};
use crate::state::{Action, Notice, Overlay, StorageEffect};
use crate::state::{Document, Edit, LogFile, PASTED_LOG};
use gloo::events::{EventListener, EventListenerOptions, EventListenerPhase};
use gloo::file::Blob;
use gloo::file::futures::read_as_bytes;
use gloo::file::{File, FileList};
use gloo::utils::{document_element, window};
use toyground_core::playground::encoding_of;
use toyground_core::playground::{is_log, split_command};
use wasm_bindgen::JsCast;
use wasm_bindgen_futures::spawn_local;
use web_sys::ClipboardEvent;
use web_sys::{DragEvent, HtmlInputElement, TextDecoder};
use yew::prelude::*;

const FILE_PICKER: &str = "file-picker";
const BACKUP_PICKER: &str = "backup-picker";
const ANSWERS_PICKER: &str = "answers-picker";

const MOST_WARNINGS: usize = 5;

/// Makes sense of a file's name and text.
type Interpret = fn(&str, String) -> Result<Opened, String>;

/// The page's file inputs. They outlive the menus that use them, so that a choice is never made into thin air.
pub fn pickers(dispatch: &Callback<Action>) -> Html {
    let picker = |id: &'static str, interpret: Interpret| {
        let dispatch = dispatch.clone();
        let onchange = move |event: Event| {
            let input = event.target_unchecked_into::<HtmlInputElement>();
            open_list(input.files(), interpret, &dispatch);
            // Otherwise the same file could not be picked again.
            input.set_value("");
        };
        html! { <input {id} type="file" hidden=true multiple={id == ANSWERS_PICKER} {onchange} /> }
    };
    html! {
        <>
            {picker(FILE_PICKER, files::interpret)}
            {picker(BACKUP_PICKER, |_, text| files::read_backup(&text))}
            {picker(ANSWERS_PICKER, |_, text| files::read_table(&text))}
        </>
    }
}

pub fn pick(_: MouseEvent) {
    click(FILE_PICKER);
}

pub fn pick_backup(_: MouseEvent) {
    click(BACKUP_PICKER);
}

pub fn pick_answers(_: MouseEvent) {
    click(ANSWERS_PICKER);
}

fn click(picker: &str) {
    if let Some(input) = gloo::utils::document().get_element_by_id(picker) {
        input.unchecked_into::<HtmlInputElement>().click();
    }
}

/// These listen ahead of the editor, which would paste a dropped file into the text that it has.
pub fn listen_for_drops(dispatch: &Callback<Action>) -> [EventListener; 3] {
    let options = EventListenerOptions { phase: EventListenerPhase::Capture, passive: false };
    ["dragover", "dragleave", "drop"].map(|kind| {
        let dispatch = dispatch.clone();
        EventListener::new_with_options(&window(), kind, options, move |event| {
            let data = event.unchecked_ref::<DragEvent>().data_transfer();
            let Some(data) = data.filter(|data| data.types().includes(&"Files".into(), 0)) else { return };
            event.prevent_default();
            event.stop_propagation();
            let _ = document_element().class_list().toggle_with_force("awaits-drop", kind == "dragover");
            if kind == "drop" {
                open_list(data.files(), files::interpret, &dispatch);
            }
        })
    })
}

fn open_list(files: Option<web_sys::FileList>, interpret: Interpret, dispatch: &Callback<Action>) {
    open(files.map(FileList::from).map(|files| files.to_vec()).unwrap_or_default(), interpret, dispatch);
}

/// This listens ahead of the editor, for text that is not meant to go into it.
pub fn listen_for_pastes(dispatch: &Callback<Action>) -> EventListener {
    let dispatch = dispatch.clone();
    let options = EventListenerOptions { phase: EventListenerPhase::Capture, passive: false };
    EventListener::new_with_options(&window(), "paste", options, move |event| {
        let data = event.unchecked_ref::<ClipboardEvent>().clipboard_data();
        let Some(text) = data.and_then(|data| data.get_data("text/plain").ok()) else { return };
        let is_for_log = dom::closest(event, ".editor.log").is_some();
        let is_for_program = dom::closest(event, ".editor.program").is_some();
        let is_for_field =
            !is_for_log && !is_for_program && dom::closest(event, "input, textarea, .cm-editor").is_some();
        let command = split_command(&text).filter(|_| is_for_program && !text.trim_start().starts_with("//"));
        if is_for_field {
            return;
        } else if is_log(&text) && (!is_for_program || text.len() as u64 > files::SMALL_LOG_BYTES) {
            open(vec![File::new(PASTED_LOG, &*text)], files::interpret, &dispatch);
        } else if is_for_log {
            open(vec![File::new("Pasted.mlir", &*text)], files::interpret, &dispatch);
        } else if command.is_some_and(|(_, rest)| rest.trim().is_empty()) {
            dispatch.emit(Edit::UseCommand(text).into());
        } else {
            return;
        }
        event.prevent_default();
        event.stop_propagation();
    })
}

/// Of several files, only one can be on show. But a class hands in many tables, and their lesson may come with them.
fn open(mut files: Vec<File>, interpret: Interpret, dispatch: &Callback<Action>) {
    let dispatch = dispatch.clone();
    // The tables come last, since they are marked against the lesson that is open.
    let tables: Vec<_> = files.extract_if(.., |file| files::is_table(&file.name())).collect();
    spawn_local(async move {
        let mut warnings = Vec::new();
        for file in files.first().into_iter().chain(&tables) {
            match read(file, interpret).await {
                Ok(opened) => dispatch.emit(StorageEffect::OpenFile(opened).into()),
                Err(why) => warnings.push(format!("`{}` was not opened: {why}.", file.name())),
            }
        }
        if let [first, _, ..] = &files[..]
            && warnings.is_empty()
        {
            warnings.push(format!("Toyground shows one file at a time, so it opened only `{}`.", first.name()));
        }
        if warnings.len() > MOST_WARNINGS {
            let rest = warnings.drain(MOST_WARNINGS..).count();
            warnings.push(format!("Nor were {rest} more."));
        }
        if !warnings.is_empty() {
            dispatch.emit(Overlay::Notify(Some(Notice::warning(warnings.join(" ")))).into());
        }
    });
}

async fn read(file: &File, interpret: Interpret) -> Result<Opened, String> {
    let name = file.name();
    let bytes = file.size();
    let as_log = || Opened::Program(Document::of_log_file(&name, LogFile { blob: Blob::clone(file), bytes }));
    if bytes > files::SMALL_LOG_BYTES
        && files::is_large_log(&name, bytes, &text_of(&file.slice(0, files::SMALL_LOG_BYTES)).await?)?
    {
        return Ok(as_log());
    }
    files::check_size(&name, bytes)?;
    let text = text_of(file).await?;
    if files::is_large_log(&name, bytes, &text)? { Ok(as_log()) } else { interpret(&name, text) }
}

pub(super) async fn text_of(blob: &Blob) -> Result<String, String> {
    let bytes = read_as_bytes(blob).await.map_err(|_| "it cannot be read, or is a folder")?;
    let text = TextDecoder::new_with_label(encoding_of(&bytes)?).and_then(|it| it.decode_with_u8_array(&bytes));
    text.map_err(|_| "its text cannot be decoded".into())
}
