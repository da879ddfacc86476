//! Parses ops, regions and blocks.

use super::locations::Located;
use super::{Argument, Operand, Parsed, Parser};
use crate::diagnostic::{Diagnostic, counted};
use crate::ir::opaque::KEPT;
use crate::ir::registry::MODULE;
use crate::ir::signature::{Presence, varying_count};
use crate::ir::{Block, InsertionPoint, List, Loc, NewOp, Op, OpInfo, Region, Traits, Type};
use crate::limits;
use crate::source::Span;
use crate::text::Assembly;
use crate::text::lexer::TokenKind;

impl<'a> Parser<'a> {
    /// Ops that stand in no module get one.
    pub(super) fn module(&mut self) -> Parsed<()> {
        let (region, block) = self.ir.create_body(&[], Loc::Unknown);
        let kind = self.cx.registry.built_in(MODULE);
        self.top_level_ops(block)?;
        let module = match self.ir.first_op(block) {
            Some(only) if self.ir.kind(only) == kind && self.ir.next_op(only).is_none() => only,
            _ => self.ir.create_op(NewOp::new(kind).region(region), self.cx.whole_file(), Span::at(0)),
        };
        self.ir.set_module(module);
        Ok(())
    }

    pub(super) fn top_level_ops(&mut self, block: Block) -> Parsed<()> {
        self.scopes.open_region(self.cx.registry.info(self.cx.registry.built_in(MODULE)));
        while self.kind() != TokenKind::End {
            match self.kind() {
                TokenKind::Hash | TokenKind::Bang => self.alias_definition()?,
                _ if self.at_resources() => self.resources()?,
                _ => self.op(block)?,
            }
        }
        self.scopes.close_region()?;
        self.resolve_late_locations()
    }

    fn op(&mut self, block: Block) -> Parsed<()> {
        let start = self.here();
        if self.ir.op_slots() >= limits::SOURCE_OPS {
            let message = format!("here the program goes past the limit of {} ops", limits::SOURCE_OPS);
            return Err(Diagnostic::error(start, message));
        }
        let names = if self.at_value() { self.result_names()? } else { List::new() };
        let loc = self.default_location(self.here());
        let outer_loc = std::mem::replace(&mut self.op_loc, loc);
        let named = names.iter().fold(0_usize, |sum, &(_, count)| sum.saturating_add(count));
        let op = self.known_or_opaque_op(start, named)?;
        self.op_loc = outer_loc;
        self.ir.insert(op, InsertionPoint::End(block));
        let written = self.optional_location()?;
        self.set_location(Located::Op(op), written);
        let mut results = &self.ir.results(op)[..];
        for (name, count) in names {
            self.define(name, &results[..count])?;
            results = &results[count..];
        }
        Ok(())
    }

    pub(super) fn known_op(&mut self, start: Span, results: usize) -> Parsed<Op> {
        let mut new = if self.at_string() {
            let span = self.here();
            let name = self.string()?;
            self.generic_op(NewOp::new(self.op_kind(&name, span)?))?
        } else {
            self.custom_op()?
        };
        self.normalize_attrs(&mut new);
        self.create(new, start, results)
    }

    /// Nothing but its text vouches for an opaque op's results, and `%a:60000` is short.
    pub fn check_result_count(&self, start: Span, results: usize) -> Parsed<usize> {
        match self.ir.value_slots().len() + results {
            ..=limits::SOURCE_VALUES => Ok(results),
            _ => Err(Diagnostic::error(
                start,
                format!("here the program goes past the limit of {} values", limits::SOURCE_VALUES),
            )),
        }
    }

    /// The text names so many of its results: all or none.
    pub(super) fn create(&mut self, new: NewOp, start: Span, named: usize) -> Parsed<Op> {
        if named > 0 && named != new.results.len() {
            let message =
                format!("`{}` has {}, not {named}", self.info(&new).name, counted(new.results.len(), "result"));
            return Err(Diagnostic::error(start, message));
        }
        Ok(self.ir.create_op(new, self.op_loc, self.since(start)))
    }

