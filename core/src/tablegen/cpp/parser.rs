//! Reads one expression of C++.

use super::functions::{CLASSES, FUNCTIONS, MATCHERS, NUMBER_TYPES};
use super::methods::{METHODS, getter_of};
use super::{Call, Expr, Object};
use crate::diagnostic::{Diagnostic, did_you_mean};
use crate::ir::Context;
use crate::limits;
use crate::source::Span;
use crate::tablegen::lexer::word_length;
use crate::tablegen::record::Text;
use crate::tablegen::{Checked, outside};

/// From the loosest to the tightest.
const BINARY: [&[&str]; 10] = [
    &["||"],
    &["&&"],
    &["|"],
    &["^"],
    &["&"],
    &["==", "!="],
    &["<", "<=", ">", ">="],
    &["<<", ">>"],
    &["+", "-"],
    &["*", "/", "%"],
];
const PAIRS: [&str; 10] = ["::", "->", "||", "&&", "==", "!=", "<=", ">=", "<<", ">>"];

/// Which `$…` the place of the code gives a meaning.
#[derive(Clone, Copy)]
pub(in crate::tablegen) struct Placeholders {
    pub has_self: bool,
    pub arguments: usize,
}

pub(in crate::tablegen) fn parse(cx: &Context, code: Text, placeholders: Placeholders) -> Checked<Expr> {
    let mut parser = Parser { cx, code, placeholders, tokens: split(code)?, next: 0 };
    let expr = parser.conditional()?;
    match parser.peek(0) {
        "" => Ok(expr),
        ";" => Err(outside(parser.here(), "C++ with statements")),
        _ => Err(parser.expected("an operator or the end")),
    }
}

fn split(code: Text) -> Checked<Vec<Span>> {
    let mut tokens = Vec::new();
    let mut rest = code.text.trim_start();
    while let Some(first) = rest.chars().next() {
        let length = match first {
            '0'..='9' => number_length(rest),
            '"' => rest[1..].find('"').map_or(rest.len(), |end| end + 2),
            '$' => 1 + word_length(&rest[1..]),
            _ if PAIRS.iter().any(|pair| rest.starts_with(pair)) => 2,
            _ => word_length(rest).max(first.len_utf8()),
        };
        let start = code.text.len() - rest.len();
        tokens.push(Span::new(start, start + length));
        if tokens.len() > limits::CPP_TOKENS {
            return Err(Diagnostic::error(
                code.span,
                format!("this C++ is past the limit of {} tokens", limits::CPP_TOKENS),
            ));
        }
        rest = rest[length..].trim_start();
    }
    Ok(tokens)
}

fn number_length(text: &str) -> usize {
    let bytes = text.as_bytes();
    let is_signed_exponent =
        |at: usize| matches!(bytes[at - 1..=at], [b'e' | b'E', b'-' | b'+']) && !text.starts_with("0x");
    (1..bytes.len())
        .find(|&at| !(bytes[at].is_ascii_alphanumeric() || bytes[at] == b'.' || is_signed_exponent(at)))
        .unwrap_or(bytes.len())
}

struct Parser<'p> {
    cx: &'p Context,
    code: Text<'p>,
    placeholders: Placeholders,
    tokens: Vec<Span>,
    next: usize,
}

impl<'p> Parser<'p> {
    fn conditional(&mut self) -> Checked<Expr> {
        let condition = self.binary(0)?;
        if !self.eat("?") {
            return Ok(condition);
        }
        let then = self.conditional()?;
        self.expect(":")?;
        Ok(Expr::Conditional([condition, then, self.conditional()?].into()))
    }

    /// Operators that bind at least so tightly.
    fn binary(&mut self, least: usize) -> Checked<Expr> {
        let mut left = self.unary()?;
        loop {
            let mut operators =
                BINARY.iter().enumerate().skip(least).flat_map(|(level, all)| all.iter().map(move |it| (level, *it)));
            let Some((level, operator)) = operators.find(|(_, operator)| *operator == self.peek(0)) else {
                return Ok(left);
            };
            self.next += 1;
            left = Expr::Binary(operator, [left, self.binary(level + 1)?].into());
        }
    }

