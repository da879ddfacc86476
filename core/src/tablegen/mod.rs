//! The learner's ops, types and patterns, written in TableGen. `docs/tablegen.md` describes the subset.
//!
//! Text becomes records (`files`, `parser`, `evaluate`). `ods` makes ops and types of some, and `drr` patterns of
//! others; both enter the registry as built-in ones do. `check` looks for inputs on which a pattern is wrong.

mod ast;
mod built_in;
pub(crate) mod check;
mod constraint;
mod cpp;
pub(crate) mod drr;
mod evaluate;
mod files;
pub(crate) mod lexer;
pub(crate) mod library;
pub(crate) mod ods;
mod parser;
mod record;

pub(crate) use built_in::registry;
pub use files::{Includer, TableGenFile};

use crate::diagnostic::{Diagnostic, Severity};
use crate::ir::Context;
use crate::limits;
use crate::source::{Attachments, Span};
use ods::Signature;
use record::Record;
use rustc_hash::FxHashMap;
use std::rc::Rc;
use std::sync::Arc;

type Checked<T> = Result<T, Diagnostic>;

/// What came of reading the learner's files, apart from what is now in the registry.
#[derive(Default)]
pub(crate) struct Loaded {
    /// Errors, and remarks on what is ignored.
    pub diagnostics: Vec<Diagnostic>,
    /// Of every op that a pattern could name, built in or not.
    pub signatures: Vec<Arc<Signature>>,
    /// The files as one text that needs no other.
    pub text: String,
}

impl Loaded {
    pub fn has_errors(&self) -> bool {
        self.diagnostics.iter().any(|diagnostic| diagnostic.severity == Severity::Error)
    }
}

/// Registers all that the files define. They are read as if each included the one before it.
pub(crate) fn load(cx: &Rc<Context>, files: &[TableGenFile], includer: Includer) -> Loaded {
    let files::Records { defs, text, error } = files::read(&cx.tablegen, files, includer);
    let mut definer = Definer { cx, signatures: FxHashMap::default(), loaded: Loaded { text, ..Loaded::default() } };
    for def in &defs {
        if let Err(error) = definer.define(def) {
            definer.loaded.diagnostics.push(own_place(&cx.tablegen, error, def.head()));
            // What follows may well depend on it.
            if !def.is_a("Pattern") || definer.loaded.diagnostics.len() >= limits::REPORTED_ERRORS {
                return definer.loaded;
            }
        }
    }
    definer.loaded.diagnostics.extend(error);
    definer.loaded
}

/// For text that stands alone, as in the page.
pub(crate) fn load_text(cx: &Rc<Context>, text: &str) -> Loaded {
    let no_files = |_: &str, path: &str| {
        Err(format!("the page reads no files, so it cannot include `{path}`. Paste its text in place of this line"))
    };
    load(cx, &[TableGenFile { name: "input.td".into(), text: text.into() }], &no_files)
}

struct Definer<'a> {
    cx: &'a Rc<Context>,
    /// By the names of their `def`s.
    signatures: FxHashMap<&'a str, Arc<Signature>>,
    loaded: Loaded,
}

impl<'a> Definer<'a> {
    fn define(&mut self, def: &Record<'a>) -> Checked<()> {
        let cx = self.cx;
        if def.is_a("TypeDef") {
            ods::define_type(cx, def, &mut self.loaded.diagnostics)?;
        } else if def.is_a("Op") {
            let signature = Arc::new(Signature::read(cx, def)?);
            if !cx.tablegen.is_built_in(def.span) {
                ods::define_op(cx, def, &signature, &mut self.loaded.diagnostics)?;
            }
            self.loaded.signatures.push(Arc::clone(&signature));
            self.signatures.insert(def.def_name(), signature);
        } else if def.is_a("Pattern") {
            let rule = drr::read(cx, def, &self.signatures)?;
            cx.registry.own_patterns.push(Box::new(rule.into_pattern()));
        }
        Ok(())
    }
}

fn outside(span: Span, what: &str) -> Diagnostic {
    Diagnostic::error(span, format!("{what} is unsupported: it lies outside Toyground's subset of TableGen"))
}

fn too_deep(span: Span) -> Diagnostic {
    Diagnostic::error(span, format!("this is nested past the limit of {} levels", limits::TABLEGEN_NESTING))
}

/// The learner cannot see the library, so a message about a place in it points at what led there.
fn own_place(attachments: &Attachments, mut error: Diagnostic, cause: Span) -> Diagnostic {
    let is_visible = |span| attachments.locate(span).is_some_and(|(attachment, _)| !attachment.is_built_in);
    if !is_visible(error.span) {
        error.span = cause;
    }
    let note_count = error.notes.len();
    error.notes.retain(|note| is_visible(note.span));
    if error.notes.len() < note_count {
        error.message += ", by a file that is included";
    }
    error
}

/// The `//` lines right above an offset, without their slashes.
pub(crate) fn comment_above(text: &str, offset: usize) -> Vec<&str> {
    let (above, _) = text[..offset].rsplit_once('\n').unwrap_or_default();
    let lines = above.rsplit('\n').map_while(|line| line.trim().strip_prefix("//"));
    let mut lines: Vec<_> = lines.map(|line| line.trim_start_matches('/').trim()).collect();
    lines.reverse();
    lines
}
