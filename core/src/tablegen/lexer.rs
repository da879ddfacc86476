//! Splits TableGen into tokens. It never fails: what it cannot read becomes an `Invalid` token.

use crate::source::Span;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum TokenKind {
    /// A keyword or a name.
    Word,
    /// `$name`
    Variable,
    /// `!name`
    Operator,
    Integer,
    String,
    /// `[{ … }]`
    Code,
    /// `#ifndef` and its kin.
    Directive,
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

pub(crate) fn tokens(text: &str) -> impl Iterator<Item = Token> {
    let next = |token: &Token| Some(token_at(text, token.span.end as usize));
    std::iter::successors(Some(token_at(text, 0)), next).take_while(|token| token.kind != TokenKind::End)
}

/// The first token at or after `position`.
pub(super) fn token_at(text: &str, position: usize) -> Token {
    let rest = text[position..].trim_start_matches(|c: char| c.is_whitespace() || c == '\u{feff}');
    let start = text.len() - rest.len();
    let word_end = |from: usize| from + word_length(&rest[from..]);
    let (kind, length) = match rest.as_bytes() {
        [] => (TokenKind::End, 0),
        [b'/', b'/', ..] => (TokenKind::Comment, line_length(rest)),
        [b'/', b'*', ..] => block_comment(rest),
        [b'[', b'{', ..] => rest.find("}]").map_or((TokenKind::Invalid, rest.len()), |end| (TokenKind::Code, end + 2)),
        [b'"', ..] => string(rest),
        [b'$', ..] if word_end(1) > 1 => (TokenKind::Variable, word_end(1)),
        [b'!', ..] if word_end(1) > 1 => (TokenKind::Operator, word_end(1)),
        [b'#', ..] if matches!(&rest[1..word_end(1)], "ifdef" | "ifndef" | "define" | "else" | "endif") => {
            (TokenKind::Directive, word_end(1))
        }
        [b'-' | b'+', b'0'..=b'9', ..] => (TokenKind::Integer, word_end(1)),
        // A name may start with a digit, as `2DTensorOf` does.
        [b'0'..=b'9', ..] if integer(&rest[..word_end(0)]).is_some() => (TokenKind::Integer, word_end(0)),
        _ if word_end(0) > 0 => (TokenKind::Word, word_end(0)),
        [first, ..] if b"()[]{}<>,;:=.#?".contains(first) => (TokenKind::Punctuation, 1),
        _ => (TokenKind::Invalid, rest.chars().next().map_or(1, char::len_utf8)),
    };
    Token { kind, span: Span::new(start, start + length) }
}

pub(super) fn integer(text: &str) -> Option<i64> {
    match text.split_at_checked(2) {
        Some(("0x", digits)) => u64::from_str_radix(digits, 16).ok().map(|bits| bits as i64),
        Some(("0b", digits)) => i64::from_str_radix(digits, 2).ok(),
        _ => text.parse().ok(),
    }
}

pub(crate) fn is_word_character(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '_'
}

pub(super) fn word_length(text: &str) -> usize {
    text.len() - text.trim_start_matches(is_word_character).len()
}

fn line_length(text: &str) -> usize {
    text.find(['\n', '\r']).unwrap_or(text.len())
}

/// These nest.
fn block_comment(text: &str) -> (TokenKind, usize) {
    let mut depth = 0;
    let mut at = 0;
    while let Some(pair) = text.as_bytes().get(at..at + 2) {
        let change = i32::from(pair == b"/*") - i32::from(pair == b"*/");
        depth += change;
        at += if change == 0 { 1 } else { 2 };
        if depth == 0 {
            return (TokenKind::Comment, at);
        }
    }
    (TokenKind::Invalid, text.len())
}

fn string(text: &str) -> (TokenKind, usize) {
    let mut is_escaped = false;
    for (at, byte) in text.bytes().enumerate().skip(1) {
        match byte {
            b'\n' | b'\r' => return (TokenKind::Invalid, at),
            b'"' if !is_escaped => return (TokenKind::String, at + 1),
            _ => is_escaped = byte == b'\\' && !is_escaped,
        }
    }
    (TokenKind::Invalid, text.len())
}
