//! Taking a file from the visitor, who picks it or drops it on the page.

use crate::files::{self, Opened};
use crate::state::{Action, Notice, Overlay, StorageEffect};
use gloo::events::{EventListener, EventListenerOptions, EventListenerPhase};
use gloo::file::futures::read_as_bytes;
use gloo::file::{File, FileList};
use gloo::utils::{document_element, window};
use toyground_core::playground::encoding_of;
use wasm_bindgen::JsCast;
use wasm_bindgen_futures::spawn_local;
use web_sys::{DragEvent, HtmlInputElement, TextDecoder};
use yew::prelude::*;

const FILE_PICKER: &str = "file-picker";
const BACKUP_PICKER: &str = "backup-picker";

/// Makes sense of a file's name and text.
type Interpret = fn(&str, String) -> Result<Opened, String>;

/// The page's file inputs. They outlive the menus that use them, so that a choice is never made into thin air.
pub fn pickers(dispatch: &Callback<Action>) -> Html {
    let picker = |id: &'static str, interpret: Interpret| {
        let dispatch = dispatch.clone();
        let onchange = move |event: Event| {
            let input = event.target_unchecked_into::<HtmlInputElement>();
            open_first(input.files(), interpret, &dispatch);
            // Otherwise the same file could not be picked again.
            input.set_value("");
        };
        html! { <input {id} type="file" hidden=true {onchange} /> }
    };
    html! { <>{picker(FILE_PICKER, files::interpret)}{picker(BACKUP_PICKER, |_, text| files::read_backup(&text))}</> }
}

pub fn pick(_: MouseEvent) {
    click(FILE_PICKER);
}

pub fn pick_backup(_: MouseEvent) {
    click(BACKUP_PICKER);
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
                open_first(data.files(), files::interpret, &dispatch);
            }
        })
    })
}

fn open_first(files: Option<web_sys::FileList>, interpret: Interpret, dispatch: &Callback<Action>) {
    let Some(files) = files.map(FileList::from).filter(|files| !files.is_empty()) else { return };
    let dispatch = dispatch.clone();
    spawn_local(async move {
        let file = &files[0];
        let warn = |text| dispatch.emit(Action::Overlay(Overlay::Notify(Some(Notice::warning(text)))));
        match read(file, interpret).await {
            Ok(opened) => {
                dispatch.emit(StorageEffect::OpenFile(opened).into());
                if files.len() > 1 {
                    warn(format!("Toyground shows one file at a time, so it opened only `{}`.", file.name()));
                }
            }
            Err(why) => warn(format!("`{}` was not opened: {why}.", file.name())),
        }
    });
}

async fn read(file: &File, interpret: Interpret) -> Result<Opened, String> {
    files::check_size(&file.name(), file.size())?;
    let bytes = read_as_bytes(file).await.map_err(|_| "it cannot be read, or is a folder")?;
    let text = TextDecoder::new_with_label(encoding_of(&bytes)?).and_then(|it| it.decode_with_u8_array(&bytes));
    interpret(&file.name(), text.map_err(|_| "its text cannot be decoded")?)
}
