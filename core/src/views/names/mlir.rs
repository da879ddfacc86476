//! MLIR's names: ops, values and symbols.

use super::{NameDoc, OpDoc, value_named};
use crate::dialects::arith;
use crate::source::Span;
use crate::text::lexer::{Token, TokenKind, token_at};
use crate::toy::Generated;
use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

/// These may be written without their dialect.
const SHORT_NAMES: [&str; 3] = ["func.return", "func.call", "builtin.module"];
/// Of the line that defines a name.
const MOST_CHARACTERS: usize = 160;

pub(super) fn candidates(source: &str, word: Span, ops: &[OpDoc]) -> Vec<NameDoc> {
    let line = line_before(source, word.start).trim_start();
    let is_result = |text: &str| text.split(',').all(|part| part.is_empty() || is_one_value(part.trim()));
    match source[word.range()].chars().next() {
        _ if line.contains("//") => Vec::new(),
        // At the start of a line, and in a function's head, these are new names.
        Some('%') if is_result(line.trim_end()) || defines_symbol(line) || line.starts_with('^') => Vec::new(),
        Some('@') if defines_symbol(line) => Vec::new(),
        Some('%') => values(source, word.start - line.len() as u32, word.start),
        Some('@') => symbols(source),
        _ if line.is_empty() || line.trim_end().strip_suffix('=').is_some_and(is_result) => op_names(ops).collect(),
        None => values(source, word.start - line.len() as u32, word.start),
        _ => Vec::new(),
    }
}

pub(super) fn explain(
    source: &str,
    word: Span,
    ops: &[OpDoc],
    compiled: impl Fn() -> Option<Generated>,
) -> Option<NameDoc> {
    let name = Some(&source[word.range()]).filter(|_| !line_before(source, word.start).contains("//"))?;
    let is_it = |doc: &NameDoc| doc.name == name;
    match name.chars().next()? {
        '@' => symbols(source).into_iter().find(is_it),
        '%' => {
            let mut doc = definitions(source, word.end).0.swap_remove(name).map(|(span, _)| value_doc(source, span))?;
            if let Some((value, Generated { ir, .. })) = compiled().and_then(|it| Some((value_named(&it, word)?, it)))
                && !ir.is_unstated(ir.ty(value))
            {
                doc.summary = format!("It has the type `{}`, and is defined by:", ir.format_type(ir.ty(value)));
            }
            Some(doc)
        }
        _ => op_names(ops).find(is_it).or_else(|| Some(NameDoc::new(name, "flag", &arith::flag_meaning(name)?, ""))),
    }
}

fn op_names(ops: &[OpDoc]) -> impl Iterator<Item = NameDoc> {
    let short = ops.iter().filter(|op| SHORT_NAMES.contains(&op.name.as_str()));
    let names =
        short.filter_map(|op| Some((op.name.split_once('.')?.1, op))).chain(ops.iter().map(|op| (&*op.name, op)));
    names.map(|(name, op)| NameDoc::new(name, "op", &op.summary, &op.example))
}

fn tokens(source: &str) -> impl Iterator<Item = Token> {
    let next = |token: &Token| Some(token_at(source, token.span.end as usize));
    std::iter::successors(Some(token_at(source, 0)), next).take_while(|token| token.kind != TokenKind::End)
}

/// The values in scope, the latest first. An op cannot use its own results.
fn values(source: &str, line_start: u32, offset: u32) -> Vec<NameDoc> {
    let (definitions, depth) = definitions(source, offset);
    let usable = definitions.into_values().rev().filter(|(span, own)| *own <= depth && span.start < line_start);
    usable.map(|(span, _)| value_doc(source, span)).collect()
}

/// Each value's first mention and the depth of its region, and the depth at the end. Values of regions that have
/// ended are left out.
fn definitions(source: &str, end: u32) -> (IndexMap<&str, (Span, usize), FxBuildHasher>, usize) {
    let mut found = IndexMap::default();
    let mut opens_region = Vec::new();
    let mut depth = 0;
    for Token { kind, span } in tokens(source).take_while(|token| token.span.end <= end) {
        match &source[span.range()] {
            "{" => {
                // A dictionary of attributes starts with a name and then one of these.
                let first = token_at(source, span.end as usize);
                let second = &source[token_at(source, first.span.end as usize).span.range()];
                let is_dictionary = first.kind == TokenKind::Word && matches!(second, "=" | ",");
                opens_region.push(!is_dictionary);
                depth += usize::from(!is_dictionary);
            }
            "}" if opens_region.pop() == Some(true) => {
                depth -= 1;
                found.retain(|_, (_, own): &mut (Span, usize)| *own <= depth);
            }
            name if kind == TokenKind::Value && !found.contains_key(name) => {
                // A new name after the op's own is an argument of the region to come.
                let line = line_before(source, span.start).trim_start();
                let is_argument = !line.starts_with('^') && line.split_whitespace().any(|word| !word.starts_with('%'));
                found.insert(name, (span, depth + usize::from(is_argument)));
            }
            _ => {}
        }
    }
    (found, depth)
}

fn value_doc(source: &str, span: Span) -> NameDoc {
    NameDoc::new(&source[span.range()], "value", "It is defined by:", &line_of(source, span))
}

fn symbols(source: &str) -> Vec<NameDoc> {
    let is_definition = |token: &Token| {
        let line = || line_before(source, token.span.start);
        token.kind == TokenKind::Symbol && defines_symbol(line()) && !line().contains('@')
    };
    let doc =
        |Token { span, .. }| NameDoc::new(&source[span.range()], "symbol", "It is defined by:", &line_of(source, span));
    tokens(source).filter(is_definition).map(doc).collect()
}

fn defines_symbol(line: &str) -> bool {
    line.split_whitespace().next().is_some_and(|op| op.ends_with(".func") || op.ends_with(".global"))
}

fn is_one_value(text: &str) -> bool {
    text.starts_with('%') && !text.contains([' ', '='])
}

fn line_before(source: &str, offset: u32) -> &str {
    source[..offset as usize].rsplit('\n').next().unwrap_or_default()
}

fn line_of(source: &str, span: Span) -> String {
    let rest = source[span.start as usize - line_before(source, span.start).len()..].trim_start();
    let line: String = rest.chars().take_while(|&c| c != '\n').take(MOST_CHARACTERS).collect();
    line.trim_end_matches([' ', '{']).into()
}
