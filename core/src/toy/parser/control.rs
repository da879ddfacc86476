//! Parses branches and loops.

use super::{Parsed, Parser};
use crate::diagnostic::Diagnostic;
use crate::toy::ast::{Body, Condition, Ident, Statement, StatementKind};
use crate::toy::keywords::{Keyword, leading_keyword};
use crate::toy::lexer::TokenKind::{self, Punctuation};

/// Up to here, a float counts exactly.
const MOST_ITERATIONS: f64 = (1_u64 << 53) as f64;

impl<'a> Parser<'a> {
    pub(super) fn keyword(&self) -> Option<Keyword> {
        leading_keyword(self.text, &self.tokens[self.next..])
    }

    pub(super) fn control_flow(&mut self, keyword: Keyword) -> Parsed<Statement<'a>> {
        let word = self.advance();
        let kind = match keyword {
            Keyword::If => {
                StatementKind::If { condition: self.condition()?, then: self.body(word)?, otherwise: self.otherwise()? }
            }
            Keyword::While => StatementKind::While { condition: self.condition()?, body: self.body(word)? },
            Keyword::For => {
                let variable = self.ident("the loop's variable, as in `for i in range(10)`");
                let variable = variable.inspect_err(|_| self.skip_to_body())?;
                StatementKind::For { variable, trip_count: self.range()?, body: self.body(word)? }
            }
            Keyword::Else => {
                return Err(Diagnostic::error(word.span, "this `else` does not follow the body of an `if`"));
            }
        };
        Ok(Statement { kind, exprs: 0..0, span: self.since(word.span) })
    }

    /// The head of a `for` as C has it holds a `;` or two, and would else count as several mistakes.
    fn skip_to_body(&mut self) {
        while !self.at(Punctuation('{')) && !self.at_start_of_line() {
            self.advance();
        }
    }

    fn otherwise(&mut self) -> Parsed<Option<Body<'a>>> {
        if self.keyword() != Some(Keyword::Else) {
            return Ok(None);
        }
        let word = self.advance();
        if self.keyword() != Some(Keyword::If) {
            return self.body(word).map(Some);
        }
        let chained = self.nested(|p| p.control_flow(Keyword::If))?;
        Ok(Some(Body { span: chained.span, statements: vec![chained] }))
    }

    fn body(&mut self, owner: Ident) -> Parsed<Body<'a>> {
        let start = self.here();
        let statements = self.nested(|p| p.block(owner, Parser::statement))?;
        Ok(Body { statements, span: self.since(start) })
    }

    fn condition(&mut self) -> Parsed<Condition<'a>> {
        self.expect('(')?;
        let start = self.here();
        let first = self.module.exprs.len();
        let left = self.expression()?;
        let Some(operator) = self.comparison() else {
            return Err(self.expected("`<`, `<=`, `>`, `>=`, `==` or `!=`, as a condition compares two scalars"));
        };
        let right = self.expression()?;
        let span = self.since(start);
        self.expect(')')?;
        Ok(Condition { sides: [first..left + 1, left + 1..right + 1], operator, span })
    }

    /// The comparison that the next tokens spell.
    pub(super) fn peek_comparison(&self) -> Option<&'static str> {
        let rest = &self.text[self.here().start as usize..];
        let is_sign = matches!(self.kind(), Punctuation(_));
        ["<=", ">=", "==", "!=", "<", ">"].into_iter().find(|sign| is_sign && rest.starts_with(sign))
    }

    fn comparison(&mut self) -> Option<Ident<'a>> {
        let start = self.here();
        let text = self.peek_comparison()?;
        self.next += text.len();
        Some(Ident { text, span: self.since(start) })
    }

    /// `in range(10)`
    fn range(&mut self) -> Parsed<i64> {
        for word in ["in", "range"] {
            if self.token_text() != word {
                return Err(self.expected(&format!("`{word}`, as in `for i in range(10)`")));
            }
            self.advance();
        }
        self.expect('(')?;
        if !self.at(TokenKind::Number) {
            return Err(self.expected("a number of iterations (for one that is computed, use `while`)"));
        }
        let start = self.here();
        let count = self.number("a number")?;
        if count.fract() != 0.0 || count > MOST_ITERATIONS {
            let written = &self.text[start.range()];
            let message = format!("a number of iterations must be a whole number up to 2^53, not `{written}`");
            return Err(Diagnostic::error(start, message));
        }
        self.expect(')')?;
        Ok(count as i64)
    }
}
