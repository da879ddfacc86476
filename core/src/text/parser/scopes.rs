//! Resolves the names of values and blocks. Either may be used above its definition.

use super::locations::{Located, WrittenLoc};
use super::{Leniency, Parsed, Parser};
use crate::diagnostic::{Diagnostic, counted};
use crate::ir::{Attr, Block, Definition, Label, List, Loc, OpInfo, Traits, Type, Value};
use crate::source::Span;
use crate::text::lexer::TokenKind;
use rustc_hash::FxHashMap;

/// A use of a value in the text.
#[derive(Clone, Copy)]
pub(crate) struct Operand {
    pub value: Value,
    pub span: Span,
}

impl Operand {
    pub fn values(operands: &[Operand]) -> List<Value> {
        operands.iter().map(|operand| operand.value).collect()
    }
}

/// A block argument that has been read but not defined yet.
#[derive(Clone, Copy)]
pub(crate) struct Argument {
    pub(super) name: Span,
    pub ty: Type,
    /// A function's argument may have a dictionary.
    pub attrs: Option<Attr>,
    pub(super) loc: Option<WrittenLoc>,
}

impl Argument {
    pub(super) fn new(name: Span, ty: Type) -> Argument {
        Argument { name, ty, attrs: None, loc: None }
    }
}

#[derive(Default)]
pub(super) struct Scopes<'a> {
    regions: Vec<RegionScope<'a>>,
    /// One for each open region that is isolated from those around it.
    tables: Vec<ValueTable<'a>>,
}

struct RegionScope<'a> {
    owner: &'a OpInfo,
    /// Each with the value from outside that it hides.
    value_names: Vec<(&'a str, Option<Group>)>,
    /// Names that opaque ops in it seemed to declare, with their offsets.
    guesses: FxHashMap<&'a str, List<u32>>,
    /// With its first use, until it is defined.
    blocks: FxHashMap<&'a str, (Block, Option<Span>)>,
}

#[derive(Default)]
struct ValueTable<'a> {
    defined: FxHashMap<&'a str, Group>,
    /// By name and result number: the stand-in and its first use.
    awaited: FxHashMap<(&'a str, u32), Operand>,
}

/// `%name:count` names consecutive values.
#[derive(Clone, Copy)]
struct Group {
    first: Value,
    count: u32,
    name: Span,
    /// How many regions were open at its definition.
    depth: usize,
}

impl<'a> Scopes<'a> {
    pub fn open_region(&mut self, owner: &'a OpInfo) {
        self.regions.push(RegionScope {
            owner,
            value_names: Vec::new(),
            guesses: FxHashMap::default(),
            blocks: FxHashMap::default(),
        });
        if owner.traits.contains(Traits::ISOLATED) {
            self.tables.push(ValueTable::default());
        }
    }

    pub fn close_region(&mut self) -> Parsed<()> {
        let Some(region) = self.regions.pop() else { return Ok(()) };
        let mut undefined: Vec<_> =
            region.blocks.iter().filter_map(|(&name, &(_, used))| Some((used?, name))).collect();
        if region.owner.traits.contains(Traits::ISOLATED) {
            let awaited = self.tables.pop().unwrap_or_default().awaited;
            undefined.extend(awaited.iter().map(|(&(name, _), operand)| (operand.span, name)));
        } else {
            for &(name, hidden) in region.value_names.iter().rev() {
                let defined = &mut self.table().defined;
                _ = match hidden {
                    Some(outer) => defined.insert(name, outer),
                    None => defined.remove(name),
                };
            }
            if let Some(outer) = self.regions.last_mut() {
                region
                    .guesses
                    .into_iter()
                    .for_each(|(name, places)| outer.guesses.entry(name).or_default().extend(places));
            }
        }
        match undefined.into_iter().min_by_key(|(span, _)| span.start) {
            Some((span, name)) => Err(Diagnostic::error(span, format!("`{name}` is not defined here"))),
            None => Ok(()),
        }
    }

    pub fn depth(&self) -> usize {
        self.regions.len()
    }

    /// Closes the regions that an op left open as it failed.
    pub fn unwind_to(&mut self, depth: usize) {
        while self.depth() > depth {
            _ = self.close_region();
        }
    }

