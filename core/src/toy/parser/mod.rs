//! A recursive-descent parser for Toy. After a mistake it goes on at the next statement, so each gives one message.

mod control;
mod cursor;
mod expressions;
mod literals;

pub(super) use literals::as_dimension;

use super::ast::{Declaration, DeclaredType, Function, Ident, Item, Module, Statement, StatementKind, Struct};
use super::keywords::Keyword;
use super::lexer::TokenKind::{self, Punctuation};
use super::lexer::{Token, tokens};
use crate::diagnostic::Diagnostic;
use crate::diagnostic::Fix;
use crate::limits;
use crate::source::Span;

type Parsed<T> = Result<T, Diagnostic>;

pub(crate) fn parse(text: &str) -> Result<Module<'_>, Vec<Diagnostic>> {
    let mut tokens: Vec<_> =
        tokens(text).filter(|token| token.kind != TokenKind::Comment).take(limits::TOY_TOKENS + 1).collect();
    if let Some(token) = tokens.get(limits::TOY_TOKENS) {
        let message = format!("here the program goes past the limit of {} tokens", limits::TOY_TOKENS);
        return Err(vec![Diagnostic::error(token.span, message)]);
    }
    tokens.push(Token { kind: TokenKind::End, span: Span::at(tokens.last().map_or(0, |last| last.span.end)) });
    let mut parser = Parser { text, tokens, next: 0, depth: 0, module: Module::default(), errors: Vec::new() };
    while !parser.at(TokenKind::End) && parser.errors.len() < limits::REPORTED_ERRORS {
        match parser.item() {
            Ok(item) => parser.module.items.push(item),
            Err(error) => {
                parser.errors.push(error);
                parser.skip_to_item();
            }
        }
        while parser.eat(';') {}
    }
    if parser.errors.is_empty() { Ok(parser.module) } else { Err(parser.errors) }
}

struct Parser<'a> {
    text: &'a str,
    /// The last is `End`, which is never consumed.
    tokens: Vec<Token>,
    next: usize,
    depth: usize,
    module: Module<'a>,
    errors: Vec<Diagnostic>,
}

