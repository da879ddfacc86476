//! Prints what is interned: types, attributes, affine maps and locations. It lies here and not with the printer of ops,
//! because every message about the IR names types.

mod affine;
mod aliases;
mod dense;
mod float;
mod opaque;

pub(crate) use affine::{AffinePiece, affine_pieces};
pub(crate) use float::{c_fixed, c_general, c_scientific, short_float};

use std::fmt::{Display, Write};
use std::ops::Range;

use super::affine::{AffineExpr, AffineMap};
use super::opaque::Aliased;
use super::{
    Attr, AttrKind, Context, DYNAMIC, Layout, Loc, LocKind, Name, OpInfo, Type, TypeKind, TypePiece, WrittenLayout,
};
pub(crate) use aliases::Aliases;
use float::mlir_float;

const LONGEST_UNFOLDED_MAP: usize = 72;

/// The default is what `mlir-opt` prints.
#[derive(Clone, Copy, Default)]
pub(crate) struct Style {
    pub generic: Generic,
    pub locations: bool,
    /// Maps and locations stand in place, floats are short, and a bare module goes without its braces.
    pub compact: bool,
    /// Long constants, types and maps are cut short, so the text does not read back.
    pub folded: bool,
    /// Maps and locations stand in place, and all else is exact.
    pub local_scope: bool,
}

/// Which ops take the generic form.
#[derive(Clone, Copy, Default)]
pub(crate) enum Generic {
    #[default]
    None,
    All,
    These(fn(&OpInfo) -> bool),
}

impl Style {
    fn has_aliases(self) -> bool {
        !self.compact && !self.local_scope
    }
}

pub(crate) struct AttrPrinter<'a> {
    pub cx: &'a Context,
    pub style: Style,
    pub out: String,
    pub aliases: Aliases,
    /// Where each `…` stands in `out`, and the text that it hides.
    pub folds: Vec<(usize, String)>,
    /// A message about a map needs all of it.
    folds_maps: bool,
}

impl Context {
    pub fn format_type(&self, ty: Type) -> String {
        AttrPrinter::format(self, false, |printer| printer.ty(ty))
    }

    /// With parentheses round them.
    pub fn format_types(&self, types: &[Type]) -> String {
        format!("({})", AttrPrinter::format(self, false, |printer| printer.types(types)))
    }

    /// Short, for messages and labels.
    pub fn format_attr(&self, attr: Attr) -> String {
        AttrPrinter::format(self, true, |printer| printer.attr(attr))
    }

    /// A constant without its type: `1` for `1 : i32`.
    pub fn format_literal(&self, attr: Attr) -> String {
        self.format_attr(attr).split(" : ").next().unwrap_or_default().into()
    }

    /// With a name for each dimension. It must have no symbols.
    pub fn format_named_expr(&self, expr: &AffineExpr, names: &[String]) -> String {
        let mut text = String::new();
        affine_pieces(expr, false, &mut |piece| match piece {
            AffinePiece::Text(part) => text += part,
            AffinePiece::Number(number) => text += &number.to_string(),
            AffinePiece::Dim(input) | AffinePiece::Symbol(input) => text += &names[input],
        });
        text
    }

    pub fn format_affine_expr(&self, expr: &AffineExpr) -> String {
        AttrPrinter::format(self, true, |printer| printer.affine_expr(expr))
    }
}

impl<'a> AttrPrinter<'a> {
    pub fn new(cx: &'a Context, style: Style) -> Self {
        AttrPrinter { cx, style, out: String::new(), aliases: Aliases::default(), folds: Vec::new(), folds_maps: true }
    }

    fn format(cx: &'a Context, folded: bool, write: impl FnOnce(&mut Self)) -> String {
        let mut printer = AttrPrinter::new(cx, Style { compact: true, folded, ..Style::default() });
        printer.folds_maps = false;
        write(&mut printer);
        printer.out
    }

    /// Writes something that the folded style shows as `…`.
    fn foldable(&mut self, write: impl FnOnce(&mut Self)) -> &mut Self {
        let start = self.out.len();
        let folded = std::mem::replace(&mut self.style.folded, false);
        write(self);
        self.style.folded = folded;
        self.fold(start..self.out.len());
        self
    }

