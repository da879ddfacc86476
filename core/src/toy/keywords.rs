//! `if`, `else`, `while`, `for` and `in` are keywords only where a name cannot stand, so `if(x);` is still a call.
//!
//! The parser and the editor both ask here. The tokens hold no comments.

use super::lexer::Token;
use super::lexer::TokenKind::{self, End, Identifier, Number, Punctuation, Return, Var};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Keyword {
    If,
    Else,
    While,
    For,
}

/// The keyword that the first token is, given that a statement may start there.
pub(crate) fn leading_keyword(text: &str, tokens: &[Token]) -> Option<Keyword> {
    let keyword = match &text[tokens.first()?.span.range()] {
        "if" => Keyword::If,
        "else" => Keyword::Else,
        "while" => Keyword::While,
        "for" => Keyword::For,
        _ => return None,
    };
    let is_keyword = match [1, 2, 3].map(|ahead| kind_at(tokens, ahead)) {
        [Identifier, Punctuation('='), Punctuation('=')] => true,
        // A struct of that name declares a variable or a field.
        [Identifier, Punctuation('=' | ';'), _] => false,
        [Identifier | Number | Var | Return | Punctuation('{'), ..] => true,
        [Punctuation('('), ..] => keyword != Keyword::Else && is_no_call(&tokens[1..]),
        _ => false,
    };
    is_keyword.then_some(keyword)
}

/// Whether the token at this index is one of the five, and a keyword there.
pub(crate) fn is_keyword(text: &str, tokens: &[Token], index: usize) -> bool {
    let keyword_at = |index: usize| leading_keyword(text, tokens.get(index..)?);
    let starts_statement =
        |index: usize| matches!(kind_at(tokens, index.wrapping_sub(1)), End | Punctuation(';' | '{' | '}'));
    let follows = |distance: usize, keyword| {
        index.checked_sub(distance).is_some_and(|at| starts_statement(at) && keyword_at(at) == Some(keyword))
    };
    match &text[tokens[index].span.range()] {
        "in" => follows(2, Keyword::For),
        _ => (starts_statement(index) || follows(1, Keyword::Else)) && keyword_at(index).is_some(),
    }
}

/// The arguments of a call hold no comparison, and no brace follows them.
fn is_no_call(from_parenthesis: &[Token]) -> bool {
    let mut depth = 0;
    for (index, token) in from_parenthesis.iter().enumerate() {
        match token.kind {
            Punctuation('<' | '>' | '=' | '!') => return true,
            Punctuation(';') => return false,
            Punctuation('(') => depth += 1,
            Punctuation(')') if depth == 1 => return kind_at(from_parenthesis, index + 1) == Punctuation('{'),
            Punctuation(')') => depth -= 1,
            _ => {}
        }
    }
    false
}

fn kind_at(tokens: &[Token], index: usize) -> TokenKind {
    tokens.get(index).map_or(End, |token| token.kind)
}