    /// The op whose region is being read.
    pub fn owner(&self) -> &'a OpInfo {
        self.regions.last().expect("the top level is a region").owner
    }

    /// Whether a value that is still to come may be one of a graph region.
    pub fn may_be_graph(&self) -> bool {
        let is_scope = |traits: &Traits| traits.intersects(Traits::ISOLATED | Traits::OPAQUE);
        let scope = self.regions.iter().rev().map(|region| region.owner.traits).find(is_scope);
        scope.is_some_and(|traits| traits.intersects(Traits::SYMBOL_TABLE | Traits::OPAQUE))
    }

    pub fn is_defined(&self, name: &str) -> bool {
        self.tables.last().is_some_and(|table| table.defined.contains_key(name))
    }

    pub fn note_guess(&mut self, name: &'a str, offset: u32) {
        self.region().guesses.entry(name).or_default().push(offset);
    }

    fn table(&mut self) -> &mut ValueTable<'a> {
        self.tables.last_mut().expect("the top level is an isolated region")
    }

    fn region(&mut self) -> &mut RegionScope<'a> {
        self.regions.last_mut().expect("the top level is a region")
    }
}

impl<'a> Parser<'a> {
    /// `%name` or `%name#1`
    pub fn operand(&mut self) -> Parsed<Operand> {
        let start = self.here();
        let name = self.take(TokenKind::Value, "a value such as `%0`")?;
        let number = self.token_text().strip_prefix('#').and_then(|digits| digits.parse().ok());
        let number = number.inspect(|_| _ = self.advance()).unwrap_or(0);
        let span = self.since(start);
        let value = match self.scopes.table().defined.get(name) {
            Some(group) if number < group.count => {
                let value = Value::from_u32(group.first.as_u32() + number);
                self.mentions.push((span, value));
                value
            }
            Some(group) => {
                let message = format!("`{name}` has only {}", counted(group.count as usize, "result"));
                return Err(Diagnostic::error(span, message));
            }
            None => self.awaited(span, number),
        };
        if self.leniency != Leniency::None && self.ir.definition(value) != Definition::Forward {
            self.has_met_opaque |= self.cx.is_opaque_type(self.ir.ty(value));
        }
        Ok(Operand { value, span })
    }

    /// A stand-in for a value that is used here, above its definition.
    pub(super) fn awaited(&mut self, span: Span, number: u32) -> Value {
        let name = self.text_of(self.token_from(span.start as usize));
        let stand_in = || Operand { value: self.ir.create_forward_value(self.cx.unstated_type()), span };
        self.scopes.table().awaited.entry((name, number)).or_insert_with(stand_in).value
    }

    /// Any number of operands, with commas between them. A comma that something else follows is left.
    pub fn operands(&mut self) -> Parsed<List<Operand>> {
        let mut operands = List::new();
        while self.at_value() {
            operands.push(self.operand()?);
            if !(self.at(",") && self.token_from(self.here().end as usize).kind == TokenKind::Value) {
                break;
            }
            self.advance();
        }
        Ok(operands)
    }

    /// `%a, %b : f32, f32`, or nothing.
    pub fn typed_operands(&mut self) -> Parsed<List<Operand>> {
        let operands = self.operands()?;
        if !operands.is_empty() {
            self.expect(":")?;
            self.types_of(&operands)?;
        }
        Ok(operands)
    }

    /// Parses one type for each operand, and checks it.
    pub fn types_of(&mut self, operands: &[Operand]) -> Parsed<()> {
        for (index, &operand) in operands.iter().enumerate() {
            if index > 0 {
                self.expect(",")?;
            }
            let ty = self.ty()?;
            self.check_type(operand, ty)?;
        }
        Ok(())
    }

    pub fn check_types(&mut self, operands: &[Operand], types: &[Type], types_span: Span) -> Parsed<()> {
        if operands.len() != types.len() {
            let types = counted(types.len(), "type");
            let operands = counted(operands.len(), "operand");
            return Err(Diagnostic::error(types_span, format!("this lists {types} for {operands}")));
        }
        operands.iter().zip(types).try_for_each(|(&operand, &ty)| self.check_type(operand, ty))
    }

