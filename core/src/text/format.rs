//! The format strings that describe most ops' syntax. Text outside braces stands for itself, spaces included.
//!
//! | in braces | stands for |
//! |---|---|
//! | `0` | the operands in slot 0 |
//! | `type 0` | their types |
//! | `typed 0` | ` %a, %b : f32, f32`, or nothing if the slot is empty |
//! | `result` | the results' types |
//! | `signature` | `(operand types) -> result types` |
//! | `successor 0` | `^bb1(%a : f32)` |
//! | `attr name` | that attribute; an integer goes without its type |
//! | `list name` | `1, 2`, for an `array<i64: …>` attribute |
//! | `list name 1` | `%i, 2`, where each dynamic entry of the attribute is the next operand in slot 1 |
//! | `unit name` | ` name`, if the op has that attribute |
//! | `flags` | ` fastmath<fast>` for each attribute that differs from a default such as `#arith.fastmath<none>`, and ` exact` |
//! | `attrs` | ` {…}` with all other attributes, if there are any |

use std::borrow::Cow;

use smallvec::SmallVec;

use super::lexer::{TokenKind, token_at};
use super::{Operand, Parsed, Parser, Printer};
use crate::ir::signature::{Arity, IS_EXACT, Presence, varying_count};
use crate::ir::{AttrKind, DYNAMIC, List, Mixed, NewOp, Op, OpInfo};
use crate::source::Span;

const MALFORMED: &str = "registration checks declared formats, and a test prints the example of every op";

#[derive(Clone)]
pub(crate) struct Format {
    text: Cow<'static, str>,
    pieces: SmallVec<[Piece; 8]>,
}

/// A span is a part of the format's text.
#[derive(Clone, Copy, PartialEq)]
enum Piece {
    Literal(Span),
    Operands(usize),
    Types(usize),
    Typed(usize),
    Results,
    Signature,
    Successor(usize),
    Attr(Span),
    List(Span, Option<usize>),
    Unit(Span),
    Flags,
    Attrs,
    /// Registration refuses a format that has one.
    Malformed(Span),
}

impl Format {
    pub fn new(text: impl Into<Cow<'static, str>>) -> Format {
        let text = text.into();
        let find = |wanted: u8, from: usize| Some(from + text[from..].bytes().position(|byte| byte == wanted)?);
        let mut pieces = SmallVec::new();
        let mut at = 0;
        while at < text.len() {
            let open = find(b'{', at).unwrap_or(text.len());
            let (piece, end) = match find(b'}', open) {
                _ if open > at => (Piece::Literal(Span::new(at, open)), open),
                Some(close) => (directive(&text, Span::new(open + 1, close)), close + 1),
                None => (Piece::Malformed(Span::new(open + 1, text.len())), text.len()),
            };
            pieces.push(piece);
            at = end;
        }
        Format { text, pieces }
    }

    fn part(&self, span: Span) -> &str {
        &self.text[span.range()]
    }

    /// Whether it speaks only of what the op has. Parser and printer rely on that.
    pub(super) fn check(&self, info: &OpInfo) -> Result<(), String> {
        let is_required = |name| info.attrs.iter().any(|spec| spec.name == name && spec.presence == Presence::Required);
        for &piece in &self.pieces {
            return Err(match piece {
                Piece::Malformed(span) => format!("has the unknown directive `{}`", self.part(span)),
                Piece::Operands(slot) | Piece::Types(slot) | Piece::Typed(slot) if slot >= info.operands.len() => {
                    format!("names the operand slot {slot}, which the op lacks")
                }
                Piece::Successor(index) if index >= info.successors.len() => {
                    format!("names the successor {index}, which the op lacks")
                }
                Piece::Results if info.results.is_empty() => "names a result, which the op lacks".into(),
                Piece::Attr(name) | Piece::List(name, _) if !is_required(self.part(name)) => {
                    format!("names the attribute `{}`, which the op does not require", self.part(name))
                }
                _ => continue,
            });
        }
        Ok(())
    }
}

