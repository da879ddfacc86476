//! What the layout of the text tells where no grammar does: where an op ends, and which brace opens a region.
//!
//! Printed MLIR has one op a line, with its results before the first `=`, and a region's `{` at the end of a line.
//! These rules also take in what people write by hand: an op over several lines, or a region within one.

use super::Parser;
use crate::text::lexer::{Token, TokenKind};

/// As far as a line is read to tell what it is. It keeps a text that is all one line from costing its square.
const FARTHEST_LOOK: usize = 400;

impl<'a> Parser<'a> {
    /// Whether the op that began at `op_start` ends before the next token, which stands in no bracket.
    /// `previous` is the text of the token before it.
    pub(super) fn ends_op(&self, op_start: u32, previous: &str) -> bool {
        let word = self.token_text();
        if self.kind() == TokenKind::End || word == "}" || self.at_trailing_location() || self.at_resources() {
            return true;
        }
        if !self.at_line_start() {
            return self.kind() == TokenKind::Value && self.op_name_after_results().is_some_and(|it| it.contains('.'));
        }
        let next = self.text_of(self.token_after(self.token));
        let is_dangling = matches!(previous, "," | ":" | "=" | "->" | "to" | "into");
        match self.kind() {
            TokenKind::Value => self.op_name_after_results().is_some(),
            TokenKind::Hash | TokenKind::Bang => next == "=" && !is_dangling,
            _ if is_dangling => false,
            TokenKind::Block => self.at_block_label(),
            TokenKind::String => next == "(",
            TokenKind::Word if matches!(next, "=" | ":") && !word.contains('.') => false,
            TokenKind::Word if word.contains('.') || matches!(word, "return" | "call" | "module") => true,
            // An op of the default dialect, or a keyword: `ins(…)`, `case 2 {`.
            TokenKind::Word => {
                let line = self.rest_of_line();
                let is_clause = next == "(" || line.ends_with('{') && !line.contains(['%', '@']);
                !is_clause && self.indentation(self.here().start) <= self.indentation(op_start)
            }
            _ => false,
        }
    }

    /// Whether the text ends, or another op starts, whatever the lines are like.
    pub(super) fn starts_op_for_sure(&self) -> bool {
        match self.kind() {
            TokenKind::Value => self.op_name_after_results().is_some(),
            TokenKind::Word => self.token_text().contains('.') || self.at("return"),
            kind => matches!(kind, TokenKind::End | TokenKind::String | TokenKind::Block),
        }
    }

    /// Whether the `{` here opens a region, and not a dictionary or a list.
    pub(super) fn opens_region(&self, previous: &str) -> bool {
        let first = self.token_after(self.token);
        let second = self.token_after(first);
        let ends_line = self.text[self.here().end as usize..first.span.start as usize].contains(['\n', '\r']);
        match (first.kind, self.text_of(first), self.text_of(second)) {
            (TokenKind::Block, ..) => true,
            (TokenKind::Value, ..) => self.op_name_after(first).is_some(),
            (TokenKind::String, _, second) => second == "(",
            _ if matches!(previous, "attributes" | "=") => false,
            (TokenKind::Word, _, "=" | ",") => false,
            (TokenKind::Word, word, _) if !ends_line => {
                word == "return" || word.contains('.') && matches!(second.kind, TokenKind::Value | TokenKind::Symbol)
            }
            (TokenKind::Word, ..) => true,
            (_, first, _) => first == "}" && ends_line,
        }
    }

    pub(super) fn at_trailing_location(&self) -> bool {
        self.at("loc") && self.text[self.here().end as usize..].starts_with('(')
    }

    /// No `>` follows it in its line, so a `<` that is open was no bracket.
    pub(super) fn at_last_location(&self) -> bool {
        let mut rest =
            self.text[self.here().end as usize..].bytes().take(FARTHEST_LOOK).take_while(|&byte| byte != b'\n');
        self.at_trailing_location() && !rest.any(|byte| byte == b'>')
    }

    /// `^name:` or `^name(…):`, and not a successor.
    fn at_block_label(&self) -> bool {
        let mut tokens = self.tokens_from(self.token).skip(1).map(|token| self.text_of(token));
        match (tokens.next(), tokens.next()) {
            (Some(":"), _) => true,
            (Some("("), _) => {
                let mut depth = 1;
                let mut rest = self.tokens_from(self.token).skip(2).map(|token| self.text_of(token));
                rest.find(|&text| {
                    depth += i32::from(text == "(") - i32::from(text == ")");
                    depth == 0
                });
                rest.next() == Some(":")
            }
            _ => false,
        }
    }

    pub(super) fn op_name_after_results(&self) -> Option<&'a str> {
        self.op_name_after(self.token)
    }

    /// The name in `%a, %b:2 = name`. A list of operands is given up on once it is longer than results ever are.
    fn op_name_after(&self, first: Token) -> Option<&'a str> {
        let starts_line = self.text[..first.span.start as usize].trim_end_matches([' ', '\t']).ends_with(['\n', '\r']);
        let mut tokens = self.tokens_from(first).take(if starts_line { usize::MAX } else { 16 });
        loop {
            tokens.next().filter(|token| token.kind == TokenKind::Value)?;
            let mut separator = self.text_of(tokens.next()?);
            if separator == ":" {
                tokens.next().filter(|token| token.kind == TokenKind::Integer)?;
                separator = self.text_of(tokens.next()?);
            }
            match separator {
                "," if self.scopes.is_defined(self.text_of(first)) => return None,
                "," => {}
                "=" => break,
                _ => return None,
            }
        }
        let name = tokens.next().filter(|token| matches!(token.kind, TokenKind::Word | TokenKind::String))?;
        Some(self.text_of(name))
    }

    fn tokens_from(&self, first: Token) -> impl Iterator<Item = Token> {
        let all = std::iter::successors(Some(first), |&token| Some(self.token_after(token)));
        all.take_while(|token| token.kind != TokenKind::End)
    }

    /// Without a comment.
    fn rest_of_line(&self) -> &'a str {
        let rest = &self.text[self.here().start as usize..];
        let line = rest[..rest.floor_char_boundary(FARTHEST_LOOK)].lines().next().unwrap_or_default();
        line.split("//").next().unwrap_or_default().trim_end()
    }

    /// Of the line that an offset lies in.
    fn indentation(&self, offset: u32) -> usize {
        let before = &self.text.as_bytes()[(offset as usize).saturating_sub(FARTHEST_LOOK)..offset as usize];
        let line = before.rsplit(|byte| matches!(byte, b'\n' | b'\r')).next().unwrap_or_default();
        line.iter().take_while(|byte| byte.is_ascii_whitespace()).count()
    }
}
