//! Prints IR. Beside the text it notes which op each line belongs to and where values are mentioned.

mod opaque;
mod ops;

pub(crate) use ops::RegionParts;

use super::Names;
use crate::ir::affine::AffineExpr;
use crate::ir::print::Aliases;
use crate::ir::print::{AffinePiece, AttrPrinter, Generic, Style, affine_pieces};
use crate::ir::signature::SEGMENT_SIZES;
use crate::ir::{Attr, Block, Ir, List, Name, Op, Type, Value};
use crate::source::Span;
use std::fmt::{Display, Write};

pub(crate) struct Listing {
    pub text: String,
    /// The op of each line. A block's label and a closing brace belong to the op around them, and an alias to none.
    pub line_ops: Vec<Option<Op>>,
    /// In the order of the text.
    pub mentions: Vec<(Span, Value)>,
    /// Where each `…` stands, and the text that it hides.
    pub folds: Vec<(usize, String)>,
}

pub(crate) fn print(ir: &Ir, names: &Names, style: Style) -> Listing {
    print_with(ir, names, style, Aliases::default())
}

fn print_with(ir: &Ir, names: &Names, style: Style, aliases: Aliases) -> Listing {
    let mut printer = Printer::new(ir, names, style);
    printer.inner.aliases = aliases;
    let module = ir.module();
    printer.inner.aliases.reserve_in_order(ir, style);
    if style.compact && !matches!(style.generic, Generic::All) && ir.attrs(module).is_empty() {
        printer.ops(ir.children(module));
    } else {
        printer.op(module);
    }
    if let Some(aliases) = printer.inner.aliases.for_second_try() {
        return print_with(ir, names, style, aliases);
    }
    let mut listing = printer.finish(true);
    listing.add_resources(ir, style);
    listing
}

/// One op and all that is inside it. `style` must be compact or local, as no alias is defined.
pub(crate) fn print_op(ir: &Ir, op: Op, names: &Names, style: Style) -> Listing {
    let mut printer = Printer::new(ir, names, style);
    printer.op(op);
    printer.finish(false)
}

/// As [`print_op`], but with the aliases that the source gave to opaque attributes and types, so that it reads back.
pub(crate) fn print_apart(ir: &Ir, op: Op, names: &Names, style: Style) -> String {
    let mut printer = Printer::new(ir, names, Style { local_scope: true, ..style });
    printer.op(op);
    printer.finish(true).text
}

pub(crate) struct Printer<'a> {
    pub ir: &'a Ir,
    names: &'a Names,
    style: Style,
    inner: AttrPrinter<'a>,
    indent: usize,
    line_ops: Vec<Option<Op>>,
    mentions: Vec<(Span, Value)>,
}

impl<'a> Printer<'a> {
    fn new(ir: &'a Ir, names: &'a Names, style: Style) -> Self {
        Printer {
            ir,
            names,
            style,
            inner: AttrPrinter::new(ir, style),
            indent: 0,
            line_ops: Vec::new(),
            mentions: Vec::new(),
        }
    }

    /// The attributes of an argument of a function that has a body.
    pub fn argument_attrs(&mut self, attrs: Option<Attr>) -> &mut Self {
        if let Some(attrs) = attrs {
            self.inner.aliases.is_in_argument = true;
            self.text(" ").attr(attrs);
            self.inner.aliases.is_in_argument = false;
        }
        self
    }

    fn finish(mut self, defines_aliases: bool) -> Listing {
        if !self.line_ops.is_empty() {
            self.text("\n");
        }
        let body = std::mem::take(&mut self.inner.out);
        let mut folds = std::mem::take(&mut self.inner.folds);
        self.inner.style.folded = false;
        let (above, below) = if defines_aliases { self.inner.alias_definitions() } else { Default::default() };
        folds.iter_mut().for_each(|(offset, _)| *offset += above.len());
        let shift = above.len() as u32;
        self.mentions
            .iter_mut()
            .for_each(|(span, _)| *span = Span { start: span.start + shift, end: span.end + shift });
        self.line_ops.splice(..0, above.lines().map(|_| None));
        self.line_ops.extend(below.lines().map(|_| None));
        let text = if above.is_empty() { body + &below } else { above + &body + &below };
        Listing { text, line_ops: self.line_ops, mentions: self.mentions, folds }
    }

    /// Starts a line of `op`.
    pub fn line(&mut self, op: Op) -> &mut Self {
        if !self.line_ops.is_empty() {
            self.text("\n");
        }
        self.line_ops.push(Some(op));
        self.inner.out.extend(std::iter::repeat_n(' ', self.indent));
        self
    }

    /// Goes on in a new line of `op`, one level further in.
    pub fn indented(&mut self, op: Op, print: impl FnOnce(&mut Self)) {
        self.indent += 2;
        print(self.line(op));
        self.indent -= 2;
    }

