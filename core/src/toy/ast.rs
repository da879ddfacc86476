//! The syntax tree. Expressions lie in one vector, operands before their users, so a sum of ten thousand terms is
//! checked and compiled by a plain loop.

use crate::source::Span;
use std::ops::Range;

#[derive(Default)]
pub(crate) struct Module<'a> {
    pub items: Vec<Item<'a>>,
    pub exprs: Vec<Expr<'a>>,
}

/// An index into [`Module::exprs`].
pub(crate) type ExprId = usize;

#[derive(Clone, Copy)]
pub(crate) struct Ident<'a> {
    pub text: &'a str,
    pub span: Span,
}

pub(crate) enum Item<'a> {
    Struct(Struct<'a>),
    Function(Function<'a>),
}

pub(crate) struct Struct<'a> {
    pub name: Ident<'a>,
    pub fields: Vec<Declaration<'a>>,
    pub span: Span,
}

pub(crate) struct Function<'a> {
    pub name: Ident<'a>,
    pub parameters: Vec<Declaration<'a>>,
    pub body: Vec<Statement<'a>>,
    pub span: Span,
}

/// A field, a parameter, or the left side of a variable's declaration.
pub(crate) struct Declaration<'a> {
    pub name: Ident<'a>,
    pub ty: DeclaredType<'a>,
    pub span: Span,
}

pub(crate) enum DeclaredType<'a> {
    Any,
    Shape(Vec<i64>, Span),
    Struct(Ident<'a>),
}

pub(crate) struct Statement<'a> {
    pub kind: StatementKind<'a>,
    /// All its expressions. The last is the outermost; a bare `return` has none.
    pub exprs: Range<ExprId>,
    pub span: Span,
}

pub(crate) enum StatementKind<'a> {
    Declare(Declaration<'a>),
    Return,
    Evaluate,
}

pub(crate) struct Expr<'a> {
    pub kind: ExprKind<'a>,
    pub span: Span,
}

pub(crate) enum ExprKind<'a> {
    Literal(Literal),
    Variable(Ident<'a>),
    Call {
        callee: Ident<'a>,
        arguments: Vec<ExprId>,
    },
    Negate(ExprId),
    /// `right_start` is where the right operand begins, parentheses included: the tutorial's location for the whole.
    Binary {
        operator: Ident<'a>,
        operands: [ExprId; 2],
        right_start: u32,
    },
    Field {
        base: ExprId,
        field: Ident<'a>,
    },
}

pub(crate) enum Literal {
    /// A number is a tensor with no dimensions.
    Tensor {
        shape: Vec<i64>,
        elements: Vec<f64>,
    },
    Struct(Vec<(Literal, Span)>),
}

impl<'a> Module<'a> {
    pub fn functions(&self) -> impl Iterator<Item = &Function<'a>> {
        self.items.iter().filter_map(|item| if let Item::Function(function) = item { Some(function) } else { None })
    }

    pub fn structs(&self) -> impl Iterator<Item = &Struct<'a>> {
        self.items.iter().filter_map(|item| if let Item::Struct(definition) = item { Some(definition) } else { None })
    }
}

impl Statement<'_> {
    pub fn value(&self) -> Option<ExprId> {
        self.exprs.clone().next_back()
    }
}

impl Expr<'_> {
    pub fn operands(&self) -> &[ExprId] {
        match &self.kind {
            ExprKind::Literal(_) | ExprKind::Variable(_) => &[],
            ExprKind::Call { arguments, .. } => arguments,
            ExprKind::Negate(operand) | ExprKind::Field { base: operand, .. } => std::slice::from_ref(operand),
            ExprKind::Binary { operands, .. } => operands,
        }
    }

    /// The offset that the AST dump and MLIR locations give.
    pub fn location(&self) -> u32 {
        match self.kind {
            ExprKind::Binary { right_start, .. } => right_start,
            ExprKind::Field { field, .. } => field.span.start,
            _ => self.span.start,
        }
    }
}
