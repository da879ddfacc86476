//! TableGen as it is written. Names are slices of the text, which outlives the tree.

use crate::source::Span;
use std::fmt;

#[derive(Clone, Copy)]
pub(super) struct Ident<'a> {
    pub text: &'a str,
    pub span: Span,
}

pub(super) enum Item<'a> {
    Include {
        path: String,
        span: Span,
    },
    Class(Class<'a>),
    Def {
        name: Option<Ident<'a>>,
        body: Body<'a>,
        span: Span,
    },
    Defvar(Binding<'a>),
    /// `let a = 1 in { … }`
    Let {
        bindings: Vec<Binding<'a>>,
        items: Vec<Item<'a>>,
    },
}

pub(super) struct Class<'a> {
    pub name: Ident<'a>,
    pub parameters: Vec<Declaration<'a>>,
    pub body: Body<'a>,
}

pub(super) struct Body<'a> {
    pub parents: Vec<Instance<'a>>,
    pub members: Vec<Member<'a>>,
}

pub(super) enum Member<'a> {
    Field(Declaration<'a>),
    Let(Binding<'a>),
    Defvar(Binding<'a>),
}

/// Of a field or of a class's parameter.
pub(super) struct Declaration<'a> {
    pub ty: TypeName<'a>,
    pub name: Ident<'a>,
    pub value: Option<Expr<'a>>,
}

pub(super) struct Binding<'a> {
    pub name: Ident<'a>,
    pub value: Expr<'a>,
}

pub(super) enum TypeName<'a> {
    /// Also `bit`.
    Int,
    /// Also `code`.
    String,
    Dag,
    List(Box<TypeName<'a>>),
    Class(Ident<'a>),
}

/// A class with its arguments, each of which may name its parameter.
pub(super) struct Instance<'a> {
    pub class: Ident<'a>,
    pub arguments: Vec<(Option<Ident<'a>>, Expr<'a>)>,
    pub span: Span,
}

pub(super) struct Expr<'a> {
    pub kind: ExprKind<'a>,
    pub span: Span,
}

pub(super) enum ExprKind<'a> {
    /// `?`, or nothing before a `$name`.
    Unset,
    Int(i64),
    /// With the offset of its first character, if it stands in the file just so.
    Text(String, Option<u32>),
    Name(&'a str),
    List(Vec<Expr<'a>>),
    /// The operator comes first.
    Dag(Vec<(Expr<'a>, Option<Ident<'a>>)>),
    Instance(Instance<'a>),
    Field(Box<Expr<'a>>, Ident<'a>),
    /// `#`, `!strconcat` and `!listconcat`.
    Concat(Vec<Expr<'a>>),
}

/// As in "this must be …".
impl fmt::Display for TypeName<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            TypeName::Int => write!(f, "a whole number"),
            TypeName::String => write!(f, "a string"),
            TypeName::Dag => write!(f, "a dag, in `(…)`"),
            TypeName::List(element) => write!(f, "a list, in `[…]`, of which each is {element}"),
            TypeName::Class(class) => write!(f, "a record of the class `{}`", class.text),
        }
    }
}
