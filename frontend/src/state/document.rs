//! The program in the editor, and the ways in which it changes or is replaced.

use super::{Action, Layout, Notice, State};
use crate::examples;
use crate::shared::Shared;
use crate::storage::DraftVersion;
use toyground_core::playground::*;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Document {
    pub title: String,
    pub program: Shared<Program>,
    pub origin: Origin,
    pub has_unsaved_changes: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Origin {
    /// An example or a stage's IR, untouched.
    #[default]
    Provided,
    /// The link in the address bar, untouched.
    Link,
    /// The visitor's own work, and the draft that it was last saved as.
    Own(Option<DraftVersion>),
}

impl Document {
    pub fn new(title: impl Into<String>, mut program: Program, origin: Origin) -> Self {
        // The editor counts a line break as one unit, and the compiler's ranges must agree with it.
        program.source = program.source.replace("\r\n", "\n").replace('\r', "\n");
        Document { title: title.into(), program: Shared::new(program), origin, has_unsaved_changes: false }
    }

    /// For a document that is set aside: by the time it returns, its link has left the address bar.
    pub fn off_the_address_bar(self) -> Self {
        if self.origin == Origin::Link { Document { origin: Origin::Provided, ..self } } else { self }
    }

    fn change(&mut self, change: impl FnOnce(&mut Program)) {
        let mut program = (*self.program).clone();
        change(&mut program);
        self.program = Shared::new(program);
        self.has_unsaved_changes = true;
        if !matches!(self.origin, Origin::Own(_)) {
            self.origin = Origin::Own(None);
        }
    }
}

impl State {
    pub(super) fn edit(&mut self, source: String) {
        self.document.change(|program| program.source = source);
        // Its span is one of the old text.
        self.selection = None;
        self.bookmark.selection = None;
    }

    pub(super) fn open(&mut self, document: Document, bookmark: Bookmark) {
        let left = (std::mem::replace(&mut self.document, document), std::mem::replace(&mut self.bookmark, bookmark));
        if self.opening > 0 && left.0.program.language != self.document.program.language {
            self.parked = Some((left.0.off_the_address_bar(), left.1));
        }
        self.opening += 1;
        self.folds.clear();
        self.layout.iterations = Default::default();
        self.layout.text = None;
        self.front_pane = None;
        self.rewind();
        self.selection = None;
        self.bookmark_lags = false;
        self.views.check = None;
        self.errand = None;
        self.panel = None;
        self.notice = None;
    }

    pub(super) fn open_fragment(&mut self, fragment: &str) {
        match Link::from_fragment(fragment) {
            Ok(None) => {}
            Ok(Some(link)) => {
                self.open(Document::new("From a link", link.program, Origin::Link), link.bookmark);
                (self.layout, self.slides.is_playing) = (Layout::from_json(link.layout), false);
                self.notice = link.warning.map(Notice::warning);
            }
            Err(error) => self.notice = Some(Notice::warning(error.to_string())),
        }
    }

    /// A working program makes way for one in the other language. Any other text may have been meant for that language
    /// all along, and stays.
    pub(super) fn switch_language(&mut self, language: Language) {
        let program = self.document.program.clone();
        if program.language == language {
            return;
        }
        let works = self.views.check.as_ref().is_some_and(|check| check.compiled && check.program == program);
        if works && !program.source.trim().is_empty() {
            let parked = self.parked.take().filter(|(document, _)| document.program.language == language);
            let (document, bookmark) = parked.unwrap_or_else(|| (examples::first(language), Bookmark::default()));
            return self.open(document, bookmark);
        }
        let mut document = self.document.clone();
        document.change(|program| {
            if program.passes == default_pipeline(program.language) {
                program.passes = default_pipeline(language);
            }
            program.language = language;
        });
        self.open(document, Bookmark::default());
        self.parked = None;
    }

    pub(super) fn set_passes(&mut self, passes: Vec<PassEntry>, show: Option<usize>) {
        if let Some(entry) = show {
            let index = passes.iter().take(entry).filter(|pass| pass.enabled).count();
            self.bookmark.position = Some(SavedPosition::Pass { index, step: None });
            self.bookmark_lags = false;
            self.layout.text = None;
        }
        self.document.change(|program| program.passes = passes);
    }

    pub(super) fn edit_from_here(&mut self, exported: Exported) {
        let title = match self.stage() {
            Some(stage) if !matches!(stage.status, StageStatus::Ast | StageStatus::Input) => {
                format!("IR at {}", stage.name)
            }
            _ => "IR before any pass".into(),
        };
        let back = Action::Open(self.document.clone().off_the_address_bar(), self.bookmark.clone());
        let program = Program { source: exported.text, language: Language::Mlir, passes: exported.remaining_passes };
        self.open(Document::new(title, program, Origin::Provided), Bookmark::default());
        self.layout.maximized = None;
        self.notice =
            Some(Notice::info("The IR is now the source, with the passes still to come.").offering("Go back", back));
    }
}