    /// The range must come after all earlier folds.
    fn fold(&mut self, range: Range<usize>) {
        if self.style.folded {
            self.folds.push((range.start, self.out[range.clone()].into()));
            self.out.replace_range(range, "…");
        }
    }

    pub fn put(&mut self, item: impl Display) -> &mut Self {
        _ = write!(self.out, "{item}");
        self
    }

    fn list<T>(&mut self, items: impl IntoIterator<Item = T>, mut write: impl FnMut(&mut Self, T)) -> &mut Self {
        for (index, item) in items.into_iter().enumerate() {
            self.out.push_str(if index == 0 { "" } else { ", " });
            write(self, item);
        }
        self
    }

    pub fn types(&mut self, types: &[Type]) {
        self.list(types, |s, &ty| s.ty(ty));
    }

    pub fn ty(&mut self, ty: Type) {
        match self.cx.type_kind(ty) {
            TypeKind::Integer(bits) => self.put('i').put(bits),
            TypeKind::Index => self.put("index"),
            TypeKind::F16 => self.put("f16"),
            TypeKind::BF16 => self.put("bf16"),
            TypeKind::F32 => self.put("f32"),
            TypeKind::F64 => self.put("f64"),
            TypeKind::Tensor { shape: None, element, .. } => self.put("tensor<*x").shaped(&[], *element).put('>'),
            TypeKind::Tensor { shape: Some(shape), element, encoding } => {
                self.put("tensor<").shaped(shape, *element);
                if let Some(encoding) = *encoding {
                    self.put(", ").attr(encoding);
                }
                self.put('>')
            }
            TypeKind::Vector { shape, element } => self.put("vector<").shaped(shape, *element).put('>'),
            TypeKind::MemRef { shape, element, layout, space } => {
                self.put("memref<").shaped(shape, *element);
                match layout {
                    WrittenLayout::Identity => {}
                    WrittenLayout::Strided(layout) => _ = self.put(", ").foldable(|s| s.strided(layout)),
                    WrittenLayout::Map(map) => self.put(", ").attr(*map),
                }
                self.memory_space(*space).put('>')
            }
            TypeKind::UnrankedMemRef { element, space } => {
                self.put("memref<*x").shaped(&[], *element).memory_space(*space).put('>')
            }
            TypeKind::Function { inputs, results } => {
                self.function_type(inputs, results);
                self
            }
            TypeKind::Opaque(pieces) => self.opaque(Aliased::Type(ty), pieces),
            TypeKind::Own { name, .. } => {
                let name = self.cx.text(*name);
                self.put('!').put(name).type_parameters(ty)
            }
            TypeKind::Dialect { name, parameters, number } => {
                let cx = self.cx;
                self.put('!').put(cx.text(*name));
                let start = self.out.len();
                let folded = std::mem::replace(&mut self.style.folded, false);
                match cx.registry.find_type(cx.text(*name)).and_then(|def| def.syntax) {
                    Some(syntax) => self.put((syntax.print)(cx, parameters, *number)),
                    None => self.put('<').list(parameters, |s, &ty| s.ty(ty)).put('>'),
                };
                self.style.folded = folded;
                if !parameters.is_empty() {
                    self.fold(start + 1..self.out.len() - 1);
                }
                self
            }
        };
    }

    /// What follows the name of one of the learner's types.
    pub fn type_parameters(&mut self, ty: Type) -> &mut Self {
        let cx = self.cx;
        let TypeKind::Own { name, parameters } = cx.type_kind(ty) else { return self };
        for piece in cx.registry.find_own_type(cx.text(*name)).iter().flat_map(|def| &def.format) {
            match piece {
                TypePiece::Text(text) => _ = self.put(text),
                TypePiece::Parameter(index) => self.attr_without_type(parameters[*index]),
            }
        }
        self
    }

    /// Where an op's syntax implies a number's type.
    pub fn attr_without_type(&mut self, attr: Attr) {
        match self.cx.attr_kind(attr) {
            AttrKind::Number(bits, ty) => self.number(*bits, *ty),
            _ => self.attr(attr),
        }
    }

    fn memory_space(&mut self, space: Option<Attr>) -> &mut Self {
        space.into_iter().for_each(|space| self.put(", ").array_element(space));
        self
    }

    fn strided(&mut self, layout: &Layout) {
        self.put("strided<[").list(&layout.strides, |s, &stride| s.size(stride)).put(']');
        if layout.offset != 0 {
            self.put(", offset: ").size(layout.offset);
        }
        self.put('>');
    }

