//! From source text, in either language, to verified IR.

use crate::diagnostic::Diagnostic;

use crate::ir::Context;
use crate::ir::verify::verify;
use crate::source::{Language, SourceFile, Span};
use crate::toy::{self, Chapter, Generated, Meaning, ast};
use crate::{limits, tablegen, text};
use std::rc::Rc;

/// The context for a source, which holds its text. Past the size limit it holds none, and comes with the error.
pub(crate) fn open(name: &str, text: &str) -> (Rc<Context>, Result<(), Vec<Diagnostic>>) {
    let fits = text.len() <= limits::SOURCE_BYTES;
    let too_large = || {
        vec![Diagnostic::error(Span::at(0), format!("the source is past the limit of {} bytes", limits::SOURCE_BYTES))]
    };
    (
        Rc::new(Context::new(SourceFile::new(name, if fits { text } else { "" }), tablegen::registry())),
        fits.then_some(()).ok_or_else(too_large),
    )
}

pub(crate) fn parse_toy(context: &Context, chapter: Chapter) -> Result<ast::Module<'_>, Vec<Diagnostic>> {
    let module = toy::parse(&context.source.text)?;
    if module.items.is_empty() && chapter < Chapter::LAST {
        return Err(vec![Diagnostic::error(
            Span::at(0),
            "Parse error: before chapter 7, a program needs at least one function",
        )]);
    }
    Ok(module)
}

/// For Toy, the syntax tree comes too.
pub(crate) fn load(
    context: &Rc<Context>,
    language: Language,
    chapter: Chapter,
) -> Result<(Generated, Option<ast::Module<'_>>), Vec<Diagnostic>> {
    let (generated, tree) = match language {
        Language::Toy => {
            let tree = parse_toy(context, chapter)?;
            (toy::generate(context, &context.source.text, &tree, chapter)?, Some(tree))
        }
        Language::Mlir => {
            let (ir, mentions) = text::parse(context, &context.source.text).map_err(|error| vec![error])?;
            let references = mentions.into_iter().map(|(span, value)| (span, Meaning::Value(value))).collect();
            (Generated { ir, references }, None)
        }
    };
    verify(&generated.ir).map_err(|error| vec![error])?;
    Ok((generated, tree))
}
