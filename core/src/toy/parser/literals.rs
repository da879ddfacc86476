//! Parses numbers, and literals of tensors and structs.

use super::{Parsed, Parser};
use crate::diagnostic::Diagnostic;
use crate::ir::format_shape;
use crate::limits;
use crate::toy::ast::Literal;
use crate::toy::lexer::TokenKind::{self, Punctuation};

impl Parser<'_> {
    pub(super) fn literal(&mut self) -> Parsed<Literal> {
        let start = self.here();
        if self.at(Punctuation('{')) {
            let members = self.list('{', '}', |p| {
                let start = p.here();
                Ok((p.literal()?, p.since(start)))
            })?;
            if members.is_empty() {
                return Err(Diagnostic::error(self.since(start), "a struct literal needs at least one member"));
            }
            return Ok(Literal::Struct(members));
        }
        let mut elements = Vec::new();
        let shape = self.rows(&mut elements)?;
        if shape.len() > limits::RANK {
            return Err(Diagnostic::error(
                start,
                format!("this tensor is past the limit of {} dimensions", limits::RANK),
            ));
        }
        if elements.len() as i64 > limits::TENSOR_ELEMENTS {
            return Err(Diagnostic::error(
                start,
                format!("this tensor is past the limit of {} elements", limits::TENSOR_ELEMENTS),
            ));
        }
        Ok(Literal::Tensor { shape, elements })
    }

    /// Reads a number or nested lists of numbers, and returns their shape.
    fn rows(&mut self, elements: &mut Vec<f64>) -> Parsed<Vec<i64>> {
        let start = self.here();
        if !self.at(Punctuation('[')) {
            elements.push(self.number("a number (a literal holds no variables or calls)")?);
            return Ok(Vec::new());
        }
        let mut row_shape = None;
        let rows = self.list('[', ']', |p| {
            let row_start = p.here();
            let shape = p.rows(elements)?;
            match row_shape.get_or_insert_with(|| shape.clone()) {
                first if *first == shape => Ok(()),
                first => {
                    let first = format_shape(first);
                    let this = format_shape(&shape);
                    let message = format!("the rows of a tensor must have the same shape, but this one has {this} and the first has {first}");
                    Err(Diagnostic::error(p.since(row_start), message))
                }
            }
        })?;
        let row_shape = row_shape.ok_or_else(|| {
            Diagnostic::error(self.since(start), "a tensor cannot be empty: it needs at least one number")
        })?;
        Ok([rows.len() as i64].into_iter().chain(row_shape).collect())
    }

    pub(super) fn number(&mut self, description: &str) -> Parsed<f64> {
        let sign = if self.eat('-') { -1.0 } else { 1.0 };
        if !self.at(TokenKind::Number) {
            return Err(self.expected(if self.at(TokenKind::Identifier) { description } else { "a number" }));
        }
        let number = self.advance();
        match number.text.parse::<f64>() {
            Ok(value) if value.is_finite() => Ok(sign * value),
            Ok(_) => Err(Diagnostic::error(number.span, format!("`{}` is too large for a 64-bit float", number.text))),
            Err(_) => Err(Diagnostic::error(number.span, format!("`{}` is not a number", number.text))),
        }
    }

    pub(super) fn dimension(&mut self) -> Parsed<i64> {
        let start = self.here();
        let size = self.number("a number")?;
        let span = self.since(start);
        as_dimension(size).ok_or_else(|| {
            Diagnostic::error(
                span,
                format!("a dimension must be a positive whole number, not `{}`", &self.text[span.range()]),
            )
        })
    }
}

pub(crate) fn as_dimension(size: f64) -> Option<i64> {
    (size >= 1.0 && size.fract() == 0.0).then_some(size as i64)
}
