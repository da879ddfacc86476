//! Reads MLIR text, in custom and generic form. It stops at the first error, as MLIR does.
//!
//! An op's syntax need not write its operands' types, since the values know them; what it does write is checked here,
//! and the rest is left to the verifier.

mod affine;
mod aliases;
mod attributes;
mod dense;
mod layout;
mod leniency;
mod locations;
mod ops;
mod scopes;
mod transcript;
mod types;
pub(crate) mod unknown_op;
mod written_op;

pub(crate) use leniency::{Leniency, read};
pub(crate) use scopes::{Argument, Operand};

use super::lexer::{Token, TokenKind, token_at};
use crate::diagnostic::Diagnostic;
use crate::ir::{Context, Ir, List, Loc, NewOp, OpInfo, Value};
use crate::limits;
use crate::source::Span;
use aliases::Alias;
use leniency::Hints;
use std::rc::Rc;

pub(crate) type Parsed<T> = Result<T, Diagnostic>;

/// IR, and the places where its values are named.
pub(crate) type Read = (Ir, Vec<(Span, Value)>);

/// Of known ops alone. The IR is not verified yet.
pub(crate) fn parse(context: &Rc<Context>, text: &str) -> Parsed<Read> {
    parse_from(context, text, 0, Leniency::None, &mut Hints::default())
}

/// Adds the ops from `start` on, which must be known ones, to the end of a module. The IR is not verified yet.
pub(crate) fn parse_into(ir: Ir, text: &str, start: usize) -> Parsed<Read> {
    let context = ir.context();
    let mut hints = Hints::default();
    let mut parser = Parser::new(&context, ir, text, Leniency::None, &mut hints);
    parser.seek(start);
    parser.top_level_ops(parser.ir.body(parser.ir.module()).expect("a module has a block"))?;
    Ok((parser.ir, parser.mentions))
}

fn parse_from(context: &Rc<Context>, text: &str, start: usize, leniency: Leniency, hints: &mut Hints) -> Parsed<Read> {
    let mut parser = Parser::new(context, Ir::new(Rc::clone(context)), text, leniency, hints);
    parser.seek(start);
    parser.module()?;
    Ok((parser.ir, parser.mentions))
}

pub(crate) struct Parser<'a> {
    pub cx: &'a Context,
    pub ir: Ir,
    text: &'a str,
    /// The next token to consume.
    token: Token,
    previous_end: u32,
    /// Of the innermost op that is being read. A terminator that its syntax implies shares it.
    op_loc: Loc,
    /// Where the text of that op goes on after its name.
    op_rest: Span,
    depth: usize,
    aliases: aliases::Aliases<'a>,
    scopes: scopes::Scopes<'a>,
    late_locations: Vec<locations::LateLocation>,
    mentions: Vec<(Span, Value)>,
    leniency: Leniency,
    hints: &'a mut Hints,
    /// The op that is being read has an opaque type or attribute, not counting the ops inside it.
    has_met_opaque: bool,
    /// An op could not be read in any way, so those around it need not try another.
    has_given_up: bool,
}

impl<'a> Parser<'a> {
    fn new(cx: &'a Context, ir: Ir, text: &'a str, leniency: Leniency, hints: &'a mut Hints) -> Self {
        Parser {
            cx,
            ir,
            text,
            token: Token { kind: TokenKind::End, span: Span::at(0) },
            previous_end: 0,
            op_loc: Loc::Unknown,
            op_rest: Span::at(0),
            depth: 0,
            aliases: aliases::Aliases::default(),
            scopes: scopes::Scopes::default(),
            late_locations: Vec::new(),
            mentions: Vec::new(),
            leniency,
            hints,
            has_met_opaque: false,
            has_given_up: false,
        }
    }

