//! What Toyground does not know, and keeps as it was written: opaque ops, types and attributes.
//!
//! Their text is a list of [`Piece`]s. Whatever a pass or the printer may rename is a handle there, so equal pieces
//! mean equal text however values, blocks and aliases are numbered.

use super::{Attr, AttrKind, Context, Ir, Loc, Name, Op, Traits, Type, TypeKind};

/// The attribute with the text of an opaque op in custom form, or with the properties of one in generic form.
/// No source can have an attribute of this name.
pub(crate) const KEPT: &str = "";

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Piece {
    Text(Name),
    /// Elements or a string, which a listing folds away if they are long.
    Data(Name),
    Symbol(Name),
    Attr(Attr),
    Type(Type),
    Location(Loc),
    /// The rest stand only in an op's text, and count from 0.
    Operand(usize),
    Successor(usize),
    /// A region, and an argument of its entry block.
    Argument(usize, usize),
    ArgumentLocation(usize, usize),
    Region {
        index: usize,
        /// The entry block has a label, and declares its arguments there.
        has_label: bool,
    },
}

/// An attribute or a type, as an alias may stand for either.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Aliased {
    Attr(Attr),
    Type(Type),
}

impl Context {
    /// The type of a value whose op is opaque, until some use of it writes one.
    pub fn unstated_type(&self) -> Type {
        self.make_type(TypeKind::Opaque(Vec::new()))
    }

    pub fn is_unstated(&self, ty: Type) -> bool {
        matches!(self.type_kind(ty), TypeKind::Opaque(pieces) if pieces.is_empty())
    }

    /// Whether it, or any part of it, is opaque.
    pub fn is_opaque_type(&self, ty: Type) -> bool {
        match self.type_kind(ty) {
            TypeKind::Opaque(_) => true,
            TypeKind::Function { inputs, results } => inputs.iter().chain(results).any(|&ty| self.is_opaque_type(ty)),
            _ => false,
        }
    }

    /// Whether it, or any part of it, is opaque.
    pub fn is_opaque_attr(&self, attr: Attr) -> bool {
        match self.attr_kind(attr) {
            AttrKind::Opaque(_) => true,
            AttrKind::Type(ty) => self.is_opaque_type(*ty),
            AttrKind::Array(elements) => elements.iter().any(|&element| self.is_opaque_attr(element)),
            AttrKind::Dictionary(entries) => entries.iter().any(|&(_, value)| self.is_opaque_attr(value)),
            _ => false,
        }
    }
}

impl Ir {
    pub fn is_opaque(&self, op: Op) -> bool {
        self.has(op, Traits::OPAQUE)
    }

    pub fn first_opaque_op(&self) -> Option<Op> {
        self.registry.has_opaque_ops().then(|| self.preorder(self.module(), |_| true).find(|&op| self.is_opaque(op)))?
    }

    /// Why no back end can translate the op, as a clause.
    pub fn opaque_obstacle(&self, op: Op) -> Option<String> {
        if self.is_opaque(op) {
            return Some(why_opaque(self, self.op_name(op)));
        }
        let ty = self.owned_values(op).map(|value| self.ty(value)).find(|&ty| self.is_opaque_type(ty))?;
        Some(format!("Toyground does not know the type `{}`", self.format_type(ty)))
    }

    /// The text of an opaque op in custom form, from its name on.
    pub fn written_text(&self, op: Op) -> &[Piece] {
        match self.attr(op, KEPT).map(|attr| self.attr_kind(attr)) {
            Some(AttrKind::Opaque(pieces)) => pieces,
            _ => &[],
        }
    }

    /// Whether its regions are isolated from above, or may be. No constant leaves them, and no value enters them.
    pub fn is_scope(&self, op: Op) -> bool {
        self.has(op, Traits::ISOLATED) || self.is_opaque(op) && !self.regions(op).is_empty()
    }

    /// A function with a body, or an opaque op that looks like one: it stands among symbols, and holds code.
    pub fn is_function_like(&self, op: Op) -> bool {
        let holds_symbols = |op| {
            let is_container = |child| self.has(child, Traits::SYMBOL) || self.has(child, Traits::SYMBOL_TABLE);
            self.has(op, Traits::SYMBOL_TABLE) || self.is_opaque(op) && self.children(op).any(is_container)
        };
        let is_at_top = || self.parent(op).is_some_and(|parent| self.has(parent, Traits::SYMBOL_TABLE));
        let looks_so = || self.is_opaque(op) && (self.has(op, Traits::SYMBOL) || is_at_top()) && !holds_symbols(op);
        self.body(op).is_some() && (self.has(op, Traits::FUNCTION) || looks_so())
    }

    /// The first opaque op of `earlier` whose text no longer holds here, as a value in it has another type.
    pub fn falsified_since(&self, earlier: &Ir) -> Option<Op> {
        let differs = |op| self.types(self.operands(op)) != earlier.types(earlier.operands(op));
        earlier
            .preorder(earlier.module(), |_| true)
            .find(|&op| earlier.is_opaque(op) && self.is_live(op) && differs(op))
    }
}

/// Why the op is not known, as a clause.
pub(crate) fn why_opaque(cx: &Context, name: &str) -> String {
    match cx.registry.find(name) {
        Some(_) => format!("Toyground does not know `{name}` with these types or attributes, or in this place"),
        None => format!("Toyground does not know `{name}`"),
    }
}
