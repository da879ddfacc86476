//! Syntax colouring, from the compiler's own lexers. It copes with broken text and with single lines.

use crate::sort::SharedSort;
use crate::source::{Language, Span, TextRange, Utf16Index};
use crate::tablegen::lexer as tablegen;
use crate::text::lexer as mlir;
use crate::toy::keywords;
use crate::toy::lexer as toy;
use pulldown_cmark::{CodeBlockKind, Event, Parser, Tag};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Token {
    pub range: TextRange,
    pub kind: TokenKind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum TokenKind {
    Keyword,
    Op,
    Value,
    Symbol,
    Type,
    Number,
    String,
    Comment,
    Attribute,
    Block,
    Invalid,
}

impl TokenKind {
    /// A name for style sheets.
    pub fn class(self) -> &'static str {
        match self {
            TokenKind::Keyword => "keyword",
            TokenKind::Op => "op",
            TokenKind::Value => "value",
            TokenKind::Symbol => "symbol",
            TokenKind::Type => "type",
            TokenKind::Number => "number",
            TokenKind::String => "string",
            TokenKind::Comment => "comment",
            TokenKind::Attribute => "attribute",
            TokenKind::Block => "block",
            TokenKind::Invalid => "invalid",
        }
    }
}

/// The coloured parts of `text`, in order. Plain text gets no token.
pub fn highlight(text: &str, language: Language) -> Vec<Token> {
    let spans = match language {
        Language::Toy => toy_spans(text),
        Language::Mlir => mlir_spans(text),
    };
    located(text, spans)
}

/// As [`highlight`]. A token may span lines, so the text must not start inside one.
pub fn highlight_tablegen(text: &str) -> Vec<Token> {
    use tablegen::TokenKind::*;
    let mut previous = "";
    let classify = |tablegen::Token { kind, span }| {
        let written = &text[span.range()];
        let class = match (std::mem::replace(&mut previous, written), kind) {
            (_, Word) if matches!(written, "def" | "class" | "let" | "in" | "defvar" | "include" | "ins" | "outs") => {
                TokenKind::Keyword
            }
            ("def" | "class" | "defvar", Word) => TokenKind::Symbol,
            ("let", Word) => TokenKind::Attribute,
            ("(", Word) => TokenKind::Op,
            (_, Word) if written.starts_with(|c: char| c.is_ascii_uppercase()) => TokenKind::Type,
            (_, Variable) => TokenKind::Value,
            (_, Operator | Directive) => TokenKind::Keyword,
            (_, Integer) => TokenKind::Number,
            (_, String | Code) => TokenKind::String,
            (_, Comment) => TokenKind::Comment,
            (_, Invalid) => TokenKind::Invalid,
            (_, Word | Punctuation | End) => return None,
        };
        Some((span, class))
    };
    located(text, tablegen::tokens(text).filter_map(classify).collect())
}

/// As [`highlight_tablegen`], for the text of a lesson's file.
pub fn highlight_lesson(text: &str) -> Vec<Token> {
    let mut spans = Vec::new();
    let mut language = String::new();
    for (event, range) in Parser::new(text).into_offset_iter() {
        let whole = Span::new(range.start, range.end);
        match event {
            Event::Start(Tag::Heading { .. }) => spans.push((whole, TokenKind::Keyword)),
            Event::Start(Tag::BlockQuote(_)) => spans.push((whole, TokenKind::Comment)),
            Event::Start(Tag::Link { .. }) => spans.push((whole, TokenKind::Op)),
            Event::Code(_) => spans.push((whole, TokenKind::Value)),
            Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(info))) => {
                let first_line = text[range.clone()].lines().next().unwrap_or_default();
                spans.push((Span::new(range.start, range.start + first_line.len()), TokenKind::Attribute));
                language = info.split(' ').next().unwrap_or_default().into();
            }
            Event::Text(_) if language == "toy" || language == "mlir" => {
                let lex = if language == "toy" { toy_spans } else { mlir_spans };
                let moved = |span: Span| Span::new(range.start + span.range().start, range.start + span.range().end);
                spans.extend(lex(&text[range.clone()]).into_iter().map(|(span, kind)| (moved(span), kind)));
            }
            Event::End(_) => language.clear(),
            _ => {}
        }
    }
    located(text, spans)
}

fn located(text: &str, spans: Vec<(Span, TokenKind)>) -> Vec<Token> {
    let index = Utf16Index::new(text);
    spans.into_iter().map(|(span, kind)| Token { range: TextRange::of(span, &index), kind }).collect()
}

