//! Parses attributes, and the numbers and strings in them.

use super::{Alias, Leniency, Parsed, Parser};
use crate::diagnostic::Diagnostic;
use crate::ir::{Attr, AttrKind, Name, NewOp, Scalar, Type, TypeKind};
use crate::limits;
use crate::source::Span;
use crate::text::lexer::TokenKind;
use std::ops::RangeInclusive;

/// A number as it is written. What it means depends on a type that comes later.
#[derive(Clone, Copy)]
pub(super) struct Literal {
    is_negative: bool,
    digits: Span,
}

impl<'a> Parser<'a> {
    pub fn attr(&mut self) -> Parsed<Attr> {
        self.known_or_kept(Parser::known_attr, Parser::opaque_attr)
    }

    pub(super) fn known_attr(&mut self) -> Parsed<Attr> {
        self.nested(|p| {
            let kind = match (p.kind(), p.token_text()) {
                (TokenKind::Integer | TokenKind::Float, _) | (_, "-" | "true" | "false") => return p.number(true),
                (TokenKind::Hash, name) if !p.at_alias() => {
                    // Spaces and commas may mean anything to another dialect.
                    let dialect = name[1..].split_once('.').map(|(dialect, _)| dialect);
                    if dialect.is_none_or(|it| p.leniency != Leniency::None && !p.cx.registry.has_dialect(it)) {
                        return Err(p.unsupported(p.here(), &format!("the attribute `{name}`")));
                    }
                    p.advance();
                    return p.dialect_attr(&name[1..]);
                }
                (TokenKind::Hash, _) => {
                    return p
                        .alias("an attribute", |alias| if let Alias::Attr(attr) = alias { Some(attr) } else { None });
                }
                (TokenKind::String, _) if p.leniency != Leniency::None && p.at_typed_string() => {
                    return Err(p.unsupported(p.here(), "a string with a type"));
                }
                (TokenKind::String, _) => AttrKind::String(p.cx.name(&p.string()?)),
                (TokenKind::Symbol, _) if p.text[p.here().end as usize..].starts_with("::") => {
                    return Err(p.unsupported(p.here(), "a reference into a nested module"));
                }
                (TokenKind::Symbol, _) => AttrKind::Symbol(p.symbol()?),
                (_, "[") => AttrKind::Array(p.bracketed("[]", Parser::attr)?.into_vec()),
                (_, "{") => {
                    let mut entries = Vec::new();
                    p.entries(&mut entries)?;
                    return Ok(p.cx.dictionary_attr(entries));
                }
                (_, "dense") => return p.dense(None),
                (_, "array") => p.integers()?,
                (_, "affine_map") => AttrKind::AffineMap(p.affine_map()?),
                (_, "affine_set") => AttrKind::IntegerSet(p.integer_set()?),
                (_, name @ ("sparse" | "dense_resource" | "strided" | "distinct" | "loc")) => {
                    return Err(p.unsupported(p.here(), &format!("the attribute `{name}`")));
                }
                _ if p.eat("unit") => AttrKind::Unit,
                (TokenKind::Word | TokenKind::Bang, _) | (_, "(") => AttrKind::Type(p.ty()?),
                _ => return Err(p.expected("an attribute")),
            };
            Ok(p.cx.make_attr(kind))
        })
    }

    /// `"text" : type`, in a list or a dictionary. Elsewhere the type belongs to the op.
    fn at_typed_string(&self) -> bool {
        let is_listed = self.text[..self.previous_end as usize].ends_with(['=', '[', ',']);
        is_listed && self.text_of(self.token_after(self.token)) == ":"
    }

    /// As [`Parser::attr`], but a `:` after a number belongs to the op.
    pub fn attr_without_type(&mut self) -> Parsed<Attr> {
        if self.at_integer() { self.number(false) } else { self.attr() }
    }

    /// A number whose type the op's syntax implies.
    pub fn number_of_type(&mut self, ty: Type) -> Parsed<Attr> {
        let literal = self.number_literal()?;
        Ok(self.cx.number_attr(self.literal_value(literal, ty)?, ty))
    }

