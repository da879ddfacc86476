//! Names for attributes, types and locations. Each use of one counts toward the limits as its definition would.

use super::{Parsed, Parser};
use crate::diagnostic::Diagnostic;
use crate::ir::opaque::Aliased;
use crate::ir::{Attr, Loc, Type};
use crate::ir::{AttrKind, TypeKind};
use crate::limits;
use crate::text::lexer::TokenKind;
use rustc_hash::FxHashMap;

#[derive(Clone, Copy)]
pub(super) enum Alias {
    Attr(Attr),
    Type(Type),
    Loc(Loc),
}

#[derive(Clone, Copy)]
struct Definition {
    alias: Alias,
    depth: usize,
    /// Its length with the aliases in it written out.
    bytes: usize,
}

#[derive(Default)]
pub(super) struct Aliases<'a> {
    definitions: FxHashMap<&'a str, Definition>,
    /// The greatest depth since the last definition began.
    deepest: usize,
    /// What all uses so far stand for. Aliases that double one another would otherwise print without end.
    expanded_bytes: usize,
}

impl Aliases<'_> {
    pub fn has(&self, name: &str) -> bool {
        self.definitions.contains_key(name)
    }

    pub fn note_depth(&mut self, depth: usize) {
        self.deepest = self.deepest.max(depth);
    }
}

impl Parser<'_> {
    /// `#name = attribute`, `#name = loc(…)` or `!name = type`.
    pub(super) fn alias_definition(&mut self) -> Parsed<()> {
        let span = self.here();
        let is_type = self.kind() == TokenKind::Bang;
        let expanded_before = self.aliases.expanded_bytes;
        let name = self.advance();
        self.expect("=")?;
        self.aliases.deepest = 0;
        let alias = match () {
            () if is_type => Alias::Type(self.ty()?),
            () if self.at("loc") => Alias::Loc(self.location()?),
            () => Alias::Attr(self.attr()?),
        };
        let kept = match alias {
            Alias::Attr(attr) if matches!(self.cx.attr_kind(attr), AttrKind::Opaque(_)) => Some(Aliased::Attr(attr)),
            Alias::Type(ty) if matches!(self.cx.type_kind(ty), TypeKind::Opaque(_)) => Some(Aliased::Type(ty)),
            _ => None,
        };
        // The printer uses such an alias too, so it is never written out.
        kept.into_iter().for_each(|aliased| self.cx.note_alias(aliased, name));
        let written_out = self.since(span).len() as usize + (self.aliases.expanded_bytes - expanded_before);
        let bytes = if kept.is_some() { 0 } else { written_out };
        match self.aliases.definitions.insert(name, Definition { alias, depth: self.aliases.deepest, bytes }) {
            Some(_) => Err(Diagnostic::error(span, format!("the alias `{name}` is already defined"))),
            None => Ok(()),
        }
    }

    /// Consumes an alias, which `pick` must find to be of the right kind.
    pub(super) fn alias<T>(&mut self, kind: &str, pick: fn(Alias) -> Option<T>) -> Parsed<T> {
        let Some(&Definition { alias, depth, bytes }) = self.aliases.definitions.get(self.token_text()) else {
            return Err(Diagnostic::error(self.here(), format!("the alias `{}` is not defined", self.token_text())));
        };
        self.reach_depth((self.depth + depth).saturating_sub(1))?;
        self.aliases.expanded_bytes += bytes;
        if self.aliases.expanded_bytes > limits::SOURCE_BYTES {
            let message = format!("written out, these aliases are past the limit of {} bytes", limits::SOURCE_BYTES);
            return Err(Diagnostic::error(self.here(), message));
        }
        self.has_met_opaque |= match alias {
            Alias::Attr(attr) => self.cx.is_opaque_attr(attr),
            Alias::Type(ty) => self.cx.is_opaque_type(ty),
            Alias::Loc(_) => false,
        };
        let found = pick(alias).ok_or_else(|| self.expected(kind))?;
        self.advance();
        Ok(found)
    }
}