    fn shaped(&mut self, shape: &[i64], element: Type) -> &mut Self {
        for &size in shape {
            self.size(size);
            self.out.push('x');
        }
        self.ty(element);
        self
    }

    fn size(&mut self, size: i64) {
        _ = if size == DYNAMIC { self.put('?') } else { self.put(size) };
    }

    pub fn function_type(&mut self, inputs: &[Type], results: &[Type]) {
        self.put('(').list(inputs, |s, &ty| s.ty(ty)).put(") -> ").result_types(results);
    }

    pub fn result_types(&mut self, results: &[Type]) {
        match results {
            [only] if self.cx.function_parts(*only).is_none() => self.ty(*only),
            _ => _ = self.put('(').list(results, |s, &ty| s.ty(ty)).put(')'),
        }
    }

    pub fn attr(&mut self, attr: Attr) {
        let cx = self.cx;
        match cx.attr_kind(attr) {
            AttrKind::Unit => _ = self.put("unit"),
            AttrKind::Number(bits, ty) if cx.integer_bits(*ty) == Some(1) => self.number(*bits, *ty),
            AttrKind::Number(bits, ty) => {
                self.number(*bits, *ty);
                self.put(" : ").ty(*ty);
            }
            AttrKind::String(text) => self.string(cx.text(*text)),
            AttrKind::Symbol(name) => self.put('@').word_or_string(*name),
            AttrKind::Type(ty) => self.ty(*ty),
            AttrKind::Array(elements) => {
                _ = self.put('[').list(elements, |s, &element| s.array_element(element)).put(']')
            }
            AttrKind::Integers(bits, values) => {
                self.put("array<i").put(bits).put(if values.is_empty() { "" } else { ": " });
                self.list(values, |s, value| _ = if *bits == 1 { s.put(*value != 0) } else { s.put(value) }).put('>');
            }
            AttrKind::Dictionary(entries) => self.dictionary(entries),
            AttrKind::Dense(_, ty) => {
                self.dense(attr);
                self.put(" : ").ty(*ty);
            }
            AttrKind::Opaque(pieces) => _ = self.opaque(Aliased::Attr(attr), pieces),
            AttrKind::AffineMap(_) | AttrKind::IntegerSet(_) if !self.style.has_aliases() => self.affine_attr(attr),
            AttrKind::AffineMap(_) => self.map_alias(attr),
            AttrKind::IntegerSet(_) => self.set_alias(attr),
            AttrKind::Dialect { name, body } => {
                self.put('#').put(cx.text(*name));
                if !cx.text(*body).is_empty() {
                    self.put('<').put(cx.text(*body)).put('>');
                }
            }
        }
    }

    /// In an array, a number goes without its type if that is the one it would be read with.
    fn array_element(&mut self, attr: Attr) {
        let start = self.out.len();
        self.attr(attr);
        let written = &self.out[start..];
        let is_implied = written.ends_with(" : i64") || (written.ends_with(" : f64") && !written.starts_with("0x"));
        if is_implied && matches!(self.cx.attr_kind(attr), AttrKind::Number(..)) {
            self.out.truncate(self.out.len() - " : i64".len());
        }
    }

    pub fn number(&mut self, bits: u64, ty: Type) {
        let format_float = if self.style.compact { short_float } else { mlir_float };
        match self.cx.type_kind(ty) {
            TypeKind::Integer(1) => self.put(bits != 0),
            kind if let Some(format) = kind.float_format() => self.put(format_float(f64::from_bits(bits), format)),
            _ => self.put(bits as i64),
        };
    }

    pub fn dictionary(&mut self, entries: &[(Name, Attr)]) {
        self.put('{').list(entries, |s, &(name, attr)| s.entry(name, attr)).put('}');
    }

    pub fn entry(&mut self, name: Name, attr: Attr) {
        self.word_or_string(name);
        if *self.cx.attr_kind(attr) != AttrKind::Unit {
            self.put(" = ").attr(attr);
        }
    }

    pub fn word_or_string(&mut self, name: Name) {
        let text = self.cx.text(name);
        let is_word = text.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_') && text.bytes().all(is_word_byte);
        if is_word { self.out.push_str(text) } else { self.string(text) }
    }

