//! Text as it comes from an old blog post or from a slide, and how it is written today.

use super::lexer::{Token, TokenKind, token_at};
use super::parser::unknown_op::is_mlir_op;
use crate::diagnostic::{Diagnostic, Fix};
use crate::source::Span;

/// The ops of the `std` dialect went to these, in this order of likelihood.
const HEIRS_OF_STD: [&str; 4] = ["arith", "memref", "cf", "math"];

/// Ops that changed more than their dialect. Those of `std` stand without it.
const RENAMED: [(&str, &str); 38] = [
    ("and", "arith.andi"),
    ("or", "arith.ori"),
    ("xor", "arith.xori"),
    ("divis", "arith.divsi"),
    ("divi_signed", "arith.divsi"),
    ("divi_unsigned", "arith.divui"),
    ("remi_signed", "arith.remsi"),
    ("remi_unsigned", "arith.remui"),
    ("ceildivi_signed", "arith.ceildivsi"),
    ("floordivi_signed", "arith.floordivsi"),
    ("shift_left", "arith.shli"),
    ("shift_right_signed", "arith.shrsi"),
    ("shift_right_unsigned", "arith.shrui"),
    ("sexti", "arith.extsi"),
    ("zexti", "arith.extui"),
    ("fpext", "arith.extf"),
    ("fptrunc", "arith.truncf"),
    ("maxf", "arith.maximumf"),
    ("minf", "arith.minimumf"),
    ("ceilf", "math.ceil"),
    ("floorf", "math.floor"),
    ("fmaf", "math.fma"),
    ("memref_cast", "memref.cast"),
    ("global_memref", "memref.global"),
    ("get_global_memref", "memref.get_global"),
    ("extract_element", "tensor.extract"),
    ("tensor_cast", "tensor.cast"),
    ("func", "func.func"),
    ("builtin.func", "func.func"),
    ("arith.maxf", "arith.maximumf"),
    ("arith.minf", "arith.minimumf"),
    ("math.abs", "math.absf"),
    ("affine.terminator", "affine.yield"),
    ("loop.for", "scf.for"),
    ("loop.if", "scf.if"),
    ("loop.parallel", "scf.parallel"),
    ("loop.yield", "scf.yield"),
    ("scf.foreach_thread", "scf.forall"),
];

/// What a word processor makes of MLIR's signs.
const TYPESET: [(&str, &str); 8] =
    [("“", "\""), ("”", "\""), ("„", "\""), ("→", "->"), ("−", "-"), ("–", "-"), ("—", "-"), ("×", "x")];

fn tokens(text: &str, start: usize) -> impl Iterator<Item = Token> {
    let all = std::iter::successors(Some(token_at(text, start)), |token| Some(token_at(text, token.span.end as usize)));
    all.take_while(|token| token.kind != TokenKind::End)
}

/// Today's name, with the quotes if it has any, for the op whose name stands here.
fn todays_name(text: &str, span: Span) -> Option<String> {
    let written = &text[span.range()];
    let name = written.trim_matches('"');
    let bare = name.strip_prefix("std.").unwrap_or(name);
    let takes_symbol = token_at(text, span.end as usize).kind == TokenKind::Symbol;
    let today = match RENAMED.iter().find(|(old, _)| *old == bare) {
        Some((_, new)) => (*new).into(),
        None if bare == "constant" && takes_symbol => (bare != name).then(|| "func.constant".to_owned())?,
        None if bare != name && matches!(bare, "return" | "call" | "call_indirect") => format!("func.{bare}"),
        None => HEIRS_OF_STD.iter().map(|dialect| format!("{dialect}.{bare}")).find(|name| is_mlir_op(name))?,
    };
    Some(written.replace(name, &today))
}

/// The error for an op's name that is out of date. Its fix mends those further down too.
pub(super) fn op_name(text: &str, span: Span) -> Option<Diagnostic> {
    let today = todays_name(text, span)?;
    let mut edits = vec![(span, today.clone())];
    let mut previous = span;
    for token in tokens(text, span.end as usize) {
        let starts_line = text[previous.end as usize..token.span.start as usize].contains('\n');
        let follows_results = &text[previous.range()] == "=" && {
            let line = text[..previous.start as usize].trim_end().rsplit([' ', '\n']).next();
            line.is_some_and(|word| word.starts_with('%'))
        };
        if (starts_line || follows_results) && matches!(token.kind, TokenKind::Word | TokenKind::String) {
            let is_attribute = &text[token_at(text, token.span.end as usize).span.range()] == "=";
            edits.extend(todays_name(text, token.span).filter(|_| !is_attribute).map(|today| (token.span, today)));
        }
        previous = token.span;
    }
    let [old, new] = [&text[span.range()], &today].map(|name| name.trim_matches('"'));
    let error = Diagnostic::error(span, format!("`{old}` is an old spelling: today it is `{new}`"));
    Some(error.with_fix(Fix::Replace("Use today's names", edits)))
}

/// The error for the first typeset sign from `start` on, if the text has one outside its strings and comments.
pub(crate) fn typeset_sign(text: &str, start: usize) -> Option<Diagnostic> {
    let plain = |token: Token| {
        let (_, plain) = TYPESET.iter().find(|(sign, _)| *sign == &text[token.span.range()])?;
        Some((token.span, plain.to_string()))
    };
    let edits: Vec<_> = tokens(text, start).filter_map(plain).collect();
    let (span, plain) = edits.first()?;
    let kind = if plain == "\"" { "a curly quote" } else { "a typeset sign" };
    let error = Diagnostic::error(*span, format!("`{}` is {kind}: MLIR needs a plain `{plain}`", &text[span.range()]));
    Some(error.with_fix(Fix::Replace("Use plain signs", edits)))
}

/// The error for the first line that is a fence of Markdown, as a copy from a forum has.
pub(crate) fn code_fence(text: &str, start: usize) -> Option<Diagnostic> {
    let mut at = start;
    let lines = text[start..].split_inclusive('\n').map(|line| {
        at += line.len();
        (Span::new(at - line.len(), at), line)
    });
    let edits: Vec<_> =
        lines.filter(|(_, line)| line.trim_start().starts_with("```")).map(|(span, _)| (span, String::new())).collect();
    let error =
        Diagnostic::error(edits.first()?.0, "this line is a code fence of Markdown, and no part of the program");
    Some(error.with_fix(Fix::Replace("Remove the fences", edits)))
}
