//! From source text, in either language, to verified IR.

use crate::diagnostic::Diagnostic;
use crate::diagnostic::Fix;
use crate::text::run_lines::run_line_entry;
use crate::text::script::script_start;
use crate::text::{Leniency, outdated};

use crate::ir::Context;
use crate::ir::verify::verify;
use crate::source::{Language, SourceFile, Span};
use crate::toy::{self, Chapter, Generated, Meaning, ast};
use crate::{limits, tablegen, text};
use std::rc::Rc;

/// The context for a source, which holds its text. Past the size limit it holds none, and comes with the error.
pub(crate) fn open(name: &str, text: &str) -> (Rc<Context>, Result<(), Vec<Diagnostic>>) {
    open_part(name, text, 1)
}

/// As [`open`], for a text that starts further down in its file.
pub(crate) fn open_part(name: &str, text: &str, first_line: u32) -> (Rc<Context>, Result<(), Vec<Diagnostic>>) {
    let fits = check_size(text).map_err(|error| vec![error]);
    let source = SourceFile::new(name, if fits.is_ok() { text } else { "" }).starting_on(first_line);
    (Rc::new(Context::new(source, tablegen::registry())), fits)
}

pub(crate) fn check_size(text: &str) -> Result<(), Diagnostic> {
    match text.len() {
        ..=limits::SOURCE_BYTES => Ok(()),
        _ => Err(Diagnostic::error(
            Span::at(0),
            format!("the source is past the limit of {} bytes", limits::SOURCE_BYTES),
        )),
    }
}

pub(crate) fn parse_toy(context: &Context, chapter: Chapter) -> Result<ast::Module<'_>, Vec<Diagnostic>> {
    let module = toy::parse(before_script(&context.source.text))?;
    if module.items.is_empty() && chapter < Chapter::LAST {
        return Err(vec![Diagnostic::error(
            Span::at(0),
            "Parse error: before chapter 7, a program needs at least one function",
        )]);
    }
    Ok(module)
}

/// All but a transform script at the end.
pub(crate) fn before_script(text: &str) -> &str {
    &text[..script_start(text).unwrap_or(text.len())]
}

/// The script becomes part of the module, as it is in an MLIR file.
fn add_script(generated: Generated, text: &str) -> Result<Generated, Diagnostic> {
    let Some(start) = script_start(text) else { return Ok(generated) };
    let Generated { ir, mut references } = generated;
    let (ir, mentions) = text::parse_into(ir, text, start)?;
    if let Some(op) = ir.children(ir.module()).find(|&op| ir.span(op).start as usize >= start && !ir.is_script(op)) {
        return Err(Diagnostic::error(
            ir.span(op),
            "only the named sequences of a transform script may follow a Toy program",
        ));
    }
    references.extend(mentions.into_iter().map(|(span, value)| (span, Meaning::Value(value))));
    Ok(Generated { ir, references })
}

/// How a source is to be read.
#[derive(Clone, Copy)]
pub(crate) struct Reading {
    pub language: Language,
    pub chapter: Chapter,
    pub leniency: Leniency,
    /// MLIRGen puts Toy's scalar variables in slots.
    pub has_slots: bool,
    /// The part of an MLIR source that is the program, if not all of it is.
    pub chunk: Option<Span>,
}

impl Reading {
    /// All of a source, which may have only known ops.
    pub fn strict(language: Language) -> Reading {
        Reading { language, chapter: Chapter::LAST, leniency: Leniency::None, has_slots: false, chunk: None }
    }

    pub fn lenient(language: Language) -> Reading {
        Reading { leniency: Leniency::Opaque, ..Reading::strict(language) }
    }
}

/// For Toy, the syntax tree comes too.
pub(crate) fn load(
    context: &Rc<Context>,
    reading: Reading,
) -> Result<(Generated, Option<ast::Module<'_>>), Vec<Diagnostic>> {
    let text = &context.source.text;
    if reading.language == Language::Toy {
        let tree = parse_toy(context, reading.chapter).map_err(|errors| with_likelier_cause(text, errors))?;
        let generate = if reading.has_slots { toy::generate_with_slots } else { toy::generate };
        let generated = generate(context, text, &tree, reading.chapter)?;
        let generated = add_script(generated, text).map_err(|error| vec![error])?;
        verify(&generated.ir).map_err(|error| vec![error])?;
        return Ok((generated, Some(tree)));
    }
    let chunk = reading.chunk.map_or(0..text.len(), Span::range);
    let text = &text[..chunk.end];
    let likelier_cause = || {
        [outdated::code_fence, toy_given_as_mlir, outdated::typeset_sign]
            .iter()
            .find_map(|cause| cause(text, chunk.start))
    };
    let (mut ir, mentions) = text::read(context, text, chunk.start, reading.leniency)
        .map_err(|error| vec![likelier_cause().unwrap_or(error)])?;
    if ir.entry_function().is_none() {
        // Programs for `mlir-runner` often start at `@entry`, and the page has no `-e` to say so.
        let name = ir.name(&run_line_entry(text).unwrap_or("entry".into()));
        ir.entry_point = Some(name);
        if !ir.runnable_entry().is_ok_and(|(function, _)| !ir.is_declared_private(function)) {
            ir.entry_point = None;
        }
    }
    let references = mentions.into_iter().map(|(span, value)| (span, Meaning::Value(value))).collect();
    Ok((Generated { ir, references }, None))
}

fn toy_given_as_mlir(text: &str, start: usize) -> Option<Diagnostic> {
    let first = toy::lexer::tokens(&text[start..]).find(|token| token.kind != toy::lexer::TokenKind::Comment)?;
    matches!(first.kind, toy::lexer::TokenKind::Def | toy::lexer::TokenKind::Struct).then(|| {
        let message = "this is Toy, but it is read as MLIR: switch the language to Toy (on the command line, `-x toy`)";
        Diagnostic::error(first.span.shifted(start as u32), message).with_fix(Fix::SwitchTo(Language::Toy))
    })
}

fn with_likelier_cause(text: &str, mut errors: Vec<Diagnostic>) -> Vec<Diagnostic> {
    if let Some(fence) = outdated::code_fence(text, 0) {
        return vec![fence];
    }
    let is_mlir =
        |line: &str| ["%", "// RUN:", "func.func ", "module ", "toy.func "].iter().any(|start| line.starts_with(start));
    if text.lines().map(str::trim_start).any(is_mlir) && !text.contains("def ") {
        errors.iter_mut().take(1).for_each(|first| first.fix = Some(Box::new(Fix::SwitchTo(Language::Mlir))));
    }
    errors
}
