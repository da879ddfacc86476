//! The document's second text: the learner's ops and patterns.

use crate::shared::Shared;
use crate::state::{Document, Notice, Origin, OutputTab, PaneId, State};
use crate::templates::TEMPLATES;
use toyground_core::playground::{Bookmark, PassEntry, Program, SavedPosition, TextRange};

const PASS: &str = "apply-patterns";

#[derive(Clone, Debug, PartialEq)]
pub enum EditTableGen {
    /// Brings its tab forward, or else that of the program.
    Show(bool),
    /// The editor's whole text.
    Text(String),
    /// Nothing has been typed for a moment since the edit with this number.
    Pause(u32),
    /// Puts other text in the editor, where Undo takes it back.
    Replace(String),
    /// A place in [`TEMPLATES`].
    StartFrom(usize),
    /// Adds the pattern of the step on show.
    CopyPattern,
    AddPass,
    /// Shows this part of it.
    Reveal(TextRange),
    OpenCounterexample(String, Program),
    /// Returns to the program from which it was opened, with any changes to the TableGen.
    LeaveCounterexample,
}

#[derive(Clone, Default)]
pub struct TableGenEditor {
    /// These count the keys typed, and the texts that the editor must take over.
    pub edits: u32,
    pub replacements: u32,
    /// Patterns are tested only in a pause, so that the worker is free for the next key.
    pub(in crate::state) is_typing: bool,
    /// Each request is a new `Shared`, so that the editor obeys the same one twice.
    pub reveal_request: Option<Shared<TextRange>>,
    /// The text has come along from the document of the other language, and goes back there too.
    pub(in crate::state) is_carried: bool,
    /// While a counterexample is open, where it was opened from.
    pub way_back: Option<(Document, Bookmark)>,
}

impl State {
    pub(in crate::state) fn edit_tablegen(&mut self, action: EditTableGen) {
        match action {
            EditTableGen::Show(is_shown) => self.show_tablegen(is_shown),
            EditTableGen::Text(td) if td == self.document.program.td => {}
            EditTableGen::Text(td) => {
                self.document.change(|program| program.td = td);
                self.tablegen.edits += 1;
                self.tablegen.is_typing = true;
            }
            EditTableGen::Pause(edit) => self.tablegen.is_typing &= edit != self.tablegen.edits,
            EditTableGen::Replace(td) => self.replace_tablegen(td),
            EditTableGen::StartFrom(index) => self.start_from(index),
            EditTableGen::CopyPattern => self.copy_pattern(),
            EditTableGen::AddPass => self.add_pattern_pass(),
            EditTableGen::Reveal(range) => self.reveal_tablegen(range),
            EditTableGen::OpenCounterexample(pattern, program) => self.open_counterexample(&pattern, program),
            EditTableGen::LeaveCounterexample => self.leave_counterexample(),
        }
    }

    fn show_tablegen(&mut self, is_shown: bool) {
        self.layout.show_tablegen(is_shown);
        self.layout.maximized.take_if(|pane| *pane != PaneId::Source);
        self.front_pane = Some(PaneId::Source);
    }

    fn reveal_tablegen(&mut self, range: TextRange) {
        self.show_tablegen(true);
        self.panel = None;
        self.tablegen.reveal_request = Some(Shared::new(range));
    }

    fn replace_tablegen(&mut self, td: String) {
        self.document.change(|program| program.td = td.replace("\r\n", "\n").replace('\r', "\n"));
        self.tablegen.replacements += 1;
        self.show_tablegen(true);
    }

