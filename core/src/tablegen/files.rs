//! Reads the learner's files and all that they include, and evaluates their items in order.

use super::ast::Item;
use super::evaluate::{Evaluator, Let};
use super::parser::Parser;
use super::record::Record;
use super::{Checked, library, own_place};
use crate::diagnostic::Diagnostic;
use crate::limits;
use crate::source::{Attachments, Span};
use rustc_hash::FxHashSet;
use std::rc::Rc;

/// A TableGen file, and its name in messages.
#[derive(Clone, Debug)]
pub struct TableGenFile {
    pub name: String,
    pub text: String,
}

/// Given the name of a file and a path that it includes, finds that file or says why not.
pub type Includer<'i> = &'i dyn Fn(&str, &str) -> Result<TableGenFile, String>;

/// What was read before the first error, if there is one.
pub(super) struct Records<'a> {
    pub defs: Vec<Rc<Record<'a>>>,
    /// The learner's files as one text, in which each stands in the place of its `include`.
    pub text: String,
    pub error: Option<Diagnostic>,
}

pub(super) fn read<'a>(attachments: &'a Attachments, files: &[TableGenFile], includer: Includer) -> Records<'a> {
    let (items, macros, parts, text) = Default::default();
    let mut reader = Reader { attachments, includer, items, macros, parts, text, bytes: 0, includes: 0 };
    let unread = files.iter().try_for_each(|file| reader.read_own(file, 0)).err();
    let mut evaluator = Evaluator::default();
    let error = reader.items.iter().try_for_each(|item| evaluate(attachments, &mut evaluator, item, &[])).err();
    Records { defs: evaluator.defs, text: reader.text, error: error.or(unread) }
}

fn evaluate<'t, 'a>(
    attachments: &Attachments,
    evaluator: &mut Evaluator<'t, 'a>,
    item: &'t Item<'a>,
    lets: &[Let<'t, 'a>],
) -> Checked<()> {
    let (outcome, span) = match item {
        Item::Include { span, .. } => (Err(super::outside(*span, "an `include` inside a `let`")), *span),
        Item::Class(class) => {
            (evaluator.define_class(class, lets, attachments.is_built_in(class.name.span)), class.name.span)
        }
        Item::Def { name, body, span } => {
            (evaluator.define(*name, body, *span, lets), name.map_or(*span, |it| it.span))
        }
        Item::Defvar(binding) => (evaluator.define_variable(binding), binding.name.span),
        Item::Let { bindings, items } => {
            let lets: Vec<_> = lets.iter().copied().chain(bindings).collect();
            return items.iter().try_for_each(|item| evaluate(attachments, evaluator, item, &lets));
        }
    };
    outcome.map_err(|error| own_place(attachments, error, span))
}

struct Reader<'a, 'i> {
    attachments: &'a Attachments,
    includer: Includer<'i>,
    items: Vec<Item<'a>>,
    macros: FxHashSet<&'a str>,
    /// Of the library, which are read once each.
    parts: FxHashSet<&'static str>,
    text: String,
    bytes: usize,
    includes: usize,
}

impl Reader<'_, '_> {
    fn read_own(&mut self, TableGenFile { name, text }: &TableGenFile, depth: usize) -> Checked<()> {
        self.bytes += text.len();
        let fits = self.bytes <= limits::TABLEGEN_BYTES;
        let attachment = self.attachments.add(name, if fits { text } else { "" }, false);
        if !fits {
            let message = format!("the TableGen is past the limit of {} bytes", limits::TABLEGEN_BYTES);
            return Err(Diagnostic::error(Span::at(attachment.start), message));
        }
        let mut parser = Parser::new(attachment);
        let mut copied = 0;
        while let Some(item) = parser.next_item(&mut self.macros)? {
            match item {
                Item::Include { path, span } if library::is_built_in(&path) => self.read_built_in(&path, span)?,
                Item::Include { path, span } => {
                    self.text += &text[copied..(span.start - attachment.start) as usize];
                    copied = (span.end - attachment.start) as usize;
                    let included = self.find(name, &path, depth).map_err(|why| Diagnostic::error(span, why))?;
                    self.read_own(&included, depth + 1)?;
                }
                item => self.items.push(item),
            }
        }
        self.text += &text[copied..];
        if !self.text.ends_with('\n') {
            self.text.push('\n');
        }
        Ok(())
    }

    fn find(&mut self, from: &str, path: &str, depth: usize) -> Result<TableGenFile, String> {
        self.includes += 1;
        if depth == limits::TABLEGEN_NESTING {
            return Err(format!(
                "includes are nested past the limit of {} levels. If `{path}` comes to include itself, guard it with `#ifndef`",
                limits::TABLEGEN_NESTING
            ));
        }
        if self.includes > limits::TABLEGEN_INCLUDES {
            return Err(format!("this is past the limit of {} includes", limits::TABLEGEN_INCLUDES));
        }
        (self.includer)(from, path)
    }

    fn read_built_in(&mut self, path: &str, span: Span) -> Checked<()> {
        let Some((name, text)) = library::file(path) else { return Err(super::outside(span, &format!("`{path}`"))) };
        if !self.parts.insert(name) {
            return Ok(());
        }
        let mut parser = Parser::new(self.attachments.add(name, text, true));
        while let Some(item) = parser.next_item(&mut self.macros)? {
            match item {
                Item::Include { path, .. } => self.read_built_in(&path, span)?,
                item => self.items.push(item),
            }
        }
        Ok(())
    }
}