    /// The op's `{…}`, if it has one.
    pub fn attrs(&mut self, new: &mut NewOp) -> Parsed<()> {
        if self.at("{") { self.entries(&mut new.other_attrs) } else { Ok(()) }
    }

    /// `attributes {…}`, if it is there.
    pub fn attrs_after_keyword(&mut self, new: &mut NewOp) -> Parsed<()> {
        if self.eat("attributes") { self.entries(&mut new.other_attrs) } else { Ok(()) }
    }

    fn entries(&mut self, entries: &mut Vec<(Name, Attr)>) -> Parsed<()> {
        let entry = |p: &mut Self| {
            let span = p.here();
            let name = if p.at_string() { p.string()? } else { p.take(TokenKind::Word, "an attribute's name")?.into() };
            if name.is_empty() {
                return Err(Diagnostic::error(span, "an attribute's name may not be empty"));
            }
            let key = p.cx.name(&name);
            if entries.iter().any(|&(other, _)| other == key) {
                return Err(Diagnostic::error(span, format!("the attribute `{name}` is given twice")));
            }
            if entries.len() == limits::ATTRIBUTES {
                return Err(Diagnostic::error(
                    span,
                    format!("this is past the limit of {} attributes", limits::ATTRIBUTES),
                ));
            }
            entries.push((key, if p.eat("=") { p.attr()? } else { p.cx.make_attr(AttrKind::Unit) }));
            Ok(())
        };
        self.bracketed("{}", entry).map(drop)
    }

    /// What follows `#dialect.name`: nothing, or words between angle brackets.
    pub fn dialect_attr(&mut self, name: &str) -> Parsed<Attr> {
        let word = |p: &mut Self| p.take(TokenKind::Word, "a word");
        let body = if self.at("<") { self.bracketed("<>", word)?.join(",") } else { String::new() };
        Ok(self.cx.make_attr(AttrKind::Dialect { name: self.cx.name(name), body: self.cx.name(&body) }))
    }

    /// `array<i64: 1, 2>`
    fn integers(&mut self) -> Parsed<AttrKind> {
        self.literal("array<")?;
        let start = self.here();
        let element = self.token_text();
        let bits = match self.ty().map(|ty| self.cx.type_kind(ty))? {
            TypeKind::Integer(bits @ (1 | 32 | 64)) => *bits,
            _ => return Err(self.unsupported(start, &format!("an `array` of `{element}`"))),
        };
        let element = |p: &mut Self| match bits {
            1 => p.choice(&["false", "true"]).map(|flag| -(flag as i64)),
            _ => p.integer_within(i64::MIN >> (64 - bits)..=i64::MAX >> (64 - bits)),
        };
        let values = if self.eat(":") { self.separated(element)?.into_vec() } else { Vec::new() };
        self.expect(">")?;
        Ok(AttrKind::Integers(bits, values))
    }

    pub fn symbol(&mut self) -> Parsed<Name> {
        let span = self.here();
        let name = &self.take(TokenKind::Symbol, "a symbol such as `@main`")?[1..];
        Ok(if name.starts_with('"') { self.cx.name(&unescape(name, span)?) } else { self.cx.name(name) })
    }

    pub fn string(&mut self) -> Parsed<String> {
        let span = self.here();
        unescape(self.take(TokenKind::String, "a string")?, span)
    }

    pub fn integer(&mut self) -> Parsed<i64> {
        let mut literal = self.number_literal()?;
        // Only an attribute may not be `-0`.
        literal.is_negative &= &self.text[literal.digits.range()] != "0";
        Ok(self.literal_value(literal, self.cx.index_type())?.to_bits() as i64)
    }

    pub fn integer_within(&mut self, range: RangeInclusive<i64>) -> Parsed<i64> {
        let start = self.here();
        let value = self.integer()?;
        if range.contains(&value) {
            return Ok(value);
        }
        let bound =
            if value < *range.start() { format!("least {}", range.start()) } else { format!("most {}", range.end()) };
        Err(Diagnostic::error(self.since(start), format!("this must be at {bound}, not {value}")))
    }

