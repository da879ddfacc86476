//! Splits MLIR text into tokens, on demand. It never fails: what it cannot read becomes an `Invalid` token.

use crate::ir::print::is_word_byte;
use crate::source::Span;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum TokenKind {
    /// A keyword, a type or an op's name.
    Word,
    /// `%name`
    Value,
    /// `^name`
    Block,
    /// `@name` or `@"name"`
    Symbol,
    /// `#name`
    Hash,
    /// `!name`
    Bang,
    Integer,
    Float,
    String,
    /// One character, `->` or `...`.
    Punctuation,
    Comment,
    Invalid,
    End,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Token {
    pub kind: TokenKind,
    pub span: Span,
}

/// The first token at or after `position`.
pub(crate) fn token_at(text: &str, position: usize) -> Token {
    let bytes = text.as_bytes();
    let start = skip_blanks(text, position);
    let Some(&first) = bytes.get(start) else {
        return Token { kind: TokenKind::End, span: Span::new(start, start) };
    };
    let second = bytes.get(start + 1).copied();
    let (kind, end) = match first {
        b'a'..=b'z' | b'A'..=b'Z' | b'_' => (TokenKind::Word, end_of_run(bytes, start, is_word_byte)),
        b'0'..=b'9' => number(bytes, start),
        b'%' => prefixed_name(bytes, start, TokenKind::Value),
        b'^' => prefixed_name(bytes, start, TokenKind::Block),
        b'#' => prefixed_name(bytes, start, TokenKind::Hash),
        b'!' => prefixed_name(bytes, start, TokenKind::Bang),
        b'@' if second == Some(b'"') => string(bytes, start + 1, TokenKind::Symbol),
        b'@' if second.is_some_and(|b| b.is_ascii_alphabetic() || b == b'_') => {
            (TokenKind::Symbol, end_of_run(bytes, start + 1, is_word_byte))
        }
        b'"' => string(bytes, start, TokenKind::String),
        b'/' if second == Some(b'/') => (TokenKind::Comment, end_of_run(bytes, start, |b| b != b'\n' && b != b'\r')),
        b'-' if second == Some(b'>') => (TokenKind::Punctuation, start + 2),
        b'(' | b')' | b'{' | b'}' | b'[' | b']' | b'<' | b'>' | b',' | b':' | b'=' | b'+' | b'-' | b'*' | b'?' => {
            (TokenKind::Punctuation, start + 1)
        }
        b'|' => (TokenKind::Punctuation, start + 1),
        b'.' if bytes[start..].starts_with(b"...") => (TokenKind::Punctuation, start + 3),
        _ => (TokenKind::Invalid, start + text[start..].chars().next().map_or(1, char::len_utf8)),
    };
    Token { kind, span: Span::new(start, end) }
}

fn skip_blanks(text: &str, position: usize) -> usize {
    let position = end_of_run(text.as_bytes(), position, |b| b.is_ascii_whitespace());
    if text.as_bytes().get(position).is_none_or(u8::is_ascii) {
        return position;
    }
    text.len() - text[position..].trim_start_matches(|c: char| c.is_whitespace() || c == '\u{feff}').len()
}

fn end_of_run(bytes: &[u8], start: usize, keep: impl Fn(u8) -> bool) -> usize {
    start + bytes[start..].iter().take_while(|&&b| keep(b)).count()
}

fn prefixed_name(bytes: &[u8], start: usize, kind: TokenKind) -> (TokenKind, usize) {
    let end = match bytes.get(start + 1) {
        Some(b'0'..=b'9') => end_of_run(bytes, start + 1, |b| b.is_ascii_digit()),
        _ => end_of_run(bytes, start + 1, |b| is_word_byte(b) || b == b'-'),
    };
    (if end > start + 1 { kind } else { TokenKind::Invalid }, end)
}

fn number(bytes: &[u8], start: usize) -> (TokenKind, usize) {
    if bytes[start..].starts_with(b"0x") && bytes.get(start + 2).is_some_and(u8::is_ascii_hexdigit) {
        return (TokenKind::Integer, end_of_run(bytes, start + 2, |b| b.is_ascii_hexdigit()));
    }
    let digits_from = |from| end_of_run(bytes, from, |b| b.is_ascii_digit());
    let point = digits_from(start);
    if bytes.get(point) != Some(&b'.') {
        return (TokenKind::Integer, point);
    }
    let end = digits_from(point + 1);
    match bytes[end..] {
        [b'e' | b'E', b'+' | b'-', b'0'..=b'9', ..] => (TokenKind::Float, digits_from(end + 2)),
        [b'e' | b'E', b'0'..=b'9', ..] => (TokenKind::Float, digits_from(end + 1)),
        _ => (TokenKind::Float, end),
    }
}

fn string(bytes: &[u8], quote: usize, kind: TokenKind) -> (TokenKind, usize) {
    let mut escaped = false;
    for (i, &b) in bytes.iter().enumerate().skip(quote + 1) {
        match b {
            b'\n' | b'\r' => return (TokenKind::Invalid, i),
            b'"' if !escaped => return (kind, i + 1),
            _ => escaped = b == b'\\' && !escaped,
        }
    }
    (TokenKind::Invalid, bytes.len())
}
