//! Parses `loc(…)`.

use super::Leniency;
use super::{Alias, Parsed, Parser};
use crate::ir::{Loc, LocKind, Op, Value};
use crate::source::Span;
use crate::text::lexer::TokenKind;

#[derive(Clone, Copy)]
pub(super) enum WrittenLoc {
    Known(Loc),
    /// An alias that is not defined yet. MLIR prints most of them below the module.
    Later(Span),
}

#[derive(Clone, Copy)]
pub(super) enum Located {
    Op(Op),
    Argument(Value),
}

pub(super) struct LateLocation(Located, Span);

impl Parser<'_> {
    /// For what writes none. A place in a dump says nothing about where an op is from.
    pub(super) fn default_location(&self, span: Span) -> Loc {
        if self.leniency == Leniency::Dump { Loc::Unknown } else { Loc::Source(span.start) }
    }

    pub(super) fn optional_location(&mut self) -> Parsed<Option<WrittenLoc>> {
        if !self.eat("loc") {
            return Ok(None);
        }
        self.expect("(")?;
        let written = if self.kind() == TokenKind::Hash && !self.aliases.has(self.token_text()) {
            let alias = self.here();
            self.advance();
            WrittenLoc::Later(alias)
        } else {
            WrittenLoc::Known(self.location_body()?)
        };
        self.expect(")")?;
        Ok(Some(written))
    }

    pub(super) fn set_location(&mut self, target: Located, written: Option<WrittenLoc>) {
        match (target, written) {
            (_, None) => {}
            (_, Some(WrittenLoc::Later(alias))) => self.late_locations.push(LateLocation(target, alias)),
            (Located::Op(op), Some(WrittenLoc::Known(loc))) => self.ir.set_loc(op, loc),
            (Located::Argument(value), Some(WrittenLoc::Known(loc))) => self.ir.set_argument_loc(value, loc),
        }
    }

    pub(super) fn resolve_late_locations(&mut self) -> Parsed<()> {
        for LateLocation(target, alias) in std::mem::take(&mut self.late_locations) {
            self.seek(alias.start as usize);
            // A log that is cut short lacks them.
            if self.leniency == Leniency::Dump && !self.aliases.has(self.token_text()) {
                continue;
            }
            let loc = self.location_body()?;
            self.set_location(target, Some(WrittenLoc::Known(loc)));
        }
        Ok(())
    }

    pub(super) fn location(&mut self) -> Parsed<Loc> {
        self.literal("loc(")?;
        let loc = self.location_body()?;
        self.expect(")")?;
        Ok(loc)
    }

    fn location_body(&mut self) -> Parsed<Loc> {
        self.nested(|p| {
            let kind = match p.kind() {
                TokenKind::Hash => {
                    return p.alias("a location", |alias| if let Alias::Loc(loc) = alias { Some(loc) } else { None });
                }
                TokenKind::String => p.file_or_name()?,
                _ if p.eat("unknown") => return Ok(Loc::Unknown),
                _ if p.eat("fused") => {
                    if !p.eat("<") {
                        return Ok(p.cx.fused(&p.bracketed("[]", Parser::location_body)?));
                    }
                    let metadata = p.attr()?;
                    p.expect(">")?;
                    LocKind::Tagged(metadata, p.bracketed("[]", Parser::location_body)?.into_vec())
                }
                _ if p.eat("callsite") => {
                    p.expect("(")?;
                    let callee = p.location_body()?;
                    p.expect("at")?;
                    let caller = p.location_body()?;
                    p.expect(")")?;
                    LocKind::CallSite { callee, caller }
                }
                _ => return Err(p.expected("a location")),
            };
            Ok(p.cx.make_loc(kind))
        })
    }

    /// `"file":1:2`, `"file":1:2 to 3:4`, `"name"` or `"name"(location)`
    fn file_or_name(&mut self) -> Parsed<LocKind> {
        let name = self.cx.name(&self.string()?);
        if self.eat("(") {
            let inner = self.location_body()?;
            self.expect(")")?;
            return Ok(LocKind::Named(name, inner));
        }
        if !self.eat(":") {
            return Ok(LocKind::Named(name, Loc::Unknown));
        }
        let number = |p: &mut Self| p.integer_within(0..=u32::MAX.into()).map(|number| number as u32);
        let start = (number(self)?, if self.eat(":") { number(self)? } else { 0 });
        let mut end = start;
        if self.eat("to") {
            end.0 = if self.at(":") { start.0 } else { number(self)? };
            self.expect(":")?;
            end.1 = number(self)?;
        }
        Ok(LocKind::File { file: name, start, end })
    }
}