    fn number(&mut self, may_have_type: bool) -> Parsed<Attr> {
        let literal = self.number_literal()?;
        let ty = match &self.text[literal.digits.range()] {
            "true" | "false" => self.cx.integer_type(1),
            _ if may_have_type && self.eat(":") => self.ty()?,
            digits if digits.contains('.') => self.cx.f64_type(),
            _ => self.cx.integer_type(64),
        };
        Ok(self.cx.number_attr(self.literal_value(literal, ty)?, ty))
    }

    pub(super) fn number_literal(&mut self) -> Parsed<Literal> {
        let is_negative = self.eat("-");
        let digits = self.here();
        let is_boolean = !is_negative && (self.at("true") || self.at("false"));
        if !(is_boolean || matches!(self.kind(), TokenKind::Integer | TokenKind::Float)) {
            return Err(self.expected("a number"));
        }
        self.advance();
        Ok(Literal { is_negative, digits })
    }

    pub(super) fn literal_value(&self, Literal { is_negative, digits: span }: Literal, ty: Type) -> Parsed<Scalar> {
        let digits = &self.text[span.range()];
        let kind = self.cx.type_kind(ty);
        let sign = if is_negative { "-" } else { "" };
        let misfit =
            |why: &str| Diagnostic::error(span, format!("`{sign}{digits}` {why} `{}`", self.cx.format_type(ty)));
        let hex = digits.strip_prefix("0x");
        let magnitude = hex.map_or_else(|| digits.parse(), |hex| u64::from_str_radix(hex, 16)).ok();
        let value = match (kind, digits) {
            (TypeKind::Integer(1), "true" | "false") => Scalar::from_bool(digits == "true"),
            _ if let Some(format) = kind.float_format().filter(|_| hex.is_some()) => {
                let bits = magnitude.filter(|&bits| !is_negative && bits <= u64::MAX >> (64 - format.bits()));
                Scalar::Float(format.decode(bits.ok_or_else(|| misfit("is not the bit pattern of an"))?))
            }
            _ if self.cx.is_float(ty) => {
                let value = digits.parse::<f64>().ok().filter(|_| digits.contains('.'));
                let value = value.ok_or_else(|| misfit("needs a decimal point to be an"))?;
                Scalar::Float(if is_negative { -value } else { value })
            }
            _ => {
                let bits =
                    self.cx.integer_bits(ty).filter(|_| hex.is_some() || digits.bytes().all(|b| b.is_ascii_digit()));
                let bits = bits.ok_or_else(|| misfit("is not a value of type"))?;
                // An integer type has no sign, so it takes both the signed and the unsigned values.
                let most = if is_negative {
                    1 << (bits - 1)
                } else {
                    u64::MAX >> (64 - bits + u32::from(*kind == TypeKind::Index))
                };
                let magnitude = magnitude
                    .filter(|&magnitude| (u64::from(is_negative)..=most).contains(&magnitude))
                    .ok_or_else(|| misfit("does not fit in"))?;
                Scalar::Int(if is_negative { magnitude.wrapping_neg() } else { magnitude } as i64)
            }
        };
        Ok(value.fit(kind))
    }
}

fn unescape(quoted: &str, span: Span) -> Parsed<String> {
    let mut bytes = Vec::new();
    let mut rest = &quoted[1..quoted.len() - 1];
    while let Some((plain, escape)) = rest.split_once('\\') {
        let (byte, length) = match escape.as_bytes() {
            [b'n', ..] => (Some(b'\n'), 1),
            [b't', ..] => (Some(b'\t'), 1),
            [itself @ (b'"' | b'\\'), ..] => (Some(*itself), 1),
            _ => (escape.get(..2).and_then(|hex| u8::from_str_radix(hex, 16).ok()), 2),
        };
        bytes.extend(plain.bytes());
        bytes.push(byte.ok_or_else(|| Diagnostic::error(span, "this string has an unknown escape"))?);
        rest = &escape[length..];
    }
    bytes.extend(rest.bytes());
    String::from_utf8(bytes).map_err(|_| Diagnostic::error(span, "a string that is not UTF-8 is unsupported"))
}