    /// A program of the learner's stays, if the template suits its language.
    fn start_from(&mut self, index: usize) {
        let template = &TEMPLATES[index];
        let program = template.program();
        let is_own = self.document.origin != Origin::Provided || self.role().is_some();
        if is_own && program.language == self.document.program.language && !self.document.program.is_blank() {
            self.replace_tablegen(program.td);
            return self.add_pattern_pass();
        }
        let document = Document::new(template.title, program, Origin::Provided);
        let back = super::Edit::Open(self.document.clone().off_the_address_bar(), self.bookmark.clone());
        self.open(document, Bookmark::default());
        let notice = Notice::info("The template comes with a program in its own language.");
        self.notice = is_own.then(|| notice.offering("Go back", back));
        self.show_tablegen(true);
    }

    fn open_counterexample(&mut self, pattern: &str, program: Program) {
        let here = (self.document.clone().off_the_address_bar(), self.bookmark.clone());
        let way_back = self.tablegen.way_back.take().unwrap_or(here);
        let at_end = Bookmark { position: Some(SavedPosition::End), selection: None };
        self.open(Document::new(format!("Counterexample to {pattern}"), program, Origin::Provided), at_end);
        self.execution.tab = OutputTab::Printed;
        self.tablegen.way_back = Some(way_back);
    }

    fn leave_counterexample(&mut self) {
        let Some((mut document, bookmark)) = self.tablegen.way_back.take() else { return };
        let td = &self.document.program.td;
        if document.program.td != *td {
            document.change(|program| program.td.clone_from(td));
        }
        self.open(document, bookmark);
    }

    fn copy_pattern(&mut self) {
        let Some(pattern) = self.pattern_on_show().cloned() else { return };
        let Some(text) = pattern.text else { return };
        let td = with_pattern(&self.document.program.td, &pattern.needs, &text);
        let start = td.rfind(&text).map_or(0, |start| td[..start].encode_utf16().count() as u32);
        self.replace_tablegen(td);
        self.add_pattern_pass();
        self.reveal_tablegen(TextRange { from: start, to: start + text.encode_utf16().count() as u32 });
    }

    /// It comes first, before the built-in patterns have taken what the learner's are looking for.
    fn add_pattern_pass(&mut self) {
        if self.lacks_pattern_pass() {
            let passes = [vec![PassEntry::new(PASS, "")], self.document.program.passes.clone()].concat();
            self.set_passes(passes, Some(0));
        }
    }

    pub fn lacks_pattern_pass(&self) -> bool {
        !self.document.program.passes.iter().any(|pass| pass.name == PASS && pass.enabled)
    }

    pub fn pattern_on_show(&self) -> Option<&toyground_core::playground::PatternView> {
        self.views.ir.view().filter(|_| self.ir_is_of_this_position() && self.text_stage().is_none())?.pattern.as_ref()
    }
}

/// Includes go to the top, and the rest to the end. What the text has already is not added again.
fn with_pattern(td: &str, needs: &[String], pattern: &str) -> String {
    let is_defined = |def: &str| {
        def.lines().find(|line| line.starts_with("def ")).is_some_and(|line| {
            let name = line.split_whitespace().nth(1);
            td.lines().any(|own| own.starts_with("def ") && own.split_whitespace().nth(1) == name)
        })
    };
    let (includes, defs): (Vec<_>, Vec<_>) =
        needs.iter().map(String::as_str).partition(|need| need.starts_with("include"));
    let mut text: String =
        includes.into_iter().filter(|include| !td.contains(include)).map(|it| format!("{it}\n")).collect();
    text += td;
    for def in defs.into_iter().chain([pattern]).filter(|def| !is_defined(def)) {
        text = format!("{}\n\n{def}\n", text.trim_end());
    }
    text
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_copy_brings_what_it_needs_once() {
        let needs = ["include \"a.td\"", "include \"b.td\"", "def Help : X;"].map(String::from);
        let once = with_pattern("include \"b.td\"\n", &needs, "// Note\ndef P : Y;");
        assert_eq!(once, "include \"a.td\"\ninclude \"b.td\"\n\ndef Help : X;\n\n// Note\ndef P : Y;\n");
        assert_eq!(with_pattern(&once, &needs, "// Note\ndef P : Y;"), once);
    }
}
