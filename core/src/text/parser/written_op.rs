//! Reads an opaque op. In custom form, its operands, regions, arguments and successors are inferred from its text.
//!
//! A value's name that is in scope is an operand. A new name before a region is an argument of that region.

use super::transcript::Transcript;
use super::{Argument, Leniency, Parsed, Parser};
use crate::ir::opaque::{KEPT, Piece};
use crate::ir::{AttrKind, Name, NewOp, Op, Traits};
use crate::source::Span;
use crate::text::lexer::TokenKind;
use rustc_hash::FxHashSet;

/// A name that is not in scope. What it is shows only when a region follows, or none does.
struct NewName {
    argument: Argument,
    /// Where it stands in the transcript, and where its location does.
    piece: usize,
    location: Option<usize>,
    /// The brackets that are open round it, until a comma ends its entry in their list.
    depth: Option<usize>,
    /// A `:` or a `=` follows it.
    is_declared: bool,
}

struct WrittenOp<'a> {
    new: NewOp,
    transcript: Transcript,
    new_names: Vec<NewName>,
    taken: FxHashSet<&'a str>,
    /// Those of the last region that had any. A loop's two regions often share one list.
    arguments: Vec<Argument>,
    /// The name that leads the text, as in a definition.
    symbol: Option<Name>,
}

impl<'a> Parser<'a> {
    pub(super) fn opaque_op(&mut self, start: Span, results: usize) -> Parsed<Op> {
        let name_span = self.here();
        let is_generic = self.at_string();
        let name = if is_generic { self.string()? } else { self.full_name(self.token_text()) };
        self.seek(name_span.end as usize);
        if is_generic && let Some(new) = self.opaque_generic_op(&name, name_span)? {
            return self.create(new, start, results);
        }
        let mut op = WrittenOp {
            new: NewOp::new(self.cx.registry.opaque(&name, Traits::AS_WRITTEN)),
            transcript: Transcript::default(),
            new_names: Vec::new(),
            taken: FxHashSet::default(),
            arguments: Vec::new(),
            symbol: None,
        };
        // Only an opaque op around it may imply another dialect than the one that we take it for.
        let keeps_name = is_generic || self.scopes.owner().traits.contains(Traits::AS_WRITTEN);
        op.transcript.add_text(if keeps_name { &self.text[name_span.range()] } else { &name });
        self.written_text(&mut op, start, results == 0)?;
        let is_declaration = op.symbol.is_some() && op.new.regions.is_empty();
        self.use_new_names(&mut op, is_declaration);

        let WrittenOp { mut new, transcript, symbol, .. } = op;
        let stands_among_symbols = self.scopes.owner().traits.contains(Traits::SYMBOL_TABLE) && new.operands.is_empty();
        if let Some(symbol) = symbol.filter(|_| !new.regions.is_empty() || stands_among_symbols) {
            new.kind = self.cx.registry.opaque(&name, Traits::AS_WRITTEN | Traits::SYMBOL).into();
            new.attrs.push(("sym_name", self.cx.make_attr(AttrKind::String(symbol))));
        }
        new.attrs.push((KEPT, self.cx.make_attr(AttrKind::Opaque(transcript.finish(self.cx)))));
        new.results = match self.hints.opaque.get(&start.start) {
            Some(Some(types)) => types.clone(),
            _ => std::iter::repeat_n(self.cx.unstated_type(), self.check_result_count(start, results)?).collect(),
        };
        self.create(new, start, results)
    }

    /// With `None` it must be read as written, and the parser is just after its name again.
    fn opaque_generic_op(&mut self, name: &str, name_span: Span) -> Parsed<Option<NewOp>> {
        let checkpoint = self.checkpoint();
        let mut new = match self.generic_op(NewOp::new(self.cx.registry.opaque(name, Traits::empty()))) {
            Ok(new) => new,
            Err(error) if self.has_given_up || !(error.is_unsupported() || self.leniency == Leniency::Dump) => {
                return Err(error);
            }
            Err(_) => {
                self.roll_back(checkpoint);
                self.seek(name_span.end as usize);
                return Ok(None);
            }
        };
        let properties = new.attrs.first().and_then(|&(_, kept)| self.cx.as_dictionary(kept)).unwrap_or_default();
        let is_name = |&(key, value): &(Name, _)| self.cx.text(key) == "sym_name" && self.cx.as_name(value).is_some();
        if properties.iter().chain(&new.other_attrs).any(is_name) {
            new.kind = self.cx.registry.opaque(name, Traits::SYMBOL).into();
        }
        Ok(Some(new))
    }