    fn unary(&mut self) -> Checked<Expr> {
        if let Some(operator) = ["!", "-", "~"].into_iter().find(|operator| self.eat(operator)) {
            return Ok(Expr::Unary(operator, self.unary()?.into()));
        }
        if self.peek(0) == "(" && NUMBER_TYPES.contains(&self.peek(1)) && self.peek(2) == ")" {
            let template = self.peek(1).into();
            self.next += 3;
            return Ok(Expr::Function(Call { name: "static_cast".into(), template, arguments: vec![self.unary()?] }));
        }
        let mut expr = self.primary()?;
        loop {
            expr = if self.eat(".") || self.eat("->") {
                self.method(expr)?
            } else if self.eat("[") {
                let arguments = vec![expr, self.conditional()?];
                self.expect("]")?;
                Expr::Method(Call { name: "[]".into(), template: String::new(), arguments })
            } else {
                return Ok(expr);
            };
        }
    }

    fn primary(&mut self) -> Checked<Expr> {
        let span = self.here();
        let token = self.peek(0);
        if token == "::" || token.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_') {
            return self.named();
        }
        let literal = match token.as_bytes() {
            _ if self.eat("(") => {
                let inner = self.conditional()?;
                return self.expect(")").map(|()| inner);
            }
            _ if self.eat("{") => return self.separated("}").map(Expr::List),
            [b'$', ..] => return self.placeholder(),
            [b'"', .., b'"'] if !token.contains('\\') => Object::Text(token[1..token.len() - 1].into()),
            [b'0'..=b'9', ..] => {
                number(token).ok_or_else(|| Diagnostic::error(span, format!("`{token}` is no number")))?
            }
            [b'[' | b'&' | b'*' | b'"', ..] => return Err(outside(span, "this C++")),
            _ => return Err(self.expected("an expression")),
        };
        self.next += 1;
        Ok(Expr::Literal(literal))
    }

    fn placeholder(&mut self) -> Checked<Expr> {
        let span = self.here();
        let token = self.peek(0);
        self.next += 1;
        let Placeholders { has_self, arguments } = self.placeholders;
        let advice = match (token, token[1..].parse::<usize>()) {
            ("$_builder" | "$_ctxt", _) => return Ok(Expr::Literal(Object::Builder)),
            ("$_self", _) if has_self => return Ok(Expr::This),
            (_, Ok(index)) if index < arguments => return Ok(Expr::Argument(index)),
            ("$_loc" | "$_op", _) => return Err(outside(span, &format!("`{token}`"))),
            _ if arguments == 0 && has_self => "what it is about is `$_self`".into(),
            _ if arguments == 0 => "it is given no arguments".into(),
            _ if arguments == 1 => "its one argument is `$0`".into(),
            _ => format!("its arguments are `$0` to `${}`", arguments - 1),
        };
        Err(Diagnostic::error(span, format!("`{token}` stands for nothing where this C++ is used: {advice}")))
    }

    fn named(&mut self) -> Checked<Expr> {
        let span = self.here();
        let name = self.path();
        let span = span.to(self.code.place(self.tokens[self.next - 1]));
        let literal = match name.as_str() {
            "true" | "false" => Object::Bool(name == "true"),
            "nullptr" => Object::Null,
            "INT32_MIN" => Object::Int(i32::MIN.into()),
            "INT32_MAX" => Object::Int(i32::MAX.into()),
            "INT64_MIN" => Object::Int(i64::MIN),
            "INT64_MAX" => Object::Int(i64::MAX),
            _ if MATCHERS.contains(&&*name) => {
                self.expect("(").and_then(|()| self.expect(")"))?;
                Object::Text(name)
            }
            _ if NUMBER_TYPES.contains(&&*name) => {
                self.expect("(")?;
                return Ok(Expr::Function(Call {
                    name: "static_cast".into(),
                    template: name,
                    arguments: self.separated(")")?,
                }));
            }
            _ if FUNCTIONS.contains(&&*name) => return self.call(name, None).map(Expr::Function),
            _ => return Err(unknown(span, "name", &name, FUNCTIONS.into_iter())),
        };
        Ok(Expr::Literal(literal))
    }

    fn method(&mut self, receiver: Expr) -> Checked<Expr> {
        let name = self.peek(0);
        let mut parameters = self.cx.registry.own_types().flat_map(|def| &def.parameters);
        if matches!(name, "isa" | "cast" | "dyn_cast") {
            let message = format!("MLIR 22 has no method `{name}`. Write `{name}<…>(x)`");
            return Err(Diagnostic::error(self.here(), message));
        }
        if word_length(name) == 0 {
            return Err(self.expected("a method"));
        }
        if !METHODS.split_whitespace().any(|known| known == name) && !parameters.any(|it| getter_of(&it.name) == name) {
            return Err(unknown(self.here(), "method", name, METHODS.split_whitespace()));
        }
        self.next += 1;
        self.call(name.into(), Some(receiver)).map(Expr::Method)
    }

    fn call(&mut self, name: String, receiver: Option<Expr>) -> Checked<Call> {
        let mut template = String::new();
        if self.eat("<") {
            let span = self.here();
            template = self.path();
            let mut own_types = self.cx.registry.own_types();
            let is_known = CLASSES.contains(&&*template) || NUMBER_TYPES.contains(&&*template);
            let last = template.rsplit("::").next().unwrap_or_default();
            if !is_known && !template.ends_with("Op") && !own_types.any(|def| def.class == last) {
                return Err(unknown(span, "class", &template, CLASSES.into_iter()));
            }
            self.expect(">")?;
        }
        self.expect("(")?;
        Ok(Call { name, template, arguments: receiver.into_iter().chain(self.separated(")")?).collect() })
    }

    /// `::mlir::IntegerAttr::get`, without the namespaces that make no difference.
    fn path(&mut self) -> String {
        let mut parts = Vec::new();
        self.eat("::");
        while word_length(self.peek(0)) > 0 {
            parts.extend(Some(self.peek(0)).filter(|part| !matches!(*part, "mlir" | "llvm" | "std")));
            self.next += 1;
            if !self.eat("::") {
                break;
            }
        }
        parts.join("::")
    }

    fn separated(&mut self, close: &str) -> Checked<Vec<Expr>> {
        let mut items = Vec::new();
        while !self.eat(close) {
            if !items.is_empty() && !self.eat(",") {
                return Err(self.expected(&format!("`,` or `{close}`")));
            }
            items.push(self.conditional()?);
        }
        Ok(items)
    }

    /// "" past the end.
    fn peek(&self, ahead: usize) -> &'p str {
        self.tokens.get(self.next + ahead).map_or("", |span| &self.code.text[span.range()])
    }

    fn here(&self) -> Span {
        self.code.place(self.tokens.get(self.next).copied().unwrap_or(Span::at(self.code.text.len() as u32)))
    }

    fn eat(&mut self, token: &str) -> bool {
        let is_there = self.peek(0) == token;
        self.next += usize::from(is_there);
        is_there
    }

    fn expect(&mut self, token: &str) -> Checked<()> {
        if self.eat(token) { Ok(()) } else { Err(self.expected(&format!("`{token}`"))) }
    }

    fn expected(&self, what: &str) -> Diagnostic {
        let found = if self.peek(0).is_empty() { "its end".into() } else { format!("`{}`", self.peek(0)) };
        Diagnostic::error(self.here(), format!("expected {what} in this C++, found {found}"))
    }
}

fn number(token: &str) -> Option<Object> {
    let digits = token.trim_end_matches(['u', 'U', 'l', 'L']);
    if let Some(hex) = digits.strip_prefix("0x") {
        return u64::from_str_radix(hex, 16).ok().map(|bits| Object::Int(bits as i64));
    }
    match digits.strip_suffix(['f', 'F']) {
        Some(single) => single.parse::<f32>().ok().map(|number| Object::Float(number.into())),
        None if digits.contains(['.', 'e', 'E']) => digits.parse().ok().map(Object::Float),
        None => i64::from_str_radix(digits, if digits.starts_with('0') { 8 } else { 10 }).ok().map(Object::Int),
    }
}

fn unknown<'k>(span: Span, what: &str, name: &str, known: impl Iterator<Item = &'k str>) -> Diagnostic {
    let mut error = outside(span, &format!("the C++ {what} `{name}`"));
    error.message += &did_you_mean(name, known);
    error
}
