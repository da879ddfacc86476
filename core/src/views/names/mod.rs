//! The names of a program, for the editor to complete and to explain.
//!
//! They are found from tokens alone, since text that is being typed seldom parses. Only shapes and types need more.

mod mlir;
mod outline;
mod tablegen;
#[cfg(test)]
mod tests;
mod toy;

pub use tablegen::TableGenNames;
pub(super) use tablegen::library_names;

use super::{OpDoc, catalog, views};
use crate::formats::Program;
use crate::load;
use crate::sort::SharedSort;
use crate::source::{Language, Span, TextRange, Utf16Index};
use crate::toy::{Generated, Meaning};

views! {
    /// A name that the editor offers or explains.
    pub struct NameDoc {
        pub name: String,
        /// What kind of name it is: `variable`, `op` and so on.
        pub detail: String,
        pub summary: String,
        /// How it is used, or its definition. It may be empty.
        pub example: String,
    }

    pub struct Completions {
        /// What a chosen name replaces.
        pub range: TextRange,
        pub names: Vec<NameDoc>,
    }

    pub struct Explanation {
        pub range: TextRange,
        pub doc: NameDoc,
    }
}

impl NameDoc {
    fn new(name: &str, detail: &str, summary: &str, example: &str) -> NameDoc {
        NameDoc { name: name.into(), detail: detail.into(), summary: summary.into(), example: example.into() }
    }
}

/// What may stand at the caret and begins as what is typed there, the likeliest first.
///
/// Unless `is_asked_for`, there are none for a name that is whole or not begun, so that Enter and Tab keep their meaning.
pub fn complete(source: &str, language: Language, caret: u32, is_asked_for: bool, ops: &[OpDoc]) -> Completions {
    let utf16 = Utf16Index::new(source);
    let caret = source.floor_char_boundary(utf16.to_byte(caret) as usize);
    let language = language_at(source, caret, language);
    let word = word_around(source, caret, language);
    let typed = &source[word.start as usize..caret];
    let mut names = match language {
        Language::Toy => toy::candidates(source, word, ops),
        Language::Mlir => mlir::candidates(source, word, ops),
    };
    let without_dialect = |name: &str| name.split_once('.').is_some_and(|(_, rest)| rest.starts_with(typed));
    names.retain(|doc| doc.name.starts_with(typed) || without_dialect(&doc.name));
    names.shared_sort_by_key(|doc| !doc.name.starts_with(typed));
    let is_begun = !typed.is_empty() || source[..caret].ends_with('.');
    if !is_asked_for && (!is_begun || caret < word.end as usize || names.iter().any(|doc| doc.name == typed)) {
        names.clear();
    }
    Completions { range: TextRange::of(word, &utf16), names }
}

/// A script is MLIR, even after a Toy program.
fn language_at(source: &str, offset: usize, language: Language) -> Language {
    if offset > load::before_script(source).len() { Language::Mlir } else { language }
}

/// The name at an offset, with its shapes or its type if the program compiles.
pub(crate) fn explain(Program { source, language, td, .. }: &Program, offset: u32) -> Option<Explanation> {
    let utf16 = Utf16Index::new(source);
    let offset = source.floor_char_boundary(utf16.to_byte(offset) as usize);
    let reading = load::Reading::lenient(*language);
    let language = language_at(source, offset, *language);
    let word = word_around(source, offset, language);
    let (context, _) = load::open("input", source);
    crate::tablegen::load_text(&context, td);
    let ops: Vec<_> = context.registry.ops().map(|(_, info)| catalog::op_doc(info)).collect();
    let compiled = || load::load(&context, reading).ok().map(|(generated, _)| generated);
    let doc = match language {
        Language::Toy => toy::explain(source, word, &ops, compiled),
        Language::Mlir => mlir::explain(source, word, &ops, compiled),
    };
    Some(Explanation { range: TextRange::of(word, &utf16), doc: doc? })
}

/// It is empty where no name touches the offset.
fn word_around(source: &str, offset: usize, language: Language) -> Span {
    let is_mlir = language == Language::Mlir;
    let is_inner = |c: char| c.is_ascii_alphanumeric() || c == '_' || is_mlir && matches!(c, '.' | '$');
    let is_sigil = |c: char| is_mlir && matches!(c, '%' | '@');
    let (before, after) = source.split_at(offset);
    let before = before.trim_end_matches(is_inner);
    let start = before.strip_suffix(is_sigil).unwrap_or(before).len();
    let after = after.strip_prefix(is_sigil).filter(|_| start == offset).unwrap_or(after);
    Span::new(start, source.len() - after.trim_start_matches(is_inner).len())
}

/// The value that a variable's name stands for.
fn value_named(generated: &Generated, word: Span) -> Option<crate::ir::Value> {
    let around = generated.references.iter().filter(|(span, _)| span.contains(word));
    match around.min_by_key(|(span, _)| span.len())? {
        (_, Meaning::Value(value)) => Some(*value),
        (_, Meaning::Op(_)) => None,
    }
}
