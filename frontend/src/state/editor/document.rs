//! The program in the editor, and the ways in which it changes or is replaced.

use crate::examples;
use crate::shared::Shared;
use crate::state::log::{LogFile, LogState};
use crate::state::{Action, Edit, Layout, Notice, PaneId, State};
use crate::storage::Version;
use toyground_core::playground::*;

const UNTITLED: &str = "Untitled";
pub const PASTED_LOG: &str = "Pasted log";

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Document {
    pub title: String,
    pub renamed_from: Option<String>,
    pub program: Shared<Program>,
    /// The schedule that the program races against.
    pub pinned: Option<Shared<Program>>,
    pub origin: Origin,
    pub has_unsaved_changes: bool,
    /// It is the log of another compiler: either the program's source, or `log_file`.
    pub is_log: bool,
    pub log_file: Option<Shared<LogFile>>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Origin {
    /// An example or a stage's IR, untouched.
    #[default]
    Provided,
    /// The link in the address bar, untouched.
    Link,
    /// The visitor's own work, and the version that it was last saved as.
    Own(Option<Version>),
}

impl Origin {
    pub fn version(self) -> Option<Version> {
        if let Origin::Own(version) = self { version } else { None }
    }
}

impl Document {
    pub fn new(title: impl Into<String>, mut program: Program, origin: Origin) -> Self {
        // The editor counts a line break as one unit, and the compiler's ranges must agree with it.
        for text in [&mut program.source, &mut program.td] {
            *text = text.replace("\r\n", "\n").replace('\r', "\n");
        }
        let is_log = program.is_log();
        if is_log {
            program = Program::new(program.source, Language::Mlir, Vec::new());
        }
        Document { title: title.into(), program: Shared::new(program), origin, is_log, ..Document::default() }
    }

    /// Of a file or a paste. Text with `// -----` lines is a test, whose parts seldom compile as one.
    pub fn of_text(title: &str, text: String, language: Language, origin: Origin) -> Self {
        let chunk = (language == Language::Mlir && has_chunks(&text)).then_some(0);
        Document::new(title, Program { chunk, ..Program::new(text, language, default_pipeline(language)) }, origin)
    }

    pub fn of_log_file(title: &str, file: LogFile) -> Self {
        let empty = Document::new(title, Program::new("", Language::Mlir, Vec::new()), Origin::Provided);
        Document { is_log: true, log_file: Some(Shared::new(file)), ..empty }
    }

    /// No draft and no link can hold it.
    pub fn is_too_large(&self) -> bool {
        let bytes = self.pinned.iter().chain([&self.program]).map(|program| program.source.len() + program.td.len());
        self.log_file.is_some() || bytes.sum::<usize>() > Link::MOST_BYTES
    }

    pub fn with_pinned(self, pinned: Option<Program>) -> Self {
        Document { pinned: pinned.map(Shared::new), ..self }
    }

    /// As links and storage hold it.
    pub fn pinned_program(&self) -> Option<Program> {
        self.pinned.as_deref().cloned()
    }

    /// Returns the one that was pinned before.
    pub(in crate::state) fn pin(&mut self, pinned: Option<Shared<Program>>) -> Option<Shared<Program>> {
        self.mark_as_edited();
        std::mem::replace(&mut self.pinned, pinned)
    }

    /// The title before the visitor gave it a name. It tells which lesson a document belongs to.
    pub fn first_title(&self) -> &str {
        self.renamed_from.as_ref().unwrap_or(&self.title)
    }

    /// For a document that is set aside: by the time it returns, its link has left the address bar.
    pub fn off_the_address_bar(self) -> Self {
        if self.origin == Origin::Link { Document { origin: Origin::Provided, ..self } } else { self }
    }

    pub(in crate::state) fn change(&mut self, change: impl FnOnce(&mut Program)) {
        let mut program = (*self.program).clone();
        change(&mut program);
        self.program = Shared::new(program);
        self.mark_as_edited();
    }

    fn mark_as_edited(&mut self) {
        self.has_unsaved_changes = true;
        if !matches!(self.origin, Origin::Own(_)) {
            self.origin = Origin::Own(None);
        }
    }
}

fn has_chunks(text: &str) -> bool {
    text.contains(CHUNK_MARKER) && chunks(text, CHUNK_MARKER).len() > 1
}

impl State {
    /// A log opens as a document of its own, so the draft that it is pasted over stays as it is.
    pub(in crate::state) fn type_or_paste(&mut self, source: String) {
        let old = self.document.program.clone();
        if source == old.source || self.document.is_log {
            return;
        }
        if is_log(&source) && !is_log(&old.source) {
            let back = Edit::Open(self.document.clone().off_the_address_bar(), self.bookmark.clone());
            let mut log = Document::of_text(PASTED_LOG, source, Language::Mlir, Origin::Provided);
            log.mark_as_edited();
            self.open(log, Bookmark::default());
            self.notice =
                Some(Notice::info("This is a log, so each of its passes is a stage.").offering("Go back", back));
            return;
        }
        let chunk = match has_chunks(&source) {
            false => None,
            true if has_chunks(&old.source) || source.len().abs_diff(old.source.len()) <= CHUNK_MARKER.len() => {
                old.chunk
            }
            true => Some(0),
        };
        self.edit(source);
        self.document.program.make_mut().chunk = chunk;
    }

    pub(in crate::state) fn edit(&mut self, source: String) {
        self.document.change(|program| program.source = source);
        // Its span is one of the old text.
        self.selection = None;
        self.bookmark.selection = None;
    }

    pub(in crate::state) fn rename(&mut self, name: &str) {
        let document = &mut self.document;
        document.renamed_from = Some(document.first_title().into());
        document.title = Some(name.trim()).filter(|name| !name.is_empty()).unwrap_or(UNTITLED).into();
        document.mark_as_edited();
    }

    /// An empty `main` in the language on show, with the caret inside it.
    pub(in crate::state) fn new_program(&mut self) {
        let language = self.document.program.language;
        let (head, tail) = match language {
            Language::Toy => ("def main() {\n  ", "\n}\n"),
            Language::Mlir => ("func.func @main() {\n  ", "\n  return\n}\n"),
        };
        let mut title = String::from(UNTITLED);
        for number in 2.. {
            if self.drafts.iter().all(|draft| draft.title != title) {
                break;
            }
            title = format!("{UNTITLED} {number}");
        }
        let program = Program::new(format!("{head}{tail}"), language, default_pipeline(language));
        self.open(Document::new(title, program, Origin::Provided), Bookmark::default());
        self.slides.is_playing = false;
        self.layout.maximized = None;
        self.front_pane = Some(PaneId::Source);
        self.caret_request = Some(Shared::new(head.len() as u32));
    }

    pub(in crate::state) fn open(&mut self, document: Document, bookmark: Bookmark) {
        let left = (std::mem::replace(&mut self.document, document), std::mem::replace(&mut self.bookmark, bookmark));
        if self.opening > 0 && left.0.program.language != self.document.program.language {
            self.parked = Some((left.0.clone().off_the_address_bar(), left.1.clone()));
        }
        self.opening += 1;
        self.log = LogState::default();
        if self.document.log_file.is_some() {
            self.log.previous = Some((left.0.clone().off_the_address_bar(), left.1.clone()));
            self.views.drop_compilation();
        }
        if left.0.program.td != self.document.program.td {
            self.definitions = Default::default();
        }
        self.tablegen = Default::default();
        self.layout.show_tablegen(self.layout.tablegen && self.document.program.has_td());
        self.folds.clear();
        self.scroll_request = None;
        self.script_request = None;
        self.execution.racing = Default::default();
        self.layout.iterations = Default::default();
        self.layout.text = None;
        self.front_pane = None;
        self.rewind();
        self.selection = None;
        self.bookmark_lags = false;
        self.views.check = None;
        self.pending_export = None;
        self.panel = None;
        self.notice = None;
    }

    pub(in crate::state) fn open_fragment(&mut self, fragment: &str) {
        match Link::from_fragment(fragment) {
            Ok(None) => {}
            Ok(Some(link)) => {
                let document = Document::new("From a link", link.program, Origin::Link).with_pinned(link.pinned);
                self.open(document, link.bookmark);
                self.show_any_race();
                self.layout = Layout::from_json(link.layout);
                self.slides.is_playing = false;
                self.notice = link.warning.map(Notice::warning);
            }
            Err(error) => self.notice = Some(Notice::warning(error.to_string())),
        }
    }

    /// A working program makes way for one in the other language. Any other text may have been meant for that language
    /// all along, and stays.
    pub(in crate::state) fn switch_language(&mut self, language: Language) {
        let program = self.document.program.clone();
        self.layout.show_tablegen(false);
        if program.language == language {
            return;
        }
        let works = self.views.check.as_ref().is_some_and(|check| check.compiled && check.program == program);
        if self.document.is_log || works && !program.source.trim().is_empty() {
            let parked = self.parked.take().filter(|(document, _)| document.program.language == language);
            let (mut document, bookmark) = parked.unwrap_or_else(|| (examples::first(language), Bookmark::default()));
            // Ops and patterns serve both languages, and would seem lost if they stayed behind.
            let carries = program.has_td() && (self.tablegen.is_carried || !document.program.has_td());
            if carries && document.program.td != program.td {
                document.change(|other| other.td.clone_from(&program.td));
            }
            self.open(document, bookmark);
            self.tablegen.is_carried = carries;
            return;
        }
        self.switch_language_of_text(language);
    }

    pub(in crate::state) fn switch_language_of_text(&mut self, language: Language) {
        if self.document.program.language == language {
            return;
        }
        let mut document = self.document.clone();
        document.change(|program| {
            if program.passes == default_pipeline(program.language) {
                program.passes = default_pipeline(language);
            }
            program.language = language;
            program.chunk = (language == Language::Mlir && has_chunks(&program.source)).then_some(0);
        });
        self.open(document, Bookmark::default());
        self.parked = None;
    }

    pub(in crate::state) fn set_passes(&mut self, passes: Vec<PassEntry>, show: Option<usize>) {
        if let Some(entry) = show {
            let index = passes.iter().take(entry).filter(|pass| pass.enabled).count();
            self.bookmark.position = Some(SavedPosition::Pass { index, step: None });
            self.bookmark_lags = false;
            self.layout.text = None;
        }
        self.document.change(|program| program.passes = passes);
    }

    pub(in crate::state) fn edit_from_here(&mut self, exported: Exported) {
        let title = match self.stage() {
            Some(stage) if !matches!(stage.status, StageStatus::Ast | StageStatus::Input) => {
                format!("IR at {}", stage.name)
            }
            _ => "IR before any pass".into(),
        };
        let back = Action::Edit(Edit::Open(self.document.clone().off_the_address_bar(), self.bookmark.clone()));
        let text = match self.document.is_log {
            true => "This stage is now a program, which you can edit and give passes.",
            false => "The IR is now the source, with the passes still to come.",
        };
        let program = Program {
            td: self.document.program.td.clone(),
            ..Program::new(exported.text, Language::Mlir, exported.remaining_passes)
        };
        self.open(Document::new(title, program, Origin::Provided), Bookmark::default());
        self.layout.maximized = None;
        self.notice = Some(Notice::info(text).offering("Go back", back));
    }
}