    /// The kind of the op that is being read.
    pub fn info(&self, new: &NewOp) -> &'a OpInfo {
        self.cx.registry.info(self.cx.registry.resolve(new.kind))
    }

    /// Goes on from an offset, which may lie inside the current token.
    fn seek(&mut self, offset: usize) {
        self.previous_end = offset as u32;
        self.token = self.token_from(offset);
    }

    fn token_from(&self, offset: usize) -> Token {
        let mut token = token_at(self.text, offset);
        while token.kind == TokenKind::Comment {
            token = token_at(self.text, token.span.end as usize);
        }
        token
    }

    /// Consumes the next token, and returns its text.
    fn advance(&mut self) -> &'a str {
        let token_text = self.token_text();
        self.seek(self.token.span.end as usize);
        token_text
    }

    fn kind(&self) -> TokenKind {
        self.token.kind
    }

    fn token_text(&self) -> &'a str {
        self.text_of(self.token)
    }

    fn text_of(&self, token: Token) -> &'a str {
        &self.text[token.span.range()]
    }

    fn token_after(&self, token: Token) -> Token {
        self.token_from(token.span.end as usize)
    }

    /// Whether the next token is the first of its line.
    fn at_line_start(&self) -> bool {
        self.text[self.previous_end as usize..self.token.span.start as usize].contains(['\n', '\r'])
    }

    /// The span of the next token.
    pub fn here(&self) -> Span {
        self.token.span
    }

    /// From `start` to the last token consumed.
    pub fn since(&self, start: Span) -> Span {
        Span { start: start.start, end: self.previous_end.max(start.start) }
    }

    /// The span and the location for ops that the syntax of the current op implies, if that has read no region.
    pub fn op_so_far(&self) -> (Span, Loc) {
        (self.since(self.op_rest), Loc::Source(self.op_rest.start))
    }

    pub fn at(&self, token_text: &str) -> bool {
        self.text.as_bytes()[self.token.span.range()] == *token_text.as_bytes()
    }

    pub fn at_value(&self) -> bool {
        self.kind() == TokenKind::Value
    }

    /// Whether the value here is not an operand with its type, but starts the next op: `%a =`, `%a,` or `%a:2`.
    pub fn at_results(&self) -> bool {
        let second = self.token_from(self.token.span.end as usize);
        match &self.text[second.span.range()] {
            ":" => self.token_from(second.span.end as usize).kind == TokenKind::Integer,
            other => matches!(other, "=" | ","),
        }
    }

    /// Whether the values here are followed by `=`, and so are the results of the next op.
    pub fn at_next_op(&self) -> bool {
        let tokens = std::iter::successors(Some(self.token), |token| Some(self.token_from(token.span.end as usize)));
        let mut texts = tokens.map(|token| (token.kind, &self.text[token.span.range()]));
        let mut follows_value = false;
        let stop = texts.find(|&(kind, text)| {
            let is_value = kind == TokenKind::Value;
            let goes_on = is_value && !follows_value || kind == TokenKind::Integer || matches!(text, "," | ":");
            follows_value = is_value;
            !goes_on
        });
        stop.is_some_and(|(_, text)| text == "=")
    }

    pub fn at_integer(&self) -> bool {
        self.kind() == TokenKind::Integer || self.at("-")
    }

    pub fn at_type(&self) -> bool {
        let word = self.token_text();
        self.kind() == TokenKind::Bang
            || matches!(word, "index" | "tensor" | "vector" | "memref" | "(")
            || types::is_builtin_name(word)
    }

    pub fn at_number(&self) -> bool {
        self.at_integer() || self.kind() == TokenKind::Float || self.at("true") || self.at("false")
    }

    pub fn at_symbol(&self) -> bool {
        self.kind() == TokenKind::Symbol
    }

    pub fn at_string(&self) -> bool {
        self.kind() == TokenKind::String
    }

    pub fn eat(&mut self, token_text: &str) -> bool {
        let is_there = self.at(token_text);
        if is_there {
            self.advance();
        }
        is_there
    }

    pub fn expect(&mut self, token_text: &str) -> Parsed<()> {
        if self.eat(token_text) { Ok(()) } else { Err(self.expected(&format!("`{token_text}`"))) }
    }

    /// Consumes one of the words, which may be in quotes, and returns its index.
    pub fn choice(&mut self, words: &[&str]) -> Parsed<usize> {
        let index =
            words.iter().position(|word| self.eat(word) || self.at_string() && self.eat(&format!("\"{word}\"")));
        index.ok_or_else(|| self.expected(&format!("one of `{}`", words.join("`, `"))))
    }

    fn take(&mut self, kind: TokenKind, description: &str) -> Parsed<&'a str> {
        if self.kind() == kind { Ok(self.advance()) } else { Err(self.expected(description)) }
    }

    /// What is missing at the end of a line is reported there, and not at whatever the next line starts with.
    pub fn expected(&self, what: &str) -> Diagnostic {
        if self.at("<") && self.text[self.here().end as usize..].starts_with('#') {
            return self.unsupported(self.here(), "here an attribute in angle brackets");
        }
        if self.at_unread_keyword() {
            return self.unsupported(self.here(), &format!("here the keyword `{}`", self.token_text()));
        }
        let found = match self.kind() {
            TokenKind::End => "the end of the input".into(),
            TokenKind::Invalid if self.token_text().starts_with('"') => "a string that is not closed".into(),
            _ => format!("`{}`", self.token_text().chars().take(40).collect::<String>().escape_debug())
                .replace("\\\"", "\""),
        };
        let is_missing = self.at_line_start() && self.previous_end > 0 && self.kind() != TokenKind::Invalid;
        Diagnostic::error(
            if is_missing { Span::at(self.previous_end) } else { self.here() },
            format!("expected {what}, found {found}"),
        )
    }

    /// One item or more, with commas between them.
    pub fn separated<T>(&mut self, mut item: impl FnMut(&mut Self) -> Parsed<T>) -> Parsed<List<T>> {
        let mut items = List::new();
        loop {
            items.push(item(self)?);
            if !self.eat(",") {
                return Ok(items);
            }
        }
    }

    /// Any number of items between two brackets, which are given as `"()"` or the like.
    pub fn bracketed<T>(&mut self, brackets: &str, item: impl FnMut(&mut Self) -> Parsed<T>) -> Parsed<List<T>> {
        let (open, close) = brackets.split_at(1);
        self.expect(open)?;
        let items = if self.at(close) { List::new() } else { self.separated(item)? };
        self.expect(close)?;
        Ok(items)
    }

    /// Every recursion of the parser goes through here.
    fn nested<T>(&mut self, parse: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        self.reach_depth(self.depth + 1)?;
        self.depth += 1;
        let result = parse(self);
        self.depth -= 1;
        result
    }

    fn reach_depth(&mut self, depth: usize) -> Parsed<()> {
        self.aliases.note_depth(depth);
        if depth > limits::NESTING {
            return Err(Diagnostic::error(
                self.here(),
                format!("this is nested past the limit of {} levels", limits::NESTING),
            ));
        }
        Ok(())
    }

    pub fn unsupported(&self, span: Span, what: &str) -> Diagnostic {
        Diagnostic::error(span, format!("{what} is unsupported: it lies outside Toyground's subset of MLIR"))
    }
}
