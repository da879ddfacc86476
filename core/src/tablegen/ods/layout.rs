//! What the formats of ops and of types share: their tokens, and MLIR's rules for where a space goes.

use crate::diagnostic::Diagnostic;
use crate::source::Span;
use crate::tablegen::lexer::{is_word_character, word_length};
use crate::tablegen::record::Text;
use crate::tablegen::{Checked, outside};

pub(super) struct Tokens<'t> {
    format: Text<'t>,
    /// The next token, within the format.
    next: Span,
}

impl<'t> Tokens<'t> {
    pub fn new(format: Text<'t>) -> Self {
        let mut tokens = Tokens { format, next: Span::at(0) };
        tokens.advance();
        tokens
    }

    /// "" at the end.
    pub fn peek(&self) -> &'t str {
        &self.format.text[self.next.range()]
    }

    pub fn here(&self) -> Span {
        self.format.place(self.next)
    }

    pub fn advance(&mut self) -> &'t str {
        let taken = self.peek();
        let rest = self.format.text[self.next.end as usize..].trim_start();
        let length = match rest.chars().next() {
            None => 0,
            Some('`') => rest[1..].find('`').map_or(rest.len(), |end| end + 2),
            Some('$') => 1 + word_length(&rest[1..]),
            Some(first) => {
                (rest.len() - rest.trim_start_matches(|c| is_word_character(c) || c == '-').len()).max(first.len_utf8())
            }
        };
        let start = self.format.text.len() - rest.len();
        self.next = Span::new(start, start + length);
        taken
    }

    pub fn eat(&mut self, token: &str) -> bool {
        (self.peek() == token).then(|| self.advance()).is_some()
    }

    pub fn expect(&mut self, token: &str) -> Checked<()> {
        if self.eat(token) { Ok(()) } else { Err(self.error(format!("expected `{token}` in this format"))) }
    }

    pub fn error(&self, message: impl Into<String>) -> Diagnostic {
        Diagnostic::error(self.here(), message)
    }

    /// What stands between two backticks.
    pub fn literal(&mut self) -> Checked<&'t str> {
        let inside = self.peek()[1..].strip_suffix('`').ok_or_else(|| self.error("this literal is not closed"))?;
        if inside == "\\n" {
            return Err(outside(self.here(), "a line break in a format"));
        }
        let is_keyword = inside.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_')
            && inside.chars().all(|c| is_word_character(c) || matches!(c, '.' | '$'));
        let is_punctuation = matches!(inside, "->" | "...") || inside.len() == 1 && ":,=<>()[]{}?+-*".contains(inside);
        if !(is_keyword || is_punctuation || matches!(inside, "" | " ")) {
            return Err(self.error("a literal is one word, one sign of punctuation, or a space"));
        }
        self.advance();
        Ok(inside)
    }

    /// For what is neither a literal, a variable nor a directive.
    pub fn stray(&self) -> Diagnostic {
        match self.peek() {
            "" => self.error("this format ends too early"),
            _ => self.error("in a format, text stands between backticks, and a name has a `$` before it"),
        }
    }
}

/// Follows a format from left to right. Spaces depend on the format alone, and not on what is printed.
#[derive(Clone, Copy)]
pub(super) struct Spacing {
    wants_space: bool,
    follows_punctuation: bool,
}

impl Spacing {
    /// Just after the name of the op or of the type.
    pub const START: Spacing = Spacing { wants_space: true, follows_punctuation: false };

    /// The literal, with the space before it if it gets one.
    pub fn literal(&mut self, literal: &str) -> String {
        if literal.trim().is_empty() {
            *self = Spacing { wants_space: false, follows_punctuation: literal.is_empty() };
            return literal.into();
        }
        let snug = if self.follows_punctuation { ">)}]," } else { "<>(){}[]," };
        let has_space = self.wants_space && !(literal.len() == 1 && snug.contains(literal));
        self.wants_space = !matches!(literal, "<" | "(" | "{" | "[");
        self.follows_punctuation = !literal.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_');
        format!("{}{literal}", if has_space { " " } else { "" })
    }

    /// The space before a variable or a directive.
    pub fn value(&mut self) -> &'static str {
        let has_space = self.wants_space || !self.follows_punctuation;
        *self = Spacing::START;
        if has_space { " " } else { "" }
    }

    /// It brings its own space.
    pub fn dictionary(&mut self) {
        self.follows_punctuation = false;
    }
}
