//! Splits Toy source into tokens. It never fails: what it cannot read becomes a token for the parser to report.

use crate::source::Span;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum TokenKind {
    Def,
    Var,
    Return,
    Struct,
    Identifier,
    /// Anything that starts like a number, `1.2.3` included.
    Number,
    Punctuation(char),
    Comment,
    Invalid,
    End,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Token {
    pub kind: TokenKind,
    pub span: Span,
}

/// The tokens of `text`, without an `End`.
pub(crate) fn tokens(text: &str) -> impl Iterator<Item = Token> {
    let mut position = 0;
    std::iter::from_fn(move || {
        let rest = text[position..].trim_start_matches(is_blank);
        let start = text.len() - rest.len();
        let (kind, length) = first_token(rest)?;
        position = start + length;
        Some(Token { kind, span: Span::new(start, position) })
    })
}

/// Pasted text brings byte-order marks and zero-width spaces, which its owner cannot see.
fn is_blank(c: char) -> bool {
    c.is_whitespace() || matches!(c, '\u{feff}' | '\u{200b}')
}

fn first_token(text: &str) -> Option<(TokenKind, usize)> {
    let first = text.chars().next()?;
    let length_while = |keep: fn(char) -> bool| text.find(|c| !keep(c)).unwrap_or(text.len());
    let starts_number = text.strip_prefix('.').unwrap_or(text).starts_with(|c: char| c.is_ascii_digit());
    Some(match first {
        _ if first == '#' || text.starts_with("//") => (TokenKind::Comment, length_while(|c| c != '\n' && c != '\r')),
        _ if starts_number => (TokenKind::Number, number_length(text.as_bytes())),
        'a'..='z' | 'A'..='Z' | '_' => {
            let length = length_while(|c| c.is_ascii_alphanumeric() || c == '_');
            (word_kind(&text[..length]), length)
        }
        // The parser joins the two signs of `>=`, because `var a<2>= b` has them too.
        _ if "(){}[]<>,;=+-*/@.".contains(first) || text.starts_with("!=") => (TokenKind::Punctuation(first), 1),
        _ => (TokenKind::Invalid, first.len_utf8()),
    })
}

fn word_kind(word: &str) -> TokenKind {
    match word {
        "def" => TokenKind::Def,
        "var" => TokenKind::Var,
        "return" => TokenKind::Return,
        "struct" => TokenKind::Struct,
        _ => TokenKind::Identifier,
    }
}

fn number_length(text: &[u8]) -> usize {
    let is_exponent_sign = |i: usize| matches!(text[i], b'+' | b'-') && matches!(text[i - 1], b'e' | b'E');
    let continues = |i: usize| text[i].is_ascii_alphanumeric() || matches!(text[i], b'.' | b'_') || is_exponent_sign(i);
    (1..text.len()).find(|&i| !continues(i)).unwrap_or(text.len())
}
