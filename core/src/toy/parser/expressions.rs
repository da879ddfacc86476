//! Parses expressions. From loosest to tightest: `+ -`, then `* / @`, then a leading `-`, then `.`.

use super::{Parsed, Parser};
use crate::diagnostic::Diagnostic;
use crate::limits;
use crate::source::Span;
use crate::toy::ast::{Expr, ExprId, ExprKind};
use crate::toy::lexer::TokenKind::{self, Punctuation};

impl<'a> Parser<'a> {
    pub(super) fn expression(&mut self) -> Parsed<ExprId> {
        self.chain("+-", |p| p.chain("*/@", Parser::negation))
    }

    /// Operands joined by any of these operators, grouped from the left.
    fn chain(&mut self, operators: &str, operand: fn(&mut Self) -> Parsed<ExprId>) -> Parsed<ExprId> {
        let start = self.here();
        let mut left = operand(self)?;
        while matches!(self.kind(), Punctuation(operator) if operators.contains(operator)) {
            let operator = self.advance();
            let right_start = self.here().start;
            let operands = [left, operand(self)?];
            left = self.add(ExprKind::Binary { operator, operands, right_start }, start);
        }
        Ok(left)
    }

    fn negation(&mut self) -> Parsed<ExprId> {
        let start = self.here();
        if self.kind_ahead(1) != TokenKind::Number && self.eat('-') {
            // In `-(…)` the bracket counts as the level.
            let operand = if self.at(Punctuation('-')) { self.nested(Parser::negation) } else { self.negation() }?;
            return Ok(self.add(ExprKind::Negate(operand), start));
        }
        let mut base = self.primary()?;
        while self.eat('.') {
            let field = self.ident("a field's name")?;
            base = self.add(ExprKind::Field { base, field }, start);
        }
        Ok(base)
    }

    fn primary(&mut self) -> Parsed<ExprId> {
        let start = self.here();
        if self.module.exprs.len() >= limits::SOURCE_OPS {
            self.next = self.tokens.len() - 1;
            let message = format!("here the program goes past the limit of {} expressions", limits::SOURCE_OPS);
            return Err(Diagnostic::error(start, message));
        }
        let kind = match (self.kind(), self.kind_ahead(1)) {
            (TokenKind::Identifier, Punctuation('(')) => {
                ExprKind::Call { callee: self.advance(), arguments: self.list('(', ')', Parser::expression)? }
            }
            (TokenKind::Identifier, _) => ExprKind::Variable(self.advance()),
            (TokenKind::Number | Punctuation('-' | '[' | '{'), _) => ExprKind::Literal(self.literal()?),
            (Punctuation('('), _) => {
                self.advance();
                let inner = self.nested(Parser::expression)?;
                return self.expect(')').map(|()| inner);
            }
            _ => return Err(self.expected("an expression")),
        };
        Ok(self.add(kind, start))
    }

    fn add(&mut self, kind: ExprKind<'a>, start: Span) -> ExprId {
        self.module.exprs.push(Expr { kind, span: self.since(start) });
        self.module.exprs.len() - 1
    }
}