impl<'a> Parser<'a> {
    fn item(&mut self) -> Parsed<Item<'a>> {
        let start = self.here();
        if self.at(TokenKind::Struct) {
            self.advance();
            let name = self.ident("the struct's name")?;
            let errors_before = self.errors.len();
            let fields = self.block(name, Parser::field)?;
            if fields.is_empty() && self.errors.len() == errors_before {
                self.errors
                    .push(Diagnostic::error(name.span, format!("the struct `{}` needs at least one field", name.text)));
            }
            return Ok(Item::Struct(Struct { name, fields, span: self.since(start) }));
        }
        if !self.at(TokenKind::Def) {
            let hint = if self.at_statement() { " (statements belong inside a function)" } else { "" };
            return Err(Diagnostic { span: start, ..self.expected(&format!("`def` or `struct`{hint}")) });
        }
        self.advance();
        let name = self.ident("the function's name")?;
        let parameters = self.list('(', ')', Parser::parameter)?;
        let first_expr = self.module.exprs.len();
        let body = self.block(name, Parser::statement)?;
        let exprs = first_expr..self.module.exprs.len();
        Ok(Item::Function(Function { name, parameters, body, exprs, span: self.since(start) }))
    }

    /// `{ entry; entry; }`
    fn block<T>(&mut self, owner: Ident, entry: fn(&mut Self) -> Parsed<T>) -> Parsed<Vec<T>> {
        let open = self.here();
        self.expect('{')?;
        let mut entries = Vec::new();
        let mut has_skipped = false;
        while !self.eat('}') {
            if self.at_item() || self.errors.len() >= limits::REPORTED_ERRORS {
                // The brace may have been skipped along with a mistake just before it.
                let error = self.expected(&format!("`}}` to close `{}`", owner.text));
                let is_reported = self.errors.last().is_some_and(|last| last.span == error.span);
                if !has_skipped && !is_reported {
                    self.errors.push(error.with_note(open, "it opens here"));
                }
                break;
            }
            if self.eat(';') {
                continue;
            }
            let first = self.next;
            let ends_in_body = self.keyword().is_some();
            let parsed = entry(self).and_then(|entry| {
                entries.push(entry);
                if ends_in_body { Ok(()) } else { self.end_of_statement() }
            });
            has_skipped = parsed.is_err();
            if let Err(error) = parsed {
                self.errors.push(error);
                self.skip_statement(first);
            }
        }
        Ok(entries)
    }

    /// A `;` that is missing at the end of a line is taken as given, since the next statement is most likely fine.
    fn end_of_statement(&mut self) -> Parsed<()> {
        if self.peek_comparison().is_some() {
            return Err(self.expected("`;` (a comparison can only be the condition of an `if` or a `while`)"));
        }
        match self.expect(';') {
            Err(error) if self.at_start_of_line() && self.at_statement() || self.at(Punctuation('}')) => {
                self.errors.push(error)
            }
            outcome => outcome?,
        }
        Ok(())
    }

    fn field(&mut self) -> Parsed<Declaration<'a>> {
        let field = self.declaration()?;
        match field.ty {
            DeclaredType::Shape(_, span) => {
                Err(Diagnostic::error(span, "a field takes no shape: it gets that of its value"))
            }
            _ if self.at(Punctuation('=')) => Err(Diagnostic::error(self.here(), "a field takes no initial value")),
            _ => Ok(field),
        }
    }

    fn parameter(&mut self) -> Parsed<Declaration<'a>> {
        let first = self.ident("a parameter's name")?;
        if !self.at(TokenKind::Identifier) {
            return Ok(Declaration { name: first, ty: DeclaredType::Any, span: first.span });
        }
        let name = self.ident("a parameter's name")?;
        Ok(Declaration { name, ty: DeclaredType::Struct(first), span: self.since(first.span) })
    }

    /// `var name`, `var name<2, 3>` or `StructName name`
    fn declaration(&mut self) -> Parsed<Declaration<'a>> {
        let start = self.here();
        let struct_name = match self.kind() {
            TokenKind::Var => {
                self.advance();
                None
            }
            _ => Some(self.ident("`var` or a struct's name")?),
        };
        let name = self.ident("a name")?;
        let ty = match struct_name {
            Some(struct_name) => DeclaredType::Struct(struct_name),
            None if self.at(Punctuation('<')) => {
                let open = self.here();
                let shape = self.list('<', '>', Parser::dimension)?;
                if shape.is_empty() { DeclaredType::Any } else { DeclaredType::Shape(shape, self.since(open)) }
            }
            None if self.at(Punctuation('[')) => return Err(self.shape_in_square_brackets()),
            None => DeclaredType::Any,
        };
        Ok(Declaration { name, ty, span: self.since(start) })
    }

    /// `var a[2][3]`, as in C and in the first Toy.
    fn shape_in_square_brackets(&mut self) -> Diagnostic {
        let start = self.here();
        let mut sizes = Vec::new();
        while self.at(Punctuation('[')) {
            match self.list('[', ']', Parser::dimension) {
                Ok(listed) => sizes.extend(listed.iter().map(i64::to_string)),
                Err(error) => return error,
            }
        }
        let span = self.since(start);
        let shape = format!("<{}>", sizes.join(", "));
        Diagnostic::error(span, format!("a shape stands in angle brackets: write `{shape}`"))
            .with_fix(Fix::Replace("Use angle brackets", vec![(span, shape)]))
    }

    fn statement(&mut self) -> Parsed<Statement<'a>> {
        if let Some(keyword) = self.keyword() {
            return self.control_flow(keyword);
        }
        let start = self.here();
        let first_expr = self.module.exprs.len();
        let kind = match [0, 1, 2].map(|ahead| self.kind_ahead(ahead)) {
            [TokenKind::Var, ..] | [TokenKind::Identifier, TokenKind::Identifier, Punctuation('=' | '<')] => {
                let declaration = self.declaration()?;
                self.expect('=')?;
                StatementKind::Declare(declaration)
            }
            [TokenKind::Identifier, Punctuation('='), third] if third != Punctuation('=') => {
                let name = self.advance();
                self.advance();
                StatementKind::Assign(name)
            }
            [TokenKind::Identifier, Punctuation(operator @ ('+' | '-' | '*' | '/')), Punctuation('=')] => {
                let name = self.advance().text;
                let message = format!("Toy has no `{operator}=`: write `{name} = {name} {operator} …`");
                return Err(Diagnostic::error(self.here(), message));
            }
            [TokenKind::Return, ..] => {
                self.advance();
                StatementKind::Return
            }
            _ => StatementKind::Evaluate,
        };
        if !(matches!(kind, StatementKind::Return) && matches!(self.kind(), Punctuation(';' | '}'))) {
            self.expression()?;
        }
        Ok(Statement { kind, exprs: first_expr..self.module.exprs.len(), span: self.since(start) })
    }

    /// Skips the rest of the statement that began at token `first`, with any braces that it opened.
    fn skip_statement(&mut self, first: usize) {
        let nesting =
            |token: &Token| i32::from(token.kind == Punctuation('{')) - i32::from(token.kind == Punctuation('}'));
        let mut open_braces: i32 = self.tokens[first..self.next].iter().map(nesting).sum();
        // Braces opened before the mistake are a struct literal's, which no `;` stands in; later ones may be a block's.
        let mut is_in_literal = open_braces > 0;
        while !self.at_item() {
            let is_outside = open_braces <= 0 || is_in_literal;
            let starts_line = self.next > first && self.at_start_of_line();
            match self.kind() {
                TokenKind::Var | TokenKind::Return if starts_line && is_outside => return,
                _ if self.next > first && self.keyword() == Some(Keyword::Else) => {}
                _ if starts_line && open_braces <= 0 && self.tokens[self.next - 1].kind == Punctuation('}') => return,
                Punctuation(';') if is_outside => return,
                Punctuation('}') if open_braces <= 0 && self.depth > 0 => return,
                Punctuation('}') if open_braces <= 0 && (starts_line || self.next > first && self.ends_item()) => {
                    return;
                }
                _ => open_braces += nesting(&self.tokens[self.next]),
            }
            is_in_literal &= open_braces > 0;
            self.advance();
        }
    }

    /// Whether the next token is the last before another function or struct.
    fn ends_item(&self) -> bool {
        starts_item(self.kind_ahead(1))
    }

    fn skip_to_item(&mut self) {
        while !self.at_item() {
            self.advance();
        }
    }

    /// A keyword that no name follows is more likely a misplaced word than the start of an item.
    fn at_item(&self) -> bool {
        self.at(TokenKind::End) || starts_item(self.kind()) && self.kind_ahead(1) == TokenKind::Identifier
    }

    fn at_statement(&self) -> bool {
        matches!(self.kind(), TokenKind::Var | TokenKind::Return | TokenKind::Identifier) || starts_item(self.kind())
    }

    /// Items between brackets, with commas between them and perhaps after the last.
    fn list<T>(&mut self, open: char, close: char, mut item: impl FnMut(&mut Self) -> Parsed<T>) -> Parsed<Vec<T>> {
        self.expect(open)?;
        let mut items = Vec::new();
        while !self.eat(close) {
            items.push(self.nested(&mut item)?);
            if !self.at(Punctuation(close)) && !self.eat(',') {
                return Err(self.expected(&format!("`,` or `{close}`")));
            }
        }
        Ok(items)
    }

    /// Every recursion of the parser goes through here.
    fn nested<T>(&mut self, parse: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        if self.depth == limits::NESTING {
            return Err(Diagnostic::error(
                self.here(),
                format!("this is nested past the limit of {} levels", limits::NESTING),
            ));
        }
        self.depth += 1;
        let parsed = parse(self);
        self.depth -= 1;
        parsed
    }
}

fn starts_item(kind: TokenKind) -> bool {
    matches!(kind, TokenKind::Def | TokenKind::Struct | TokenKind::End)
}