/// `inside` is what stands between two braces.
fn directive(text: &str, inside: Span) -> Piece {
    let words = &text[inside.range()];
    let (word, argument) = words.split_once(' ').unwrap_or(("", words));
    let name = Span { start: inside.end - argument.len() as u32, ..inside };
    match (word, argument, argument.parse()) {
        ("", _, Ok(slot)) => Piece::Operands(slot),
        ("", "result", _) => Piece::Results,
        ("", "signature", _) => Piece::Signature,
        ("", "flags", _) => Piece::Flags,
        ("", "attrs", _) => Piece::Attrs,
        ("type", _, Ok(slot)) => Piece::Types(slot),
        ("typed", _, Ok(slot)) => Piece::Typed(slot),
        ("successor", _, Ok(index)) => Piece::Successor(index),
        ("attr", ..) => Piece::Attr(name),
        ("unit", ..) => Piece::Unit(name),
        ("list", ..) => match argument.split_once(' ') {
            Some((attr, slot)) => Piece::List(Span { end: name.start + attr.len() as u32, ..name }, slot.parse().ok()),
            None => Piece::List(name, None),
        },
        _ => Piece::Malformed(inside),
    }
}

/// For each attribute with a default such as `#arith.fastmath<none>`: its name, `arith.fastmath` and `fastmath`.
fn flag_attrs(def: &OpInfo) -> impl Iterator<Item = (&str, &'static str, &'static str)> {
    def.attrs.iter().filter_map(|spec| {
        let Presence::Default(default) = spec.presence else { return None };
        let kind = default.strip_prefix('#')?.strip_suffix("<none>")?;
        Some((&*spec.name, kind, kind.split_once('.')?.1))
    })
}

fn exact_attr(def: &OpInfo) -> Option<&str> {
    def.attrs.iter().map(|spec| &*spec.name).find(|&name| name == IS_EXACT)
}

impl Printer<'_> {
    /// A hand-written printer may use a format for part of its op. `printed` are the attributes that it writes itself.
    pub fn format(&mut self, op: Op, format: &'static str, printed: &[&str]) -> &mut Self {
        self.follow(op, &Format::new(format), printed)
    }

    pub(super) fn follow(&mut self, op: Op, format: &Format, printed: &[&str]) -> &mut Self {
        let ir = self.ir;
        for &piece in &format.pieces {
            match piece {
                Piece::Literal(text) => self.text(format.part(text)),
                Piece::Malformed(_) => unreachable!("{MALFORMED}"),
                Piece::Operands(slot) => self.values(ir.segment(op, slot)),
                Piece::Types(slot) => self.types(&ir.types(ir.segment(op, slot))),
                Piece::Typed(slot) if ir.segment(op, slot).is_empty() => continue,
                Piece::Typed(slot) => self.text(" ").typed_values(ir.segment(op, slot)),
                Piece::Results => self.types(&ir.types(&ir.results(op))),
                Piece::Signature => self.signature(op),
                Piece::Successor(index) => {
                    self.block_name(ir.successors(op)[index]);
                    match ir.segment(op, ir.info(op).successors[index]) {
                        [] => continue,
                        arguments => self.text("(").typed_values(arguments).text(")"),
                    }
                }
                Piece::Attr(name) => {
                    let attr = ir.required(op, format.part(name), |_, attr| Some(attr));
                    match ir.as_integer(attr) {
                        Some(value) => self.display(value),
                        None => self.attr(attr),
                    }
                }
                Piece::List(name, slot) => {
                    let values = slot.map_or(&[][..], |slot| ir.segment(op, slot));
                    self.mixed(&Mixed::join(ir.integers(op, format.part(name)), values))
                }
                Piece::Unit(name) if ir.attr(op, format.part(name)).is_none() => continue,
                Piece::Unit(name) => self.text(" ").text(format.part(name)),
                Piece::Flags => self.flags(op),
                Piece::Attrs if ir.attrs(op).is_empty() => continue,
                Piece::Attrs => {
                    let named = format.pieces.iter().filter_map(|&piece| {
                        if let Piece::Attr(name) | Piece::List(name, _) | Piece::Unit(name) = piece {
                            Some(format.part(name))
                        } else {
                            None
                        }
                    });
                    let flags = flag_attrs(ir.info(op)).map(|(name, ..)| name).chain(exact_attr(ir.info(op)));
                    let flags = flags.filter(|_| format.pieces.contains(&Piece::Flags));
                    self.attrs(op, &named.chain(flags).chain(printed.iter().copied()).collect::<List<_>>())
                }
            };
        }
        self
    }

    /// `%i, 2`
    pub fn mixed(&mut self, list: &[Mixed]) -> &mut Self {
        self.list(list, |p, &entry| match entry {
            Mixed::Static(number) => p.display(number),
            Mixed::Dynamic(value) => p.value(value),
        })
    }

    fn flags(&mut self, op: Op) -> &mut Self {
        let ir = self.ir;
        if exact_attr(ir.info(op)).is_some_and(|name| ir.attr(op, name).is_some()) {
            self.text(" exact");
        }
        for (name, _, keyword) in flag_attrs(ir.info(op)) {
            if let Some(AttrKind::Dialect { body, .. }) = ir.attr(op, name).map(|attr| ir.attr_kind(attr)) {
                self.text(" ").text(keyword).text("<").text(ir.text(*body)).text(">");
            }
        }
        self
    }
}