    fn written_text(&mut self, op: &mut WrittenOp<'a>, start: Span, may_be_symbol: bool) -> Parsed<()> {
        let mut previous = "";
        let mut leads = may_be_symbol;
        loop {
            let text = self.token_text();
            let ends = match op.transcript.is_in_brackets() {
                false => self.ends_op(start.start, previous),
                true if op.transcript.is_in_true_brackets() => false,
                true => {
                    text == "}"
                        || self.at_last_location()
                        || self.at_line_start() && self.op_name_after_results().is_some()
                }
            };
            if ends {
                return Ok(());
            }
            if self.at_trailing_location() && self.argument_location(op)? {
                continue;
            }
            self.transcribe_gap(&mut op.transcript);
            if leads && self.at_symbol() && !self.text[self.here().end as usize..].starts_with("::") {
                op.symbol = self.attempt_peek(Parser::symbol);
            }
            leads &= self.kind() == TokenKind::Word;
            if let Some(last) = op.new_names.last_mut().filter(|_| text == ",") {
                last.depth.take_if(|depth| *depth >= op.transcript.depth());
            }
            match self.kind() {
                TokenKind::Value => self.written_value(op)?,
                TokenKind::Block => {
                    op.transcript.add(self.cx, Piece::Successor(op.new.successors.len()));
                    op.new.successors.push(self.successor()?);
                }
                _ if text == "{" && self.opens_region(previous) => self.written_region(op)?,
                _ => self.transcribe(&mut op.transcript)?,
            }
            previous = text;
        }
    }

    /// What `parse` would read here. Nothing is consumed.
    fn attempt_peek<T>(&mut self, parse: impl FnOnce(&mut Self) -> Parsed<T>) -> Option<T> {
        let previous_end = self.previous_end;
        let found = parse(self).ok();
        self.seek(previous_end as usize);
        found
    }

    fn written_value(&mut self, op: &mut WrittenOp<'a>) -> Parsed<()> {
        let span = self.here();
        let name = self.token_text();
        let next = self.token_after(self.token);
        let follower = self.text_of(next);
        // A function's arguments may hide values from outside.
        let is_parameter = op.symbol.is_some() && follower == ":";
        let is_use = self.scopes.is_defined(name) && !is_parameter
            || follower.starts_with('#') && next.span.start == span.end
            || self.hints.early_uses.contains(&span.start);
        if is_use || !op.taken.insert(name) && !is_parameter {
            op.transcript.add(self.cx, Piece::Operand(op.new.operands.len()));
            op.new.operands.push(self.operand()?.value);
            return Ok(());
        }
        self.advance();
        // In `%a, %b : f32, i32` the type after a name is not its own.
        let is_typed = is_parameter || follower == ":" && next.span.start == span.end;
        let ty = is_typed.then(|| self.attempt_peek(|p| p.expect(":").and_then(|()| p.ty()))).flatten();
        op.new_names.push(NewName {
            argument: Argument::new(span, ty.unwrap_or(self.cx.unstated_type())),
            piece: op.transcript.add(self.cx, Piece::Text(self.cx.name(name))),
            location: None,
            depth: Some(op.transcript.depth()),
            is_declared: matches!(follower, ":" | "="),
        });
        Ok(())
    }

    /// Takes the `loc(…)` here for that of the last new name, if that has none yet.
    fn argument_location(&mut self, op: &mut WrittenOp) -> Parsed<bool> {
        let Some(last) = op.new_names.last_mut().filter(|last| last.location.is_none() && last.depth.is_some()) else {
            return Ok(false);
        };
        if self.text[..self.previous_end as usize].ends_with(['=', ',', '(', '[']) {
            return Ok(false);
        }
        last.argument.loc = self.optional_location()?;
        last.location = Some(op.transcript.add(self.cx, Piece::Text(self.cx.name(""))));
        Ok(true)
    }

    fn written_region(&mut self, op: &mut WrittenOp<'a>) -> Parsed<()> {
        let index = op.new.regions.len();
        let has_label = self.token_after(self.token).kind == TokenKind::Block;
        if has_label {
            self.use_new_names(op, false);
            op.arguments.clear();
        } else if !op.new_names.is_empty() {
            op.arguments = op.new_names.iter().map(|name| name.argument).collect();
        }
        for (number, name) in std::mem::take(&mut op.new_names).into_iter().enumerate() {
            op.transcript.replace(name.piece, Piece::Argument(index, number));
            name.location.into_iter().for_each(|at| op.transcript.replace(at, Piece::ArgumentLocation(index, number)));
            if !name.is_declared && op.symbol.is_none() {
                self.scopes.note_guess(&self.text[name.argument.name.range()], name.argument.name.start);
            }
        }
        op.taken.clear();
        op.transcript.add(self.cx, Piece::Region { index, has_label });
        op.new.regions.push(self.region_of(self.info(&op.new), &op.arguments)?);
        Ok(())
    }

    /// No region takes them, so they are operands that are defined further down. Those of a function that is only
    /// declared are mere text.
    fn use_new_names(&mut self, op: &mut WrittenOp, is_declaration: bool) {
        for name in std::mem::take(&mut op.new_names).into_iter().filter(|name| !(is_declaration && name.is_declared)) {
            op.transcript.replace(name.piece, Piece::Operand(op.new.operands.len()));
            op.new.operands.push(self.awaited(name.argument.name, 0));
        }
    }
}