    pub fn text(&mut self, text: &str) -> &mut Self {
        self.inner.out.push_str(text);
        self
    }

    pub fn display(&mut self, item: impl Display) -> &mut Self {
        _ = write!(self.inner.out, "{item}");
        self
    }

    /// Prints the items with commas between them.
    pub fn list<T>(
        &mut self,
        items: impl IntoIterator<Item = T>,
        mut print: impl FnMut(&mut Self, T) -> &mut Self,
    ) -> &mut Self {
        for (index, item) in items.into_iter().enumerate() {
            print(self.text(if index == 0 { "" } else { ", " }), item);
        }
        self
    }

    pub fn value(&mut self, value: Value) -> &mut Self {
        self.mention(value, Names::write_use)
    }

    fn mention(&mut self, value: Value, write: fn(&Names, &Ir, Value, &mut String)) -> &mut Self {
        let start = self.inner.out.len();
        write(self.names, self.ir, value, &mut self.inner.out);
        self.mentions.push((Span::new(start, self.inner.out.len()), value));
        self
    }

    pub fn values(&mut self, values: &[Value]) -> &mut Self {
        self.list(values, |p, &value| p.value(value))
    }

    /// `%a, %b : f32, f32`
    pub fn typed_values(&mut self, values: &[Value]) -> &mut Self {
        let types = self.ir.types(values);
        self.values(values).text(" : ").types(&types)
    }

    pub fn block_name(&mut self, block: Block) -> &mut Self {
        let name = self.names.format_block(self.ir, block);
        self.text(&name)
    }

    pub fn ty(&mut self, ty: Type) -> &mut Self {
        self.inner.ty(ty);
        self
    }

    pub fn types(&mut self, types: &[Type]) -> &mut Self {
        self.inner.types(types);
        self
    }

    /// ` -> f32` or ` -> (f32, f32)`, or nothing if there are no types.
    pub fn arrow(&mut self, types: &[Type]) -> &mut Self {
        if !types.is_empty() {
            self.text(" -> ").inner.result_types(types);
        }
        self
    }

    /// `(operand types) -> result types`
    pub fn signature(&mut self, op: Op) -> &mut Self {
        self.function_type(&self.ir.types(self.ir.operands(op)), &self.ir.types(&self.ir.results(op)))
    }

    pub fn attr(&mut self, attr: Attr) -> &mut Self {
        self.inner.attr(attr);
        self
    }

    pub fn attr_without_type(&mut self, attr: Attr) -> &mut Self {
        self.inner.attr_without_type(attr);
        self
    }

    /// One of the learner's types, where the op's syntax implies its name.
    pub fn type_parameters(&mut self, ty: Type) -> &mut Self {
        self.inner.type_parameters(ty);
        self
    }

    /// `(inputs) -> results`
    pub fn function_type(&mut self, inputs: &[Type], results: &[Type]) -> &mut Self {
        self.inner.function_type(inputs, results);
        self
    }

    /// `dense<…>`, where the op's syntax gives the type.
    pub fn dense_without_type(&mut self, attr: Attr) -> &mut Self {
        self.inner.dense(attr);
        self
    }

    pub fn symbol(&mut self, name: Name) -> &mut Self {
        self.text("@").inner.word_or_string(name);
        self
    }

    /// ` {…}` with the op's attributes but those that its syntax has `printed`, or nothing if there are none.
    pub fn attrs(&mut self, op: Op, printed: &[&str]) -> &mut Self {
        self.attrs_after(" ", op, printed)
    }

    pub fn attrs_after(&mut self, lead: &str, op: Op, printed: &[&str]) -> &mut Self {
        let is_printed = |name: &str| name == SEGMENT_SIZES && !self.ir.is_opaque(op) || printed.contains(&name);
        let rest: List<_> =
            self.ir.attrs(op).iter().copied().filter(|&(name, _)| !is_printed(self.ir.text(name))).collect();
        if !rest.is_empty() {
            self.text(lead).inner.dictionary(&rest);
        }
        self
    }

    /// An expression whose dimensions and symbols are values: `%i + symbol(%n)`.
    pub fn affine_expr(&mut self, expr: &AffineExpr, dims: &[Value], symbols: &[Value]) -> &mut Self {
        affine_pieces(expr, false, &mut |piece| {
            match piece {
                AffinePiece::Text(text) => self.text(text),
                AffinePiece::Number(number) => self.display(number),
                AffinePiece::Dim(dim) => self.value(dims[dim]),
                AffinePiece::Symbol(symbol) => self.text("symbol(").value(symbols[symbol]).text(")"),
            };
        });
        self
    }
}