    fn string(&mut self, text: &str) {
        self.put('"');
        for byte in text.bytes() {
            match byte {
                b'\\' => self.put("\\\\"),
                b' '..=b'~' if byte != b'"' => self.put(char::from(byte)),
                _ => self.put(format_args!("\\{byte:02X}")),
            };
        }
        self.put('"');
    }

    pub(crate) fn affine_attr(&mut self, attr: Attr) {
        let start = self.out.len();
        if let Some(map) = self.cx.as_map(attr) {
            self.put("affine_map<").affine_inputs(map).put(" -> (").list(&map.results, Self::affine_expr).put(")>");
        } else if let Some(set) = self.cx.as_set(attr) {
            self.put("affine_set<").affine_inputs(&set.map).put(" : (");
            self.list(set.map.results.iter().zip(&set.is_equality), |s, (expr, &is_equality)| {
                s.affine_expr(expr);
                s.put(if is_equality { " == 0" } else { " >= 0" });
            });
            self.put(")>");
        }
        if self.folds_maps && self.out.len() - start > LONGEST_UNFOLDED_MAP {
            // The fold starts where only the last bracket is open, so that the rest still pair up.
            let text = &self.out[start..];
            let first = text.find(" (").map_or(0, |at| at + " (".len());
            let is_outermost =
                |&at: &usize| text[first..at].matches('(').count() == text[first..at].matches(')').count();
            let spaces = (first + 1..LONGEST_UNFOLDED_MAP - 20).filter(|&at| text.as_bytes()[at - 1] == b' ');
            let kept = spaces.rev().find(is_outermost).unwrap_or(first);
            self.fold(start + kept..self.out.len() - ")>".len());
        }
    }

    fn affine_inputs(&mut self, map: &AffineMap) -> &mut Self {
        self.put('(').list(0..map.dims, |s, dim| _ = s.put('d').put(dim)).put(')');
        if map.symbols > 0 {
            self.put('[').list(0..map.symbols, |s, symbol| _ = s.put('s').put(symbol)).put(']');
        }
        self
    }

    fn affine_expr(&mut self, expr: &AffineExpr) {
        affine_pieces(expr, false, &mut |piece| {
            match piece {
                AffinePiece::Text(text) => self.put(text),
                AffinePiece::Number(number) => self.put(number),
                AffinePiece::Dim(dim) => self.put('d').put(dim),
                AffinePiece::Symbol(symbol) => self.put('s').put(symbol),
            };
        });
    }

    pub fn loc(&mut self, loc: Loc, may_be_alias: bool) {
        let cx = self.cx;
        match loc {
            _ if may_be_alias && self.loc_alias(loc) => {}
            Loc::Unknown => _ = self.put("unknown"),
            Loc::Source(offset) => {
                let place = cx.source.line_and_column(offset);
                self.file_loc(&cx.source.name, place, place);
            }
            Loc::Compound(compound) => match cx.loc_kind(compound) {
                LocKind::File { file, start, end } => self.file_loc(cx.text(*file), *start, *end),
                LocKind::Named(name, inner) => {
                    self.string(cx.text(*name));
                    if *inner != Loc::Unknown {
                        self.put('(').loc(*inner, true);
                        self.put(')');
                    }
                }
                LocKind::CallSite { callee, caller } => {
                    self.put("callsite(").loc(*callee, true);
                    self.put(" at ").loc(*caller, true);
                    self.put(')');
                }
                LocKind::Fused(parts) => _ = self.put("fused[").list(parts, |s, &part| s.loc(part, true)).put(']'),
                LocKind::Tagged(metadata, parts) => {
                    self.put("fused<").attr(*metadata);
                    self.put(">[").list(parts, |s, &part| s.loc(part, true)).put(']');
                }
            },
        }
    }

    fn file_loc(&mut self, file: &str, start: (u32, u32), end: (u32, u32)) {
        self.string(file);
        self.put(format_args!(":{}:{}", start.0, start.1));
        match end {
            _ if end == start => self,
            (line, column) if line == start.0 => self.put(" to :").put(column),
            (line, column) => self.put(format_args!(" to {line}:{column}")),
        };
    }
}

pub(crate) fn is_word_byte(b: u8) -> bool {
    b.is_ascii_alphanumeric() || matches!(b, b'_' | b'$' | b'.')
}
