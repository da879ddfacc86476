//! Moving through the tokens, and saying what was expected in place of one.

use super::{Parsed, Parser};
use crate::diagnostic::Diagnostic;
use crate::source::Span;
use crate::toy::ast::Ident;
use crate::toy::lexer::TokenKind;

impl<'a> Parser<'a> {
    pub(super) fn kind(&self) -> TokenKind {
        self.kind_ahead(0)
    }

    pub(super) fn kind_ahead(&self, ahead: usize) -> TokenKind {
        self.tokens.get(self.next + ahead).map_or(TokenKind::End, |token| token.kind)
    }

    pub(super) fn at(&self, kind: TokenKind) -> bool {
        self.kind() == kind
    }

    pub(super) fn here(&self) -> Span {
        self.tokens[self.next].span
    }

    pub(super) fn token_text(&self) -> &'a str {
        &self.text[self.here().range()]
    }

    fn previous_end(&self) -> u32 {
        self.next.checked_sub(1).map_or(0, |previous| self.tokens[previous].span.end)
    }

    /// From `start` to the last token consumed.
    pub(super) fn since(&self, start: Span) -> Span {
        start.to(Span::at(self.previous_end()))
    }

    pub(super) fn at_start_of_line(&self) -> bool {
        self.at(TokenKind::End)
            || self.text[self.previous_end() as usize..self.here().start as usize].contains(['\n', '\r'])
    }

    pub(super) fn advance(&mut self) -> Ident<'a> {
        let token = Ident { text: self.token_text(), span: self.here() };
        self.next += usize::from(!self.at(TokenKind::End));
        token
    }

    pub(super) fn eat(&mut self, punctuation: char) -> bool {
        self.at(TokenKind::Punctuation(punctuation)).then(|| self.advance()).is_some()
    }

    pub(super) fn expect(&mut self, punctuation: char) -> Parsed<()> {
        if self.eat(punctuation) { Ok(()) } else { Err(self.expected(&format!("`{punctuation}`"))) }
    }

    pub(super) fn ident(&mut self, description: &str) -> Parsed<Ident<'a>> {
        if self.at(TokenKind::Identifier) { Ok(self.advance()) } else { Err(self.expected(description)) }
    }

    /// What is missing at the end of a line is reported there, and not at whatever the next line starts with.
    pub(super) fn expected(&self, what: &str) -> Diagnostic {
        let token_text = self.token_text();
        let found = match self.kind() {
            TokenKind::Invalid => return Diagnostic::error(self.here(), stray_character(token_text)),
            TokenKind::End => "the end of the input".into(),
            TokenKind::Def | TokenKind::Var | TokenKind::Return | TokenKind::Struct => {
                format!("the keyword `{token_text}`")
            }
            _ => format!("`{}`", self.peek_comparison().unwrap_or(token_text)),
        };
        let place = if self.next > 0 && self.at_start_of_line() { Span::at(self.previous_end()) } else { self.here() };
        Diagnostic::error(place, format!("expected {what}, found {found}"))
    }
}

fn stray_character(token_text: &str) -> String {
    let character = token_text.chars().next().unwrap_or_default();
    let hint = match character {
        '"' | '\'' | '“' | '”' | '‘' | '’' => ": Toy has no strings",
        '−' | '–' | '—' => ": write a plain `-`",
        '×' | '·' => ": write `*`",
        char::REPLACEMENT_CHARACTER => ": the file has a byte here that is not UTF-8",
        '&' | '|' => ": a condition is one comparison, so put one `if` inside another",
        '%' => ": if this is MLIR, switch the language",
        _ if character.is_alphabetic() => ": names are made of ASCII letters, digits and `_`",
        _ => "",
    };
    match character {
        '!'..='~' => format!("unexpected character `{character}`{hint}"),
        _ if character.is_control() => format!("unexpected control character U+{:04X}", u32::from(character)),
        _ => format!("unexpected character `{character}` (U+{:04X}){hint}", u32::from(character)),
    }
}
