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
    /// All its expressions, however deep in its body.
    pub exprs: Range<ExprId>,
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
    /// Its own expressions. The last is the outermost; a bare `return`, a branch and a loop have none.
    pub exprs: Range<ExprId>,
    pub span: Span,
}

pub(crate) enum StatementKind<'a> {
    Declare(Declaration<'a>),
    Assign(Ident<'a>),
    Return,
    Evaluate,
    /// `else if` is an `else` whose body is one `if`.
    If {
        condition: Condition<'a>,
        then: Body<'a>,
        otherwise: Option<Body<'a>>,
    },
    While {
        condition: Condition<'a>,
        body: Body<'a>,
    },
    For {
        variable: Ident<'a>,
        trip_count: i64,
        body: Body<'a>,
    },
}

pub(crate) struct Condition<'a> {
    /// The expressions of each side.
    pub sides: [Range<ExprId>; 2],
    pub operator: Ident<'a>,
    pub span: Span,
}

pub(crate) struct Body<'a> {
    pub statements: Vec<Statement<'a>>,
    pub span: Span,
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

impl<'a> Statement<'a> {
    pub fn value(&self) -> Option<ExprId> {
        self.exprs.clone().next_back()
    }

    pub fn bodies(&self) -> impl Iterator<Item = &Body<'a>> {
        let (first, second) = match &self.kind {
            StatementKind::If { then, otherwise, .. } => (Some(then), otherwise.as_ref()),
            StatementKind::While { body, .. } | StatementKind::For { body, .. } => (Some(body), None),
            _ => (None, None),
        };
        first.into_iter().chain(second)
    }

    /// The statement itself if it is a `return`, or else the first one in its bodies.
    pub fn first_return(&self) -> Option<&Statement<'a>> {
        match self.kind {
            StatementKind::Return => Some(self),
            _ => self.bodies().flat_map(|body| &body.statements).find_map(Statement::first_return),
        }
    }
}

impl Condition<'_> {
    /// The outermost expression of each side.
    pub fn operands(&self) -> [ExprId; 2] {
        self.sides.each_ref().map(|side| side.end - 1)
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
