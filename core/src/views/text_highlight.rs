//! Colouring for the text stages. Their lines are generated, so a word's first letter and its place say enough.

use super::{TextKind, Token, TokenKind};
use crate::source::{Span, TextRange, Utf16Index};

/// As [`highlight`](super::highlight), for one line of a text stage.
pub fn highlight_text(line: &str, kind: TextKind) -> Vec<Token> {
    let index = Utf16Index::new(line);
    let mut tokens = Vec::new();
    let mut start = 0;
    while let Some(skipped) = line[start..].find(|c| !is_separator(c)) {
        start += skipped;
        let (before, rest) = line.split_at(start);
        let word = match rest.find('"').filter(|&quote| quote < 2 && !rest.starts_with(';')) {
            Some(quote) => &rest[..rest[quote + 1..].find('"').map_or(rest.len(), |end| quote + end + 2)],
            None if rest.starts_with(';') => rest,
            None => rest.split(is_separator).next().unwrap_or(rest),
        };
        let class = match word.as_bytes() {
            [b';', ..] => Some(TokenKind::Comment),
            [b'"', ..] | [b'c', b'"', ..] => Some(TokenKind::String),
            [b'0'..=b'9' | b'-', ..] | b"true" | b"false" | b"null" => Some(TokenKind::Number),
            _ if kind == TextKind::Llvm => llvm_word(word, before),
            _ => Some(wasm_word(word, before)),
        };
        let range = TextRange::of(Span::new(start, start + word.len()), &index);
        tokens.extend(class.map(|kind| Token { range, kind }));
        start += word.len();
    }
    tokens
}

fn is_separator(c: char) -> bool {
    " ()[]{}<>,=".contains(c)
}

fn is_number_type(word: &str) -> bool {
    word.strip_prefix(['i', 'f', 'v']).is_some_and(|bits| bits.parse::<u32>().is_ok())
}

fn llvm_word(word: &str, before: &str) -> Option<TokenKind> {
    Some(match word {
        "x" | "..." => return None,
        "ptr" | "double" | "float" | "void" => TokenKind::Type,
        _ if word.starts_with("%bb") || word.ends_with(':') => TokenKind::Block,
        _ if word.starts_with('%') => TokenKind::Value,
        _ if word.starts_with('@') => TokenKind::Symbol,
        _ if is_number_type(word) => TokenKind::Type,
        _ if before.trim().is_empty() || before.starts_with(' ') && before.ends_with("= ") => TokenKind::Op,
        _ => TokenKind::Keyword,
    })
}

fn wasm_word(word: &str, before: &str) -> TokenKind {
    match word {
        "module" | "import" | "export" | "memory" | "data" | "func" | "param" | "result" | "local" | "offset" => {
            TokenKind::Keyword
        }
        // These are on nearly every line, and the eye should pass over them.
        "local.get" | "local.set" => TokenKind::Comment,
        _ if word.starts_with("$loop") || word.starts_with("$block") => TokenKind::Block,
        _ if word.starts_with('$') && (before.ends_with("func ") || before.ends_with("call ")) => TokenKind::Symbol,
        _ if word.starts_with('$') => TokenKind::Value,
        _ if is_number_type(word) => TokenKind::Type,
        _ => TokenKind::Op,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn classes(line: &str, kind: TextKind) -> String {
        let show =
            |Token { range, kind }| format!("{}:{}", kind.class(), &line[range.from as usize..range.to as usize]);
        highlight_text(line, kind).into_iter().map(show).collect::<Vec<_>>().join(" ")
    }

    #[test]
    fn colours_both_languages() {
        let expected = "value:%3 op:phi type:i64 number:-1 block:%bb0";
        assert_eq!(classes("  %3 = phi i64 [ -1, %bb0 ]", TextKind::Llvm), expected);
        let expected = "symbol:@s keyword:constant number:2 type:i8 string:c\"; \"";
        assert_eq!(classes("@s = constant [2 x i8] c\"; \"", TextKind::Llvm), expected);
        assert_eq!(
            classes("(call $f (f64.const 1.5)) ;; a \"b", TextKind::Wasm),
            "op:call symbol:$f op:f64.const number:1.5 comment:;; a \"b"
        );
    }
}
