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
//! | `flags` | ` fastmath<fast>` for each attribute that differs from a default such as `#arith.fastmath<none>` |
//! | `attrs` | ` {…}` with all other attributes, if there are any |

use super::lexer::{TokenKind, token_at};
use super::{Operand, Parsed, Parser, Printer};
use crate::ir::signature::{Arity, Presence, varying_count};
use crate::ir::{AttrKind, List, NewOp, Op, OpDef};

enum Piece {
    Literal(&'static str),
    Operands(usize),
    Types(usize),
    Typed(usize),
    Results,
    Signature,
    Successor(usize),
    Attr(&'static str),
    Flags,
    Attrs,
}

fn pieces(mut format: &'static str) -> impl Iterator<Item = Piece> {
    std::iter::from_fn(move || {
        let Some(inside) = format.strip_prefix('{') else {
            let literal;
            (literal, format) = format.split_at(format.bytes().position(|b| b == b'{').unwrap_or(format.len()));
            return (!literal.is_empty()).then_some(Piece::Literal(literal));
        };
        let end = inside.bytes().position(|b| b == b'}')?;
        let directive = &inside[..end];
        format = &inside[end + 1..];
        let slot = || usize::from(directive.as_bytes()[end - 1] - b'0');
        Some(match directive {
            _ if end == 1 => Piece::Operands(slot()),
            "result" => Piece::Results,
            "signature" => Piece::Signature,
            "flags" => Piece::Flags,
            "attrs" => Piece::Attrs,
            _ => match directive.split_once(' ') {
                Some(("type", _)) => Piece::Types(slot()),
                Some(("typed", _)) => Piece::Typed(slot()),
                Some(("successor", _)) => Piece::Successor(slot()),
                Some(("attr", name)) => Piece::Attr(name),
                _ => unreachable!("a test prints the example of every op"),
            },
        })
    })
}

/// For each attribute with a default such as `#arith.fastmath<none>`: its name, `arith.fastmath` and `fastmath`.
fn flag_attrs(def: &'static OpDef) -> impl Iterator<Item = (&'static str, &'static str, &'static str)> {
    def.attrs.iter().filter_map(|spec| {
        let Presence::Default(default) = spec.presence else { return None };
        let kind = default.strip_prefix('#')?.strip_suffix("<none>")?;
        Some((spec.name, kind, kind.split_once('.')?.1))
    })
}

impl Printer<'_> {
    /// A hand-written printer may use a format for part of its op. `printed` are the attributes that it spells itself.
    pub fn format(&mut self, op: Op, format: &'static str, printed: &[&'static str]) -> &mut Self {
        let ir = self.ir;
        for piece in pieces(format) {
            match piece {
                Piece::Literal(text) => self.text(text),
                Piece::Operands(slot) => self.values(ir.segment(op, slot)),
                Piece::Types(slot) => self.types(&ir.types(ir.segment(op, slot))),
                Piece::Typed(slot) if ir.segment(op, slot).is_empty() => continue,
                Piece::Typed(slot) => self.text(" ").typed_values(ir.segment(op, slot)),
                Piece::Results => self.types(&ir.types(&ir.results(op))),
                Piece::Signature => self.signature(op),
                Piece::Successor(index) => {
                    self.block_name(ir.successors(op)[index]);
                    match ir.segment(op, ir.def(op).successors[index]) {
                        [] => continue,
                        arguments => self.text("(").typed_values(arguments).text(")"),
                    }
                }
                Piece::Attr(name) => {
                    let attr = ir.required(op, name, |_, attr| Some(attr));
                    match ir.as_integer(attr) {
                        Some(value) => self.display(value),
                        None => self.attr(attr),
                    }
                }
                Piece::Flags => self.flags(op),
                Piece::Attrs if ir.attrs(op).is_empty() => continue,
                Piece::Attrs => {
                    let spelled = pieces(format)
                        .filter_map(|piece| if let Piece::Attr(name) = piece { Some(name) } else { None });
                    let flags = flag_attrs(ir.def(op)).filter(|_| format.contains("{flags}")).map(|(name, ..)| name);
                    self.attrs(op, &spelled.chain(flags).chain(printed.iter().copied()).collect::<List<_>>())
                }
            };
        }
        self
    }

    fn flags(&mut self, op: Op) -> &mut Self {
        let ir = self.ir;
        for (name, _, keyword) in flag_attrs(ir.def(op)) {
            if let Some(AttrKind::Dialect { body, .. }) = ir.attr(op, name).map(|attr| ir.attr_kind(attr)) {
                self.text(" ").text(keyword).text("<").text(ir.text(*body)).text(">");
            }
        }
        self
    }
}

impl Parser<'_> {
    pub fn format(&mut self, new: &mut NewOp, format: &'static str) -> Parsed<()> {
        let def = new.def;
        let mut slots: List<List<Operand>> = def.operands.iter().map(|_| List::new()).collect();
        for piece in pieces(format) {
            match piece {
                Piece::Literal(text) => self.literal(text)?,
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
                Piece::Attr(name) => new.attrs.push((name, self.attr_without_type()?)),
                Piece::Flags => {
                    for (name, kind, keyword) in flag_attrs(def) {
                        if self.eat(keyword) {
                            new.attrs.push((name, self.dialect_attr(kind)?));
                        }
                    }
                }
                Piece::Attrs => self.attrs(new)?,
            }
        }
        new.operands.extend(slots.iter().flatten().map(|operand| operand.value));
        if varying_count(def.operands) > 1 {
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
