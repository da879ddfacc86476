//! Parses types.

use super::{Alias, Parsed, Parser};
use crate::diagnostic::Diagnostic;
use crate::ir::affine::AffineMap;
use crate::ir::{
    Attr, AttrKind, DYNAMIC, Layout, List, OwnType, Parameter, ParameterKind, Type, TypeDef, TypeKind, TypePiece,
    WrittenLayout, element_count,
};
use crate::limits;
use crate::source::Span;
use crate::text::lexer::TokenKind;

impl Parser<'_> {
    pub fn ty(&mut self) -> Parsed<Type> {
        self.known_or_kept(Parser::known_type, Parser::opaque_type)
    }

    fn known_type(&mut self) -> Parsed<Type> {
        let start = self.here();
        let word = self.token_text();
        let kind = match word {
            "index" => TypeKind::Index,
            _ if let Some(Ok(bits @ 1..=64)) = word.strip_prefix('i').map(str::parse) => TypeKind::Integer(bits),
            "f16" => TypeKind::F16,
            "bf16" => TypeKind::BF16,
            "f32" => TypeKind::F32,
            "f64" => TypeKind::F64,
            "tensor" | "vector" | "memref" => return self.nested(Parser::shaped_type),
            "(" => {
                let (inputs, results) = self.nested(Parser::function_type)?;
                return Ok(self.cx.function_type(&inputs, &results));
            }
            _ if self.kind() == TokenKind::Bang => return self.dialect_type(),
            _ if is_builtin_name(word) => return Err(self.unsupported(start, &format!("the type `{word}`"))),
            _ => return Err(self.expected("a type")),
        };
        self.advance();
        Ok(self.cx.make_type(kind))
    }

    /// One or more. A comma that something else follows is left.
    pub fn types(&mut self) -> Parsed<List<Type>> {
        let mut types = List::from_slice(&[self.ty()?]);
        while self.at(",") {
            let comma = self.here().start as usize;
            self.advance();
            if !self.at_type() {
                self.seek(comma);
                break;
            }
            types.push(self.ty()?);
        }
        Ok(types)
    }

    /// `(inputs) -> results`
    pub fn function_type(&mut self) -> Parsed<(List<Type>, List<Type>)> {
        let inputs = self.bracketed("()", Parser::ty)?;
        self.expect("->")?;
        Ok((inputs, self.result_types()?))
    }

    /// `-> f32` or `-> (f32, f32)`, or nothing.
    pub fn arrow(&mut self) -> Parsed<List<Type>> {
        if self.eat("->") { self.result_types() } else { Ok(List::new()) }
    }

    fn result_types(&mut self) -> Parsed<List<Type>> {
        if self.at("(") { self.bracketed("()", Parser::ty) } else { Ok(List::from_slice(&[self.ty()?])) }
    }

    fn shaped_type(&mut self) -> Parsed<Type> {
        let start = self.here();
        let keyword = self.advance();
        self.expect("<")?;
        let is_unranked = keyword != "vector" && self.eat("*");
        let shape = if is_unranked { self.times_sign().map(|()| Vec::new())? } else { self.dimensions()? };
        let element_span = self.here();
        let element = self.ty()?;
        if !(self.cx.is_scalar(element) || keyword == "memref" && self.cx.is_vector(element)) {
            return Err(self.unsupported(element_span, &format!("a {keyword} of `{}`", self.cx.format_type(element))));
        }
        let kind = match keyword {
            "tensor" => {
                let encoding = (!is_unranked && self.eat(",")).then(|| self.encoding()).transpose()?;
                TypeKind::Tensor { shape: (!is_unranked).then_some(shape), element, encoding }
            }
            "memref" => self.memref_kind((!is_unranked).then_some(shape), element)?,
            _ if shape.iter().any(|&size| size <= 0) => {
                return Err(Diagnostic::error(self.since(start), "a vector's sizes must be fixed and positive"));
            }
            _ if element_count(&shape).is_none_or(|count| count > limits::TENSOR_ELEMENTS) => {
                let message = format!("this vector is past the limit of {} elements", limits::TENSOR_ELEMENTS);
                return Err(Diagnostic::error(self.since(start), message));
            }
            _ => TypeKind::Vector { shape, element },
        };
        if self.at(",") {
            return Err(self.unsupported(self.here(), "an encoding"));
        }
        self.expect(">")?;
        Ok(self.cx.make_type(kind))
    }

    /// A dialect's own, such as a sparse one, would change what the ops on the tensor mean.
    fn encoding(&mut self) -> Parsed<Attr> {
        let start = self.here();
        let attr = self.known_attr()?;
        match self.cx.attr_kind(attr) {
            AttrKind::String(_) | AttrKind::Number(..) => Ok(attr),
            _ => Err(self.unsupported(self.since(start), "an encoding that is no number or string")),
        }
    }

    /// What may follow the element type: a layout, and then a memory space.
    fn memref_kind(&mut self, shape: Option<Vec<i64>>, element: Type) -> Parsed<TypeKind> {
        let mut layout = None;
        let mut space = None;
        while space.is_none() && self.eat(",") {
            let start = self.here();
            let attr = (!self.at("strided")).then(|| self.known_attr()).transpose()?;
            let map = attr.and_then(|attr| self.cx.as_map(attr));
            if attr.is_some() && map.is_none() {
                space = attr.map(|attr| self.memory_space(attr, start)).transpose()?;
                continue;
            }
            let Some(rank) = shape.as_ref().map(Vec::len).filter(|_| layout.is_none()) else {
                return Err(Diagnostic::error(start, "only a ranked memref has a layout, and just one"));
            };
            layout = Some(match attr.zip(map) {
                None => WrittenLayout::Strided(self.layout(rank)?),
                Some((_, map)) if map.dims != rank => {
                    let message =
                        format!("a memref of rank {rank} needs a map of as many dimensions, not {}", map.dims);
                    return Err(Diagnostic::error(self.since(start), message));
                }
                Some((_, map)) if map.results == AffineMap::identity(rank).results => WrittenLayout::Identity,
                Some((attr, _)) => WrittenLayout::Map(attr),
            });
        }
        let space = space.filter(|&space| self.cx.as_integer(space) != Some(0));
        Ok(match shape {
            Some(shape) => {
                TypeKind::MemRef { shape, element, layout: layout.unwrap_or(WrittenLayout::Identity), space }
            }
            None => TypeKind::UnrankedMemRef { element, space },
        })
    }

    fn memory_space(&self, attr: Attr, start: Span) -> Parsed<Attr> {
        let is_plain = matches!(self.cx.attr_kind(attr), AttrKind::String(_) | AttrKind::Dictionary(_));
        if (is_plain || self.cx.as_integer(attr).is_some()) && !self.cx.is_opaque_attr(attr) {
            return Ok(attr);
        }
        Err(self.unsupported(self.since(start), "a memory space that is no integer, string or dictionary"))
    }

    /// `2x?x3x`. The lexer takes `x3xf64` for a word and `0x3` for a number, so this works on the text itself.
    fn dimensions(&mut self) -> Parsed<Vec<i64>> {
        let mut shape = Vec::new();
        while self.kind() == TokenKind::Integer || self.at("?") {
            let span = self.here();
            let digits = self.token_text().split('x').next().unwrap_or_default();
            if shape.len() == limits::RANK {
                return Err(Diagnostic::error(
                    span,
                    format!("this type is past the limit of {} dimensions", limits::RANK),
                ));
            }
            let too_large = |_| Diagnostic::error(span, "this size does not fit in 64 bits");
            shape.push(if digits == "?" { DYNAMIC } else { digits.parse().map_err(too_large)? });
            self.seek(span.start as usize + digits.len());
            self.times_sign()?;
        }
        if self.at("[") { Err(self.unsupported(self.here(), "a scalable vector")) } else { Ok(shape) }
    }

    pub fn times_sign(&mut self) -> Parsed<()> {
        if !self.token_text().starts_with('x') {
            return Err(self.expected("`x`"));
        }
        self.seek(self.here().start as usize + 1);
        Ok(())
    }

    /// `strided<[4, ?], offset: 2>`
    fn layout(&mut self, rank: usize) -> Parsed<Layout> {
        let start = self.here();
        self.expect("strided")?;
        let size = |p: &mut Self| if p.eat("?") { Ok(DYNAMIC) } else { p.integer_within(-i64::MAX..=i64::MAX) };
        self.expect("<")?;
        let strides = self.bracketed("[]", size)?.into_vec();
        let offset = if self.eat(",") { self.literal("offset:").and_then(|()| size(self))? } else { 0 };
        self.expect(">")?;
        if strides.len() != rank {
            return Err(Diagnostic::error(
                self.since(start),
                format!("a memref of rank {rank} needs as many strides, not {}", strides.len()),
            ));
        }
        Ok(Layout { strides, offset })
    }

    fn dialect_type(&mut self) -> Parsed<Type> {
        let start = self.here();
        let name = self.token_text();
        if self.at_alias() {
            return self.alias("a type", |alias| if let Alias::Type(ty) = alias { Some(ty) } else { None });
        }
        if let Some(def) = self.cx.registry.find_own_type(&name[1..]) {
            self.advance();
            return self.own_type(def);
        }
        let def = self
            .cx
            .registry
            .find_type(&name[1..])
            .ok_or_else(|| self.unsupported(start, &format!("the type `{name}`")))?;
        self.type_of_kind(def)
    }

    /// One of the learner's types, from just after its name.
    pub fn own_type(&mut self, def: &OwnType) -> Parsed<Type> {
        let mut parameters = vec![self.cx.make_attr(AttrKind::Unit); def.parameters.len()];
        for piece in &def.format {
            match piece {
                TypePiece::Text(text) => self.literal(text)?,
                TypePiece::Parameter(index) => parameters[*index] = self.type_parameter(&def.parameters[*index])?,
            }
        }
        Ok(self.cx.make_type(TypeKind::Own { name: self.cx.name(&def.name), parameters }))
    }

    fn type_parameter(&mut self, Parameter { name, kind }: &Parameter) -> Parsed<Attr> {
        let start = self.here();
        let accepts = match kind {
            ParameterKind::Integer(range) => return Ok(self.cx.i64_attr(self.integer_within(range.clone())?)),
            ParameterKind::Type(accepts) => accepts,
        };
        let ty = self.nested(Parser::ty)?;
        if !accepts.holds(self.cx, ty) {
            return Err(Diagnostic::error(self.since(start), format!("`{name}` must be {}", accepts.description)));
        }
        Ok(self.cx.type_attr(ty))
    }

    /// A dialect's type, from whatever word stands for its name.
    pub fn type_of_kind(&mut self, def: &TypeDef) -> Parsed<Type> {
        let start = self.here();
        self.advance();
        let (parameters, number) = match &def.syntax {
            Some(syntax) => self.nested(syntax.parse)?,
            None => (self.nested(|p| p.bracketed("<>", Parser::ty))?, 0),
        };
        (def.verify)(self.cx, &parameters).map_err(|why| Diagnostic::error(self.since(start), why))?;
        Ok(self.cx.dialect_type(def, &parameters, number))
    }
}

/// Whether it names one of MLIR's own types, other than `index` and those with a shape.
pub(super) fn is_builtin_name(word: &str) -> bool {
    let width = word.strip_prefix(['s', 'u']).unwrap_or(word).strip_prefix('i');
    let is_small_float = ["f4E", "f6E", "f8E"].iter().any(|start| word.starts_with(start));
    width.is_some_and(|bits| bits.parse::<u32>().is_ok())
        || is_small_float
        || matches!(word, "complex" | "tuple" | "none" | "f16" | "bf16" | "tf32" | "f32" | "f64" | "f80" | "f128")
}