    /// `%a, %b:2 =`
    fn result_names(&mut self) -> Parsed<List<(Span, usize)>> {
        let names = self.separated(|p| {
            let name = p.here();
            p.take(TokenKind::Value, "a name such as `%0`")?;
            Ok((name, if p.eat(":") { p.integer_within(1..=i64::from(u16::MAX))? as usize } else { 1 }))
        })?;
        self.expect("=")?;
        Ok(names)
    }

    /// `arith.addf {…}`, where another op's syntax implies the rest of it.
    pub fn bare_op(&mut self) -> Parsed<NewOp> {
        let span = self.here();
        let name = self.take(TokenKind::Word, "the name of an op")?;
        let kind = self.op_kind(name, span)?;
        let mut new = NewOp::new(kind);
        self.attrs(&mut new)?;
        self.normalize_attrs(&mut new);
        Ok(new)
    }

    fn custom_op(&mut self) -> Parsed<NewOp> {
        let span = self.here();
        if self.kind() != TokenKind::Word {
            return Err(self.expected_op());
        }
        let name = self.advance();
        let mut new = NewOp::new(self.op_kind(name, span)?);
        self.op_rest = self.here();
        match &self.info(&new).assembly {
            Assembly::Format { format, result_type } => {
                self.follow(&mut new, format)?;
                new.results.extend(result_type.map(|infer| infer(self.cx, &self.ir.types(&new.operands))));
            }
            Assembly::Custom { parse, .. } | Assembly::Partial { parse, .. } => parse(self, &mut new)?,
        }
        Ok(new)
    }

    /// `(operands)[successors] <{properties}> (regions) {attributes} : signature`
    pub(super) fn generic_op(&mut self, mut new: NewOp) -> Parsed<NewOp> {
        let operands = self.bracketed("()", Parser::operand)?;
        if self.eat("[") {
            new.successors = self.separated(Parser::successor)?;
            self.expect("]")?;
        }
        if self.at("<") {
            self.properties(&mut new)?;
        }
        if self.eat("(") {
            let def = self.info(&new);
            new.regions = self.separated(|p| p.region_of(def, &[]))?;
            self.expect(")")?;
        }
        self.attrs(&mut new)?;
        self.expect(":")?;
        new.results = self.signature_of(&operands)?;
        new.operands = Operand::values(&operands);
        Ok(new)
    }

    /// `<{…}>`
    fn properties(&mut self, new: &mut NewOp) -> Parsed<()> {
        if self.info(new).traits.contains(Traits::OPAQUE) {
            self.expect("<")?;
            new.attrs.push((KEPT, self.attr()?));
            return self.expect(">");
        }
        if self.info(new).attrs.is_empty() && varying_count(&self.info(new).operands) < 2 {
            return Err(Diagnostic::error(self.here(), format!("`{}` has no properties", self.info(new).name)));
        }
        self.expect("<")?;
        if !self.at("{") {
            return Err(self.expected("`{`"));
        }
        self.attrs(new)?;
        self.expect(">")
    }

    /// Equal ops must have equal attributes, so each takes its normal form, and is left out if that is its default.
    fn normalize_attrs(&self, new: &mut NewOp) {
        let cx = self.cx;
        for spec in self.info(new).attrs.iter() {
            let named = new.attrs.iter_mut().map(|(name, attr)| (*name, attr));
            let listed = new.other_attrs.iter_mut().map(|(name, attr)| (cx.text(*name), attr));
            for (_, attr) in named.chain(listed).filter(|(name, _)| *name == spec.name) {
                *attr = (spec.normal_form)(cx, *attr);
            }
            if let Presence::Implied(default) = spec.presence
                && !new.other_attrs.iter().any(|&(name, _)| cx.text(name) == spec.name)
            {
                new.set_attr(cx.name(&spec.name), default);
            }
            let Presence::Default(default) = spec.presence else { continue };
            let is_default = |attr| cx.format_attr(attr) == default;
            new.attrs.retain(|&mut (name, attr)| name != spec.name || !is_default(attr));
            new.other_attrs.retain(|&(name, attr)| cx.text(name) != spec.name || !is_default(attr));
        }
    }