impl Parser<'_> {
    pub fn format(&mut self, new: &mut NewOp, format: &'static str) -> Parsed<()> {
        self.follow(new, &Format::new(format))
    }

    pub(super) fn follow(&mut self, new: &mut NewOp, format: &Format) -> Parsed<()> {
        let def = self.info(new);
        let mut slots: List<List<Operand>> = def.operands.iter().map(|_| List::new()).collect();
        for &piece in &format.pieces {
            match piece {
                Piece::Literal(text) => self.literal(format.part(text))?,
                Piece::Malformed(_) => unreachable!("{MALFORMED}"),
                Piece::Operands(slot) if def.operands[slot].arity == Arity::One => slots[slot].push(self.operand()?),
                Piece::Operands(slot) => slots[slot] = self.operands()?,
                Piece::Types(slot) => self.types_of(&slots[slot])?,
                Piece::Typed(slot) => slots[slot] = self.typed_operands()?,
                Piece::Results if def.results[0].arity == Arity::One => new.results.push(self.ty()?),
                Piece::Results => new.results = self.separated(Parser::ty)?,
                Piece::Signature => new.results = self.signature_of(&slots.concat())?,
                Piece::Successor(index) => {
                    new.successors.push(self.successor()?);
                    if self.eat("(") {
                        if !self.at_value() {
                            return Err(self.expected("a value such as `%0`"));
                        }
                        slots[def.successors[index]] = self.typed_operands()?;
                        self.expect(")")?;
                    }
                }
                Piece::Attr(name) => new.set_attr(self.cx.name(format.part(name)), self.attr_without_type()?),
                Piece::List(name, slot) => {
                    let mut entry = |p: &mut Self| match slot.filter(|_| p.at_value()) {
                        Some(slot) => p.operand().map(|operand| slots[slot].push(operand)).map(|()| DYNAMIC),
                        None => p.integer_within(-i64::MAX..=i64::MAX),
                    };
                    let is_empty = self.at("]") || self.at(")");
                    let numbers = if is_empty { List::new() } else { self.separated(&mut entry)? };
                    new.set_attr(self.cx.name(format.part(name)), self.cx.integers_attr(&numbers));
                }
                Piece::Unit(name) if self.eat(format.part(name)) => {
                    new.set_attr(self.cx.name(format.part(name)), self.cx.unit_attr());
                }
                Piece::Unit(_) => {}
                Piece::Flags => {
                    if exact_attr(def).is_some() && self.eat("exact") {
                        new.attrs.push((IS_EXACT, self.cx.make_attr(AttrKind::Unit)));
                    }
                    for (name, kind, keyword) in flag_attrs(def) {
                        if self.eat(keyword) {
                            new.set_attr(self.cx.name(name), self.dialect_attr(kind)?);
                        }
                    }
                }
                Piece::Attrs => self.attrs(new)?,
            }
        }
        new.operands.extend(slots.iter().flatten().map(|operand| operand.value));
        if varying_count(&def.operands) > 1 {
            new.segments = slots.iter().map(|slot| slot.len() as i64).collect();
        }
        Ok(())
    }

    /// Expects each token of `text` in turn.
    pub fn literal(&mut self, text: &str) -> Parsed<()> {
        let mut token = token_at(text, 0);
        while token.kind != TokenKind::End {
            self.expect(&text[token.span.range()])?;
            token = token_at(text, token.span.end as usize);
        }
        Ok(())
    }
}