fn toy_spans(text: &str) -> Vec<(Span, TokenKind)> {
    use toy::TokenKind::*;
    let (comments, tokens): (Vec<_>, Vec<_>) = toy::tokens(text).partition(|token| token.kind == Comment);
    let is_keyword = |i: usize| i < tokens.len() && keywords::is_keyword(text, &tokens, i);
    let kind_at = |i: usize| tokens.get(i).map_or(End, |token| token.kind);
    let classify = |i: usize| match (kind_at(i.wrapping_sub(1)), kind_at(i), kind_at(i + 1)) {
        (_, Def | Var | Return | Struct, _) => Some(TokenKind::Keyword),
        (_, Identifier, _) if is_keyword(i) => Some(TokenKind::Keyword),
        (Def, Identifier, _) => Some(TokenKind::Symbol),
        (_, Identifier, Punctuation('(')) => Some(TokenKind::Op),
        (Struct, Identifier, _) => Some(TokenKind::Type),
        (_, Identifier, Identifier) if !is_keyword(i.wrapping_sub(1)) => Some(TokenKind::Type),
        (_, Number, _) => Some(TokenKind::Number),
        (_, Invalid, _) => Some(TokenKind::Invalid),
        _ => None,
    };
    let mut spans: Vec<_> = (0..tokens.len()).filter_map(|i| Some((tokens[i].span, classify(i)?))).collect();
    spans.extend(comments.iter().map(|comment| (comment.span, TokenKind::Comment)));
    spans.shared_sort_by_key(|(span, _)| span.start);
    spans
}

fn mlir_spans(text: &str) -> Vec<(Span, TokenKind)> {
    use mlir::TokenKind::*;
    let mut spans = Vec::new();
    let mut position = 0;
    loop {
        let mlir::Token { kind, mut span } = mlir::token_at(text, position);
        let token_text = &text[span.range()];
        let after = &text[span.end as usize..];
        let class = match kind {
            End => return spans,
            Word => word_kind(token_text, after),
            String if after.starts_with('(') => Some(TokenKind::Op),
            String => Some(TokenKind::String),
            Value => Some(TokenKind::Value),
            Block => Some(TokenKind::Block),
            Symbol => Some(TokenKind::Symbol),
            Hash => Some(TokenKind::Attribute),
            Bang => Some(TokenKind::Type),
            Integer | Float => Some(TokenKind::Number),
            Comment => Some(TokenKind::Comment),
            // The readable form folds long text into an ellipsis, and an opaque op may have any sign.
            Invalid if token_text.starts_with('"') || !token_text.is_ascii() && token_text != "…" => {
                Some(TokenKind::Invalid)
            }
            Invalid | Punctuation => None,
        };
        if class == Some(TokenKind::Type) {
            span.end += angle_brackets_length(after) as u32;
        }
        spans.extend(class.map(|class| (span, class)));
        position = span.end as usize;
    }
}

fn word_kind(word: &str, after: &str) -> Option<TokenKind> {
    let is_numbered = |prefixes: [char; 2]| word.strip_prefix(prefixes).is_some_and(|n| n.parse::<u32>().is_ok());
    match word {
        "module" | "return" | "call" => Some(TokenKind::Op),
        "tensor" | "memref" | "vector" | "index" => Some(TokenKind::Type),
        "true" | "false" => Some(TokenKind::Number),
        _ if word.contains('.') => Some(TokenKind::Op),
        "bf16" | "complex" | "tuple" => Some(TokenKind::Type),
        _ if is_numbered(['i', 'f']) => Some(TokenKind::Type),
        _ if is_numbered(['d', 's']) => None,
        _ if after.starts_with(" =") => Some(TokenKind::Attribute),
        _ => Some(TokenKind::Keyword),
    }
}

/// The length of the balanced `<…>` that starts the line, or 0.
fn angle_brackets_length(text: &str) -> usize {
    let mut depth = 0;
    let stop = text.bytes().position(|b| {
        depth += i32::from(b == b'<') - i32::from(b == b'>');
        depth <= 0 || b == b'\n'
    });
    stop.filter(|&stop| stop > 0 && depth == 0).map_or(0, |stop| stop + 1)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn classes(text: &str, language: Language) -> String {
        let units: Vec<_> = text.encode_utf16().collect();
        let show = |Token { range, kind }| {
            format!("{}:{}", kind.class(), String::from_utf16_lossy(&units[range.from as usize..range.to as usize]))
        };
        highlight(text, language).into_iter().map(show).collect::<Vec<_>>().join(" ")
    }

    #[test]
    fn colours_toy() {
        let expected = "comment:# 😀 keyword:def symbol:f type:P op:print number:1.5 invalid:“";
        assert_eq!(classes("# 😀\ndef f(P p) { print(1.5 “", Language::Toy), expected);
    }

    #[test]
    fn colours_a_type_as_one_token() {
        let expected = "value:%0 op:toy.cast value:%a type:tensor<2x3xf64> keyword:to type:tensor";
        assert_eq!(classes("%0 = toy.cast %a : tensor<2x3xf64> to tensor<*", Language::Mlir), expected);
    }
}