    /// Parses `(operand types) -> result types`, and returns the latter.
    pub fn signature_of(&mut self, operands: &[Operand]) -> Parsed<List<Type>> {
        let start = self.here();
        let (inputs, results) = self.function_type()?;
        self.check_types(operands, &inputs, self.since(start))?;
        Ok(results)
    }

    /// `{…} : type to type`, or with another word between the operand's type and the result's.
    pub fn attrs_and_types(&mut self, new: &mut NewOp, operand: Operand, word: &str) -> Parsed<()> {
        self.attrs(new)?;
        self.expect(":")?;
        self.types_of(&[operand])?;
        self.expect(word)?;
        new.results.push(self.ty()?);
        Ok(())
    }

    /// Parses the op's next region. `arguments` are those of its entry block, if the op's syntax has declared any.
    pub fn region(&mut self, new: &mut NewOp, arguments: &[Argument]) -> Parsed<Block> {
        let region = self.region_of(self.info(new), arguments)?;
        new.regions.push(region);
        Ok(self.ir.entry_block(region).unwrap_or_else(|| {
            let block = self.ir.create_block();
            self.ir.append_block(region, block);
            block
        }))
    }

    /// As [`Parser::region`], where the op's first kind of terminator may be left out.
    pub fn region_with_implied_end(&mut self, new: &mut NewOp, arguments: &[Argument]) -> Parsed<()> {
        let block = self.region(new, arguments)?;
        if !self.ir.last_op(block).is_some_and(|last| self.ir.has(last, Traits::TERMINATOR)) {
            let brace = Span { start: self.previous_end - 1, end: self.previous_end };
            let kind = self.info(new).terminators[0];
            let regions = kind.traits.contains(Traits::COLLECTS).then(|| self.ir.create_body(&[], self.op_loc).0);
            let terminator = NewOp { regions: regions.into_iter().collect(), ..NewOp::new(kind) };
            let terminator = self.ir.create_op(terminator, self.op_loc, brace);
            self.ir.insert(terminator, InsertionPoint::End(block));
        }
        Ok(())
    }

    pub(super) fn region_of(&mut self, owner: &'a OpInfo, arguments: &[Argument]) -> Parsed<Region> {
        let open = self.here();
        self.expect("{")?;
        let region = self.ir.create_region();
        self.scopes.open_region(owner);
        let mut block = None;
        if !arguments.is_empty() || !(self.at("}") || self.kind() == TokenKind::Block) {
            let entry = *block.insert(self.ir.create_block());
            self.ir.append_block(region, entry);
            self.define_arguments(entry, arguments)?;
        }
        while !self.eat("}") {
            match (self.kind(), block) {
                (TokenKind::End, _) => return Err(self.expected("`}`").with_note(open, "the region opens here")),
                (TokenKind::Block, Some(entry)) if !arguments.is_empty() && self.ir.first_op(entry).is_none() => {
                    return Err(Diagnostic::error(
                        self.here(),
                        "this block's arguments are declared already, so it takes no label",
                    ));
                }
                (TokenKind::Block, _) | (_, None) => block = Some(self.block_label(region)?),
                (_, Some(block)) => self.nested(|p| p.op(block))?,
            }
        }
        self.scopes.close_region()?;
        Ok(region)
    }

    /// `^name(%a: f32):`
    fn block_label(&mut self, region: Region) -> Parsed<Block> {
        let block = self.define_block()?;
        self.ir.append_block(region, block);
        let arguments = if self.at("(") { self.bracketed("()", |p| p.typed_argument(false))? } else { List::new() };
        self.define_arguments(block, &arguments)?;
        self.expect(":")?;
        Ok(block)
    }
}
