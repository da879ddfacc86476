//! The program in the editor.

pub(super) mod document;
pub(super) mod hover;
mod pasted;
pub(super) mod tablegen;

use super::{Document, PaneId, State};
use crate::shared::Shared;
use toyground_core::playground::QuickFix;
use toyground_core::playground::{Bookmark, Language, PassEntry};

#[derive(Clone, Debug, PartialEq)]
pub enum Edit {
    /// The editor's whole text.
    Text(String),
    /// Names the program, which makes a draft of it.
    Rename(String),
    NewProgram,
    Open(Document, Bookmark),
    /// Opens the link in a URL's fragment, if it holds one.
    OpenFragment(String),
    SwitchLanguage(Language),
    SetPasses {
        passes: Vec<PassEntry>,
        /// The entry of `passes` whose stage to go to.
        show: Option<usize>,
    },
    /// Whether MLIRGen puts scalar variables in slots.
    SetSlots(bool),
    /// With `None`, all of the text is the program.
    PickChunk(Option<usize>),
    /// Those of a `RUN` line, which may name some that Toyground lacks.
    UsePasses(Vec<PassEntry>),
    /// A shell command for `mlir-opt`, and any IR after it.
    UseCommand(String),
    Fix(QuickFix),
    /// Brings the file's script forward, or else its program.
    ShowScript(bool),
    /// Puts the editor's caret at this offset.
    MoveCaret(u32),
    /// The editor wants the name at this offset explained.
    Explain(u32),
}

impl State {
    pub(super) fn edit_document(&mut self, action: Edit) {
        match action {
            Edit::Text(source) => self.type_or_paste(source),
            Edit::Rename(name) => self.rename(&name),
            Edit::NewProgram => self.new_program(),
            Edit::Open(document, bookmark) => self.open(document, bookmark),
            Edit::OpenFragment(fragment) => {
                if self.open_lesson_fragment(&fragment) {
                    self.stop_presenting();
                } else if !self.open_deck_fragment(&fragment) {
                    self.open_fragment(&fragment);
                }
            }
            Edit::SwitchLanguage(language) => self.switch_language(language),
            Edit::SetPasses { passes, show } => self.set_passes(passes, show),
            Edit::SetSlots(has_slots) => self.document.change(|program| program.has_slots = has_slots),
            Edit::PickChunk(chunk) => self.pick_chunk(chunk),
            Edit::UsePasses(passes) => self.use_passes(passes),
            Edit::UseCommand(text) => self.use_command(&text),
            Edit::Fix(fix) => self.apply_fix(fix),
            Edit::ShowScript(is_shown) => {
                self.layout.show_tablegen(false);
                self.layout.widen_source(is_shown);
                self.script_request = Some(Shared::new(is_shown));
            }
            Edit::MoveCaret(offset) => {
                self.layout.maximized.take_if(|pane| *pane != PaneId::Source);
                self.layout.show_tablegen(false);
                self.caret_request = Some(Shared::new(offset));
            }
            Edit::Explain(offset) => self.hover.asked_at = Some(offset),
        }
    }
}