    pub fn check_type(&mut self, operand: Operand, written: Type) -> Parsed<()> {
        let actual = self.ir.ty(operand.value);
        if actual == written {
            return Ok(());
        }
        if self.cx.is_unstated(actual) {
            self.ir.set_type(operand.value, written);
        } else if self.cx.is_opaque_type(actual) && self.cx.is_opaque_type(written) {
            // They may be one type, spelt in two ways.
            return Err(self.unsupported(operand.span, "a value whose type is written in two ways"));
        } else {
            let name = &self.text[operand.span.range()];
            let actual = self.cx.format_type(actual);
            let written = self.cx.format_type(written);
            return Err(Diagnostic::error(
                operand.span,
                format!("`{name}` has type `{actual}`, but is used as `{written}`"),
            ));
        }
        Ok(())
    }

    pub(super) fn define(&mut self, name_span: Span, values: &[Value]) -> Parsed<()> {
        let name = &self.text[name_span.range()];
        let group = Group { first: values[0], count: values.len() as u32, name: name_span, depth: self.scopes.depth() };
        let hidden = self.scopes.table().defined.insert(name, group);
        self.scopes.region().value_names.push((name, hidden));
        // An opaque op may be isolated, and then names start afresh in it.
        let may_hide = |earlier: &Group| {
            self.scopes.regions[earlier.depth..].iter().any(|it| it.owner.traits.contains(Traits::OPAQUE))
        };
        if let Some(earlier) = hidden.filter(|earlier| !may_hide(earlier)) {
            let error = Diagnostic::error(name_span, format!("`{name}` is already defined"));
            return Err(error.with_note(earlier.name, "its first definition is here"));
        }
        if !self.scopes.region().guesses.is_empty() && self.scopes.may_be_graph() {
            self.hints.early_uses.extend(self.scopes.region().guesses.remove(name).into_iter().flatten());
        }
        self.mentions.push((name_span, values[0]));
        self.ir.set_label(values[0], Label::Named(self.cx.name(&name[1..])));
        for (number, &value) in (0..).zip(values) {
            let awaited = &mut self.scopes.table().awaited;
            let Some(early_use) = (!awaited.is_empty()).then(|| awaited.remove(&(name, number))).flatten() else {
                continue;
            };
            let written = self.ir.ty(early_use.value);
            let is_checked = !self.cx.is_opaque_type(written) || self.cx.is_unstated(self.ir.ty(value));
            if is_checked {
                self.check_type(Operand { value, ..early_use }, written)?;
            }
            self.ir.replace_all_uses(early_use.value, value, |_| {});
        }
        Ok(())
    }

    /// `%name`, for an argument whose type the op's syntax implies or gives later.
    pub fn argument(&mut self, ty: Type) -> Parsed<Argument> {
        let name = self.here();
        self.take(TokenKind::Value, "a name such as `%arg0`")?;
        Ok(Argument { name, ty, attrs: None, loc: self.optional_location()? })
    }

    /// `%name: type {attributes} loc(…)`
    pub fn typed_argument(&mut self, may_have_attrs: bool) -> Parsed<Argument> {
        let name = self.here();
        self.take(TokenKind::Value, "a name such as `%arg0`")?;
        self.expect(":")?;
        let ty = self.ty()?;
        let attrs = (may_have_attrs && self.at("{")).then(|| self.attr()).transpose()?;
        Ok(Argument { name, ty, attrs, loc: self.optional_location()? })
    }

    pub(super) fn define_arguments(&mut self, block: Block, arguments: &[Argument]) -> Parsed<()> {
        let types: List<_> = arguments.iter().map(|argument| argument.ty).collect();
        for (value, argument) in self.ir.create_arguments(block, &types, Loc::Unknown).into_iter().zip(arguments) {
            self.ir.set_argument_loc(value, self.default_location(argument.name));
            self.set_location(Located::Argument(value), argument.loc);
            self.define(argument.name, &[value])?;
        }
        Ok(())
    }

    /// `^name`
    pub fn successor(&mut self) -> Parsed<Block> {
        let span = self.here();
        let name = self.take(TokenKind::Block, "a block such as `^bb1`")?;
        Ok(self.scopes.region().blocks.entry(name).or_insert_with(|| (self.ir.create_block(), Some(span))).0)
    }

    pub(super) fn define_block(&mut self) -> Parsed<Block> {
        let span = self.here();
        let name = self.token_text();
        let block = self.successor()?;
        self.ir.set_block_label(block, self.cx.name(&name[1..]));
        match self.scopes.region().blocks.insert(name, (block, None)) {
            Some((_, None)) => Err(Diagnostic::error(span, format!("`{name}` is already defined"))),
            _ => Ok(block),
        }
    }
}
